"""What a command tells its user: results on stdout, warnings and errors on stderr."""

import json
import logging
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

PROGRAM = "tempered-rbm"

Lines = dict[str, list[str]]  # the lines under each label


def labelled(lines: Lines) -> list[tuple[str, str]]:
    """Return each line beside its label, which only the first line under that label shows."""
    return [("" if at else label, line) for label in lines for at, line in enumerate(lines[label])]


def printable(text: str) -> str:
    """Spell out any line breaks and terminal escapes, which a file's name may hold."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def complain(message: str) -> None:
    print(f"{PROGRAM}: {printable(message.strip())}", file=sys.stderr)


@contextmanager
def showing_the_log() -> Iterator[None]:
    logger, handler = logging.getLogger("tempered_rbm"), logging.StreamHandler()
    handler.setFormatter(logging.Formatter(f"{PROGRAM}: %(message)s"))
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


class Report:
    """Takes a command's result as lines of text and as JSON fields, and prints one of them."""

    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json
        self.fields: dict[str, Any] = {}
        self.warnings: list[str] = []
        self.interruption_message: Callable[[], str] = lambda: "interrupted"

    def say(self, line: str = "") -> None:
        if not self.as_json:
            encoding = sys.stdout.encoding or "utf-8"
            print(printable(line).encode(encoding, "backslashreplace").decode(encoding), flush=True)

    def row(self, label: str, value: object) -> None:
        self.say(f"{label:<16}{value}")

    def rows(self, lines: Lines) -> None:
        for label, line in labelled(lines):
            self.row(label, line)

    def table(self, title: str, rows: list[list[str]]) -> None:
        """Print rows in aligned columns. The first row holds the headings."""
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        self.say()
        self.say(title)
        for row in rows:
            self.say("  " + "  ".join(map(str.ljust, row, widths)).rstrip())

    def record(self, **fields: Any) -> None:
        self.fields.update(fields)

    def warn(self, message: str) -> None:
        """Keep a warning until the end, so that a failure is still a single line."""
        if message not in self.warnings:
            self.warnings.append(message)

    def finish(self) -> None:
        if self.as_json:
            fields = _plain(self.fields | {"warnings": self.warnings})
            print(json.dumps(fields, indent=2), flush=True)
        for message in self.warnings:
            complain(f"warning: {message}")


def _plain(value: Any) -> Any:
    """Convert the value for strict JSON: arrays become lists, and NaN becomes None."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
