"""Decides once what each column of a training table is.

A column is either modelled, as a `Column`, or carried along under a word for what it holds.
"""

import numpy as np

from ..columns import Column, Columns, Unmodelled
from . import doubts, ids, levels, notes
from .bins import binned
from .choices import ROLES, Choices
from .labels import refuse_labels
from .numerals import number
from .pixels import are_spins, grey_columns
from .values import FEW_VALUES, Values

FEW_WORDS = 100  # the most levels that a column of text gets unless the user asks for more
MOST_LEVELS = 1000
_NEARLY_ALL = 0.9  # of the columns must lie from 0 to 1 for their fractions to be probabilities
_BITS, _PROBABILITIES, _SPINS = Column(), Column("probabilities"), Column("categories", (-1, 1))

Verdict = Column | str | doubts.Strays  # a string says why it is only carried along, as "ids"


def decide(values: Values, choices: Choices) -> tuple[Columns, list[int | None], list[str]]:
    """The columns of a run on this table, the positions of the modelled ones, and the cautions."""
    table = values.table
    asked = choices.by_column(table)
    roles = {at: ROLES[option] for at, option in asked.items() if option in ROLES}
    known_ids = {at for at in ids.evident_ids(values) | {*asked} if asked.get(at, "ids") == "ids"}
    data = [at for at in range(table.width) if at not in roles and at not in known_ids]
    kinds = dict.fromkeys(known_ids, "ids") | _kinds(values, data, asked, choices)
    modelled = {at: kind for at in data if isinstance(kind := kinds[at], Column)}
    carried = {at: kind for at, kind in kinds.items() if isinstance(kind, str)}
    strays = {at: kind for at, kind in kinds.items() if isinstance(kind, list)}
    if not (strays or choices.categorical or table.format == "genotypes"):
        strays = doubts.stray_numbers(values, modelled)
    if not strays and asked.get(0) not in ("ids", "categorical"):
        strays = doubts.stray_total(values)
    if strays:
        raise doubts.about_strays(values, strays)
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
    if values.alphabet:
        return {at: levels.letters(values, at) for at in data}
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
    are_plain = [not kind.levels for kind in found.values() if isinstance(kind, Column)]
    are_probabilities = sum(are_plain) >= _NEARLY_ALL * len(are_plain)
    if not grey and (values.table.format == "genotypes" or not are_probabilities):
        # The fractions are measurements after all.
        found |= {at: _kind(values, at, None, None) for at in in_range if not whole[at]}
    return found


def _kind(values: Values, at: int, asked: str | None, for_all: str | None) -> Verdict:
    """The verdict on one column, from its own cells.

    `asked` is the option that names the column, and `for_all` is one that was given as "all".
    """
    table, option = values.table, asked or for_all
    if table.cells[at].declared == "lists":
        raise ValueError(
            f"{table.label(at)} holds lists or other nested values; make a column of each item, "
            f"or leave it out with {table.option('drop_columns', [at])}"
        )
    if asked == "numeric":
        return binned(values.required_numbers(at))
    if asked != "categorical" and values.is_numeric(at):
        numbers, name = values.required_numbers(at), table.name(at)
        known = numbers.known
        distinct = np.unique(known)
        carried = None if asked else ids.numbers_carried_as(name, distinct, len(known))
        if carried == "ids" or (carried and not for_all):
            return carried
        is_few = values.ranges.whole[at] and len(distinct) <= FEW_VALUES
        are_codes = (not asked and ids.names_codes(name)) or ids.are_rather_codes(
            values, at, numbers
        )
        if option == "numeric" or not (is_few or are_codes or option == "categorical"):
            return binned(numbers)
        if is_few and not numbers.notation.unit:  # "3 kg" is a level as it is written
            return _BITS if {*distinct} == {0, 1} else Column("categories", (*map(int, distinct),))
    return _of_text(values, at, asked, "categorical" in (asked, for_all))


def _of_text(values: Values, at: int, asked: str | None, is_categorical: bool) -> Verdict:
    """The verdict on a column of words or codes."""
    table, declared = values.table, values.table.cells[at].declared
    is_data = asked or (is_categorical and values.numbers(at))
    carried = None if is_data else ids.text_carried_as(values, at)
    if carried and all(number(key) is None for key in ids.some_keys(values, at)):
        return carried  # whereas numbers may be unique only because they are measurements
    if not (counts := values.counts(at)):
        return "empty"
    if not (is_categorical or declared or ids.names_codes(table.name(at))):
        if len(counts) > FEW_VALUES:
            values.refuse_ambiguous_marks(at)
        if strays := doubts.stray_words(counts, are_ids=bool(carried)):
            return strays
    if carried:
        return carried
    column = levels.categories(values, at, counts, may_pool=not (is_categorical or asked))
    if not asked and any(ids.EMAIL.search(str(level)) for level in column.levels):
        return "ids"
    is_wanted = asked or is_categorical or declared == "levels"
    is_all_pooled = len(column.levels) == int(column.pooled)  # it has no level but OTHER
    if is_all_pooled or (len(column.levels) > FEW_WORDS and not is_wanted):
        return "free text" if ids.are_sentences([*counts]) else notes.TOO_VARIED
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
    parts = [f"{cause}, so there is nothing to learn", *notes.on_columns(values, {}, carried)]
    if texts := [at for at in carried if 0 < len(values.counts(at)) <= MOST_LEVELS]:
        parts.append(f"{values.table.option('categorical', texts)} makes a level of each value")
    if carried:
        parts.append("sequences are read letter by letter only from FASTA")
    return ValueError("; ".join(parts))
