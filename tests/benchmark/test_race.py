"""How the race is judged, and that a peer's model is read as it is meant."""

import itertools

import numpy as np
import pandas as pd
import pytest
import yaml

from benchmarks.race import legs, results, trainers
from benchmarks.race.course import TITLES, Course


def points(entrant, seed, *rows):
    names = "length", "seconds", "validation", "test"
    return [dict(zip(names, row, strict=True), entrant=entrant, seed=seed) for row in rows]


PEER = [
    *points("rbms", 0, (100, 100, -5, -6), (300, 300, -5.5, -1)),
    *points("rbms", 1, (100, 100, -5, -4), (300, 300, -5.5, -1)),
]


def test_validation_rows_choose_the_peers_length_and_test_rows_compare_seed_with_seed():
    runs = (0.25, 2, -4, -6.5), (0.5, 4, -6, -6), (1, 50, -3, -3)
    own = [*points(legs.OURS, 0, *runs), *points(legs.OURS, 1, *runs)]
    sooner, better = results.outcome("t", pd.DataFrame(PEER + own))
    assert (sooner.values, sooner.beside) == ([25, 2], "rbms: -5.0 after 100 s")
    assert (better.values, better.ours) == ([3, 1], "-3.0 after 50.0 s")


def test_a_lucky_short_run_does_not_count():
    runs = (0.25, 2, -4, -3), (0.5, 4, -6, -7), (1, 50, -3, -3)
    own = [*points(legs.OURS, 0, *runs), *points(legs.OURS, 1, *runs)]
    assert results.outcome("t", pd.DataFrame(PEER + own))[0].values == [2, 2]


def test_a_seed_that_loses_the_race_counts_against_us():
    own = [*points(legs.OURS, 0, (1, 10, -4, -5)), *points(legs.OURS, 1, (1, 10, -4, -5))]
    sooner, better = results.outcome("t", pd.DataFrame(PEER + own))
    assert (sooner.values, better.values) == ([10, 0], [1, -1])


def test_each_table_races_a_kept_recipe_at_three_lengths():
    tables = yaml.safe_load(legs.RECIPES.read_text())
    assert list(tables) == list(TITLES)
    for table in tables.values():
        assert len([trainers.Recipe(*table[p][kind]) for p, kind in table["race"].values()]) == 3


def test_a_padded_model_keeps_the_odds_of_every_row():
    """A bit, a column of three levels and one of two."""
    widths = 1, 3, 2
    levels = np.array(list(itertools.product(range(2), range(3), range(2))))
    padded = np.eye(3, dtype=np.uint8)[levels].reshape(len(levels), 9)
    rows = padded[:, [0, 3, 4, 5, 6, 7]]
    columns = type("Coding", (), {"widths": widths})
    units = trainers._Units(Course("t", columns, rows, rows, rows))
    np.testing.assert_array_equal(units.rows, padded)
    weights, visible, hidden = (np.random.default_rng(0).normal(size=n) for n in ((9, 4), 9, 4))
    theirs = padded @ visible + np.logaddexp(0, padded @ weights + hidden).sum(axis=1)
    assert np.ptp(
        theirs + units.model(weights, visible, hidden).free_energy(rows)
    ) == pytest.approx(0, abs=1e-9)
