"""Peak resident memory, each job in a fresh process."""

import multiprocessing
import re
import resource
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks import workloads
from benchmarks.table import PART, Row
from tempered_rbm import PTEE, ais, exact_log_z, log_likelihood
from tempered_rbm.training.start import random_model


def peaks() -> Iterator[Row]:
    # Compiling takes memory of its own, once for an installation, so fill the cache first.
    _mnist_job(1)
    _enumeration(1)
    short, long = (peak_megabytes(_mnist_job, updates) for updates in (150, 1500))
    case, ours = "Memory, an MNIST job", f"{long:.0f} MB for 1,500 updates"
    yield Row(case, ours, f"{short:.0f} MB for 150", [long / short], PART)
    small, large = (peak_megabytes(_enumeration, hidden) for hidden in (14, 20))
    ours, beside = f"{large:.0f} MB for 784 × 20", f"{small:.0f} MB for 784 × 14"
    yield Row("Memory, exact log Z", ours, beside, [large / small], PART)


def peak_megabytes(job: Callable[[Any], object], size: Any) -> float:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(_peak_bytes, job, size).result() / 1e6


def _peak_bytes(job: Callable[[Any], object], size: Any) -> int:
    job(size)
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    # Here getrusage would also count the parent's memory from before the exec.
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def _mnist_job(updates: int) -> None:
    """Train PTEE10 on 10,000 images with snapshots and a run file, then score them by AIS."""
    problem = workloads.digits(10_000)
    with tempfile.TemporaryDirectory() as folder:
        run = problem.train(PTEE(10), updates, snapshots=10, path=Path(folder, "run.h5"))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "AIS is not to be trusted")
        log_z = ais(run.model, problem.data, steps=updates).log_z
    log_likelihood(run.model, problem.data, log_z)


def _enumeration(hidden: int) -> None:
    exact_log_z(random_model(784, hidden, 0.01, seed=0))
