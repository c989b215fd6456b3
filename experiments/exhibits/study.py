"""An experiment's folder of results: its rows, its pictures, and how they were made."""

import base64
import shutil
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any, Self

import pandas as pd
import yaml
from natsort import natsorted

from dsreg.experiments.exhibits.claims import published
from dsreg.experiments.exhibits.rows import rows_of, write_rows
from dsreg.experiments.run.records import Record, read_record, write_record

MANIFEST = "manifest.json"
OVERVIEW = "overview"  # the report of any sweep that names none
_EXPERIMENTS = files("dsreg.conf") / "experiment"


@cache
def _our_reports() -> dict[str, str]:
    """The report function of each of our experiments. Manifests name the experiment, so the function may move."""
    configs = {name: yaml.safe_load((_EXPERIMENTS / f"{name}.yaml").read_bytes()) for name in experiment_names()}
    reports = {name: config.get("experiment", config).get("report") for name, config in configs.items()}
    return {OVERVIEW: "dsreg.experiments.exhibits.overview.overview"} | {k: v for k, v in reports.items() if v}


def experiment_names() -> list[str]:
    return natsorted(path.name.removesuffix(".yaml") for path in _EXPERIMENTS.iterdir() if path.name.endswith(".yaml"))


@dataclass(frozen=True)
class Study:
    """All that a report function may use."""

    folder: Path

    @classmethod
    def store(cls, folder: Path, records: list[Record], swept: list[str], about: dict[str, Any]) -> Self:
        """Replace what the folder holds. `about` joins the manifest; of pictures with one name the first is kept."""
        (folder / MANIFEST).unlink(missing_ok=True)  # written last, so an interrupted folder is no study
        write_rows(rows_of(records, swept), folder / "runs.csv")
        shutil.rmtree(folder / "pictures", ignore_errors=True)
        for name, text in {k: v for record in reversed(records) for k, v in record["pictures"].items()}.items():
            (folder / "pictures").mkdir(exist_ok=True)
            (folder / "pictures" / f"{name}.png").write_bytes(base64.b64decode(text))
        report = about.get("report", OVERVIEW)
        sizes = {split: [record["rows"][split] for record in records] for split in ("fit", "test")}
        manifest = about | {
            "report": next((name for name, path in _our_reports().items() if path == report), report),
            "methods": list(dict.fromkeys(name for record in records for name in record["config"]["methods"])),
            "encoders": list(dict.fromkeys(record["choices"]["encoder"] for record in records)),
            "rows": {split: [min(counts), max(counts)] for split, counts in sizes.items()},
            "sources": sorted({(r["choices"]["benchmark"], r["source"]) for r in records if r["source"] != "ours"}),
            "runs": len(records),
            "cpu_seconds": round(sum(sum(record["cpu_seconds"].values()) for record in records)),
        }
        write_record(folder / MANIFEST, manifest | {key: records[0][key] for key in ("versions", "machine")})
        return cls(folder)

    @property
    def name(self) -> str:
        return self.folder.name

    @cached_property
    def rows(self) -> pd.DataFrame:
        return pd.read_csv(self.folder / "runs.csv")

    @cached_property
    def manifest(self) -> Record:
        """With `report` as the dotted name that the function has today."""
        manifest = read_record(self.folder / MANIFEST)
        report = manifest["report"]
        if report.startswith("dsreg.experiments.reports."):  # as the first release named its own
            report = report.removesuffix(".figure").rpartition(".")[2]
        return manifest | {"report": _our_reports().get(report, report)}

    @property
    def changes(self) -> list[str]:
        return self.manifest["changes"]

    def picture(self, name: str) -> Path:
        return self.folder / "pictures" / f"{name}.png"

    def paper(self, **cell: Any) -> float | None:
        """The paper's value for a cell such as benchmark="pusht", method="lejepa", metric="mcc", if it gives one."""
        return published(self.name, cell)


def stored_studies(root: Path) -> list[Study]:
    return [Study(path.parent) for path in natsorted(root.glob(f"*/{MANIFEST}"))]
