"""The paper's values and claims (conf/claims/), and the rules that turn our rows into a verdict."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import pandas as pd
import yaml
from scipy import stats

from dsreg.experiments.exhibits.rows import select, settings_of

EXCEEDED, REPRODUCED, SAME_DIRECTION = "exceeded", "reproduced", "same direction"
NOT_REPRODUCED, NOT_RUN = "not reproduced", "not run"
VERDICTS = (EXCEEDED, REPRODUCED, SAME_DIRECTION, NOT_REPRODUCED, NOT_RUN)
RULES = ("value", "bound", "beats", "matches")


class Interval(NamedTuple):
    """A mean over seeds, with its 95% t interval."""

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, values: pd.Series) -> Interval:
        mean = values.mean(skipna=False)
        half = stats.t.ppf(0.975, len(values) - 1) * values.sem() if len(values) > 1 else float("nan")
        return cls(mean, mean - half, mean + half)


class Finding(NamedTuple):
    verdict: str
    ours: Interval | None = None
    other: Interval | None = None  # of the rows that `against` names


@dataclass(frozen=True)
class Claim:
    """One entry of a claims file. Without a `rule` it only gives tables the paper's value.

    value: our mean is no worse than `paper` by more than `tolerance`; exceeded if our whole interval is better by more.
    bound: our mean is no worse than `paper`, which the paper states as a bound.
    beats: the interval of the paired difference to `against` is on the better side of zero.
    matches: the mean paired difference to `against` is within `tolerance`.
    """

    where: dict[str, Any]  # column: value or values. If that leaves several settings, the worst one decides
    paper: float | None = None
    claim: str = ""
    rule: str | None = None
    better: str = "higher"  # or "lower", or "neither" for a value to be matched from both sides
    tolerance: float = 0.0
    against: dict[str, Any] | None = None  # the columns in which the other rows differ
    comparable: bool = True  # false where the paper leaves the definition or the world open

    def __post_init__(self) -> None:
        if self.rule not in (None, *RULES) or self.better not in ("higher", "lower", "neither"):
            raise ValueError(f"The claim on {self.where} has rule={self.rule}, better={self.better}; see Claim")

    def is_value_of(self, cell: dict[str, Any]) -> bool:
        return self.paper is not None and self.rule != "bound" and all(cell.get(k) == v for k, v in self.where.items())

    def _margin(self, difference: float) -> float:
        return {"higher": difference, "lower": -difference, "neither": -abs(difference)}[self.better]

    def _judge_setting(self, ours: pd.Series, other: pd.Series | None) -> tuple[float, Finding]:
        """How far one setting is on the right side of the rule, and its verdict."""
        gap = Interval.of(ours - (self.paper if other is None else other))
        surely = min(self._margin(gap.low), self._margin(gap.high))
        if self.rule == "beats":
            margin, holds = surely, surely > 0
        else:
            margin = -abs(gap.mean) if self.rule == "matches" else self._margin(gap.mean)
            holds = margin >= -self.tolerance
        verdict = EXCEEDED if self.rule == "value" and surely > self.tolerance else REPRODUCED
        finding = Finding(
            verdict if holds else NOT_REPRODUCED, Interval.of(ours), None if other is None else Interval.of(other)
        )
        return margin, finding

    def judge(self, rows: pd.DataFrame, stand_ins: set[str]) -> Finding:
        """On stand-in data, or where the paper's definition is open, the best verdict is "same direction"."""
        chosen = select(rows, **self.where)
        if chosen.empty:
            return Finding(NOT_RUN)
        judged = []
        for _, setting in chosen.groupby([*settings_of(rows), "method", "metric"], dropna=False):
            ours, other = setting.set_index("seed")["value"], None
            if self.against:
                cell = setting.iloc[0].drop(["seed", "value"]).dropna().to_dict() | self.against
                other = select(rows, **{k: v for k, v in cell.items() if v is not None}).set_index("seed")["value"]
                shared = ours.index.intersection(other.index)
                if shared.empty:
                    return Finding(NOT_RUN)
                ours, other = ours[shared], other[shared]
            judged.append(self._judge_setting(ours, other))
        _, worst = max(judged, key=lambda pair: (VERDICTS.index(pair[1].verdict), -pair[0]))
        if worst.verdict != NOT_REPRODUCED and (not self.comparable or stand_ins & set(chosen["benchmark"])):
            return worst._replace(verdict=SAME_DIRECTION)
        return worst


@cache
def claims_of(experiment: str) -> list[Claim]:
    path = files("dsreg.conf") / "claims" / f"{experiment}.yaml"
    return [Claim(**entry) for entry in yaml.safe_load(path.read_bytes())] if path.is_file() else []
