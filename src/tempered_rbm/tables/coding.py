"""From a table to a model's visible units."""

import warnings
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..columns import OTHER, Columns, Role
from ..data.dataset import TableRows
from .choices import ROLES, Choices
from .identity import IDENTITY_PERCENT, identity_weights
from .kinds import decide
from .levels import unknown_letters
from .lookup import GAP, UNSEEN, level_numbers, measurements, plain_values
from .matching import match_columns
from .notes import BINNED
from .pixels import are_spins, drawn_once, grey_columns, unit_values
from .table import Table
from .values import Values
from .wording import counted, listed, quote


@dataclass
class Coded:
    """A table as units. The dictionaries are by a column's place in the model."""

    cells: Values
    columns: Columns
    positions: list[int | None]  # of the model's columns in the table. None is one that it lacks
    roles: dict[int, Role]  # of the table's other columns
    values: np.ndarray = field(init=False)  # uint8, or float32 with probabilities or with NaN
    found: dict[int, np.ndarray] = field(default_factory=dict)  # each row's level, or GAP or UNSEEN
    unseen: dict[int, np.ndarray] = field(default_factory=dict)  # the rows with an unseen level
    cautions: list[str] = field(default_factory=list)  # the notes that Python gives as warnings
    full_scale: float = 1  # the value in the table that stands for "on"
    by_identity: bool = False  # whether the rows are sequences, to be weighted by their likeness

    @property
    def table(self) -> Table:
        return self.cells.table

    @property
    def notes(self) -> list[str]:
        return self.table.notes

    @property
    def ids(self) -> list[int]:
        return sorted(at for at, role in self.roles.items() if role == "id")

    @cached_property
    def weights(self) -> np.ndarray | None:
        return _row_factors(self, "weights")

    @cached_property
    def counts(self) -> np.ndarray | None:
        return _row_factors(self, "counts")

    @property
    def row_weights(self) -> np.ndarray | None:
        """How much each row counts in a mean, by the table's own columns."""
        parts = [part for part in (self.weights, self.counts) if part is not None]
        return np.prod(parts, axis=0) if parts else None

    def gaps_of(self, place: int) -> np.ndarray:
        """The rows in which this column is unknown. An unseen level is no gap."""
        if place in self.found:
            return self.found[place] == GAP
        gaps = np.isnan(self.values[:, self.columns.starts[place]])
        return gaps & ~self.unseen[place] if place in self.unseen else gaps

    @cached_property
    def gaps_by_row(self) -> np.ndarray:
        places = range(len(self.positions)) if self.values.dtype.kind == "f" else self.found
        return sum(map(self.gaps_of, places), np.zeros(self.table.rows, np.int64))

    @property
    def unseen_by_row(self) -> np.ndarray:
        return sum(self.unseen.values(), np.zeros(self.table.rows, np.int64))

    def rows_to_learn(self) -> np.ndarray:
        """The indices of the rows that have a known cell."""
        has_cells = self.gaps_by_row < len(self.positions)
        for at in (
            self.ids if self.columns.lenient else ()
        ):  # as those runs did, so that they resume
            has_cells |= self.table.cells[at].tally.by_row(np.invert(self.cells.are_gaps(at)))
        return np.flatnonzero(has_cells)

    def training_weights(self, rows: Any = slice(None)) -> np.ndarray | None:
        """The weights of these rows, if they are all that is trained on."""
        if self.weights is not None or not self.by_identity:
            return None if self.weights is None else self.weights[rows]
        letters = np.column_stack([found[rows].astype(np.uint8) for found in self.found.values()])
        weights = identity_weights(letters)
        worth = f"they count as {weights.sum():,.1f}"
        self.notes.append(f"weighted the sequences at {IDENTITY_PERCENT}% identity: {worth}")
        return weights

    def dataset(self, name: str = "data", weights: Any = None, counts: Any = None) -> TableRows:
        """The rows to learn from. The `weights` and `counts` are for every row of the table."""
        kept = self.rows_to_learn()
        if not len(kept):
            raise ValueError(f"{name} has no row with a known cell")
        rows: Any = slice(None) if len(kept) == self.table.rows else kept
        weights = self.training_weights(rows) if weights is None else np.asarray(weights)[rows]
        counts = self.counts if counts is None else np.asarray(counts)
        counts = None if counts is None else counts[rows]
        return TableRows(self.values[rows], name, self.columns, weights, counts)

    def bits(self, seed: int) -> np.ndarray:
        """The values, with each probability drawn from once."""
        return drawn_once(self.values, seed)


def encode(
    table: Table,
    columns: Columns | None,
    choices: Choices,
    may_lack: bool = False,
    warn: bool = True,
) -> Coded:
    """Code the table as a run's `columns` say or, without them, as its own cells suggest.

    If it `may_lack` some of those columns, they are gaps throughout.
    """
    gaps = choices.gap_codes
    if columns:
        marks = (column.notation.decimal for column in columns.modelled)
        gaps, usual = columns.gaps if gaps is None else gaps, max(marks)
        cells = Values(table, gaps, choices.decimal, usual)
        coded = _matched(cells, columns, choices, may_lack)
    else:
        gaps = unknown_letters(table) if table.format == "alignment" and gaps is None else gaps
        cells = Values(table, gaps, choices.decimal)
        columns, positions, cautions = decide(cells, choices)
        roles = {each.position or 0: each.role for each in columns.unmodelled}
        coded = Coded(cells, columns, [*positions], roles, cautions=cautions)
        table.notes += columns.notes
    if dropped := [at for at, role in coded.roles.items() if role == "dropped"]:
        table.notes.append(f"dropped {table.numbered(dropped)}")
    _fill_units(coded, choices)
    if warn:
        _tell_of_unseen(coded)
    for at, role in coded.roles.items():
        if role == "weights" and choices.weights is False:
            coded.roles[at] = "dropped"
        elif role in ("weights", "counts"):
            table.notes.append(f"took the rows' {role} from {table.label(at)}")
    coded.by_identity = table.format == "alignment" and choices.weights is None
    return coded


def _matched(cells: Values, columns: Columns, choices: Choices, may_lack: bool) -> Coded:
    table = cells.table
    only = Choices(choices.drop_columns, weights=choices.weights, counts=choices.counts)
    said: dict[int, Any] = {at: ROLES[option] for at, option in only.by_column(table).items()}
    positions, roles = match_columns(cells, columns, {*said}, may_lack)
    if table.names and not columns.names:
        columns = replace(columns, names=tuple(table.name(at or 0) for at in positions))
    if "numbers" in columns.kinds:
        table.notes.append(BINNED)
    roles = {
        at: role for at, role in roles.items() if role == "dropped" or role not in said.values()
    }
    return Coded(cells, columns, positions, roles | said)


def _fill_units(coded: Coded, choices: Choices) -> None:
    columns, rows = coded.columns, coded.table.rows
    plain = dict[int, int]()
    for place, (at, column) in enumerate(zip(coded.positions, columns.modelled, strict=True)):
        if at is None:
            coded.found[place] = np.full(rows, GAP)
        elif not column.levels:
            plain[place] = at
        else:
            coded.found[place] = found = level_numbers(coded.cells, at, column, columns.lenient)
            if (unseen := found == UNSEEN).any():
                coded.unseen[place] = unseen
            if column.pooled:
                found[unseen] = len(column.levels) - 1
    coded.values = _plain_units(coded, plain, choices) if plain else np.empty((rows, 0), np.uint8)
    if coded.found:
        has_gaps = any(columns.sizes[place] and f.min() < 0 for place, f in coded.found.items())
        units = np.empty((rows, sum(columns.sizes)), np.float32 if has_gaps else coded.values.dtype)
        units[:, columns.starts[[*plain]]] = coded.values
        for place, found in coded.found.items():
            start, size, count = (
                columns.starts[place],
                columns.sizes[place],
                len(columns.levels[place]),
            )
            # The units of each level. The last two rows are those of UNSEEN and GAP.
            coding = np.vstack(
                [
                    np.eye(count or 1)[:, (count or 1) - size :],
                    np.full((2, size), np.nan if has_gaps else 0),
                ]
            )
            units[:, start : start + size] = coding.astype(units.dtype).take(found, axis=0)
        coded.values = units


def _plain_units(coded: Coded, plain: dict[int, int], choices: Choices) -> np.ndarray:
    """The units of the columns without levels. In a column of bits, a 2 or a word is unseen."""
    cells, positions, (low, high, _) = coded.cells, [*plain.values()], coded.cells.ranges
    numeric = [at for at in positions if low[at] <= high[at]]
    may_be_spins = (
        coded.columns.lenient or not coded.columns.rows
    )  # a run of today has their levels
    are_scaled = bool(choices.binarize or grey_columns(cells, numeric, choices))
    are_scaled = are_scaled or (may_be_spins and are_spins(cells, numeric))
    matrix = cells.matrix(positions)
    if matrix is None or not (are_scaled or all(0 <= low[at] <= high[at] <= 1 for at in positions)):
        parts = []
        for place, at in plain.items():
            column = coded.columns.modelled[place]
            numbers, unseen = plain_values(cells, at)
            if column.kind == "bits" and not are_scaled:
                unseen = unseen | (numbers < 0) | (numbers > 1)
            elif unseen.any():
                measurements(cells, at, column)  # which names the word
            coded.unseen |= {place: unseen} if unseen.any() else {}
            parts.append(np.where(unseen, np.nan, numbers).astype(np.float32))
        matrix = np.stack(parts).T
    units, coded.full_scale = unit_values(cells, positions, matrix, choices)
    return units


def _tell_of_unseen(coded: Coded) -> None:
    """The run keeps no pooled text, so it cannot tell one from a text that it never saw."""
    named, cells = list[str](), 0
    for place, rows in coded.unseen.items():
        if not coded.columns.modelled[place].pooled:
            at = coded.positions[place] or 0
            tally, cells = coded.table.cells[at].tally, cells + int(rows.sum())
            texts = (tally.texts[code] for code in np.unique(tally.codes[rows]))
            named += [f"{quote(text)} in {coded.table.label(at)}" for text in texts]
    if pooled := sum(int(rows.sum()) for rows in coded.unseen.values()) - cells:
        coded.notes.append(f"counted a rare or new text as {OTHER} in {counted(pooled, 'cell')}")
    if named:
        warnings.warn(
            f"a level that training never saw lowers its row's score, and is otherwise taken as "
            f"unknown, in {counted(cells, 'cell')}: {listed(named)}",
            UnseenLevelWarning,
            stacklevel=6,
        )


class UnseenLevelWarning(UserWarning):
    """It quotes cells of the table, so a report leaves it out."""


def _row_factors(coded: Coded, role: Role) -> np.ndarray | None:
    """The column of weights or of counts, if there is one. A row with no known cell needs none."""
    if (at := next((at for at in coded.roles if coded.roles[at] == role), None)) is None:
        return None
    table, factors = coded.table, np.zeros(coded.table.rows)
    coded.cells.refuse_ambiguous_marks(at)
    kept = coded.rows_to_learn()
    factors[kept] = plain_values(coded.cells, at)[0][kept]
    if (wrong := ~(factors >= 0) | (role == "counts") & (factors % 1 > 0)).any():
        what = "a count is a whole number" if role == "counts" else "a weight is a number"
        raise ValueError(f"{table.cell(at, wrong)}; {what} of 0 or more")
    return factors
