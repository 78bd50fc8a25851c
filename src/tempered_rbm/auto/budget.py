"""What the rounds of "auto" cost, and how many updates a share of its budget buys."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..annealing.annealer import seconds_per_step
from ..runs.rounds import Recipe, Round
from ..samplers import PCD, Sampler, Tempered
from ..training.settings import Plan

GIBBS = PCD(2)


@dataclass(frozen=True)
class Budget:
    """The work allowed: in seconds of a typical core, or in updates if the caller fixed those."""

    plan: Plan
    recipe: Recipe

    @property
    def is_in_updates(self) -> bool:
        return "updates" in self.plan.fixed

    def spent(self, rounds: Sequence[Round]) -> float:
        """Return the share of the budget that these rounds took."""
        if self.is_in_updates:
            return sum(each.updates for each in rounds) / self.plan.settings.updates
        return sum(each.work for each in rounds[self.recipe.earlier_rounds :]) / self.recipe.budget

    def sized(self, planned: Round, share: float, most: int) -> Round:
        """Return the round sized to this share. Unless fixed, updates are at most most × effort."""
        settings = self.plan.settings
        if self.is_in_updates:
            return replace(planned, updates=round(share * settings.updates))
        updates = share * self.recipe.budget / self.seconds_per_update(planned)
        return replace(planned, updates=math.ceil(min(updates, most * settings.effort)))

    def sampler(self, planned: Round) -> Sampler:
        return self.plan.sampler if planned.ladder else GIBBS

    def seconds_per_update(self, planned: Round) -> float:
        """Estimate the time of one update: sampling, the gradient and the parameters' step."""
        data, sampler = self.plan.data, self.sampler(planned)
        steps = sampler.gibbs_steps
        if isinstance(sampler, Tempered) and sampler.weighted:
            steps += sampler.chains // 2
        modes = planned.modes if getattr(sampler, "reference", "") == "mixture" else 0
        plain, tempered = (
            seconds_per_step(data.units, planned.hidden, each) for each in (0, modes)
        )
        a_row = (steps + 1.5) * tempered + data.gap_steps * plain
        return self.plan.settings.batch_size * a_row + 20 * plain
