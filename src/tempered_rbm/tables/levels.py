"""The levels of a categorical column: words, codes, residues or a ticked box."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ..columns import OTHER, Column, Level
from .cells import Typed, text_of
from .numerals import number
from .spelling import TRUTH_PAIRS, bit, is_gap, level_key, spelling
from .table import Table
from .values import Values

_POOLING_ROWS = 50  # from which a text that one row alone holds could point to that row
_INTEGER = re.compile(r"-?[1-9]\d{0,99}|0")
_PROTEIN = "ACDEFGHIKLMNPQRSTVWY"


def categories(values: Values, at: int, counts: Counter[str], may_pool: bool) -> Column:
    """Numbers in rising order and then words, each in its commonest spelling."""
    cells = values.table.cells[at]
    if cells.declared == "levels":
        declared = [each for each in cells.levels if not is_gap(text_of(each), values.gaps or ())]
        return Column("categories", tuple(map(as_level, declared)))
    spelt = dict[str, Level]()
    for code in np.argsort(-cells.tally.counts, kind="stable").tolist():
        text = cells.tally.texts[code]
        if isinstance(cells, Typed) and cells.declared:
            spelt.setdefault(level_key(text), as_level(cells.distinct[0][code]))
        else:
            spelt.setdefault(level_key(text), spelling(text))
    pools = may_pool and values.table.rows >= _POOLING_ROWS and 1 in counts.values()
    kept = [key for key in counts if not pools or (counts[key] > 1 and key != OTHER)]
    kept.sort(key=lambda key: ((value := number(key)) is None, value or 0, key))
    numbers = [] if cells.declared else [*map(_as_number, kept)]
    own = numbers if numbers and None not in numbers else [spelt[key] for key in kept]
    levels = (*own, *[OTHER] * pools)
    return _with_partner(Column("categories", levels, pools))


def as_level(value: object) -> Level:
    """A value as a run file holds it: itself if JSON has its type, and otherwise its text."""
    return value if type(value) in (str, int, float, bool) else text_of(value)  # type: ignore[return-value]


def unknown_letters(table: Table) -> tuple[str, ...]:
    """The codes for a gap in an alignment."""
    return ("?", "X") if _alphabet(table) == _PROTEIN else ("?", "X", "N")


def letters(values: Values, positions: Iterable[int]) -> dict[int, Column]:
    """A position has the whole alphabet, so a residue that it never shows is only unlikely."""
    alphabet = {"-", *_alphabet(values.table)}
    return {at: Column("letters", (*sorted(alphabet | {*values.counts(at)}),)) for at in positions}


def ticked_boxes(values: Values, columns: list[int]) -> dict[int, Column]:
    """Neighbouring columns that each hold one label and are otherwise empty."""
    table, (low, high, _) = values.table, values.ranges
    may_be = [] if table.format in ("array", "arff", "genotypes") else columns
    labels = {at: lone_label(values, at) for at in may_be if not low[at] < high[at]}
    if len(boxes := {at: text for at, text in labels.items() if text and bit(text) != 0}) < 2:
        return {}
    tallies = [cells.tally for cells in table.cells]
    empty = np.array([each.by_row([not text.strip() for text in each.texts]) for each in tallies])
    shares, others = empty.mean(axis=1), [at for at in range(table.width) if at not in boxes]
    filled = [at for at in columns if shares[at] < 1]
    # Blank rows show nothing. Nor do a few gaps among ones, where other columns have as many.
    blank = empty.all(axis=0).mean() if others else 0
    usual = min(0.5, 2 * np.median([shares[at] for at in filled if at in others] or [0]))
    is_box = [
        at in boxes and shares[at] > max(blank, usual * (bit(boxes[at]) == 1)) for at in filled
    ]
    found = dict[int, Column]()
    for place, at in enumerate(filled):
        if is_box[place] and sum(is_box[max(0, place - 1) : place + 2]) > 1:
            is_public = len(boxes[at]) < 4 or boxes[at] in table.aliases(
                at
            )  # or else one's own words
            if is_public or table.rows < _POOLING_ROWS or values.counts(at).total() > 1:
                found[at] = Column("ticks", ("", _as_number(level_key(boxes[at])) or boxes[at]))
    return found


def lone_label(values: Values, at: int) -> str | None:
    """The only level of a column that also has empty cells, as a box on a form does."""
    if (numbers := values.numbers(at)) and numbers.values.dtype.kind != "f":
        return None
    texts = values.table.cells[at].tally.texts
    if (
        len(texts) > 8
        or all(map(str.strip, texts))
        or len({*map(str.casefold, values.counts(at))}) != 1
    ):
        return None
    return next(spelling(t) for t, gap in zip(texts, values.are_gaps(at), strict=True) if not gap)


def _alphabet(table: Table) -> str:
    counts = Counter[str]()
    for cells in table.cells[len(table.ids) :]:
        counts.update(dict(zip(cells.tally.texts, cells.tally.counts.tolist(), strict=True)))
    residues = sum(count for letter, count in counts.items() if letter.isalpha() and letter != "X")
    is_nucleic = counts.keys() <= {
        *"ACGTUNRYKMSWBDHVX-?"
    }  # with IUPAC's codes for either of several
    if sum(counts[letter] for letter in "ACGTUN") < (0.7 if is_nucleic else 0.95) * residues:
        return _PROTEIN
    return "ACGU" if counts["U"] > counts["T"] else "ACGT"


def _as_number(key: str) -> Any:
    """The number that is written in just this way, or None."""
    if _INTEGER.fullmatch(key):
        return int(key)
    return value if (value := number(key)) is not None and repr(value) == key else None


def _with_partner(column: Column) -> Column:
    """A column of yes alone still has no."""
    if len(column.levels) != 1 or not isinstance(word := column.levels[0], str):
        return column
    if not (pair := next((pair for pair in TRUTH_PAIRS if word.lower() in pair), None)):
        return column
    case = str.upper if word.isupper() else str.title if word.istitle() else str.lower
    return replace(
        column, levels=tuple(word if each == word.lower() else case(each) for each in pair)
    )
