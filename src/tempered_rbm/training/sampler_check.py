"""Tests a sampler against exact probabilities, on a model with two modes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import checks
from ..data.dataset import Dataset
from ..engine.loop import Loop
from ..exact import exact_log_z
from ..model import RBM
from ..samplers import PTEE, Sampler
from ..samplers.identity import checked

# Nearly all off or, more often, nearly all on. Gibbs steps cross between the two modes
# every few dozen moves, so an exact sampler passes even if it mixes no better than PCD.
_MODEL = RBM(np.full((4, 3), 2.2), [-3.0, -3.3, -3.4, -3.2], [-4.0, -4.6, -4.3])
_STATES = (np.arange(16)[:, None] >> np.arange(4) & 1).astype(np.uint8)
_REPLICAS, _CHAINS, _BURN_IN, _MOVES = 16, 100, 200, 300
_CRITICAL = 6.5  # Student's t with 15 degrees of freedom exceeds it once in 100,000


def check_sampler(sampler: Sampler | Callable[..., Any], seed: int = 0) -> float:
    """Check that a sampler, or a pairing rule, draws from the model. It takes a few seconds.

    Independent copies of it sample a 4 × 3 model with two modes, and the share of each visible
    state is tested against enumeration. A valid sampler fails about once in 5,000 seeds. As in
    `sample`, a step's `batch` is the last samples, so the bias that CD takes from data is not seen.

    Parameters
    ----------
    sampler : any sampler, or a pairing rule, which is then tried on a ladder with three rings.

    Returns
    -------
    The total variation distance between the samples and the model.

    Raises
    ------
    AssertionError
        If the sampler is biased, or mixes too slowly to forget its start.
    """
    name = getattr(sampler, "__name__", type(sampler).__name__)
    if callable(sampler) and not isinstance(sampler, type | Sampler):
        sampler = PTEE(5, 3, pairing=sampler)
    seeds = np.random.SeedSequence(checks.whole("seed", seed, 0)).generate_state(_REPLICAS)
    shares = np.array([_shares(checked(sampler), int(each)) for each in seeds])
    exact = np.exp(-_MODEL.free_energy(_STATES) - exact_log_z(_MODEL))
    found = shares.mean(axis=0)
    distance = float(np.abs(found - exact).sum() / 2)
    least_variance = exact * (1 - exact) / (_CHAINS * _MOVES)  # that of independent draws
    errors = np.sqrt(np.maximum(shares.var(axis=0, ddof=1), least_variance) / _REPLICAS)
    # A sampler so erratic that its own spread would hide a gross error fails too.
    excess = np.abs(found - exact) / np.minimum(_CRITICAL * errors, 0.05)
    if excess[worst := excess.argmax()] > 1:
        raise AssertionError(
            f"{name} does not sample the model: the state {_STATES[worst]} has a share of "
            f"{found[worst]:.4f} ± {errors[worst]:.4f}, where enumeration gives {exact[worst]:.4f} "
            f"(total variation {distance:.3f}); it is biased, or mixes very slowly"
        )
    return distance


def _shares(sampler: Sampler, seed: int) -> np.ndarray:
    """The share of each visible state among the samples of one copy of the sampler."""
    loop = Loop(_MODEL, sampler, _CHAINS, seed, Dataset(_STATES[:6]))
    loop.move(_BURN_IN)
    loop.sampler.freeze()
    counts = np.zeros(len(_STATES))
    for _ in range(_MOVES):
        loop.move(loop.updates + 1)
        counts += np.bincount(loop.sampler.samples() @ [1, 2, 4, 8], minlength=len(_STATES))
    return counts / counts.sum()
