"""The 32 images of whole rows or whole columns of 4 × 4 pixels, with the two plain ones twice."""

from typing import Any

import numpy as np

from workflow.datasets import synthetic


def visible(options: dict[str, Any]) -> int:
    return synthetic.SIDE**2


def generate(options: dict[str, Any]) -> tuple[dict[str, np.ndarray], float]:
    side, lines = synthetic.SIDE, synthetic.all_states(synthetic.SIDE)
    rows = np.concatenate([np.repeat(lines, side, axis=1), np.tile(lines, side)])
    return {"train": rows}, synthetic.empirical_log_likelihood(rows)
