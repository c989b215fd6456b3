"""The scikit-learn estimator."""

import warnings
from collections.abc import Callable, Generator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
import torch
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data
from torch import Tensor
from tqdm import tqdm

from dsreg.core import limits
from dsreg.core.archive import read_model, write_model
from dsreg.core.arrays import Array, as_array, as_tensor
from dsreg.core.errors import PoolingWarning, UnresolvedWarning
from dsreg.inputs.observations import Observations
from dsreg.inputs.preparation import prepare
from dsreg.inputs.problem import Answer, Problem
from dsreg.inputs.settings import Settings, count_asked, default_neighbours, rows_to_judge
from dsreg.inputs.whitening import Whitening, project
from dsreg.jacobians.footprints import order_and_signs
from dsreg.jacobians.modes import paper_jacobians
from dsreg.methods.auto import fit_auto
from dsreg.methods.few_rows import TOO_FEW_ROWS, fit_unchecked
from dsreg.methods.paper import fit_paper, fit_recipe
from dsreg.subspace.factors import Subspace, find_subspace
from dsreg.subspace.moving import dependency_axes

_ADDED_LATER = (
    "spectrum_",
    "count_is_clear_",
    "correlation_",
    "explained_",
    "outliers_",
    "n_idle_",
)  # None in a model that was saved without them


class DSReg(Settings, ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Rotate an embedding so that each coordinate is one factor of the observations behind it.

    Parameters
    ----------
    n_components : how many latents to keep. "auto" finds the factors' subspace and its size, and None keeps every
        direction of h. method="paper" keeps every direction unless it is given a number.
    method : "auto" proposes several rotations, picks one without labels and says what to trust; "paper" is the bare
        published method.
    solver : "lbfgs", or "adam" for the published recipe (with method="paper").
    evaluation : how method="paper" holds its Jacobians: "materialised", "factored", "sampled", or "auto" by size.
    n_neighbors, n_anchors, ridge : of the local regressions: the rows in each, which must exceed d, how many there are,
        and their penalty. Setting any makes method="auto" take its Jacobians from them.
    whiten : False leaves the covariance of h as it is, for an h that is known to be a rotation of the factors.
    pool : images are averaged onto a pool × pool grid; None keeps every pixel. 2-D x is never pooled.
    n_starts, max_iter : of the solver; max_iter bounds each of its stages.
    device : where to compute. By default, where h is.

    Attributes
    ----------
    n_components_ : k, the number of latents.
    spectrum_ : the share of h and x that each direction added as the search picked it; None if there was no search.
    count_is_clear_ : whether the data settle k; None unless k was found.
    components_ : (k, d), and mean_ : (d,). The latents are (h - mean_) @ components_.T.
    mixing_ : (d, k), the way back.
    rotation_ : (k, k), the part after whitening. It is orthogonal unless the factors are correlated.
    correlation_ : (k, k) between the latents: the identity, unless the footprints show that they are correlated.
    explained_ : the share of the variance of x that the latents explain; None for method="paper".
    outliers_ : the rows that were left out as far from all others, and n_idle_ : how many as repeats of one state.
    footprints_ : (k, *pooled shape), the RMS change of each observed coordinate for a unit of each latent.
    footprints_before_ : the same before the rotation.
    unresolved_ : groups of latents that the data do not separate, and unresolved_reasons_ : why, for each group.
    stability_ : (k,) in [0, 1], how well two halves of the data agree on each latent.
        These three are None for method="paper".
    choice_ : what the method chose, in words.
    n_dropped_ : how many directions of h had no variance.
    n_iter_ : steps of the solver.
    """

    def fit(
        self,
        h: Array,
        x: Array = None,
        *,
        h_next: Array | None = None,
        episodes: Array | None = None,
        actions: Array | None = None,
    ) -> Self:
        """Fit to an (n, d) embedding h and the (n, ...) readings or images x behind it.

        If the rows are in time order, `episodes` (n,) holds ids that change at each reset, and `actions[i]` leads from
        row i to row i + 1. For rows in any order, `h_next` is the embedding of each one's successor. Time helps to find
        the factors in a wide embedding, and splits latents with one footprint.
        """
        if x is None:
            raise ValueError("x, the observations, is missing: DSReg requires y to be passed, but the target y is None")
        embedding, observed = as_array(h, "h"), as_array(x, "x")
        successors = None if h_next is None else as_array(h_next, "h_next")
        held, problem = prepare(self, embedding, observed, successors, episodes, actions)
        whitening = held.whitening
        n_dropped = embedding.shape[1] - len(whitening.matrix)
        with _progress(self.verbose) as begin:
            problem = replace(problem, begin=begin)
            subspace = self._subspace(problem, whitening)
            if subspace.basis is not None:
                whitening, problem = whitening.within(subspace.basis), problem.within(subspace.basis)
            answer = subspace.qualify(self._rotate(problem))
        validate_data(self, h if hasattr(h, "columns") else embedding, skip_check_array=True)
        self.n_dropped_, self.count_is_clear_ = n_dropped, subspace.clear if self.n_components == "auto" else None
        self.spectrum_ = None if subspace.spectrum is None else np.array(subspace.spectrum)
        self.outliers_, self.n_idle_ = held.outliers.nonzero()[:, 0].cpu().numpy(), held.n_idle
        self._keep(answer, whitening, held.observations)
        self.correlation_ = self._correlation(problem)
        self._warn(observed.shape)
        return self

    def _subspace(self, problem: Problem, whitening: Whitening) -> Subspace:
        asked = count_asked(self)
        if self.n_components in (None, len(whitening.matrix)) or (self.method == "paper" and not asked):
            return Subspace()
        problem.begin("subspace")
        if self.method == "paper":
            return Subspace(dependency_axes(paper_jacobians(problem, self.evaluation))[1][:asked])
        return find_subspace(problem, whitening.inverse, asked, self._rotate)

    def _rotate(self, problem: Problem) -> Answer:
        if self.method == "paper":
            return fit_recipe(problem) if self.solver == "adam" else fit_paper(problem, self.evaluation)
        needed = rows_to_judge(self.n_neighbors or default_neighbours(problem.h.shape[1]))
        return fit_auto(problem) if len(problem.h) >= needed else fit_unchecked(problem, needed)

    def _keep(self, answer: Answer, whitening: Whitening, observations: Observations) -> None:
        order, signs = order_and_signs(answer.footprints, answer.slopes)
        rotation = (answer.rotation * signs[:, None])[order]
        self.rotation_ = rotation.cpu().numpy()
        self.mean_ = whitening.mean.cpu().numpy()
        self.components_ = (rotation @ whitening.matrix).cpu().numpy()
        self.mixing_ = (whitening.inverse @ torch.linalg.inv(rotation)).cpu().numpy()
        weights = observations.weights.square()
        self.explained_ = None if answer.explained is None else (answer.explained * weights).mean().item()
        self.footprints_ = observations.spread(answer.footprints[order] / whitening.scale).cpu().numpy()
        self.footprints_before_ = observations.spread(answer.footprints_before / whitening.scale).cpu().numpy()
        self.choice_, self.n_iter_ = answer.choice, answer.n_iter
        self.stability_: np.ndarray | None = None
        self.unresolved_: list[list[int]] | None = None
        self.unresolved_reasons_: list[str] | None = None
        if trust := answer.trust:
            place = order.argsort()
            groups = sorted(
                (sorted(place[group].tolist()), why) for group, why in zip(trust.groups, trust.reasons, strict=True)
            )
            self.stability_ = trust.stability[order].cpu().numpy()
            self.unresolved_, self.unresolved_reasons_ = [group for group, _ in groups], [why for _, why in groups]

    def _correlation(self, problem: Problem) -> np.ndarray:
        if self.whiten:
            return self.rotation_ @ self.rotation_.T
        return np.atleast_2d(np.corrcoef(self.rotation_ @ problem.h.T.cpu().numpy()))

    def _warn(self, shape: tuple[int, ...]) -> None:
        if self.n_dropped_ and self.n_dropped_ + self.n_components_ == len(self.mean_):  # a cut drops far more
            warnings.warn(
                f"Dropped {self.n_dropped_} of the {len(self.mean_)} directions of h, which have no variance "
                "(constant or duplicated columns, or a collapsed embedding).",
                stacklevel=3,
            )
        if len(self.outliers_):
            rows = ", ".join(map(str, self.outliers_[:10])) + ", …" * (len(self.outliers_) > 10)
            warnings.warn(f"Left {len(self.outliers_)} outlier(s) out of the fit: row(s) {rows}.", stacklevel=3)
        if len(shape) == 3 and self.footprints_.shape[1:] != tuple(shape[1:]):
            warnings.warn(
                f"x was taken for grey images of {shape[1]} × {shape[2]} pixels, and pooled. If each row is a window "
                "of steps and channels, flatten it or set pool=None. A channel axis says that they are images.",
                PoolingWarning,
                stacklevel=3,
            )
        if self.unresolved_ and self.unresolved_reasons_:
            count, reasons = sum(map(len, self.unresolved_)), ", ".join(sorted(set(self.unresolved_reasons_)))
            warnings.warn(
                f"{count} of {len(self.rotation_)} latents are unresolved ({reasons}): each may be a mixture of "
                f"factors. See unresolved_.{f' Chosen: {self.choice_}.' if reasons == TOO_FEW_ROWS else ''}",
                UnresolvedWarning,
                stacklevel=3,
            )

    def transform(self, h: Array) -> Array:
        """The (n, k) latents. NumPy in, NumPy out; a tensor keeps its device, and its gradient."""
        check_is_fitted(self)
        embedding = _matrix(h, "h")
        validate_data(self, h if hasattr(h, "columns") else embedding, reset=False, skip_check_array=True)
        return _apply(embedding, "h", self.mean_, self.components_, np.zeros(len(self.components_)))

    def inverse_transform(self, z: Array) -> Array:
        """The (n, d) embedding that has the latents z, less any directions that were dropped or cut."""
        check_is_fitted(self)
        latents = _matrix(z, "z")
        if latents.shape[1] != len(self.components_):
            raise ValueError(f"z has {latents.shape[1]} columns, and the model has {len(self.components_)} latents")
        return _apply(latents, "z", np.zeros(latents.shape[1]), self.mixing_, self.mean_)

    def to_module(self) -> torch.nn.Linear:
        """`transform` as a frozen float32 layer, to put on an encoder."""
        check_is_fitted(self)
        layer = torch.nn.Linear(len(self.mean_), len(self.components_), device="meta")  # draws no random numbers
        weights = {"weight": self.components_, "bias": -self.components_ @ self.mean_}
        layer.load_state_dict({name: torch.tensor(w, dtype=torch.float32) for name, w in weights.items()}, assign=True)
        return layer.requires_grad_(False)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model to one versioned file, atomically and without pickle."""
        check_is_fitted(self)
        fitted = {name: value for name, value in vars(self).items() if name.endswith("_")}
        write_model(Path(path), self.get_params(), fitted)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a model written by `save`."""
        parameters, fitted = read_model(Path(path))
        model = cls(**parameters)
        for name, value in (dict.fromkeys(_ADDED_LATER) | fitted).items():
            setattr(model, name, value)
        return model

    @property
    def n_components_(self) -> int:
        return len(self.components_)

    @property
    def _n_features_out(self) -> int:
        return self.n_components_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = tags.target_tags.multi_output = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


@contextmanager
def _progress(shown: bool) -> Generator[Callable[[str], None]]:
    with tqdm(desc="Fitting", unit=" stages", delay=1, leave=False, disable=not shown) as bar:

        def begin(stage: str) -> None:
            bar.set_postfix_str(stage, refresh=False)
            bar.update()

        yield begin


def _matrix(data: Array, name: str) -> Array:
    data = as_array(data, name)
    limits.check_matrix(data, name)
    return data


def _apply(data: Array, name: str, before: np.ndarray, matrix: np.ndarray, after: np.ndarray) -> Array:
    """(data − before) @ matrix.T + after, in float32 for data of that precision or less and otherwise in float64."""
    first = as_tensor(data[:1], name)
    dtype = torch.promote_types(first.dtype, torch.float32) if first.is_floating_point() else torch.float64
    shift, weight, bias = (torch.tensor(part, device=first.device) for part in (before, matrix, after))
    if isinstance(data, Tensor) and data.requires_grad:
        return ((data - shift) @ weight.T + bias).to(dtype)
    out = project(data, shift, weight, dtype, name).add_(bias)
    return out if isinstance(data, Tensor) else out.numpy()
