"""``tempered-rbm train``."""

import argparse
from pathlib import Path
from typing import Any

from ..runs.file import load_run
from ..training.api import train
from .files import (
    METADATA_KEY,
    check_output,
    data_record,
    fingerprint,
    load_data,
    load_model_run,
    read_as_in_training,
    read_like,
    report_data,
)
from .info import report_run
from .output import Report
from .recipe import DEFAULTS, recipe


def run(options: argparse.Namespace, report: Report) -> None:
    check_output(options.output, options.data, options.validation, options.init)
    seed = DEFAULTS["seed"] if options.seed is None else options.seed
    init = load_model_run(options.init, report) if options.init else None
    if init:  # its visible units stand for the columns of its own data
        data, trained = read_as_in_training(options, init), data_record(init)
    else:
        treatment = {"binarize": options.binarize, "full_scale": options.full_scale}
        data, trained = load_data(options, **treatment, seed=seed), {}
    rows, columns = data.values.shape
    report_data(report, options.data, data.values.shape, data.notes)
    record = {
        "file": fingerprint(options.data),
        "binarize": options.binarize or trained.get("binarize"),
        "full_scale": data.full_scale if data.full_scale > 1 else options.full_scale,
        "row_shape": list(data.row_shape),
        "columns": data.names or trained.get("columns"),
    }
    validation: Any = False if options.no_validation else None
    if options.validation:
        held_out = argparse.Namespace(**vars(options) | {"data": options.validation})
        found = read_like(held_out, record, seed + 1, columns, bits=False)  # other draws
        validation = found.values
        report.row("Held out", f"{options.validation}: {len(validation):,} rows")
        for note in found.notes:
            report.row("", note)
    report.interruption_message = lambda: _what_is_saved(options.output)
    result = train(
        data.values,
        **recipe(options, rows, columns, init),
        validation=validation,
        check=options.check,
        path=options.output,
        threads=options.threads,
        checkpoint_seconds=options.checkpoint_seconds,
        progress=options.progress,
        metadata={METADATA_KEY: record},
    )
    report_run(report, options.output, result)


def _what_is_saved(path: str) -> str:
    if not Path(path).exists():
        return "interrupted before the first update"
    saved = load_run(path)
    return (
        f"interrupted; {path} holds update {saved.updates:,} of {saved.settings.updates:,}, "
        "and the same command resumes"
    )
