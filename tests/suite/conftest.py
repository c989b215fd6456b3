import sys
from importlib import invalidate_caches

import pytest
from hydra import compose, initialize_config_module
from omegaconf import OmegaConf

from dsreg.experiments.run import reach, trace
from dsreg.experiments.sweep import app


@pytest.fixture
def new_process(tmp_path):
    """Forgets what a process remembers of code and libraries, and the modules in the test's folder."""

    def forget():
        for name, module in list(sys.modules.items()):
            if str(vars(module).get("__file__") if module else None).startswith(str(tmp_path)):
                del sys.modules[name]
        for memo in (reach.source, reach._parsed, reach._definition, reach.reach, trace.version, trace._opened):
            memo.clear() if isinstance(memo, dict) else memo.cache_clear()
        invalidate_caches()

    yield forget
    forget()


@pytest.fixture
def folder(tmp_path, monkeypatch, new_process):
    """A working folder whose modules can be imported, and a cache, both of the test's own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # Python would miss two edits within a second
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path


@pytest.fixture
def config():
    def composed(*overrides):
        with initialize_config_module("dsreg.conf"):
            return OmegaConf.to_container(compose("config", list(overrides)), resolve=True)

    return composed


@pytest.fixture
def dsreg_run(monkeypatch):
    """`dsreg-run` in this process, which saves the seconds of imports. It gives what the command would exit with."""

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["dsreg-run", *arguments, "workers=1"])
        try:
            app.main()
        except SystemExit as ending:
            return ending.code
        return 0

    return command
