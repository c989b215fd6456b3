"""The command's grammar and help."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from dsreg.cli import suite


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"dsreg: error: {message}\nSee `{self.prog} --help`.\n")


def parse(argv: Sequence[str] | None) -> Namespace:
    """The chosen subcommand's options; `run` is the function that carries it out."""
    parser = Parser(prog="dsreg", description="Turn an embedding into individual latents, or regenerate the paper.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, summary: str) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")

    _reproduce(command("reproduce", "run the experiment behind a table or figure of the paper"))
    _report(command("report", "redraw the paper's tables and figures from stored rows"))

    # argparse stops filling a list of positionals at the first option, so overrides after --out come back as strays.
    options, strays = parser.parse_known_args(argv)
    if "overrides" in options and not any(stray.startswith("-") for stray in strays):
        options.overrides = [*options.overrides, *strays]
    elif strays:
        parser.error(f"unrecognized arguments: {' '.join(strays)}")
    return options


def _reproduce(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as table6 or figure3, or all")
    parser.add_argument(
        "overrides", metavar="OVERRIDE", nargs="*", default=[], help="Hydra overrides, such as 'seed=range(100,103)'"
    )
    parser.add_argument("--out", metavar="DIR", type=Path, help="write to DIR/NAME/")
    parser.set_defaults(run=suite.reproduce)


def _report(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", type=Path, help="the folder that `dsreg reproduce` wrote to")
    parser.set_defaults(run=suite.report)
