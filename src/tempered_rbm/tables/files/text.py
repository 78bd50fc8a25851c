"""From bytes to text, by one strict decoding."""

import json
from collections.abc import Iterator

from .source import Request

MAX_LINE_CHARACTERS = 32_000_000
PIECE_LETTERS = 1 << 20


class NotUnicodeError(ValueError):
    pass


def pieces(request: Request, size: int = 0, skip: int = 0) -> Iterator[str]:
    """The text below the first `skip` lines, in pieces of whole lines of about `size` letters."""
    start = request.start()
    codec = request.encoding or json.detect_encoding(start)  # which form of Unicode
    if "\0" in start.decode(codec, "replace"):
        raise ValueError(
            "the file is in an unknown binary format; save it as CSV, .xlsx or .npy, "
            "or give the --encoding of its text"
        )

    def rest_of_line() -> str:
        if len(line := file.readline(MAX_LINE_CHARACTERS)) == MAX_LINE_CHARACTERS:
            raise ValueError(f"a line is past the limit of {len(line):,} characters")
        return line

    try:
        with request.path.open(encoding=codec, newline="") as file:
            all(rest_of_line() for _ in range(skip))
            while piece := file.read(size) + rest_of_line():
                # Joined files have byte-order marks inside, and DOS ends a file with ^Z.
                piece = piece.replace("\n\ufeff", "\n").removeprefix("\ufeff").removesuffix("\x1a")
                yield piece if piece.endswith(("\n", "\r")) else piece + "\n"
    except UnicodeError:
        with request.path.open(encoding=codec, errors="replace") as file:
            line = next((at for at, text in enumerate(file, 1) if "\ufffd" in text), 1)
        raise NotUnicodeError(
            f"line {line} is not {request.encoding or 'Unicode'} text; give the file's encoding, "
            "as in --encoding cp1252 for Windows in western Europe and the Americas"
        ) from None
