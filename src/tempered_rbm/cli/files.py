"""The user's files: reading data as the flags say, and otherwise as a run remembers."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..data import binarize
from ..readers import FileContents, read_dataset, read_matching, rereadable
from ..runs.file import load_run
from ..runs.run import Run
from .output import Report

METADATA_KEY = "command_line"
_COLUMN_FLAGS = "drop_columns", "keep_columns"
_LAYOUT_FLAGS = "key", "delimiter", "header", "skip_lines", *_COLUMN_FLAGS
_VALUE_FLAGS = "binarize", "full_scale"

Flags = dict[str, Any]


def reading_flags(options: argparse.Namespace) -> Flags:
    """Those that were given."""
    flags = {flag: getattr(options, flag) for flag in _LAYOUT_FLAGS + _VALUE_FLAGS}
    return {flag: value for flag, value in flags.items() if value is not None}


def read_as_in_training(
    options: argparse.Namespace, saved: Run, *, bits: bool = False, gaps: bool = False
) -> FileContents:
    """The data for a run's model, with the columns in the model's order.

    Draws use the run's own seed, so that its training file gives the very rows it was trained on.
    Probabilities stay probabilities, unless a likelihood needs `bits`.
    """
    flags, seed = reading_flags(options) | {"gaps": gaps}, saved.settings.seed
    data, _ = read_like(options.data, flags, data_record(saved), seed, saved.model.visible)
    if bits and data.values.dtype.kind == "f":
        note = f"only bits have a likelihood, so each row was drawn once, with seed {seed}"
        return replace(data, values=binarize(data.values, seed), notes=[*data.notes, note])
    return data


def read_like(
    path: str | Path, flags: Flags, earlier: dict[str, Any], seed: int, units: int | None
) -> tuple[FileContents, dict[str, Any]]:
    """A file, read as the record of an earlier one says unless `flags` differ, and its own record.

    With `units`, its columns are matched to the earlier file's.
    """
    values = {flag: earlier[flag] for flag in _VALUE_FLAGS if earlier.get(flag)}
    layout = {flag: value for flag, value in earlier.get("layout", {}).items() if flag not in flags}
    with rereadable(path) as file:

        def read(remembered: Flags) -> FileContents:
            how: Flags = values | remembered | flags | {"seed": seed}
            if units is None:
                return read_dataset(file, **how)
            return read_matching(file, units, earlier.get("columns"), **how)

        data, layout = _with_what_fits(read, layout, earlier)
    remembered = layout | {"binarize": None if "binarize" in flags else values.get("binarize")}
    data.notes.extend(
        f"{_spelled(*pair)}, as in training" for pair in remembered.items() if pair[1] is not None
    )
    used = values | layout | flags
    return data, {
        "file": {"name": Path(path).resolve().name},
        "kind": data.kind,
        "layout": {flag: used[flag] for flag in _LAYOUT_FLAGS if flag in used},
        "binarize": used.get("binarize"),
        "full_scale": data.full_scale if data.full_scale > 1 else used.get("full_scale"),
        "row_shape": list(data.row_shape),
        "columns": data.names or (earlier.get("columns") if units else None),
    }


def _with_what_fits(
    read: Callable[[Flags], FileContents], layout: Flags, earlier: dict[str, Any]
) -> tuple[FileContents, Flags]:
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
        if attempt and data.kind != earlier["kind"]:
            continue
        if data.names or not earlier.get("columns"):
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


def report_data(report: Report, path: str, shape: tuple[int, ...], notes: list[str]) -> None:
    report.row("Data", f"{path}: {shape[0]:,} rows, {shape[1]:,} columns")
    for note in notes:
        report.row("", note)
    report.record(rows=shape[0], notes=notes)


def file_names(path: str | Path) -> tuple[str, str]:
    """The file's own, and that of a link to it."""
    return Path(path).resolve().name, Path(path).name
