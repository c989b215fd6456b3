"""method="paper": neighbour Jacobians and the ℓ1 objective, with nothing added."""

from itertools import islice

from dsreg.core.orthogonal import starting_points, tidy
from dsreg.inputs.problem import Answer, Problem
from dsreg.jacobians.footprints import summarise
from dsreg.jacobians.modes import Evaluation, Materialised, evaluation_of
from dsreg.jacobians.neighbours import find_neighbourhoods
from dsreg.solvers import adam
from dsreg.solvers.l1 import default_starts, minimise_l1

_SUMMARY_BLOCKS = 16  # Jacobians too large to hold are summarised on their first anchors


def paper_jacobians(problem: Problem, mode: str) -> Evaluation:
    """The neighbour Jacobians of x in its own units."""
    found = find_neighbourhoods(
        problem.h, problem.x * problem.units, problem.generator, problem.n_anchors, problem.n_neighbors, problem.ridge
    )
    return evaluation_of(found, mode)


def fit_paper(problem: Problem, solver: str, mode: str) -> Answer:
    d = problem.h.shape[1]
    source = paper_jacobians(problem, "materialised" if solver == "adam" else mode)
    problem.begin("rotation")
    n_starts = problem.n_starts or (adam.N_STARTS if solver == "adam" else default_starts(d))
    starts = starting_points(d, n_starts, problem.generator).to(problem.h)
    if solver == "adam":
        assert isinstance(source, Materialised)
        rows = source.jacobians.flatten(0, 1)
        rotation, n_iter = tidy(adam.published_recipe(rows, starts)), n_starts * adam.N_STEPS
    else:
        found = minimise_l1(source, starts, problem.generator, problem.max_iter)
        rotation, n_iter = found.checked(problem.max_iter), found.n_iter
    after, before, slopes = (
        part / problem.units for part in summarise(islice(source.blocks(), _SUMMARY_BLOCKS), rotation)
    )
    return Answer(
        rotation, after, before, slopes, f"l1 on neighbour Jacobians, {type(source).__name__.lower()}", n_iter
    )
