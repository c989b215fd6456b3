"""The examples in the docs run as they are printed, and the README's figures are those of the stored results."""

import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from hydra import compose, initialize_config_module

from dsreg.cli import main
from dsreg.cli.arguments import parse
from dsreg.experiments.exhibits.claims import CONTROL_TOO, HOLDS, NOT_REPRODUCED, NOT_RUN
from dsreg.experiments.exhibits.rows import select
from dsreg.experiments.exhibits.study import Study, stored_studies
from dsreg.experiments.exhibits.trust import tally
from dsreg.experiments.exhibits.verdicts import findings
from dsreg.experiments.sweep.internals import choices_of
from dsreg.experiments.sweep.internals import parse as parse_overrides
from dsreg.experiments.sweep.plans import plan_of
from dsreg.files import read
from dsreg.metrics import mcc

ROOT = Path(__file__).parents[1]
RESULTS = ROOT / "results"
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
README_WORLDS = {
    "Visual factors, from pixels": ("table3", "visual_factors"),
    "Object scenes, from pixels": ("table3", "object_scenes"),
    "3DShapes stand-in, from pixels": ("table4", "shapes3d"),
    "FetchSlide, from its rotated state": ("table6", "fetchslide"),
    "Chain of sensors, from its rotated state": ("table5", "chain"),
}
README_METHODS = {"No rotation": "lejepa", "FastICA": "fastica", "DSReg": "dsreg_paper", "Auto": "dsreg_auto"}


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


def recovery_table():
    lines = [["World", *README_METHODS, "DSReg, published"]]
    for title, (name, benchmark) in README_WORLDS.items():
        study, cell = Study(RESULTS / name), {"benchmark": benchmark, "metric": "mcc"}
        means = select(study.rows, **cell).groupby("method")["value"].mean()
        values = [*means[list(README_METHODS.values())], study.paper(**cell, method="dsreg_paper")]
        lines.append([f"[{title}](results/{name}/{name}.md)", *(f"{value:.3f}" if value else "–" for value in values)])
    head, *body = (f"| {' | '.join(line)} |" for line in lines)
    return "\n".join([head, "|---" * len(lines[0]) + "|", *body])


def tally_of_claims():
    verdicts = [found.verdict for study in stored_studies(RESULTS) for claim, found in findings(study) if claim.section]
    return (
        f"[The scorecard](results/README.md) judges {len(verdicts)} claims of the paper. "
        f"Here {sum(map(verdicts.count, HOLDS))} hold, a control does as well on {verdicts.count(CONTROL_TOO)}, "
        f"{verdicts.count(NOT_REPRODUCED)} fail and {verdicts.count(NOT_RUN) or 'none'} went untested."
    )


def errors_of_trust():
    rows = select(Study(RESULTS / "trust").rows, panel=["random", "unseen"])
    counts = tally(rows)
    return (
        f"On [{rows['seed'].nunique()} random worlds](results/trust/trust.md), "
        f"{counts['wrong'] / counts['resolved']:.1%} of the latents that auto vouches for are wrong, "
        f"and it doubts {counts['doubted'] / counts['right']:.1%} of the right ones."
    )


def timings(heading):
    """The first table under a heading of docs/speed.md, as text, indexed by its first column."""
    section = (ROOT / "docs/speed.md").read_text(encoding="utf-8").split(f"## {heading}\n")[1]
    table = re.search(r"(^\|.*\n)+", section, re.MULTILINE)[0]
    head, _, *body = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
    return pd.DataFrame(body, columns=head).set_index(head[0])


def speed():
    def span(ratios):
        least, *_, most = sorted(ratios, key=lambda ratio: float(re.sub("[,×]", "", ratio)))
        return f"{least} to {most}"

    return (
        "On two cores, the paper's method fits "
        f"{span(timings('Against the published recipe')['Speed-up'])} as fast "
        f"as its published recipe, and one start of our solver is {span(timings('Against peers')['Against picard'])} "
        f"as fast as python-picard. Auto fits 1,024 latents in {timings('The default fit').loc['1,024', 'Time']}."
    )


@pytest.mark.parametrize("passage", [recovery_table, tally_of_claims, errors_of_trust, speed])
def test_the_readmes_figures_are_the_measured_ones(passage):
    text, readme = passage(), (ROOT / "README.md").read_text(encoding="utf-8")
    if " ".join(text.split()) not in " ".join(readme.split()):
        pytest.fail(f"README.md should say:\n\n{text}", pytrace=False)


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


def test_the_wide_example_finds_its_three_factors():
    names = run_python("docs/wide-embeddings.md")
    assert (names["model"].n_components_, names["model"].count_is_clear_) == (3, True)
    assert mcc(names["model"].transform(names["h"]), names["z"]) > 0.95


def commands():
    """Each line of shell in the manual, but for extending.md, which has configs and a test of its own."""
    pages = [page for page in PAGES if page.name != "extending.md"]
    lines = (line for page in pages for block in snippets(page, "sh") for line in block.splitlines())
    return [line.partition("  #")[0].strip() for line in lines if line.startswith(("make ", "dsreg ", "dsreg-run "))]


def check_command(words):
    """Raise unless the command parses, and its targets, experiments and settings exist."""
    match words:
        case ["make", target, *variables]:
            dry_run = ["make", "-n", target, "ARGS=", *variables]  # or it would inherit those of `make test`
            planned = subprocess.run(dry_run, cwd=ROOT, capture_output=True, text=True)
            assert planned.returncode == 0, planned.stderr
            for arguments in re.findall(r"/dsreg (.*)", planned.stdout):
                check_command(["dsreg", *shlex.split(arguments)])
        case ["dsreg", *arguments]:
            options = parse(arguments)
            if options.command == "reproduce" and options.name != "all":
                for sweep in plan_of(options.name, options.overrides).sweeps:
                    check_command(["dsreg-run", *sweep])
        case ["dsreg-run", *arguments]:
            overrides = parse_overrides([word for word in arguments if "=" in word])
            compose("config", [choices_of(override)[0] for override in overrides.values()])


@pytest.mark.parametrize("command", dict.fromkeys(commands()))
def test_commands_parse_and_name_things_that_exist(command):
    with initialize_config_module("dsreg.conf"):
        check_command(shlex.split(command))


def test_links_lead_to_files_and_headings_that_exist():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
        return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]

    dead = []
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            path = page.parent / target if target else page
            if not path.exists() or (anchor and anchor not in anchors(path)):
                dead.append((page.name, target, anchor))
    assert not dead
