"""A data set's arrays as the library takes them.

Beside each split's rows, a user's table has `columns`, as JSON, and may have weights: those of
`SPLIT_weights` count in training and in scores, and those of `SPLIT_identity` in training alone.
"""

from typing import Any

from tempered_rbm.columns import Columns
from tempered_rbm.data import TableRows

WEIGHTS = ["train_weights", "validation_weights", "test_weights"]
WEIGHTS += ["train_identity", "validation_identity"]


def to_learn_from(arrays: Any, split: str) -> Any:
    """`arrays` is a dictionary of them, or their HDF5 file. None if it lacks the split."""
    if split not in arrays:
        return None
    rows = arrays["probabilities" if split == "train" and "probabilities" in arrays else split][()]
    if "columns" not in arrays:
        return rows
    weights = arrays.get(f"{split}_weights", arrays.get(f"{split}_identity"))
    return TableRows(rows, split, columns_in(arrays), None if weights is None else weights[()])


def columns_in(arrays: Any) -> Columns:
    return Columns.from_json(arrays["columns"][()].tobytes())
