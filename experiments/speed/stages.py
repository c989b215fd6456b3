"""Each stage's share of this machine's matrix-product rate."""

from collections.abc import Callable, Iterator

import torch

from dsreg.core.products import cross, product
from dsreg.experiments.speed.samples import Line, banded_sample
from dsreg.experiments.timing import timed
from dsreg.inputs.whitening import fit_whitening
from dsreg.jacobians.moments import Moments
from dsreg.jacobians.neighbours import find_neighbourhoods, nearest
from dsreg.jacobians.polynomial import Polynomial
from dsreg.solvers.criteria import Grouped, Huber, logarithm


def stage_rates(d: int = 512, n: int = 24_576) -> Iterator[Line]:
    """Each stage's matrix products, as a share of the rate of one large float32 product: d = 512, n = 48d, p = 2d."""
    generator = torch.Generator().manual_seed(0)
    h, x, _ = banded_sample(d, n)
    p, m, k, identity = x.shape[1], 32, 3 * d // 2, torch.eye(d)[None]
    square = torch.randn(4 * d, 4 * d, generator=generator)
    neighbourhoods = find_neighbourhoods(h, x, generator, m)
    rows = neighbourhoods.jacobians().flatten(0, 1)
    moments, cubic = Moments(h, x, cross(h, x) / len(h)), Polynomial(min(d, 16), 3, h.device)
    candidates, terms = moments.slopes.abs().topk(2).indices, cubic.factors.shape[1]
    stages: dict[str, tuple[float, Callable[[], object]]] = {
        "Matrix product": (2 * len(square) ** 3, lambda: product(square, square)),
        "The same by torch's @": (2 * len(square) ** 3, lambda: square @ square),
        "Whitening (in float64)": (2 * n * d * d, lambda: fit_whitening(h)),
        "Neighbours": (2 * 512 * n * d, lambda: nearest(h, h[:512], k)),
        "Local regressions": (2 * m * k * p * d, neighbourhoods.jacobians),
        "ℓ1 step": (4 * len(rows) * d * d, lambda: Huber(rows, 0.1)(identity)),
        "Log count step": (14 * p * d * d, lambda: Grouped(rows[: 3 * p].view(p, 3, d), logarithm(0.1))(identity)),
        "Moments": (2 * n * d * (4 * p + d), lambda: moments.factors(identity[0], candidates, candidates[:0, 0])),
        "Cubic fit (d = 16)": (2 * n * terms * (terms + 32), lambda: cubic.fit(h[:, :16], x[:, :32])),
    }
    rates = {name: operations / timed(work)[0] for name, (operations, work) in stages.items()}
    for name, rate in rates.items():
        yield {"Stage": name, "GFLOP/s": f"{rate / 1e9:.0f}", "Share": f"{rate / rates['Matrix product']:.0%}"}
