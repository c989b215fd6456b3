import sys

import pytest


@pytest.fixture
def headless(tmp_path, monkeypatch):
    """Subprocesses find no display, and cannot load the returned GL, glib and X11 libraries."""
    if sys.platform != "linux":
        pytest.skip("hides libraries from the Linux loader")
    stems = ("GL", "EGL", "GLX", "OpenGL", "GLdispatch", "OSMesa", "glib-2.0", "gthread-2.0", "X11", "xcb")
    names = [f"lib{stem}.so{version}" for stem in stems for version in ("", ".0", ".1", ".6", ".8")]
    (tmp_path / "libraries").mkdir()
    for name in names:
        (tmp_path / "libraries" / name).touch()  # the loader finds the empty file first, and gives up
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path / "libraries"))
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    return names
