"""Drawing a stored study with its report function, and the page that shows it with its verdicts."""

import re
from textwrap import fill

from hydra.utils import get_method
from matplotlib import rc_context

from dsreg.experiments.exhibits.labels import label
from dsreg.experiments.exhibits.plots import STYLE, Plate
from dsreg.experiments.exhibits.study import Study
from dsreg.experiments.exhibits.tables import Table
from dsreg.experiments.exhibits.typeset import markdown, terminal
from dsreg.experiments.exhibits.verdicts import filled, verdict_lines

type Report = Table | Plate | list[Table | Plate]  # the first leads

_SOURCES = {"stand-in": "a procedural stand-in, not the official data", "official": "the official data"}
_TERMINAL_COLUMNS = 100


def title(name: str) -> str:
    """table6 ↦ Table 6"""
    word = name.rstrip("0123456789")
    return f"{label(word)} {name.removeprefix(word)}".strip()


def headline(study: Study) -> str:
    """The first sentence of the study's page, if it has been drawn."""
    page = study.folder / f"{study.name}.md"
    found = page.exists() and re.search(r"^\*\*(.+?)\*\*", page.read_text(encoding="utf-8"), re.MULTILINE)
    return found[1] if found else ""


def _provenance(study: Study) -> list[str]:
    notes = [f"{label(benchmark)}: {_SOURCES.get(source, source)}." for benchmark, source in study.manifest["sources"]]
    if study.changes:
        notes.append(f"Overridden or shortened run, not the full protocol: {' '.join(study.changes)}.")
    return notes


def _verdicts(study: Study) -> list[str]:
    lines = verdict_lines(study)
    parts = {"The paper's claims": lines[lines["Section"] != ""], "Our own claims": lines[lines["Section"] == ""]}
    return [f"## {heading}\n\n{markdown(filled(part))}" for heading, part in parts.items() if len(part)]


def draw(study: Study) -> str:
    """Write the study's exhibits as NAME.*, NAME_2.*, … and its page NAME.md; return what to show the user."""
    page, shown = [f"# {title(study.name)}"], [title(study.name)]
    with rc_context(STYLE):
        report: Report = get_method(study.manifest["report"])(study)
        for old in list(study.folder.iterdir()):
            if re.fullmatch(rf"{re.escape(study.name)}(_\d+)?\.(md|tex|csv|png|pdf)", old.name):
                old.unlink()
        exhibits = report if isinstance(report, list) else [report]
        for number, exhibit in enumerate((e for e in exhibits if isinstance(e, Plate) or len(e.shown)), 1):
            stem = study.folder / (study.name + f"_{number}" * (number > 1))
            caption = " ".join([exhibit.caption, *_provenance(study)])
            page += [re.sub(r"^(.+?\.)( |$)", r"**\1**\2", caption), exhibit.write(stem, caption), exhibit.notes]
            shown.append(fill(caption, _TERMINAL_COLUMNS))
            shown.append(terminal(exhibit.shown) if isinstance(exhibit, Table) else f"{stem}.png")
    path = study.folder / f"{study.name}.md"
    path.write_text("\n\n".join(filter(None, page + _verdicts(study))) + "\n", encoding="utf-8")
    return "\n\n".join([*shown, f"Notes and verdicts: {path}\n"])
