"""Read and write every CSV file: the summary tables by their schema, and text as text."""

from collections.abc import Callable, Iterable
from pathlib import Path

import pandas as pd

from tempered_rbm.spreadsheets import as_text
from workflow.results.schema import COLUMNS, SETTING_COLUMNS


def read_table(stem: str, paths: Iterable[Path]) -> pd.DataFrame:
    """The rows of these files. With none, the table still has its columns to select on."""
    text = [name for name, kind in COLUMNS[stem].items() if kind == "text"]
    # The rate is read as text too: pandas 2 can parse it one bit off, which changes a digest.
    types = dict.fromkeys([*text, "learning_rate"], object)
    # Only an empty cell is missing: a user may call a data set "NA".
    parts = [
        pd.read_csv(path, dtype=types, keep_default_na=False, na_values=[""])
        for path in dict.fromkeys(paths)
    ]
    table = joined(stem, parts)
    return table.assign(**{name: _each(_unmarked, table[name]) for name in text})


def files_of(stem: str, folder: Path) -> list[Path]:
    """The files that hold a table in the folder of a finished or a published study."""
    names = ("runs", "followups") if stem == "runs" else (stem,)
    return [path for name in names if (path := folder / f"{name}.csv").exists()]


def joined(stem: str, parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """These rows in the schema's columns and types. An integer column with gaps is of floats."""
    filled = [part for part in parts if not part.empty]
    table = pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()
    table = table.reindex(columns=list(COLUMNS[stem]))
    return table.assign(**{name: _typed(table[name], kind) for name, kind in COLUMNS[stem].items()})


def write_table(stem: str, table: pd.DataFrame, path: Path) -> None:
    """Write measured numbers to seven digits and times to four; settings stay exact."""
    table = joined(stem, [table])
    for column, kind in COLUMNS[stem].items():
        if kind == "integer":
            table[column] = table[column].astype("Int64")
        elif kind == "number" and column not in SETTING_COLUMNS:
            digits = 4 if column.endswith("seconds") else 7
            table[column] = [float(f"{value:.{digits}g}") for value in table[column]]
    _write(table, path)


def write_numbers(rows: pd.DataFrame, path: Path, notice: str) -> None:
    """Write the numbers behind a figure or table, with any notice of the study's in a column."""
    _write(rows.assign(notice=notice) if notice else rows, path, float_format="%.7g")


def _write(table: pd.DataFrame, path: Path, float_format: str | None = None) -> None:
    texts = table.select_dtypes(exclude=["number", "bool"])
    table = table.assign(**{name: _each(_marked, texts[name]) for name in texts})
    table = table.rename(columns=_marked)
    table.to_csv(path, index=False, float_format=float_format, lineterminator="\n")


def _marked(cell: str) -> str:
    """Put an apostrophe before a formula, even one that has some, since reading takes one off."""
    bare = cell.lstrip("'")
    return cell if as_text(bare) == bare else f"'{cell}"


def _unmarked(cell: str) -> str:
    return cell if _marked(cell) == cell else cell.removeprefix("'")


def _each(change: Callable[[str], str], cells: pd.Series) -> pd.Series:
    changed = [change(cell) if isinstance(cell, str) else cell for cell in cells]
    return pd.Series(changed, cells.index, object)


def _typed(values: pd.Series, kind: str) -> pd.Series:
    if kind == "text":
        return values.astype(object)
    if kind == "flag":
        return values.eq(True)
    return values.astype(int if kind == "integer" and values.notna().all() else float)
