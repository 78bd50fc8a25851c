"""Finds each cell of a column among the levels that the run has for it."""

import numpy as np

from ..columns import Column
from .cells import text_of
from .numerals import number
from .spelling import ERROR_VALUE, bit, is_gap, level_key, loose_key
from .values import Values

GAP, UNSEEN = -1, -2  # in place of a level's number


def level_numbers(values: Values, at: int, column: Column, lenient: bool) -> np.ndarray:
    """For each row, the number of its level or bin, or GAP or UNSEEN."""
    table, cells = values.table, values.table.cells[at]
    if column.bins:
        numbers = measurements(values, at, column)
        return np.where(np.isnan(numbers), GAP, np.searchsorted(column.bins.edges, numbers))
    exact = {text_of(level): place for place, level in enumerate(column.levels)}
    key = _lenient_key if lenient else _tick_key if column.kind == "ticks" else level_key
    known = {key(text): place for text, place in reversed(exact.items())}
    # Whole numbers may be written as 2.0e0, and bits in any of their spellings.
    plain = None if cells.declared == "text" else values.numbers(at)
    by_value = {*map(type, column.levels)} == {int} and plain and not plain.are_codes
    bits = {bit(text): place for text, place in exact.items()}
    bits = {0: 0, 1: 1} if column.levels == (-1, 1) else bits if {*bits} == {0, 1} else {}

    def find(text: str, is_missing: bool) -> int:
        if (found := exact.get(text, known.get(key(text)))) is not None:
            return found
        if is_missing or is_gap(text, None if by_value else values.gaps):
            return GAP
        if by_value and (value := number(text)) in column.levels:
            return column.levels.index(value)
        return bits.get(bit(text), UNSEEN)

    found = np.array([*map(find, cells.tally.texts, values.are_gaps(at))])
    errors = [bool(ERROR_VALUE.fullmatch(text.strip())) for text in cells.tally.texts]
    if (wrong := errors & (found == UNSEEN)).any() and not cells.declared:
        raise ValueError(f"{table.cell(at, cells.tally.by_row(wrong))}; correct or empty it")
    return cells.tally.by_row(found, np.int16)


def measurements(values: Values, at: int, column: Column) -> np.ndarray:
    """The column's numbers, with NaN for a gap."""
    numbers, table = values.required_numbers(at), values.table
    now, then = ("".join(each[:2]).strip() for each in (numbers.notation, column.notation))
    is_bare = then == "%" and (table.delimiter or table.format == "given")  # 15 may mean 15%
    if now != then and ((now and then) or is_bare) and not np.isnan(numbers.values).all():
        raise ValueError(
            f"{table.label(at)} is in {now or 'no unit'}, but was in {then} in training"
        )
    return numbers.values


def plain_values(values: Values, at: int) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of a column without levels, where "yes" is 1, and the rows that hold a word."""
    if numbers := values.numbers(at):
        return numbers.values, np.zeros(values.table.rows, bool)
    tally = values.table.cells[at].tally
    if any(errors := [bool(ERROR_VALUE.fullmatch(text.strip())) for text in tally.texts]):
        raise ValueError(f"{values.table.cell(at, tally.by_row(errors))}; correct or empty it")
    gaps = [is_gap(text) or is_gap(text, values.gaps) for text in tally.texts]
    read = [number(text) if bit(text) is None else bit(text) for text in tally.texts]
    found = np.where(gaps, np.nan, np.array(read, float))
    return tally.by_row(found), tally.by_row(np.isnan(found) & np.invert(gaps))


def _tick_key(text: str) -> str:
    return level_key(text).casefold()


def _lenient_key(text: str) -> str | float:
    """How the runs of files before version 4 tell levels apart: numbers by their value alone."""
    is_plain = (key := loose_key(text))[-1:] in "0123456789%"
    return key if not is_plain or (value := number(key)) is None else value
