"""Every command and public function with no options, on small and large tables of two kinds."""

import contextlib
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import tempered_rbm as rbm
from benchmarks.table import Row, duration
from benchmarks.tables import mixed
from benchmarks.timing import elapsed

_WARM_UP, _SMALL, _LARGE = 30, 300, 300_000  # rows
_COMMANDS = (
    "train rows.csv -o shell.h5",
    "info shell.h5",
    "evaluate shell.h5 rows.csv",
    "sample shell.h5 -o drawn.csv -n {rows}",
    "impute shell.h5 rows.csv -o filled.csv",
    "transform shell.h5 rows.csv -o hidden.csv",
    "report shell.h5 rows.csv -o report.html",
)


def interfaces() -> Iterator[Row]:
    """Each is timed once, by the wall clock, after a few rows have compiled the kernels."""
    for kind, make in ("bits", bits), ("mixed columns", mixed):
        _, small, large = (_times(make(rows)) for rows in (_WARM_UP, _SMALL, _LARGE))
        for name, seconds in large.items():
            case, beside = f"{name}, {_LARGE:,} rows of {kind}", duration([small[name]])
            yield Row(case, duration([seconds]), f"{_SMALL} rows: {beside}", [], "")


def bits(rows: int) -> pd.DataFrame:
    """Forty bits that follow five common causes, with no gaps."""
    random = np.random.default_rng(0)
    loadings = random.normal(size=(5, 40))
    fields = random.normal(size=(rows, 5)) @ loadings + random.logistic(size=(rows, 40))
    return pd.DataFrame(fields > 1, dtype=np.uint8).add_prefix("item")


def _times(table: pd.DataFrame) -> dict[str, float]:
    times: dict[str, float] = {}

    def timed(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        results: list[Any] = []
        seconds = elapsed(lambda: results.append(function(*arguments, **options)))
        times[f"`{function.__name__}()`"] = seconds
        return results[0]

    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        table.to_csv("rows.csv", index=False)
        for line in _COMMANDS:
            words = line.format(rows=len(table)).split()
            command = partial(subprocess.run, [sys.executable, "-m", "tempered_rbm", *words])
            times[f"`{words[0]}`"] = elapsed(partial(command, check=True, capture_output=True))
        with warnings.catch_warnings(action="ignore"):
            table = timed(rbm.read_table, "rows.csv")
            timed(rbm.train, table, path="run.h5")
            run = timed(rbm.load_run, "run.h5")
            timed(rbm.log_likelihood, run, table, timed(rbm.ais, run).log_z)
            timed(rbm.reverse_ais, run, table)
            timed(rbm.sample, run, "auto", len(table))
            timed(rbm.impute, run, table)
            timed(rbm.transform, run, table)
    return times
