"""Tables in the user's terms: what their columns are, and their coding as visible units.

These are the doors of the public functions. pandas is loaded only when a table comes through.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ..model import RBM
from ..visible import with_implied
from .columns import Columns

if TYPE_CHECKING:
    from .coding import Coded


def is_frame(data: Any) -> bool:
    return hasattr(data, "iloc") and hasattr(data, "columns")


def columns_of(model: RBM) -> Columns:
    return model.columns or Columns.of_bits(model.visible)


def coded(model: RBM, data: Any) -> "Coded | None":
    """A table as the model's units. None for an array, which holds units already."""
    return columns_of(model).coded(data) if is_frame(data) or model.columns else None


def as_units(model: RBM, data: Any) -> Any:
    units = table.values if (table := coded(model, data)) else data
    is_matrix = type(units) is np.ndarray and units.shape[1:] == (model.visible,)
    return with_implied(units, model.widths) if is_matrix and units.dtype.kind == "f" else units


def given_units(model: RBM, given: Any) -> Any:
    """One row of units, with NaN for those to draw, from some columns' names and values."""
    if is_frame(given) and len(given) != 1:
        raise ValueError(f"given must be one row, not {len(given)}")
    if is_frame(given) or hasattr(given, "iloc"):
        row = given.astype(object).iloc[0] if is_frame(given) else given
        given = dict(row.drop([*columns_of(model).ids], errors="ignore"))
        if not columns_of(model).names:
            given = [*given.values()]
    if not isinstance(given, Mapping):
        return as_units(model, np.ma.atleast_2d(given))
    from .coding import encode_some

    return encode_some(columns_of(model), given)


def in_own_terms(model: RBM, units: np.ndarray) -> Any:
    """Drawn rows: a DataFrame if the model's columns have names or levels."""
    if not model.columns or not (model.columns.names or any(model.columns.levels)):
        return units
    from .decoding import rows_as_frame

    return rows_as_frame(model.columns, units)


def by_row(data: Any, values: np.ndarray, name: str) -> Any:
    """A result for each row, with the index of `data` if that is a DataFrame."""
    if not is_frame(data):
        return values
    import pandas as pd

    if values.ndim == 1:
        return pd.Series(values, data.index, name=name)
    return pd.DataFrame(values, data.index, [f"{name}_{at + 1}" for at in range(values.shape[1])])
