"""The models that the benchmarks compare with, against closed forms."""

from types import SimpleNamespace

import h5py
import numpy as np
import pandas as pd
import pytest
from library.support import clustered_rows, patterns

from workflow.datasets.bernoulli_mixture import BernoulliMixture
from workflow.plan.measurements import Given
from workflow.studies.benchmarks.measurements import baselines, imputation
from workflow.studies.benchmarks.scores import REVERSE, TEST, scores, wins
from workflow.studies.benchmarks.simple_models import Table, latent_classes, neighbours_votes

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


@pytest.mark.parametrize(
    ("reverse", "warnings", "wins_it"),
    [([-7.0, -5.0, -8.0], 0, False), ([-5.5, -5.0, -8.0], 0, True), ([-5.5, -5.0, -8.0], 1, False)],
)
def test_validation_chooses_and_the_median_lower_estimate_is_judged(reverse, warnings, wins_it):
    ours = {"dataset": "set", "variant": "auto", "chosen": True, TEST: -4.0, REVERSE: reverse}
    ours["warnings"] = [0, 0, warnings]
    theirs = {"dataset": "set", "model": "mixture", TEST: [-6.0, -1.0]}
    theirs["validation_log_likelihood"] = [-5.0, -6.0]
    results = SimpleNamespace(
        datasets=pd.DataFrame({"dataset": ["set"]}),
        runs=pd.DataFrame(ours).assign(validation_log_likelihood=-4.0),
        measured={"baselines": pd.DataFrame(theirs)},
    )
    rows = scores(results)
    assert rows[["lower", "worst", "best"]].iloc[-1].tolist() == [reverse[0], -8.0, -5.0]
    assert wins(rows, "auto", "mixture").to_dict() == {"set": wins_it}


# A bit and a column of three levels. The last row has a gap in each.
MIXED = np.array([[1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 0, 1], [np.nan] * 4])


def test_one_latent_class_counts_the_known_cells():
    table = Table(dict.fromkeys(SPLITS, MIXED), np.array([1, 3]))
    model = latent_classes(table, 1, 1.0)
    assert model.chances[0] == pytest.approx([2 / 5, 3 / 5, 3 / 6, 1 / 6, 2 / 6])
    with_a_gap = table.by_level(np.array([[np.nan, 0, 0, 1]]))
    assert model.log_likelihood(with_a_gap) == pytest.approx(np.log(2 / 6))


def test_neighbours_vote_by_the_known_cells():
    table = Table(dict.fromkeys(SPLITS, MIXED), np.array([1, 3]))
    known, row = table.by_level(MIXED), table.by_level(np.array([[np.nan, 0, 0, 1]]))
    bits = [table.likeliest(neighbours_votes(known, count, row))[0, 0] for count in (1, 2, 3)]
    assert bits == [0, 0, 1]


def test_a_quiz_hides_whole_known_cells_and_marks_only_those():
    table = Table({"test": np.tile(MIXED, (200, 1))}, np.array([1, 3]))
    quiz = imputation.Quiz(table, "test", 800)
    assert not quiz.asked[3::4].any() and 200 < quiz.asked.sum() < 280
    assert not table.sums(table.by_level(quiz.units))[quiz.asked].any()
    assert quiz.accuracy(table.by_level(table.splits["test"])) == 1
    always_the_first_row = table.by_level(np.tile(MIXED[0], (800, 1)))
    assert quiz.accuracy(always_the_first_row) == pytest.approx(2 / 3, abs=0.08)
