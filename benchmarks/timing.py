"""Interleaved timing, so that a machine's drift falls on both sides of a ratio."""

import math
import time
from collections.abc import Callable

from threadpoolctl import threadpool_limits

# Does about so many units of work, and returns the seconds that one took.
Timer = Callable[[int], float]


def elapsed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def calls(work: Callable[[], object]) -> Timer:
    return lambda count: sum(elapsed(work) for _ in range(count)) / count


def at_least(units: int, timer: Timer) -> Timer:
    """For work whose set-up would outweigh a few units."""
    return lambda asked: timer(max(asked, units))


def interleave(*timers: Timer | None, seconds: float = 0.4, repeats: int = 5) -> list[list[float]]:
    """Each timer's seconds a unit, once a repeat. None stands for an absent peer."""
    times: list[list[float]] = [[] for _ in timers]
    with threadpool_limits(1):
        turns = [
            (timer, _units_that_last(timer, seconds), found)
            for timer, found in zip(timers, times, strict=True)
            if timer
        ]
        for repeat in range(repeats):
            for timer, units, found in turns[::-1] if repeat % 2 else turns:
                found.append(timer(units))
    return times


def _units_that_last(timer: Timer, seconds: float) -> int:
    timer(1)  # compiles, or loads from a cache
    units = 1
    while (each := timer(units)) * units < seconds / 4:
        units *= 4
    return math.ceil(seconds / each)
