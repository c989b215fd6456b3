"""The dsreg command. Each subcommand imports what it needs when it runs, so that `--help` is quick."""

import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from dsreg.cli.arguments import parse

_SUITE = "dsreg.experiments.sweep.reproduce"


def _load(module: str) -> ModuleType:
    """What imports make lives to the end, so searching it for garbage only delays the command."""
    gc.disable()
    try:
        return import_module(module)
    finally:
        gc.freeze()
        gc.enable()


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand, and return the exit status."""
    options = parse(argv)
    try:
        match options.command:
            case "reproduce":
                _load(_SUITE).reproduce(options.name, options.overrides, options.out, options.config_dir)
            case "report":
                _load(_SUITE).redraw(options.out, options.config_dir)
            case command:
                getattr(_load(f"dsreg.cli.{command}"), command)(options)
    except (ValueError, RuntimeError, OSError, MemoryError) as error:
        print(f"dsreg: error: {str(error) or 'no memory is left'}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("dsreg: interrupted", file=sys.stderr)
        return 130
    return 0
