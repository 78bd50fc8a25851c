"""Columns without levels: bits, spins, probabilities or grey levels."""

from collections.abc import Callable, Sequence

import numpy as np

from ..checks import is_binary
from ..data import binarize as draw_bits
from .cells import bit
from .table import Table, row_blocks

WHITE = 255


def are_spins(table: Table, columns: Sequence[int]) -> bool:
    low, high, whole = (part[columns] for part in table.ranges)
    in_range = (low == -1).any() and not ((low < -1) | (high > 1)).any() and whole.all()
    return bool(in_range and table.numbers(columns).all())


def unit_values(
    table: Table, columns: list[int], binarize: str | None, full_scale: float | None, seed: int
) -> tuple[np.ndarray, float]:
    """One byte a cell, or four with probabilities or gaps, and the value that stood for "on"."""
    values = _numbers(table, columns)
    low, high = np.fmin.reduce(values, None), np.fmax.reduce(values, None)

    def first(test: Callable[[np.ndarray], np.ndarray]) -> str:
        at = int(test(values[int(test(values).any(axis=1).argmax())]).argmax())
        return table.cell(columns[at], test(values[:, at]))

    if low < 0 and not (table.is_numeric[columns].all() and are_spins(table, columns)):
        raise ValueError(
            f"{first(lambda x: x < 0)}; negative values are read only as spins, where every cell "
            "is -1 or 1"
        )
    scale = (full_scale or WHITE) if high > 1 else 1
    if high > 1 and binarize is None:
        advice = "; if all columns are grey levels, use --binarize threshold or --binarize sample"
        if not full_scale and not WHITE / 2 <= high <= WHITE:
            advice += ", and --full-scale for a fully lit pixel"
        advice += ". Train with --categorical for columns whose values are levels"
        raise ValueError(f"{first(lambda x: x > 1)}, outside [0, 1]{advice * table.is_file}")
    if high > scale:
        raise ValueError(
            f"{first(lambda x: x > scale)}, above the full scale of {scale:g}; give the value of a "
            "fully lit pixel with --full-scale, or leave out a column that is not data with "
            "--drop-columns"
        )
    if full_scale is None and 1 < high < WHITE / 2:
        raise ValueError(
            f"the largest value is {high:g}, so these may not be grey levels 0-255; give the value "
            f"of a fully lit pixel, as in --full-scale {high:g} or --full-scale 255"
        )
    if scale == 1 and values.dtype == np.uint8:
        return values, scale
    if scale == 1 and all(is_binary(values[rows]) for rows in row_blocks(*values.shape)):
        table.notes += ["read spins -1 and 1 as 0 and 1"] if low < 0 else []
        return as_bits(values, lambda block, _: block > 0), scale
    if binarize is None:
        table.notes.append("the values are probabilities")
        return values.astype(np.float32, copy=False), scale
    if binarize == "threshold":
        table.notes.append(f"binarized: 1 where the value is above {scale / 2:g}")
        return as_bits(values, lambda block, _: block > scale / 2), scale

    def draw(block: np.ndarray, first_row: int) -> np.ndarray:
        return draw_bits((block.astype(np.float64) / scale).astype(np.float32), seed, first_row)

    chance = "value" if scale == 1 else f"value / {scale:g}"
    table.notes.append(f"binarized: one draw with seed {seed}, 1 with probability {chance}")
    return as_bits(values, draw), scale


def _numbers(table: Table, columns: list[int]) -> np.ndarray:
    """A word such as "yes" is the bit that it spells."""
    if (is_numeric := table.is_numeric[columns]).all():
        return table.numbers(columns)
    values = np.empty((table.rows, len(columns)), np.float32)
    values[:, is_numeric] = table.numbers(np.array(columns)[is_numeric].tolist())
    for place in np.flatnonzero(~is_numeric):
        tally = table.tally(at := columns[place])
        spelt = [bit(found) if isinstance(found, str) else found for found in tally.meanings]
        words = [bool(found) and n is None for found, n in zip(tally.meanings, spelt, strict=True)]
        if any(words):
            raise ValueError(
                f"{table.cell(at, tally.mapped(words, '?'))}, but the column holds numbers; "
                f"correct it, or train with {table.option('categorical', [at])}"
            )
        values[:, place] = tally.mapped([np.nan if n is None else n for n in spelt])
    return values


def as_bits(values: np.ndarray, convert: Callable[[np.ndarray, int], np.ndarray]) -> np.ndarray:
    """Block by block, as bits. Gaps stay."""
    has_gaps = np.isnan(values.min())
    bits = np.empty(values.shape, np.float32 if has_gaps else np.uint8)
    for rows in row_blocks(*values.shape):
        bits[rows] = convert(np.nan_to_num(values[rows]), rows.start)
        if has_gaps:
            bits[rows][np.isnan(values[rows])] = np.nan
    return bits
