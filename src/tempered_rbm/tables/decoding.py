"""From a model's visible units back to levels and numbers.

A column's `picks` are the numbers of its levels if it has levels, and otherwise its values.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..columns import Column, Columns
from ..kernels.randomness import Stream, stream_key, uniform_rows
from .bins import drawn_within, rounded
from .cells import Typed, text_of
from .choices import Choices
from .coding import Coded
from .spelling import spelling
from .table import Table
from .values import Values
from .wording import listed, quote

T = TypeVar("T")


class Filling(NamedTuple):
    """What `impute` has found for one column."""

    place: int  # in the model
    column: Column
    at: int | None  # its position in the table, or None if the table lacks it
    gaps: np.ndarray  # whether each row has a gap here
    picks: np.ndarray  # what fills each gap
    probabilities: np.ndarray | None  # (rows, levels), if these are to replace the column


def has_levels(column: Column) -> bool:
    """Whether the user sees levels there, and not numbers."""
    return bool(column.levels) and not column.bins


def fillings(coded: Coded, units: np.ndarray, probabilities: bool) -> Iterator[Filling]:
    """The filling of each column that changes, from `units` that have a probability in each gap."""
    columns = coded.columns
    for place, (at, column) in enumerate(zip(coded.positions, columns.modelled, strict=True)):
        gaps, own = coded.gaps_of(place), units[:, columns.units_of(place)]
        is_answered_box = column.kind == "ticks" and at is not None
        by_level = probabilities and has_levels(column) and not is_answered_box
        if not (gaps.any() or by_level):
            continue
        in_gaps = _level_probabilities(column, own[gaps])
        if column.bins:
            picks = rounded(column.bins, in_gaps @ column.bins.means)
        elif column.levels:  # an unknown letter is a residue, and so no dash
            allowed = [column.kind != "letters" or level != "-" for level in column.levels]
            allowed[-1] &= not column.pooled
            picks = np.where(allowed, in_gaps, -1).argmax(axis=1)
        else:
            picks = in_gaps[:, 0].astype(np.float32) * np.float32(coded.full_scale)
        in_all_rows = _level_probabilities(column, own) if by_level else None
        yield Filling(place, column, at, gaps, picks, in_all_rows)


def with_changes(columns: Iterable[T], changes: Iterable[tuple[int | None, list[T]]]) -> list[T]:
    """The columns after the changes, each of which replaces one position or, with None, appends."""
    parts = [[column] for column in columns]
    for at, new in changes:
        if at is None:
            parts.append(new)
        else:
            parts[at] = new
    return [column for part in parts for column in part]


def drawn_picks(
    columns: Columns, units: np.ndarray, seed: int, held: Mapping[int, float]
) -> Iterator[np.ndarray]:
    """Each column's picks in sampled rows. `held` has the numbers that were given, by place."""
    key = stream_key(seed, Stream.BINARIZE)
    for place, column in enumerate(columns.modelled):
        own = units[:, columns.units_of(place)]
        picks = _level_probabilities(column, own).argmax(axis=1) if column.levels else own[:, 0]
        if place in held:
            picks = np.full(len(units), held[place])
        elif column.bins:
            picks = drawn_within(column.bins, picks, uniform_rows(key, place, 1, len(units))[0])
        yield picks


def given_row(columns: Columns, given: Mapping[Any, Any]) -> tuple[np.ndarray, dict[int, float]]:
    """One row of units in which only these cells are known, and the given measurements by place."""
    cells: list[Any] = [None] * len(columns.modelled)
    for name, value in given.items():
        if columns.labels.count(label := spelling(str(name))) != 1:
            names = listed([*map(quote, columns.labels)])
            raise ValueError(f"given: {quote(name)} is not one of the model's columns, {names}")
        cells[columns.labels.index(label)] = value
    typed = [Typed(np.array([cell], object)) for cell in cells]
    for each in typed:
        each.declared = None  # text from the command line may be a number
    parsed = Values(Table([*typed], 1, "given", [*columns.labels]), columns.gaps, ".")
    positions = [None if cell is None else place for place, cell in enumerate(cells)]
    coded = Coded(parsed, columns, (positions, {}), Choices())
    for place in coded.unseen:
        choices = listed([quote(text_of(level)) for level in columns.levels[place] or (0, 1)])
        name, value = quote(columns.labels[place]), quote(cells[place])
        raise ValueError(f"given: {name} has the levels {choices}, not {value}")
    places = (at for at, each in enumerate(columns.modelled) if each.bins and not coded.gaps_of(at))
    return coded.values, {at: float(parsed.required_numbers(at).values[0]) for at in places}


def _level_probabilities(column: Column, units: np.ndarray) -> np.ndarray:
    """The probability of each level, from the column's units. The first level may have no unit."""
    if column.size < len(column.levels):
        rest = 1 - units.sum(axis=1, dtype=np.result_type(units, np.float32))
        return np.column_stack([rest, units])
    return units
