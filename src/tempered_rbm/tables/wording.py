"""Parts of messages about tables."""

import shlex
from collections.abc import Iterable, Sequence
from itertools import groupby


def quote(text: object) -> str:
    """Text from a file, made short and free of control characters for a message."""
    text = str(text)
    return repr(text if len(text) <= 40 else text[:37] + "...")


def listed(items: Sequence[str]) -> str:
    """The first eight items with commas between them, and how many more there are."""
    return ", ".join(items[:8]) + (f" and {len(items) - 8:,} more" if len(items) > 8 else "")


def counted(number: int, noun: str) -> str:
    """The number with its noun, as in "1 row" or "1,200 rows"."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def as_ranges(numbers: Iterable[int]) -> str:
    """The numbers as the flags take them, such as 1,2,5-9."""
    parts = []
    for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        texts = [str(number) for _, number in run]
        parts += texts if len(texts) < 3 else [f"{texts[0]}-{texts[-1]}"]
    return ",".join(parts)


def as_flag(option: str, value: object) -> str:
    """An option with its value, as it is typed in a shell."""
    name = option.replace("_", "-")
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return f"--{name} {shlex.quote(text)}"
