"""``tempered-rbm train``."""

import argparse
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from ..storage import load_run
from ..training import train
from .files import METADATA_KEY, check_output, fingerprint, load_data, report_data
from .info import report_run
from .output import Interrupted, Report
from .recipe import DEFAULTS, build_sampler, training_settings


def run(options: argparse.Namespace, report: Report) -> None:
    check_output(options.output, options.data)
    sampler = build_sampler(options)
    seed = DEFAULTS["seed"] if options.seed is None else options.seed
    data = load_data(options, binarize=options.binarize, full_scale=options.full_scale, seed=seed)
    report_data(report, options.data, data.values.shape, data.notes)
    record = {
        "file": fingerprint(options.data),
        "binarize": options.binarize,
        "full_scale": data.full_scale if data.full_scale > 1 else options.full_scale,
        "row_shape": list(data.row_shape),
        "columns": data.names,
    }
    with _interruption_explained(options.output):
        result = train(
            data.values,
            sampler,
            **training_settings(options, *data.values.shape),
            path=options.output,
            threads=options.threads,
            checkpoint_seconds=options.checkpoint_seconds,
            progress=options.progress,
            metadata={METADATA_KEY: record},
        )
    report_run(report, options.output, result)


@contextmanager
def _interruption_explained(path: str) -> Iterator[None]:
    """Training writes a checkpoint on a signal and then passes the signal on, to arrive here."""

    def interrupt(number: int, _: object) -> NoReturn:
        raise Interrupted(number)

    handles_signals = threading.current_thread() is threading.main_thread()
    previous = signal.signal(signal.SIGTERM, interrupt) if handles_signals else None
    try:
        yield
    except Interrupted as interruption:
        raise Interrupted(interruption.signal_number, _what_is_saved(path)) from None
    except KeyboardInterrupt:
        raise Interrupted(signal.SIGINT, _what_is_saved(path)) from None
    finally:
        if previous is not None:
            signal.signal(signal.SIGTERM, previous)


def _what_is_saved(path: str) -> str:
    if not Path(path).exists():
        return "interrupted before the first update"
    saved = load_run(path)
    return (
        f"interrupted; {path} holds update {saved.updates:,} of {saved.settings.updates:,}, "
        "and the same command resumes"
    )
