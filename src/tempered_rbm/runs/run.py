"""A training run: its model, its history and the advice that follows from them."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..columns import Columns
from ..data.dataset import Dataset
from ..data.summary import Summary
from ..model import RBM, Doubles
from ..samplers import Sampler, Tempered
from ..samplers.own import statistics_in
from .advice import NO_GAIN_OVER_INIT, FitCheck, effort_advice, fit_advice, ladder_advice
from .options import Settings
from .rounds import (
    AMPLE_LADDER_UPDATES,
    AMPLE_UPDATES,
    CHOSEN,
    Recipe,
    Round,
    end_of,
    last_judged,
    last_kept,
    last_trained,
)

_NEAR_TIE = 0.1  # nats a row
_CLEAR_GAIN = 0.01  # nats per row, plus this share of the gain over independent units
_OVERFITTING = 0.2  # `Round.overfit`, as a share of the held-out gain over independent units


def sweeps_per_update(sampler: Sampler, settings: Settings) -> int:
    """The sweeps of swaps in one update, over all of a batch's ladders."""
    return sampler.steps * settings.batch_size if isinstance(sampler, Tempered) else 0


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A run as it stood after `update` updates. Arrays are by chain, coldest first."""

    update: int
    model: RBM
    seconds: float  # of processor time so far
    energies: Doubles  # of the first ladder, before its latest swaps; NaN if there were none
    rings: NDArray[np.int64]  # the energy ring of each of those chains
    betas: Doubles
    round_trips: int  # so far
    rejection_rates: Doubles  # of swaps between neighbours, since the previous snapshot


@dataclass(frozen=True)
class Score:
    """The mean log-likelihood of the validation rows, with its 95% interval if by AIS."""

    update: int
    log_likelihood: float
    low: float
    high: float

    @classmethod
    def of(cls, update: int, log_likelihood: float, log_z: Any) -> "Score":
        """Return the score, with the interval that follows from that of log Z."""
        unnormalised = log_likelihood + log_z.log_z
        return cls(update, log_likelihood, unnormalised - log_z.high, unnormalised - log_z.low)


@dataclass(frozen=True)
class Sources:
    """What a run, and the runs that it continues, were trained or validated on."""

    files: tuple[str, ...] = ()  # their names alone: a run is passed on, so it names no folder
    digests: tuple[str, ...] = ()  # the digests of their rows

    def __or__(self, other: "Sources") -> "Sources":
        files, digests = {*self.files, *other.files}, {*self.digests, *other.digests}
        return Sources(tuple(sorted(files)), tuple(sorted(digests)))


def settling_start(settings: Settings) -> int:
    return math.ceil((1 - settings.settling) * settings.updates)


def best_of(scores: Sequence[Score], settings: Settings) -> Score:
    """The latest score with the highest lower limit, since a poor log Z inflates a score.

    The averaged model that ends settling loses only if it is clearly worse. Its modes have better
    probabilities, which neither a few held-out rows nor a short AIS can show.
    """
    start = settling_start(settings)
    return max(
        reversed(scores),
        key=lambda each: each.log_likelihood + _NEAR_TIE if each.update > start else each.low,
    )


@dataclass(frozen=True, eq=False)
class Run:
    """A trained model and its history.

    The swap matrices are (chains, chains) and symmetric, with index 0 at β = 1. They and the
    round trips count all of a batch's ladders. Samplers without a ladder have one chain.
    """

    model: RBM
    sampler: Sampler
    settings: Settings = field(repr=False)
    updates: int  # made so far
    seconds: float  # of processor time spent on them
    data_digest: str = field(repr=False)
    versions: dict[str, str] = field(repr=False)
    metadata: dict[str, Any] = field(repr=False)  # the caller's own
    snapshots: tuple[Snapshot, ...] = field(repr=False)
    _state: dict[str, NDArray[Any]] = field(repr=False)
    _data: Summary | None = field(repr=False, default=None)  # absent from files of version 1
    _check: FitCheck | None = field(repr=False, default=None)
    _sources: Sources = field(repr=False, default=Sources())
    validation: tuple[Score, ...] = field(repr=False, default=())
    _latest: RBM | None = field(repr=False, default=None)  # to resume from, if it is not the best
    rounds: tuple[Round, ...] = field(repr=False, default=())  # of the preset "auto"
    _fixed: tuple[str, ...] = field(repr=False, default=())  # settings that the caller gave
    _recipe: Recipe | None = field(repr=False, default=None)  # None without rounds, or in old files
    grouped: tuple[range, ...] = field(repr=False, default=())  # one-hot groups found in the data
    columns: Columns | None = field(repr=False, default=None)  # if it was trained on a table

    def __post_init__(self) -> None:
        # So that `run.model` matches a DataFrame by name, as the run does.
        object.__setattr__(self, "model", copy.copy(self.model))
        object.__setattr__(self.model, "columns", self.columns)

    @property
    def best_update(self) -> int:
        """The update that `model` is from: the latest, unless an earlier one validated better."""
        if self.rounds:
            return end_of(self.rounds, last_kept(self.rounds))
        return best_of(self.validation, self.settings).update if self.validation else self.updates

    @property
    def old_columns(self) -> Columns | None:
        """The run's columns if an earlier release coded them, so that resuming codes them alike."""
        return self.columns if self.columns and self.columns.lenient else None

    @property
    def finished(self) -> bool:
        return self.updates == self.settings.updates

    @property
    def digest(self) -> str:
        """SHA-256 of the model's parameters."""
        return self.model.digest

    @property
    def statistics(self) -> dict[str, float]:
        """The mean over the updates of each statistic that a sampler of one's own reported."""
        return statistics_in(self._state)

    @property
    def betas(self) -> Doubles:
        """The ladder's inverse temperatures, as they now stand."""
        return self._state["betas"].copy()

    @property
    def swaps_attempted(self) -> NDArray[np.int64]:
        return self._symmetric("attempted")

    @property
    def swaps_accepted(self) -> NDArray[np.int64]:
        return self._symmetric("accepted")

    @property
    def swap_probability(self) -> Doubles:
        """The mean probability of accepting a proposed swap; NaN for pairs that had none."""
        return self._mean_over_offers("probability")

    @property
    def swap_energy_gap(self) -> Doubles:
        """The mean energy difference of proposed swaps; NaN for pairs that had none."""
        return self._mean_over_offers("energy_gap")

    @property
    def round_trips(self) -> int:
        """How often a state went from the hottest chain to the coldest and back."""
        return int(self._state["round_trips"][0])

    @property
    def rejection_rates(self) -> Doubles:
        """The mean chance that neighbours would refuse a swap, offered one or not."""
        updates = last_trained(self.rounds).updates if self.rounds else self.updates
        sweeps = updates * sweeps_per_update(self.sampler, self.settings)
        return self._state["rejection"] / max(1, sweeps)

    @property
    def barrier(self) -> float:
        """The communication barrier (Syed et al. 2022): the sum of the rejection rates."""
        return float(self.rejection_rates.sum())

    @property
    def still_gaining(self) -> bool:
        """Whether the budget of "auto" cut short a long run that clearly beat the trials."""
        moves = [each.move for each in self.rounds]
        if (
            "long" not in moves
            or not (self.finished and self.validation)
            or "updates" in self._fixed
        ):
            return False
        *trials, long = self.rounds[: moves.index("long") + 1]
        gain = long.score - trials[0].score
        is_clear = long.score - max(r.score for r in trials if r.measured) > _CLEAR_GAIN * (
            1 + gain
        )
        # Effort lengthens any long run, but one of ample length has little left to gain.
        ample = AMPLE_LADDER_UPDATES if long.ladder else AMPLE_UPDATES
        has_room = long.updates < ample and long.overfit < _OVERFITTING * gain
        return long.kept and is_clear and has_room

    @property
    def _unit_names(self) -> list[str]:
        """The names of the visible units, or an empty list if they have only numbers."""
        columns = self.columns
        return columns.unit_names if columns and (columns.names or any(columns.levels)) else []

    @property
    def _fit_advice(self) -> list[str]:
        fixed = self._fixed if self.rounds else None
        of_columns = self.columns.advice if self.columns else ()
        return [
            *fit_advice(self._check, fixed, self._unit_names, self._is_short_of_rows),
            *of_columns,
        ]

    @property
    def _is_short_of_rows(self) -> bool:
        """Whether "auto" chose all its settings, and its best model still overfits."""
        if not self.rounds or self.still_gaining or set(self._fixed) & set(CHOSEN):
            return False
        judged, independent = last_judged(self.rounds), self.rounds[0]
        return judged.overfit > _OVERFITTING * (judged.score - independent.score)

    @property
    def advice(self) -> list[str]:
        """What is wrong with the model, or with the ladder's latest stretch, and what to try."""
        if self.rounds:  # "auto" scores its models, so how the chains mixed does not matter
            if self.finished and last_trained(self.rounds).move == "init":
                return [*self._fit_advice, NO_GAIN_OVER_INIT]
            if not self.still_gaining:
                return self._fit_advice
            findings = self._check.differences(self._unit_names) if self._check else []
            return [*(findings or self._fit_advice), effort_advice(self.settings.effort)]
        start, rates, trips = 0, self.rejection_rates, self.round_trips
        if len(self.snapshots) > 1:
            before, last = self.snapshots[-2:]
            start, rates, trips = before.update, last.rejection_rates, trips - before.round_trips
        of_ladder = ladder_advice(self.sampler, range(start, self.updates), rates, trips)
        return self._fit_advice + of_ladder

    def _symmetric(self, name: str) -> NDArray[Any]:
        return self._state[name] + self._state[name].T

    def _mean_over_offers(self, name: str) -> Doubles:
        offers = self.swaps_attempted
        return self._symmetric(name) / np.where(offers > 0, offers, np.nan)


def model_and_summary(
    model: RBM | Run, base: ArrayLike | Summary | None
) -> tuple[RBM, Summary | None]:
    """Return the RBM and a summary of its data, which comes from `base` or else from its run."""
    rbm, kept = (model.model, model._data) if isinstance(model, Run) else (model, None)
    if not isinstance(rbm, RBM):
        raise ValueError(f"model must be an RBM or a run, not {type(model).__name__}")
    if base is None or isinstance(base, Summary):
        return rbm, base or kept
    rows = Dataset(rbm.as_units(base), "base", rbm.visible, rbm.widths)
    if kept:  # the rows may be of only some modes, so the search keeps the run's own starts too
        rows.modes = kept.modes
        if kept.modes is None:
            rows.modes = rbm.hidden_probabilities(kept.spread_rows).astype(np.float32)
    return rbm, rows
