"""Weka's ARFF. SciPy's reader is not used, since it refuses strings and blanks before a level."""

import re
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..cells import Cells, Declared, Text
from ..table import Table
from ..wording import counted
from .source import Request
from .splitting import Dialect, ragged_rows, split_all
from .text import PIECE_LETTERS, pieces

START = re.compile(rb"(\xef\xbb\xbf)?(\s|%.*+)*+(@relation\s|(?<=.{16000})\Z)", re.IGNORECASE)
_COMMENT = re.compile(r"""^[ \t]*%.*|[ \t]%[^'"\r\n]*(?=[\r\n])""", re.MULTILINE)
_ATTRIBUTE = re.compile(
    r"""\s*@attribute\s+(?:'(.*?)(?<!\\)'|"(.*?)(?<!\\)"|([^\s{]+))"""  # the name, maybe in quotes
    r"\s*(?:\{(?P<levels>.*)\}|(?P<type>\w*))",
    re.IGNORECASE,
)
_WEIGHT = re.compile(r",?[ \t]*\{\s*([-+.\deE]+)\s*\}[ \t]*(?=\r?$)", re.MULTILINE)
_QUOTED = re.compile(r"""(?<![^\s,])(['"])((?:\\.|(?!\1)[^\\\n])*+)\1""")
_WEIGHTS_NAME = "{weight}"
_DECLARED: dict[str, Declared] = {"string": "text", "date": "dates"}


def arff_table(request: Request) -> Table:
    attributes, line = list[re.Match[str]](), 0
    for line, text in enumerate(pieces(request), 1):  # noqa: B007
        if text.strip().lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(_COMMENT.sub("", text)):
            attributes.append(attribute)
    request.check_shape((1, len(attributes)))
    names = [re.sub(r"\\(.)", r"\1", found[1] or found[2] or found[3]) for found in attributes]
    rest = pieces(request, PIECE_LETTERS, line)
    texts = [_in_single_quotes(_COMMENT.sub("", text) if "%" in text else text) for text in rest]
    if any(re.search(r"^\s*\{", text, re.MULTILINE) for text in texts):
        raise ValueError("it is sparse ARFF; convert it with Weka's SparseToNonSparse")
    dialect = _dialect(texts, len(names))
    if has_weights := any("{" in text and _WEIGHT.search(text) for text in texts):
        texts, names = [_with_weights(text, dialect) for text in texts], [*names, _WEIGHTS_NAME]
    parts = [*split_all(iter(texts), dialect, len(names), line + 1)]
    for line, misfit in chain.from_iterable(part.misfits.items() for part in parts):
        if misfit.text.strip():
            cells = counted(misfit.actual_columns - has_weights, "cell")
            raise ValueError(f"line {line} has {cells} for {len(attributes):,} attributes")
    request.check_shape((sum(len(part.lines) for part in parts), len(names)))
    rows = pa.concat_tables(part.rows for part in parts)
    columns: list[Cells] = [Text(pc.utf8_trim_whitespace(column)) for column in rows.columns]
    lines = np.concatenate([part.lines for part in parts])
    table = Table(columns, len(rows), "arff", names, [names], lines)
    table.weights = len(attributes) if has_weights else None
    for at, attribute in enumerate(attributes):
        _declare(table, at, attribute, request)
    return table


def _in_single_quotes(text: str) -> str:
    """ARFF allows both kinds of quote in one file, but Arrow's parser knows one at a time."""

    def requoted(found: re.Match[str]) -> str:
        value = re.sub(r"\\.|'", lambda part: "''" if part[0][-1] == "'" else part[0], found[2])
        return f"'{value}'"

    return _QUOTED.sub(requoted, text) if '"' in text or "\\'" in text else text


def _dialect(texts: list[str], width: int) -> Dialect:
    """How the values are split: by commas, or else by tabs or blanks."""
    first = re.sub("'.*?'", "", "".join(texts[:1]).strip().partition("\n")[0])
    has_blanks = any(" '" in text for text in texts)
    has_commas = "," in _WEIGHT.sub("", first) or width == 1
    return Dialect("," if has_commas else " ", "'", "\\", blanks_before_quotes=has_blanks)


def _with_weights(text: str, dialect: Dialect) -> str:
    """The text with each row's weight, which follows it in braces or is 1, as a last cell."""
    text = re.sub(r"(?<=[^\s}])[ \t]*(?=\r?$)", "{1}", text, flags=re.MULTILINE)
    return _WEIGHT.sub(dialect.delimiter + r"\1", text)


def _declare(table: Table, at: int, attribute: re.Match[str], request: Request) -> None:
    """Mark the column with its attribute's type or levels, and refuse an undeclared level."""
    cells = table.cells[at]
    if attribute["levels"] is None:
        cells.declared = _DECLARED.get(attribute["type"].lower())
        return
    line = _in_single_quotes(attribute["levels"].strip())
    listed = ragged_rows(line + "\n", _dialect([line], 1), request)[0]
    levels = dict.fromkeys(level.strip() for level in listed)
    undeclared = [text not in levels and text not in ("?", "") for text in cells.tally.texts]
    if any(undeclared):
        place = table.cell(at, cells.tally.by_row(undeclared))
        raise ValueError(f"{place}, which its attribute does not declare")
    if sorted(levels) != ["0", "1"]:  # those are bits
        cells.declared, cells.levels = "levels", [*levels]
