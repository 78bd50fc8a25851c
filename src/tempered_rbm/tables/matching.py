"""Which column of a later table stands for which column of the training table."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from ..columns import Columns, Role
from .ids import evident_ids
from .spelling import level_key
from .table import Table
from .values import Values
from .wording import counted, listed, quote

_STAND_IN = re.compile(r"((v|x|var|col|column|field|feature)[ _.]?)?[01]", re.IGNORECASE)


# The position of each of the model's columns, or None for one that is to be predicted, and the
# roles of the table's other columns.
Match = tuple[list[int | None], dict[int, Role]]


def match_columns(values: Values, columns: Columns, dropped: set[int], may_lack: bool) -> Match:
    """Where the run's columns are in this table: by name if both have names, else by position."""
    table = values.table
    present = [at for at in range(table.width) if at not in dropped]
    evident = evident_ids(values) - dropped
    if table.format == "alignment" and columns.names:
        length = max((int(name) for name in columns.all_names if name.isdigit()), default=0)
        if table.sequences and length and table.width - 1 != length:
            raise ValueError(f"it has {table.width - 1:,} positions, but the run has {length:,}")
        return _by_name(values, columns, present, evident, may_lack)
    if table.names and columns.names:
        unmodelled = {each.name for each in columns.unmodelled}
        names = [table.name(at) for at in present if at not in evident]
        if _are_comparable([name for name in names if name not in unmodelled], columns.names):
            return _by_name(values, columns, present, evident, may_lack)
        table.notes.append("the columns are named otherwise than in training; matched by position")
    return _by_position(values, columns, present, evident)


def _are_comparable(names: Sequence[str], trained: Sequence[str]) -> bool:
    """Whether two tables can be matched by their names, which V1, V2, V3 and 0, 1, 2 cannot."""
    if sorted(names) == sorted(trained):
        return True
    stand_ins = _are_stand_ins(names), _are_stand_ins(trained)
    return not (all(stand_ins) or (any(stand_ins) and {*names}.isdisjoint(trained)))


def _by_name(
    values: Values, columns: Columns, present: list[int], evident: set[int], may_lack: bool
) -> Match:
    """The match by name. `evident` holds the columns that are plainly ids."""
    table, expected = values.table, columns.labels
    found = _find_names(table, [*expected, *(each.name for each in columns.unmodelled)], present)
    positions = found[: len(expected)]
    unmodelled = zip(found[len(expected) :], columns.unmodelled, strict=True)
    roles = {at: each.role for at, each in unmodelled if at is not None}
    unmatched = sorted({*present}.difference(found))
    roles |= dict.fromkeys(evident.intersection(unmatched), "id")
    extra = [at for at in unmatched if at not in evident]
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
    found: list[int | None] = [None] * len(wanted)
    free = {*present}
    # Exact names go first. Then come the lines of a longer header, and names in another case.
    for is_exact in True, False:
        if None not in found:
            break
        by_name = defaultdict[str, list[int]](list)
        for at in sorted(free):
            for name in [table.name(at)] if is_exact else {*map(level_key, table.aliases(at))}:
                by_name[name].append(at)
        for place, name in enumerate(wanted):
            fitting = [at for at in by_name[name if is_exact else level_key(name)] if at in free]
            if found[place] is None and fitting:
                found[place] = fitting[0]
                free.remove(fitting[0])
    return found


def _by_position(values: Values, columns: Columns, present: list[int], evident: set[int]) -> Match:
    """The match by position. The table may lack some of the training table's unmodelled columns."""
    table, count = values.table, len(columns.modelled)
    known = {each.position: each.role for each in columns.unmodelled if each.position is not None}
    trained = [known.get(at) for at in range(count + len(known))]  # roles, or None if modelled
    layouts: list[Sequence[Role | None]] = [
        trained,
        [role for role in trained if role != "dropped"],
        [role for role in trained if role in (None, "id")],
        [role for role in trained if role is None],
    ]
    ids = {at for at in present if table.name(at) in columns.ids} | (evident - known.keys())
    rest = [at for at in present if at not in ids]
    filled = [index for index, at in enumerate(rest) if not _is_empty(values, at)] or [0]
    without_right_margin = rest[: max(count, filled[-1] + 1)]
    without_margins = rest[filled[0] : filled[-1] + 1]
    for chosen, layout in product([rest, without_right_margin, without_margins, present], layouts):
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


def _are_stand_ins(names: Sequence[str]) -> bool:
    """Whether they are a program's stand-ins for names, such as 0, 1, 2 or V1, V2, V3."""
    if not names or not _STAND_IN.fullmatch(names[0]):
        return False
    stem, first = names[0][:-1], int(names[0][-1])
    return all(name == f"{stem}{number}" for number, name in enumerate(names, first))
