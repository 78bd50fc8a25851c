"""Eight bits, the same bits rotated by -1, 0 or 1 places, and the shift as one of three."""

from typing import Any

import numpy as np

from workflow.datasets import synthetic


def visible(options: dict[str, Any]) -> int:
    return 8 + 8 + 3


def generate(options: dict[str, Any]) -> tuple[dict[str, np.ndarray], float]:
    bits, labels = synthetic.all_states(8), np.eye(3, dtype=np.uint8)
    shifted = [np.roll(bits, shift, axis=1) for shift in (-1, 0, 1)]
    rows = np.hstack([np.tile(bits, (3, 1)), np.vstack(shifted), labels.repeat(len(bits), axis=0)])
    return {"train": rows}, synthetic.empirical_log_likelihood(rows)
