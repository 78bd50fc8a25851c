"""Finds each cell of a column among the levels that the run has for it."""

import numpy as np

from ..columns import Column
from .cells import text_of
from .numerals import number
from .spelling import ERROR_VALUE, bit, is_gap, is_gap_among_numbers, level_key, loose_key
from .values import Values

GAP, UNSEEN = -1, -2  # in place of a level's number


def level_numbers(values: Values, at: int, column: Column, lenient: bool) -> np.ndarray:
    """For each row, the number of its level or bin, or GAP or UNSEEN."""
    if column.bins:
        numbers = _measurements(values, at, column)
        return np.where(np.isnan(numbers), GAP, np.searchsorted(column.bins.edges, numbers))
    cells = values.table.cells[at]
    key = _lenient_key if lenient else _tick_key if column.kind == "ticks" else level_key
    by_text = {text_of(level): index for index, level in enumerate(column.levels)}
    by_key = {key(text): index for text, index in reversed(by_text.items())}  # the first one wins
    # Two levels such as no and yes, or -1 and 1, may be written in any spelling of bits.
    by_bit = {bit(text): index for text, index in by_text.items()}
    if {*by_bit} != {0, 1}:
        by_bit = {0: 0, 1: 1} if column.levels == (-1, 1) else {}
    # Levels that are whole numbers are also found by their value, as in 2.0e0.
    by_value = {*map(type, column.levels)} == {int} and values.quantities(at)

    def find(text: str) -> int:
        if (found := by_text.get(text, by_key.get(key(text)))) is not None:
            return found
        if values.is_gap(at, text) or is_gap(text, None if by_value else values.gaps):
            return GAP
        if by_value and (value := number(text)) in column.levels:
            return column.levels.index(value)
        _refuse_error_value(values, at, text)
        return by_bit.get(bit(text), UNSEEN)

    return cells.tally.by_row([*map(find, cells.tally.texts)], np.int16)


def _measurements(values: Values, at: int, column: Column) -> np.ndarray:
    """The column's numbers, with NaN for a gap. They must be in the unit of the training table."""
    numbers, table = values.required_numbers(at), values.table
    unit, trained = numbers.notation.unit, column.notation.unit
    # A bare number is taken to be in the right unit, except that in text 15 may mean 15% or 1500%.
    needs_unit = trained == "%" and (table.delimiter or table.format == "given")
    if trained and unit != trained and (unit or needs_unit) and len(numbers.known):
        raise ValueError(
            f"{table.label(at)} is in {unit or 'no unit'}, but was in {trained} in training"
        )
    return numbers.values


def plain_values(values: Values, at: int) -> np.ndarray:
    """The numbers of a column without levels, where "yes" is 1, a gap NaN and other words -inf."""
    if numbers := values.numbers(at):
        return numbers.values

    def read(text: str) -> float:
        if is_gap_among_numbers(text, values.gaps):
            return np.nan
        _refuse_error_value(values, at, text)
        return next(each for each in (bit(text), number(text), -np.inf) if each is not None)

    return values.table.cells[at].tally.by_row([*map(read, values.table.texts(at))], float)


def _refuse_error_value(values: Values, at: int, text: str) -> None:
    """Refuse a cell such as #DIV/0!, unless the format declares it to be text."""
    table = values.table
    if ERROR_VALUE.fullmatch(text.strip()) and not table.cells[at].declared:
        raise ValueError(f"{table.cell(at, table.rows_with(at, [text]))}; correct or empty it")


def _tick_key(text: str) -> str:
    """The key of a box's label, in which X and x are the same."""
    return level_key(text).casefold()


def _lenient_key(text: str) -> str | float:
    """The key of a level in a run file before version 4, where numbers go by their value alone."""
    key = loose_key(text)
    value = number(key) if key[-1:] in "0123456789%" else None
    return key if value is None else value
