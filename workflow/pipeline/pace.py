"""Times this machine, so that the opening estimate is its own. Processors differ threefold."""

import os
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import tempered_rbm
from tempered_rbm.atomic import replacing
from workflow.pipeline.machine import processor
from workflow.pipeline.origin import stamp

VISIBLE, HIDDEN, CHAINS, BATCH = 784, 500, 10, 100
UPDATES, REPEATS = 50, 7


def step_seconds(cores: int, folder: Path) -> float:
    """Of a Gibbs step of one chain while so many cores are busy. It is measured once."""
    busy = min(cores, os.cpu_count() or 1)
    kept = folder / stamp(f"{processor()} {busy}")
    if not kept.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with replacing(kept) as draft:
            draft.write_text(str(_measured(busy)))
    return float(kept.read_text())


def _measured(busy: int) -> float:
    rows = np.random.default_rng(0).random((BATCH, VISIBLE)) < 0.15
    sampler = tempered_rbm.PT(chains=CHAINS)

    def seconds(updates: int) -> float:
        started = time.thread_time()
        tempered_rbm.train(
            rows, sampler=sampler, hidden=HIDDEN, batch_size=BATCH, updates=updates, check=False
        )
        return time.thread_time() - started

    seconds(1)  # compiles what the jobs will need anyway
    set_up = seconds(1)
    with ThreadPoolExecutor(busy) as pool:
        taken = statistics.median(pool.map(seconds, [1 + UPDATES] * REPEATS * busy))
    return (taken - set_up) / (UPDATES * BATCH * CHAINS)
