"""Score a stored model's held-out rows by AIS and by reverse AIS."""

from pathlib import Path

import h5py
import pandas as pd

from tempered_rbm import ais, load_run, log_likelihood, reverse_ais
from workflow.pipeline.summaries import write_csv


def main(output: Path, run_file: Path, dataset: Path, *, steps: int) -> None:
    model = load_run(run_file).model
    with h5py.File(dataset) as file:
        train, test = file["train"][()], file["test"][()]
    forward = ais(model, train, steps=steps, progress=True)
    reverse = reverse_ais(model, test, train, steps=steps, progress=True)
    row = {  # named as in runs.csv
        "run": run_file.stem,
        "test_log_likelihood": log_likelihood(model, test, forward.log_z).mean(),
        "log_likelihood_se": forward.standard_error,
        "log_z": forward.log_z,
        "effective_sample_size": forward.effective_sample_size,
        "reverse_log_z": reverse.log_z,
        "reverse_log_z_se": reverse.standard_error,
        "digest": model.digest,
    }
    write_csv(pd.DataFrame([row]), output)
