"""README.md of a results folder: each claim of the paper with our value and a verdict, then the tables and figures."""

from collections import Counter
from pathlib import Path

import pandas as pd

from dsreg.core.disk import atomic
from dsreg.experiments.exhibits.claims import NOT_RUN, VERDICTS, Claim, Finding, Interval, claims_of
from dsreg.experiments.exhibits.drawing import title
from dsreg.experiments.exhibits.flags import flags_section
from dsreg.experiments.exhibits.labels import label
from dsreg.experiments.exhibits.study import Study, experiment_names, stored_studies
from dsreg.experiments.exhibits.tables import markdown

HEADING = "# Scorecard\n"
INTRODUCTION = """
Generated from each folder's `runs.csv` by `dsreg report`. The paper's values and the rules are in `conf/claims/`.
"Ours" is the mean over seeds with its 95% t interval; where a claim covers several settings, it is the worst of them.

| Verdict | Meaning |
|---|---|
| exceeded | Our whole interval is better than the paper's value by more than the rule's tolerance |
| reproduced | The rule holds |
| same direction | The rule holds, but the paper leaves the definition or the world open, or the data are a stand-in |
| not reproduced | The rule fails here. Where the world or the data are ours, that does not refute the paper |
| not run | No stored row bears on the claim |
"""


def _interval(interval: Interval | None) -> str:
    if interval is None:
        return ""
    mean, low, high = (f"{value:.3f}" for value in interval)
    return mean if pd.isna(interval.low) else f"{mean} [{low}, {high}]"


def _rule(claim: Claim) -> str:
    against = {column: value for column, value in (claim.against or {}).items() if value is not None}
    other = ", ".join(
        label(value) if isinstance(value, str) else f"{label(column)} = {value}" for column, value in against.items()
    )
    worse = {"higher": "below", "lower": "above", "neither": "from"}[claim.better]
    return {
        "value": f"at most {claim.tolerance:g} {worse} " + (other or "the paper's"),
        "bound": f"not {worse} the bound",
        "beats": f"{claim.better} than {other}",
        "matches": f"within {claim.tolerance:g} of {other}",
    }[str(claim.rule)]


def findings(name: str, study: Study | None) -> list[tuple[Claim, Finding]]:
    claims = [claim for claim in claims_of(name) if claim.rule]
    if study is None:
        return [(claim, Finding(NOT_RUN)) for claim in claims]
    stand_ins = {benchmark for benchmark, source in study.manifest["sources"] if source == "stand-in"}
    return [(claim, claim.judge(study.rows, stand_ins)) for claim in claims]


def _section(name: str, study: Study | None, judged: list[tuple[Claim, Finding]]) -> str:
    parts = [f"## {title(name)}"]
    lines = [
        {
            "Claim": claim.claim,
            "Paper": "" if claim.paper is None else f"{claim.paper:g}",
            "Ours": _interval(finding.ours) + (f" against {finding.other.mean:.3f}" if finding.other else ""),
            "Rule": _rule(claim),
            "Verdict": finding.verdict,
        }
        for claim, finding in judged
    ]
    if lines:
        parts.append(markdown(pd.DataFrame(lines)))
    if study and (exhibit := study.folder / f"{name}.md").exists():
        parts.append(exhibit.read_text(encoding="utf-8").replace(f"]({name}.png)", f"]({name}/{name}.png)").strip())
    return "\n\n".join(parts)


def write_scorecard(root: Path) -> None:
    path = root / "README.md"
    if path.exists() and not path.read_bytes().startswith(HEADING.encode()):
        path = root / "scorecard.md"  # the README is the user's own
    studies = {study.name: study for study in stored_studies(root)}
    judged = {name: findings(name, studies.get(name)) for name in experiment_names()}
    counts = Counter(finding.verdict for pairs in judged.values() for _, finding in pairs)
    tally = f"Of {counts.total()} claims: " + ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS) + "."
    sections = [_section(name, studies.get(name), pairs) for name, pairs in judged.items() if pairs or name in studies]
    sections += flags_section(studies.values())
    with atomic(path) as partial:
        partial.write_text("\n\n".join([HEADING + INTRODUCTION.rstrip(), tally, *sections]) + "\n", encoding="utf-8")
