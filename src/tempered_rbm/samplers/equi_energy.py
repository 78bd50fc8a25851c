"""The paper's contribution (Ji & Zhang 2014): energy rings, and swaps inside them."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from .. import checks
from ..kernels.layout import Doubles, Integers
from .tempering import MAX_CHAINS, Tempered
from .tempering.rules import AssignRings, Pairs, Sweep


@dataclass(frozen=True)
class PTEE(Tempered):
    """Parallel tempering with equi-energy moves: chains swap inside rings of similar energy.

    It takes the parameters of `PT`, and these.

    Parameters
    ----------
    rings : the number of rings. With one, this is PT.
    top_ring : "alone" gives the highest energy a ring of its own; "equal" does not.
    spacing : the distances between levels are "even", or "log": each twice the one below.
    levels : the fixed, rising energies at which rings 1, 2, … start, one fewer than `rings`. By
        default the levels follow each sweep's lowest and highest energy.
    """

    name = "ptee"
    rings: int = 5
    _: KW_ONLY
    pairing: str | Callable[..., Any] = "ring_neighbours"
    top_ring: str = "alone"
    spacing: str = "even"
    levels: Sequence[float] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set(rings=checks.whole("rings", self.rings, 1, MAX_CHAINS))
        checks.one_of("top_ring", self.top_ring, ("alone", "equal"))
        checks.one_of("spacing", self.spacing, ("even", "log"))
        if self.levels is not None:
            levels = checks.numbers("levels", self.levels)
            if len(levels) != self.rings - 1 or any(a >= b for a, b in pairwise(levels)):
                raise ValueError(f"rings={self.rings} needs {self.rings - 1} rising levels")
            self._set(levels=levels)

    def ring_rule(self) -> tuple[AssignRings, Doubles]:
        """Return the function that assigns rings, and its levels (equation 10).

        With the top ring "alone", the last level is the highest energy itself.
        """
        if self.levels is not None:
            return rings_at_fixed_levels, np.array(self.levels, np.float64)
        bands = self.rings - 1 if self.top_ring == "alone" else self.rings
        edges = list(accumulate(2**band if self.spacing == "log" else 1 for band in range(bands)))
        fractions = [edge / edges[-1] for edge in edges[: self.rings - 1]]
        return rings_between_extremes, np.array(fractions, np.float64)


def rings_between_extremes(energies: Doubles, fractions: Doubles, rings: Integers) -> None:
    """Equation 12, with levels at fractions of the way from the lowest energy to the highest."""
    lowest = highest = energies[0]
    for energy in energies:
        lowest, highest = min(lowest, energy), max(highest, energy)
    for chain in range(len(energies)):
        ring = 0
        for fraction in fractions:
            ring += energies[chain] - lowest >= fraction * (highest - lowest)
        rings[chain] = ring if highest > lowest else 0


def rings_at_fixed_levels(energies: Doubles, levels: Doubles, rings: Integers) -> None:
    """A chain's ring is the number of levels at or below its energy."""
    for chain in range(len(energies)):
        rings[chain] = 0
        for level in levels:
            rings[chain] += energies[chain] >= level


def ring_neighbours(sweep: Sweep) -> Pairs:
    """The equi-energy move: each chain with the next colder one in its own energy ring."""
    for hot in range(len(sweep.rings) - 1, 0, -1):
        for cold in range(hot - 1, -1, -1):
            if sweep.rings[cold] == sweep.rings[hot]:
                yield cold, hot
                break
