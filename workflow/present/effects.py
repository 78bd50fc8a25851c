"""A mean over seeds, or a difference paired by seed, with its interval."""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd
from scipy.special import stdtrit


@dataclass(frozen=True)
class Effect:
    value: float
    low: float
    high: float
    count: int  # of seeds or repeats

    def __str__(self) -> str:
        if math.isnan(self.value):
            return "not measured"
        if math.isnan(self.low):
            return f"{self.value:+.3g} (one run)".replace("-", "−")
        # Two digits of the interval's half-width are all that mean anything.
        half = (self.high - self.low) / 2
        digits = min(6, max(0, 1 - math.floor(math.log10(half)))) if half > 0 else 2
        value, low, high = (f"{x:+,.{digits}f}" for x in (self.value, self.low, self.high))
        return f"{value} [{low}, {high}]".replace("-", "−")

    def columns(self, name: str) -> dict[str, Any]:
        """The numbers as cells of a CSV row, in columns whose names begin with `name`."""
        values = {"effect": self.value, "low": self.low, "high": self.high, "count": self.count}
        return {f"{name}_{key}": value for key, value in values.items()}

    def with_unit(self, unit: str) -> str:
        return f"{self} {unit}".strip().replace(" %", "%") if self.count else str(self)


def mean_effect(values: pd.Series, level: float = 0.95, errors: pd.Series | None = None) -> Effect:
    """The mean of independent values with its Student t interval, leaving out the missing.

    `errors` are standard errors of the values themselves. Their variance is added to the sample's,
    so that values which agree by luck cannot give an interval narrower than their own errors.
    """
    values = values.dropna().astype(float)
    count = len(values)
    variance = values.var()
    if errors is not None:
        variance += (errors.reindex(values.index).fillna(0).astype(float) ** 2).mean()
    half = (
        stdtrit(count - 1, (1 + level) / 2) * math.sqrt(variance / count) if count > 1 else math.nan
    )
    mean = float(values.mean())
    return Effect(mean, float(mean - half), float(mean + half), count)


def paired_difference(
    of: pd.DataFrame, against: pd.DataFrame, column: str, level: float = 0.95, ais: bool = False
) -> Effect:
    """The mean difference in a column of `runs` over the seeds that both sides have.

    The error of AIS counts for `log_likelihood`, and with `ais` for any column.
    """
    for runs in (of, against):
        if runs["seed"].duplicated().any():
            raise ValueError(f"cannot pair by seed: runs {', '.join(runs['run'])} repeat a seed")
    of, against = of.set_index("seed"), against.set_index("seed")
    errors = (of["log_likelihood_se"] ** 2 + against["log_likelihood_se"] ** 2) ** 0.5
    counted = ais or column == "log_likelihood"
    return mean_effect(of[column] - against[column], level, errors if counted else None)
