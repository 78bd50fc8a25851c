"""From a table to a model's visible units."""

import warnings
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..columns import OTHER, Columns, Role
from ..data.dataset import TableRows
from ..data.unseen import unseen_penalties
from ..model import RBM
from .choices import ROLES, Choices
from .identity import IDENTITY_PERCENT, identity_weights
from .kinds import decide
from .levels import unknown_letters
from .lookup import GAP, UNSEEN, level_numbers, plain_values
from .matching import match_columns
from .notes import BINNED
from .pixels import are_spins, drawn_once, grey_columns, unit_values
from .table import Table
from .values import Values
from .wording import counted, listed, quote


@dataclass
class Coded:
    """A table together with the visible units that it was coded as.

    A column's `place` is its number in the model, and `at` is its position in the table.
    `level_numbers` and `unseen` are keyed by place.
    """

    parsed: Values  # the cells as gaps, numbers or words
    columns: Columns
    positions: list[int | None]  # of the model's columns in the table. None is one that it lacks
    roles: dict[int, Role]  # of the table's other columns
    values: np.ndarray = field(init=False)  # the units: uint8, or float32 with fractions or NaN
    level_numbers: dict[int, np.ndarray] = field(default_factory=dict)  # by row; or GAP or UNSEEN
    unseen: dict[int, np.ndarray] = field(default_factory=dict)  # the rows with an unseen level
    cautions: list[str] = field(default_factory=list)  # the notes that Python gives as warnings
    full_scale: float = 1  # the value in the table that stands for "on"
    by_identity: bool = False  # whether the rows are sequences, to be weighted by their likeness

    @property
    def table(self) -> Table:
        return self.parsed.table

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

    def penalties(self, model: RBM) -> np.ndarray:
        """The nats to add to each row's score for its unseen levels."""
        return unseen_penalties(model, self.columns, self.values, self.unseen)

    def gaps_of(self, place: int) -> np.ndarray:
        """Whether each row has a gap in this column. An unseen level is no gap."""
        if place in self.level_numbers:
            return self.level_numbers[place] == GAP
        gaps = np.isnan(self.values[:, self.columns.starts[place]])
        return gaps & ~self.unseen[place] if place in self.unseen else gaps

    @cached_property
    def gaps_by_row(self) -> np.ndarray:
        places = range(len(self.positions)) if self.values.dtype.kind == "f" else self.level_numbers
        return sum(map(self.gaps_of, places), np.zeros(self.table.rows, np.int64))

    @property
    def unseen_by_row(self) -> np.ndarray:
        return sum(self.unseen.values(), np.zeros(self.table.rows, np.int64))

    def rows_to_learn(self) -> np.ndarray:
        """The indices of the rows that have a known cell."""
        has_cells = self.gaps_by_row < len(self.positions)
        if self.columns.lenient:  # such a run kept a row for its id alone, and resumes only so
            for at in self.ids:
                has_cells |= ~self.table.cells[at].tally.by_row(self.parsed.are_gaps(at))
        return np.flatnonzero(has_cells)

    def training_weights(self, rows: Any = slice(None)) -> np.ndarray | None:
        """The weights of these rows in training. A sequence's depends on the others among them."""
        if self.weights is not None:
            return self.weights[rows]
        if not self.by_identity:
            return None
        letters = [numbers[rows].astype(np.uint8) for numbers in self.level_numbers.values()]
        weights = identity_weights(np.column_stack(letters))
        total = f"they count as {weights.sum():,.1f}"
        self.notes.append(f"weighted the sequences at {IDENTITY_PERCENT}% identity: {total}")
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
        """The units, with a bit drawn once from each probability."""
        return drawn_once(self.values, seed)


def encode(
    table: Table,
    columns: Columns | None,
    choices: Choices,
    may_lack: bool = False,
) -> Coded:
    """The table as units, by a run's `columns` or, without them, as its own cells suggest.

    If it `may_lack` some of those columns, they are gaps throughout.
    """
    coded = _matched(table, columns, choices, may_lack) if columns else _decided(table, choices)
    if dropped := [at for at, role in coded.roles.items() if role == "dropped"]:
        table.notes.append(f"dropped {table.numbered(dropped)}")
    _fill_units(coded, choices)
    if table.format != "given":  # where an unseen level is an error, which `given_row` raises
        _tell_of_unseen(coded)
    for at, role in coded.roles.items():
        if role == "weights" and choices.weights is False:
            coded.roles[at] = "dropped"
        elif role in ("weights", "counts"):
            table.notes.append(f"took the rows' {role} from {table.label(at)}")
    coded.by_identity = table.format == "alignment" and choices.weights is None
    return coded


def _decided(table: Table, choices: Choices) -> Coded:
    """A training table with the kinds of its columns decided, and as yet without units."""
    gaps = choices.gap_codes
    if gaps is None and table.format == "alignment":
        gaps = unknown_letters(table)
    parsed = Values(table, gaps, choices.decimal)
    columns, positions, cautions = decide(parsed, choices)
    table.notes += columns.notes
    roles = {each.position or 0: each.role for each in columns.unmodelled}
    return Coded(parsed, columns, [*positions], roles, cautions=cautions)


def _matched(table: Table, columns: Columns, choices: Choices, may_lack: bool) -> Coded:
    """A later table with the run's columns found in it, and as yet without units."""
    gaps = columns.gaps if choices.gaps is None else choices.gap_codes
    trained_mark = max(column.notation.decimal for column in columns.modelled)
    parsed = Values(table, gaps, choices.decimal, trained_mark)
    # The run has settled the kinds, so of the options on columns only these three still count.
    options = Choices(choices.drop_columns, weights=choices.weights, counts=choices.counts)
    asked = {at: ROLES[option] for at, option in options.by_column(table).items()}
    positions, roles = match_columns(parsed, columns, {*asked}, may_lack)
    if table.names and not columns.names:
        columns = replace(columns, names=tuple(table.name(at or 0) for at in positions))
    if "numbers" in columns.kinds:
        table.notes.append(BINNED)
    overruled = {*asked.values()} - {"dropped"}  # the user has named other weights or counts
    roles = {at: role for at, role in roles.items() if role not in overruled}
    return Coded(parsed, columns, positions, roles | asked)


def _fill_units(coded: Coded, choices: Choices) -> None:
    """Set the `values`, `level_numbers` and `unseen` of a table whose columns are known."""
    columns, rows = coded.columns, coded.table.rows
    plain = dict[int, int]()  # by place, the positions of the columns that have no levels
    for place, (at, column) in enumerate(zip(coded.positions, columns.modelled, strict=True)):
        if at is None:
            coded.level_numbers[place] = np.full(rows, GAP)
        elif not column.levels:
            plain[place] = at
        else:
            numbers = level_numbers(coded.parsed, at, column, columns.lenient)
            if (unseen := numbers == UNSEEN).any():
                coded.unseen[place] = unseen
            if column.pooled:
                numbers[unseen] = len(column.levels) - 1
            coded.level_numbers[place] = numbers
    coded.values = _plain_units(coded, plain, choices) if plain else np.empty((rows, 0), np.uint8)
    if not coded.level_numbers:
        return
    numbered = coded.level_numbers.items()
    has_unknown = any(columns.sizes[place] and numbers.min() < 0 for place, numbers in numbered)
    units = np.empty((rows, sum(columns.sizes)), np.float32 if has_unknown else coded.values.dtype)
    units[:, columns.starts[[*plain]]] = coded.values
    for place, numbers in numbered:
        size, count = columns.sizes[place], max(1, len(columns.levels[place]))
        one_hot = np.eye(count)[:, count - size :]
        unknown = np.full((2, size), np.nan if has_unknown else 0)  # rows -2 and -1: UNSEEN and GAP
        by_level = np.vstack([one_hot, unknown]).astype(units.dtype)
        units[:, columns.units_of(place)] = by_level.take(numbers, axis=0)
    coded.values = units


def _plain_units(coded: Coded, plain: dict[int, int], choices: Choices) -> np.ndarray:
    """The units of the columns without levels. In a column of bits, a 2 or a word is unseen."""
    parsed, positions = coded.parsed, [*plain.values()]
    low, high, _ = parsed.ranges
    numeric = [at for at in positions if parsed.is_numeric(at)]
    # A run that decided its columns from a table has the levels -1 and 1 for spins instead.
    may_be_spins = coded.columns.lenient or not coded.columns.rows
    are_scaled = bool(choices.binarize or grey_columns(parsed, numeric, choices))
    are_scaled = are_scaled or (may_be_spins and are_spins(parsed, numeric))
    matrix = parsed.matrix(positions)
    if matrix is None or not (are_scaled or all(0 <= low[at] <= high[at] <= 1 for at in positions)):
        by_column = []
        for place, at in plain.items():
            numbers, unseen = plain_values(parsed, at)
            if coded.columns.modelled[place].kind == "bits" and not are_scaled:
                unseen = unseen | (numbers < 0) | (numbers > 1)
            elif unseen.any():
                parsed.required_numbers(at)  # raises the error that names the word
            if unseen.any():
                coded.unseen[place] = unseen
            by_column.append(np.where(unseen, np.nan, numbers).astype(np.float32))
        matrix = np.stack(by_column).T
    units, coded.full_scale = unit_values(parsed, positions, matrix, choices)
    return units


def _tell_of_unseen(coded: Coded) -> None:
    """Warn of the levels that training never saw.

    A pooled column gets only a note, since the run cannot tell a new text from one that it pooled.
    """
    named = list[str]()
    pooled_cells = unseen_cells = 0
    for place, rows in coded.unseen.items():
        if coded.columns.modelled[place].pooled:
            pooled_cells += int(rows.sum())
            continue
        unseen_cells += int(rows.sum())
        at = coded.positions[place] or 0
        tally = coded.table.cells[at].tally
        texts = (tally.texts[code] for code in np.unique(tally.codes[rows]))
        named += [f"{quote(text)} in {coded.table.label(at)}" for text in texts]
    if pooled_cells:
        cells = counted(pooled_cells, "cell")
        coded.notes.append(f"counted a rare or new text as {OTHER} in {cells}")
    if named:
        warnings.warn(
            f"a level that training never saw lowers its row's score, and is otherwise taken as "
            f"unknown, in {counted(unseen_cells, 'cell')}: {listed(named)}",
            UnseenLevelWarning,
            stacklevel=6,
        )


class UnseenLevelWarning(UserWarning):
    """A warning that quotes cells of the table, which is why a report leaves it out."""


def _row_factors(coded: Coded, role: Role) -> np.ndarray | None:
    """The column of weights or of counts, if there is one. A row with no known cell needs none."""
    if (at := next((at for at in coded.roles if coded.roles[at] == role), None)) is None:
        return None
    table, factors = coded.table, np.zeros(coded.table.rows)
    coded.parsed.refuse_ambiguous_marks(at)
    kept = coded.rows_to_learn()
    factors[kept] = plain_values(coded.parsed, at)[0][kept]
    wrong = np.isnan(factors) | (factors < 0)
    if role == "counts":
        wrong |= factors % 1 > 0
    if wrong.any():
        what = "a count is a whole number" if role == "counts" else "a weight is a number"
        raise ValueError(f"{table.cell(at, wrong)}; {what} of 0 or more")
    return factors
