"""The dsreg command. Each subcommand imports what it needs when it runs, so that `--help` is quick."""

import sys
from collections.abc import Sequence

from dsreg.cli.arguments import parse


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand, and return the exit status."""
    options = parse(argv)
    try:
        options.run(options)
    except (ValueError, RuntimeError, OSError, MemoryError) as error:
        print(f"dsreg: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("dsreg: interrupted", file=sys.stderr)
        return 130
    return 0
