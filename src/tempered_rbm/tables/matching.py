"""Which column of a later table stands for which column of the training table."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..columns import Columns, Role
from .ids import evident_ids
from .spelling import level_key
from .values import Values
from .wording import counted, listed, quote

_STAND_IN = re.compile(r"((v|x|var|col|column|field|feature)[ _.]?)?[01]", re.IGNORECASE)


class Match(NamedTuple):
    positions: list[int | None]  # of the model's columns. None is one that is to be predicted
    roles: dict[int, Role]  # of the table's other columns, as far as they are known


def match_columns(values: Values, columns: Columns, dropped: set[int], may_lack: bool) -> Match:
    """By name if both tables have names, and otherwise by position."""
    table = values.table
    present = [at for at in range(table.width) if at not in dropped]
    evident = evident_ids(values) - dropped
    if table.format == "alignment" and columns.names:
        length = max((int(name) for name in columns.all_names if name.isdigit()), default=0)
        if table.sequences and length and table.width - 1 != length:
            raise ValueError(f"it has {table.width - 1:,} positions, but the run has {length:,}")
        return _by_name(values, columns, present, evident, may_lack)
    if table.names and columns.names:
        known = {each.name for each in columns.unmodelled}
        own = [
            table.name(at) for at in present if at not in evident and table.name(at) not in known
        ]
        stand_ins = _only_number(own), _only_number(columns.names)
        are_names = not (all(stand_ins) or (any(stand_ins) and {*own}.isdisjoint(columns.names)))
        if are_names or sorted(own) == sorted(columns.names):
            return _by_name(values, columns, present, evident, may_lack)
        table.notes.append("the columns are named otherwise than in training; matched by position")
    return _by_position(values, columns, present, evident)


def _by_name(
    values: Values, columns: Columns, present: list[int], evident: set[int], may_lack: bool
) -> Match:
    table, expected = values.table, columns.labels
    wanted = [*expected, *(each.name for each in columns.unmodelled)]
    found: list[int | None] = [None] * len(wanted)
    free = dict.fromkeys(present)
    # Exact names go first. Then come the lines of a longer header, and names in another case.
    for is_exact in True, False:
        places = dict[str, list[int]]()
        for at in free if None in found else ():
            for name in [table.name(at)] if is_exact else {*map(level_key, table.aliases(at))}:
                places.setdefault(name, []).append(at)
        for place, name in enumerate(wanted):
            fitting = [
                at for at in places.get(name if is_exact else level_key(name), ()) if at in free
            ]
            if found[place] is None and fitting:
                found[place] = fitting[0]
                del free[fitting[0]]
    positions, others = found[: len(expected)], found[len(expected) :]
    roles = {
        at: each.role for at, each in zip(others, columns.unmodelled, strict=True) if at is not None
    }
    roles |= dict.fromkeys(evident & free.keys(), "id")
    extra = [
        at
        for at in free
        if at not in evident and not (_is_empty(values, at) and not table.name(at))
    ]
    missing = [name for name, at in zip(expected, positions, strict=True) if at is None]
    in_order = (known := [at for at in positions if at is not None]) == sorted(known)
    if {*map(table.name, extra)} & {*expected} or (
        len({*expected}) < len(expected) and not in_order
    ):
        fault = "a name occurs twice"
    elif missing and (extra or not known or not may_lack):
        fault = f"it lacks {listed([*map(quote, missing)])}"
        if extra:
            fault += f"; the training table lacks {listed([quote(table.name(at)) for at in extra])}"
        if extra and known and may_lack:
            option = table.option("drop_columns", extra)
            fault += f". Correct a name that is misspelt, or add {option} to predict what it lacks"
    else:
        if not in_order:
            table.notes.append("matched the columns to the training table's by their names")
        if extra:
            table.notes.append(f"left out what training did not use: {table.numbered(extra)}")
        return Match(positions, roles)
    raise ValueError(f"its columns cannot be matched to the training table's by name: {fault}")


def _by_position(values: Values, columns: Columns, present: list[int], evident: set[int]) -> Match:
    """The table may have all the training table's columns, or lack some unmodelled ones."""
    table, count = values.table, len(columns.modelled)
    known = {each.position: each.role for each in columns.unmodelled if each.position is not None}
    layout = [known.get(at) for at in range(count + len(known))]
    ids = {at for at in present if table.name(at) in columns.ids}
    ids |= {at for at in evident if at not in known}
    rest = [at for at in present if at not in ids]
    filled = [place for place, at in enumerate(rest) if not _is_empty(values, at)] or [0]
    without_margins = rest[: max(count, filled[-1] + 1)], rest[filled[0] : filled[-1] + 1]
    for some in rest, *without_margins, present:
        for kept in {*layout}, {*layout} - {"dropped"}, {None, "id"}, {None}:
            if len(own := [role for role in layout if role in kept]) == len(some):
                pairs = [*zip(some, own, strict=True)]
                roles: dict[int, Role] = dict.fromkeys(ids - {*some}, "id")
                roles |= {at: role for at, role in pairs if role}
                return Match([at for at, role in pairs if not role], roles)
    raise ValueError(
        f"it has {counted(len(rest), 'column')}, but the model has {count:,}"
        + ("; --drop-columns leaves some out" if len(rest) > count and table.has_flags else "")
    )


def _is_empty(values: Values, at: int) -> bool:
    return bool(np.isnan(values.ranges.low[at])) and not values.counts(at)


def _only_number(names: Sequence[str]) -> bool:
    """Whether they are a program's stand-ins for names, such as 0, 1, 2 or V1, V2, V3."""
    if not names or not _STAND_IN.fullmatch(names[0]):
        return False
    stem, first = names[0][:-1], int(names[0][-1])
    return all(name == f"{stem}{number}" for number, name in enumerate(names, first))
