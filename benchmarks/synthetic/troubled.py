"""Random worlds with the troubles of real recordings, each with its own embedding. The seed decides everything."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from scipy.signal import lfilter
from torch import Tensor

from dsreg.benchmarks.synthetic import masks, pictures
from dsreg.benchmarks.synthetic.footprints import FootprintWorld
from dsreg.benchmarks.synthetic.interacting import InteractingWorld
from dsreg.benchmarks.world import Split, World, stream
from dsreg.core.orthogonal import haar

# In these families no footprint contains another, so they alone can show factors that are correlated.
APART = ("banded", "diverse", "random_overlap", "lamps", "lanes")
FAMILIES = (*APART, "nested", "minimal", "chain", "identical", "dense")
TROUBLES = (
    *("correlated", "slow", "idle", "rare"),  # of the factors
    *("outliers", "noise", "curves", "clock", "lost", "drift", "unit_norm"),  # of the embedding
    "glitches",  # of the observations
)


class TroubledWorld(World):
    """A family of footprints, seen by sensors or in images, with no trouble, one or two.

    What is None is drawn. The test split has the same factors and embedding, in independent rows, none idle or damaged.
    """

    def __init__(
        self, seed: int, family: str | None = None, troubles: Sequence[str] | None = None, n_latents: int | None = None
    ) -> None:
        super().__init__(seed)
        rng = np.random.default_rng([seed, 0])
        self.troubles = list(rng.permutation(TROUBLES)[: rng.choice(3, p=[0.1, 0.45, 0.45])].tolist())
        self.troubles = self.troubles if troubles is None else list(troubles)
        self.family = family or str(rng.choice(APART if "correlated" in self.troubles else FAMILIES))
        if unknown := set(self.troubles).difference(TROUBLES) | {self.family}.difference(FAMILIES):
            raise ValueError(f"{sorted(unknown)} is unknown; choose from {FAMILIES} and {TROUBLES}")
        d = n_latents or int(rng.integers(3, 11))
        self.n_latents = d + d % 2 * (self.family in ("minimal", "identical"))
        self.images = self.family in ("lamps", "lanes") or rng.random() < 0.3
        self.observe = self._observation(rng)

    @property
    def traits(self) -> list[str]:
        return [self.family, "images" if self.images else "sensors", *(self.troubles or ["untroubled"])]

    def _observation(self, rng: np.random.Generator) -> Callable[[Tensor], Tensor]:
        d = self.n_latents
        if self.family in ("lamps", "lanes"):
            self.mask = torch.eye(d, dtype=torch.bool)
            size = rng.uniform(0.12, 0.2)
            return lambda z: getattr(pictures, self.family)(z, size)
        if self.family == "dense":
            self.mask = torch.ones(2 * d, d, dtype=torch.bool)
            weights, bend = torch.randn(d, 2 * d, generator=stream(self.seed, "dense")) / d**0.5, rng.choice([0, 1.0])
            read = lambda z: torch.lerp(z @ weights, (z @ weights).tanh(), bend)  # noqa: E731
        else:
            kind = FootprintWorld if rng.random() < 0.6 else InteractingWorld
            sensors = kind(self.seed, getattr(masks, self.family), d)
            self.mask, read = sensors.mask, sensors.observe
        return (lambda z: pictures.panel(read(z))) if self.images else read

    def _factors(self, n: int, n_test: int, rng: np.random.Generator) -> np.ndarray:
        d = self.n_latents
        z = rng.standard_normal((n + n_test, d))
        if "slow" in self.troubles:
            rho = rng.choice([0.98, 0.99, 0.995])
            z[1:n] = lfilter([(1 - rho**2) ** 0.5], [1, -rho], z[1:n], axis=0, zi=rho * z[:1])[0]
        if "correlated" in self.troubles:
            group = np.arange(d) // rng.choice([2, d])  # in pairs, or all together
            z = z @ np.linalg.cholesky(np.maximum(np.eye(d), rng.uniform(0.3, 0.7) * (group == group[:, None]))).T
        if rng.random() < 0.3:
            z = 3**0.5 * torch.tensor(z / 2**0.5).erf().numpy()  # uniform
        if "rare" in self.troubles:
            z[:, 0] = 3.0 * (z[:, 0] > np.quantile(z[:, 0], rng.uniform(0.85, 0.95)))
        if "idle" in self.troubles:
            idle = np.arange(n) // 50 % 20 < rng.integers(2, 16)  # a tenth to three quarters, in stretches
            jitter = rng.choice([0, 0.01, 0.03]) * rng.standard_normal((idle.sum(), d))
            z[:n][idle] = rng.choice([1, 2]) * z[-1] + jitter
        return z

    def _embedding(self, z: np.ndarray, n: int, rng: np.random.Generator) -> np.ndarray:
        h, d = z, self.n_latents
        row = np.r_[np.arange(n), rng.integers(n, size=len(z) - n)]
        if "lost" in self.troubles:  # one factor, or one mixture of all
            h = (h @ np.linalg.qr(rng.standard_normal((d, d))).Q if rng.random() < 0.5 else h)[:, :-1]
        if "drift" in self.troubles:
            h = h + np.outer(2 * row / n - 1, rng.uniform(0.3, 1) * rng.standard_normal(h.shape[1]))
        spare = []
        if "noise" in self.troubles:
            noise = (rng.normal, rng.uniform, rng.laplace, rng.exponential)[rng.integers(4)]
            spare.append(noise(size=(len(z), rng.integers(1, 5))))
        if "curves" in self.troubles:
            curve = (np.tanh, np.square, np.sin)[rng.integers(3)]
            spare.append(curve(z @ rng.standard_normal((d, rng.integers(1, d + 1))) / d**0.5))
        if "clock" in self.troubles:
            spare.append(np.c_[row % 100 / 100, row // 100 * 100 / n])
        h = np.column_stack([h, *spare])
        h = h @ haar(h.shape[1], stream(self.seed, "mixing")).numpy()
        if "unit_norm" in self.troubles:
            h /= np.linalg.norm(h, axis=1, keepdims=True)
        if "outliers" in self.troubles:
            h[rng.choice(n, rng.integers(1, 11))] *= 100
        return h

    def splits(self, n_fit: int, n_test: int) -> tuple[Split, Split]:
        rng = np.random.default_rng([self.seed, 1])
        factors = self._factors(n_fit, n_test, rng)
        h, z = (torch.tensor(a, dtype=torch.float32) for a in (self._embedding(factors, n_fit, rng), factors))
        x = self.observe(z)
        noise = torch.randn(x.shape, generator=stream(self.seed, "sensor noise"))
        x = x + rng.choice([0, 0.05, 0.2]) * x.var(0).mean().sqrt() * noise
        if "glitches" in self.troubles:
            rows = rng.choice(n_fit, rng.integers(1, 21))
            x[rows] = x.amax() * (1 if self.images else 10) * noise[rows].abs()
        return Split(z[:n_fit], x[:n_fit], h=h[:n_fit]), Split(z[n_fit:], x[n_fit:], h=h[n_fit:])
