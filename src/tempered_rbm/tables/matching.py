"""Which column of a later table stands for which column of the training table."""

import re
from collections import Counter
from collections.abc import Sequence

from .cells import meaning
from .columns import Columns
from .roles import evident_ids, margins
from .table import Table
from .wording import counted, listed, numbered, quote

_STAND_IN = re.compile(r"((v|x|var|col|column|field|feature)[ _.]?)?[01]", re.IGNORECASE)


def match_columns(
    table: Table, columns: Columns, dropped: set[int]
) -> tuple[list[int], list[int], int | None]:
    """The positions of the model's columns, of the ids, and of the weights."""
    names, expected = table.names, columns.names
    present = [at for at in range(table.width) if at not in dropped]
    weights = next((at for at in present if table.name(at) == columns.weights), None)
    ids = {at for at in present if table.name(at) in {*columns.ids} - {""}}
    rest = [at for at in present if at not in ids and at != weights]
    spare = evident_ids(table) - dropped
    if names and expected:
        own = [names[at] for at in rest if at not in spare]
        stand_ins = _only_number(own), _only_number(expected)
        if not (all(stand_ins) or (any(stand_ins) and {*own}.isdisjoint(expected))) or (
            sorted(own) == sorted(expected)
        ):
            found = _by_name(table, rest, expected)
            if extra := {*rest} - {*found} - spare - margins(table):
                table.notes.append(f"left out what training did not use: {numbered(extra)}")
            return found, sorted(ids | spare - {*found}), weights
        table.notes.append("the columns are named otherwise than in training; matched by position")
    count = len(columns.levels)
    empty = sorted(margins(table) - dropped, reverse=True)[: max(0, len(rest) - count)]
    rest = [at for at in rest if at not in empty]
    if len(rest) > count:
        ids |= {*columns.carried} if len(rest) == count + len(columns.carried) else spare
        rest = [at for at in rest if at not in ids]
    if len(rest) != count:
        raise ValueError(
            f"it has {counted(len(rest), 'column')}, but the model has {count:,}"
            + ("; --drop-columns leaves some out" if len(rest) > count and table.is_file else "")
        )
    return rest, sorted(ids), weights


def _by_name(table: Table, present: list[int], expected: Sequence[str]) -> list[int]:
    names, wanted = {at: table.name(at) for at in present}, set(expected)
    if not wanted <= {*names.values()}:  # the case of a word does not count
        alike = {meaning(name): name for name in wanted - {*names.values()}}
        names = {at: n if n in wanted else alike.get(meaning(n), n) for at, n in names.items()}
    found = [at for at in present if names[at] in wanted]
    if [names[at] for at in found] == list(expected):
        return found
    counts = Counter(names[at] for at in found)
    if missing := [name for name in expected if name not in counts]:
        extra = [quote(name) for name in names.values() if name not in wanted]
        fault = f"it lacks {listed([*map(quote, missing)])}"
        fault += f"; the training table lacks {listed(extra)}" if extra else ""
    elif len(found) > len(counts) or len(expected) > len(counts):
        fault = "a name occurs twice"
    else:
        table.notes.append("matched the columns to the training table's by their names")
        position = {names[at]: at for at in found}
        return [position[name] for name in expected]
    raise ValueError(f"its columns cannot be matched to the training table's by name: {fault}")


def _only_number(names: Sequence[str]) -> bool:
    """Whether they are a program's stand-ins for names, such as 0, 1, 2 or V1, V2, V3."""
    if not names or not _STAND_IN.fullmatch(names[0]):
        return False
    stem, first = names[0][:-1], int(names[0][-1])
    return all(name == f"{stem}{number}" for number, name in enumerate(names, first))
