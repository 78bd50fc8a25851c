"""Tables with typed cells: Excel's .xlsx and Parquet."""

import csv
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import pandas as pd

from ..tables.cells import meaning
from ..tables.table import rows_per_block, side_by_side
from ..tables.wording import listed, quote
from .source import Request, damage_reported, optional_library, stacked
from .text import text_frame


def workbook_frame(request: Request) -> pd.DataFrame:
    """A sheet has titles, margins and notes as text has, so it is read as the text it exports."""
    openpyxl = optional_library("openpyxl", "excel")
    file = request.stack.enter_context(request.path.open("rb"))
    # The warnings are about styles and extensions, which do not bear on values.
    with warnings.catch_warnings(action="ignore"):
        with damage_reported("workbook"):
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        name = request.key
        if name is None:
            tables = [title for title in sheets if len(sheets) == 1 or _has_rows(sheets[title])]
            name = tables[0] if len(tables) == 1 else None
        if name is None or name not in sheets:
            titles = listed([*map(quote, sheets)])
            raise ValueError(f"the workbook has the sheets {titles}; choose one with --key")
        if len(sheets) > 1:
            request.notes.append(f"took the sheet {quote(name)}")
        blank = set[str]()
        rows = ["\t".join(cells).rstrip("\t") for cells in _rows(sheets[name], blank)]
        for cells in _cells(openpyxl.load_workbook(file, read_only=True)[name]) if blank else ():
            if unsaved := [
                c.coordinate for c in cells if c.data_type == "f" and c.coordinate in blank
            ]:
                raise ValueError(
                    f"the formula in cell {unsaved[0]} has no saved value; open the workbook in a "
                    "spreadsheet program and save it"
                )
    filled = [at for at, row in enumerate(rows) if row] or [0]
    width, export = max((row.count("\t") + 1 for row in rows), default=0), request.temporary_path()
    with export.open("w", encoding="utf-8", newline="") as text:
        writer = csv.writer(text, "excel-tab")
        for at, row in enumerate(rows[: filled[-1] + 1]):  # it stores no empty cells at a row's end
            writer.writerow((row.split("\t") + [""] * width)[:width] if at >= filled[0] else [])
    frame = text_frame(replace(request, path=export, delimiter="\t", encoding="utf-8"))
    frame.attrs["kind"] = "workbook"
    return frame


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
        yield ["" if cell.value is None else " ".join(str(cell.value).split()) for cell in row]


def _has_rows(sheet: Any) -> bool:
    """Whether the sheet could be the data, unlike an empty one or a page of prose."""
    rows = [[*map(meaning, filter(None, row))] for row in islice(_rows(sheet, set()), 1000)]
    has_numbers = any(
        isinstance(found, float) and abs(found) <= 255 for row in rows for found in row
    )
    cells = [found for row in rows if len(row) > 1 for found in row]
    return has_numbers or len({*cells}) < len(cells)


def parquet_frame(request: Request) -> pd.DataFrame:
    parquet = optional_library("pyarrow.parquet", "parquet")
    with damage_reported("Parquet file"):
        file = request.stack.enter_context(parquet.ParquetFile(request.path, pre_buffer=False))
        names = file.schema_arrow.names
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
    request.check_shape((file.metadata.num_rows, len(names)))
    with damage_reported("Parquet file"):
        size = rows_per_block(len(names))
        head = next(file.iter_batches(size)).to_pandas(ignore_metadata=True).select_dtypes("number")
        small = [name for name in head if name not in index and not head[name].abs().max() > 255]
        batches = file.iter_batches(size, columns=small, use_threads=False) if small else ()
        values = stacked(batch.to_pandas(ignore_metadata=True).to_numpy() for batch in batches)
        rest = file.read([name for name in names if name not in small]).to_pandas(
            ignore_metadata=True
        )
    ids = [name for name in names if name in index]
    place = {name: at for at, name in enumerate(dict.fromkeys(ids + names))}
    numbers = pd.DataFrame(values.reshape(file.metadata.num_rows, len(small)), copy=False)
    parts = (small, numbers), ([*rest], rest)
    frame = side_by_side([([place[name] for name in own], part) for own, part in parts])
    frame.columns = ["" if name.startswith("__index_level_") else name for name in place]
    frame.attrs["ids"] = len(ids)
    return frame
