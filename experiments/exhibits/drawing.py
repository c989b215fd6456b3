"""Drawing a stored study with its report function, under a caption that says how its rows came about."""

from hydra.utils import get_method
from matplotlib import rc_context

from dsreg.experiments.exhibits.labels import label
from dsreg.experiments.exhibits.plots import STYLE
from dsreg.experiments.exhibits.study import Study

_SOURCES = {"stand-in": "a procedural stand-in, not the official data", "official": "the official data"}


def title(name: str) -> str:
    """table6 ↦ Table 6"""
    word = name.rstrip("0123456789")
    return f"{label(word)} {name.removeprefix(word)}".strip()


def draw(study: Study) -> str:
    """Write the study's table or figure beside its rows, and return what to show the user."""
    notes = [f"{label(benchmark)}: {_SOURCES[source]}." for benchmark, source in study.manifest["sources"]]
    if study.changes:
        notes.append(f"Overridden or shortened run, not the full protocol: {' '.join(study.changes)}.")
    for old in study.folder.glob(f"{study.name}.*"):
        old.unlink()
    with rc_context(STYLE):
        exhibit = get_method(study.manifest["report"])(study)
        return exhibit.write(study.folder / study.name, " ".join([f"{title(study.name)}.", exhibit.caption, *notes]))
