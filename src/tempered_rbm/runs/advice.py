"""Says in plain words when a ladder does not work, or a model does not fit its data."""

from dataclasses import dataclass

import numpy as np

from ..model import Doubles
from ..samplers import Sampler, Tempered

_BLOCKED = 0.99  # a pair that rejects this often is a wall
_CROSSING = 10  # × chains²: the sweeps in which a random walk is all but sure to make a round trip
_ENOUGH_SAMPLES = 25  # effective ones, for any finding about shares
_BADLY_WEIGHTED = 0.15  # in total variation, beyond the noise
_LOST = 0.2  # of a cluster's share in the data
_SEEN = 8  # the effective samples that a cluster should have had, for their absence to count
_NO_GAIN = 0.01  # nats


@dataclass(frozen=True)
class FitCheck:
    """A model beside its data's separate clusters."""

    data_shares: tuple[float, ...]
    model_shares: tuple[float, ...]  # with one more: the share that is far from every cluster
    errors: tuple[float, ...]  # standard errors of those
    gain: float  # nats a training row over independent units; like any from AIS, it errs high
    effective_sample_size: float


def fit_advice(check: FitCheck | None, preset: str | None) -> list[str]:
    """Findings and a remedy; none if the model agrees with its data."""
    if check is None:
        return []
    conclusive = check.effective_sample_size >= _ENOUGH_SAMPLES
    findings = _share_findings(check) if conclusive else []
    if check.gain < _NO_GAIN:
        findings.append(
            f"The model is no better than independent units: it scores {check.gain:+.2f} nats a "
            "row against them on its own training data."
        )
    if not findings and not conclusive:
        return [
            "The model's clusters could not be weighed in the time that its check may take, so "
            "compare its samples with the data before you rely on it."
        ]
    if findings and preset == "auto":
        findings.append("Try more hidden units, or more updates at a lower learning rate.")
    elif findings:
        findings.append("Try the sampler 'auto' with its own learning rate and number of updates.")
    return findings


def _share_findings(check: FitCheck) -> list[str]:
    data, shares, errors = map(np.array, (check.data_shares, check.model_shares, check.errors))
    model, far, findings = shares[:-1], shares[-1], []
    if far - 2 * errors[-1] > _BADLY_WEIGHTED:
        findings.append(
            f"A mode has grown away from the data: {far:.0%} of the model's samples are unlike any "
            "training row."
        )
    lost = (model < _LOST * data) & (data * check.effective_sample_size >= _SEEN)
    excess = np.maximum(np.abs(shares - np.append(data, 0)) - errors, 0).sum() / 2
    if lost.any():
        findings.append(
            f"The model has lost {lost.sum()} of the data's {len(data)} clusters: "
            f"{data[lost].sum():.0%} of the rows, but {model[lost].sum():.1%} of its samples."
        )
    elif excess > _BADLY_WEIGHTED and not findings:
        worst = np.abs(model - data).argmax()
        findings.append(
            f"The model weights the data's {len(data)} clusters badly: one holds {data[worst]:.0%} "
            f"of the rows, but {model[worst]:.0%} of its samples."
        )
    return findings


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
    if round_trips == 0 and len(updates) * sampler.steps >= _CROSSING * sampler.chains**2:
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
        "Try the sampler 'auto', which tempers towards the data's clusters and adapts its ladder, "
        f"and if that is not enough, {more}."
    )
