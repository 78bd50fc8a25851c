"""What the preset "auto" tries next: one change at a time, for as long as held-out rows gain."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..annealing.annealer import seconds_a_step
from ..annealing.reference import SLOW
from ..data import Summary
from ..kernels import portable
from ..modes import MOST_MODES
from ..runs.options import Settings
from ..runs.rounds import Round, last_kept
from ..samplers import PCD, PT, SAMPLERS, Sampler, Tempered

UNAIDED = PCD(2)
_SMALL, _MOST_HELD_OUT, _MANY_ROWS = 500, 1000, 3000  # rows
_LEAST_SECONDS, _MOST_SECONDS, _BITS_A_SECOND = 6, 300, 3000
_FIRST_HIDDEN, _LARGE_HIDDEN, _LONGER, _AFRESH = 128, 512, 2.5, 3
_FEW_UPDATES, _USUAL_UPDATES, _MANY_UPDATES = 2500, 6000, 12_000
_BATCH, _HIGHEST_RATE, _FEW_LEVELS, _ROWS_A_UNIT = 128, 4.0, 6, 12
_WIDE = 256  # columns, from which chance correlations call for more L1 penalty
_CHEAP_WEIGHTS = 2**14  # with no more, the first round has a ladder whether it needs one or not
_A_ROUND, _FOR_SETTLING, _FOR_ALL_ROWS = 0.03, 0.1, 0.12  # shares of the budget
_FEWEST_TO_SETTLE = 500  # updates
_STABLE = 0.3  # the most by which one step's penalties may shrink a weight
_SPARE_UNITS = 8  # for groups of rows that are too small to count as clusters
_STUCK = 0.6  # the memory of unaided chains from which a ladder is worth its cost
_RARE = 1.5  # see `_rarity`
_BADLY_WEIGHTED = 1.0  # nats that the correction gained, from which chains need a ladder

# Each with the setting that it changes, and by what factor.
_CHANGES = {
    "grow": ("hidden", 2),
    "more_l1": ("l1", 3),
    "less_l1": ("l1", 0),
    "faster": ("learning_rate", 2),
    "more_decay": ("weight_decay", 3),
    "less_decay": ("weight_decay", 1 / 3),
    "slower": ("learning_rate", 0.5),
}


class _Regime(NamedTuple):
    """What is worth trying, by how far the training rows have run ahead of the held-out ones."""

    gap: float  # from this share of the held-out rows' gain on
    moves: str  # in order
    exploring: float  # the share of the budget for them; the rest is for longer rounds
    longest: float  # of those, as a multiple of the usual


_IF_OVERFITTING = "more_decay more_l1 grow slower less_l1 unaided ladder longer"
_IF_RUNNING_AHEAD = "unaided more_l1 slower grow ladder more_decay less_decay less_l1 longer"
_IF_MEMORISING = "unaided grow ladder more_l1 more_decay less_decay less_l1 longer"
_IF_UNDERFITTING = "unaided grow ladder less_l1 less_decay slower more_l1 faster longer"
_REGIMES = (
    _Regime(0.3, _IF_OVERFITTING, 1.0, _LONGER),
    _Regime(0.13, _IF_RUNNING_AHEAD, 0.5, _LONGER),
    _Regime(0.04, _IF_MEMORISING, 0.5, 6),
    _Regime(0, _IF_UNDERFITTING, 0.3, 8),
)
_OF_MIXTURE = _Regime(0, "grow more_l1", 1.0, 0)  # training has lost to it once already


def sampler(name: str) -> Sampler:
    """The preset's ladder. A tempered sampler that is only named takes it, with its own pairing."""
    kind = PT if name == "auto" else SAMPLERS[name]
    if not issubclass(kind, Tempered):
        return kind()
    return kind(4, reference="mixture", adaptive=True, weighted=True)


def rows_to_hold_out(data: Summary) -> tuple[int, bool]:
    """And whether the table is too small to do without them in the end."""
    if data.rows < _SMALL:
        return max(data.rows // 5, min(data.rows - 1, 1)), True
    return min(max(data.rows // 10, _SMALL // 5), _MOST_HELD_OUT), False


def first_settings(data: Summary, batch_size: int | None, in_rounds: bool) -> dict[str, Any]:
    """Where the rounds start. The noise of a step grows with the rows' spread, and limits the rate.

    Without rounds the rate may never fall, and so starts lower.
    """
    on = (data.means * data.rows + 1) / (data.rows + 2)
    spread, decay = float(portable.sums(on * (1 - on))), min(0.1, 2 / data.rows)
    rate = min(_HIGHEST_RATE, 64 / spread) * min(1, (batch_size or _BATCH) / _BATCH)
    rate *= math.sqrt(_FEW_UPDATES / _first_updates(data))
    rarity = _rarity(data)
    rate, decay = rate * math.sqrt(rarity), decay * rarity
    small = min(_FIRST_HIDDEN, 4 * len(on), 1 << (data.rows // 4).bit_length())
    most = min(_LARGE_HIDDEN, len(on), int(rarity * data.rows) // _ROWS_A_UNIT)
    large = 1 << (most // 2).bit_length()
    return {
        "hidden": max(small, large) if in_rounds else small,
        "batch_size": _BATCH,
        "learning_rate": _rounded(min(rate, 0.04 / decay) if in_rounds else rate / 8),
        "rate_schedule": "peaked" if in_rounds else "linear",
        "weight_scale": _rounded(min(0.1, 0.4 / math.sqrt(spread))),
        "weight_decay": _rounded(decay),
        "l1": _least_l1(data) if data.rows >= _MANY_ROWS and rarity < _RARE else 0.0,
        "centred": True,
        "rounded": True,
        "start": "clusters",
    }


def _rarity(data: Summary) -> float:
    """Of the levels. A rare one's weights move seldom, and an L1 penalty would hold them at 0."""
    return max(1, len(data.means) / len(data.widths) / _FEW_LEVELS)


def _first_updates(data: Summary) -> int:
    """Twenty passes over the rows, within limits."""
    return min(max(_FEW_UPDATES, 20 * data.rows // _BATCH), 3 * _FEW_UPDATES)


def _least_l1(data: Summary) -> float:
    """However many the rows, it holds at 0 the weights that only the noise of steps would move."""
    return _rounded(max(2 * max(1, len(data.widths) / _WIDE) / data.rows, 3e-4))


def budget(data: Summary, effort: float) -> float:
    """In seconds of a typical core, which are counted from operations and never timed."""
    bits = data.rows * sum(max(1, (width - 1).bit_length()) for width in data.widths)
    return effort * min(_MOST_SECONDS, _LEAST_SECONDS + bits / _BITS_A_SECOND)


@dataclass(frozen=True)
class Planner:
    """Every choice follows from the rounds so far, so a resumed run makes the same ones."""

    data: Summary
    settings: Settings  # of the first round
    ladder: Sampler  # the preset's, or the caller's own sampler
    fixed: Collection[str]
    validates: bool
    ends_on_all_rows: bool

    def first(self) -> Round:
        is_cheap = len(self.data.means) * self.settings.hidden <= _CHEAP_WEIGHTS
        return self._from_scratch("first", is_cheap or "sampler" in self.fixed)

    def _from_scratch(self, move: str, ladder: bool) -> Round:
        start = Round(move, self.settings.hidden, 0, *_rates(self.settings), ladder=ladder)
        if "updates" in self.fixed:
            return replace(start, updates=min(_FEW_UPDATES, -(-self.settings.updates // 10)))
        most = _first_updates(self.data)
        share = 0.1 if most > _FEW_UPDATES else 0.05
        return replace(start, updates=min(most, self._updates_for(start, share)))

    def after(self, rounds: Sequence[Round], clusters: int) -> Round | None:
        """The next round, if any. `clusters` is their number if their mixture beats the model."""
        tried = {each.move for each in rounds}
        if "all_rows" in tried:
            return None
        if not tried & {"first", "init"} and self._left(rounds, 1) > 0:
            return self.first()
        if self._wants_a_first_ladder(rounds):
            return self._from_scratch("first_ladder", ladder=True)
        lead = _lead(rounds) or self.first()
        ladder = "sampler" in self.fixed or (lead.ladder and lead.memory > SLOW)
        modes = min(2 * lead.modes, MOST_MODES)  # training may add some
        base = Round("longer", lead.hidden, 0, *_rates(lead), ladder=ladder, modes=modes)
        base = self._with_length(base, rounds)
        if not self.validates:  # nothing could tell a gain from overfitting
            updates = self.settings.updates if "updates" in self.fixed else base.updates
            return None if "longer" in tried else replace(base, updates=updates)
        if "settle" in tried:
            return self._last_round(base, rounds)
        regime = _regime(lead, rounds)
        planned = None if "afresh" in tried else self._trial(base, lead, rounds, regime)
        fits = 1 < clusters <= (lead.hidden if "hidden" in self.fixed else clusters)
        if fits and "clusters" not in tried and (lead.memory > SLOW or not planned):
            hidden = lead.hidden if "hidden" in self.fixed else clusters + _SPARE_UNITS
            return replace(base, move="clusters", hidden=hidden, updates=0, ladder=True)
        settling = self._settling(base, lead, rounds)
        planned = planned or self._long_round(base, rounds, regime, bool(settling))
        return planned or settling or self._last_round(base, rounds)

    def training_seconds(self, planned: Round) -> float:
        """Products of a row and the weights, with those of the reference, and the step itself."""
        units = len(self.data.means), planned.hidden
        sampler = self.ladder if planned.ladder else UNAIDED
        steps = sampler.gibbs_steps
        if isinstance(sampler, Tempered) and sampler.weighted:
            steps += sampler.chains // 2
        modes = planned.modes if getattr(sampler, "reference", "") == "mixture" else 0
        a_row = (steps + 1.5) * seconds_a_step(*units, modes)
        a_row += self.data.gap_steps * seconds_a_step(*units)
        return planned.updates * (self.settings.batch_size * a_row + 20 * seconds_a_step(*units))

    def _wants_a_first_ladder(self, rounds: Sequence[Round]) -> bool:
        last = rounds[-1]
        lags = last.memory > _STUCK or last.corrected > _BADLY_WEIGHTED
        lags |= not last.kept and (last.skewed or last.memory > SLOW)
        return last.move == "first" and not last.ladder and lags and self._left(rounds, 1) > 0

    def _trial(
        self, base: Round, lead: Round, rounds: Sequence[Round], regime: _Regime
    ) -> Round | None:
        """The next move that has a use and that the budget allows."""
        left = self._left(rounds, regime.exploring)
        for move in _untried(rounds, regime.moves.split()):
            for planned in self._moved(replace(base, move=move), lead, rounds):
                is_stable = planned.learning_rate * (planned.weight_decay + planned.l1) < _STABLE
                if is_stable and self._cost(planned, rounds) <= left:
                    return planned
        return None

    def _moved(self, base: Round, lead: Round, rounds: Sequence[Round]) -> Iterator[Round]:
        """The ways to make a move, boldest first; none if it would change what is fixed."""
        if base.move == "longer":
            yield self._lengthened(base, int(_LONGER * base.updates))
        elif base.move in ("unaided", "ladder"):
            wanted = not base.ladder and lead.corrected > _BADLY_WEIGHTED
            if "sampler" not in self.fixed and (wanted if base.move == "ladder" else base.ladder):
                yield self._with_length(replace(base, ladder=not base.ladder), rounds)
        elif (name := _CHANGES[base.move][0]) in self.fixed:
            return
        elif name == "hidden":
            # Where a model this small costs much, the budget allows few steps on the way up.
            is_dear = self._updates_for(replace(base, ladder=False), _A_ROUND) < _MANY_UPDATES
            factors: tuple[float, ...] = (4, 2) if is_dear else (2,)
            for factor in factors:
                grown = replace(base, hidden=int(factor * base.hidden))
                memorises = _regime(lead, rounds).gap > 0
                lags = lead.corrected > _BADLY_WEIGHTED or (memorises and lead.memory > SLOW)
                if lags:
                    grown = self._scaled(grown, "learning_rate", 1 / math.sqrt(factor))
                if memorises:
                    grown = self._scaled(grown, "weight_decay", math.sqrt(factor))
                if self._updates_for(replace(grown, ladder=False), 0.4) >= _MANY_UPDATES:
                    yield self._with_length(grown, rounds)
        else:
            old, factor, least = getattr(base, name), _CHANGES[base.move][1], _least_l1(self.data)
            if old or (base.move == "more_l1" and _rarity(self.data) < _RARE):
                yield self._scaled(base, name, factor) if old else replace(base, l1=least)

    def _scaled(self, planned: Round, name: str, factor: float) -> Round:
        changed: dict[str, Any] = {name: _rounded(getattr(planned, name) * factor)}
        return planned if name in self.fixed else replace(planned, **changed)

    def _lengthened(self, planned: Round, updates: int) -> Round:
        """The noise that the weights gather grows with the updates and the square of the rate."""
        factor = math.sqrt(planned.updates / max(updates, planned.updates))
        return replace(self._scaled(planned, "learning_rate", factor), updates=updates)

    def _long_round(
        self, base: Round, rounds: Sequence[Round], regime: _Regime, settles: bool
    ) -> Round | None:
        """What is left goes to the best settings, unless more updates have stopped paying."""
        if "updates" in self.fixed:
            left = int(self._left(rounds, 1))
            return self._lengthened(base, left) if left > 0 else None
        seconds = self._left(rounds, 1, _FOR_SETTLING * settles) - self._cost(base, rounds)
        multiple = 1 + seconds / self.training_seconds(base)
        moves = {each.move for each in rounds}
        may_pay = any(_untried(rounds, ["longer"]))
        longest = min(regime.longest, _regime(rounds[1], rounds).longest)
        is_new = not base.ladder and not moves & {"afresh", "init"}
        # Units that were added late, or penalised late, never catch up with the first ones.
        if may_pay and is_new and min(multiple, longest) >= _AFRESH:
            return self._afresh(base, rounds, multiple * self.training_seconds(base), regime)
        planned = self._lengthened(base, int(min(multiple, longest) * base.updates))
        is_open = may_pay and (rounds[-1].move != "afresh" or rounds[-1].kept)
        return planned if planned.updates >= base.updates and is_open else None

    def _afresh(
        self, base: Round, rounds: Sequence[Round], seconds: float, regime: _Regime
    ) -> Round:
        """Larger too, if nothing overfits and it would still get its updates."""
        most = int(2 * regime.longest * _USUAL_UPDATES)
        overfits = regime.gap or _regime(rounds[1], rounds).gap
        for factor in (1,) if overfits or "hidden" in self.fixed else (4, 2, 1):
            planned = replace(base, move="afresh", hidden=factor * base.hidden)
            updates = int(seconds / self.training_seconds(replace(planned, updates=1)))
            if updates >= most / 2:
                break
        planned = self._lengthened(planned, min(updates, most))
        if overfits or "l1" in self.fixed:
            return planned
        # Where nothing has overfitted, a stronger penalty gained only against a high rate's noise.
        return replace(planned, l1=min(planned.l1, _least_l1(self.data)))

    def _settling(self, base: Round, lead: Round, rounds: Sequence[Round]) -> Round | None:
        """Unaided chains lag behind a model whose modes they are slow to leave, and so bias it."""
        lags = lead.skewed or any(each.kept and each.memory > SLOW for each in rounds)
        if base.ladder or not lags or {"updates", "learning_rate"} & set(self.fixed):
            return None
        rate = _rounded(base.learning_rate / 3)
        planned = replace(base, move="settle", ladder=True, learning_rate=rate)
        updates = min(_USUAL_UPDATES, self._updates_for(planned, 0.8 * _FOR_SETTLING))
        return replace(planned, updates=updates) if updates >= _FEWEST_TO_SETTLE else None

    def _last_round(self, base: Round, rounds: Sequence[Round]) -> Round | None:
        if not self.ends_on_all_rows:
            return None
        if "updates" in self.fixed:
            updates = self.settings.updates - sum(each.updates for each in rounds)
        elif last_kept(rounds) == 0:
            return None  # independent units have been fitted to all the rows already
        else:
            updates = min(base.updates, self._updates_for(base, _FOR_ALL_ROWS))
        rate = base.learning_rate / (1 if "learning_rate" in self.fixed else 4)
        return replace(base, move="all_rows", updates=updates, learning_rate=rate)

    def _with_length(self, planned: Round, rounds: Sequence[Round]) -> Round:
        """As long as the longest round that paid, or else as usual."""
        usual = self.first().updates
        if "updates" not in self.fixed:
            usual = max(usual, min(_USUAL_UPDATES, self._updates_for(planned, _A_ROUND)))
        longer = [
            each.updates
            for number, each in enumerate(rounds)
            if each.kept
            and (each.move == "afresh" or (each.move == "longer" and paid(rounds, number)))
        ]
        return replace(planned, updates=max([usual, *longer]))

    def _updates_for(self, planned: Round, share: float) -> int:
        seconds = share * budget(self.data, self.settings.effort)
        return 1 + int(seconds / self.training_seconds(replace(planned, updates=1)))

    def _left(self, rounds: Sequence[Round], share: float, reserved: float = 0) -> float:
        """Of this share of the budget. If the caller fixed the updates, those are the budget."""
        share = min(share, 1 - reserved - _FOR_ALL_ROWS * self.ends_on_all_rows)
        if "updates" in self.fixed:
            return int(share * self.settings.updates) - sum(each.updates for each in rounds)
        return share * budget(self.data, self.settings.effort) - sum(each.work for each in rounds)

    def _cost(self, planned: Round, rounds: Sequence[Round]) -> float:
        if "updates" in self.fixed:
            return planned.updates
        last = rounds[-1]
        columns = len(self.data.means)
        then, now = (seconds_a_step(columns, each.hidden, last.modes) for each in (last, planned))
        measuring = (last.work - self.training_seconds(last)) * now / then
        return self.training_seconds(planned) + max(measuring, 0)


def _lead(rounds: Sequence[Round]) -> Round | None:
    """The round whose settings are varied: the run's own or, while that is none, the next best."""
    if number := last_kept(rounds):
        return rounds[number]
    return max(rounds[1:], key=lambda each: each.cautious, default=None)


def _regime(lead: Round, rounds: Sequence[Round]) -> _Regime:
    if lead.move == "clusters":
        return _OF_MIXTURE
    gain = max(lead.score - rounds[0].score, 0)
    regimes = _REGIMES[1:] if rounds[1:] and rounds[1].l1 else _REGIMES  # with many rows
    return next(each for each in regimes if max(lead.gap, 0) >= each.gap * gain)


def paid(rounds: Sequence[Round], number: int) -> bool:
    """Whether a round gained enough, beside all the gain so far, to be worth another."""
    lead = _lead(rounds[:number])
    before = lead.cautious if lead else -math.inf
    enough = 0.005 + 0.001 * abs(rounds[number].score - rounds[0].score)
    return rounds[number].cautious - before > enough + rounds[number].error


def _untried(rounds: Sequence[Round], order: list[str]) -> Iterator[str]:
    """The moves that have not failed since a change paid, from that one on. It is not undone."""
    gains = {number for number in range(1, len(rounds)) if paid(rounds, number)}
    last = max((number for number in gains if rounds[number].move != "longer"), default=0)
    won = rounds[last].move
    failed = {each.move for n, each in enumerate(rounds) if n > last and n not in gains}
    setting = _CHANGES.get(won, ("",))[0]
    failed |= {move for move, (name, _) in _CHANGES.items() if name == setting and move != won}
    failed |= {"ladder"} if won == "unaided" else {"unaided"} if "ladder" in won else set()
    start = order.index(won) if won in order else 0
    return (move for move in order[start:] + order[:start] if move not in failed)


def _rates(source: Round | Settings) -> tuple[float, float, float]:
    return source.learning_rate, source.weight_decay, source.l1


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")
