"""What the preset "auto" tries next: one change at a time, for as long as held-out rows gain."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..annealing.annealer import seconds_a_step
from ..data import Summary
from ..kernels import portable
from ..modes import MOST_MODES
from ..runs.options import Settings
from ..runs.rounds import Round, last_kept
from ..samplers import PCD, PT, SAMPLERS, Sampler, Tempered

UNAIDED = PCD(2)
CHOSEN = "sampler", "hidden", "updates", "learning_rate", "weight_decay", "l1", "all_rows"
_SMALL, _MOST_HELD_OUT = 500, 1000  # rows
_LEAST_SECONDS, _MOST_SECONDS, _CELLS_A_SECOND = 6, 270, 3000
_FIRST_HIDDEN, _USUAL_UPDATES, _LONGER = 128, 4000, 2.5
_EXPLORING, _FOR_ALL_ROWS = 0.5, 0.12  # shares of the budget
_ENOUGH_UPDATES = 20_000  # a model is too large if half of the budget would not give it so many
_OVERFITTING = 0.3  # of the held-out rows' gain, by which the training rows gain more
_BADLY_WEIGHTED = 0.3  # nats that the correction gained, from which chains need a ladder

# In the order in which they are tried, each with the setting that it changes and by what factor.
_CHANGES = {
    "grow": ("hidden", 2),
    "more_l1": ("l1", 3),
    "faster": ("learning_rate", 2),
    "more_decay": ("weight_decay", 3),
    "less_decay": ("weight_decay", 1 / 3),
    "less_l1": ("l1", 1 / 3),
    "slower": ("learning_rate", 0.5),
}
_ORDER = "unaided", "grow", "ladder", *list(_CHANGES)[1:], "longer"
_ORDER_IF_OVERFITTING = "more_decay", "more_l1", "grow", "slower", "unaided", "ladder", "longer"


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


def first_settings(data: Summary) -> dict[str, Any]:
    """Where the rounds start. The farther apart the rows lie, the more a step moves the model."""
    on = (data.means * data.rows + 1) / (data.rows + 2)
    return {
        "hidden": min(_FIRST_HIDDEN, 4 * len(on), 1 << (data.rows // 4).bit_length()),
        "batch_size": 64,
        "learning_rate": _rounded(min(0.4, 0.8 / math.sqrt(portable.sums(on * (1 - on))))),
        "weight_decay": _rounded(1 / data.rows),
        "centred": True,
        "start": "clusters",
    }


def budget(data: Summary, effort: float) -> float:
    """In seconds of a typical core, which are counted from operations and never timed."""
    cells = data.rows * len(data.means)
    return effort * min(_MOST_SECONDS, _LEAST_SECONDS + cells / _CELLS_A_SECOND)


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
        start = Round("first", self.settings.hidden, 0, *_rates(self.settings), ladder=True)
        return replace(start, updates=self._usual_updates(start))

    def after(self, rounds: Sequence[Round], clusters: int) -> Round | None:
        """The next round, if any. `clusters` is their number if their mixture beats the model."""
        tried = {each.move for each in rounds}
        if "all_rows" in tried:
            return None
        lead = _lead(rounds) or self.first()
        base = Round("", lead.hidden, self._length(rounds), *_rates(lead), ladder=lead.ladder)
        if "sampler" not in self.fixed and lead.measured and not lead.separate:
            base = replace(base, ladder=False)
        base = replace(base, modes=min(2 * lead.modes, MOST_MODES))  # training may add some
        if not tried & {"first", "init"} and self._left(rounds, 1) > 0:
            return self.first()
        if not self.validates:  # nothing could tell a gain from overfitting
            updates = self.settings.updates if "updates" in self.fixed else base.updates
            return None if "longer" in tried else replace(base, move="longer", updates=updates)
        overfits = lead.gap > _OVERFITTING * (lead.score - rounds[0].score)
        left: float = self._left(rounds, 1 if overfits else _EXPLORING)
        moves = (self._moved(base, move, lead) for move in _untried(rounds, overfits))
        planned = next((each for each in moves if each and self._cost(each, rounds) <= left), None)
        fits = clusters <= lead.hidden or "hidden" not in self.fixed
        if clusters > 1 and fits and "clusters" not in tried and (lead.separate or not planned):
            hidden = lead.hidden if "hidden" in self.fixed else clusters
            return replace(base, move="clusters", hidden=hidden, updates=0, ladder=True)
        return planned or self._long_round(base, rounds) or self._on_all_rows(base, rounds)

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

    def _moved(self, base: Round, move: str, lead: Round) -> Round | None:
        """None if the move has no use here, or would change what the caller fixed."""
        base = replace(base, move=move)
        if move == "longer":
            return replace(base, updates=int(_LONGER * base.updates))
        if move in ("unaided", "ladder") and "sampler" in self.fixed:
            return None
        if move == "unaided":  # at about the same cost
            return replace(base, ladder=False, updates=3 * base.updates) if base.ladder else None
        if move == "ladder":
            needed = not base.ladder and lead.separate and lead.corrected > _BADLY_WEIGHTED
            return replace(base, ladder=True) if needed else None
        name, factor = _CHANGES[move]
        old = getattr(base, name)
        new = old * factor if name == "hidden" else _rounded(old * factor)
        if name == "l1" and new < (least := _rounded(1.5 / self.data.rows)) * 0.9:
            new = least if move == "more_l1" else 0.0
        changed: dict[str, Any] = {name: new}
        moved = replace(base, **changed)
        if name in self.fixed or new == old or (name == "hidden" and self._is_too_large(moved)):
            return None
        return moved

    def _is_too_large(self, planned: Round) -> bool:
        cheapest = replace(planned, updates=_ENOUGH_UPDATES, ladder="sampler" in self.fixed)
        allowed = budget(self.data, self.settings.effort) / 2
        return self.training_seconds(cheapest) > allowed

    def _long_round(self, base: Round, rounds: Sequence[Round]) -> Round | None:
        """All that is left goes to the best settings, unless more updates have stopped paying."""
        left, base = self._left(rounds, 1), replace(base, move="longer")
        if "updates" in self.fixed:
            return replace(base, updates=int(left)) if left > 0 else None
        fixed_cost = self._cost(replace(base, updates=0), rounds)
        updates = int((left - fixed_cost) / self.training_seconds(replace(base, updates=1)))
        if "longer" not in _untried(rounds, False) or updates < base.updates:
            return None
        return replace(base, updates=updates if updates < 16 * base.updates else 8 * base.updates)

    def _on_all_rows(self, base: Round, rounds: Sequence[Round]) -> Round | None:
        if not self.ends_on_all_rows:
            return None
        if "updates" in self.fixed:
            updates = self.settings.updates - sum(each.updates for each in rounds)
        elif last_kept(rounds) == 0:
            return None  # independent units have been fitted to all the rows already
        else:
            allowed = _FOR_ALL_ROWS * budget(self.data, self.settings.effort)
            updates = min(
                base.updates, 1 + int(base.updates * allowed / self.training_seconds(base))
            )
        rate = base.learning_rate / (1 if "learning_rate" in self.fixed else 2)
        return replace(base, move="all_rows", updates=updates, learning_rate=rate)

    def _usual_updates(self, planned: Round) -> int:
        if "updates" in self.fixed:
            return min(_USUAL_UPDATES, -(-self.settings.updates // 10))
        allowed = budget(self.data, self.settings.effort) / 20
        return min(
            _USUAL_UPDATES, 1 + int(allowed / self.training_seconds(replace(planned, updates=1)))
        )

    def _length(self, rounds: Sequence[Round]) -> int:
        longer = (each.updates for each in rounds if each.kept and each.move == "longer")
        return max(longer, default=self.first().updates)

    def _left(self, rounds: Sequence[Round], share: float) -> float:
        """Of this share of the budget. If the caller fixed the updates, those are the budget."""
        share = min(share, 1 - _FOR_ALL_ROWS * self.ends_on_all_rows)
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


def paid(rounds: Sequence[Round], number: int) -> bool:
    """Whether a round gained enough, beside all the gain so far, to be worth another."""
    before = max((each.cautious for each in rounds[1:number]), default=-math.inf)
    enough = 0.005 + 0.001 * abs(rounds[number].score - rounds[0].score)
    return rounds[number].cautious - before > enough + rounds[number].error


def _untried(rounds: Sequence[Round], overfits: bool) -> Iterator[str]:
    """The moves that have not failed since one last paid, from that one on. It is not undone."""
    last = max((n for n in range(1, len(rounds)) if paid(rounds, n)), default=0)
    won, failed = rounds[last].move, {each.move for each in rounds[last + 1 :]}
    setting = _CHANGES.get(won, ("",))[0]
    failed |= {move for move, (name, _) in _CHANGES.items() if name == setting and move != won}
    failed |= {"ladder"} if won == "unaided" else {"unaided"} if won == "ladder" else set()
    order = _ORDER_IF_OVERFITTING if overfits else _ORDER
    start = order.index(won) + (won == "longer") if won in order else 0
    return (move for move in order[start:] + order[:start] if move not in failed)


def _rates(source: Round | Settings) -> tuple[float, float, float]:
    return source.learning_rate, source.weight_decay, source.l1


def _rounded(value: float) -> float:
    return float(f"{value:.2g}")
