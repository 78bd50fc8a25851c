"""Columns without levels: bits, spins, probabilities or grey levels."""

from collections.abc import Callable, Sequence

import numpy as np

from ..checks import is_binary
from ..data import binarize
from .choices import Choices
from .table import row_blocks
from .values import FEW_VALUES, Values

WHITE = 255
_SMALLEST_IMAGE, _SMALLEST_NAMED_IMAGE = 9, 64  # pixels


def are_spins(values: Values, columns: Sequence[int]) -> bool:
    """Whether every cell of these columns is -1 or 1."""
    low, high, whole = (part[[*columns]] for part in values.ranges)
    in_range = (low == -1).any() and not ((low < -1) | (high > 1)).any() and whole.all()
    return bool(in_range and (matrix := values.matrix(columns)) is not None and matrix.all())


def grey_columns(values: Values, numeric: list[int], choices: Choices) -> list[int]:
    """All these columns if they are the pixels of an image, whose ranges are alike. Else none."""
    table = values.table
    if choices.full_scale or len(table.row_shape) > 1 or not numeric:
        return numeric
    low, high = values.ranges.low[numeric], values.ranges.high[numeric]
    is_bright = high > (1 if choices.binarize else max(FEW_VALUES, high.max() / 2))
    is_dim = (low < high) & ~is_bright  # a constant column, as at a border, is neither
    if is_bright.sum() <= max(is_dim.sum(), min(2, len(numeric) / 2)):
        return []
    names = [table.name(at).lower() for at in numeric]
    own_names = [name for name in names if name and not (name.isdigit() or "pix" in name)]
    smallest = _SMALLEST_NAMED_IMAGE if len(own_names) > len(names) / 2 else _SMALLEST_IMAGE
    are_dark_at_times = np.median(low) <= high.max() / 4 and low.min() >= 0
    return numeric if choices.binarize or (len(numeric) >= smallest and are_dark_at_times) else []


def unit_values(
    values: Values, columns: list[int], matrix: np.ndarray, choices: Choices
) -> tuple[np.ndarray, float]:
    """The `matrix` of these columns as units, and the value that stood for "on".

    They take a byte a cell, or four with probabilities or gaps.
    """
    table, method, full_scale = values.table, choices.binarize, choices.full_scale
    low, high = np.fmin.reduce(matrix, None), np.fmax.reduce(matrix, None)

    def cell_with(value: float) -> str:
        index = int((matrix == value).argmax()) % len(columns)
        return table.cell(columns[index], matrix[:, index] == value)

    as_numbers = f"If the columns are measurements, train with {table.setting('numeric', 'all')}"
    if low < 0 and not are_spins(values, columns):
        raise ValueError(
            f"{cell_with(low)}; negative values are read only as spins, where every cell is -1 or "
            f"1. {as_numbers}"
        )
    scale = (full_scale or WHITE) if high > 1 else 1
    needs = ["--binarize threshold or --binarize sample"] if high > 1 and not method else []
    if high > scale or (not full_scale and 1 < high < WHITE / 2):
        needs.append(f"the value of a fully lit pixel, as in --full-scale {high:g}")
    if needs:
        advice = f"give {', and '.join(needs)}" if table.has_flags else "scale them to [0, 1]"
        raise ValueError(
            f"{cell_with(high)}, the largest value; if the columns are grey levels, {advice}. "
            f"Drop any column that is not data. {as_numbers}"
        )
    if scale == 1 and matrix.dtype == np.uint8:
        return np.ascontiguousarray(matrix), scale
    if scale == 1 and all(is_binary(matrix[rows]) for rows in row_blocks(*matrix.shape)):
        if low < 0:
            table.notes.append("read spins -1 and 1 as 0 and 1")
        return _as_bits(matrix, lambda block, _: block > 0), scale
    if method is None:
        table.notes.append("the values are probabilities")
        return np.ascontiguousarray(matrix, np.float32), scale
    if method == "threshold":
        table.notes.append(f"binarized: 1 where the value is above {scale / 2:g}")
        return _as_bits(matrix, lambda block, _: block > scale / 2), scale

    def draw(block: np.ndarray, first_row: int) -> np.ndarray:
        chances = block.astype(np.float32).astype(np.float64) / scale
        return binarize(chances.astype(np.float32), choices.seed, first_row)

    chance = "value" if scale == 1 else f"value / {scale:g}"
    table.notes.append(f"binarized: one draw with seed {choices.seed}, 1 with probability {chance}")
    return _as_bits(matrix, draw), scale


def drawn_once(units: np.ndarray, seed: int, first_row: int = 0) -> np.ndarray:
    """The units with a bit drawn from each probability. Gaps stay as they are."""
    if units.dtype.kind != "f":
        return units
    return _as_bits(units, lambda block, start: binarize(block, seed, first_row + start))


def _as_bits(matrix: np.ndarray, convert: Callable[[np.ndarray, int], np.ndarray]) -> np.ndarray:
    """The matrix as bits, with NaN for gaps. `convert` takes a block and its first row's index."""
    has_gaps = np.isnan(matrix.min())
    bits = np.empty(matrix.shape, np.float32 if has_gaps else np.uint8)
    for rows in row_blocks(*matrix.shape):
        bits[rows] = convert(np.nan_to_num(matrix[rows]), rows.start)
        if has_gaps:
            bits[rows][np.isnan(matrix[rows])] = np.nan
    return bits
