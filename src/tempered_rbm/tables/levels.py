"""The levels of a categorical column: words, codes or a ticked box."""

import re
from collections import Counter
from itertools import pairwise
from typing import Any

import numpy as np

from ..columns import OTHER, Column, Level
from .cells import Typed, text_of
from .numerals import number
from .spelling import TRUTH_PAIRS, bit, is_gap, level_key, spelling
from .values import Values

_POOLING_ROWS = 50  # from which a text that one row alone holds could point to that row


def categories(values: Values, at: int, counts: Counter[str], may_pool: bool) -> Column:
    """The column with its levels: numbers in order, then words in their commonest spelling."""
    cells = values.table.cells[at]
    if cells.declared == "levels":
        declared = [each for each in cells.levels if not is_gap(text_of(each), values.gaps or ())]
        return Column("categories", tuple(map(as_level, declared)))
    texts = cells.tally.texts
    has_types = isinstance(cells, Typed) and cells.declared
    written = [*map(as_level, cells.distinct[0])] if has_types else [*map(spelling, texts)]  # type: ignore[attr-defined]
    rarest_first = np.argsort(-cells.tally.counts, kind="stable")[::-1].tolist()
    spelt = {level_key(texts[code]): written[code] for code in rarest_first}
    pools = may_pool and values.table.rows >= _POOLING_ROWS and 1 in counts.values()
    kept = [key for key in counts if not pools or (counts[key] > 1 and key != OTHER)]
    kept.sort(key=lambda key: (number(key) is None, number(key) or 0, key))
    numbers = [] if cells.declared else [*map(_as_number, kept)]
    levels = numbers if numbers and None not in numbers else [spelt[key] for key in kept]
    return Column("categories", (*levels, OTHER) if pools else _with_opposite(levels), pools)


def as_level(value: Any) -> Level:
    """A value as a run file holds it: itself if JSON has its type, and otherwise its text."""
    return value if type(value) in (str, int, float, bool) else text_of(value)


def letters(values: Values, at: int) -> Column:
    """A position of an alignment, where a residue that it never shows is a level all the same."""
    return Column("letters", tuple(sorted({"-", *values.alphabet, *values.counts(at)})))


def ticked_boxes(values: Values, columns: list[int]) -> dict[int, Column]:
    """The ticked boxes among these columns: neighbours that each hold one label or nothing."""
    table = values.table
    if table.format in ("array", "arff", "genotypes"):
        return {}
    labels = {at: label for at in columns if (label := lone_label(values, at)) and bit(label) != 0}
    if len(labels) < 2:
        return {}
    empty = np.array([table.rows_with(at, _blanks(values, at)) for at in range(table.width)])
    shares = empty.mean(axis=1)
    filled = [at for at in columns if shares[at] < 1]
    blank_rows = empty.all(axis=0).mean() if len(labels) < table.width else 0
    usual_gaps = np.median([shares[at] for at in filled if at not in labels] or [0])

    def is_box(at: int) -> bool:
        # Blank rows show nothing. Nor do a few gaps among ones, where other columns have as many.
        least = min(0.5, 2 * usual_gaps) if bit(labels.get(at, "")) == 1 else 0
        return at in labels and shares[at] > max(blank_rows, least)

    def is_private(at: int) -> bool:
        # A longer text in a single row may be someone's own words, which a run must not store.
        is_public = len(labels[at]) < 4 or labels[at] in table.aliases(at)
        return not is_public and table.rows >= _POOLING_ROWS and values.counts(at).total() == 1

    boxes = {at for pair in pairwise(filled) if all(map(is_box, pair)) for at in pair}
    ticks = {at: _as_number(level_key(labels[at])) or labels[at] for at in boxes}
    return {at: Column("ticks", ("", ticks[at])) for at in boxes if not is_private(at)}


def lone_label(values: Values, at: int) -> str | None:
    """The only level of a column that also has empty cells, as a box on a form does."""
    if values.ranges.low[at] < values.ranges.high[at]:
        return None
    if (numbers := values.numbers(at)) and numbers.values.dtype.kind != "f":  # so it has no gap
        return None
    if len(texts := values.table.texts(at)) > 8 or not _blanks(values, at):
        return None
    labels = [spelling(text) for text in texts if not values.is_gap(at, text)]
    return labels[0] if len({level_key(label).casefold() for label in labels}) == 1 else None


def _blanks(values: Values, at: int) -> list[str]:
    return [text for text in values.table.texts(at) if not text.strip()]


def _as_number(key: str) -> Any:
    """The number that is written in just this way, or None."""
    if re.fullmatch(r"-?[1-9]\d{0,99}|0", key):
        return int(key)
    return value if (value := number(key)) is not None and repr(value) == key else None


def _with_opposite(levels: list[Level]) -> tuple[Level, ...]:
    """The levels, to which a lone word such as "Yes" adds its opposite in the same case."""
    word = str(levels[0]) if len(levels) == 1 else ""
    case = str.upper if word.isupper() else str.title if word.istitle() else str.lower
    for pair in TRUTH_PAIRS:
        if word.lower() in pair and word in levels:
            return tuple(word if each == word.lower() else case(each) for each in pair)
    return tuple(levels)
