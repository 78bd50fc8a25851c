"""``tempered-rbm train``."""

import argparse
from pathlib import Path
from typing import Any

from ..fitting import carry_out
from ..runs.file import load_run
from ..runs.options import OPTIONS
from ..training.request import Request
from .files import (
    METADATA_KEY,
    data_record,
    file_names,
    load_model_run,
    read_like,
    reading_flags,
    report_data,
)
from .info import report_run
from .output import Report
from .parser import DEFAULTS, SAMPLER_FLAGS
from .results import check_output


def run(options: argparse.Namespace, report: Report) -> None:
    check_output(options.output, options.data, options.validation, options.init)
    saved = load_run(options.output) if Path(options.output).exists() else None
    seed = options.seed
    if seed is None:
        seed = saved.settings.seed if saved else OPTIONS["seed"].default
    init = load_model_run(options.init, report) if options.init else None
    flags, remembered = reading_flags(options), data_record(saved) if saved else {}
    if init:  # the file must be coded with that run's columns, and drawn with its seed
        earlier, columns = remembered or data_record(init), init.model.table_columns
        data, record = read_like(options.data, flags, earlier, init.settings.seed, columns)
    else:
        old_columns = saved.old_columns if saved else None
        data, record = read_like(options.data, flags, remembered, seed, old_columns)
    dataset = data.dataset()
    report_data(report, options.data, data)
    files: tuple[str, ...] = file_names(options.data)
    validation: Any = False if options.no_validation else None
    if options.validation:
        # The columns now say what to drop or to weigh by, in a file that has such a column.
        for flag in "drop_columns", "weights", "counts":
            flags.pop(flag, None)
        found, _ = read_like(options.validation, flags, record, seed + 1, data.columns)  # new draws
        files += file_names(options.validation)
        validation = found.dataset("validation")
        size = f"{options.validation}: {len(found.values):,} rows"
        report.rows({"Held out": [size, *found.notes]})
    report.interruption_message = lambda: _what_is_saved(options.output)
    request = Request(
        sampler=options.sampler,
        sampler_options={k: n for k in SAMPLER_FLAGS if (n := getattr(options, k)) is not None},
        options={name: getattr(options, name) for name in OPTIONS},
        validation=validation,
        init=init,
        metadata={METADATA_KEY: record},
        files=files,
        defaults=_defaults(options, *data.values.shape),
        from_flags=True,
        path=options.output,
        threads=options.threads,
        checkpoint_seconds=options.checkpoint_seconds,
        progress=options.progress,
        check=options.check,
    )
    trained = carry_out(dataset, request)
    report.say()
    report_run(report, options.output, trained)


def _defaults(options: argparse.Namespace, rows: int, columns: int) -> dict[str, Any]:
    """Return the command's defaults for a named sampler. `auto` chooses its own."""
    if options.sampler in (None, "auto") or options.preset:
        return {}
    defaults = DEFAULTS | {
        "hidden": min(DEFAULTS["hidden"], columns),
        "batch_size": min(DEFAULTS["batch_size"], rows),
    }
    if options.optimizer == "adam":
        del defaults["learning_rate"]
    return defaults | ({"rings": options.chains // 2} if options.chains else {})


def _what_is_saved(path: str) -> str:
    if not Path(path).exists():
        return "interrupted before the first update"
    saved = load_run(path)
    return (
        f"interrupted; {path} holds update {saved.updates:,} of {saved.settings.updates:,}, "
        "and the same command resumes"
    )
