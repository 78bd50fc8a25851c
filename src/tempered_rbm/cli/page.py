"""The report's HTML: one file, with no script and no link. All text is escaped here."""

import base64
from collections.abc import Iterable, Sequence
from html import escape

from .output import printable

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 56rem;
       margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.6rem }
h2 { font-size: 1.2rem; margin-top: 2rem; border-bottom: 1px solid #ddd }
img { width: 100% }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { text-align: left; vertical-align: top; padding: 0.15rem 1.5rem 0.15rem 0 }
th { white-space: nowrap }
.alert { background: #fff4e5; border-left: 4px solid #d55e00; padding: 0.75rem 1rem }
"""


def page(title: str, sections: dict[str, str]) -> str:
    """Return the whole page. `sections` maps each heading to HTML from the functions below."""
    body = "\n".join(f"<h2>{_text(name)}</h2>\n{html}" for name, html in sections.items())
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{_text(title)}</title>\n<style>{_STYLE}</style>\n</head>\n"
        f"<body>\n<h1>{_text(title)}</h1>\n{body}\n</body>\n</html>\n"
    )


def paragraph(text: str) -> str:
    return f"<p>{_text(text)}</p>"


def alerts(texts: Iterable[str]) -> str:
    return "".join(f'<p class="alert">{_text(text)}</p>' for text in texts)


def table(rows: Iterable[Sequence[str]], headings: Sequence[str] = ()) -> str:
    """An HTML table, in which the first cell of each row is that row's heading."""
    lines = (
        f'<tr><th scope="row">{_text(first)}</th>'
        + "".join(f"<td>{_text(cell)}</td>" for cell in rest)
        + "</tr>"
        for first, *rest in rows
    )
    head = "".join(f'<th scope="col">{_text(heading)}</th>' for heading in headings)
    top = f"<tr>{head}</tr>\n" if head else ""
    return f"<table>\n{top}" + "\n".join(lines) + "\n</table>"


def picture(png: bytes, description: str) -> str:
    source = base64.b64encode(png).decode()
    return f'<img alt="{_text(description)}" src="data:image/png;base64,{source}">'


def _text(text: str) -> str:
    return escape(printable(text))
