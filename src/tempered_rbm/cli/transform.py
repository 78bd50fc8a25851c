"""``tempered-rbm transform``."""

import argparse

import numpy as np

from ..tables.table import row_blocks
from ..tables.writing import with_ids, write_csv
from .files import load_model_run, read_as_in_training, report_data
from .output import Report
from .results import check_result_file, writing


def run(options: argparse.Namespace, report: Report) -> None:
    saved = load_model_run(options.run, report)
    path = check_result_file(options, (".csv", ".npy"))
    data = read_as_in_training(options, saved)
    report_data(report, options.data, data)
    rows, hidden = len(data.values), saved.model.hidden
    blocks = [*row_blocks(rows, max(saved.model.weights.shape))]
    features = (saved.model.hidden_probabilities(data.values[b]).astype("<f4") for b in blocks)
    with writing(path, saved) as stream:
        if path.suffix.lower() == ".npy":
            layout = {"descr": "<f4", "fortran_order": False, "shape": (rows, hidden)}
            np.lib.format.write_array_header_1_0(stream, layout)
            stream.writelines(values.tobytes() for values in features)
        elif data.ids:
            names = [f"hidden_{unit + 1}" for unit in range(hidden)]
            for block, values in zip(blocks, features, strict=True):
                header, columns = with_ids(data, dict(zip(names, values.T, strict=True)), block)
                write_csv(stream, [] if block.start else header, columns)
        else:
            for values in features:  # nine digits give back the same float32
                np.savetxt(stream, values, fmt="%.9g", delimiter=",")
    report.say(f"Wrote the probabilities of {hidden:,} hidden units for {rows:,} rows to {path}")
    report.record(output=str(path), hidden=hidden)
