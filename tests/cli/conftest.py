from types import SimpleNamespace

import numpy as np
import pytest

from dsreg.cli import main


@pytest.fixture(scope="session")
def lamps():
    """Three factors that each light one patch of a frame and move two readings, and an embedding that mixes them."""
    generator = np.random.default_rng(0)
    z = generator.normal(size=(600, 3))
    frames = np.zeros((600, 12, 18, 3), np.uint8)
    for factor in range(3):
        frames[:, 2:10, 6 * factor : 6 * factor + 5] = (128 + 120 * np.tanh(z[:, factor] / 2))[:, None, None, None]
    readings = np.hstack([np.tanh(z), z + 0.3 * np.sin(2 * z)])
    return SimpleNamespace(z=z, h=z @ generator.normal(size=(3, 3)), frames=frames, readings=readings)


@pytest.fixture
def dsreg(tmp_path, monkeypatch, capsys, lamps):
    """Runs the command in a folder that holds h.npy and x.npy."""
    monkeypatch.chdir(tmp_path)
    np.save("h.npy", lamps.h)
    np.save("x.npy", lamps.readings)

    def run(*arguments):
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run
