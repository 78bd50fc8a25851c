"""How soon `auto` reaches the best validation likelihood that rbms reaches in ten minutes."""

import time
import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from benchmarks import peers
from benchmarks.table import Row, Target, digits, duration
from tempered_rbm import RBM, ais, log_likelihood, train
from workflow.datasets import kinds
from workflow.plan import study

DATASETS = "genomes", "mnist"
MINUTES = 10
FIRST_UPDATES = 25
AIS_STEPS = 2000
SOONER = Target(10, True, "{} × sooner")


def to_rbms() -> Iterator[Row]:
    for name in DATASETS:
        case = f"Time to rbms's best validation likelihood in {MINUTES} minutes, {name}"
        if not peers.torch_for_rbms():
            yield Row(case, "", "rbms: not installed", [], SOONER)
            continue
        with threadpool_limits(1), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # half-trained models have their faults
            yield _race(case, *_rows(name))


def _race(case: str, rows: NDArray[np.uint8], validation: NDArray[np.uint8]) -> Row:
    score = partial(_score, rows, validation)
    goal, theirs = max(
        (score(model), seconds) for seconds, model in peers.rbms_as_advised(rows, MINUTES)
    )
    fit = partial(train, sampler="auto", hidden=peers.ADVISED_HIDDEN, validation=False, check=False)
    fit(rows[:200], updates=1)  # compiles, or loads from a cache
    # The learning rate falls over a run, so each length is a run of its own. All of them count.
    ours, updates, reached = 0.0, FIRST_UPDATES, -np.inf
    while reached < goal and ours < theirs:
        started = time.process_time()
        model = fit(rows, updates=updates).model
        ours += time.process_time() - started
        reached, updates = score(model), 2 * updates
    return Row(
        case,
        f"{digits(reached)} after {duration([ours])}",
        f"rbms: {digits(goal)} after {duration([theirs])}",
        [theirs / ours if reached >= goal else 0],
        SOONER,
    )


def _score(rows: NDArray[np.uint8], validation: NDArray[np.uint8], model: RBM) -> float:
    log_z = ais(model, rows, steps=AIS_STEPS).log_z
    return float(log_likelihood(model, validation, log_z).mean())


def _rows(name: str) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """The training and validation rows of the study `benchmarks`."""
    source = study.load("benchmarks").datasets[name]
    arrays, _ = kinds.module(source.kind).generate(source.options)
    return arrays["train"], arrays["validation"]
