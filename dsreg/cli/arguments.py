"""The command's grammar and help."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

_FORMATS = (
    "Files may be .npy, .npz, .pt, .safetensors, .h5, .csv, .tsv or .parquet, with a sample in each row. "
    "FILE:KEY picks an array, and FILE:a,b or 'FILE:h_*' picks the columns of a table. "
    "'FILE:episode_*/observations' joins arrays as episodes. Frames may also be a video, a TIFF stack, or a folder of "
    "images or videos."
)
_CONFIG_DIR = "a folder of your own configs and modules"
_ENCODERS = "a model on the Hugging Face hub, a folder that holds one, or pixels"


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"dsreg: error: {message}\nSee `{self.prog} --help`.\n")


def parse(argv: Sequence[str] | None) -> Namespace:
    """The chosen subcommand's name, as `command`, and its options."""
    parser = Parser(prog="dsreg", description="Turn an embedding into individual latents, or regenerate the paper.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", dest="command", required=True)

    def command(name: str, summary: str) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")

    _fit(command("fit", "find the latents of an embedding, and write a model and a report"))
    _embed(command("embed", "turn frames into an embedding with a pretrained encoder"))
    _apply(command("apply", "turn an embedding or frames into latents with a saved model"))
    _reproduce(command("reproduce", "run the experiment behind a table or figure of the paper"))
    _report(command("report", "redraw the paper's tables and figures from stored rows"))

    # argparse stops filling a list of positionals at the first option, so overrides after --out come back as strays.
    options, strays = parser.parse_known_args(argv)
    if "overrides" in options and not any(stray.startswith("-") for stray in strays):
        options.overrides = [*options.overrides, *strays]
    elif strays:
        parser.error(f"unrecognized arguments: {' '.join(strays)}")
    if options.command == "fit":
        if options.x is None:  # only the last positional can be optional, if options may come between them
            options.h, options.x = None, options.h
        if (options.h is None) == (options.encoder is None):
            commands.choices["fit"].error("give either H and X, or X and --encoder")
        if options.image_size and not options.encoder:
            commands.choices["fit"].error("--image-size is a setting of --encoder")
    return options


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def _components(text: str) -> int | str | None:
    if text not in ("auto", "all") and not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not auto, all or a whole number")
    return None if text == "all" else text if text == "auto" else _count(text)


def _shared(parser: ArgumentParser, encoder: str, *, required: bool = False) -> None:
    """The options of each command that reads users' data."""
    parser.epilog = _FORMATS
    add = parser.add_argument
    add("--encoder", metavar="NAME", required=required, help=encoder)
    add(
        "--image-size",
        metavar="N",
        type=_count,
        help="give the encoder whole frames at N x N, not its own crop and size",
    )
    add("--batch-size", metavar="N", type=_count, default=32, help="frames embedded at once (default: 32)")
    add("--device", default="cpu", help="such as cuda or cuda:1 (default: cpu)")
    add("--overwrite", action="store_true", help="replace an earlier result")
    add("--quiet", action="store_true", help="print only warnings and errors")


def _fit(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s H X --out DIR [options]\n       %(prog)s X --encoder NAME --out DIR [options]"
    add = parser.add_argument
    add("h", metavar="H", help="the embedding, (n, d); leave it out with --encoder")
    add("x", metavar="X", nargs="?", help="what each row of H was computed from: readings or frames")
    add("--out", metavar="DIR", type=Path, required=True, help="for model.npz, latents.npy and report.html")
    add("--episodes", metavar="E", help="FILE:KEY of ids or lengths, or one, or none (default: each video or group)")
    add("--actions", metavar="A", help="FILE:KEY of the action that leads from each row to the next")
    add(
        "--method",
        choices=["auto", "paper"],
        default="auto",
        help="auto (the default) also says which latents to trust; paper is the bare published method",
    )
    add("--n-components", metavar="N", type=_components, default="auto", help="a number, all, or auto (the default)")
    add("--pool", metavar="N", type=_count, default=16, help="average images onto an N x N grid (default: 16)")
    add("--successors", metavar="H_NEXT", help="the embedding one step after each row; splits factors by their speed")
    add("--n-neighbors", metavar="N", type=_count, help="rows in each local regression (default: grows with d)")
    add("--n-anchors", metavar="N", type=_count, help="local regressions (default: chosen by the method)")
    add("--no-whiten", dest="whiten", action="store_false", help="keep the covariance of H, and only rotate it")
    add("--seed", metavar="N", type=int, default=0, help="the same seed gives the same latents (default: 0)")
    _shared(parser, f"embed X with {_ENCODERS}")


def _embed(parser: ArgumentParser) -> None:
    parser.add_argument("x", metavar="X", help="the frames")
    parser.add_argument("--out", metavar="FILE", type=Path, required=True, help="for the embedding: .npy or .csv")
    _shared(parser, _ENCODERS, required=True)


def _apply(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", type=Path, help="the model.npz that `dsreg fit` wrote, or its folder")
    add("h", metavar="H", help="an embedding from the same encoder, (n, d), or new frames")
    add("--out", metavar="FILE", type=Path, required=True, help="for the latents: .npy or .csv")
    _shared(parser, "for frames (default: the one that `dsreg fit` used)")


def _reproduce(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as table6 or figure3, or all")
    parser.add_argument(
        "overrides", metavar="OVERRIDE", nargs="*", default=[], help="Hydra overrides, such as 'seed=range(100,103)'"
    )
    parser.add_argument("--out", metavar="DIR", type=Path, help="write to DIR/NAME/")
    parser.add_argument("--config-dir", metavar="DIR", type=Path, help=_CONFIG_DIR)


def _report(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", type=Path, help="the folder that `dsreg reproduce` wrote to")
    parser.add_argument("--config-dir", metavar="DIR", type=Path, help=_CONFIG_DIR)
