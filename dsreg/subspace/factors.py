"""How method="auto" finds the factors' subspace and its size. docs/wide-embeddings.md gives the reasons."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from dsreg.core.orthogonal import complete
from dsreg.core.thresholds import NEGLIGIBLE
from dsreg.inputs.problem import Answer, Problem
from dsreg.subspace.candidates import Candidates, find_candidates
from dsreg.subspace.count import at_the_gap, by_pruning, generous_count, has_no_spare, is_short_clip, vary_freely
from dsreg.subspace.picks import pick_directions
from dsreg.subspace.polish import polish

UNCLEAR_COUNT = "unclear count"


@dataclass(frozen=True)
class Subspace:
    basis: Tensor | None = None  # (k, d) orthonormal rows in float64, or None for all of h
    spectrum: list[float] | None = None  # the share of h and x that each pick added, if any were made
    clear: bool | None = None

    def qualify(self, answer: Answer) -> Answer:
        """No rotation can tell a factor from a curve of it. So where the search could not, no latent is resolved."""
        if self.clear is not False or (trust := answer.trust) is None:
            return answer
        others = [[j] for j in range(len(answer.rotation)) if not any(j in group for group in trust.groups)]
        reasons = trust.reasons + [UNCLEAR_COUNT] * len(others)
        return replace(answer, trust=replace(trust, groups=trust.groups + others, reasons=reasons))


def _basis(candidates: Candidates, rows: Tensor, count: int, smooth: bool) -> Tensor:
    """(count, d): the first of `rows` (j, c), and after them the smoothest or the roughest of the other directions."""
    rows, rest = complete(rows).tensor_split([len(rows)])
    rest = torch.linalg.eigh(rest * candidates.roughness @ rest.T).eigenvectors.T @ rest
    chosen = torch.cat([rows, rest if smooth else rest.flip(0)])[:count] @ candidates.directions
    return torch.linalg.qr(chosen.T).Q.T if len(chosen) == count else complete(chosen)[:count]


def _factors(problem: Problem, inverse: Tensor, asked: int | None) -> Subspace:
    """With `asked`, that many directions, or all the factors if they are clearly more."""
    n, d = problem.h.shape
    candidates = find_candidates(problem, inverse)
    must_cut = n < d + 2 or is_short_clip(candidates)  # neither could determine a rotation of all directions
    if not must_cut and has_no_spare(candidates):
        return Subspace(clear=True)
    picks = pick_directions(candidates)
    may_keep_all = len(picks.gains) == d and not asked

    def pass_for_factors(rows: Tensor | None) -> bool:
        if rows is None:
            return False
        return not (picks.wide_from or must_cut) or vary_freely(candidates.values @ rows.T.float())

    clear = pass_for_factors(kept := at_the_gap(candidates, picks, may_keep_all))
    if not clear and picks.wide_from and (pruned := by_pruning(candidates, picks)) is not None:
        clear = pass_for_factors(kept := pruned)
    if kept is not None and (clear or not may_keep_all):
        # Directions asked for beyond the factors: any pick that gained, then what disturbs the rotation least.
        gained = [k for k, gain in enumerate(picks.gains) if k >= len(kept) and gain >= NEGLIGIBLE]
        rows = torch.cat([kept, picks.rows[gained]])
        return Subspace(_basis(candidates, rows, max(len(kept), asked or 0), smooth=False), picks.gains, clear)
    if must_cut or (picks.wide_from and not may_keep_all):
        count = asked or generous_count(picks.gains)
        rows = picks.rows[:count]
        rows = polish(candidates, candidates.targets[0], rows) if picks.explain_h(count) else rows
        return Subspace(_basis(candidates, rows, count, smooth=True), picks.gains, clear=False)
    return Subspace(None, picks.gains or None, clear=True)


def find_subspace(
    problem: Problem, inverse: Tensor, asked: int | None = None, rotate: Callable[[Problem], Answer] | None = None
) -> Subspace:
    """The directions to rotate: `asked` of them, or as many as there are factors.

    `inverse` (columns, d) maps `problem.h` back to the encoder's columns.
    """
    found = _factors(problem, inverse, asked)
    if asked is None or rotate is None or asked == (problem.h.shape[1] if found.basis is None else len(found.basis)):
        return found
    # Any fewer directions would each mix all the factors. So separate all, and keep those that move x most.
    answer = rotate(problem if found.basis is None else problem.within(found.basis))
    strongest = torch.linalg.qr(answer.rotation[answer.footprints.norm(dim=1).topk(asked).indices].T).Q.T
    return replace(found, basis=strongest if found.basis is None else strongest @ found.basis)
