"""Checks of users' arguments, which raise a ValueError that names the argument and the cause."""

import math
from collections.abc import Collection, Iterable, Iterator
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .visible import firsts

MAX_SEED = 2**64 - 1
MAX_THREADS = 256
MAX_WORKING_CELLS = 2**31  # of weights, of snapshots, or of all chains' units: 8 GB of float32
_CELLS_AT_ONCE = 2**20


def whole(name: str, value: Any, lowest: int = 1, highest: int = 2**53) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    number = int(value)
    if number < lowest:
        raise ValueError(f"{name} must be at least {lowest}, not {number}")
    if number > highest:
        raise ValueError(f"{name} must be at most {highest:,}, not {number:,}")
    return number


def finite(name: str, value: Any, lowest: float = -math.inf, highest: float = math.inf) -> float:
    number: Any = value if isinstance(value, Real) and not isinstance(value, bool) else math.nan
    if not -math.inf < number < math.inf or abs(int(number)) > 10**308:
        raise ValueError(f"{name} must be a finite number, not {value!r}")
    if float(value) < lowest:
        raise ValueError(f"{name} must be at least {lowest:g}, not {value}")
    if float(value) > highest:
        raise ValueError(f"{name} must be at most {highest:g}, not {value}")
    return float(value)


def numbers(name: str, values: Any) -> tuple[float, ...]:
    if not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a list of numbers, not {values!r}")
    return tuple(finite(f"{name}[{at}]", value) for at, value in enumerate(values))


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def widths(values: Any, units: int) -> tuple[int, ...]:
    """Return the number of units of each column as a tuple. None means that all are bits."""
    if values is None:
        return (1,) * units
    array = np.asarray(values)
    if array.ndim != 1 or array.dtype.kind not in "iu" or (array < 1).any():
        raise ValueError(f"widths must be a list of whole numbers from 1 up, not {values!r}")
    if array.sum() != units:
        raise ValueError(f"widths add up to {array.sum()}, but there are {units} visible units")
    return tuple(array.tolist())


def row_weights(values: Any, rows: int, name: str = "weights") -> NDArray[np.float64]:
    try:
        array = np.array(values, np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be numbers: {error}") from None
    if array.shape != (rows,):
        raise ValueError(f"{name} must have shape ({rows},), one for each row, not {array.shape}")
    if len(wrong := np.flatnonzero(~(np.isfinite(array) & (array >= 0)))):
        raise ValueError(f"{name}[{wrong[0]}] is {array[wrong[0]]}; it must be finite, from 0 up")
    if not array.any():
        raise ValueError(f"{name} are all 0, which leaves no row")
    return array


def fits_in_memory(what: str, cells: int) -> None:
    if cells > MAX_WORKING_CELLS:
        raise ValueError(f"{what} would take {cells:,} numbers; the limit is {MAX_WORKING_CELLS:,}")


def matrix(name: str, data: Any, columns: int | None = None) -> Any:
    """Return `data` as a numeric (rows, columns) array, uncopied. A sparse matrix stays sparse."""
    if np.ma.is_masked(data):
        raise ValueError(f"{name} has masked values; fill them in or drop their rows")
    try:
        array = data.tocsr() if hasattr(data, "tocsr") else np.asarray(data)
        if array.dtype == object:  # a DataFrame of mixed column types
            array = array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not {array.dtype}")
    if array.ndim != 2 or 0 in array.shape:
        raise ValueError(f"{name} must have shape (rows, units), neither 0, not {array.shape}")
    if columns is not None and array.shape[1] != columns:
        raise ValueError(f"{name} has {array.shape[1]} columns, but the model has {columns} units")
    return array


def dense(rows: Any) -> NDArray[Any]:
    return rows.toarray() if hasattr(rows, "toarray") else rows


def row_blocks(array: Any, width: int = 0) -> Iterator[tuple[slice, NDArray[Any]]]:
    """Yield the result of `matrix` as dense blocks of rows, each with the slice that it came from.

    If the caller makes wider rows from a block, it gives their `width`, and gets fewer at once.
    """
    size = max(1, _CELLS_AT_ONCE // max(array.shape[1], width))
    for start in range(0, array.shape[0], size):
        block = dense(array[start : start + size])
        yield slice(start, start + len(block)), block


def unit_blocks(
    name: str, array: Any, width: int = 0, widths: tuple[int, ...] = (), gaps: bool = False
) -> Iterator[tuple[slice, NDArray[Any]]]:
    """Yield `row_blocks`, checking that their values lie in [0, 1] and fit the groups in `widths`.

    NaN is allowed only if `gaps` is true.
    """
    for rows, block in row_blocks(array, width):
        if not (block.min() >= 0 and block.max() <= 1):  # NaN fails both
            wrong = (block < 0) | (block > 1) | (np.isnan(block) & (not gaps))
            for row, column in np.argwhere(wrong)[:1]:
                value = block[row, column]
                cause = "NaN" if np.isnan(value) else f"{value}, outside [0, 1]"
                raise ValueError(
                    f"{name}[{rows.start + row}, {column}] is {cause}; values must be 0, 1 or "
                    "probabilities"
                )
        if 0 < len(widths) < array.shape[1]:
            whole_groups(name, block, widths, rows.start)
        yield rows, block


def whole_groups(name: str, block: NDArray[Any], widths: tuple[int, ...], start: int = 0) -> None:
    """Check that in each row every group of units either sums to 1 or is a gap throughout."""
    sums = np.add.reduceat(block, firsts(widths), axis=1, dtype=np.float32)
    broken = np.abs(sums - 1) > 1e-3
    if np.isnan(sums).any():
        broken |= np.isnan(sums) & ~np.logical_and.reduceat(np.isnan(block), firsts(widths), axis=1)
    for row, column in np.argwhere(broken & np.greater(widths, 1))[:1]:
        first, on = firsts(widths)[column], sums[row, column]
        found = "a gap in only some" if np.isnan(on) else f"{on:g} on"
        raise ValueError(
            f"{name}[{start + row}] has {found} of the units {first} to "
            f"{first + widths[column] - 1}, which are one categorical column: exactly one is on, "
            "or all are gaps. If auto grouped these bits and should not have, train with "
            "one_hot=False (--no-one-hot)"
        )


def binary_blocks(name: str, array: Any, **rules: Any) -> Iterator[tuple[slice, NDArray[Any]]]:
    """Yield `unit_blocks`, and also refuse values that lie strictly between 0 and 1."""
    for rows, block in unit_blocks(name, array, **rules):
        if not is_binary(block):
            row, column = np.argwhere((block > 0) & (block < 1))[0]
            raise ValueError(
                f"{name}[{rows.start + row}, {column}] is {block[row, column]}, but only rows of "
                "0 and 1 have a likelihood; draw them with tempered_rbm.data.binarize"
            )
        yield rows, block


def is_binary(unit_block: NDArray[Any]) -> bool:
    return unit_block.dtype.kind != "f" or not ((unit_block > 0) & (unit_block < 1)).any()
