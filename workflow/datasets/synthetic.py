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


def empirical_log_likelihood(rows: np.ndarray) -> float:
    """The mean log-likelihood of the rows under their own frequencies, which no model beats."""
    shares = np.unique(rows, axis=0, return_counts=True)[1] / len(rows)
    return float(shares @ np.log(shares))


def all_states(bits: int) -> np.ndarray:
    return np.array(list(itertools.product((0, 1), repeat=bits)), dtype=np.uint8)
