"""Write a data set of any kind as HDF5, and its size and first few rows as CSV."""

import csv
import hashlib
import stat
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from workflow.datasets import kinds
from workflow.datasets.rows import BESIDE_ROWS, columns_in
from workflow.plan.origin import stamp
from workflow.results.schema import COLUMNS

EXAMPLES = 40
MAX_EXAMPLE_WIDTH = 4096


def main(
    output: Path,
    sizes: Path,
    examples: Path,
    *files: Path,
    kind: str,
    options: dict[str, Any],
    source: str = "",
) -> None:
    """Write the data set. `files` are the user's files that it is read from, if any."""
    arrays, best = kinds.module(kind).generate(options)
    digests = {name: _digest(array) for name, array in arrays.items()}
    # This copy of the rows lets no one read them who cannot read their files.
    private = any(not file.stat().st_mode & stat.S_IROTH for file in files)
    output.touch(0o600 if private else 0o666)
    with h5py.File(output, "w") as file:
        file.update(arrays)
        rows = [digests.get(name) for name in ("train", "probabilities", "validation", "test")]
        coding = [digests[name] for name in BESIDE_ROWS if name in digests]
        if "columns" in arrays and (widths := columns_in(arrays).widths):
            coding.append(str(widths))
        rows += coding
        file.attrs["coding"] = stamp(coding, digests["columns"]) if "columns" in arrays else ""
        file.attrs["source"], file.attrs["content"] = source, stamp(rows)
        file.attrs["digest"] = digests.get("probabilities", digests["train"])
        file.attrs["validation_digest"] = digests.get("validation", "")

    name, train = output.stem, arrays["train"]
    _write(sizes, "datasets", [[name, *train.shape, "" if np.isnan(best) else f"{best:.7g}"]])
    shown = options.get("examples", kind != "file") and train.shape[1] <= MAX_EXAMPLE_WIDTH
    first = np.nan_to_num(train[: EXAMPLES if shown else 0]).astype(np.uint8)
    # The "b" keeps a reader of the CSV from taking the pixels for one number.
    images = [[name, index, "b" + "".join(map(str, row))] for index, row in enumerate(first)]
    _write(examples, "examples", images)


def _digest(rows: np.ndarray) -> str:
    return f"{rows.shape} {hashlib.sha256(np.ascontiguousarray(rows).data).hexdigest()}"


def _write(path: Path, stem: str, rows: list[list[object]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([list(COLUMNS[stem]), *rows])
