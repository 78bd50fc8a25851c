"""What the figures are drawn from: checked data and samples."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks
from ..annealing.annealer import seconds_per_step
from ..annealing.samples import sample_from_modes
from ..data.dataset import Dataset
from ..data.summary import Summary
from ..runs.run import Run, model_and_summary

SAMPLES = 1000
_SAMPLING_SECONDS = 9.0
_CHAINS = 2000  # the most chains that sampling runs, for the estimate of its time

Data = ArrayLike | Dataset | None


def checked_data(run: Run, data: Data) -> Dataset | None:
    if not isinstance(run, Run):
        raise ValueError(f"run must come from train or load_run, not be a {type(run).__name__}")
    if data is None or isinstance(data, Dataset):
        return data
    return Dataset(run.model.as_units(data), units=run.model.visible, widths=run.model.widths)


def with_clusters(run: Run, data: Dataset | None) -> Summary | None:
    """Return the run's summary of its data if that has clusters and modes, else one of `data`."""
    kept = run._data
    if data is None or (kept and kept.clusters and kept.shows_modes):
        return kept
    return model_and_summary(run, data.some_rows())[1]


def model_rows(
    run: Run, data: Dataset | None, given: ArrayLike | None = None, seed: int = 0, threads: int = 1
) -> NDArray[np.uint8]:
    """Return the `given` samples, checked, or else new ones. A large model gets less burn-in."""
    if given is not None:
        units = checks.matrix("samples", run.model.as_units(given), run.model.visible)
        blocks = checks.binary_blocks("samples", units)
        return np.concatenate([block for _, block in blocks]).astype(np.uint8)
    burn_in = int(
        np.clip(_SAMPLING_SECONDS / _CHAINS / seconds_per_step(*run.model.weights.shape), 100, 1000)
    )
    summary, thin = with_clusters(run, data), max(3, burn_in // 100)
    return sample_from_modes(run.model, summary, SAMPLES, seed, burn_in, thin, threads=threads)[0]
