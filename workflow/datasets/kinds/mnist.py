"""MNIST's training images, or so many of each digit, with held-out images."""

from typing import Any

import numpy as np

from workflow.datasets import mnist

KEYS = {
    "per_class": {"type": "integer", "minimum": 1, "maximum": 5421},
    "validation": {"type": "integer", "minimum": 1, "maximum": 59_999},
    "binarize": {"enum": ["sample", "threshold", "resample"]},
    "seed": {"$ref": "#/$defs/whole"},
}
REQUIRED = ()


def visible(options: dict[str, Any]) -> int:
    return 784


def megabytes(options: dict[str, Any]) -> int:
    return 500 if options.get("binarize") == "resample" else 0


def generate(options: dict[str, Any]) -> tuple[dict[str, np.ndarray], float]:
    per_class, validation = options.get("per_class"), options.get("validation", 0)
    how, seed = options.get("binarize", "sample"), options.get("seed", 0)
    return mnist.split(per_class, validation, how, seed), np.nan
