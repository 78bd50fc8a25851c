"""``tempered-rbm transform``."""

import argparse

from .files import load_model_run, read_as_in_training, report_data
from .output import Report
from .results import TABLE_SUFFIXES, check_result_file, row_blocks, write_table, writing


def run(options: argparse.Namespace, report: Report) -> None:
    saved = load_model_run(options.run, report)
    path = check_result_file(options, TABLE_SUFFIXES)
    data = read_as_in_training(options, saved)
    report_data(report, options.data, data.values.shape, data.notes)
    rows, hidden = len(data.values), saved.model.hidden
    features = map(saved.model.hidden_probabilities, row_blocks(data.values, hidden))
    with writing(path, saved) as stream:
        write_table(stream, path.suffix, features, (rows, hidden))
    report.say(f"Wrote the probabilities of {hidden:,} hidden units for {rows:,} rows to {path}")
    report.record(output=str(path), hidden=hidden)
