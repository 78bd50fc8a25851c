"""One column's cells, as they came: as text, as single letters, or in pandas' types."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from .numerals import Numbers, readings

Declared = Literal["levels", "text", "dates", "lists"]

_FEW_TEXTS = 32  # whose readings are kept, since a wide table has them in every column
# By a cell's first byte, the length up to which it may be a usual code for a gap, or blank.
_LONGEST_GAP = np.array([4 * (chr(byte) in "?.Nn<-") for byte in range(256)], np.int32)
_LONGEST_GAP[:33] = _LONGEST_GAP[128:] = 2**30
_NUMERIC = "integer", "floating", "mixed-integer-float", "decimal"
_DECLARED: dict[str, Declared] = {"categorical": "levels", "boolean": "levels"}
_DECLARED |= dict.fromkeys(["string", "bytes", "interval"], "text")
_DECLARED |= dict.fromkeys(["datetime64", "datetime", "date", "time", "period"], "dates")
_DECLARED |= dict.fromkeys(["timedelta64", "timedelta"], "dates")


class Tally(NamedTuple):
    """A column as its distinct cells, so that each is judged only once."""

    texts: list[str]
    codes: np.ndarray  # for each row, the index of its text

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.texts))

    def of_rows(self, rows: slice) -> "Tally":
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        return Tally([self.texts[code] for code in used.tolist()], codes)

    def by_row(self, of_texts: Sequence[Any] | np.ndarray, dtype: Any = None) -> np.ndarray:
        """One value for each text, spread over the rows."""
        return np.asarray(of_texts, dtype).take(self.codes)


class Cells(ABC):
    declared: Declared | None = None  # what the format says that they are
    levels: Sequence[Any] = ()  # those that it declares

    @cached_property
    @abstractmethod
    def tally(self) -> Tally: ...

    def readings(self, gaps: tuple[str, ...] | None) -> list[Numbers]:
        """The ways to read the whole column as numbers. There is none if it holds a word."""
        texts = tuple(self.tally.texts)
        read = _readings if len(texts) <= _FEW_TEXTS else _readings.__wrapped__
        return [way._replace(values=self.tally.by_row(way.values)) for way in read(texts, gaps)]


class Text(Cells):
    def __init__(self, strings: pa.ChunkedArray) -> None:
        self.strings = strings

    @cached_property
    def tally(self) -> Tally:
        coded = self.strings.dictionary_encode().combine_chunks()
        codes = coded.indices.to_numpy().astype(np.min_scalar_type(len(coded.dictionary)))
        return Tally(coded.dictionary.to_pylist(), codes)

    def readings(self, gaps: tuple[str, ...] | None) -> list[Numbers]:
        return readings(self.strings, gaps) if self._is_varied else super().readings(gaps)

    def may_have_gaps(self) -> bool:
        """A quick look at each cell's length and first byte, since the usual codes are short."""
        for chunk in filter(len, self.strings.chunks):
            offsets = np.frombuffer(chunk.buffers()[1], np.int32)[chunk.offset :][: len(chunk) + 1]
            if (lengths := np.diff(offsets)).min() == 0:
                return True
            firsts = np.frombuffer(chunk.buffers()[2], np.uint8).take(offsets[:-1])
            if (lengths <= _LONGEST_GAP.take(firsts)).any():
                return True
        return False

    @property
    def _is_varied(self) -> bool:
        """Whether a tally would not pay: the first cell is no whole number, or many differ."""
        return (
            not self.strings[0].as_py().isdigit() or len(self.strings[:128].unique()) > _FEW_TEXTS
        )


class Letters(Cells):
    """Cells of one ASCII character each, such as bits or residues, in a byte each."""

    def __init__(self, characters: np.ndarray) -> None:
        self.characters = characters

    @cached_property
    def tally(self) -> Tally:
        occurs = np.bincount(self.characters) > 0
        codes = (occurs.cumsum() - 1).astype(np.uint8).take(self.characters)
        return Tally([*map(chr, np.flatnonzero(occurs))], codes)

    def readings(self, gaps: tuple[str, ...] | None) -> list[Numbers]:
        digits = self.characters - np.uint8(ord("0"))
        return [Numbers(digits)] if digits.max() <= 9 else super().readings(gaps)


class Typed(Cells):
    """A column of an array or a DataFrame."""

    def __init__(self, column: np.ndarray | pd.Series) -> None:
        self.column, self.is_numeric = column, column.dtype.kind in "iuf"
        if self.is_numeric:
            return
        held = "boolean" if column.dtype.kind == "b" else pd.api.types.infer_dtype(column)
        self.is_numeric, self.declared = held in _NUMERIC, _DECLARED.get(held)
        if self.declared == "levels":
            self.levels = [False, True] if held == "boolean" else column.dtype.categories.tolist()  # type: ignore[union-attr]
        elif held in ("mixed", "unknown-array") and not all(map(pd.api.types.is_hashable, column)):
            self.declared = "lists"

    @cached_property
    def distinct(self) -> tuple[list[Any], np.ndarray]:
        """The different values, with None last for a missing one, and each row's index in them."""
        column = self.column
        if self.declared == "lists":
            column = pd.Series(column).astype(object).map(str, na_action="ignore")
        codes, values = pd.factorize(column)
        listed = [*np.asarray(values)] if values.dtype == np.float32 else values.tolist()
        codes = np.where(codes < 0, len(listed), codes).astype(np.min_scalar_type(len(listed)))
        return listed + [None] * int(codes.max() == len(listed)), codes

    @cached_property
    def tally(self) -> Tally:
        return Tally([*map(text_of, self.distinct[0])], self.distinct[1])

    def readings(self, gaps: tuple[str, ...] | None) -> list[Numbers]:
        if not self.is_numeric:
            return super().readings(gaps)
        if isinstance(self.column.dtype, np.dtype) and self.column.dtype.kind != "O":
            values = np.asarray(self.column)
        else:
            values = pd.Series(self.column).to_numpy(np.float64, na_value=np.nan)
        if np.isinf(values).any():
            return []
        is_too_long = self.column.dtype.kind != "f" and (np.abs(values) >= 2.0**53).any()
        return [Numbers(values, are_codes=bool(is_too_long))]


def text_of(value: Any) -> str:
    """A value of any type as a file would hold it."""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")
    return "" if value is None else str(value)


@lru_cache(maxsize=1024)
def _readings(texts: tuple[str, ...], gaps: tuple[str, ...] | None) -> list[Numbers]:
    return readings(pa.array(texts, pa.string()), gaps)
