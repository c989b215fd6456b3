"""Print the speed benchmarks as Markdown. Run it when nothing else runs."""

import argparse
from collections.abc import Callable, Iterator

import pandas as pd
import torch

from dsreg.experiments.exhibits.tables import markdown
from dsreg.experiments.speed.interfaces import through_interfaces
from dsreg.experiments.speed.mapped import mapped_fit
from dsreg.experiments.speed.peers import against_peers
from dsreg.experiments.speed.recipe import against_recipe
from dsreg.experiments.speed.samples import Line
from dsreg.experiments.speed.stages import stage_rates

PARTS: dict[str, Callable[[], Iterator[Line]]] = {
    "recipe": against_recipe,
    "peers": against_peers,
    "mapped": mapped_fit,
    "stages": stage_rates,
    "interfaces": through_interfaces,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="make speed", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--widths", nargs="+", type=int, metavar="D", help="of the mapped fits, in place of 8 to 1024")
    options = parser.parse_args()
    print(f"torch {torch.__version__} on {torch.get_num_threads()} threads")
    for name in options.only:
        lines = mapped_fit(options.widths) if name == "mapped" and options.widths else PARTS[name]()
        print(f"\n{PARTS[name].__doc__}\n\n{markdown(pd.DataFrame(lines))}", flush=True)
