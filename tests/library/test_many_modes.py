"""Models with hundreds of separate modes, whose answers are known in closed form."""

from pathlib import Path

import numpy as np
import pytest
from library.support import patterns, random_model
from numpy.testing import assert_allclose

from tempered_rbm import RBM, ais, sample
from tempered_rbm.annealing.reference import fit_reference
from tempered_rbm.annealing.validation import measured
from tempered_rbm.auto.correction import corrected
from tempered_rbm.data import binarize
from tempered_rbm.data.dataset import Dataset
from tempered_rbm.kernels.layout import new_network
from tempered_rbm.modes import MOST_MODES, survey

UNITS, NOISE = 200, 0.03
ODDS = np.log((1 - NOISE) / NOISE)


def stored(count, log_masses):
    """A hidden unit a pattern. Two are never on together, so Z is the sum of these masses."""
    weights = (2.0 * patterns(count, UNITS).T - 1) * ODDS
    bias = log_masses - np.logaddexp(0, weights).sum(axis=0)
    return RBM(*(np.float32(each) for each in (weights, np.zeros(UNITS), bias)))


def log_z(log_masses):
    return np.logaddexp.reduce([*log_masses, UNITS * np.log(2)])


def rows_of(count, each):
    clean = patterns(count, UNITS).repeat(each, axis=0)
    return clean ^ binarize(np.full(clean.shape, NOISE))


@pytest.mark.filterwarnings("error")
def test_five_hundred_modes_are_found_from_the_rows_and_weighed():
    masses = UNITS * np.log(2) + np.linspace(-6, 0, 520)
    estimate = ais(stored(520, masses), rows_of(520, 3), runs=400, steps=100)
    assert estimate.low < log_z(masses) < estimate.high < estimate.low + 0.3


def test_without_rows_a_search_among_many_modes_is_right_or_warns(recwarn):
    masses = UNITS * np.log(2) + np.append(np.zeros(99), 10)
    estimate = ais(stored(100, masses), steps=100)
    is_right = estimate.low < log_z(masses) < estimate.high
    assert is_right or any("give such rows" in str(each.message) for each in recwarn)


def test_more_modes_than_there_is_room_for_are_a_warning():
    count = MOST_MODES + 100
    model = stored(count, np.full(count, UNITS * np.log(2)))
    with pytest.warns(UserWarning, match="more separate modes"):
        ais(model, rows_of(count, 1), steps=20)


def test_sample_warns_where_much_of_the_mass_lies_between_the_modes():
    """20 hidden units learnt 34 clusters. The ladders draw its heaviest states twice too often."""
    with np.load(Path(__file__).parents[1] / "fixtures" / "spread-thin.npz") as file:
        model = RBM(file["weights"], file["visible_bias"], file["hidden_bias"])
        with pytest.warns(UserWarning, match="outside the modes"):
            sample(model, "auto", 100, base=file["patterns"], burn_in=200)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("reference", ["mixture", "base_rate"])
@pytest.mark.parametrize("seed", range(4))
def test_log_z_is_never_below_what_mean_field_proves(reference, seed):
    model = random_model(30, 20, scale=2, seed=seed)
    h = (survey(new_network(model), None, np.uint64(0)).modes.means[:20] > 0.5).astype(float)
    of_one_state = h @ model.hidden_bias + np.logaddexp(
        0, h @ model.weights.T + model.visible_bias
    ).sum(axis=1)
    assert ais(model, runs=2, steps=1, reference=reference).low > of_one_state.max() - 0.01


def test_noisy_columns_do_not_hide_that_chains_stay_in_their_modes():
    modes = stored(30, np.full(30, UNITS * np.log(2) + 9))
    noisy = RBM(np.pad(modes.weights, [(0, 800), (0, 0)]), np.zeros(1000), modes.hidden_bias)
    rows = np.pad(rows_of(30, 2), [(0, 0), (0, 800)])
    assert not fit_reference(noisy, Dataset(rows), steps=10).mixes
    assert fit_reference(random_model(100, 20, 0.1), None, steps=10).mixes


def test_the_correction_gives_lost_modes_their_shares_again():
    count, rows = 40, rows_of(40, 25)
    model = stored(count, UNITS * np.log(2) + np.linspace(-8, 12, count))
    data = Dataset(rows)
    found = model
    for _ in range(3):
        found = corrected(measured(found, data, 1), data, 0.3)
    # The mass of the state with just one hidden unit on.
    logs = found.hidden_bias + np.logaddexp(0, found.weights.T + found.visible_bias).sum(axis=1)
    assert_allclose(np.exp(logs - np.logaddexp.reduce(logs)), 1 / count, rtol=0.4)
