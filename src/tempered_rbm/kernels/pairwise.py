"""Loops over all pairs of modes or of clusters. Rows are padded to whole tiles of 16 values."""

import numpy as np
from numpy.typing import NDArray

from .compiler import entry
from .elementary import log
from .layout import Doubles, Floats, Integers, floats
from .vectors import LANES, load, splat, total, where


def padded(*parts: NDArray[np.generic]) -> Floats:
    """Return the arrays side by side, with columns of zeros up to a multiple of 16."""
    units = sum(part.shape[1] for part in parts)
    out = floats(len(parts[0]), units + -units % LANES)
    np.concatenate(parts, axis=1, out=out[:, :units], casting="unsafe")
    return out


@entry
def find_representatives(odds: Floats, means: Floats, limit: float, out: Integers) -> None:
    """Write for each row the first earlier representative near it, or else the row's own index.

    A row is a distribution of independent units, and represents others if none is near it. Near
    means a symmetric Kullback-Leibler divergence below `limit`. No column's term is negative, so
    most pairs are told apart by their first few units.
    """
    for row in range(len(odds)):
        out[row] = row
        for other in range(row):
            if out[other] != other:
                continue
            terms = splat(0.0)
            for tile in range(odds.shape[1] // LANES):
                change = load(odds[row], tile) - load(odds[other], tile)
                terms += change * (load(means[row], tile) - load(means[other], tile))
                if tile & 3 == 3 and total(terms) >= 2 * limit:  # a tile may end inside a column
                    break
            if total(terms) < limit:
                out[row] = other
                break


@entry
def merged_log_likelihoods(
    sizes: Floats, counts: Floats, is_bit: Floats, one: int, others: Integers, out: Doubles
) -> None:
    """Write the mean log-likelihood of a row if cluster `one` were merged with each of `others`."""
    for at in range(len(others)):
        other, terms = others[at], splat(0.0)
        share = 1 / (sizes[one] + sizes[other])
        for tile in range(counts.shape[1] // LANES):
            on = (load(counts[one], tile) + load(counts[other], tile)) * share
            on = where(on < 1e-6, 1e-6, where(on < 1 - 1e-6, on, 1 - 1e-6))
            terms += on * log(on) + load(is_bit, tile) * (1.0 - on) * log(1.0 - on)
        out[at] = total(terms)
