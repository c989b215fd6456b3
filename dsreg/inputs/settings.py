"""The parameters of `DSReg`: their defaults, and which values and combinations are allowed."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from math import ceil, inf
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
import torch

N_ANCHORS = 512
RIDGE = 1e-3
MAX_ITER = 300

type Rule = tuple[Callable[[Any], bool], str]  # the test, and what passes it in words


def default_neighbours(d: int) -> int:
    return max(32, ceil(1.5 * d))


def rows_to_judge(k: int) -> int:
    """The evidence for a latent comes from two halves of the rows, and each must hold an anchor with k neighbours."""
    return 2 * (k + 1)


def _one_of(*options: str) -> Rule:
    return lambda value: isinstance(value, str) and value in options, " or ".join(map(repr, options))


def _is_count(value: Any) -> bool:
    return isinstance(value, Integral) and int(value) >= 1


_COUNT_OR_NONE: Rule = (lambda value: value is None or _is_count(value), "a whole number from 1, or None")
_FLAG: Rule = (lambda value: isinstance(value, bool | np.bool), "True or False")
_RULES: dict[str, Rule] = {
    "n_components": (
        lambda value: value is None or _is_count(value) or (isinstance(value, str) and value == "auto"),
        "'auto', a whole number from 1, or None",
    ),
    "method": _one_of("auto", "paper"),
    "solver": _one_of("lbfgs", "adam"),
    "evaluation": _one_of("auto", "materialised", "factored", "sampled"),
    "n_neighbors": _COUNT_OR_NONE,
    "n_anchors": _COUNT_OR_NONE,
    "ridge": (lambda value: isinstance(value, Real) and 0 < float(value) < inf, "a number above 0"),
    "whiten": _FLAG,
    "pool": _COUNT_OR_NONE,
    "n_starts": _COUNT_OR_NONE,
    "max_iter": (_is_count, "a whole number from 1"),
    "verbose": _FLAG,
}


@dataclass(eq=False, repr=False)
class Settings:
    """`DSReg` takes its constructor from here, and says what each parameter means."""

    n_components: int | Literal["auto"] | None = "auto"
    _: KW_ONLY
    method: str = "auto"
    solver: str = "lbfgs"
    evaluation: str = "auto"
    n_neighbors: int | None = None
    n_anchors: int | None = None
    ridge: float = RIDGE
    whiten: bool = True
    pool: int | None = 16
    n_starts: int | None = None
    max_iter: int = MAX_ITER
    device: str | torch.device | None = None
    random_state: int | np.random.RandomState | None = None
    verbose: bool = False


def count_asked(settings: Settings) -> int | None:
    return None if isinstance(settings.n_components, str) else settings.n_components


def check_settings(settings: Settings, has_successors: bool) -> None:
    """Refuse a value that is not allowed, and one that would do nothing."""
    for name, (allows, words) in _RULES.items():
        if not allows(value := getattr(settings, name)):
            raise ValueError(f"{name}={value!r} is not allowed; give {words}")
    if settings.method == "auto" and (settings.solver, settings.evaluation) != ("lbfgs", "auto"):
        raise ValueError("solver and evaluation are settings of method='paper'; choose it, or leave them unset")
    if settings.method == "paper" and has_successors:
        raise ValueError("method='paper' makes no use of episodes or h_next; leave them out, or use method='auto'")
    if settings.solver == "adam" and (settings.evaluation in ("factored", "sampled") or settings.max_iter != MAX_ITER):
        raise ValueError(
            "solver='adam' is the published recipe, which holds every Jacobian and takes a fixed number of steps; "
            "leave evaluation and max_iter unset, or use solver='lbfgs'"
        )
