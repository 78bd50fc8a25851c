"""``tempered-rbm transform``."""

import argparse

import numpy as np

from ..tables.table import row_blocks
from ..tables.writing import with_ids, write_numbers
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
        else:
            names = [f"hidden_{unit + 1}" for unit in range(hidden)]
            for block, values in zip(blocks, features, strict=True):
                (header,), ids = with_ids(data, {}, block)
                has_header = ids and not block.start
                write_numbers(stream, [[*header, *names]] if has_header else [], ids, values)
    report.say(f"Wrote the probabilities of {hidden:,} hidden units for {rows:,} rows to {path}")
    report.record(output=str(path), hidden=hidden)
