"""From a DataFrame to a model's visible units."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, Literal

import numpy as np
import pandas as pd

from .. import checks
from ..data import binarize
from .cells import ERROR_VALUE, Meaning, bit, meaning_of
from .columns import Columns, Level, TableRows
from .decoding import filled_frame
from .matching import match_columns
from .roles import find_columns
from .table import Table
from .values import as_bits, unit_values
from .wording import counted, listed, numbered, quote

Names = Sequence[str | int] | str | int
GAP, UNSEEN = -1, -2  # in place of a level's number


@dataclass(frozen=True)
class Coded:
    """A table as units, and what was decided on the way."""

    values: np.ndarray  # uint8, or float32 with probabilities or with NaN for gaps
    columns: Columns
    table: Table
    positions: list[int]  # in the table, of the model's columns
    ids: list[int]
    weights: np.ndarray | None  # from the table's own column
    full_scale: float  # the value in the table that stands for "on"
    by_identity: bool  # whether the rows are sequences, to be weighted by their likeness

    @property
    def notes(self) -> list[str]:
        return self.table.notes

    def training_weights(self, rows: Any = slice(None)) -> np.ndarray | None:
        """Of these rows, if they are all that is trained on."""
        if self.weights is not None or not self.by_identity:
            return None if self.weights is None else self.weights[rows]
        from .identity import identity_weights  # compiled code, which no other case needs

        return identity_weights(self.table, self.positions, rows)

    def dataset(self, name: str = "data", weights: Any = None) -> TableRows:
        weights = self.training_weights() if weights is None else weights
        return TableRows(self.values, name, self.columns, weights)

    def filled(self, units: np.ndarray, probabilities: bool = False) -> pd.DataFrame:
        """The table itself, with its gaps filled from the probabilities of the `units`."""
        return filled_frame(self.table, self.columns, self.positions, units, probabilities)

    def bits(self, seed: int) -> np.ndarray:
        """The values, with each probability drawn from once."""
        return drawn_once(self.values, seed)


def drawn_once(values: np.ndarray, seed: int, first_row: int = 0) -> np.ndarray:
    """Gaps stay. Without any, the result takes a byte a cell."""
    if values.dtype.kind != "f":
        return values
    return as_bits(values, lambda block, start: binarize(block, seed, first_row + start))


def as_frame(data: Any) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    if hasattr(data, "columns"):  # of another library
        return pd.DataFrame({name: np.asarray(data[name]) for name in data.columns})
    frame = pd.DataFrame(checks.dense(data), copy=False).infer_objects()
    frame.attrs["kind"] = "array"
    return frame


def encode(
    frame: pd.DataFrame,
    columns: Columns | None = None,
    *,
    categorical: Names = (),
    weights: str | int | Literal[False] | None = None,
    drop_columns: Names = (),
    keep_columns: Names = (),
    binarize: str | None = None,
    full_scale: float | None = None,
    seed: int = 0,
) -> Coded:
    """Code the table as a run's `columns` say or, without them, as its own cells suggest."""
    table = Table(frame)
    dropped = table.find(drop_columns, "--drop-columns")
    if dropped:
        table.notes.append(f"dropped {numbered(dropped)}")
    is_named = weights is not None and weights is not False
    weighing = table.find(weights, "weights") if is_named else set()  # type: ignore[arg-type]
    if len(weighing) > 1:
        raise ValueError(f"weights must be one column, not {len(weighing)}")
    if columns is None:
        kept = table.find(keep_columns, "--keep-columns")
        if both := dropped & kept:
            raise ValueError(f"{table.label(min(both))} is both dropped and kept")
        asked, grey = table.find(categorical, "categorical"), (bool(binarize), bool(full_scale))
        columns, positions, ids = find_columns(table, dropped, kept, asked, weighing, *grey)
    else:
        positions, ids, found = match_columns(table, columns, dropped | weighing)
        weighing = weighing or (set() if found is None or weights is False else {found})
        if table.names and not columns.names:
            columns = replace(columns, names=tuple(map(table.name, positions)))
    plain = [at for at, levels in zip(positions, columns.levels, strict=True) if not levels]
    values, scale = np.empty((table.rows, 0), np.uint8), 1.0
    if plain:
        values, scale = unit_values(table, plain, binarize, full_scale, seed)
    if len(plain) < len(positions):
        values = _with_levels(table, columns, positions, values)
    row_weights = _weights(table, weighing.pop()) if weighing else None
    by_identity = table.kind == "alignment" and weights is None
    return Coded(values, columns, table, positions, ids, row_weights, scale, by_identity)


def encode_some(columns: Columns, given: Mapping[Any, Any]) -> np.ndarray:
    """One row in which only these cells are known. A name or a level that is unknown is refused."""
    cells: list[Any] = [None] * len(columns.levels)
    for name, value in given.items():
        if columns.labels.count(str(name)) != 1:
            names = listed([*map(quote, columns.labels)])
            raise ValueError(f"given: {quote(name)} is not one of the model's columns, {names}")
        at = columns.labels.index(str(name))
        cells[at], levels = value, columns.levels[at] or (0, 1)
        if value is not None and level_numbers(levels, [meaning_of(value)]) == [UNSEEN]:
            choices = listed([*map(quote, levels)])
            raise ValueError(f"given: {quote(name)} has the levels {choices}, not {quote(value)}")
    return encode(as_frame(np.array([cells], object)), columns).values


def level_numbers(levels: Sequence[Level], meanings: Sequence[Meaning]) -> list[int]:
    """Where two levels spell false and true, so does any other spelling of those."""
    known: dict[Meaning, int] = {meaning_of(level): at for at, level in enumerate(levels)}
    spell_bits = [*map(bit, known)] == [0, 1] or [*known] == [-1, 1]

    def number(found: Meaning) -> int:
        is_letter = isinstance(found, str) and len(found) == 1 and found.swapcase() not in known
        other = bit(found) if spell_bits and not is_letter else None
        return known.get(found, UNSEEN if other is None else int(other))

    return [GAP if found is None else number(found) for found in meanings]


def _with_levels(
    table: Table, columns: Columns, positions: list[int], plain: np.ndarray
) -> np.ndarray:
    numbers, unseen, cells = dict[int, list[int]](), list[str](), 0
    for at, levels in zip(positions, columns.levels, strict=True):
        if not levels:
            continue
        tally = table.tally(at)
        errors = [isinstance(f, str) and bool(ERROR_VALUE.fullmatch(f)) for f in tally.meanings]
        if any(errors):
            raise ValueError(f"{table.cell(at, tally.mapped(errors, '?'))}; correct or empty it")
        numbers[at] = level_numbers(levels, tally.meanings)
        if any(is_new := [number == UNSEEN for number in numbers[at]]):
            new = compress(tally.values, is_new)
            unseen += [f"{quote(value)} in {table.label(at)}" for value in new]
            cells += int(tally.mapped(is_new, "?").sum())
    sizes = dict(zip(positions, columns.sizes, strict=True))
    has_gaps = any(sizes[at] and table.tally(at).mapped(numbers[at]).min() < 0 for at in numbers)
    starts = np.cumsum([0, *columns.sizes])
    units = np.empty((table.rows, starts[-1]), np.float32 if has_gaps else plain.dtype)
    units[:, starts[:-1][[not levels for levels in columns.levels]]] = plain
    for at, levels, start in zip(positions, columns.levels, starts, strict=False):
        if levels and (size := sizes[at]):
            found = np.array(numbers[at])[:, None]
            coding = found == np.arange(len(levels) - size, len(levels))  # of each distinct cell
            coding = np.where(found < 0, np.nan, coding) if has_gaps else coding
            units[:, start : start + size] = coding.astype(units.dtype).take(
                table.tally(at).codes, 0
            )
    if unseen:
        warnings.warn(
            f"a level that training never saw counts as a gap, in {counted(cells, 'cell')}: "
            + listed(unseen),
            stacklevel=5,
        )
    return units


def _weights(table: Table, at: int) -> np.ndarray:
    tally = table.tally(at)
    weights = tally.mapped([n if isinstance(n, float) else np.nan for n in tally.meanings])
    if not (weights >= 0).all():
        raise ValueError(f"{table.cell(at, ~(weights >= 0))}; a weight is a number of 0 or more")
    table.notes.append(f"weighted the rows by {table.label(at)}")
    return weights
