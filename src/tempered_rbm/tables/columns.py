"""What a run keeps of its table: the columns' names and levels, but no ids and no rows."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from .coding import Coded

Level = str | int | float | bool


@dataclass(frozen=True)
class Columns:
    """The columns that a model describes, in the order of its visible units.

    A column of 0 and 1, or of probabilities, has no levels and is one unit. Two levels are one
    unit too, which is on for the second. More levels have a unit each, and a lone level has none.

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
    unnamed: tuple[int, ...] = ()  # in a table without names, the positions of ids and weights

    @classmethod
    def of_bits(cls, count: int) -> "Columns":
        return cls(None, ((),) * count)

    def coded(self, data: Any) -> "Coded | None":
        """A DataFrame, matched by name, or an array of levels. None for an array of units."""
        if not hasattr(data, "columns"):
            shape = np.shape(data) if any(self.levels) else ()
            if len(shape) != 2 or (shape[1] == sum(self.sizes) and (self.names or self.widths)):
                return None
        from .coding import as_frame, encode

        return encode(as_frame(data), self)

    def differences(self, other: "Columns") -> list[str]:
        """A run of an earlier release has names at most, so what it lacks is no difference."""
        if self.names and other.names and self.names != other.names:
            return ["other column names"]
        return ["other levels"] if any(self.levels) and self.levels != other.levels else []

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
