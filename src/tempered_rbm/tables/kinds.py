"""Decides once what each column of a training table is.

A column is either modelled, as a `Column`, or carried along under a word for what it holds.
"""

import numpy as np

from ..columns import Column, Columns, Unmodelled
from . import doubts, ids, levels, notes
from .bins import binned
from .choices import ROLES, Choices
from .labels import refuse_labels
from .numerals import Numbers
from .pixels import are_spins, grey_columns
from .values import FEW_VALUES, Values

FEW_WORDS, MOST_LEVELS = 100, 1000  # that a column gets unasked, and when asked
_NEARLY_ALL = 0.9  # of the columns must lie from 0 to 1 for their fractions to be probabilities
_BITS, _PROBABILITIES, _SPINS = Column(), Column("probabilities"), Column("categories", (-1, 1))

Strays = list[str]  # the keys of the cells that are unlike the rest of their column
Kind = Column | str | Strays


def decide(values: Values, choices: Choices) -> tuple[Columns, list[int], list[str]]:
    """The columns of a run on this table, the positions of the modelled ones, and the cautions."""
    table, asked = values.table, choices.by_column(values.table)
    roles = {at: ROLES[option] for at, option in asked.items() if option in ROLES}
    named = (ids.evident_ids(values) - asked.keys()) | {at for at in asked if asked[at] == "ids"}
    data = [at for at in range(table.width) if at not in roles and at not in named]
    kinds = dict.fromkeys(named, "ids") | _kinds(values, data, asked, choices)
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
) -> dict[int, Kind]:
    """Some kinds depend on the table as a whole. The other columns are judged one by one."""
    if values.table.format == "alignment":
        return {**levels.letters(values, data)}
    (low, high, whole), for_all = values.ranges, choices.for_all(values.table)
    free = [at for at in data if asked.get(at, for_all) not in ("categorical", "numeric")]
    numeric = [at for at in free if low[at] <= high[at]]
    in_range = [at for at in numeric if low[at] >= 0 and high[at] <= 1]
    grey = grey_columns(values, numeric, choices)
    found: dict[int, Kind] = {at: _BITS if whole[at] else _PROBABILITIES for at in in_range}
    found |= dict.fromkeys(grey, _PROBABILITIES)
    found |= dict.fromkeys(numeric if are_spins(values, numeric) else (), _SPINS)
    found |= levels.ticked_boxes(values, free)
    found |= {at: _kind(values, at, asked.get(at), for_all) for at in data if at not in found}
    columns = [kind for kind in found.values() if isinstance(kind, Column)]
    are_probabilities = sum(not column.levels for column in columns) >= _NEARLY_ALL * len(columns)
    if not grey and (values.table.format == "genotypes" or not are_probabilities):
        found |= {at: _kind(values, at, None, None) for at in in_range if not whole[at]}
    return dict(sorted(found.items()))


def _kind(values: Values, at: int, asked: str | None, for_all: str | None) -> Kind:
    """`asked` is the option that names the column, and `for_all` one that was given as "all"."""
    table, declared = values.table, values.table.cells[at].declared
    if declared == "lists":
        raise ValueError(
            f"{table.label(at)} holds lists or other nested values; make a column of each item, "
            f"or leave it out with {table.option('drop_columns', [at])}"
        )
    if asked == "numeric":
        return binned(values.required_numbers(at))
    numbers = None if declared or asked == "categorical" else values.numbers(at)
    if (
        numbers
        and not numbers.are_codes
        and (kind := _of_numbers(values, at, numbers, asked or for_all))
    ):
        return kind
    return _of_text(values, at, asked, "categorical" in (asked, for_all))


def _of_numbers(values: Values, at: int, numbers: Numbers, asked: str | None) -> Kind | None:
    """None if the numbers stand for things, and so are to be judged as text."""
    known, name = numbers.values[~np.isnan(numbers.values)], values.table.name(at)
    distinct, is_whole = np.unique(known), values.ranges.whole[at]
    if (
        is_whole
        and asked != "keep_columns"
        and ids.are_numbered_ids(name, len(distinct), len(known))
    ):
        return "ids"
    if asked == "numeric":
        return binned(numbers)
    if is_whole and 0 < len(distinct) <= FEW_VALUES and not any(numbers.notation[:2]):
        return _BITS if {*distinct} == {0, 1} else Column("categories", (*map(int, distinct),))
    if not asked and ids.are_numbered_dates(name, distinct):
        return "dates"
    if asked == "categorical" or not len(known) or values.are_rather_texts(at):
        return None
    is_few = is_whole and len(distinct) <= FEW_VALUES  # which have a unit
    return None if is_few or (not asked and ids.are_codes(name, distinct)) else binned(numbers)


def _of_text(values: Values, at: int, asked: str | None, is_categorical: bool) -> Kind:
    table, declared, counts = values.table, values.table.cells[at].declared, values.counts(at)
    if not counts:
        return "empty"
    carried = (
        None
        if asked or (is_categorical and values.numbers(at))
        else ids.carried_as(values, at, counts)
    )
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
    if len(column.levels) == column.pooled or (len(column.levels) > FEW_WORDS and not is_wanted):
        return "free text" if ids.are_sentences([*counts]) else "varied"
    if len(column.levels) > MOST_LEVELS:
        raise ValueError(
            f"{table.label(at)} is past the limit of {MOST_LEVELS:,} levels; leave it out with "
            + table.option("drop_columns", [at])
        )
    doubts.refuse_na_among_codes(values, at)
    return _BITS if column.levels == (0, 1) and not declared else column


def _nothing_to_learn(values: Values, has_columns: bool, carried: dict[int, str]) -> ValueError:
    message = "every column holds a single level" if has_columns else "no column is left"
    message = "; ".join(
        [f"{message}, so there is nothing to learn", *notes.on_columns(values, {}, carried)]
    )
    if texts := [at for at in carried if 0 < len(values.counts(at)) <= MOST_LEVELS]:
        message += f". {values.table.option('categorical', texts)} makes a level of each value"
    return ValueError(
        message + ". Sequences are read letter by letter only from FASTA" * bool(carried)
    )
