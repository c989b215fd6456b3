"""README.md of a results folder: a line for each exhibit, the claims that do not hold, and our own claims."""

from pathlib import Path
from urllib.parse import quote

import pandas as pd

from dsreg.core.disk import atomic
from dsreg.experiments.exhibits.claims import CONTROL_TOO, HOLDS, NOT_REPRODUCED, NOT_RUN, VERDICTS
from dsreg.experiments.exhibits.drawing import headline, title
from dsreg.experiments.exhibits.study import Study, stored_studies
from dsreg.experiments.exhibits.typeset import markdown
from dsreg.experiments.exhibits.verdicts import filled, verdict_lines

HEADING = "# Scorecard"
LEGEND = """## How to read it

`dsreg report` writes this page from each folder's `runs.csv`, by the rules in `conf/claims/`. "Here" is the mean over
seeds with its 95% t interval, in the worst of the settings that the claim covers. What holds of every rotation, such as
an unchanged dense R², is not counted.

| Verdict | Meaning |
|---|---|
| exceeded | Under the paper's protocol, our interval is better than the published value by more than the tolerance |
| reproduced | The rule holds under the paper's protocol |
| same direction | The rule holds, but on a world, an encoder, a formula or stand-in data of our own |
| control does as well | The rule holds, but a control that lacks what the claim credits does as well |
| not reproduced | The rule fails here. Where the world or the data are ours, that does not refute the paper |
| not run | No stored row bears on the claim |"""


def _link(study: Study) -> str:
    return f"[{title(study.name)}]({quote(f'{study.name}/{study.name}.md')})"


def _index_line(study: Study, lines: pd.DataFrame) -> dict[str, str]:
    verdicts = lines.loc[lines["Section"] != "", "Verdict"]
    return {
        "Exhibit": _link(study),
        "Shows": headline(study) + " Not the full protocol." * bool(study.changes),
        "The paper's claims that hold": f"{verdicts.isin(HOLDS).sum()} of {len(verdicts)}" if len(verdicts) else "",
    }


def _sections(studies: list[Study]) -> list[str]:
    """The paper's tables come first, then its figures, then the other experiments."""
    studies = sorted(studies, key=lambda study: [not study.name.startswith(kind) for kind in ("table", "figure")])
    judged = {study: verdict_lines(study) for study in studies}
    lines = pd.concat([part.assign(Exhibit=_link(study))[["Exhibit", *part]] for study, part in judged.items()])
    papers, ours = lines[lines["Section"] != ""], lines[lines["Section"] == ""]
    counts = papers["Verdict"].value_counts()
    tally = ", ".join(f'{counts[verdict]} "{verdict}"' for verdict in VERDICTS if verdict in counts)
    tables = {
        "Exhibits": pd.DataFrame([_index_line(*pair) for pair in judged.items()]),
        "What does not hold": papers[papers["Verdict"].isin([CONTROL_TOO, NOT_REPRODUCED])].drop(columns="Rule"),
        "What was not run": papers[papers["Verdict"] == NOT_RUN].drop(columns=["Rule", "Verdict"]),
        "Our own claims": ours.drop(columns=["Rule", "Published"]),
    }
    opening = f"Of the paper's {len(papers)} claims in this folder, {papers['Verdict'].isin(HOLDS).sum()} hold"
    return [f"{opening}. The verdicts are {tally}. Each exhibit's page has all of its claims."] * bool(tally) + [
        f"## {heading}\n\n{markdown(filled(table))}" for heading, table in tables.items() if len(table)
    ]


def write_scorecard(root: Path) -> None:
    path = root / "README.md"
    if path.exists() and not path.read_bytes().startswith(f"{HEADING}\n".encode()):
        path = root / "scorecard.md"  # the README is the user's own
    studies = stored_studies(root)
    parts = [HEADING, *(_sections(studies) if studies else []), LEGEND]
    with atomic(path) as partial:
        partial.write_text("\n\n".join(parts) + "\n", encoding="utf-8")
