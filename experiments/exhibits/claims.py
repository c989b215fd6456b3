"""The paper's values and claims (conf/claims/), and the rules that turn our rows into a verdict."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from math import nan
from typing import Any, NamedTuple

import pandas as pd
import yaml
from scipy import stats

from dsreg.experiments.exhibits.rows import select, settings_of

EXCEEDED, REPRODUCED, SAME_DIRECTION = "exceeded", "reproduced", "same direction"
CONTROL_TOO, NOT_REPRODUCED, NOT_RUN = "control does as well", "not reproduced", "not run"
HOLDS = (EXCEEDED, REPRODUCED, SAME_DIRECTION)
VERDICTS = (*HOLDS, CONTROL_TOO, NOT_REPRODUCED, NOT_RUN)
RULES = ("value", "bound", "beats", "wins", "matches")
TIE = 1e-5  # a smaller difference is rounding, and no win


class Interval(NamedTuple):
    """A mean over seeds, with its 95% t interval."""

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, values: pd.Series) -> Interval:
        mean = values.mean(skipna=False)
        half = stats.t.ppf(0.975, len(values) - 1) * values.sem() if len(values) > 1 else nan
        return cls(mean, mean - half, mean + half)


def _surely(values: pd.Series) -> float:
    """The lower end of the mean's interval, or a lone value itself."""
    return Interval.of(values).low if len(values) > 1 else values.iloc[0]


class Finding(NamedTuple):
    verdict: str
    ours: Interval | None = None
    other: float | None = None  # the mean of the rows that `against` names
    control: float | None = None  # and of those that `control` names
    paper: float | None = None
    margin: float = nan  # how far from failing the rule, or the control; the least marks the worst setting
    wins: tuple[int, int] | None = None  # seeds won and seeds, for the rule `wins`


@dataclass(frozen=True)
class Claim:
    """One entry of a claims file. Without a `rule` it only gives tables and figures the published value.

    The target of a rule is the rows that `against` names, paired by seed, or else `paper`.

    value: our mean is no worse than the target by more than `tolerance`; exceeded if our interval is better by more.
    bound: our whole interval is no worse than the target.
    beats: the interval of the difference is on the better side of zero.
    wins: we are better on at least `share` of the seeds.
    matches: the mean difference is within `tolerance`, on either side.

    We must beat a `control` by `lead`. Where the rule sets a bar (value, bound, matches), the control must miss it too.
    """

    where: dict[str, Any]  # column: value or values. If that leaves several settings, the worst one decides
    paper: float | list[float] | None = None  # a list goes with the values of the last column of `where`
    claim: str = ""
    section: str | None = None  # where the paper makes the claim; one without is our own
    rule: str | None = None
    better: str = "higher"  # or "lower", or "neither" for a value to be matched from both sides
    tolerance: float = 0.0
    relative: bool = False  # the tolerance is a share of the target
    share: float = 1.0
    against: dict[str, Any] | None = None  # the columns in which the other rows differ; null frees a column
    control: dict[str, Any] | None = None  # likewise
    lead: float = 0.0
    pooled: bool = False  # each seed's mean over the settings decides, and not the worst setting
    comparable: bool = True  # false under another protocol, or where the paper leaves the definition or the world open
    cause: str = ""  # why it does not hold in the full experiment, in one sentence

    def __post_init__(self) -> None:
        if self.rule not in (None, *RULES) or self.better not in ("higher", "lower", "neither"):
            raise ValueError(f"The claim on {self.where} has rule={self.rule}, better={self.better}; see Claim")
        if self.rule and self.paper is None and not self.against:
            raise ValueError(f"The claim on {self.where} needs `paper` or `against`")
        if self.pooled and (self.against or self.control):
            raise ValueError(f"The claim on {self.where} is pooled, so it can only be set against `paper`")
        last = [*self.where.values()][-1]
        if isinstance(self.paper, list) and not (isinstance(last, list) and len(last) == len(self.paper)):
            raise ValueError(f"The claim on {self.where} needs one `paper` for each value of its last column")

    def value_at(self, cell: dict[Any, Any]) -> float | None:
        """The entry's number for a cell such as benchmark="pusht", method="lejepa", metric="mcc", if it has one."""
        wanted = {key: values if isinstance(values, list) else [values] for key, values in self.where.items()}
        if not all(cell.get(key) in values for key, values in wanted.items()):
            return None
        key, values = wanted.popitem()
        return self.paper[values.index(cell[key])] if isinstance(self.paper, list) else self.paper

    def _gain(self, ours: pd.Series, target: pd.Series | float) -> pd.Series:
        return (ours - target) * (-1 if self.better == "lower" else 1)

    def _margin(self, ours: pd.Series, target: pd.Series | float) -> float:
        """Zero or more if the rule holds."""
        gain = self._gain(ours, target)
        mean, low, _ = Interval.of(gain)
        if self.rule == "beats":
            return low - TIE
        if self.rule == "wins":
            return (gain > TIE).mean() - self.share
        if self.rule == "bound":
            return _surely(gain) + self.tolerance
        tolerance = self.tolerance * (abs(pd.Series(target).mean()) if self.relative else 1)
        return tolerance + (-abs(mean) if self.rule == "matches" or self.better == "neither" else mean)

    def _outdoes(self, ours: pd.Series, control: pd.Series, target: pd.Series | float) -> bool:
        clears_the_bar = self.rule not in ("beats", "wins") and self._margin(control, target) >= 0
        return _surely(self._gain(ours, control)) > self.lead and not clears_the_bar

    def _judge_setting(self, setting: pd.DataFrame, rows: pd.DataFrame) -> Finding:
        cell = setting.iloc[0].drop(["seed", "value"]).dropna().to_dict()
        values = {"ours": setting.groupby("seed")["value"].mean(skipna=False)}
        for name, change in (("other", self.against), ("control", self.control)):
            if change:
                where = {key: value for key, value in (cell | change).items() if value is not None}
                values[name] = select(rows, **where).set_index("seed")["value"]
        paired, paper = pd.concat(values, axis=1, join="inner"), self.value_at(cell)
        if paired.empty:
            return Finding(NOT_RUN)
        ours, target = paired["ours"], paired["other"] if self.against else float(paper or 0)
        margin, gain = self._margin(ours, target), self._gain(ours, target)
        verdict = REPRODUCED if margin >= 0 else NOT_REPRODUCED
        if self.rule == "value" and self.better != "neither" and not self.against:
            verdict = EXCEEDED if Interval.of(gain).low > self.tolerance else verdict
        if self.control and verdict in HOLDS and not self._outdoes(ours, paired["control"], target):
            verdict, margin = CONTROL_TOO, self._gain(ours, paired["control"]).mean()
        means, wins = paired.mean(skipna=False), (int((gain > TIE).sum()), len(gain)) if self.rule == "wins" else None
        return Finding(verdict, Interval.of(ours), means.get("other"), means.get("control"), paper, margin, wins)

    def judge(self, rows: pd.DataFrame, stand_ins: set[str]) -> Finding:
        """On stand-in data, or if not `comparable`, the best verdict is "same direction"."""
        named = {
            *self.where,
            *(key for key, value in ((self.against or {}) | (self.control or {})).items() if value is not None),
        }
        if not named <= set(rows) or (chosen := select(rows, **self.where)).empty:
            return Finding(NOT_RUN)
        keys = ["method", "metric"] + ([] if self.pooled else settings_of(rows))
        found = [self._judge_setting(setting, rows) for _, setting in chosen.groupby(keys, dropna=False)]
        worst = max(found, key=lambda finding: (VERDICTS.index(finding.verdict), -finding.margin))
        if worst.verdict in HOLDS and (not self.comparable or stand_ins & set(chosen["benchmark"])):
            return worst._replace(verdict=SAME_DIRECTION)
        return worst


@cache
def claims_of(experiment: str) -> list[Claim]:
    path = files("dsreg.conf") / "claims" / f"{experiment}.yaml"
    return [Claim(**entry) for entry in yaml.safe_load(path.read_bytes())] if path.is_file() else []


def published(experiment: str, cell: dict[Any, Any]) -> float | None:
    """The paper's value for a cell of the experiment, if it gives one. A bound is no value."""
    values = (claim.value_at(cell) for claim in claims_of(experiment) if claim.rule != "bound")
    return next((value for value in values if value is not None), None)


def with_published(experiment: str, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows with the published values in the column `paper`."""
    return rows.assign(paper=pd.array([published(experiment, cell) for cell in rows.to_dict("records")], dtype=float))
