"""What one cell stands for: a gap, a number or a word."""

import math
import re
import unicodedata
from functools import lru_cache

from fastnumbers import try_float

from ..spreadsheets import as_text

Meaning = float | str | None  # cells that mean the same are one level; None is a gap

_TRUTH_WORDS = [("no", "yes"), ("false", "true"), ("falsch", "wahr"), ("faux", "vrai")]
_TRUTH_WORDS += [("falso", "verdadero"), ("falso", "vero"), ("falso", "verdadeiro")]
_TRUTH_WORDS += [("onwaar", "waar")]
TRUTH_PAIRS = [*_TRUTH_WORDS, ("n", "y"), ("f", "t"), ("N", "Y"), ("F", "T")]
TRUTH = {word: float(bit) for pair in TRUTH_PAIRS for bit, word in enumerate(pair)}
ERROR_VALUE = re.compile(r"#[a-z/0]+[!?]|#n/a|[-+]?inf(inity)?", re.IGNORECASE)
CODE = re.compile(r"\s*(0\d+|[1-9]\d{,2},\d{3})\s*")  # 007 or 1,000, which a number would garble

_GAP = re.compile(r"|[?.]|NA|na|(?i:n/a|<na>|null)|[-+]?(nan|NaN|NAN)")  # "Na" and "none" are words
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_GENOTYPE = re.compile(r"((\w)\2)+", re.IGNORECASE)


@lru_cache(maxsize=1 << 12)
def meaning(cell: str) -> Meaning:
    """Blanks, quotes and the case of a word do not count. Short codes keep their case.

    >>> [meaning(cell) for cell in (" Red", "Aa", "0,5", "50%", "n/a")]
    ['red', 'Aa', 0.5, 0.5, None]
    """
    if cell.isascii() and math.isfinite(number := try_float(cell, on_fail=math.inf)):
        return number  # the usual case, quickly
    text = spelling(unicodedata.normalize("NFKC", cell))
    text = text.strip("\"'").strip() if text[:1] in "\"'" else text  # but 5' is not 5"
    if _GAP.fullmatch(text):
        return None
    plain = _DECIMAL_COMMA.sub(".", text.removesuffix("%")).replace("−", "-")
    if math.isfinite(number := try_float(plain, on_fail=math.inf)):
        return number / (100 if text[-1] == "%" else 1)
    is_word = (len(text) > 2 and not _GENOTYPE.fullmatch(text)) or text.lower() == "no"
    return text.casefold().removesuffix(".") if is_word else text


def spelling(cell: str) -> str:
    """Without spare blanks, or the apostrophe that keeps it from being a formula."""
    text = " ".join(cell.split())
    return text[1:] if text[:1] == "'" and as_text(text[1:]) == text else text


def meaning_of(value: object) -> Meaning:
    """Of a cell of a DataFrame, which may hold any type."""
    return meaning(str(value))


def bit(found: Meaning) -> float | None:
    """0 or 1, if it is a way to spell one."""
    if isinstance(found, str):
        return TRUTH.get(found)
    return found if found in (0, 1) else None
