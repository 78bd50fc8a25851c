"""Numbers as people write them: 1.5, 1,5, $1,200.50, 15% or 3 kg."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..columns import Notation
from .spelling import GAP_CODES, is_gap_among_numbers

_NUMERAL = re.compile(
    r"(?P<sign>[-+]?)(?P<prefix>[$€£¥₹] ?|(?:USD|EUR|GBP|CHF) |)"
    r"(?P<digits>[-+]?(?:\d[\d.,']*(?: \d{3}[\d.,]*)*|[.,]\d+)(?:[eE][-+]?\d+)?)"
    r"(?P<suffix> ?[%€$£]| ?°[CF]?| (?:sq )?[A-Za-z]{1,9}[23]?(?:/\w{1,3})?"
    r"|[kcm]?[gm]|ml|lbs?|min|)",
    re.ASCII,
)
# With each decimal mark, the other one may group the thousands.
_DIGITS = {
    mark: re.compile(rf"[-+]?([1-9]\d{{0,2}}([{other}' ]\d{{3}})+|\d*)([{mark}]\d*)?([eE].*)?")
    for mark, other in (".,", ",.")
}
_PLAIN = re.compile(r"-?\d{1,20}(\.\d+)?", re.ASCII)
# Such a cell shows that its column's points do not group thousands, as the one in 1.200 may.
_NO_THOUSANDS = r"\d\.(\d{0,2}|\d{4,})(\D|$)|(^|\D)0?\.\d|\d{4}"
_GAPS = pa.array(["", *GAP_CODES])
_NULL = pa.scalar(None, pa.string())


class Numbers(NamedTuple):
    """A column whose every cell is a number or a gap."""

    values: np.ndarray  # NaN for a gap
    notation: Notation = Notation()
    are_codes: bool = False  # whole numbers that a number would garble, such as 007 or +44

    @property
    def known(self) -> np.ndarray:
        """The values without the gaps."""
        return self.values[~np.isnan(self.values)]


def number(cell: str) -> float | None:
    """The value of a cell by itself, with a comma taken for the decimal mark where it can be.

    >>> [number(cell) for cell in ("1,5", "$1,200.50", "15%", "1,2,3")]
    [1.5, 1200.5, 0.15, None]
    """
    if _PLAIN.fullmatch(cell):  # the usual case, quickly
        return float(cell)
    if parts := _parts(cell):
        for mark in ",." if "," in parts["digits"] else ".,":
            if (value := _value(parts, mark)) is not None:
                return value
    return None


def readings(cells: pa.Array | pa.ChunkedArray, gaps: tuple[str, ...] | None) -> list[Numbers]:
    """The ways to read these cells as numbers: none, one, or one for each decimal mark."""
    first = cells[0].as_py()
    if not (is_gap_among_numbers(first, gaps) or _parts(first)):
        return []
    if (values := _plain_numbers(cells)) is not None:
        if are_whole(values) and not _any_match(cells, r"\.\d{3}$"):
            return [Numbers(values, are_codes=_are_codes(cells, values))]
        if re.search(_NO_THOUSANDS, first) or _any_match(cells, _NO_THOUSANDS):
            return [Numbers(values, Notation(decimal="."))]
    # The cells may have a unit, a decimal comma or marks for thousands.
    numerals = list[re.Match[str] | None]()  # None for a gap
    for cell in (each.as_py() for each in cells):  # one by one, since a word ends the reading
        if is_gap_among_numbers(cell, gaps):
            numerals.append(None)
        elif parts := _parts(cell):
            numerals.append(parts)
        else:
            return []
    units = {(parts["prefix"], parts["suffix"]) for parts in numerals if parts}
    if len(units) > 1:
        return []
    prefix, suffix = units.pop() if units else ("", "")
    has_marks = any(parts and re.search("[.,]", parts["digits"]) for parts in numerals)
    ways = []
    for mark in [".", ","] if has_marks else [""]:
        read = [_value(parts, mark or ".") if parts else np.nan for parts in numerals]
        if None not in read:
            values = np.array(read)
            are_codes = not has_marks and _are_codes(cells, values)
            ways.append(Numbers(values, Notation(prefix, suffix, mark), are_codes))
    return ways


def unlike_the_rest(cells: Collection[str]) -> list[str]:
    """The cells that are no numbers, or that have another unit than most."""
    found = ((cell, _parts(cell)) for cell in cells if number(cell) is not None)
    units = {cell: (parts["prefix"], parts["suffix"]) for cell, parts in found if parts}
    usual = Counter(units.values()).most_common(1)
    return [cell for cell in cells if not usual or units.get(cell) != usual[0][0]]


def are_whole(values: np.ndarray) -> bool:
    """Whether all the values but NaN are whole numbers. It looks at the first few first."""
    return not any((np.floor(some) < some).any() for some in (values[:99], values))


def written(value: float, decimals: int | None, notation: Notation) -> str:
    """The number as a cell in this notation, but without marks for thousands."""
    if "%" in notation.suffix:
        value, decimals = 100 * value, None if decimals is None else max(0, decimals - 2)
    digits = f"{abs(value):.12g}" if decimals is None else f"{abs(value):.{decimals}f}"
    digits = digits.replace(".", notation.decimal or ".")
    return f"{'-' if value < 0 else ''}{notation.prefix}{digits}{notation.suffix}"


def _plain_numbers(cells: pa.Array | pa.ChunkedArray) -> np.ndarray | None:
    """The values if Arrow can read all the cells as numbers, which is quick. Otherwise None."""
    for may_have_gaps in False, True:
        if may_have_gaps:
            cells = pc.utf8_trim_whitespace(cells)
            cells = pc.if_else(pc.is_in(cells, _GAPS), _NULL, cells)
        with suppress(pa.ArrowInvalid):
            values = cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
            return None if np.isinf(values).any() else values
    return None


def _parts(cell: str) -> re.Match[str] | None:
    """The sign, prefix, digits and suffix of a cell that looks like a number, or None."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("μ", "u")
    return _NUMERAL.fullmatch(cell.strip())


def _value(parts: re.Match[str], mark: str) -> float | None:
    """The number with this decimal mark, or None if its digits do not allow that mark."""
    digits = parts["sign"] + parts["digits"]
    if not _DIGITS[mark].fullmatch(digits):
        return None
    value = float(re.sub(r"[,' ]" if mark == "." else r"[.' ]", "", digits).replace(",", "."))
    return None if np.isinf(value) else value / (100 if "%" in parts["suffix"] else 1)


def _are_codes(cells: pa.Array | pa.ChunkedArray, values: np.ndarray) -> bool:
    """Whether any cell has a leading zero, too many digits, or a plus as in a phone number."""
    signs = "" if (values < 0).any() else r"|\+"
    return _any_match(cells, rf"^\s*(0\d|-?\d{{16}}{signs})")  # a float holds only 15 digits


def _any_match(cells: pa.Array | pa.ChunkedArray, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, pattern)).as_py())
