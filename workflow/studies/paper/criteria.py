"""The tests that turn effects into a verdict."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from workflow.present.effects import Effect

REPLICATED, NOT_REPLICATED, INCONCLUSIVE = "replicated", "not replicated", "inconclusive"


@dataclass(frozen=True)
class Criterion:
    """The tests that `claims.yaml` describes."""

    test: str
    smallest: float
    fewest_seeds: int
    target: float = 0.0

    def judge(self, effect: Effect) -> str:
        if effect.count < self.fewest_seeds:
            return INCONCLUSIVE
        if self.test == "greater":
            holds = effect.low > 0 and effect.value >= self.smallest
            fails = effect.high < self.smallest
        else:
            low, high = self.target - self.smallest, self.target + self.smallest
            holds = low <= effect.low and effect.high <= high
            fails = effect.high < low or high < effect.low
        return REPLICATED if holds else NOT_REPLICATED if fails else INCONCLUSIVE

    def strength(self, effect: Effect) -> tuple[int, float]:
        """A sort key: the better an effect supports the claim, the larger."""
        rank = [NOT_REPLICATED, INCONCLUSIVE, REPLICATED].index(self.judge(effect))
        size = effect.value if self.test == "greater" else -abs(effect.value - self.target)
        return rank, -math.inf if math.isnan(size) else size

    def deciding(self, effects: Sequence[Effect], needs: int) -> int:
        """The index of the part that decides a claim of which `needs` parts must hold.

        It is the weakest of the best `needs` parts. If it holds then enough others do, and if it
        fails then too many do.
        """
        best_first = sorted(range(len(effects)), key=lambda i: self.strength(effects[i]))[::-1]
        return best_first[needs - 1]
