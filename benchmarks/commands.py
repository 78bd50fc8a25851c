"""Whole commands, as a user waits for them. Each is timed once, by the wall clock."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import peers
from benchmarks.race.course import Course
from benchmarks.table import Row, duration, faster
from benchmarks.timing import elapsed, interleave
from tempered_rbm import ais, load_run, log_likelihood, reverse_ais

ROOT = Path(__file__).resolve().parents[1]
_PROGRAM = sys.executable, "-m", "tempered_rbm"


def quick() -> Iterator[Row]:
    """In a fresh clone, which compiles its own kernels."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "-q", ROOT, folder], check=True)
        command = sys.executable, "-m", "snakemake", "--cores", "2", "--config", "study=quick"
        cache, source = str(Path(folder, "cache")), str(Path(folder, "src"))
        seconds = _seconds(folder, *command, PYTHONPATH=source, NUMBA_CACHE_DIR=cache)
    yield Row("The study `quick`, 2 cores, with compiling", duration([seconds]), "", [], "")


def readme() -> Iterator[Row]:
    example = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[0]
    search_path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    with tempfile.TemporaryDirectory() as folder:
        how = {"PATH": search_path, "NUMBA_CACHE_DIR": str(Path(folder, "cache"))}
        seconds = _seconds(folder, "sh", "-ec", example, **how)
    yield Row("The README's example, with compiling", duration([seconds]), "", [], "")


def default_mnist() -> Iterator[Row]:
    """`train` with no flags on static MNIST, and again on one thread."""
    course = Course.load("mnist")
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "rows.npy"), course.train)
        train = *_PROGRAM, "train", "rows.npy", "-o"
        _seconds(folder, *train, "to-compile.h5", "--effort", "0.01")
        every_core = _seconds(folder, *train, "run.h5")
        before = _blas_pairs()
        one = _seconds(folder, *train, "alone.h5", "--threads", "1", OPENBLAS_NUM_THREADS="1")
        pair = float(np.median(before + _blas_pairs()))
        run = load_run(Path(folder, "run.h5"))
    estimates = ais(run, threads=2), reverse_ais(run, course.test, threads=2)
    high, low = (log_likelihood(run, course.test, each.log_z).mean() for each in estimates)
    case = "Static MNIST, `train` with no flags"
    ours = f"{duration([one])}, to {high:.1f} by AIS and {low:.1f} by reverse AIS"
    beside = f"two BLAS products of 1,000 × 784 × 500: {duration([pair])}"
    yield Row(f"{case}, one thread", ours, beside, [one / pair], "{} of those")
    yield faster(f"{case}, {os.cpu_count()} cores", [every_core], "one thread", [one])


def _blas_pairs() -> list[float]:
    return interleave(peers.blas(1000, 784, 500))[0]


def _seconds(folder: str, *command: str, **variables: str) -> float:
    environment = os.environ | variables
    return elapsed(
        lambda: subprocess.run(
            command, cwd=folder, env=environment, check=True, capture_output=True
        )
    )
