"""Each benchmark with each kind of encoder and each probe. Run this file to rewrite the table in the docs."""

import math
import re
import tempfile
from collections import defaultdict
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hydra import compose, initialize_config_module
from omegaconf import OmegaConf

from dsreg.benchmarks.environments.pusht import PushT
from dsreg.experiments.run.composition import check
from dsreg.experiments.run.runner import run

PAGE = Path(__file__).parents[2] / "docs" / "compositions.md"
START = "## What runs with what\n\n"
SMALL = ("preset=smoke", "methods=[unrotated]", "dsreg.whiten=false", "seed=1000")
FEW = ("encoder.recipe.steps=1", "encoder.recipe.batch=32", "encoder.recipe.held_out=32")
# A config for each class of encoder.
ENCODERS = {
    "orbit": (),
    "mlp": FEW,
    "conv": (*FEW, "encoder.pick_pairs=32"),
    "visual_factors_lejepa": FEW,
    "dsprites_wide": (*FEW, "encoder.width=8", "encoder.pick_pairs=256"),
    "shapes3d_beta_vae": FEW,
    "stored": (),
    "pretrained": ("encoder.name=pixels", "encoder.size=2"),
}


def names(group):
    return sorted(path.stem for path in (files("dsreg.conf") / group).glob("*.yaml"))


BENCHMARKS = [name for name in names("benchmark") if name != "recording"] + ["recording, full", "recording, bare"]


def composed(*overrides):
    with initialize_config_module("dsreg.conf"):
        return OmegaConf.to_container(compose("config", list(overrides)), resolve=True)


@cache
def encoder(name):
    return composed(f"encoder={name}", *ENCODERS[name])["encoder"]


def record(folder):
    """A full recording has frames, h, episodes and actions; a bare one has vectors x and z alone."""
    log, _ = PushT(seed=1000).splits(1500, 1)
    np.savez(folder / "full.npz", x=log.x, z=log.z, h=log.z.flip(1), episodes=log.episode, actions=log.actions)
    np.savez(folder / "bare.npz", x=log.z.sin(), z=log.z)


def pairs(benchmark, folder):
    """The config of each run of the benchmark, by the encoder or the probe that it tries."""
    name, _, kind = benchmark.partition(", ")
    path = [f"benchmark.path={folder / kind}.npz"] if kind else []
    base = composed(f"benchmark={name}", "encoder=orbit", f"probes=[{','.join(names('probes'))}]", *SMALL, *path)
    probes, few = base["probes"], {"samples": base["samples"] | {"fit": 120, "test": 100}}
    runs = {f"encoder={e}": base | few | {"encoder": encoder(e), "probes": {"r": probes["recovery"]}} for e in ENCODERS}
    for name, probe in probes.items():
        runs[f"probes=[{name}]"] = base | {"probes": {name: probe}}
    runs["probes=[reconstruction]"] |= few | {"encoder": encoder("shapes3d_beta_vae")}
    return runs


def lack(config):
    """What the refusal says is missing, or None."""
    try:
        check(config)
    except ValueError as error:
        assert "\n" not in str(error)
        if found := re.search(r" needs (.+?)(?:, which|, but|;)", str(error)):
            return found[1]
        raise


def table(lacks):
    """From what each benchmark lacks for each stage. Benchmarks that allow the same share a column."""
    lacks, groups = pd.DataFrame(lacks), defaultdict(list)
    for benchmark in lacks:
        groups[tuple(lacks[benchmark].isna())].append(benchmark)
    columns = {"ABCDEFGHIJKLMN"[i]: ["✓" if runs else "" for runs in pattern] for i, pattern in enumerate(groups)}
    needs = ["; ".join(row.dropna().unique()) for _, row in lacks.iterrows()]
    lines = [["", *columns, "Refused for lack of"], ["---"] * (len(columns) + 2)]
    lines += zip([f"`{stage}`" for stage in lacks.index], *columns.values(), needs, strict=True)
    lines += [[], ["Column", "Benchmarks"], ["---"] * 2]
    for letter, members in zip(columns, groups.values(), strict=True):
        lines.append([letter, ", ".join(re.sub(r"^(\w+)(?:, (\w+))?", r"`\1` \2", name).strip() for name in members)])
    return "".join(f"| {' | '.join(line)} |\n" if line else "\n" for line in lines)


def documented():
    """The page up to the table, the table, and the rest."""
    return re.match(rf"(.*?{START})(.*?\|\n)(\n[^|].*)", PAGE.read_text(encoding="utf-8"), re.DOTALL).groups()


def survey(folder):
    record(folder)
    runs = {benchmark: pairs(benchmark, folder) for benchmark in BENCHMARKS}
    return runs, {benchmark: {stage: lack(config) for stage, config in runs[benchmark].items()} for benchmark in runs}


@pytest.fixture(scope="module")
def surveyed(tmp_path_factory):
    return survey(tmp_path_factory.mktemp("recordings"))


def test_the_docs_table_is_what_the_suite_allows(surveyed):
    assert documented()[1] == table(surveyed[1]), "run python tests/environments/test_compositions.py"
    classes = {OmegaConf.load(path).get("_target_") for path in (files("dsreg.conf") / "encoder").glob("*.yaml")}
    assert classes - {None} == {encoder(name)["_target_"] for name in ENCODERS}


@pytest.mark.parametrize("benchmark", BENCHMARKS)
def test_all_that_is_not_refused_runs(benchmark, surveyed, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    allowed = {stage: config for stage, config in surveyed[0][benchmark].items() if not surveyed[1][benchmark][stage]}
    shared = [stage for stage in allowed if stage.startswith("probes") and "reconstruction" not in stage]
    probes = {name: probe for stage in shared for name, probe in allowed[stage]["probes"].items()}
    together = allowed["probes=[recovery]"] | {"probes": probes}
    for config in [together, *(config for stage, config in allowed.items() if stage not in shared)]:
        scores = [value for metrics in run(config).metrics.values() for value in metrics.values()]
        assert scores and all(map(math.isfinite, scores))


if __name__ == "__main__":
    before, _, after = documented()
    with tempfile.TemporaryDirectory() as folder:
        PAGE.write_text(before + table(survey(Path(folder))[1]) + after, encoding="utf-8")
