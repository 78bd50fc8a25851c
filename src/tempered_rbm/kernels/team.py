"""Threads that run one kernel together, each on its share of the tiles.

Every value is computed by one thread in a fixed order, so their number never changes a result.
"""

import ctypes
import sys
from typing import Any, NamedTuple

import llvmlite.binding
import numpy as np
from numba import types
from numpy.typing import NDArray

from .compiler import inlined, intrinsic

if sys.platform == "win32":
    _system_yield = ctypes.windll.kernel32.SwitchToThread
else:
    _system_yield = ctypes.CDLL(None).sched_yield
llvmlite.binding.add_symbol("tempered_rbm_yield", ctypes.cast(_system_yield, ctypes.c_void_p).value)
_yield_core = types.ExternalFunction("tempered_rbm_yield", types.int32())


class Worker(NamedTuple):
    """One thread's place in its team, and its private scratch space."""

    rank: int
    team_size: int
    arrivals: NDArray[np.int64]  # how often the team's threads have reached `synchronise`; shared
    table: NDArray[np.float32]  # subset sums
    sums: NDArray[np.float32]  # one tile of a product
    word_table: NDArray[np.uint32]  # `table` and `sums` for rounded weights
    word_sums: NDArray[np.uint32]


@intrinsic
def _atomic_add(typing: Any, counter: Any, amount: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(counter)(context, builder, values[0]).data
        return builder.atomic_rmw("add", data, values[1], "seq_cst")

    return types.int64(counter, types.int64), emit


@inlined
def share(worker: Worker, count: int) -> range:
    """This worker's part of range(count)."""
    if worker.team_size == 1:
        return range(0, count)
    size = worker.team_size
    return range(count * worker.rank // size, count * (worker.rank + 1) // size)


@inlined
def synchronise(worker: Worker) -> None:
    """Wait until the whole team has come this far."""
    if worker.team_size > 1:
        goal = (_atomic_add(worker.arrivals, 1) // worker.team_size + 1) * worker.team_size
        while _atomic_add(worker.arrivals, 0) < goal:
            _yield_core()
