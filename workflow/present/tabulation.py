"""A table for programs (CSV) and for readers (Markdown, HTML, LaTeX), in which text stays text."""

import base64
import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from workflow.present import latex
from workflow.results.files import write_numbers

STYLE = (
    "body{font:15px/1.5 system-ui,sans-serif;max-width:72rem;margin:2rem auto;padding:0 1rem}"
    "table{border-collapse:collapse;font-variant-numeric:tabular-nums}img{max-width:100%;margin-top:1.5rem}"
    "th,td{padding:.25rem .6rem;border-bottom:1px solid #ccc;text-align:left}"
)

# A paragraph, a table of strings, or a PNG image (which only the HTML page can hold).
Block: TypeAlias = str | pd.DataFrame | bytes


@dataclass(frozen=True)
class Tabulation:
    rows: pd.DataFrame  # the CSV: every number that the blocks' tables show, and perhaps more
    blocks: Sequence[Block]


def number(value: float, spec: str = ",.0f") -> str:
    return "n/a" if pd.isna(value) else format(value, spec).replace("-", "−")


def escape_markdown(text: object) -> str:
    line = " ".join(str(text).split())
    # Brackets alone are harmless, and frequent in intervals; only "](" or "][" makes a link.
    return re.sub(r"([\\`*_|<>&$~]|(?<=\])[(\[:]|^[#+-](?= ))", r"\\\1", line)


def markdown_table(cells: pd.DataFrame) -> str:
    def line(values: Sequence) -> str:
        return "| " + " | ".join(map(escape_markdown, values)) + " |"

    rule = "|" + "---|" * len(cells.columns)
    return "\n".join([line(list(cells.columns)), rule, *map(line, cells.to_numpy().tolist())])


def markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(
        escape_markdown(block) if isinstance(block, str) else markdown_table(block)
        for block in blocks
        if not isinstance(block, bytes)
    )


def _html(block: Block) -> str:
    if isinstance(block, str):
        return f"<p>{html.escape(block)}</p>"
    if isinstance(block, bytes):
        return f'<img alt="Figure" src="data:image/png;base64,{base64.b64encode(block).decode()}">'
    return block.to_html(index=False, border=0, escape=True)


def save(table: Tabulation, stem: Path, title: str, caption: str, notice: str) -> None:
    write_numbers(table.rows, stem.with_suffix(".csv"), notice)
    blocks = [*filter(None, [notice, caption]), *table.blocks]
    pages = {
        ".tex": latex.document(title, [block for block in blocks if not isinstance(block, bytes)]),
        ".md": f"# {escape_markdown(title)}\n\n{markdown(blocks)}\n",
        ".html": '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        f"<title>{html.escape(title)}</title><style>{STYLE}</style>\n"
        f"<h1>{html.escape(title)}</h1>\n" + "\n".join(map(_html, blocks)) + "\n</html>\n",
    }
    for suffix, text in pages.items():
        stem.with_suffix(suffix).write_text(text, "utf-8", newline="\n")
