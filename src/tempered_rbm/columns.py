"""What a run keeps of its table: each column's kind and levels, but no ids and no rows.

This is plain data. tables/kinds.py decides it once, and every later table is coded by it.
"""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

Level = str | int | float | bool
Kind = Literal["bits", "probabilities", "categories", "ticks", "letters", "numbers"]
Role = Literal["id", "dropped", "weights", "counts"]

OTHER = "(other)"  # the level of all texts that only one training row held


class Span(NamedTuple):
    """A stretch of a bin, over which samples are spread evenly."""

    rows: int
    low: float
    high: float


class Bins(NamedTuple):
    """How a column of measurements is cut into levels, and how a level becomes a number again."""

    edges: tuple[float, ...]  # between neighbouring bins
    means: tuple[float, ...]
    spans: tuple[tuple[Span, ...], ...]  # of each bin
    decimals: int | None  # None if the numbers have all the digits of a float
    step: float  # all the numbers are multiples of this, or it is 0


class Notation(NamedTuple):
    """How a column writes its numbers, as in "$1.50" or "1,5 kg"."""

    prefix: str = ""
    suffix: str = ""
    decimal: str = ""  # "." or ",", or nothing if no cell shows it

    @property
    def unit(self) -> str:
        """The currency or unit of measure, such as "$" or "kg", or nothing."""
        return (self.prefix + self.suffix).strip()


@dataclass(frozen=True)
class Column:
    """One modelled column. The names of the fields are those in a run file.

    Bits and probabilities have no levels and are one unit. Two levels are one unit too, which is
    on for the second. More levels have a unit each, and a lone level has none.
    """

    kind: Kind = "bits"
    levels: tuple[Level, ...] = ()  # for numbers, the names of their bins
    pooled: bool = False  # whether the last level is OTHER
    bins: Bins | None = None
    notation: Notation = Notation()  # noqa: RUF009
    dtype: str | None = None  # in pandas, if the table had types
    ordered: bool = False  # whether pandas' categories have an order
    packed: str | None = None  # the levels in Arrow's format, if JSON cannot hold their type

    @property
    def size(self) -> int:
        """The number of its visible units."""
        return {0: 1, 1: 0, 2: 1}.get(len(self.levels), len(self.levels))


class Unmodelled(NamedTuple):
    """A column of the training table that is not in the model."""

    name: str
    position: int | None  # from 0, by which a later table without names is matched
    role: Role


@dataclass(frozen=True, repr=False)
class Columns:
    """The columns that a model describes, in the order of its visible units.

    Printing it gives its `notes`, which say what each column was taken for.

    Examples
    --------
    >>> columns = Columns(("wet", "sky"), (Column(), Column("categories", ("blue", "grey", "red"))))
    >>> columns.widths, columns.unit_names
    ((1, 3), ['wet', 'sky=blue', 'sky=grey', 'sky=red'])
    """

    names: tuple[str, ...] | None
    modelled: tuple[Column, ...]
    unmodelled: tuple[Unmodelled, ...] = ()
    gaps: tuple[str, ...] | None = None  # the user's codes for a gap, in place of the usual ones
    headings: str | None = None  # a DataFrame's own names in Arrow's format, if they are no text
    rows: int = 0  # of the training table
    notes: tuple[str, ...] = field(default=(), compare=False)
    advice: tuple[str, ...] = field(default=(), compare=False)  # on what the coding has lost
    lenient: bool = False  # whether "042" and "42" are one level, as in run files before version 4

    @classmethod
    def of_bits(cls, count: int) -> "Columns":
        return cls(None, (Column(),) * count)

    def __repr__(self) -> str:
        return "\n".join([f"{len(self.modelled):,} columns", *self.notes])

    @cached_property
    def levels(self) -> tuple[tuple[Level, ...], ...]:
        return tuple(column.levels for column in self.modelled)

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return tuple(column.kind for column in self.modelled)

    @cached_property
    def sizes(self) -> list[int]:
        """The number of units of each column."""
        return [column.size for column in self.modelled]

    @cached_property
    def starts(self) -> np.ndarray:
        """The first unit of each column."""
        return np.cumsum([0, *self.sizes])[:-1]

    def units_of(self, place: int) -> slice:
        """The visible units of the model's column number `place`."""
        return slice(self.starts[place], self.starts[place] + self.sizes[place])

    @property
    def widths(self) -> tuple[int, ...] | None:
        """The sizes of the columns that have units, or None if each has only one."""
        return tuple(filter(None, self.sizes)) if max(self.sizes) > 1 else None

    @property
    def labels(self) -> tuple[str, ...]:
        """The columns' names, or their numbers from 1 if they have none."""
        return self.names or tuple(str(at + 1) for at in range(len(self.modelled)))

    @property
    def unit_names(self) -> list[str]:
        """Each visible unit's name: "column=level", or just the column's if it has no levels."""
        names = []
        for label, column in zip(self.labels, self.modelled, strict=True):
            if column.levels:
                with_units = column.levels[len(column.levels) - column.size :]
                names += [f"{label}={level}" for level in with_units]
            else:
                names.append(label)
        return names

    @property
    def all_names(self) -> list[str]:
        """The names of all the training table's columns, whether they are modelled or not."""
        names = [*(self.names or ()), *(each.name for each in self.unmodelled)]
        return [name for name in names if name]

    @property
    def ids(self) -> tuple[str, ...]:
        """The names of the columns that are only carried to the outputs."""
        return tuple(each.name for each in self.unmodelled if each.role == "id" and each.name)

    def differences(self, other: "Columns") -> list[str]:
        """The differences that keep a run from resuming on the `other` columns.

        An old run may have stored names and no levels, so only what it has is compared.
        """
        if self.names and other.names and self.names != other.names:
            return ["other column names"]
        return ["other levels"] if any(self.levels) and self.levels != other.levels else []

    def as_json(self) -> str:
        """The text that a run file stores. It leaves out a column's fields that are at default."""
        usual = vars(Column())
        details = [
            {k: v for k, v in vars(column).items() if k != "levels" and v != usual[k]}
            for column in self.modelled
        ]
        rest = {name: getattr(self, name) for name in asdict(Columns(None, ()))}
        return json.dumps(rest | {"levels": self.levels, "modelled": details})

    @classmethod
    def from_json(cls, text: str | bytes) -> "Columns":
        stored = json.loads(text, object_hook=lambda d: {k: _frozen(v) for k, v in d.items()})
        pairs = zip(stored.pop("levels"), stored.pop("modelled"), strict=True)
        modelled = tuple(_column(levels, **details) for levels, details in pairs)
        unmodelled = tuple(Unmodelled(*each) for each in stored.pop("unmodelled"))
        return cls(modelled=modelled, unmodelled=unmodelled, **stored)


def is_table(data: Any, columns: Columns | None) -> bool:
    """Whether `data` is a DataFrame or an array of these columns' levels, and so not units."""
    if hasattr(data, "columns"):
        return True
    if not (columns and any(columns.levels)) or hasattr(data, "tocsr") or np.ndim(data) != 2:
        return False
    cells = np.asarray(data)
    is_in_range = cells.dtype.kind in "biuf" and not ((cells < 0) | (cells > 1)).any()
    return not (is_in_range and cells.shape[1] == sum(columns.sizes))


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _column(levels: tuple[Level, ...], bins: Any = None, notation: Any = (), **rest: Any) -> Column:
    if bins:
        bins = Bins(*bins)
        bins = bins._replace(spans=tuple(tuple(map(Span._make, each)) for each in bins.spans))
    return Column(levels=levels, bins=bins, notation=Notation(*notation), **rest)
