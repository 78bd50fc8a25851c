"""Cuts a column of measurements into a few bins of about equal count.

A run is passed on, so nothing here is one row's value: an edge lies between two values, and every
mean and span stands for at least five rows.
"""

from itertools import pairwise

import numpy as np

from ..columns import Bins, Column, Span
from .numerals import Numbers

FEWEST_ROWS = 5  # of a bin or a span
_FEWEST_BINS, _MOST_BINS, _SPANS_A_BIN = 8, 16, 8
_MOST_DECIMALS = 10


def binned(numbers: Numbers) -> Column | str:
    """The column of these measurements, or the reason why they are only carried along."""
    known = numbers.known
    if len(known) < FEWEST_ROWS:
        return "numbers too few to learn from" if len(known) else "empty"
    bins = _fit(known)
    edges = [f"{edge:.10g}" for edge in bins.edges]
    names = tuple(f"{low} to {high}" for low, high in pairwise(["-inf", *edges, "inf"]))
    return Column("numbers", names, bins=bins, notation=numbers.notation)


def _fit(numbers: np.ndarray) -> Bins:
    """The bins of these numbers. Below, `start` and `stop` index their sorted distinct values."""
    distinct, counts = np.unique(numbers, return_counts=True)
    decimals, step = _precision(distinct)
    values = distinct.astype(float) if decimals is None else distinct.astype(float).round(decimals)
    edges = np.concatenate([[-np.inf], values[:-1] / 2 + values[1:] / 2, [np.inf]])
    cuts = _cuts(counts, int(np.clip(len(numbers) ** (1 / 3), _FEWEST_BINS, _MOST_BINS)))

    def mean(start: int, stop: int) -> float:
        return float(np.average(values[start:stop], weights=counts[start:stop]))

    def span(start: int, stop: int) -> Span:
        rows, commonest = int(counts[start:stop].sum()), start + counts[start:stop].argmax()
        if counts[commonest] >= max(FEWEST_ROWS, rows / 2):
            return Span(rows, float(values[commonest]), float(values[commonest]))
        middle, low, high = mean(start, stop), float(edges[start]), float(edges[stop])
        # It is centred on its mean. That also gives the outermost spans an end, within the range.
        reach = min(middle - low, high - middle, values[-1] - values[0])
        while reach and not (values[0] < middle - reach and middle + reach < values[-1]):
            reach /= 2
        return Span(rows, float(middle - reach), float(middle + reach))

    spans = [
        tuple(span(*ends) for ends in pairwise(start + _cuts(counts[start:stop], _SPANS_A_BIN)))
        for start, stop in pairwise(cuts)
    ]
    means = tuple(mean(*ends) for ends in pairwise(cuts))
    return Bins(tuple(edges[cuts[1:-1]].tolist()), means, tuple(spans), decimals, step)


def drawn_within(bins: Bins, chosen: np.ndarray, uniforms: np.ndarray) -> np.ndarray:
    """A number in each `chosen` bin, spread as the data are, from a uniform number for each."""
    rows, low, high = np.array([span for spans in bins.spans for span in spans]).T
    totals = np.array([sum(span.rows for span in spans) for spans in bins.spans])
    # A rank among all the training rows says which span a number falls in, and how far along.
    ranks = (totals.cumsum() - totals)[chosen] + uniforms * totals[chosen].astype(float)
    at = np.searchsorted(rows.cumsum(), ranks, side="right")
    numbers = high[at] - (rows.cumsum()[at] - ranks) / rows[at] * (high[at] - low[at])
    return rounded(bins, (numbers / bins.step).round() * bins.step if bins.step else numbers)


def rounded(bins: Bins, numbers: np.ndarray) -> np.ndarray:
    """The numbers rounded to the column's decimals. Adding 0 turns -0 into 0."""
    return numbers if bins.decimals is None else numbers.round(bins.decimals) + 0.0


def _cuts(counts: np.ndarray, parts: int) -> np.ndarray:
    """The bounds of about so many `parts` of equal count, as indices of the distinct values."""
    before, size = np.append(0, counts.cumsum()), max(FEWEST_ROWS, counts.sum() / parts)
    shared = np.flatnonzero(counts >= max(2 * FEWEST_ROWS, size / 2))  # each gets a part of its own
    cuts = {0, len(counts), *shared.tolist(), *(shared + 1).tolist()}
    for start, stop in pairwise(sorted(cuts)):
        pieces = max(1, round((before[stop] - before[start]) / size))
        goals = np.linspace(before[start], before[stop], pieces + 1)[1:-1]
        cuts.update(np.searchsorted(before[:-1] + counts / 2, goals).tolist())
    found = np.array(sorted(cuts))
    while len(sizes := np.diff(before[found])) > 1 and sizes.min() < FEWEST_ROWS:
        at = int(sizes.argmin())  # it joins its smaller neighbour
        joins_next = at == 0 or (at + 1 < len(sizes) and sizes[at + 1] < sizes[at - 1])
        found = np.delete(found, at + 1 if joins_next else at)
    return found


def _precision(distinct: np.ndarray) -> tuple[int | None, float]:
    """The decimals that the numbers need, and the largest step of which all are multiples."""
    noise = 2 * np.finfo(distinct.dtype if distinct.dtype.kind == "f" else float).eps
    for decimals in range(_MOST_DECIMALS + 1):
        scaled = distinct.astype(float) * 10**decimals
        if np.abs(scaled).max() < 2**53 and np.allclose(scaled, scaled.round(), noise, 0):
            return decimals, int(np.gcd.reduce(scaled.round().astype(np.int64))) / 10**decimals
    return None, 0.0
