"""The user's files: reading data as the flags say, and keeping output away from input."""

import argparse
import csv
import errno
import io
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from ..atomic import replacing
from ..data import binarize
from ..readers import FileContents, read_dataset, read_matching
from ..readers.table import rows_per_block
from ..runs.file import load_run
from ..runs.run import Run
from .output import Report

METADATA_KEY = "command_line"
TABLE_SUFFIXES = (".csv", ".npy")
LAYOUT_FLAGS = ("key", "delimiter", "header", "skip_lines", "drop_columns", "keep_columns")


def load_data(options: argparse.Namespace, **treatment: Any) -> FileContents:
    return read_dataset(options.data, **_layout(options), **treatment)


def _layout(options: argparse.Namespace) -> dict[str, Any]:
    return {flag: getattr(options, flag) for flag in LAYOUT_FLAGS}


def read_as_in_training(
    options: argparse.Namespace, saved: Run, *, bits: bool = False, **reading: Any
) -> FileContents:
    """The data for a run's model, with the columns in the model's order.

    Draws use the run's own seed, so that its training file gives the very rows it was trained on.
    Probabilities stay probabilities, unless a likelihood needs `bits`.
    """
    trained, seed, units = data_record(saved), saved.settings.seed, saved.model.visible
    return read_like(options, trained, seed, units, bits, **reading)


def read_like(
    options: argparse.Namespace,
    trained: dict[str, Any],
    seed: int,
    units: int,
    bits: bool,
    **reading: Any,
) -> FileContents:
    """The same, by the record of how the training file was read."""
    method = options.binarize or trained.get("binarize")
    full_scale = options.full_scale or trained.get("full_scale")
    reading |= _layout(options) | {"binarize": method, "full_scale": full_scale, "seed": seed}
    data = read_matching(options.data, units, trained.get("columns"), **reading)
    rows, notes = data.values, data.notes
    if method and not options.binarize:
        notes.append(f"--binarize {method}, as in training")
    if bits and rows.dtype.kind == "f":
        rows = binarize(rows, seed)
        notes.append(f"only bits have a likelihood, so each row was drawn once, with seed {seed}")
    return replace(data, values=rows)


def row_blocks(rows: np.ndarray, width: int = 0) -> Iterator[np.ndarray]:
    """Views of a few rows each, small enough even if every row becomes `width` numbers."""
    step = rows_per_block(max(rows.shape[1], width))
    return (rows[start : start + step] for start in range(0, len(rows), step))


def load_model_run(path: str, report: Report) -> Run:
    saved = load_run(path)
    if not saved.finished:
        done = f"update {saved.updates:,} of {saved.settings.updates:,}"
        report.warn(f"{path} is not finished; this is its model as of {done}")
    return saved


def data_record(saved: Run) -> dict[str, Any]:
    """How ``train`` read the run's data; empty for a run that was made from Python."""
    return saved.metadata.get(METADATA_KEY, {})


def report_data(report: Report, path: str, shape: tuple[int, ...], notes: list[str]) -> None:
    report.row("Data", f"{path}: {shape[0]:,} rows, {shape[1]:,} columns")
    for note in notes:
        report.row("", note)
    report.record(rows=shape[0], notes=notes)


def fingerprint(path: str | Path) -> dict[str, Any]:
    """Enough to know a file again wherever it is moved, without recording where it was."""
    return {"name": Path(path).resolve().name, "bytes": os.stat(path).st_size}


def check_output(output: str, *sources: str | None) -> None:
    """Fail before the work rather than after it."""
    path = Path(output)
    if path.is_dir():
        raise OSError(errno.EISDIR, "is a folder; -o needs a file name", output)
    if not path.parent.is_dir():
        raise OSError(errno.ENOENT, "its folder does not exist", output)
    if path.exists() and any(path.samefile(source) for source in sources if source):
        raise ValueError(f"{output} is this command's input; choose another name for -o")


def check_result_file(options: argparse.Namespace, saved: Run, suffixes: Sequence[str]) -> Path:
    """-o of a command that uses a run. It may replace an earlier result, but nobody's work."""
    check_output(options.output, options.run, getattr(options, "data", None))
    path = Path(options.output)
    if path.suffix.lower() not in suffixes:
        choices = " or ".join(filter(None, [", ".join(suffixes[:-1]), suffixes[-1]]))
        raise ValueError(f"-o must end in {choices}, unlike {path}")
    if path.exists():
        if not path.is_file() or h5py.is_hdf5(path):
            raise ValueError(
                f"{path} exists and is no result of {options.command}; choose another name for -o"
            )
        if fingerprint(path) == data_record(saved).get("file"):
            raise ValueError(f"{path} is the run's training data; choose another name for -o")
    return path


def write_table(
    path: Path,
    blocks: Iterable[np.ndarray],
    shape: tuple[int, int],
    names: Sequence[str] | None = None,
) -> None:
    """Write blocks of rows as they come, in float32, to .npy or .csv. Only .csv holds `names`."""
    as_text = path.suffix.lower() == ".csv"
    with replacing(path) as partial, partial.open("wb") as stream:
        if not as_text:
            header = {"descr": "<f4", "fortran_order": False, "shape": shape}
            np.lib.format.write_array_header_1_0(stream, header)
        elif names:
            line = io.StringIO()
            csv.writer(line, lineterminator="\n").writerow(names)
            stream.write(line.getvalue().encode("utf-8", "backslashreplace"))
        for block in blocks:
            if as_text:  # nine digits give back the same float32
                np.savetxt(stream, block.astype("<f4"), fmt="%.9g", delimiter=",")
            else:
                stream.write(block.astype("<f4").tobytes())
