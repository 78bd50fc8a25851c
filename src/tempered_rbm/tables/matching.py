"""Which column of a later table stands for which column of the training table."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from ..columns import Columns, Role
from .choices import ROLES, Choices
from .ids import evident_ids
from .spelling import level_key
from .table import Table
from .values import Values
from .wording import counted, listed, quote

# The position of each of the model's columns, or None for one that is to be predicted, and the
# roles of the table's other columns.
Match = tuple[list[int | None], dict[int, Role]]


def match_columns(values: Values, columns: Columns, choices: Choices, may_lack: bool) -> Match:
    """Where the run's columns are in this table: by name if both have names, else by position."""
    table = values.table
    # The run has settled the kinds, so of the options on columns only these three still count.
    options = Choices(choices.drop_columns, weights=choices.weights, counts=choices.counts)
    asked = {at: ROLES[option] for at, option in options.by_column(table).items()}
    present = [at for at in range(table.width) if at not in asked]
    ids = evident_ids(values) - asked.keys()
    positions_named = filter(str.isdecimal, columns.all_names if table.sequences else ())
    if (length := max(map(int, positions_named), default=0)) not in (0, table.width - 1):
        raise ValueError(f"it has {table.width - 1:,} positions, but the run has {length:,}")
    unmodelled = {each.name for each in columns.unmodelled}
    names = [table.name(at) for at in present if at not in ids and table.name(at) not in unmodelled]
    have_names = table.names and columns.names
    if have_names and (values.alphabet or _are_comparable(names, columns.labels)):
        positions, roles = _by_name(values, columns, present, ids, may_lack)
    else:
        positions, roles = _by_position(values, columns, present, ids)
        if have_names:
            table.notes.append(
                "the columns are named otherwise than in training; matched by position"
            )
    overruled = {*asked.values()} - {"dropped"}  # the user has named other weights or counts
    return positions, {at: role for at, role in roles.items() if role not in overruled} | asked


def _are_comparable(names: Sequence[str], trained: Sequence[str]) -> bool:
    """Whether two tables can be matched by name. Names that only count the columns may not do."""
    numbered = [
        any([*each] == [str(first + at) for at in range(len(each))] for first in (0, 1))
        for each in (names, trained)
    ]
    are_unrelated = all(numbered) or (any(numbered) and {*names}.isdisjoint(trained))
    return not (names and are_unrelated) or [*names] == [*trained]


def _by_name(
    values: Values, columns: Columns, present: list[int], ids: set[int], may_lack: bool
) -> Match:
    """The match by name. `ids` holds the columns that are plainly ids."""
    table, expected = values.table, columns.labels
    found = _find_names(table, [*expected, *(each.name for each in columns.unmodelled)], present)
    positions = found[: len(expected)]
    unmodelled = zip(found[len(expected) :], columns.unmodelled, strict=True)
    roles = {at: each.role for at, each in unmodelled if at is not None}
    roles |= dict.fromkeys(ids.difference(found), "id")
    extra = sorted({*present}.difference(found, ids))
    extra = [at for at in extra if table.name(at) or not _is_empty(values, at)]  # but for margins
    missing = [name for name, at in zip(expected, positions, strict=True) if at is None]
    matched = [at for at in positions if at is not None]
    in_order = matched == sorted(matched)

    refusal = "its columns cannot be matched to the training table's by name"
    had_repeats = len({*expected}) < len(expected)
    if {*map(table.name, extra)} & {*expected} or (had_repeats and not in_order):
        raise ValueError(f"{refusal}: a name occurs twice")
    if missing and (extra or not matched or not may_lack):
        fault = f"it lacks {listed([*map(quote, missing)])}"
        if extra:
            fault += f"; the training table lacks {listed([quote(table.name(at)) for at in extra])}"
        if extra and matched and may_lack:
            option = table.option("drop_columns", extra)
            fault += f". Correct a name that is misspelt, or add {option} to predict what it lacks"
        raise ValueError(f"{refusal}: {fault}")
    if not in_order:
        table.notes.append("matched the columns to the training table's by their names")
    if extra:
        table.notes.append(f"left out what training did not use: {table.numbered(extra)}")
    return positions, roles


def _find_names(table: Table, wanted: list[str], present: list[int]) -> list[int | None]:
    """The position of each wanted name, or None. No column is used twice."""
    exact = defaultdict[str, list[int]](list)
    for at in present:
        exact[table.name(at)].append(at)
    found = [exact[name].pop(0) if exact[name] else None for name in wanted]
    # Then come the lines of a longer header, and names in another case.
    free = {*present}.difference(found)
    alike = {level_key(name): at for at in sorted(free, reverse=True) for name in table.aliases(at)}
    for place, name in enumerate(wanted):
        if found[place] is None and (at := alike.get(level_key(name), -1)) in free:
            found[place] = at
            free.remove(at)
    return found


def _by_position(values: Values, columns: Columns, present: list[int], ids: set[int]) -> Match:
    """The match by position. The table may lack some of the training table's unmodelled columns."""
    table, count = values.table, len(columns.modelled)
    known = {each.position: each.role for each in columns.unmodelled if each.position is not None}
    trained = [known.get(at) for at in range(count + len(known))]  # roles, or None if modelled
    kept_roles = ("id", "weights", "counts", "dropped"), ("id", "weights", "counts"), ("id",), ()
    layouts = [[role for role in trained if not role or role in kept] for kept in kept_roles]
    ids = {at for at in present if table.name(at) in columns.ids} | (ids - known.keys())
    rest = [at for at in present if at not in ids]
    filled = [index for index, at in enumerate(rest) if not _is_empty(values, at)] or [0]
    without_margins = rest[: max(count, filled[-1] + 1)], rest[filled[0] : filled[-1] + 1]
    for chosen, layout in product([rest, *without_margins, present], layouts):
        if len(chosen) == len(layout):
            pairs = [*zip(chosen, layout, strict=True)]
            roles: dict[int, Role] = dict.fromkeys(ids - {*chosen}, "id")
            roles |= {at: role for at, role in pairs if role}
            return [at for at, role in pairs if not role], roles
    raise ValueError(
        f"it has {counted(len(rest), 'column')}, but the model has {count:,}"
        + ("; --drop-columns leaves some out" if len(rest) > count and table.has_flags else "")
    )


def _is_empty(values: Values, at: int) -> bool:
    return not values.is_numeric(at) and not values.counts(at)
