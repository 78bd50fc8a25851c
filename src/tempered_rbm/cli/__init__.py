"""The ``tempered-rbm`` command.

Only the chosen command's module is imported, and only after parsing, so ``--help`` loads no NumPy.
"""

import importlib
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from functools import partial

from ..interrupts import handling_signals
from .output import Report, complain, showing_the_log
from .parser import build_parser

__all__ = ["main"]


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    options = build_parser().parse_args(argv)
    report = Report(as_json=options.json)
    end = partial(_end_by_signal, report, getattr(options, "progress", False))
    try:
        with handling_signals(end), warnings.catch_warnings(), showing_the_log():
            warnings.showwarning = lambda message, *_, **__: report.warn(str(message))
            importlib.import_module(f".{options.command}", __name__).run(options, report)
        report.finish()
    except BrokenPipeError:  # as under `| head`; Python would complain again when it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        complain(f"error: {_describe(error)}")
        return 1
    return 0


def _end_by_signal(report: Report, bar_shown: bool, number: int, _: object) -> None:
    """Say what was interrupted, then die of the signal, so that a shell's loop stops too.

    Raising would not do: Python drops an exception that lands in a finalizer, as it often does
    while Numba compiles. Training holds a signal back until its checkpoint is written.
    """
    try:
        if bar_shown:
            os.write(2, b"\n")
        complain(report.interruption_message())
    finally:
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
        os._exit(128 + number)  # a container's first process is immune to the signal


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return f"not enough memory. {error}"
    if isinstance(error, ValueError | OSError | FloatingPointError):
        return str(error)
    return f"unexpected {type(error).__name__}: {error} (PYTHONDEVMODE=1 shows where)"
