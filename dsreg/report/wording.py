"""A fit's diagnostics in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dsreg.estimator import DSReg
from dsreg.report.gaussianity import Gaussianity

_ENOUGH_EXPLAINED = 0.8  # below this share, the summary says where the rest may be


@dataclass(frozen=True)
class Advice:
    meaning: str
    remedies: list[str]


ADVICE = {
    "no signal": Advice(
        "The observations do not change with these in any way that repeats from one half of the data to the other, "
        "so their directions are arbitrary.",
        [
            "Check that each row of the embedding belongs to the same row of the observations.",
            "If the embedding is wider than the number of factors, keep fewer (--n-components).",
            "With only a few hundred rows, or rows that hardly differ, record more.",
        ],
    ),
    "weak": Advice(
        "The observations show these only loosely. Either the embedding is noisy, drifts or has lost a factor, or the "
        "observations are noisy.",
        ["Use a better encoder, or train yours for longer.", "Add sensors or views that these factors move."],
    ),
    "unclear count": Advice(
        "No drop in the spectrum shows where the factors end, so a latent may be a curve of a factor.",
        [
            "Give the episodes and actions (--episodes, --actions), or more rows.",
            "Use an encoder that holds the factors linearly, such as a JEPA trained on these frames.",
            "If you know the number of factors, give it (--n-components).",
        ],
    ),
    "too few rows": Advice("There are too few rows to check the fit on any that it has not seen.", ["Record more."]),
    "same footprint": Advice(
        "These move the same parts of the observations. Together they hold their factors, but each may be a mixture "
        "of them.",
        [
            "Give the time order (--episodes or --successors), which separates fast factors from slow ones.",
            "Add a sensor or a view that only one of the factors moves.",
            "Use them only together, as one subspace.",
        ],
    ),
    "redundant": Advice(
        "At least one of these is largely a curve of the others, so they hold fewer factors than latents.",
        [
            "Cut the spare outputs of a wide embedding (--n-components), best with --episodes.",
            "If it has none to spare, the encoder has lost a factor: train it for longer, or on more varied data.",
        ],
    ),
    "disputed": Advice(
        "These are more independent when mixed in another way than the one that their footprints suggest. A tilted "
        "camera does this, and so do factors that depend on each other.",
        [
            "Use a view whose axes follow the factors, or finer pooling (--pool).",
            "Check each by eye, or use them only together, as one subspace.",
        ],
    ),
    "unstable": Advice(
        "Fits on two halves of the data, or two fits that are equally good, disagree about these.",
        [
            "Fit on more rows, or on more varied ones.",
            "Keep fewer latents (--n-components).",
        ],
    ),
}


def verdict(model: DSReg) -> str:
    """One sentence on which latents to trust."""
    if model.unresolved_ is None:
        return "The paper's method does not check which to trust."
    unresolved, total = sum(map(len, model.unresolved_)), len(model.components_)
    if unresolved == 0:
        return "None is unresolved."
    if unresolved == total:
        return "All are unresolved: do not read any as a single factor."
    return f"{unresolved} of the {total} {'is' if unresolved == 1 else 'are'} unresolved."


def remarks(model: DSReg, shape: Sequence[int]) -> list[str]:
    """What else a reader has to know of a fit to observations of this shape, a sentence or two for each."""
    said = []
    if (explained := model.explained_) is not None:
        said.append(f"The latents leave {np.clip(1 - explained, 0, 1):.0%} of the variance of X unexplained.")
        if explained < _ENOUGH_EXPLAINED:
            said[-1] += " The rest is noise, or factors that the embedding has lost or that were not kept."
    if model.count_is_clear_ is False:
        said.append("The number of factors is unclear: look at the spectrum, and try others with --n-components.")
    if len(shape) == 3 and tuple(shape[1:]) != model.footprints_.shape[1:]:
        said.append(
            f"Each {shape[1]} x {shape[2]} row of X was pooled as a grey image. If it is a window of readings, pass "
            f"--pool {max(shape[1:])} or flatten it."
        )
    return said


def premise(gaussianity: Gaussianity) -> tuple[str, str]:
    """How far from Gaussian the embedding is, and what follows. The bands are rules of thumb."""
    excess = gaussianity.largest - gaussianity.chance
    if excess < 0.02:
        return "close to Gaussian", "Nothing here speaks against the premise."
    if excess < 0.08:
        return "roughly Gaussian", "Bounded or quantised factors look like this. Check each latent by eye."
    return (
        "far from Gaussian",
        "The guarantee does not cover this embedding: its factors may be bent or clustered in ways that no rotation "
        "undoes. Check each latent by eye, or train the encoder with a Gaussian regulariser such as SIGReg.",
    )
