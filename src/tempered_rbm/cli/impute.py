"""``tempered-rbm impute``."""

import argparse

import numpy as np

from ..annealing.imputation import doubt_about, imputed
from ..data import binarize
from .files import load_model_run, read_as_in_training, report_data
from .output import Report
from .results import TABLE_SUFFIXES, check_result_file, row_blocks, write_table, writing


def run(options: argparse.Namespace, report: Report) -> None:
    saved = load_model_run(options.run, report)
    path = check_result_file(options, TABLE_SUFFIXES)
    data = read_as_in_training(options, saved, gaps=True)
    values, gaps = data.values, np.isnan(data.values)
    bits = np.where(gaps, np.nan, binarize(np.nan_to_num(values), saved.settings.seed))
    if (bits != values)[~gaps].any():
        data.notes.append("the gaps rest on one draw of the known probabilities, which are kept")
    report_data(report, options.data, values.shape, data.notes)
    chances, unsure = imputed(saved, bits, options.seed, options.progress)
    filled = np.where(gaps, chances, values)
    with writing(path, saved) as stream:
        write_table(stream, path.suffix, row_blocks(filled), filled.shape, data.names)
    report.say(f"Filled {gaps.sum():,} gaps, and wrote all {len(values):,} rows to {path}")
    numbers = [row + 1 for row in unsure]
    if unsure:
        report.row("Unsure of rows", ", ".join(map(str, numbers)))
        report.warn(doubt_about(unsure, len(values), first=1))
    report.record(output=str(path), gaps=int(gaps.sum()), unsure_rows=numbers)
