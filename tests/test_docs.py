"""The examples in the docs run as they are printed, and do what the text says."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

from dsreg.cli import main

ROOT = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def snippets(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def run_python(page):
    """Run a page's Python in order, in one namespace, and return that."""
    blocks, names = snippets(page, "python"), {}
    assert blocks, f"{page} has no Python example"
    with torch.random.fork_rng():
        for block in blocks:
            exec(compile(block, page, "exec"), names)
    return names


def test_the_readme_runs():
    run_python("README.md")


def test_the_worked_example_edits_one_lamp_and_the_command_agrees():
    names = run_python("docs/your-data.md")
    assert names["model"].unresolved_ == []
    change = names["brightness"][names["found"]] - names["brightness"][names["start"]]
    assert change[0] > 0.3
    assert change[1:].abs().max() < 0.1
    torch.testing.assert_close(names["disentangled"](names["frames"]), names["z"], atol=1e-3, rtol=0)
    assert Path("report.html").read_text(encoding="utf-8").count('class="latent"') == 4

    _synopsis, commands = snippets("docs/your-data.md", "sh")
    for command in commands.splitlines():
        assert main(shlex.split(command)[1:]) == 0
    np.testing.assert_allclose(pd.read_csv("latents.csv"), names["z"], atol=1e-4)
