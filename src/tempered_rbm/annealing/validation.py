"""Scores held-out rows while a model trains."""

import numpy as np

from ..data import Dataset
from ..exact import exact_log_z, is_enumerable
from ..model import RBM
from ..runs.run import Score
from .annealer import seconds_a_step
from .reference import SCOUT_STEPS, SCOUTS, anneal_forwards, fit_reference

_RUNS = 100
_EXACT_TERMS = 2**27  # about a tenth of a second
_FIXED_SECONDS, _SHARE_OF_TRAINING = 0.4, 0.1
_MOST_STEPS = 14_500


class Validator:
    """`gibbs_steps` is what training takes between two scores. It sets the effort of AIS."""

    def __init__(self, rows: Dataset, data: Dataset, gibbs_steps: int, threads: int) -> None:
        self._rows, self._data, self._gibbs_steps, self._threads = rows, data, gibbs_steps, threads

    def __call__(self, model: RBM, update: int) -> Score:
        blocks = self._rows.binary_blocks()
        score = -float(np.concatenate([model.free_energy(block) for block in blocks]).mean())
        if is_enumerable(model, _EXACT_TERMS):
            return Score(update, *[score - exact_log_z(model)] * 3)
        fixed = min(_FIXED_SECONDS / seconds_a_step(model), self._gibbs_steps / 2)
        allowed = fixed + _SHARE_OF_TRAINING * self._gibbs_steps
        scouting = int(np.clip(allowed / 2 / (1.5 * SCOUTS), 20, SCOUT_STEPS))
        steps = int(np.clip(allowed / 2 / _RUNS, 100, _MOST_STEPS))
        reference = fit_reference(model, self._data, scouting)
        # One seed for every score, so that their errors differ little.
        log_z, _ = anneal_forwards(
            model, reference, steps, runs=_RUNS, seed=5, threads=self._threads
        )
        return Score(update, score - log_z.log_z, score - log_z.high, score - log_z.low)
