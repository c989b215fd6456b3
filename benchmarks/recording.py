"""A user's labelled data as a world."""

from dataclasses import replace
from itertools import takewhile
from math import prod

import numpy as np
import torch
from torch import Tensor

from dsreg.benchmarks.world import Split, World, standardisation, stream
from dsreg.core.arrays import MEMORY_BUDGET, as_tensor, blocks
from dsreg.files import holds, read, read_actions, read_episodes
from dsreg.inputs.observations import channels_last


class Recording(World):
    """The arrays, or the columns, that `x` and `z` name in the file at `path`.

    `h`, `episodes` and `actions` name further ones; by default each is read under its own name, if the file has it.
    The seed deals whole episodes to the two splits. Rows without episodes are taken to be independent.
    """

    def __init__(
        self,
        seed: int,
        path: str | None,
        x: str = "x",
        z: str = "z",
        h: str | None = None,
        episodes: str | None = None,
        actions: str | None = None,
        test_share: float = 0.2,
    ) -> None:
        super().__init__(seed)
        if path is None:
            raise ValueError("benchmark=recording needs a file; add benchmark.path=FILE")
        if not 0 < test_share < 1:
            raise ValueError(f"benchmark.test_share is {test_share}; it must lie strictly between 0 and 1")
        self.test_share = test_share
        sources = {"x": read(f"{path}:{x}"), "z": read(f"{path}:{z}")}
        optional = {"h": h, "episodes": episodes, "actions": actions}
        named = {name: f"{path}:{key or name}" for name, key in optional.items() if key or holds(f"{path}:{name}")}
        if "h" in named:
            sources["h"] = read(named["h"])
        self.arrays = {name: source.values for name, source in sources.items()}
        self.n_rows, self.n_latents = sources["x"].values.shape[0], prod(sources["z"].values.shape[1:])
        for name, array in self.arrays.items():
            if array.shape[0] != self.n_rows:
                raise ValueError(f"{path}: x has {self.n_rows} rows and {name} has {array.shape[0]}; give as many")
        self.columns = sources["z"].columns

        ids = read_episodes(named["episodes"], self.n_rows) if "episodes" in named else sources["x"].episodes
        self.episode = None if ids is None else torch.as_tensor(ids)
        self.actions = None
        if "actions" in named:
            if ids is None:
                raise ValueError(f"{path} has actions but no episodes; name their ids or lengths in benchmark.episodes")
            self.actions = _as_columns(read_actions(named["actions"], ids))

    @property
    def factor_names(self) -> list[str]:
        return list(self.columns or super().factor_names)

    def sample(self) -> Split:
        self._dealt()
        return self._split(torch.arange(1))

    def splits(self, n_fit: int, n_test: int) -> tuple[Split, Split]:
        """At most so many rows of each share. Both are standardised with the fit split's mean and deviation."""
        fit, test = self._dealt()
        fit, test = self._split(fit[:n_fit].sort().values), self._split(test[:n_test].sort().values)
        mean, sd = standardisation(fit.z, self.factor_names, "leave it out of benchmark.z")
        return replace(fit, z=((fit.z - mean) / sd).float()), replace(test, z=((test.z - mean) / sd).float())

    def _dealt(self) -> tuple[Tensor, Tensor]:
        """The rows to fit on and to test on, in shuffled episodes. A single episode gives its end to the test."""
        groups = torch.arange(self.n_rows) if self.episode is None else self.episode
        lengths = groups.unique_consecutive(return_counts=True)[1]
        places = torch.randperm(len(lengths), generator=stream(self.seed, "episodes"))
        rows = places.repeat_interleave(lengths).argsort(stable=True)
        cuts = lengths[places.argsort()].cumsum(0)[:-1] if len(lengths) > 1 else torch.arange(1, self.n_rows)
        if not len(cuts):
            raise ValueError("The recording has one row; give enough to fit on and to test on")
        cut = int(cuts[(cuts - (1 - self.test_share) * self.n_rows).abs().argmin()])
        return rows[:cut], rows[cut:]

    def _split(self, rows: Tensor) -> Split:
        """Those rows, which are in order, with the latents in the file's units."""
        x = self.arrays["x"]
        if (size := len(rows) * _observations(as_tensor(x[:1], "x")).nbytes) > MEMORY_BUDGET:
            raise ValueError(
                f"{len(rows):,} rows of x take {size / 2**30:.0f} GB, and a run holds at most {MEMORY_BUDGET >> 30}; "
                "lower samples.fit and samples.test, or store smaller frames"
            )
        keep = torch.zeros(self.n_rows, dtype=torch.bool).index_fill(0, rows, True)

        def held(name: str) -> Tensor:
            parts = takewhile(lambda part: part[0].start <= rows[-1], blocks(self.arrays[name], name, "cpu", keep=keep))
            return torch.cat([block for _, block in parts])

        return Split(
            z=held("z").flatten(1).double(),
            x=_observations(held("x")),
            actions=None if self.actions is None else self.actions[rows],
            episode=None if self.episode is None else self.episode[rows],
            h=held("h").flatten(1).float() if "h" in self.arrays else None,
        )


def _observations(x: Tensor) -> Tensor:
    """float32 vectors, or (n, H, W, C) frames that are uint8 or else float32, with the white of uint16 at 1."""
    if x.ndim == 2:
        return x.float()
    frames = channels_last(x).contiguous()
    return frames if x.dtype == torch.uint8 else frames.float() / (2**16 - 1 if x.dtype == torch.uint16 else 1)


def _as_columns(actions: np.ndarray) -> Tensor:
    """(n, a) float32. One column of whole numbers holds choices, each of which gets a column."""
    if actions.ndim == 1 and actions.dtype.kind != "f":
        actions = actions[:, None] == np.unique(actions)
    return torch.from_numpy(actions.reshape(len(actions), -1).astype(np.float32))
