"""The paper's toy set: four 4 × 4 modes with flipped pixels."""

from typing import Any

import numpy as np

from workflow.datasets import synthetic


def visible(options: dict[str, Any]) -> int:
    return synthetic.SIDE**2


def generate(options: dict[str, Any]) -> tuple[dict[str, np.ndarray], float]:
    rows = synthetic.toy(options["flip"], options.get("rows", 10_000), options.get("seed", 0))
    return {"train": rows}, synthetic.toy_log_likelihood(rows, options["flip"])
