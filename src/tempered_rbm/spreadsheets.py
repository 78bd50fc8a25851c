"""Text for CSV files, which people open in spreadsheets."""

import re

_FORMULA = re.compile(r"[\t\r]|(?![-+]\Z)\s*[-=+@＝＋－＠]")  # a sign alone is text
# A number is harmless, also with separators, a currency or a unit, as in -$1,200.50 or -3 °C.
_NUMBER = re.compile(
    r"\s*[-+]([$€£¥₹] ?|[A-Z]{3} )?[.,]?\d[\d.,\s]*([eE][-+]?\d+)?"
    r"([%€$£]|°?[A-Za-z]{1,9}[23²³]?(/[a-z]{1,3})?)?\s*"
)


def as_text(cell: str) -> str:
    """The cell, with an apostrophe in front if a spreadsheet would take it for a formula.

    >>> [as_text(cell) for cell in ("=1+1", "-a", "-1.5", "a-b")]
    ["'=1+1", "'-a", '-1.5', 'a-b']
    """
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell
