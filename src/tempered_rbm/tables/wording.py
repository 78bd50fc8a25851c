"""Parts of messages about tables."""

from collections.abc import Collection, Iterable, Sequence
from itertools import groupby


def quote(text: object) -> str:
    """Text from a file, made short and free of control characters for a message."""
    text = str(text)
    return repr(text if len(text) <= 40 else text[:37] + "...")


def listed(items: Sequence[str]) -> str:
    return ", ".join(items[:8]) + (f" and {len(items) - 8:,} more" if len(items) > 8 else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def row_label(row: int, line: int | None) -> str:
    return f"row {row + 1}" + ("" if line in (None, row + 1) else f" (line {line})")


def as_option(columns: Iterable[int]) -> str:
    """Columns as the flags take them, such as 1,2,5-9."""
    parts = []
    for _, run in groupby(enumerate(sorted(columns)), lambda pair: pair[1] - pair[0]):
        numbers = [str(column + 1) for _, column in run]
        parts += numbers if len(numbers) < 3 else [f"{numbers[0]}-{numbers[-1]}"]
    return ",".join(parts)


def numbered(columns: Collection[int]) -> str:
    return f"column{'s' * (len(columns) > 1)} {as_option(columns)}"
