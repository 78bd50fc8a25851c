"""What the figures are drawn from: checked data, samples, and what a run knows of its columns."""

import math
from collections.abc import Sequence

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


def image_shape(run: Run, given: Sequence[int] | None) -> tuple[int, ...] | None:
    """Return (height, width), perhaps with three channels first or last, or None if no image."""
    units = run.model.visible
    if given is not None:
        sizes = [checks.whole("a size in shape", size) for size in given]
        if math.prod(sizes) != units:
            raise ValueError(f"shape {tuple(sizes)} does not hold the model's {units:,} units")
        return _as_image(sizes)
    if run.model.has_groups:
        return None
    record = run.metadata.get("command_line")  # only the command `train` records a shape
    recorded = (record.get("row_shape") if isinstance(record, dict) else None) or []
    side = math.isqrt(units)
    shape = _as_image(recorded) if math.prod(recorded) == units else None
    return shape or (_as_image([side, side]) if side**2 == units else None)


def _as_image(sizes: Sequence[int]) -> tuple[int, ...] | None:
    shape = tuple(size for size in sizes if size > 1)
    return shape if len(shape) == 2 or (len(shape) == 3 and 3 in shape[::2]) else None
