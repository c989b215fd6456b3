"""What an encoder, a method or a probe may need of a run. The run is refused before any work if a need is unmet."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from torch import nn

from dsreg.benchmarks.actuated import Actuated
from dsreg.benchmarks.world import GaussianWorld, Split, World


@dataclass(frozen=True)
class Parts:
    """What is known of a run before it starts."""

    world: World
    sample: Split  # at least one row, as in the fit split
    encoder: nn.Module  # perhaps untrained
    settings: Mapping[str, Any]  # the config's `dsreg` group


@dataclass(frozen=True)
class Need:
    what: str  # completes "it needs …"
    met: Callable[[Parts], bool]
    when: str | None = None  # a setting of the stage; unless it is true, there is no such need


def needing[F: Callable[..., Any]](*needs: Need) -> Callable[[F], F]:
    """Give a method that is a function the `needs` that a class has as an attribute."""

    def mark(function: F) -> F:
        vars(function)["needs"] = needs
        return function

    return mark


FRAMES = Need("observations that are frames", lambda run: run.sample.x.ndim == 4)
VECTORS = Need("observations that are vectors", lambda run: run.sample.x.ndim == 2)
GAUSSIAN = Need("Gaussian latents", lambda run: isinstance(run.world, GaussianWorld))
SUCCESSORS = Need("episodes", lambda run: GAUSSIAN.met(run) or run.sample.episode is not None)
SIMULATOR = Need("a simulator", lambda run: isinstance(run.world, Actuated))
ACTIONS = Need(
    "episodes with actions",
    lambda run: SIMULATOR.met(run) or (run.sample.episode is not None and run.sample.actions is not None),
)
