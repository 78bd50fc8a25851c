"""Training rows with their gaps (missing cells). This file draws and shuffles rows from a seed."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks, visible
from ..kernels.randomness import Key, Stream, fill_shuffled, stream_key, uniform_rows


def binarize(probabilities: ArrayLike, seed: int = 0, first_row: int = 0) -> NDArray[np.uint8]:
    """Draw 0/1 rows from (rows, units) probabilities, with the same bits on every machine.

    A part of a data set, with the number of its `first_row`, is drawn as it would be in the whole.
    """
    array = checks.matrix("probabilities", probabilities)
    key = stream_key(checks.whole("seed", seed, 0, checks.MAX_SEED), Stream.BINARIZE)
    first_row = checks.whole("first_row", first_row, 0)
    out = np.empty(array.shape, np.uint8)
    for rows, block in checks.unit_blocks("probabilities", array):
        out[rows] = draw_rows(block, key, first_row + rows.start)
    return out


def permutation(n: int, seed: int = 0) -> NDArray[np.int64]:
    """range(n) in a random order that is the same on every machine."""
    key = stream_key(checks.whole("seed", seed, 0, checks.MAX_SEED), Stream.ORDER)
    return shuffled(key, checks.whole("n", n), 0, n)


def shuffled(key: Key, rows: int, start: int, count: int) -> NDArray[np.int64]:
    """Return `count` entries, from `start`, of an endless stream of permutations of range(rows)."""
    out = np.empty(count, np.int64)
    fill_shuffled(key, rows, start, out)
    return out


def draw_rows(
    probabilities: NDArray[Any], key: Key, first_row: int, widths: visible.Widths | None = None
) -> NDArray[np.bool_]:
    uniforms = uniform_rows(key, first_row, *probabilities.shape)
    means = probabilities.astype(np.float32, copy=False)
    return uniforms < means if widths is None else visible.draw(means, uniforms, widths)
