"""``tempered-rbm sample``."""

import argparse
from typing import IO

import numpy as np

from ..annealing.samples import sample_from_modes
from ..interrupts import deferred_signals
from ..runs.run import Run
from .files import data_record, load_model_run
from .output import Report
from .picture import MAX_PICTURE_CELLS, draw
from .results import check_result_file, writing

SUFFIXES = (".png", ".csv", ".npy")


def run(options: argparse.Namespace, report: Report) -> None:
    saved = load_model_run(options.run, report)
    path = check_result_file(options, SUFFIXES)
    suffix = path.suffix.lower()
    if suffix == ".png" and options.n * saved.model.visible > MAX_PICTURE_CELLS:
        most = MAX_PICTURE_CELLS // saved.model.visible
        raise ValueError(f"a picture holds at most {most:,} of these examples; write .npy or .csv")

    effort = options.burn_in, options.thin, options.chains
    rows, mixing = sample_from_modes(saved.model, saved._data, options.n, options.seed, *effort)
    with deferred_signals(), writing(path, saved) as stream:
        _write(stream, suffix, rows, saved)
    report.say(f"Wrote {len(rows):,} examples of {rows.shape[1]:,} units to {path}")
    report.row(
        "Mixing",
        f"{'good' if mixing.mixed else 'poor'}: {mixing.round_trips:,} round trips in "
        f"{mixing.ladders} ladders of {mixing.chains} chains, barrier {mixing.barrier:.2f}",
    )
    report.record(output=str(path), rows=len(rows), visible=rows.shape[1])
    report.record(mixed=mixing.mixed, **mixing._asdict())


def _write(stream: IO[bytes], suffix: str, rows: np.ndarray, saved: Run) -> None:
    if suffix == ".npy":
        np.save(stream, rows)
    elif suffix == ".csv":
        np.savetxt(stream, rows, fmt="%d", delimiter=",")
    else:
        draw(rows, tuple(data_record(saved).get("row_shape", ()))).save(stream, "PNG")
