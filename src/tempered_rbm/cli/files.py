"""The user's files: reading data as the flags say, and otherwise as a run remembers."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from .. import checks
from ..readers import CODING_OPTIONS, LAYOUT_OPTIONS, read_dataset, rereadable
from ..runs.file import load_run
from ..runs.run import Run
from ..tables import Columns, columns_of
from ..tables.coding import Coded
from ..tables.wording import counted
from .output import Report

METADATA_KEY = "command_line"
_VALUE_FLAGS = "binarize", "full_scale"
_COLUMN_FLAGS = tuple(flag for flag in CODING_OPTIONS if flag not in _VALUE_FLAGS)
_LAYOUT_FLAGS = *LAYOUT_OPTIONS, *_COLUMN_FLAGS

Flags = dict[str, Any]


def reading_flags(options: argparse.Namespace) -> Flags:
    """Those that were given."""
    flags = {flag: getattr(options, flag, None) for flag in _LAYOUT_FLAGS + _VALUE_FLAGS}
    return {flag: value for flag, value in flags.items() if value is not None}


def read_as_in_training(options: argparse.Namespace, saved: Run, empty_rows: bool = False) -> Coded:
    """The data for a run's model, as its units.

    Draws use the run's own seed, so that its training file gives the very rows it was trained on.
    """
    flags, seed = reading_flags(options) | {"empty_rows": empty_rows}, saved.settings.seed
    return read_like(options.data, flags, data_record(saved), seed, columns_of(saved.model))[0]


def scorable(data: Coded, saved: Run) -> np.ndarray:
    if checks.is_binary(data.values):
        return data.values
    seed = saved.settings.seed
    data.notes.append(f"only bits have a likelihood, so each row was drawn once, with seed {seed}")
    return data.bits(seed)


def read_like(
    path: str | Path, flags: Flags, earlier: dict[str, Any], seed: int, columns: Columns | None
) -> tuple[Coded, dict[str, Any]]:
    """A file, read as the record of an earlier one says unless `flags` differ, and its own record.

    With `columns`, it is matched to those, which settle what some of the flags did.
    """
    settled = {"categorical", "keep_columns"} if columns else set()
    settled |= {"weights"} if columns and columns.weights else set()
    values = {flag: earlier[flag] for flag in _VALUE_FLAGS if earlier.get(flag)}
    layout = {k: v for k, v in earlier.get("layout", {}).items() if k not in {*flags, *settled}}
    with rereadable(path) as file:

        def read(remembered: Flags) -> Coded:
            return read_dataset(file, columns, **values | remembered | flags | {"seed": seed})

        has_names = bool(earlier.get("has_names", earlier.get("columns")))
        data, layout = _with_what_fits(read, layout, earlier.get("kind"), has_names)
    remembered = layout | {"binarize": None if "binarize" in flags else values.get("binarize")}
    data.notes.extend(
        f"{_spelled(*pair)}, as in training" for pair in remembered.items() if pair[1] is not None
    )
    used, shape = values | layout | flags, data.table.frame.attrs.get("row_shape", ())
    return data, {
        "file": {"name": Path(path).resolve().name},
        "kind": data.table.kind,
        "layout": {flag: used[flag] for flag in _LAYOUT_FLAGS if flag in used},
        "binarize": used.get("binarize"),
        "full_scale": data.full_scale if data.full_scale > 1 else used.get("full_scale"),
        "row_shape": list(
            shape if np.prod(shape) == data.values.shape[1] else data.values.shape[1:]
        ),
        "has_names": bool(data.columns.names),
    }


def _with_what_fits(
    read: Callable[[Flags], Coded], layout: Flags, kind: str | None, has_names: bool
) -> tuple[Coded, Flags]:
    """A later file may be of another kind, or lack the label or title that a flag was for.

    So the flags are tried whole, then without those for columns, and then not at all.
    """
    lines_only = {flag: value for flag, value in layout.items() if flag not in _COLUMN_FLAGS}
    attempts = [layout, lines_only, {}]
    nameless, errors = [], []
    for attempt in (each for at, each in enumerate(attempts) if each not in attempts[:at]):
        try:
            data = read(attempt)
        except ValueError as error:
            errors.append(error)
            continue
        if attempt and data.table.kind != kind:
            continue
        if data.table.names or not has_names:
            return data, attempt
        nameless.append((data, attempt))  # a skipped line may have been the header
    if nameless:
        return nameless[0]
    if errors[0].args == errors[-1].args:
        raise errors[-1]
    flags = " ".join(_spelled(*pair) for pair in layout.items())
    raise ValueError(f"{errors[0]}. That is with {flags}, as in training. Without: {errors[-1]}")


def _spelled(flag: str, value: Any) -> str:
    name = flag.replace("_", "-")
    if isinstance(value, bool):
        return f"--{name}" if value else f"--no-{name}"
    return f"--{name} {','.join(value) if isinstance(value, list) else value}"


def load_model_run(path: str, report: Report) -> Run:
    saved = load_run(path)
    if not saved.finished:  # a report shows this too, and names no folder
        done = f"update {saved.updates:,} of {saved.settings.updates:,}"
        report.warn(f"{Path(path).name} is not finished; this is its model as of {done}")
    return saved


def data_record(saved: Run) -> dict[str, Any]:
    """How ``train`` read the run's data; empty for a run that was made from Python."""
    return saved.metadata.get(METADATA_KEY, {})


def report_data(report: Report, path: str, data: Coded) -> None:
    rows, columns, units = len(data.values), len(data.positions), data.values.shape[1]
    size = f"{rows:,} rows, {columns:,} columns" + f" as {units:,} units" * (units != columns)
    gaps = count_gaps(data)
    report.row("Data", f"{path}: {size}" + f", {counted(gaps, 'gap')}" * bool(gaps))
    for note in data.notes:
        report.row("", note)
    report.record(rows=rows, gaps=gaps, notes=data.notes)


def count_gaps(data: Coded) -> int:
    if data.values.dtype.kind != "f":
        return 0
    firsts = np.unique(np.cumsum([0, *data.columns.sizes]))[:-1]
    return int(np.isnan(data.values).sum(axis=0)[firsts].sum())


def file_names(path: str | Path) -> tuple[str, str]:
    """The file's own, and that of a link to it."""
    return Path(path).resolve().name, Path(path).name
