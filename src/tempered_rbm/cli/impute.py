"""``tempered-rbm impute``."""

import argparse

import numpy as np

from ..annealing.imputation import doubt_about, imputed
from ..checks import is_binary
from ..tables.wording import counted
from ..tables.writing import write_filled, write_filled_fasta
from .files import load_model_run, read_as_in_training, report_data
from .output import Report
from .results import FASTA_SUFFIXES, check_result_file, writing


def run(options: argparse.Namespace, report: Report) -> None:
    saved = load_model_run(options.run, report)
    path = check_result_file(options, (".csv", ".npy", *FASTA_SUFFIXES))
    data = read_as_in_training(options, saved, may_lack=True)
    values, suffix = data.values, path.suffix.lower()
    if suffix in FASTA_SUFFIXES and (
        options.probabilities or None in data.positions or not data.table.sequences
    ):
        raise ValueError("only an alignment's filled letters can be written as FASTA; write .csv")
    if not is_binary(values):
        data.notes.append("the gaps rest on one draw of the known probabilities, which are kept")
    report_data(report, options.data, data)
    chances, unsure = imputed(saved, data.bits(saved.settings.seed), options.seed, options.progress)
    filled = np.where(np.isnan(values), chances, values).astype(np.float32)
    with writing(path, saved) as stream:
        if suffix == ".npy":
            np.save(stream, np.ascontiguousarray(filled))
        elif suffix == ".csv":
            write_filled(stream, data, filled, options.probabilities)
        else:
            write_filled_fasta(stream, data, filled)
    gaps, rows = counted(int(data.gaps_by_row.sum()), "gap"), counted(len(values), "row")
    report.say(f"Filled {gaps}, and wrote {rows} to {path}")
    numbers = [row + 1 for row in unsure]
    if unsure:
        report.row("Unsure of rows", ", ".join(map(str, numbers)))
        report.warn(doubt_about(unsure, len(values), first=1))
    report.record(output=str(path), unsure_rows=numbers)
