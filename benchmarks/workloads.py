"""The paper's two problems, and this library's timers on them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.timing import Timer, elapsed
from tempered_rbm import PCD, RBM, train
from tempered_rbm.data import binarize
from tempered_rbm.runs.run import Run
from tempered_rbm.samplers import Sampler
from workflow.datasets import synthetic
from workflow.datasets.kinds import mnist

# An update's cost does not depend on the rows, but every side's set-up does, and is timed too.
ROWS = 1000
LEARNING_RATE = 0.01


class Problem(NamedTuple):
    data: NDArray[np.uint8]
    hidden: int
    batch_size: int

    def train(self, sampler: Sampler, updates: int, snapshots: int = 0, **more: Any) -> Run:
        return train(
            self.data,
            sampler,
            hidden=self.hidden,
            updates=updates,
            batch_size=self.batch_size,
            learning_rate=LEARNING_RATE,
            snapshots=snapshots,
            check=False,
            **more,
        )

    def timer(self, sampler: Sampler, threads: int = 1, **more: Any) -> Timer:
        """Updates, by the wall clock around a whole call of `train`."""
        return lambda n: elapsed(lambda: self.train(sampler, n, threads=threads, **more)) / n


def toy() -> Problem:
    return Problem(synthetic.toy(0.001, ROWS, seed=0), hidden=10, batch_size=1)


def digits(rows: int = ROWS) -> Problem:
    grey = mnist.read("t10k-images-idx3-ubyte")[:rows]
    return Problem(binarize(grey / np.float32(255)), hidden=500, batch_size=100)


def digit_model(hidden: int) -> RBM:
    """A briefly trained model, so that its units are on about as often as in real use."""
    return digits()._replace(hidden=hidden).train(PCD(1), 1500).model
