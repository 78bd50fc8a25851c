"""Tables with typed cells: Excel's .xlsx and Parquet."""

import csv
import datetime
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import pandas as pd
from pyarrow import parquet

from ..numerals import number
from ..table import Table
from ..wording import listed, quote
from .delimited import text_table
from .source import Request, damage_reported, optional_library


def workbook_table(request: Request) -> Table:
    """The table in a sheet. It is exported as text, since it has titles and notes as text has."""
    # The warnings are about styles and extensions, which do not bear on values.
    with warnings.catch_warnings(action="ignore"):
        rows = _chosen_sheet(request)
    filled = [at for at, row in enumerate(rows) if any(row)] or [0]
    width, export = max(map(len, rows), default=0), request.temporary_path()
    with export.open("w", encoding="utf-8", newline="") as text:
        writer = csv.writer(text, "excel-tab")
        for at, row in enumerate(rows[: filled[-1] + 1]):
            writer.writerow(row + [""] * (width - len(row)) if at >= filled[0] else [])
    return text_table(replace(request, path=export, delimiter="\t", encoding="utf-8"), "workbook")


def _chosen_sheet(request: Request) -> list[list[str]]:
    """The rows of the sheet that the key names or, without one, of the only sheet with data."""
    openpyxl = optional_library("openpyxl", "excel")
    file = request.stack.enter_context(request.path.open("rb"))
    with damage_reported("workbook"):
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    tables = (title for title in sheets if len(sheets) == 1 or _has_rows(sheets[title]))
    name, *others = [key] if (key := request.key_among(sheets)) else [*tables] or [""]
    if others or name not in sheets:
        titles = listed([*map(quote, sheets)])
        raise ValueError(f"the workbook has the sheets {titles}; choose one with --key")
    if len(sheets) > 1:
        request.notes.append(f"took the sheet {quote(name)}")
    rows, valueless = [], set[str]()
    for row in _cells(sheets[name]):
        texts = [_text(cell.value) for cell in row]
        rows.append(texts[: max((at + 1 for at, text in enumerate(texts) if text), default=0)])
        # A formula that gave "" has the type "str". A cell that is not stored has no coordinate.
        empty = (cell for cell in row if cell.value is None and cell.data_type == "n")
        valueless.update(cell.coordinate for cell in empty if hasattr(cell, "coordinate"))
    if valueless:  # only a second reading, with formulas, shows whether such a cell has one
        for cell in chain.from_iterable(_cells(openpyxl.load_workbook(file, read_only=True)[name])):
            if cell.data_type == "f" and cell.coordinate in valueless:
                raise ValueError(
                    f"the formula in cell {cell.coordinate} has no saved value; open the workbook "
                    "in a spreadsheet program and save it"
                )
    return rows


def _cells(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()  # some programs write too small a size, which would cut the table
    with damage_reported("workbook"):
        yield from sheet.iter_rows()


def _text(value: Any) -> str:
    if isinstance(value, datetime.datetime):  # as which a sheet stores a plain date too
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def _has_rows(sheet: Any) -> bool:
    """Whether the sheet could be the data, unlike an empty one or a page of prose."""
    rows = [[_text(c.value) for c in row if _text(c.value)] for row in islice(_cells(sheet), 1000)]
    cells = [cell for row in rows if len(row) > 1 for cell in row]
    numbers = sum(number(cell) is not None for row in rows for cell in row)
    return numbers > 2 or len({*cells}) < len(cells)


def parquet_table(request: Request) -> Table:
    """The table in a Parquet file, after its index as ids, unless that only counts from 0."""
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
