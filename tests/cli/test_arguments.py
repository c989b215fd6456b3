import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from dsreg.cli.arguments import parse


@pytest.fixture
def suite(monkeypatch):
    suite = Mock()
    monkeypatch.setitem(sys.modules, "dsreg.experiments.sweep.reproduce", suite)
    return suite


def test_help_loads_nothing_heavy():
    script = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import dsreg.cli; dsreg.cli.main(['-h'])"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"fit", "apply", "reproduce", "report", "dsreg.cli"} <= set(printed)
    assert not {"numpy", "torch", "hydra", "matplotlib", "pandas"} & set(printed)


@pytest.mark.parametrize(
    "line", ["table6 a=1 +b=2 --out d", "table6 --out d a=1 +b=2", "--out d table6 a=1 +b=2", "table6 a=1 --out d +b=2"]
)
def test_reproduce_takes_overrides_and_out_in_any_order(dsreg, suite, line):
    assert dsreg("reproduce", *line.split()).status == 0
    suite.reproduce.assert_called_once_with("table6", ["a=1", "+b=2"], Path("d"), None)


@pytest.mark.parametrize("line", ["h x --out d", "h --out d x", "--out d h x"])
def test_fit_takes_its_files_and_options_in_any_order(line):
    options = parse(["fit", *line.split()])
    assert (options.h, options.x, options.n_components) == ("h", "x", "auto")


def test_an_error_of_the_suite_is_one_line(dsreg, suite):
    suite.redraw.side_effect = RuntimeError("no stored rows")
    result = dsreg("report", "--config-dir", "mine")
    assert (result.status, result.err) == (1, "dsreg: error: no stored rows\n")
    suite.redraw.assert_called_once_with(None, Path("mine"))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "COMMAND"),
        ("fit h.npy x.npy", "--out"),
        ("fit h.npy x.npy --out d --pool 0", "--pool"),
        ("fit h.npy x.npy y.npy --out d", "y.npy"),
        ("fit x.npy --out d", "H and X, or X and --encoder"),
        ("fit h.npy x.npy --encoder pixels --out d", "H and X, or X and --encoder"),
        ("fit h.npy x.npy --image-size 64 --out d", "--image-size"),
        ("fit h.npy x.npy --n-components many --out d", "auto, all or a whole number"),
        ("embed x.npy --out h.npy", "--encoder"),
        ("reproduce table6 --otu d", "--otu"),
    ],
)
def test_a_usage_error_is_two_lines(dsreg, line, cause):
    result = dsreg(*line.split())
    assert result.status == 2
    first, second = result.err.splitlines()
    assert cause in first
    assert "--help" in second
