"""Runs a kernel on as many threads as make it faster. Their number never changes a result."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numba
import numpy as np

from .layout import Network, new_worker
from .team import Worker

_CORES: int = numba.config.NUMBA_DEFAULT_NUM_THREADS  # type: ignore[attr-defined]
_WORK_A_THREAD = 5e6  # rows times weights: about 30 µs between two synchronisations
_FAIR_SHARE = 0.7  # a thread that gets less of a core than this is competing for it
_TOLERATED_LOSS = 0.15  # seconds that a thread may lose even on an idle machine
_BACKOFF = 30  # a smaller team is kept for so many times the time that the larger one lost


@dataclass
class Crowding:
    """Halves the team for a while when the machine is busy, as all wait for the slowest thread."""

    limit: int = 1
    until: float = 0.0
    lost: float = 0.0  # seconds without a core, over the latest consecutive slow calls

    def allowed(self, size: int, now: float) -> int:
        return min(size, self.limit) if now < self.until else size

    def observe(self, shares: list[float], seconds: float, now: float) -> None:
        """Take note of the part of a call for which each thread had a core."""
        self.lost = self.lost + seconds * (1 - min(shares)) if min(shares) < _FAIR_SHARE else 0.0
        if self.lost > _TOLERATED_LOSS:
            self.limit, self.until = len(shares) // 2, max(self.until, now + _BACKOFF * self.lost)
            self.lost = 0.0


_CROWDING = Crowding()


class Threads:
    """A team of at most `most` threads, with scratch space for products of up to `room` rows."""

    def __init__(self, most: int, network: Network, chains: int, room: int) -> None:
        self._workers = [new_worker(room) for _ in range(worthwhile(most, network, chains))]

    def run(self, function: Any, *arguments: Any) -> None:
        """Call the kernel `function(worker, *arguments)` on every thread at once."""
        size = _CROWDING.allowed(len(self._workers), time.monotonic())
        if size == 1:
            function(self._workers[0], *arguments)
            return
        arrivals = np.zeros(1, np.int64)
        team = [
            worker._replace(rank=rank, team_size=size, arrivals=arrivals)
            for rank, worker in enumerate(self._workers[:size])
        ]
        compiled, started = bool(function.signatures), time.monotonic()
        shares = _run_together(team, function, arguments)
        if compiled:  # waiting for the compiler would look like a crowded machine
            _CROWDING.observe(shares, time.monotonic() - started, time.monotonic())


def worthwhile(most: int, network: Network, chains: int) -> int:
    """Return the number of threads that this much work can keep busy, up to `most`."""
    by_work = int(chains * network.hidden.weights.size / _WORK_A_THREAD)
    tiles = max(len(layer.bias) for layer in network)
    return max(1, min(most, by_work, tiles, _CORES))


def _run_together(
    team: list[Worker], function: Callable[..., None], arguments: tuple[Any, ...]
) -> list[float]:
    """Run the kernel on a thread for each worker, and return the share of a core that each got."""
    # Wait here until all have started, since the kernel would wait for ever for a missing thread.
    ready = threading.Barrier(len(team))
    failures: list[BaseException] = []
    shares: list[float] = []

    def work(worker: Worker) -> None:
        try:
            ready.wait()
            wall, own = time.perf_counter(), time.thread_time()
            function(worker, *arguments)
            shares.append((time.thread_time() - own) / (time.perf_counter() - wall))
        except BaseException as failure:
            failures.append(failure)

    threads = [threading.Thread(target=work, args=(worker,), daemon=True) for worker in team]
    try:
        for thread in threads:
            thread.start()
    except BaseException:
        ready.abort()
        raise
    for thread in threads:
        thread.join()
    if failures:
        raise failures[0]
    return shares
