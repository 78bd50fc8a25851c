"""People's tables: reading them, and each command on one of mixed columns."""

import contextlib
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import tempered_rbm as rbm
from benchmarks.memory import peak_megabytes
from benchmarks.table import Row, duration, part_of
from benchmarks.timing import calls, elapsed, interleave
from tempered_rbm.exact import is_enumerable

_WORDS = np.array(["never", "seldom", "sometimes", "often", "nearly always"])
_CELLS: dict[str, Callable[[np.random.Generator, tuple[int, int]], np.ndarray]] = {
    "bits": lambda random, shape: random.integers(2, size=shape),
    "words": lambda random, shape: _WORDS[random.integers(5, size=shape)],
    "fractions": lambda random, shape: random.random(shape).round(6),
}
_NARROW, _WIDE = (300_000, 30), (10_000, 784)
_COMMANDS = {
    "train": "train rows.csv -o shell.h5",
    "impute": "impute shell.h5 rows.csv -o filled.csv",
    "sample": "sample shell.h5 -o drawn.csv -n {rows}",
    "evaluate": "evaluate shell.h5 rows.csv",
}


def reading() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for kind in _CELLS:
            for rows, columns in _NARROW, _WIDE:
                path = _saved(Path(folder, "table.csv"), kind, rows, columns)
                readers = partial(rbm.read_table, path), partial(pd.read_csv, path)
                ours, pandas = interleave(*map(calls, readers))
                yield part_of(f"Reading {rows:,} × {columns} {kind}", ours, "pandas", pandas)


def reading_growth() -> Iterator[Row]:
    """Memory is the peak beyond that for a file of ten rows."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{rows}.csv") for rows in (10, 100_000, 1_000_000)]
        for path in paths:
            mixed(int(path.stem)).to_csv(path, index=False)
        short, long = interleave(*(calls(partial(rbm.read_table, path)) for path in paths[1:]))
        base, *peaks = (peak_megabytes(rbm.read_table, path) for path in paths)
    case = "Reading 1,000,000 rows of mixed columns"
    yield part_of(case, long, "100,000 rows", short)
    small, large = (peak - base for peak in peaks)
    beside = f"100,000 rows: {small:.0f} MB"
    yield Row(f"{case}, memory", f"{large:.0f} MB", beside, [large / small], "{} of that")


def commands() -> Iterator[Row]:
    """Each is timed once, by the wall clock, after a pass on 30 rows has compiled the kernels."""
    for rows in 30, 300, 300_000:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            mixed(rows).to_csv("rows.csv", index=False)
            with warnings.catch_warnings(action="ignore"):
                in_python = _in_python(rows)
            for name, line in _COMMANDS.items():
                command = sys.executable, "-m", "tempered_rbm", *line.format(rows=rows).split()
                shell = elapsed(partial(subprocess.run, command, check=True, capture_output=True))
                ours, beside = duration([shell]), f"in Python: {duration([in_python[name]])}"
                yield from [Row(f"`{name}`, {rows:,} mixed rows", ours, beside, [], "")] * (
                    rows > 30
                )


def mixed(rows: int) -> pd.DataFrame:
    """An id, four measurements, four words and two bits, with a twentieth of the cells missing."""
    random = np.random.default_rng(0)
    noisy = random.normal(size=(rows, 3)) @ random.normal(size=(3, 10)) + random.normal(
        size=(rows, 10)
    )
    columns = {f"size{at}": np.exp(3 + noisy[:, at] / 4).round(1) for at in range(4)}
    columns |= {
        f"habit{at}": _WORDS[np.digitize(noisy[:, at], [-2, -1, 1, 2])] for at in range(4, 8)
    }
    columns |= {f"owns{at}": np.where(noisy[:, at] > 0, "yes", "no") for at in range(8, 10)}
    table = pd.DataFrame(columns).mask(random.random((rows, 10)) < 0.05)
    return table.assign(person=[f"P{row}" for row in range(rows)])


def _in_python(rows: int) -> dict[str, float]:
    table, runs = rbm.read_table("rows.csv"), list[Any]()

    def evaluate() -> None:
        log_z = rbm.exact_log_z(runs[0]) if is_enumerable(runs[0]) else rbm.ais(runs[0]).log_z
        rbm.log_likelihood(runs[0], table, log_z)

    return {
        "train": elapsed(lambda: runs.append(rbm.train(table))),
        "impute": elapsed(lambda: rbm.impute(runs[0], table)),
        "sample": elapsed(lambda: rbm.sample(runs[0], "auto", rows)),
        "evaluate": elapsed(evaluate),
    }


def _saved(path: Path, kind: str, rows: int, columns: int) -> Path:
    cells = _CELLS[kind](np.random.default_rng(0), (rows, columns))
    pd.DataFrame(cells).add_prefix("q").to_csv(path, index=False)
    return path
