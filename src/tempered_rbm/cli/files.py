"""Reads the user's data as the flags say, and otherwise as the run's training file was read."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

from .. import checks
from ..columns import Columns
from ..runs.file import load_run
from ..runs.run import Run
from ..tables.choices import CODING_OPTIONS
from ..tables.coding import Coded
from ..tables.reading import LAYOUT_OPTIONS, read_dataset
from ..tables.wording import as_flag, counted
from .output import Report

METADATA_KEY = "command_line"
_VALUE_FLAGS = "binarize", "full_scale"

Flags = dict[str, Any]


def reading_flags(options: argparse.Namespace) -> Flags:
    """Return those flags for reading a file that the user gave."""
    flags = {flag: getattr(options, flag, None) for flag in LAYOUT_OPTIONS + CODING_OPTIONS}
    return {flag: value for flag, value in flags.items() if value is not None}


def read_as_in_training(options: argparse.Namespace, saved: Run, may_lack: bool = False) -> Coded:
    """Read the command's DATA as the visible units of a run's model.

    Draws use the run's own seed, so that its training file gives the very rows it was trained on.
    """
    flags, seed, columns = reading_flags(options), saved.settings.seed, saved.model.table_columns
    return read_like(options.data, flags, data_record(saved), seed, columns, may_lack)[0]


def scorable(data: Coded, saved: Run) -> np.ndarray:
    """Return the rows as bits, as only bits have a likelihood. Probabilities are drawn once."""
    if checks.is_binary(data.values):
        return data.values
    seed = saved.settings.seed
    data.notes.append(f"only bits have a likelihood, so each row was drawn once, with seed {seed}")
    return data.bits(seed)


def read_like(
    path: str | Path,
    flags: Flags,
    earlier: dict[str, Any],
    seed: int,
    columns: Columns | None,
    may_lack: bool = False,
) -> tuple[Coded, dict[str, Any]]:
    """Read a file as visible units, and also return a record of how it was read.

    It is read as the record of an `earlier` file says, unless `flags` differ. A run's `columns`
    settle all that the earlier flags said about columns.
    """
    layout = earlier.get("layout", {})
    again = {flag: earlier[flag] for flag in _VALUE_FLAGS if earlier.get(flag)}
    again |= {flag: layout[flag] for flag in CODING_OPTIONS if flag in layout and not columns}
    if layout.get("weights") is False:
        again["weights"] = False
    remembered = layout | {"format": earlier.get("kind")}
    data = read_dataset(path, columns, remembered, may_lack, seed=seed, **again | flags)
    repeated = [flag for flag in again if flag not in flags and flag != "full_scale"]
    data.notes.extend(f"{as_flag(flag, again[flag])}, as in training" for flag in repeated)
    used, shape = again | flags, data.table.row_shape
    if np.prod(shape) != data.values.shape[1]:  # the units are no longer an image's pixels
        shape = data.values.shape[1:]
    layout = (layout if earlier.get("kind") == data.table.format else {}) | used
    return data, {
        "file": {"name": Path(path).resolve().name},
        "kind": data.table.format,
        "layout": {flag: layout[flag] for flag in layout if flag not in _VALUE_FLAGS},
        "binarize": used.get("binarize"),
        "full_scale": data.full_scale if data.full_scale > 1 else used.get("full_scale"),
        "row_shape": list(shape),
    }


def load_model_run(path: str, report: Report) -> Run:
    """Load a run, and warn if its training has not finished."""
    saved = load_run(path)
    if not saved.finished:  # a report shows this too, and names no folder
        done = f"update {saved.updates:,} of {saved.settings.updates:,}"
        report.warn(f"{Path(path).name} is not finished; this is its model as of {done}")
    return saved


def data_record(saved: Run) -> dict[str, Any]:
    """Return how ``train`` read the run's data, or nothing for a run that was made in Python."""
    return saved.metadata.get(METADATA_KEY, {})


def report_data(report: Report, path: str, data: Coded) -> None:
    rows, columns, units = len(data.values), len(data.positions), data.values.shape[1]
    size = f"{rows:,} rows, {columns:,} columns"
    if units != columns:
        size += f" as {units:,} units"
    if gaps := int(data.gaps_by_row.sum()):
        size += f", {counted(gaps, 'gap')}"
    report.rows({"Data": [f"{path}: {size}", *data.notes]})
    report.record(rows=rows, gaps=gaps, notes=data.notes)


def file_names(path: str | Path) -> tuple[str, str]:
    """Return the file's own name and the name that the user gave. They differ for a link."""
    return Path(path).resolve().name, Path(path).name
