"""Holds back Ctrl-C and SIGTERM until a checkpoint has been written."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """Collect the signals in a list, and deliver the first to its own handler at the end."""
    received: list[int] = []
    handlers: dict[int, Any] = {}
    if threading.current_thread() is threading.main_thread():
        for number in signal.SIGINT, signal.SIGTERM:
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                handlers[number] = signal.signal(number, lambda number, _: received.append(number))
    try:
        yield received
    finally:
        for registered, handler in handlers.items():
            signal.signal(registered, handler)
        if received:
            signal.raise_signal(received[0])
