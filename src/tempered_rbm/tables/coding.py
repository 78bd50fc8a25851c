"""From a table to a model's visible units."""

import warnings
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ..columns import OTHER, Columns, Role
from ..data.dataset import TableRows
from ..data.unseen import unseen_penalties
from ..model import RBM
from .choices import Choices
from .kinds import decide
from .lookup import GAP, UNSEEN, level_numbers, plain_values
from .matching import Match, match_columns
from .notes import BINNED
from .pixels import are_spins, drawn_once, grey_columns, unit_values
from .sequences import IDENTITY_PERCENT, identity_weights
from .table import Table
from .values import Values
from .wording import counted, listed, quote


class UnseenLevelWarning(UserWarning):
    """A warning that quotes cells of the table, which is why a report leaves it out."""


class Coded:
    """A table together with the visible units that it was coded as.

    A column's `place` is its number in the model, and `at` is its position in the table.
    """

    def __init__(self, parsed: Values, columns: Columns, match: Match, choices: Choices) -> None:
        self.parsed, self.table, self.notes = parsed, parsed.table, parsed.table.notes
        self.columns = columns
        self.positions, self.roles = match
        self.ids = sorted(at for at, role in self.roles.items() if role == "id")
        self.cautions: list[str] = []  # the notes that Python gives as warnings
        self.full_scale: float = 1  # the value in the table that stands for "on"
        self.level_numbers: dict[int, np.ndarray] = {}  # by place and row; or GAP or UNSEEN
        self.unseen: dict[int, np.ndarray] = {}  # by place, the rows with an unseen level
        self._choices = choices
        self.values = self._units()  # uint8, or float32 with fractions or NaN

    @cached_property
    def weights(self) -> np.ndarray | None:
        return None if self._choices.weights is False else self._row_factors("weights")

    @cached_property
    def counts(self) -> np.ndarray | None:
        return self._row_factors("counts")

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
        return np.flatnonzero(self._has_cells)

    def training_weights(self, rows: Any = slice(None)) -> np.ndarray | None:
        """The weights of these rows in training. A sequence's depends on the others among them."""
        if self.weights is not None:
            return self.weights[rows]
        if not self.parsed.alphabet or self._choices.weights is False:
            return None
        letters = [numbers[rows].astype(np.uint8) for numbers in self.level_numbers.values()]
        weights = identity_weights(np.column_stack(letters))
        total = f"they count as {weights.sum():,.1f}"
        self.notes.append(f"weighted the sequences at {IDENTITY_PERCENT}% identity: {total}")
        return weights

    def dataset(self, name: str = "data", weights: Any = None, counts: Any = None) -> TableRows:
        """The rows to learn from. The `weights` and `counts` are for every row of the table."""
        if not self._has_cells.any():
            raise ValueError(f"{name} has no row with a known cell")
        rows: Any = slice(None) if self._has_cells.all() else self._has_cells
        weights = self.training_weights(rows) if weights is None else np.asarray(weights)[rows]
        counts = self.counts if counts is None else np.asarray(counts)
        counts = None if counts is None else counts[rows]
        return TableRows(self.values[rows], name, self.columns, weights, counts)

    def bits(self, seed: int) -> np.ndarray:
        """The units, with a bit drawn once from each probability."""
        return drawn_once(self.values, seed)

    @cached_property
    def _has_cells(self) -> np.ndarray:
        has_cells = self.gaps_by_row < len(self.positions)
        if self.columns.lenient:  # such a run kept a row for its id alone, and resumes only so
            for at in self.ids:
                known = [text for text in self.table.texts(at) if not self.parsed.is_gap(at, text)]
                has_cells |= self.table.rows_with(at, known)
        return has_cells

    def _row_factors(self, role: Role) -> np.ndarray | None:
        """The column of weights or counts, if there is one. A row with no known cell needs none."""
        if (at := next((at for at in self.roles if self.roles[at] == role), None)) is None:
            return None
        self.parsed.refuse_ambiguous_marks(at)
        factors = np.where(self._has_cells, plain_values(self.parsed, at).astype(float), 0)
        wrong = ~(factors >= 0) | ((role == "counts") & (factors != factors.round()))
        if wrong.any():
            what = "a count is a whole number" if role == "counts" else "a weight is a number"
            raise ValueError(f"{self.table.cell(at, wrong)}; {what} of 0 or more")
        return factors

    def _units(self) -> np.ndarray:
        """The table's units. It fills in `level_numbers` and `unseen` on the way."""
        columns, rows = self.columns, self.table.rows
        plain = dict[int, int]()  # by place, the positions of the columns that have no levels
        for place, (at, column) in enumerate(zip(self.positions, columns.modelled, strict=True)):
            if at is None:
                self.level_numbers[place] = np.full(rows, GAP)
            elif not column.levels:
                plain[place] = at
            else:
                numbers = level_numbers(self.parsed, at, column, columns.lenient)
                if (unseen := numbers == UNSEEN).any():
                    self.unseen[place] = unseen
                    numbers[unseen] = len(column.levels) - 1 if column.pooled else UNSEEN
                self.level_numbers[place] = numbers
        plain_units = self._plain_units(plain) if plain else np.empty((rows, 0), np.uint8)
        if not (numbered := self.level_numbers.items()):
            return plain_units
        has_nan = any(columns.sizes[place] and numbers.min() < 0 for place, numbers in numbered)
        units = np.empty((rows, sum(columns.sizes)), np.float32 if has_nan else plain_units.dtype)
        units[:, columns.starts[[*plain]]] = plain_units
        for place, numbers in numbered:
            size, count = columns.sizes[place], max(1, len(columns.levels[place]))
            by_level = np.eye(count + 2, size, size - count, units.dtype)
            by_level[[UNSEEN, GAP]] = np.nan if has_nan else 0
            units[:, columns.units_of(place)] = by_level.take(numbers, axis=0)
        return units

    def _plain_units(self, plain: dict[int, int]) -> np.ndarray:
        """The units of the columns without levels. Among bits, a 2 or a word is unseen."""
        parsed, choices, positions = self.parsed, self._choices, [*plain.values()]
        low, high, _ = parsed.ranges
        numeric = [*filter(parsed.is_numeric, positions)]
        are_scaled = bool(choices.binarize or grey_columns(parsed, numeric, choices))
        are_scaled |= not any(self.columns.levels) and are_spins(parsed, numeric)  # for 0 and 1
        are_in_range = are_scaled or all(0 <= low[at] <= high[at] <= 1 for at in positions)
        if (matrix := parsed.matrix(positions) if are_in_range else None) is None:
            matrix = np.array([plain_values(parsed, at) for at in positions], np.float32).T
            for (place, at), numbers in zip(plain.items(), matrix.T, strict=True):
                if are_scaled or self.columns.modelled[place].kind != "bits":
                    if np.isneginf(numbers).any():
                        parsed.required_numbers(at)  # raises the error that names the word
                elif (unseen := (numbers < 0) | (numbers > 1)).any():
                    self.unseen[place], numbers[unseen] = unseen, np.nan
        units, self.full_scale = unit_values(parsed, positions, matrix, choices)
        return units


def encode(
    table: Table, columns: Columns | None, choices: Choices, may_lack: bool = False
) -> Coded:
    """The table as units, by a run's `columns` or, without them, as its own cells suggest.

    If it `may_lack` some of those columns, they are gaps throughout.
    """
    mark = max(column.notation.decimal for column in columns.modelled) if columns else ""
    parsed = Values(table, choices.gap_codes(columns), choices.decimal, mark)
    cautions = list[str]()
    if columns:
        positions, roles = match_columns(parsed, columns, choices, may_lack)
        if table.names and not columns.names:
            columns = replace(columns, names=tuple(table.name(at or 0) for at in positions))
        table.notes += [BINNED] if "numbers" in columns.kinds else []
    else:
        columns, positions, cautions = decide(parsed, choices)
        roles = {each.position or 0: each.role for each in columns.unmodelled}
        table.notes += columns.notes
    if dropped := [at for at, role in roles.items() if role == "dropped"]:
        table.notes.append(f"dropped {table.numbered(dropped)}")
    coded = Coded(parsed, columns, (positions, roles), choices)
    coded.cautions = cautions
    _tell_of_unseen(coded)
    for at, role in roles.items():
        if role == "counts" or (role == "weights" and choices.weights is not False):
            table.notes.append(f"took the rows' {role} from {table.label(at)}")
    return coded


def _tell_of_unseen(coded: Coded) -> None:
    """Warn of the levels that training never saw.

    A pooled column gets only a note, since the run cannot tell a new text from one that it pooled.
    """
    table, named, pooled_cells = coded.table, list[str](), 0
    for place, rows in coded.unseen.items():
        if coded.columns.modelled[place].pooled:
            pooled_cells += int(rows.sum())
        else:
            at = coded.positions[place] or 0
            codes = np.unique(table.cells[at].tally.codes[rows])
            named += [f"{quote(table.texts(at)[code])} in {table.label(at)}" for code in codes]
    if pooled_cells:
        table.notes.append(
            f"counted a rare or new text as {OTHER} in {counted(pooled_cells, 'cell')}"
        )
    if named:
        cells = counted(int(coded.unseen_by_row.sum()) - pooled_cells, "cell")
        warnings.warn(
            f"a level that training never saw lowers its row's score, and is otherwise taken as "
            f"unknown, in {cells}: {listed(named)}",
            UnseenLevelWarning,
            stacklevel=6,
        )
