"""Hold AIS's intervals against the exact log Z of trained models."""

import warnings
import zlib
from pathlib import Path

import h5py
import pandas as pd

from tempered_rbm import ais, exact_log_z, load_run
from workflow.pipeline.evaluate import trained_runs
from workflow.pipeline.summaries import write_csv

BASE_ROWS = 10_000  # enough for the units' means


def main(output: Path, datasets: Path, *folders: Path, steps: list[int]) -> None:
    rows = []
    for plan, run_file in trained_runs(folders):
        name, dataset = plan["run"], plan["settings"]["dataset"]
        model = load_run(run_file).model
        with h5py.File(datasets / f"{dataset}.h5") as file:
            base = file["train"][:BASE_ROWS]
        exact = exact_log_z(model)
        for count in steps:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", UserWarning)
                found = ais(model, base, steps=count, seed=zlib.crc32(f"{name} {count}".encode()))
            rows.append(
                {
                    "run": name,
                    "dataset": dataset,
                    "steps": count,
                    "error": found.log_z - exact,
                    "low_error": found.low - exact,
                    "high_error": found.high - exact,
                    "standard_error": found.standard_error,
                    "warnings": len(caught),
                }
            )
    write_csv(pd.DataFrame(rows), output)
