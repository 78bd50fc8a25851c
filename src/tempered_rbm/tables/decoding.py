"""From a model's visible units back to levels and numbers.

A column's `picks` are the numbers of its levels if it has levels, and otherwise its values.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..columns import Column, Columns
from ..kernels.randomness import Stream, stream_key, uniform_rows
from .bins import drawn_within, rounded
from .cells import Typed, text_of
from .choices import Choices
from .coding import Coded, encode
from .spelling import spelling
from .table import Table
from .wording import listed, quote


class Filling(NamedTuple):
    """What `impute` has found for one column."""

    place: int  # in the model
    column: Column
    at: int | None  # in the table, unless that lacks it
    gaps: np.ndarray  # for each row
    picks: np.ndarray  # for each gap
    chances: np.ndarray | None  # of each level in each row, if the column is to give way to them


def has_levels(column: Column) -> bool:
    """Whether the user sees levels there, and not numbers."""
    return bool(column.levels) and not column.bins


def fillings(coded: Coded, units: np.ndarray, probabilities: bool) -> Iterator[Filling]:
    """For each column that changes, from the `units` with a probability in each gap."""
    columns = coded.columns
    for place, (at, column) in enumerate(zip(coded.positions, columns.modelled, strict=True)):
        gaps, spread = coded.gaps_of(place), probabilities and has_levels(column)
        spread &= column.kind != "ticks" or at is None
        if not (gaps.any() or spread):
            continue
        chances = _chances(columns, place, units[gaps, _units_of(columns, place)])
        if column.bins:
            picks = rounded(column.bins, chances @ column.bins.means)
        elif column.levels:  # an unknown letter is a residue, and so no dash
            allowed = [column.kind != "letters" or level != "-" for level in column.levels]
            allowed[-1] &= not column.pooled
            picks = np.where(allowed, chances, -1).argmax(axis=1)
        else:
            picks = chances[:, 0].astype(np.float32) * np.float32(coded.full_scale)
        every = _chances(columns, place, units[:, _units_of(columns, place)]) if spread else None
        yield Filling(place, column, at, gaps, picks, every)


def drawn_picks(
    columns: Columns, units: np.ndarray, seed: int, held: Mapping[int, float]
) -> Iterator[np.ndarray]:
    """Each column's picks in drawn rows. Those `held` at a number, by their place, keep it."""
    key = stream_key(seed, Stream.BINARIZE)
    for place, column in enumerate(columns.modelled):
        own = units[:, _units_of(columns, place)]
        picks = _chances(columns, place, own).argmax(axis=1) if column.levels else own[:, 0]
        if place in held:
            picks = np.full(len(units), held[place])
        elif column.bins:
            picks = drawn_within(column.bins, picks, uniform_rows(key, place, 1, len(units))[0])
        yield picks


def given_row(columns: Columns, given: Mapping[Any, Any]) -> tuple[np.ndarray, dict[int, float]]:
    """One row of units in which only these cells are known, and the numbers among the cells."""
    cells: list[Any] = [None] * len(columns.modelled)
    for name, value in given.items():
        if columns.labels.count(label := spelling(str(name))) != 1:
            names = listed([*map(quote, columns.labels)])
            raise ValueError(f"given: {quote(name)} is not one of the model's columns, {names}")
        cells[columns.labels.index(label)] = value
    typed = [Typed(np.array([cell], object)) for cell in cells]
    table = Table([*typed], 1, "given", [*columns.labels])
    for each in typed:
        each.declared = None  # text from the command line may be a number
    coded = encode(table, columns, Choices(decimal="."), warn=False)
    for place in coded.unseen:
        choices = listed([quote(text_of(level)) for level in columns.levels[place] or (0, 1)])
        name, value = quote(columns.labels[place]), quote(cells[place])
        raise ValueError(f"given: {name} has the levels {choices}, not {value}")
    held = {}
    for place, column in enumerate(columns.modelled):
        if cells[place] is None and place in coded.found:  # an empty box would be a no
            coded.values = coded.values.astype(np.float32)
            coded.values[:, _units_of(columns, place)] = np.nan
        elif (
            column.bins and (numbers := coded.cells.numbers(place)) and not coded.gaps_of(place)[0]
        ):
            held[place] = float(numbers.values[0])
    return coded.values, held


def _units_of(columns: Columns, place: int) -> slice:
    return slice(columns.starts[place], columns.starts[place] + columns.sizes[place])


def _chances(columns: Columns, place: int, own: np.ndarray) -> np.ndarray:
    """Those of each level, from the column's own units. The first level may have no unit."""
    if columns.sizes[place] < len(columns.levels[place]):
        return np.column_stack([1 - own.sum(axis=1, dtype=np.result_type(own, np.float32)), own])
    return own
