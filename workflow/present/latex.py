"""Paragraphs and tables as a document that pdflatex compiles, in which text stays text."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd

PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[a4paper,landscape,margin=15mm]{geometry}
\usepackage{array,booktabs,longtable}
\newcolumntype{P}[1]{>{\raggedright\arraybackslash}p{\dimexpr#1\linewidth-2\tabcolsep}}
\setlength{\parindent}{0pt}
\setlength{\LTleft}{0pt}
\pagestyle{empty}
\begin{document}
\small"""
LINE = 155  # characters that fit across the page
PADDING = 3  # characters between two columns
WRAPPED = 80  # characters of a cell beyond which it earns no more width

_GREEK = "αβγδεζηθικμνξπρστυφχψωΓΔΘΞΠΣΦΨΩ"
_MATHS = {"−": "-", "≤": r"\leq", "≥": r"\geq", "≈": r"\approx", "→": r"\to", "∞": r"\infty"}
_MATHS |= {"λ": r"\lambda", "Λ": r"\Lambda", "√": r"\surd"}
_MATHS |= {
    letter: "\\" + (str.title if letter.isupper() else str.lower)(name)
    for letter in _GREEK
    for name in unicodedata.name(letter).split()[-1:]
}
_COMMANDS = {sign: f"${command}$" for sign, command in _MATHS.items()}
_COMMANDS |= {sign: "\\" + sign for sign in "#$%&_{}"}
_COMMANDS |= {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
_COMMANDS |= {"`": r"\textasciigrave{}"}
# What LaTeX's T1 fonts hold: ASCII, most Latin letters, and some punctuation.
_PRINTABLE = re.compile("(?![ĦħĸĿŀŉŦŧ])[ -~¡-ž–—‘’“”…]")


def escape(text: object) -> str:
    """A character that pdflatex has no glyph for is written as its code point."""
    line = "".join(
        _COMMANDS.get(sign) or (sign if _PRINTABLE.match(sign) else f"[U+{ord(sign):04X}]")
        for sign in unicodedata.normalize("NFC", " ".join(str(text).split()))
    )
    # Doubled signs would join into ligatures, and `\\` would take a leading [ or * as its own.
    return re.sub(r"(?<=([-<>,']))(?=\1)|^(?=[\[*])", "{}", line)


def document(title: str, blocks: Sequence[str | pd.DataFrame]) -> str:
    body = [escape(block) if isinstance(block, str) else _table(block) for block in blocks]
    heading = rf"\section*{{{escape(title)}}}"
    return "\n\n".join([PREAMBLE, heading, *body, "\\end{document}\n"])


def _table(cells: pd.DataFrame) -> str:
    def line(values: Sequence) -> str:
        return " & ".join(map(escape, values)) + r" \\"

    if cells.empty:
        return ""
    head = [r"\toprule", line(list(cells.columns)), r"\midrule", r"\endhead"]
    body = [*map(line, cells.to_numpy().tolist()), r"\bottomrule"]
    return "\n".join(
        [rf"\begin{{longtable}}{{{_columns(cells)}}}", *head, *body, r"\end{longtable}"]
    )


def _columns(cells: pd.DataFrame) -> str:
    """Columns as wide as their text if that fits, and else with shares of the page."""
    texts = [[str(name), *map(str, values)] for name, values in cells.items()]
    if sum(max(map(len, column)) + PADDING for column in texts) <= LINE:
        return "l" * len(texts)
    # Each column gets room for its longest word, and the rest goes by the length of its cells.
    least = np.array([PADDING + max(map(len, ["", *" ".join(each).split()])) for each in texts])
    wanted = np.array([1 + min(WRAPPED, max(map(len, column[1:]))) for column in texts])
    widths = least + max(0, LINE - least.sum()) * wanted / wanted.sum()
    return "".join(f"P{{{0.99 * share:.3f}}}" for share in widths / widths.sum())
