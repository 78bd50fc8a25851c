"""``tempered-rbm impute``."""

import argparse

import numpy as np

from ..annealing.imputation import doubt_about, imputed
from ..checks import is_binary
from ..tables.wording import counted
from .files import count_gaps, load_model_run, read_as_in_training, report_data
from .output import Report
from .results import TABLE_SUFFIXES, check_result_file, write_array, write_csv, writing


def run(options: argparse.Namespace, report: Report) -> None:
    saved = load_model_run(options.run, report)
    path = check_result_file(options, TABLE_SUFFIXES)
    data = read_as_in_training(options, saved, empty_rows=True)
    values, table = data.values, data.table
    if not is_binary(values):
        data.notes.append("the gaps rest on one draw of the known probabilities, which are kept")
    report_data(report, options.data, data)
    chances, unsure = imputed(saved, data.bits(saved.settings.seed), options.seed, options.progress)
    filled = np.where(np.isnan(values), chances, values).astype(np.float32)
    with writing(path, saved) as stream:
        if path.suffix.lower() == ".npy":
            write_array(stream, [filled], filled.shape)
        else:
            frame = data.filled(filled, options.probabilities)
            has_header = bool(table.names) or frame.shape[1] > table.width
            if "transposed" in table.frame.attrs:  # back to how the file has it
                frame = frame.T.reset_index() if table.frame.attrs["transposed"] else frame.T
                has_header = False
            write_csv(stream, frame, has_header)
    gaps, rows = counted(count_gaps(data), "gap"), counted(len(values), "row")
    report.say(f"Filled {gaps}, and wrote {rows} to {path}")
    numbers = [row + 1 for row in unsure]
    if unsure:
        report.row("Unsure of rows", ", ".join(map(str, numbers)))
        report.warn(doubt_about(unsure, len(values), first=1))
    report.record(output=str(path), unsure_rows=numbers)
