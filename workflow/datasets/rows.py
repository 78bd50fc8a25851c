"""A data set's arrays as the library takes them.

Beside each split's rows, a user's table has `columns`, as JSON, and may have weights: those of
`SPLIT_weights` count in training and in scores, and those of `SPLIT_identity` in training alone.
Where rows stand for many, `SPLIT_weights` includes their `SPLIT_counts`. `SPLIT_unseen` marks
the cells whose level training never saw.
"""

from typing import Any

from tempered_rbm.columns import Columns
from tempered_rbm.data.dataset import TableRows

BESIDE_ROWS = ["train_weights", "validation_weights", "test_weights"]
BESIDE_ROWS += ["train_identity", "validation_identity", "train_counts", "validation_counts"]
BESIDE_ROWS += ["validation_unseen", "test_unseen"]


def to_learn_from(arrays: Any, split: str) -> Any:
    """`arrays` is a dictionary of them, or their HDF5 file. None if it lacks the split."""
    if split not in arrays:
        return None
    rows = arrays["probabilities" if split == "train" and "probabilities" in arrays else split][()]
    if "columns" not in arrays:
        return rows
    weights = arrays.get(f"{split}_weights", arrays.get(f"{split}_identity"))
    weights = None if weights is None else weights[()]
    if (counts := arrays.get(f"{split}_counts")) is not None:
        counts = counts[()]
        weights = weights / counts.clip(1)
    return TableRows(rows, split, columns_in(arrays), weights, counts)


def columns_in(arrays: Any) -> Columns:
    return Columns.from_json(arrays["columns"][()].tobytes())
