"""Holds back Ctrl-C and SIGTERM until a checkpoint has been written."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def handling_signals(handler: Callable[[int, Any], object]) -> Iterator[None]:
    """Send Ctrl-C and SIGTERM to `handler`, unless they are ignored or this is another thread."""
    previous = {}
    if threading.current_thread() is threading.main_thread():
        for number in signal.SIGINT, signal.SIGTERM:
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                previous[number] = signal.signal(number, handler)
    try:
        yield
    finally:
        for number, earlier in previous.items():
            signal.signal(number, earlier)


@contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """Collect the signals in a list, and deliver the first to its own handler at the end."""
    received: list[int] = []
    try:
        with handling_signals(lambda number, _: received.append(number)):
            yield received
    finally:
        if received:
            signal.raise_signal(received[0])
