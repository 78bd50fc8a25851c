"""Which texts are the same level, and which stand for a gap or a bit."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

from ..spreadsheets import as_text

_NOT_AVAILABLE = "NA", "na", "N/A", "N/a", "n/a", "<NA>"
GAP_CODES = "?", ".", *_NOT_AVAILABLE, "NULL", "Null", "null", "NaN", "NAN", "nan", "-nan"
ERROR_VALUE = re.compile(r"#[a-z/0]+[!?]|#n/a|[-+]?inf(inity)?", re.IGNORECASE)

TRUTH_PAIRS = [("no", "yes"), ("false", "true"), ("falsch", "wahr"), ("faux", "vrai")]
TRUTH_PAIRS += [("falso", "verdadero"), ("falso", "vero"), ("falso", "verdadeiro")]
TRUTH_PAIRS += [("onwaar", "waar")]
_BITS = {word: bit for pair in [*TRUTH_PAIRS, "01"] for bit, word in enumerate(pair)}

_WHOLE = re.compile(r"([-+]?\d+)\.0+")
_WORD = re.compile(r"(?i:no)|(?:[\W\d_]*+[^\W\d_]){3}.*")  # it has three letters or more
_GENOTYPE = re.compile(r"((\w)\2)+", re.IGNORECASE)  # in AaBb, the case is the meaning


def spelling(cell: str) -> str:
    """The cell without spare blanks, or the apostrophe that keeps it from being a formula."""
    text = unicodedata.normalize("NFC", " ".join(cell.split()))
    return text[1:] if text[:1] == "'" and as_text(text[1:]) == text else text


@lru_cache(maxsize=1 << 12)
def level_key(cell: str) -> str:
    """The text by which cells are compared. Cells with the same key are one level.

    >>> [level_key(cell) for cell in (" Red", "Aa", "3.0", "3.10", "042")]
    ['red', 'Aa', '3', '3.10', '042']
    """
    text = spelling(cell).removesuffix(" 00:00:00")  # as pandas writes a date
    if whole := _WHOLE.fullmatch(text):
        return whole[1]
    return text.casefold() if _WORD.fullmatch(text) and not _GENOTYPE.fullmatch(text) else text


def loose_key(cell: str) -> str:
    """The level's key, also ignoring quotes, a final full stop and full-width letters."""
    text = unicodedata.normalize("NFKC", spelling(cell))
    text = text.strip("\"'") if text[:1] in "\"'" else text  # but 5' is not 5"
    return level_key(text.removesuffix(".") if len(text) > 2 else text)


def bit(cell: str) -> int | None:
    """0 or 1, if the cell is one of these or a word for it."""
    return _BITS.get(level_key(cell))


def are_bits(words: Collection[object]) -> bool:
    """Whether each is 0, 1 or a word for these. Y and N, or T and F, count only as a pair."""
    letters = {str(word).lower() for word in words}
    return letters in ({"n", "y"}, {"f", "t"}) or all(bit(str(word)) is not None for word in words)


def is_gap(cell: str, codes: Iterable[str] | None = None) -> bool:
    """Whether the cell is empty, or one of the user's `codes`, or else one of the usual ones."""
    if codes is None:
        return (text := cell.strip()) in GAP_CODES or not text
    return level_key(cell) in {"", *map(level_key, codes)}


def is_gap_among_numbers(cell: str, codes: Iterable[str] | None) -> bool:
    """Whether the cell is a gap in a column of numbers, where the usual codes always count too."""
    return is_gap(cell) or is_gap(cell, codes)
