"""Tables with typed cells: Excel's .xlsx and Parquet."""

import csv
import datetime
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import pandas as pd
from pyarrow import parquet

from ..numerals import number
from ..table import Table
from ..wording import listed, quote
from .source import Request, damage_reported, optional_library
from .text import text_table


def workbook_table(request: Request) -> Table:
    """A sheet has titles, margins and notes as text has, so it is read as the text it exports."""
    openpyxl = optional_library("openpyxl", "excel")
    file = request.stack.enter_context(request.path.open("rb"))
    # The warnings are about styles and extensions, which do not bear on values.
    with warnings.catch_warnings(action="ignore"):
        with damage_reported("workbook"):
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        name = request.key_among(sheets)
        if name is None:
            tables = [title for title in sheets if len(sheets) == 1 or _has_rows(sheets[title])]
            name = tables[0] if len(tables) == 1 else None
        if name is None or name not in sheets:
            titles = listed([*map(quote, sheets)])
            raise ValueError(f"the workbook has the sheets {titles}; choose one with --key")
        if len(sheets) > 1:
            request.notes.append(f"took the sheet {quote(name)}")
        blank = set[str]()
        rows = [*_rows(sheets[name], blank)]
        for cells in _cells(openpyxl.load_workbook(file, read_only=True)[name]) if blank else ():
            if unsaved := [
                c.coordinate for c in cells if c.data_type == "f" and c.coordinate in blank
            ]:
                raise ValueError(
                    f"the formula in cell {unsaved[0]} has no saved value; open the workbook in a "
                    "spreadsheet program and save it"
                )
    filled = [at for at, row in enumerate(rows) if any(row)] or [0]
    width, export = max(map(len, rows), default=0), request.temporary_path()
    with export.open("w", encoding="utf-8", newline="") as text:
        writer = csv.writer(text, "excel-tab")
        for at, row in enumerate(rows[: filled[-1] + 1]):  # it stores no empty cells at a row's end
            writer.writerow(row + [""] * (width - len(row)) if at >= filled[0] else [])
    return text_table(replace(request, path=export, delimiter="\t", encoding="utf-8"), "workbook")


def _cells(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some programs write too small a size, which would cut the table
    with damage_reported("workbook"):
        yield from sheet.iter_rows()


def _rows(sheet: Any, blank: set[str]) -> Iterator[list[str]]:
    """Notes the cells that are stored with no value. A formula that gave "" has the type str."""
    for row in _cells(sheet):
        blank.update(
            c.coordinate
            for c in row
            if c.value is None and c.data_type == "n" and hasattr(c, "coordinate")
        )
        texts = [_text(cell.value) for cell in row]
        yield texts[: max((at + 1 for at, text in enumerate(texts) if text), default=0)]


def _text(value: Any) -> str:
    if isinstance(value, datetime.datetime):  # as which a sheet stores a plain date too
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def _has_rows(sheet: Any) -> bool:
    """Whether the sheet could be the data, unlike an empty one or a page of prose."""
    rows = [[*filter(None, row)] for row in islice(_rows(sheet, set()), 1000)]
    cells = [cell for row in rows if len(row) > 1 for cell in row]
    numbers = sum(number(cell) is not None for row in rows for cell in row)
    return numbers > 2 or len({*cells}) < len(cells)


def parquet_table(request: Request) -> Table:
    """Its index comes first, as ids, unless that only counts the rows from 0."""
    with damage_reported("Parquet file"):
        file = request.stack.enter_context(parquet.ParquetFile(request.path))
    request.check_shape((file.metadata.num_rows, len(file.schema_arrow)))
    with damage_reported("Parquet file"):
        frame = file.read().to_pandas(integer_object_nulls=True)  # floats would round large ids
    if frame.index.equals(pd.RangeIndex(len(frame))) and frame.index.name is None:
        return Table.of_frame(frame, "parquet")
    names = ["" if name is None else name for name in frame.index.names]
    table = Table.of_frame(frame.reset_index(names=names, allow_duplicates=True), "parquet")
    return replace(table, ids={*range(len(names))}, frame=frame)
