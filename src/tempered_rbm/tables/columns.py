"""What a run keeps of its table: the columns' names and levels, but no ids and no rows."""

import json
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..data import Dataset

if TYPE_CHECKING:
    from .coding import Coded

Level = str | int | float | bool


@dataclass(frozen=True)
class Columns:
    """The columns that a model describes, in the order of its visible units.

    A column of 0 and 1, or of probabilities, has no levels and is one unit. Two levels are one
    unit too, which is on for the second. More levels have a unit each, and a lone level has none.
    The names of the fields are those in a run file, so they can never change.

    Examples
    --------
    >>> columns = Columns(("wet", "sky"), ((), ("blue", "grey", "red")))
    >>> columns.widths, columns.unit_names
    ((1, 3), ['wet', 'sky=blue', 'sky=grey', 'sky=red'])
    """

    names: tuple[str, ...] | None
    levels: tuple[tuple[Level, ...], ...]
    ids: tuple[str, ...] = ()  # the names of the columns that are only carried to the outputs
    weights: str | None = None  # the name of the column of row weights
    carried: tuple[int, ...] = ()  # the positions of both, for a later table without names

    @classmethod
    def of_bits(cls, count: int) -> "Columns":
        return cls(None, ((),) * count)

    def coded(self, data: Any) -> "Coded | None":
        """A DataFrame, matched by name, or an array of levels. None for an array of units."""
        if not hasattr(data, "columns"):
            if not any(self.levels) or hasattr(data, "tocsr") or np.ndim(data) != 2:
                return None
            cells = np.asarray(data)
            is_in_range = cells.dtype.kind in "biuf" and not ((cells < 0) | (cells > 1)).any()
            if is_in_range and cells.shape[1] == sum(self.sizes):
                return None
        from .coding import as_frame, encode

        return encode(as_frame(data), self)

    def differences(self, other: "Columns") -> list[str]:
        """A run of an earlier release has names at most, so what it lacks is no difference."""
        if self.names and other.names and self.names != other.names:
            return ["other column names"]
        return ["other levels"] if any(self.levels) and self.levels != other.levels else []

    def as_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str | bytes) -> "Columns":
        def fixed(value: Any) -> Any:
            return tuple(map(fixed, value)) if isinstance(value, list) else value

        return cls(**{name: fixed(value) for name, value in json.loads(text).items()})

    @property
    def sizes(self) -> list[int]:
        """The number of units of each column."""
        return [{0: 1, 1: 0, 2: 1}.get(len(levels), len(levels)) for levels in self.levels]

    @property
    def widths(self) -> tuple[int, ...] | None:
        """As a model takes them."""
        return tuple(filter(None, self.sizes)) if max(self.sizes) > 1 else None

    @property
    def labels(self) -> tuple[str, ...]:
        """The names, or else the numbers from 1."""
        return self.names or tuple(str(at + 1) for at in range(len(self.levels)))

    @property
    def unit_names(self) -> list[str]:
        return [
            f"{name}={level}" if levels else name
            for name, levels, size in zip(self.labels, self.levels, self.sizes, strict=True)
            for level in (levels[len(levels) - size :] if levels else [None])
        ]


class TableRows(Dataset):
    """Rows of units that know the columns they were coded from. `train` takes them as they are."""

    def __init__(self, units: Any, name: str, columns: Columns, weights: Any = None) -> None:
        super().__init__(units, name, sum(columns.sizes), columns.widths, weights)
        self.coding = columns
