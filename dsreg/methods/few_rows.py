"""What method="auto" answers when the rows are too few to check a rotation on two halves of them."""

from dataclasses import replace

from dsreg.inputs.problem import Answer, Problem, Trust
from dsreg.inputs.settings import default_neighbours
from dsreg.methods.paper import fit_paper

TOO_FEW_ROWS = "too few rows"
N_ANCHORS = 16  # each neighbourhood holds half of the rows or more, so further ones would repeat it


def fit_unchecked(problem: Problem, needed: int) -> Answer:
    """The paper's rotation from the neighbours that there are, with every latent unresolved."""
    n, d = problem.h.shape
    k, m = min(n - 1, default_neighbours(d)), problem.n_anchors or N_ANCHORS
    answer = fit_paper(replace(problem, n_neighbors=k, n_anchors=m))
    choice = f"{answer.choice}; checking it takes at least {needed} distinct rows, and h has {n}"
    return replace(answer, choice=choice, trust=Trust(problem.h.new_zeros(d), [list(range(d))], [TOO_FEW_ROWS]))
