"""All that the suite uses of Hydra beyond its documented interface."""

from collections.abc import Callable, Iterable
from unittest.mock import patch

from hydra.core.global_hydra import GlobalHydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.plugins.sweeper import Sweeper
from hydra.utils import execution_whitelist
from omegaconf import DictConfig


def parse(overrides: Iterable[str]) -> dict[str, Override]:
    """By key; of two overrides of one key the later holds, as in Hydra's sweeper."""
    hydra = GlobalHydra.instance().hydra
    parser = OverridesParser.create(hydra.config_loader if hydra else None)  # which knows what `glob(*)` stands for
    return {item.key_or_group: item for item in parser.parse_overrides(list(overrides))}


def choices_of(item: Override) -> list[str]:
    """An override for each value that it sweeps over, or itself."""
    if not item.is_sweep_override():
        return [str(item.input_line)]
    return [f"{item.get_key_element()}={value}" for value in item.sweep_string_iterator()]


def quoted(value: object) -> str:
    """As the value of an override, whatever characters it holds."""
    return QuotedString(str(value), Quote.single).with_quotes()


def multirun(job: Callable[[DictConfig], None], overrides: list[str]) -> None:
    """What `--multirun` does, for which Hydra has no function. Hydra must be initialised, and the sweep checked.

    Hydra would check it again by composing the config of every seed, at a tenth of a second each, while workers wait.
    """
    hydra = GlobalHydra.instance().hydra
    assert hydra is not None
    with execution_whitelist("dsreg.*"), patch.object(Sweeper, "validate_batch_is_legal"):
        hydra.multirun("config", job, [*overrides, "hydra.mode=MULTIRUN"], with_log_configuration=False)
