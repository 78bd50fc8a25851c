"""Says in plain words when a ladder does not work, or a model does not fit its data."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ..model import Doubles
from ..samplers import Sampler, Tempered

_BLOCKED = 0.99  # neighbours that reject a larger share of swaps cut the ladder in two
_ROUND_TRIP_SWEEPS = 10  # × chains²: by then a random walk has almost surely made a round trip
_ENOUGH_SAMPLES = 25  # the least effective sample size at which differences are reported
_BADLY_WEIGHTED = 0.15  # in total variation, beyond the noise
SLIGHT = 0.05  # the largest error of a frequency or a share that counts as a match
_DEVIATIONS = 3  # standard errors of a share, which are taken for noise
_LOST = 0.2  # a cluster is lost if the model gives it less than this part of its share of the data
_FEWEST_EXPECTED = 8  # a cluster can count as lost only if so many samples were expected in it
_NO_GAIN = 0.01  # nats
_MOST_NAMED = 5  # groups of bits
_MORE_ROWS = (
    "Models that follow the training rows more closely scored the held-out ones no better, so more "
    "rows would help most. Until then, do not rely on the samples for what is named here."
)
NO_GAIN_OVER_INIT = (
    "Further training scored worse than the model that it started from, so that model is unchanged."
)

# Each statistic of the check, by its name in a run file.
_STATISTICS = {
    "frequency": "The frequency of column {}",
    "correlation": "The correlation of columns {} and {}",
    "strength": "The mean size of the strongest correlations",
    "ones": "The mean number of ones in a row",
    "spread": "The mean deviation of the number of ones in a row",
}


@dataclass(frozen=True)
class Statistic:
    """A statistic of the data and of the model, for the column or pair that matches worst."""

    name: str
    data: float
    model: float
    margin: float  # up to which a difference is noise, or too small to matter
    columns: tuple[int, ...] = ()

    @property
    def differs(self) -> bool:
        return abs(self.model - self.data) > self.margin

    def sentence(self, names: Sequence[str] = ()) -> str:
        """Describe the difference. Units are called by their `names`, or else by their numbers."""
        labels = (repr(names[unit]) if names else unit + 1 for unit in self.columns)
        what = _STATISTICS[self.name].format(*labels)
        return f"{what} is {self.data:.2f} in the data and {self.model:.2f} in samples"


@dataclass(frozen=True)
class FitCheck:
    """A model beside its data: the shares of its separate clusters, and other statistics."""

    data_shares: tuple[float, ...]
    model_shares: tuple[float, ...]  # with one more: the share that is far from every cluster
    errors: tuple[float, ...]  # standard errors of those
    gain: float  # nats per training row over independent units; AIS tends to overstate it
    effective_sample_size: float

    # Files of version 2 lack the rest.
    statistics: tuple[Statistic, ...] = ()
    copies: float | None = None  # the share of samples that equal a training row
    held_out_copies: float | None = None  # the share of held-out rows that equal a training row
    held_out_independent: float | None = None  # their mean log-likelihood under independent units

    @property
    def conclusive(self) -> bool:
        return self.effective_sample_size >= _ENOUGH_SAMPLES

    @property
    def is_unbalanced(self) -> bool:
        """Whether a cluster's share or a column's frequency is wrong."""
        frequencies = any(each.differs for each in self.statistics if each.name == "frequency")
        return self.conclusive and (frequencies or bool(_share_findings(self)))

    @property
    def seems_unbalanced(self) -> bool:
        """Whether a cluster's share is probably wrong, though perhaps too noisy for a warning."""
        sides = zip(self.data_shares, self.model_shares, self.errors, strict=False)
        return any(abs(model - data) > SLIGHT + error for data, model, error in sides)

    @property
    def mismatches(self) -> list[str]:
        return self.differences()

    def differences(self, names: Sequence[str] = ()) -> list[str]:
        """How the samples differ from the data."""
        if not self.conclusive:
            return []
        differing = [f"{each.sentence(names)}." for each in self.statistics if each.differs]
        return _share_findings(self) + differing


def fit_advice(
    check: FitCheck | None,
    fixed: Collection[str] | None,
    names: Sequence[str] = (),
    short_of_rows: bool = False,
) -> list[str]:
    """Findings and a remedy; none if the model agrees with its data.

    `fixed` is what the rounds of "auto" were not to choose, or None for a run without rounds.
    """
    if check is None:
        return []
    findings = check.differences(names)
    if fixed is None and check.gain < _NO_GAIN:  # rounds keep independent units on purpose
        findings.append(
            f"The model is no better than independent units: it scores {check.gain:+.2f} nats a "
            "row against them on its own training data."
        )
    if findings:
        return [*findings, _MORE_ROWS if short_of_rows else _fit_remedy(fixed)]
    if check.conclusive:
        return []
    return [
        "The model's samples could not be weighed in the time that its check may take, so "
        "compare them with the data before you rely on it."
    ]


def _fit_remedy(fixed: Collection[str] | None) -> str:
    if fixed is None:
        return "Try the sampler 'auto' with its own learning rate and number of updates."
    more = "more updates" if "updates" in fixed else "a higher effort, such as 3 times as much"
    limits = [name for name in ("sampler", "hidden", "learning_rate") if name in fixed]
    leave = f", or let 'auto' choose these settings: {', '.join(limits)}" if limits else ""
    return f"Train a new run with {more}{leave}."


def _share_findings(check: FitCheck) -> list[str]:
    data, shares, errors = map(np.array, (check.data_shares, check.model_shares, check.errors))
    model, far, findings = shares[:-1], shares[-1], []
    if far - 2 * errors[-1] > SLIGHT:
        findings.append(
            f"A mode has grown away from the data: {far:.0%} of the model's samples are unlike any "
            "training row."
        )
    # Among many clusters, chance alone leaves some without a sample and gives others several.
    samples, many = check.effective_sample_size, np.log(len(data))
    lost = (model < _LOST * data) & (data * samples >= _FEWEST_EXPECTED + 2 * many)
    expected = np.append(data, 0)
    noise = np.maximum(errors, np.sqrt(expected * (1 - expected).clip(0) / samples))
    beyond = np.maximum(np.abs(shares - expected) - max(1, many / 3) * noise, 0)
    excess = max(beyond[shares > expected].sum(), beyond[shares < expected].sum())
    is_off = np.abs(shares - expected) > np.maximum(SLIGHT, _DEVIATIONS * noise)
    if lost.any():
        findings.append(
            f"The model has lost {lost.sum()} of the data's {len(data)} clusters: "
            f"{data[lost].sum():.0%} of the rows, but {model[lost].sum():.1%} of its samples."
        )
    elif (excess > _BADLY_WEIGHTED or is_off[:-1].any()) and not findings:
        worst = np.abs(model - data).argmax()
        findings.append(
            f"The model weights the data's {len(data)} clusters badly: one holds {data[worst]:.0%} "
            f"of the rows, but {model[worst]:.0%} of its samples."
        )
    return findings


def grouping_note(grouped: Collection[range]) -> str:
    named = [f"{units.start + 1} to {units.stop}" for units in grouped]
    listed = ", ".join(named[:_MOST_NAMED]) + ", …" * (len(named) > _MOST_NAMED)
    groups = f"{len(named)} groups" if len(named) > 1 else "a group"
    return (
        f"The data has {groups} of one-hot bits (columns {listed}). Exactly one bit of a group is "
        "on in every row, so the model takes it as one categorical column. To keep the bits "
        "separate, train with one_hot=False (--no-one-hot)."
    )


def effort_advice(effort: float) -> str:
    return (
        "The model was still gaining when the budget ran out. For a better one, train a new run "
        f"with a higher effort, such as {3 * effort:g}."
    )


def ladder_advice(
    sampler: Sampler, updates: range, rejection_rates: Doubles, round_trips: int
) -> list[str]:
    """Findings and remedies from a stretch of updates; none if the ladder works."""
    if not isinstance(sampler, Tempered) or not updates:
        return []
    findings = []
    if len(walls := np.flatnonzero(rejection_rates > _BLOCKED)):
        pairs = ", ".join(f"{cold + 1}-{cold + 2}" for cold in walls)
        findings.append(
            f"The ladder is broken: chains {pairs} (1 is the coldest) reject over {_BLOCKED:.0%} "
            "of swaps, so the hotter chains do not help the cold one."
        )
    if round_trips == 0 and len(updates) * sampler.steps >= _ROUND_TRIP_SWEEPS * sampler.chains**2:
        findings.append(
            f"No state has made a round trip of the ladder since update {updates.start:,}, so the "
            "cold chain may be stuck in one mode."
        )
    if not findings:
        return []
    return [*findings, _remedy(sampler)]


def _remedy(sampler: Tempered) -> str:
    more = f"{2 * sampler.chains} chains or more"
    if sampler.reference == "mixture" and sampler.adaptive and sampler.pairing == "neighbours":
        return f"Try {more}, or a lower learning rate."
    return (
        "Try the sampler 'auto', which joins the model's modes by a ladder where it needs one, "
        f"or else {more}."
    )
