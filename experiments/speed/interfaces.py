"""The same work through each interface, from the start of the process to its end."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from dsreg.experiments.speed.samples import Line, banded_sample
from dsreg.experiments.timing import timed


def _commands(folder: Path, d: int, n: int) -> dict[str, list[str]]:
    scripts = Path(sys.executable).parent
    h, x = str(folder / "h.npy"), str(folder / "x.npy")
    program = f"import numpy as np; from dsreg import DSReg; DSReg().fit(np.load({h!r}), np.load({x!r}))"
    run = ["benchmark=banded", f"benchmark.n_latents={d}", f"samples.fit={n}", "methods=[dsreg_auto]"]
    return {
        "Python script": [sys.executable, "-c", program],
        "dsreg fit, with its report": [str(scripts / "dsreg"), "fit", h, x, "--out", str(folder / "fit")],
        "dsreg-run": [str(scripts / "dsreg-run"), *run],
        "dsreg-run -m, 10 seeds": [str(scripts / "dsreg-run"), "-m", *run, "seed=range(1,11)"],
        "the same again": [str(scripts / "dsreg-run"), "-m", *run, "seed=range(1,11)"],
        "dsreg --help": [str(scripts / "dsreg"), "--help"],
    }


def through_interfaces(sizes: tuple[tuple[int, int], ...] = ((8, 2000), (256, 20_000))) -> Iterator[Line]:
    """A default fit through each interface, imports included, from an empty cache: banded world."""
    for d, n in sizes:
        with TemporaryDirectory() as name:
            for file, values in zip(("h.npy", "x.npy"), banded_sample(d, n), strict=False):
                np.save(Path(name, file), values.numpy())
            call = partial(
                subprocess.run, cwd=name, env=os.environ | {"XDG_CACHE_HOME": name}, check=True, capture_output=True
            )
            times = {key: timed(partial(call, command), 0)[0] for key, command in _commands(Path(name), d, n).items()}
        yield {"d": str(d), "Samples": str(n)} | {key: f"{seconds:.2f} s" for key, seconds in times.items()}
