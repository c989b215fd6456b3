"""`dsreg reproduce` and `dsreg report`: the doors to the experiment suite."""

from argparse import Namespace


def reproduce(options: Namespace) -> None:
    from dsreg.experiments.reproduce import reproduce

    reproduce(options.name, options.overrides, options.out)


def report(options: Namespace) -> None:
    from dsreg.experiments.reproduce import redraw

    redraw(options.out)
