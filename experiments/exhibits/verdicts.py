"""A study's claims with their verdicts, as lines of text."""

from dataclasses import replace

import pandas as pd

from dsreg.experiments.exhibits.claims import HOLDS, Claim, Finding, claims_of
from dsreg.experiments.exhibits.labels import label
from dsreg.experiments.exhibits.study import Study


def findings(study: Study) -> list[tuple[Claim, Finding]]:
    """An overridden run follows another protocol, to which the stated causes need not apply."""
    claims = [replace(c, comparable=False, cause="") if study.changes else c for c in claims_of(study.name) if c.rule]
    stand_ins = {benchmark for benchmark, source in study.manifest["sources"] if source == "stand-in"}
    return [(claim, claim.judge(study.rows, stand_ins)) for claim in claims]


def _named(change: dict[str, object]) -> str:
    named = {column: value for column, value in change.items() if value is not None}
    return ", ".join(label(v) if isinstance(v, str) else f"{label(column)} = {v}" for column, v in named.items())


def _rule(claim: Claim) -> str:
    target = _named(claim.against) if claim.against else "the published value"
    worse = {"higher": "below", "lower": "above", "neither": "from"}[claim.better]
    tolerance = f"{claim.tolerance:.0%}" if claim.relative else f"{claim.tolerance:g}"
    rule = {
        "value": f"at most {tolerance} {worse} {target}",
        "bound": f"interval not {worse} the bound",
        "beats": f"{claim.better} than {target}",
        "wins": f"{claim.better} than {target} on {claim.share:.0%} of seeds",
        "matches": f"within {tolerance} of {target}",
    }[str(claim.rule)]
    return rule + (
        f"; and{f' {claim.lead:g}' * bool(claim.lead)} ahead of {_named(claim.control)}" if claim.control else ""
    )


def _measured(finding: Finding) -> str:
    if finding.ours is None:
        return ""
    mean, low, high = finding.ours
    parts = [f"{mean:z.3f}" + ("" if pd.isna(low) else f" [{low:z.3f}, {high:z.3f}]")]
    parts += [
        f"{word} {x:z.3f}" for word, x in (("against", finding.other), ("control", finding.control)) if x is not None
    ]
    parts += ["{} of {} seeds".format(*finding.wins)] if finding.wins else []
    return ", ".join(parts)


def verdict_lines(study: Study) -> pd.DataFrame:
    """A line for each claim. Those with no section are our own."""
    lines = [
        (
            claim.claim,
            claim.section or "",
            "" if finding.paper is None else f"{finding.paper:g}",
            _measured(finding),
            _rule(claim),
            finding.verdict,
            "" if finding.verdict in HOLDS else claim.cause,
        )
        for claim, finding in findings(study)
    ]
    return pd.DataFrame(lines, columns=["Claim", "Section", "Published", "Here", "Rule", "Verdict", "Cause"])


def filled(lines: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that are empty."""
    return lines.loc[:, (lines != "").any()]
