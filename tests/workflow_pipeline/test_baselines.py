"""The models that the benchmarks compare with, against closed forms."""

from types import SimpleNamespace

import h5py
import numpy as np
import pandas as pd
import pytest
from library.support import clustered_rows, patterns

from workflow.datasets.bernoulli_mixture import BernoulliMixture
from workflow.plan.measurements import Given
from workflow.studies.benchmarks.measurements import baselines
from workflow.studies.benchmarks.scores import REVERSE, TEST, margins, scores

SHARES, NOISE = np.array([0.6, 0.3, 0.1]), 0.05
SPLITS = {
    split: clustered_rows(SHARES, 12, 1000, NOISE, seed)
    for seed, split in enumerate(["train", "validation", "test"])
}
OPTIONS = {
    "datasets": ["set"],
    "mixture": {"components": [6]},
    "scikit_learn": {"hidden": 6, "updates": 1000, "learning_rates": [0.1], "ais_steps": 10},
}


def measured(folder, splits):
    with h5py.File(folder / "set.h5", "w") as file:
        file.update(splits)
    return pd.DataFrame(baselines.measure(OPTIONS, Given([], folder, folder)))


def test_the_baselines_lie_between_independent_units_and_the_generator(tmp_path):
    rows, test = measured(tmp_path, SPLITS).groupby("model")[TEST].last(), SPLITS["test"]
    means = (SPLITS["train"].sum(axis=0) + 1) / 1002
    independent = (test @ np.log(means) + (1 - test) @ np.log1p(-means)).mean()
    generator = BernoulliMixture(SHARES, np.where(patterns(3, 12), 1 - NOISE, NOISE))
    assert rows["independent"] == pytest.approx(independent, abs=1e-4)
    assert rows["mixture"] == pytest.approx(generator.log_likelihood(test), abs=0.06)
    assert independent < rows["scikit-learn"] < generator.log_likelihood(test)


def test_a_set_without_validation_rows_is_refused(tmp_path):
    with pytest.raises(ValueError, match="validation and test rows, which 'set' lacks"):
        measured(tmp_path, {"train": SPLITS["train"]})


def test_validation_chooses_and_the_lower_estimate_is_judged():
    ours = {"dataset": "set", "variant": "auto", "chosen": [True], TEST: -4.0, REVERSE: -7.0}
    theirs = {"dataset": "set", "model": "mixture", TEST: [-6.0, -1.0]}
    theirs["validation_log_likelihood"] = [-5.0, -6.0]
    results = SimpleNamespace(
        datasets=pd.DataFrame({"dataset": ["set"]}),
        runs=pd.DataFrame(ours).assign(validation_log_likelihood=-4.0),
        measured={"baselines": pd.DataFrame(theirs)},
    )
    assert margins(scores(results), "auto", "mixture").to_dict() == {"set": -1.0}
