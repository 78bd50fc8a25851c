"""Noisy copies of random patterns. The seed draws the set's shape too.

Whole numbers and the library's own draws make the same bits on every machine.
"""

import hashlib
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from tempered_rbm.data import binarize
from workflow.datasets.bernoulli_mixture import BernoulliMixture

TEST_ROWS = 2000
WHOLE, SMALLEST = 10_000, 300  # shares are counted in parts of the whole
_BITS = 30  # of the uniform number that picks a row's cluster


@dataclass(frozen=True)
class Design:
    columns: int
    rows: int
    parts: tuple[int, ...]  # of each cluster
    noise: float  # the chance that a bit is flipped
    density: float  # the chance that a pattern's bit is on


def design(options: dict[str, Any]) -> Design:
    """Odd seeds are sparse."""
    return (_many if options.get("many") else _few)(options.get("seed", 0))


def _draw(seed: int, what: str, low: int, high: int) -> int:
    digest = hashlib.sha256(f"{seed} {what}".encode()).digest()
    return low + int.from_bytes(digest, "big") % (high - low + 1)


def _many(seed: int) -> Design:
    """Each 24 seeds go from 9 to 200 clusters, on a log scale. Shares differ up to threefold."""
    draw = partial(_draw, seed)
    power = 100 * (seed % 24) // 23
    count = 9 * 10_315**power // 10_000**power  # 1.0315^100 is 22.23
    sizes = [draw(f"size {at}", 100, 300) for at in range(count)]
    edges = [WHOLE * sum(sizes[:at]) // sum(sizes) for at in range(count + 1)]
    return Design(
        columns=draw("columns", 60, 200),
        rows=draw("rows", 1000, 2000) + 15 * count,
        parts=tuple(b - a for a, b in pairwise(edges)),
        noise=draw("noise", 10, 60) / 1000,
        density=draw("density", 15, 30) / 100 if seed % 2 else 0.5,
    )


def _few(seed: int) -> Design:
    """In two seeds of each four, a cluster has just the smallest share."""
    draw = partial(_draw, seed)
    count, power = draw("clusters", 2, 8), draw("columns", 0, 1000)
    spare = WHOLE - count * SMALLEST
    cuts = [draw(f"cut {at}", 1, spare - 1) for at in range(count - 1)]
    if seed % 4 < 2:
        cuts[0] = 0
    return Design(
        columns=50 * 1003**power // 1000**power,  # 1.003^1000 is 20
        rows=draw("rows", 1000, 3000),
        parts=tuple(SMALLEST + b - a for a, b in pairwise([0, *sorted(cuts), spare])),
        noise=draw("noise", 10, 100) / 1000,
        density=draw("density", 5, 20) / 100 if seed % 2 else 0.5,
    )


def visible(options: dict[str, Any]) -> int:
    return design(options).columns


def generate(options: dict[str, Any]) -> tuple[dict[str, np.ndarray], float]:
    seed = options.get("seed", 0)
    plan = design(options)
    patterns = binarize(np.full((len(plan.parts), plan.columns), plan.density), 3 * seed)
    means = np.where(patterns, 1 - plan.noise, plan.noise)
    coins = binarize(np.full((plan.rows + TEST_ROWS, _BITS), 0.5), 3 * seed + 1)
    tickets = coins @ (1 << np.arange(_BITS)) % WHOLE
    labels = np.searchsorted(np.cumsum(plan.parts), tickets, side="right")
    rows = binarize(means[labels], 3 * seed + 2)
    train, test, shares = rows[: plan.rows], rows[plan.rows :], np.array(plan.parts) / WHOLE
    arrays = {"train": train, "test": test, "cluster_shares": shares, "cluster_means": means}
    return arrays, BernoulliMixture(shares, means).log_likelihood(train)
