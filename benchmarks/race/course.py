"""A table's rows, and the one evaluation that every model gets."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tempered_rbm import RBM, ais, log_likelihood
from tempered_rbm.columns import Columns
from workflow.datasets import kinds
from workflow.plan import study

TITLES = {
    "mnist": "Static MNIST",
    "genomes": "Genomes",
    "fingerprints": "Fingerprints",
    "ww": "WW domain",
}
RUNS, STEPS = 48, 5000  # of AIS


@dataclass(frozen=True)
class Course:
    name: str
    columns: Columns
    train: NDArray[np.uint8]
    validation: NDArray[np.uint8]
    test: NDArray[np.uint8]

    @classmethod
    def load(cls, name: str) -> "Course":
        """As the study `benchmarks` splits it. Nobody gets row weights."""
        source = study.load("benchmarks").datasets[name]
        arrays, _ = kinds.module(source.kind).generate(source.options)
        columns = Columns.from_json(arrays["columns"].tobytes())
        return cls(name, columns, arrays["train"], arrays["validation"], arrays["test"])

    def scores(self, model: RBM, steps: int = STEPS) -> dict[str, float]:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # half-trained models have their faults
            estimate = ais(model, self.train, RUNS, steps)
        splits = {"validation": self.validation, "test": self.test}
        return {
            name: float(log_likelihood(model, rows, estimate.log_z).mean())
            for name, rows in splits.items()
        } | {"error": estimate.standard_error}
