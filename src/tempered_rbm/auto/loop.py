"""The loop of "auto": which rounds it trains, how long they are, and which of them it keeps."""

import math
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..annealing.reference import SLOW, STUCK
from ..runs.rounds import AMPLE_LADDER_UPDATES, AMPLE_UPDATES, Recipe, Round, last_kept
from ..training.settings import Plan
from .budget import Budget
from .recipe import HIGHEST_RATE, rounded

_TRIAL_SHARE, _SEARCH_SHARE, _END_SHARE = 0.05, 0.35, 0.15  # shares of the budget
_TRIAL_UPDATES, _FEWEST_UPDATES = 2500, 350  # with fewer, trials cannot rank settings
_FULL = 0.9  # if a larger share of the hidden units is active, the long run gets more units
_SPARE_UNITS = 8  # for groups of rows that are too small to count as clusters
_OVERFITS = 0.1  # training score less held-out score, as a share of the gain over independence
_BADLY_WEIGHTED = 1.0  # nats per row; if reweighting the modes gains more, the chains mixed badly
_EVIDENCE = 4.0  # total nats by which a round must win; chance does so at most once in exp(4)
_STEPS = {
    "slower": ("learning_rate", 1 / 3),
    "faster": ("learning_rate", 2),
    "stronger": ("student_scale", 1 / math.sqrt(2)),
    "weaker": ("student_scale", math.sqrt(2)),
}

Steps = Generator[Round, Round, Any]  # yields a round to train, and receives it with its results


def beats(new: Round, old: Round, rows: float = math.inf) -> bool:
    """Whether `new` scores higher. If the difference is within noise, it wins only if favoured.

    `rows` is the number of held-out observations. A score of training rows has no such noise.
    """
    if not (new.measured and old.measured):  # one has diverged
        return new.measured
    noise = _EVIDENCE / rows + new.error + old.error
    return new.score > old.score + (-noise if new.favoured else noise)


@dataclass
class Loop:
    """Every choice follows from the rounds so far, so a resumed run makes the same ones."""

    plan: Plan
    recipe: Recipe
    budget: Budget
    mixture_score: Callable[[], float]  # the held-out score of a mixture of the data's clusters
    done: list[Round] = field(default_factory=list)

    def steps(self) -> Steps:
        """Choose a sampler, a rate and a penalty by short trials, then train long, and finish.

        Here and below, `lead` is the best trial so far.
        """
        lead = self.done[-1]
        if lead.move != "init":
            lead = yield self._as_trial(self.first())
            lead = yield from self._sampler_and_rate(lead)
            stronger = yield from self._search(lead, "stronger")
            lead = (yield from self._search(lead, "weaker")) if stronger is lead else stronger
        if clusters := self._clusters(lead):
            yield clusters
        long = yield self._long(lead)
        if last := self._last(lead, long):
            yield last

    def after(self, rounds: Sequence[Round]) -> Round | None:
        """Return the round that follows these, or None if they end the run."""
        start = self.recipe.earlier_rounds or 1
        start += any(each.move == "init" for each in rounds[start:])
        self.done, steps = list(rounds[:start]), self.steps()
        try:
            planned = next(steps)
            for each in rounds[start:]:
                self.done.append(each)
                planned = steps.send(each)
        except StopIteration:
            return None
        return planned.unmeasured()

    def first(self) -> Round:
        recipe, settings = self.recipe, self.plan.settings
        return Round(
            move="first",
            hidden=recipe.trial_hidden,
            updates=_TRIAL_UPDATES,
            learning_rate=recipe.learning_rate,
            weight_decay=settings.weight_decay,
            l1=settings.l1,
            student=recipe.student,
            student_scale=recipe.student_scale,
            ladder="sampler" in self.plan.fixed,
            favoured=True,
        )

    def _sampler_and_rate(self, first: Round) -> Steps:
        """Chains that mix badly need tempering or, if that costs too much, a lower rate."""
        lags = first.autocorrelation > STUCK or first.corrected > _BADLY_WEIGHTED
        if lags and self._affords_a_ladder(first):
            ladder = replace(first, move="ladder", ladder=True, favoured=first.kept)
            return (yield self._as_trial(ladder))
        return (yield from self._search(first, "slower" if lags or not first.kept else "faster"))

    def _search(self, lead: Round, move: str) -> Steps:
        """Change one setting step by step while the score improves. Returns the best trial."""
        while trial := self._next_trial(lead, move):
            if not beats(trial := (yield trial), lead, self.n_held_out):
                break
            lead = trial
        return lead

    def _next_trial(self, lead: Round, move: str) -> Round | None:
        """Return the round with one setting changed, or None if that is not to be tried.

        Short runs can mislead. They gain from a stronger penalty even if nothing overfits, from a
        weaker one if they lack units, and from a higher rate even if the chains will later lag.
        """
        name, factor = _STEPS[move]
        if move == "weaker" and not self._overfits(lead):
            factor *= factor
        change: dict[str, Any] = {name: rounded(getattr(lead, name) * factor)}
        wins_tie = {
            # If no unit is active, and once if many more rows are to come.
            "weaker": not lead.active or (self._end_share > _END_SHARE and lead.move != move),
            "faster": not self._overfits(lead),  # only its updates limit such a model
        }.get(move, False)
        trial = replace(lead, move=move, favoured=wins_tie, **change)
        highest = min(HIGHEST_RATE, 2.5 * self.recipe.learning_rate)
        misleads = {
            "stronger": not self._overfits(lead),
            "weaker": self._long(lead).hidden > 2 * lead.hidden,
            "faster": trial.learning_rate > highest or lead.autocorrelation > 2 * SLOW,
        }.get(move)
        has_room = self._spent < _SEARCH_SHARE and lead.updates >= _FEWEST_UPDATES
        has_effect = name == "learning_rate" or lead.student > 0
        is_open = name not in self.plan.fixed and bool(self.plan.held_out) and has_effect
        return trial if is_open and has_room and not misleads else None

    def _long(self, lead: Round) -> Round:
        """Return the long round: the best trial's settings, most of the budget, a rate to suit."""
        long = replace(lead, move="long", favoured=self._best.move != "independent")
        left = 1 - self._spent if self.budget.is_in_updates else max(1 - self._spent, 0.5)
        share = (1 - self._end_share) * left
        took_ladder = lead.ladder and "sampler" not in self.plan.fixed
        if took_ladder or (lead.corrected and self._affords_a_ladder(lead)):
            return self.budget.sized(replace(long, ladder=True), share, AMPLE_LADDER_UPDATES)
        drifts = lead.autocorrelation > STUCK
        lacks_units = lead.active > _FULL * lead.hidden and not self._overfits(lead)
        if lacks_units and lead.move != "init" and not drifts:
            long = replace(long, hidden=min(self.recipe.hidden, 4 * lead.hidden))
        long = self.budget.sized(long, share, AMPLE_UPDATES)
        ratio = _TRIAL_UPDATES / max(long.updates, _TRIAL_UPDATES)
        if drifts:  # stuck chains let the modes' probabilities drift by rate × updates
            return self._scaled(long, "learning_rate", ratio)
        if lead.learning_rate > self.recipe.learning_rate and not self._overfits(lead):
            return self._scaled(long, "learning_rate", 0.8)  # only a high rate gets far enough
        # The noise that the weights gather grows with the updates and the square of the rate.
        return self._scaled(long, "learning_rate", math.sqrt(ratio))

    def _clusters(self, lead: Round) -> Round | None:
        """Return a round with a hidden unit per cluster, if their mixture beats the best model."""
        settings, count = self.plan.settings, len(self.plan.data.clusters.shares)
        hidden = self.recipe.hidden if "hidden" in self.plan.fixed else count + _SPARE_UNITS
        if settings.init or settings.start != "clusters" or not 1 < count <= hidden:
            return None
        favoured = self._best.move == "independent"
        clusters = replace(lead, move="clusters", hidden=hidden, updates=0, favoured=favoured)
        mixture = replace(clusters, measured=True, score=self.mixture_score(), error=0.0)
        return clusters if beats(mixture, self._best, self.n_held_out) else None

    def _last(self, lead: Round, long: Round) -> Round | None:
        """Return a round at a low rate, if chains are stuck or the held-out rows are needed."""
        best = self._best
        has_learnt = best.move != "independent"
        lagged = any(each.autocorrelation > STUCK or each.corrected for each in (best, lead))
        is_stuck = long.ladder or lagged
        on_all_rows = self.recipe.ends_on_all_rows and has_learnt
        if not (on_all_rows or (is_stuck and has_learnt) or self.budget.is_in_updates):
            return None
        move, share = "all_rows" if on_all_rows else "settle", self._end_share
        last = replace(long, move=move, hidden=best.hidden, modes=best.modes, ladder=is_stuck)
        left = 1 - self._spent if self.budget.is_in_updates else share
        last = self.budget.sized(last, left, _TRIAL_UPDATES)
        if is_stuck and not self._overfits(best):
            last = self._scaled(last, "student", 1 / 10)  # so that sharp modes are not blurred
        is_slow_already = lead.autocorrelation > STUCK and not long.ladder
        has_much_to_learn = is_stuck and share > _END_SHARE
        if not (is_slow_already or has_much_to_learn):
            last = self._scaled(last, "learning_rate", 1 / 3)
        return replace(last, favoured=has_learnt) if last.updates else None

    @property
    def n_held_out(self) -> float:
        """The number of held-out observations, which sets the noise that `beats` allows for."""
        return self.plan.held_out.observations if self.plan.held_out else math.inf

    def _as_trial(self, planned: Round) -> Round:
        return self.budget.sized(planned, _TRIAL_SHARE, _TRIAL_UPDATES)

    def _affords_a_ladder(self, lead: Round) -> bool:
        """Whether "auto" may choose the sampler, and can afford a full-size tempered trial."""
        trial = self._as_trial(replace(lead, ladder=True, hidden=self.recipe.hidden))
        is_enough = trial.updates >= _FEWEST_UPDATES or self.budget.is_in_updates
        return is_enough and "sampler" not in self.plan.fixed

    def _scaled(self, planned: Round, name: str, factor: float) -> Round:
        change: dict[str, Any] = {name: rounded(getattr(planned, name) * factor)}
        return planned if name in self.plan.fixed else replace(planned, **change)

    def _overfits(self, measured: Round) -> bool:
        gain = measured.score - self.done[0].score
        return measured.active > 0 and measured.overfit > _OVERFITS * gain

    @property
    def _end_share(self) -> float:
        """The last round's share of the budget, which grows with the held-out rows that it adds."""
        whole = self.plan.all_rows or self.plan.data
        return min(max(_END_SHARE, 2.5 * (1 - self.plan.data.rows / whole.rows)), 0.5)

    @property
    def _best(self) -> Round:
        return self.done[last_kept(self.done)]

    @property
    def _spent(self) -> float:
        return self.budget.spent(self.done)
