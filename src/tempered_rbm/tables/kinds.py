"""Decides once what each column of a training table is.

A column is either modelled, as a `Column`, or carried along under a word for what it holds.
"""

from collections import Counter

import numpy as np

from ..columns import Column, Columns, Unmodelled
from . import doubts, ids, levels, notes
from .bins import binned
from .choices import ROLES, Choices
from .labels import refuse_labels
from .numerals import Numbers, number
from .pixels import are_spins, grey_columns
from .spelling import level_key
from .values import FEW_VALUES, Values

FEW_WORDS = 100  # the most levels that a column of text gets unless the user asks for more
MOST_LEVELS = 1000
_NEARLY_ALL = 0.9  # of the columns must lie from 0 to 1 for their fractions to be probabilities
_BITS, _PROBABILITIES, _SPINS = Column(), Column("probabilities"), Column("categories", (-1, 1))

Strays = list[str]  # the keys of the cells that are unlike the rest of their column
Verdict = Column | str | Strays  # a string says why the column is only carried along, as "dates"


def decide(values: Values, choices: Choices) -> tuple[Columns, list[int], list[str]]:
    """The columns of a run on this table, the positions of the modelled ones, and the cautions."""
    table, asked = values.table, choices.by_column(values.table)
    roles = {at: ROLES[option] for at, option in asked.items() if option in ROLES}
    known_ids = ids.evident_ids(values) - asked.keys()
    known_ids |= {at for at, option in asked.items() if option == "ids"}
    data = [at for at in range(table.width) if at not in roles and at not in known_ids]
    kinds = dict.fromkeys(known_ids, "ids") | _kinds(values, data, asked, choices)
    modelled = {at: kind for at, kind in kinds.items() if isinstance(kind, Column)}
    carried = {at: kind for at, kind in kinds.items() if isinstance(kind, str)}
    strays = {at: kind for at, kind in kinds.items() if isinstance(kind, list)}
    if not (strays or choices.categorical or table.format == "genotypes"):
        strays = doubts.stray_numbers(values, modelled)
    if strays:
        raise doubts.about_strays(values, strays)
    if asked.get(0) not in ("ids", "categorical"):
        doubts.refuse_a_total(values, 0 not in modelled)
    if table.has_flags:
        refuse_labels(values, modelled, {*asked})
    if not any(column.size for column in modelled.values()):
        raise _nothing_to_learn(values, bool(modelled), carried)
    roles |= dict.fromkeys(carried, "id")
    cautions = [*notes.cautions(values, modelled, carried)]
    columns = Columns(
        names=tuple(map(table.name, modelled)) if table.names else None,
        modelled=tuple(modelled.values()),
        unmodelled=tuple(Unmodelled(table.name(at), at, roles[at]) for at in sorted(roles)),
        gaps=values.gaps,
        rows=table.rows,
        notes=(*notes.on_columns(values, modelled, carried), *cautions),
        advice=() if choices.binarize else notes.on_lost_correlations(values, modelled),
    )
    return columns, [*modelled], cautions


def _kinds(
    values: Values, data: list[int], asked: dict[int, str], choices: Choices
) -> dict[int, Verdict]:
    """The verdict on each of the `data` columns.

    Bits, probabilities, spins and ticked boxes depend on the table as a whole. The other columns
    are judged one by one.
    """
    if values.table.format == "alignment":
        return {**levels.letters(values, data)}
    low, high, whole = values.ranges
    for_all = choices.for_all(values.table)
    free = [at for at in data if asked.get(at, for_all) not in ("categorical", "numeric")]
    numeric = [at for at in free if values.is_numeric(at)]
    in_range = [at for at in numeric if low[at] >= 0 and high[at] <= 1]
    grey = grey_columns(values, numeric, choices)
    found: dict[int, Verdict] = {at: _BITS if whole[at] else _PROBABILITIES for at in in_range}
    found |= dict.fromkeys(grey, _PROBABILITIES)
    if are_spins(values, numeric):
        found |= dict.fromkeys(numeric, _SPINS)
    found |= levels.ticked_boxes(values, free)
    found |= {at: _kind(values, at, asked.get(at), for_all) for at in data if at not in found}
    columns = [kind for kind in found.values() if isinstance(kind, Column)]
    are_probabilities = sum(not column.levels for column in columns) >= _NEARLY_ALL * len(columns)
    if not grey and (values.table.format == "genotypes" or not are_probabilities):
        # The fractions are measurements after all.
        found |= {at: _kind(values, at, None, None) for at in in_range if not whole[at]}
    return dict(sorted(found.items()))


def _kind(values: Values, at: int, asked: str | None, for_all: str | None) -> Verdict:
    """The verdict on one column, from its own cells.

    `asked` is the option that names the column, and `for_all` is one that was given as "all".
    """
    table, declared = values.table, values.table.cells[at].declared
    if declared == "lists":
        raise ValueError(
            f"{table.label(at)} holds lists or other nested values; make a column of each item, "
            f"or leave it out with {table.option('drop_columns', [at])}"
        )
    if asked == "numeric":
        return binned(values.required_numbers(at))
    numbers = None if declared or asked == "categorical" else values.numbers(at)
    verdict = None
    if numbers and not numbers.are_codes:
        verdict = _of_numbers(values, at, numbers, asked or for_all)
    return verdict or _of_text(values, at, asked, "categorical" in (asked, for_all))


def _of_numbers(values: Values, at: int, numbers: Numbers, asked: str | None) -> Verdict | None:
    """The verdict on a column of numbers, or None if they are to be judged as text."""
    known, name = numbers.known, values.table.name(at)
    distinct, is_whole = np.unique(known), values.ranges.whole[at]
    may_be_ids = is_whole and asked != "keep_columns"
    if may_be_ids and ids.are_numbered_ids(name, len(distinct), len(known)):
        return "ids"
    if asked == "numeric":
        return binned(numbers)
    if is_whole and len(distinct) <= FEW_VALUES:
        if numbers.notation.unit or not len(known):  # "3 kg" is a level as it is written
            return None
        return _BITS if {*distinct} == {0, 1} else Column("categories", (*map(int, distinct),))
    if not asked and ids.are_numbered_dates(name, distinct):
        return "dates"
    if asked == "categorical" or values.are_rather_texts(at):
        return None
    return None if not asked and ids.names_codes(name) else binned(numbers)


def _of_text(values: Values, at: int, asked: str | None, is_categorical: bool) -> Verdict:
    """The verdict on a column of words or codes."""
    table, declared = values.table, values.table.cells[at].declared
    texts = table.cells[at].tally.texts
    if not asked and len(texts) > max(10 * MOST_LEVELS, 0.9 * table.rows):
        some = Counter(map(level_key, texts[:: len(texts) // MOST_LEVELS]))  # all would take long
        if all(number(key) is None for key in some) and (what := ids.carried_as(values, at, some)):
            return what
    counts = values.counts(at)
    if not counts:
        return "empty"
    is_data = asked or (is_categorical and values.numbers(at))
    carried = None if is_data else ids.carried_as(values, at, counts)
    if not (is_categorical or declared or ids.names_codes(table.name(at))):
        if len(counts) > FEW_VALUES:
            values.refuse_ambiguous_marks(at)
        strays = doubts.stray_words(counts)
        if strays and not (carried and ids.belong_among_ids(counts, strays)):
            return strays
    if carried:
        return carried
    column = levels.categories(values, at, counts, may_pool=not (is_categorical or asked))
    if not asked and any(ids.EMAIL.search(str(level)) for level in column.levels):
        return "ids"
    is_wanted = asked or is_categorical or declared == "levels"
    is_all_pooled = len(column.levels) == int(column.pooled)  # it has no level but OTHER
    if is_all_pooled or (len(column.levels) > FEW_WORDS and not is_wanted):
        return "free text" if ids.are_sentences([*counts]) else "varied"
    if len(column.levels) > MOST_LEVELS:
        raise ValueError(
            f"{table.label(at)} is past the limit of {MOST_LEVELS:,} levels; leave it out with "
            + table.option("drop_columns", [at])
        )
    doubts.refuse_na_among_codes(values, at)
    return _BITS if column.levels == (0, 1) and not declared else column


def _nothing_to_learn(values: Values, has_columns: bool, carried: dict[int, str]) -> ValueError:
    """The error for a table that gives no visible unit, which says what became of its columns."""
    cause = "every column holds a single level" if has_columns else "no column is left"
    message = f"{cause}, so there is nothing to learn"
    for note in notes.on_columns(values, {}, carried):
        message += f"; {note}"
    if texts := [at for at in carried if 0 < len(values.counts(at)) <= MOST_LEVELS]:
        message += f". {values.table.option('categorical', texts)} makes a level of each value"
    if carried:
        message += ". Sequences are read letter by letter only from FASTA"
    return ValueError(message)
