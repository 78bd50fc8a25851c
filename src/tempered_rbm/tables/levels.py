"""The levels of a categorical column: words, codes, residues or a ticked box."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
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
_NUCLEIC = set("ACGTUNRYKMSWBDHVX-?")  # with IUPAC's codes for an ambiguous base


def categories(values: Values, at: int, counts: Counter[str], may_pool: bool) -> Column:
    """The column with its levels: numbers in order, then words in their commonest spelling."""
    cells = values.table.cells[at]
    if cells.declared == "levels":
        declared = [each for each in cells.levels if not is_gap(text_of(each), values.gaps or ())]
        return Column("categories", tuple(map(as_level, declared)))
    spelt = dict[str, Level]()  # by key
    for code in np.argsort(-cells.tally.counts, kind="stable").tolist():
        text = cells.tally.texts[code]
        if isinstance(cells, Typed) and cells.declared:
            spelt.setdefault(level_key(text), as_level(cells.distinct[0][code]))
        else:
            spelt.setdefault(level_key(text), spelling(text))
    pools = may_pool and values.table.rows >= _POOLING_ROWS and 1 in counts.values()
    kept = [key for key in counts if not pools or (counts[key] > 1 and key != OTHER)]
    kept.sort(key=lambda key: (number(key) is None, number(key) or 0, key))
    numbers = [] if cells.declared else [*map(_as_number, kept)]
    levels = numbers if numbers and None not in numbers else [spelt[key] for key in kept]
    if pools:
        levels.append(OTHER)
    return Column("categories", _with_opposite(tuple(levels)), pools)


def as_level(value: object) -> Level:
    """A value as a run file holds it: itself if JSON has its type, and otherwise its text."""
    return value if type(value) in (str, int, float, bool) else text_of(value)  # type: ignore[return-value]


def unknown_letters(table: Table) -> tuple[str, ...]:
    """The codes for a gap in an alignment."""
    return ("?", "X") if _alphabet(table) == _PROTEIN else ("?", "X", "N")


def letters(values: Values, positions: Iterable[int]) -> dict[int, Column]:
    """The column for each position of an alignment.

    Each has the whole alphabet, so that a residue which it never shows is unlikely and not unknown.
    """
    alphabet = {"-", *_alphabet(values.table)}
    return {at: Column("letters", (*sorted(alphabet | {*values.counts(at)}),)) for at in positions}


def ticked_boxes(values: Values, columns: list[int]) -> dict[int, Column]:
    """The ticked boxes among these columns: neighbours that each hold one label or nothing."""
    table = values.table
    if table.format in ("array", "arff", "genotypes"):
        return {}
    low, high, _ = values.ranges
    lone = {at: lone_label(values, at) for at in columns if not low[at] < high[at]}
    labels = {at: label for at, label in lone.items() if label and bit(label) != 0}
    if len(labels) < 2:
        return {}
    tallies = [cells.tally for cells in table.cells]
    empty = np.array([each.by_row([not text.strip() for text in each.texts]) for each in tallies])
    empty_share = empty.mean(axis=1)
    filled = [at for at in columns if empty_share[at] < 1]
    blank_rows = empty.all(axis=0).mean() if len(labels) < table.width else 0
    usual_gaps = np.median([empty_share[at] for at in filled if at not in labels] or [0])

    def is_box(at: int) -> bool:
        # Blank rows show nothing. Nor do a few gaps among ones, where other columns have as many.
        if at not in labels or empty_share[at] <= blank_rows:
            return False
        return bit(labels[at]) != 1 or empty_share[at] > min(0.5, 2 * usual_gaps)

    pairs = [pair for pair in pairwise(filled) if all(map(is_box, pair))]
    boxes = dict[int, Column]()
    for at in sorted({at for pair in pairs for at in pair}):
        label = labels[at]
        # A longer text in a single row may be someone's own words, which a run must not store.
        is_public = len(label) < 4 or label in table.aliases(at)
        if is_public or table.rows < _POOLING_ROWS or values.counts(at).total() > 1:
            boxes[at] = Column("ticks", ("", _as_number(level_key(label)) or label))
    return boxes


def lone_label(values: Values, at: int) -> str | None:
    """The only level of a column that also has empty cells, as a box on a form does."""
    if (numbers := values.numbers(at)) and numbers.values.dtype.kind != "f":  # so it has no gap
        return None
    texts = values.table.cells[at].tally.texts
    if len(texts) > 8 or all(map(str.strip, texts)):
        return None
    if len({key.casefold() for key in values.counts(at)}) != 1:
        return None
    return next(spelling(t) for t, gap in zip(texts, values.are_gaps(at), strict=True) if not gap)


def _alphabet(table: Table) -> str:
    """The letters of proteins, DNA or RNA, whichever the alignment holds."""
    counts = Counter[str]()
    for cells in table.cells[len(table.ids) :]:
        counts.update(dict(zip(cells.tally.texts, cells.tally.counts.tolist(), strict=True)))
    residues = sum(count for letter, count in counts.items() if letter.isalpha() and letter != "X")
    is_nucleic = counts.keys() <= _NUCLEIC
    if sum(counts[letter] for letter in "ACGTUN") < (0.7 if is_nucleic else 0.95) * residues:
        return _PROTEIN
    return "ACGU" if counts["U"] > counts["T"] else "ACGT"


def _as_number(key: str) -> Any:
    """The number that is written in just this way, or None."""
    if _INTEGER.fullmatch(key):
        return int(key)
    return value if (value := number(key)) is not None and repr(value) == key else None


def _with_opposite(levels: tuple[Level, ...]) -> tuple[Level, ...]:
    """The levels, to which a lone word such as "Yes" adds its opposite in the same case."""
    if len(levels) != 1 or not isinstance(word := levels[0], str):
        return levels
    case = str.upper if word.isupper() else str.title if word.istitle() else str.lower
    for pair in TRUTH_PAIRS:
        if word.lower() in pair:
            return tuple(word if each == word.lower() else case(each) for each in pair)
    return levels
