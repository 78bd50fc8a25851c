"""The hidden units as features of each row."""

from typing import Any

from numpy.typing import ArrayLike

from .model import RBM
from .runs.run import Run, model_and_summary
from .tables import as_units, by_row


def transform(model: RBM | Run, data: ArrayLike) -> Any:
    """p(h = 1 | v) for each row. A DataFrame is matched by name, and gives one with its index.

    Examples
    --------
    >>> transform(RBM([[0.0]], [0.0], [0.0]), [[1]])
    array([[0.5]])
    """
    model, _ = model_and_summary(model, None)
    return by_row(data, model.hidden_probabilities(as_units(model, data)), "hidden")
