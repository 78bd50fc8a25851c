"""The small data sets whose generating distribution is known."""

import itertools
import math

import numpy as np

from tempered_rbm.data import binarize, permutation

SIDE = 4
_LEFT_HALF = np.tile(np.arange(SIDE) < SIDE // 2, SIDE)
# All off, all on, left half on, right half on (Desjardins et al. 2010, Fig. 4).
TOY_MODES = np.array([np.zeros(SIDE**2), np.ones(SIDE**2), _LEFT_HALF, ~_LEFT_HALF], dtype=np.uint8)


def toy(flip: float, rows: int, seed: int) -> np.ndarray:
    """Equally many copies of each mode, in random order, each pixel flipped with `flip`."""
    clean = TOY_MODES[permutation(rows, seed) % len(TOY_MODES)]
    return clean ^ binarize(np.full(clean.shape, flip), seed)


def toy_log_likelihood(images: np.ndarray, flip: float) -> float:
    """The mean log-probability of `images` under the distribution that made them."""
    flips = (images[:, None, :] != TOY_MODES).sum(axis=2)
    by_mode = flips * math.log(flip) + (SIDE**2 - flips) * math.log1p(-flip)
    return float(np.logaddexp.reduce(by_mode, axis=1).mean() - math.log(len(TOY_MODES)))


def bars_and_stripes() -> np.ndarray:
    """Every image of whole rows and every one of whole columns; the two plain ones twice."""
    lines = _all_states(SIDE)
    return np.concatenate([np.repeat(lines, SIDE, axis=1), np.tile(lines, SIDE)])


def shifter() -> np.ndarray:
    """Eight bits, the same bits rotated by -1, 0 or 1 places, and the shift as one of three."""
    bits = _all_states(8)
    labels = np.eye(3, dtype=np.uint8)
    return np.block(
        [
            [bits, np.roll(bits, shift, axis=1), np.tile(label, (len(bits), 1))]
            for shift, label in zip((-1, 0, 1), labels, strict=True)
        ]
    )


def empirical_log_likelihood(rows: np.ndarray) -> float:
    """The mean log-likelihood of the rows under their own frequencies, which no model beats."""
    shares = np.unique(rows, axis=0, return_counts=True)[1] / len(rows)
    return float(shares @ np.log(shares))


def _all_states(bits: int) -> np.ndarray:
    return np.array(list(itertools.product((0, 1), repeat=bits)), dtype=np.uint8)
