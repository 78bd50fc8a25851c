"""What the user says about a table's columns and values, in flags or in arguments."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Literal

from ..columns import Columns, Role
from .table import Names, Table

_OF_COLUMNS = "drop_columns", "weights", "counts", "ids", "categorical", "numeric", "keep_columns"
_COMPATIBLE = ("categorical", "keep_columns"), ("numeric", "keep_columns")
ROLES: dict[str, Role] = {"drop_columns": "dropped", "weights": "weights", "counts": "counts"}


@dataclass(frozen=True)
class Choices:
    """The options that bear on coding a table. docs/data-files.md explains each of them."""

    drop_columns: Names = ()
    keep_columns: Names = ()
    categorical: Names = ()
    numeric: Names = ()
    ids: Names = ()
    weights: str | int | Literal[False] | None = None
    counts: str | int | None = None
    gaps: Sequence[str | float] | str | None = None
    decimal: str | None = None
    binarize: str | None = None
    full_scale: float | None = None
    seed: int = 0  # of the draws of `binarize`

    def __post_init__(self) -> None:
        for option in _OF_COLUMNS:  # which may be given as an Index or an array
            if hasattr(wanted := getattr(self, option), "tolist"):
                object.__setattr__(self, option, wanted.tolist())
        if self.binarize not in (None, "threshold", "sample"):
            raise ValueError(f"--binarize must be threshold or sample, not {self.binarize!r}")
        if self.full_scale is not None and not 1 < self.full_scale < math.inf:
            raise ValueError(f"--full-scale must be a number above 1, not {self.full_scale}")
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', not {self.decimal!r}")

    def gap_codes(self, trained: Columns | None = None) -> tuple[str, ...] | None:
        """The user's codes for a gap, or else those of training. None if the usual ones apply."""
        if self.gaps is None:
            return trained.gaps if trained else None
        is_list = isinstance(self.gaps, list | tuple | set)
        codes = self.gaps if is_list else str(self.gaps).split(",")
        return tuple(filter(None, (str(code).strip() for code in codes)))

    def by_column(self, table: Table) -> dict[int, str]:
        """The option that names each column. The word "all" is left to `for_all`."""
        found = dict[int, str]()
        for option in _OF_COLUMNS:
            wanted = getattr(self, option)
            if wanted is None or wanted is False or option == self.for_all(table):
                continue
            columns = table.find(wanted, option)
            if option in ("weights", "counts") and len(columns) > 1:
                raise ValueError(f"{option} must be one column, not {len(columns)}")
            for at in sorted(columns):
                other = found.setdefault(at, option)
                if other != option and (other, option) not in _COMPATIBLE:
                    both = " and ".join(table.option(each, [at]) for each in (other, option))
                    raise ValueError(f"{table.label(at)} is in both {both}; give only one")
        if table.weights is not None and not {"weights", "counts"} & {*found.values()}:
            found.setdefault(table.weights, "drop_columns" if self.weights is False else "weights")
        return found

    def for_all(self, table: Table) -> str | None:
        """The option that was given as "all", which covers the columns that no other one names."""
        for option in "categorical", "numeric":
            if getattr(self, option) in ("all", ["all"], ("all",)):
                return None if "all" in (table.names or ()) else option
        return None


CODING_OPTIONS = tuple(each.name for each in fields(Choices) if each.name != "seed")
