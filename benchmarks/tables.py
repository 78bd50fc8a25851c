"""Reading people's tables."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import tempered_rbm as rbm
from benchmarks.memory import peak_megabytes
from benchmarks.table import Row, part_of
from benchmarks.timing import calls, interleave

_WORDS = np.array(["never", "seldom", "sometimes", "often", "nearly always"])
_CELLS: dict[str, Callable[[np.random.Generator, tuple[int, int]], np.ndarray]] = {
    "bits": lambda random, shape: random.integers(2, size=shape),
    "words": lambda random, shape: _WORDS[random.integers(5, size=shape)],
    "fractions": lambda random, shape: random.random(shape).round(6),
}
_NARROW, _WIDE = (300_000, 30), (10_000, 784)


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


def _saved(path: Path, kind: str, rows: int, columns: int) -> Path:
    cells = _CELLS[kind](np.random.default_rng(0), (rows, columns))
    pd.DataFrame(cells).add_prefix("q").to_csv(path, index=False)
    return path
