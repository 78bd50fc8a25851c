"""Training and evaluation, each beside its peer."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks import peers, workloads
from benchmarks.table import Row, faster, part_of
from benchmarks.timing import at_least, elapsed, interleave
from tempered_rbm import PCD, PT, PTEE, ais, exact_log_z
from tempered_rbm.training.settings import preset_sampler
from tempered_rbm.training.start import random_model

CHAINS = 10
AIS_RUNS = 100


def toy() -> Iterator[Row]:
    problem = workloads.toy()
    pt, ptee, scikit_learn = interleave(
        problem.timer(PT(CHAINS)),
        problem.timer(PTEE(CHAINS)),
        peers.scikit_learn(problem),
    )
    yield faster("Toy PT10, an update", pt, "scikit-learn PCD-1", scikit_learn)
    yield faster("Toy PTEE10, an update", ptee, "scikit-learn PCD-1", scikit_learn)


def tempering() -> Iterator[Row]:
    problem = workloads.digits()
    pt, blas, ptee = interleave(
        problem.timer(PT(CHAINS)),
        peers.blas(CHAINS * problem.batch_size, problem.data.shape[1], problem.hidden),
        problem.timer(PTEE(CHAINS)),
        seconds=0.6,
    )
    for name, ours in ("PT10", pt), ("PTEE10", ptee):
        case = f"784 × 500, batch 100, {name}, an update"
        yield part_of(case, ours, "BLAS, its two products", blas)


def mixture() -> Iterator[Row]:
    problem = workloads.digits()
    timer = problem.timer(PT(CHAINS, reference="mixture"))
    # Long enough for the first search to weigh little, and for the mixture to be fitted again.
    ours, pt = interleave(at_least(1000, timer), problem.timer(PT(CHAINS)), seconds=4)
    yield part_of("784 × 500, batch 100, PT10 with the mixture, an update", ours, "PT10", pt)


def categories() -> Iterator[Row]:
    """The same rows, as categorical columns and as bits."""
    for columns, levels in (31, 21), (60, 4):
        codes = np.random.default_rng(0).integers(levels, size=(workloads.ROWS, columns))
        rows = np.eye(levels, dtype=np.uint8)[codes].reshape(len(codes), -1)
        problem, units = workloads.Problem(rows, hidden=128, batch_size=64), columns * levels
        ours, bits = interleave(
            *(
                problem.timer(PCD(2), init=random_model(units, problem.hidden, 0.01, 0, widths))
                for widths in ((levels,) * columns, None)
            )
        )
        case = f"{columns} columns of {levels} levels × 128, batch 64, PCD-2, an update"
        yield part_of(case, ours, "as many bits", bits)


def pcd() -> Iterator[Row]:
    problem = workloads.digits()
    ten, rbms_ten, rbms_one, one, scikit_learn = interleave(
        problem.timer(PCD(10)),
        peers.rbms_pcd(problem, 10),
        peers.rbms_pcd(problem, 1),
        problem.timer(PCD(1)),
        peers.scikit_learn(problem),
    )
    case = "784 × 500, batch 100, PCD-{}, an update"
    yield faster(case.format(10), ten, "rbms", rbms_ten)
    yield faster(case.format(1), one, "rbms", rbms_one)
    yield faster(case.format(1), one, "scikit-learn", scikit_learn)


def rounding() -> Iterator[Row]:
    """The two kinds of update that auto makes."""
    problem = workloads.digits()._replace(batch_size=128)
    how: dict[str, Any] = {"centred": True, "l1": 3e-4}
    for name, sampler, least in ("PCD-2", PCD(2), 100), ("ladder", preset_sampler("auto"), 400):
        rounded, floats = interleave(
            *(at_least(least, problem.timer(sampler, rounded=on, **how)) for on in (True, False))
        )
        case = f"784 × 500, batch 128, auto's {name}, rounded, an update"
        yield faster(case, rounded, "floats", floats)


def annealing() -> Iterator[Row]:
    model, data = workloads.digit_model(500), workloads.digits().data

    def timer(steps: int) -> float:
        steps = max(steps, 5000)  # or the search for modes would be most of the call
        return elapsed(lambda: ais(model, data, AIS_RUNS, steps, reference="base_rate")) / steps

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*effective sample size")  # few steps time it as well
        # Whole calls, long enough that a call's set-up weighs little, as it does in real use.
        ours, oracle = interleave(timer, peers.oracle_ais(model, data, AIS_RUNS), seconds=3)
    yield faster(f"AIS, 784 × 500, {AIS_RUNS} runs, a step", ours, "NumPy oracle", oracle)


def exact() -> Iterator[Row]:
    model = workloads.digit_model(20)
    ours, rbms = interleave(lambda _: elapsed(lambda: exact_log_z(model)), peers.rbms_exact(model))
    yield faster("Exact log Z, 784 × 20", ours, "rbms, in blocks", rbms)
