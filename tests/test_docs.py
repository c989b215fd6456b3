"""The examples in the docs run as they are printed, and do what the text says."""

import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

from dsreg.cli import main
from dsreg.files import read
from dsreg.metrics import mcc

ROOT = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def snippets(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def run_python(*pages):
    """Run the pages' Python in order, in one namespace, and return that."""
    blocks, names = [(block, page) for page in pages for block in snippets(page, "python")], {}
    assert blocks, f"{pages} has no Python example"
    with torch.random.fork_rng():
        torch.manual_seed(0)
        for block, page in blocks:
            exec(compile(block, page, "exec"), names)
    return names


def test_the_readme_recovers_its_factors():
    names = run_python("README.md")
    assert mcc(names["latents"], names["z"]) > 0.99


def test_one_command_goes_from_a_video_and_a_models_name_to_a_report():
    names = {}
    exec(snippets("docs/your-data.md", "python")[0], names)
    assert main(shlex.split(snippets("docs/your-data.md", "sh")[1])[1:]) == 0
    latents = np.load("lamps/latents.npy")
    assert latents.shape == names["levels"].shape
    assert mcc(latents, names["levels"]) > 0.95
    report = Path("lamps/report.html").read_text(encoding="utf-8")
    assert (report.count('class="latent"'), report.count('class="row trace"'), report.count('id="count"')) == (3, 3, 1)

    np.save("new.npy", read("lamps.mp4").frames[100:110])
    assert main(["apply", "lamps", "new.npy", "--out", "z.npy"]) == 0
    np.testing.assert_allclose(np.load("z.npy"), latents[100:110], atol=0.01)


def test_the_worked_example_edits_one_lamp_and_the_command_agrees():
    names = run_python("docs/your-data.md", "docs/report.md")
    assert names["model"].unresolved_ == []
    change = names["brightness"][names["found"]] - names["brightness"][names["start"]]
    assert change[0] > 0.3
    assert change[1:].abs().max() < 0.1
    torch.testing.assert_close(names["disentangled"](names["frames"]), names["z"], atol=1e-3, rtol=0)
    assert Path("report.html").read_text(encoding="utf-8").count('class="latent"') == 4

    _synopsis, _video, commands = snippets("docs/your-data.md", "sh")
    for command in commands.splitlines():
        assert main(shlex.split(command)[1:]) == 0
    np.testing.assert_allclose(pd.read_csv("latents.csv"), names["z"], atol=1e-4)


def test_the_api_example_finds_a_signed_permutation():
    names = run_python("docs/api.md")
    assert (names["rotation"] @ names["mixing"]).abs().amax(1).min() > 0.999


def test_links_lead_to_files_and_headings_that_exist():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], anchor
