"""What a sweep ends in: stored rows, their tables and figures, and a wandb run that holds these."""

from pathlib import Path

from dsreg.experiments.exhibits.drawing import draw
from dsreg.experiments.exhibits.labels import NAMES, amended
from dsreg.experiments.exhibits.study import OVERVIEW, Study
from dsreg.experiments.run.records import Record
from dsreg.experiments.run.tracking import track_summary
from dsreg.experiments.sweep.plans import Plan

INCOMPLETE = "incomplete"


def drawn(study: Study) -> str:
    with amended(NAMES, study.manifest.get("labels", {})):
        return draw(study)


def reuse(records: list[Record]) -> str:
    """A result is one method's solution in one run."""
    reused, total = sum(r["reused"] for r in records), sum(len(r["config"]["methods"]) for r in records)
    return f"Reused {reused} of {total} results from the cache."


def conclude(folder: Path, plan: Plan, records: list[Record]) -> None:
    """If runs are missing, the folder must be named `INCOMPLETE`: it gets an overview that says so, and no more."""
    about = plan.about | {"changes": plan.changes}
    if folder.name == INCOMPLETE:
        about |= {"report": OVERVIEW, "missing": plan.n_runs - len(records)}
    study = Study.store(folder, records, plan.swept, about)
    print(drawn(study), reuse(records), sep="\n")
    track_summary(folder, records[0]["logger"], study.manifest)
