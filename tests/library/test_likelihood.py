"""Free energies, exact log Z, and annealed importance sampling in both directions."""

import math

import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from library.support import assert_mean, binary_rows, random_model, two_mode_model
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from tempered_rbm import RBM, ais, exact_log_z, log_likelihood, reverse_ais, sample, train
from tempered_rbm.annealing import REFERENCES, check_gap
from tempered_rbm.annealing.interval import mean_weight
from tempered_rbm.annealing.reference import surveyed
from tempered_rbm.exact import is_enumerable
from tempered_rbm.samplers import Exact

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")  # such as an overflow
BASE_RATE = {"reference": "base_rate"}
FEW_STEPS = pytest.mark.filterwarnings("ignore:AIS is not to be trusted")


@given(
    st.integers(1, 5),
    st.integers(1, 5),
    st.sampled_from([0.01, 1, 30, 200, 1000]),
    st.integers(0, 9),
)
def test_the_model_agrees_with_the_sum_over_all_joint_states(visible, hidden, scale, seed):
    model = random_model(visible, hidden, scale, seed)
    v, h = oracle.all_states(visible), oracle.all_states(hidden)
    energies = oracle.energy(model, v[:, None], h)
    close = {"rtol": 1e-12, "atol": 1e-11}
    pairs = np.repeat(v, len(h), axis=0), np.tile(h, (len(v), 1))
    assert_allclose(model.energy(*pairs), energies.ravel(), **close)
    assert_allclose(model.free_energy(v), [-oracle.log_sum_exp(-row) for row in energies], **close)
    assert_allclose(exact_log_z(model), oracle.log_sum_exp(-energies), **close)
    assert_allclose(model.hidden_probabilities(v), oracle.hidden_probabilities(model, v), **close)
    assert_allclose(model.visible_probabilities(h), oracle.visible_probabilities(model, h), **close)
    assert np.exp(log_likelihood(model, v, exact_log_z(model))).sum() == pytest.approx(1)


@pytest.mark.parametrize("shape", [(14, 17), (33, 13), (3, 2500), (1001, 4)])
@pytest.mark.parametrize("scale", [0.0, 0.3, 10, 60, 200, 1000])
def test_exact_log_z_across_its_blocks(shape, scale):
    model = random_model(*shape, scale)
    assert exact_log_z(model) == pytest.approx(oracle.log_z(model), rel=1e-12)


@FEW_STEPS
def test_weights_of_a_thousand():
    model = RBM([[1000.0, -1000.0], [-1000.0, 1000.0]], [0, 0], [0, 0])
    expected = [-math.log(4), -1000, -1000, -math.log(4)]
    assert_allclose(model.free_energy(oracle.all_states(2)), expected)
    assert exact_log_z(model) == pytest.approx(1000 + math.log(2), abs=1e-10)
    estimate = ais(model, schedule=[0, *np.geomspace(1e-5, 1, 1000)])
    assert estimate.log_z == pytest.approx(1000 + math.log(2), abs=0.05)


def test_one_state_is_taken_as_one_row():
    model, v = random_model(3, 2), [1, 0, 1]
    assert model.free_energy(v) == model.free_energy([v])[0]
    assert model.hidden_probabilities(v).shape == (2,)
    assert model.energy(v, [0, 1]) == model.energy([v], [[0, 1]])[0]


def test_what_is_quick_to_enumerate():
    shapes = (784, 20), (20, 784), (784, 500), (30, 30)
    assert [is_enumerable(random_model(*shape)) for shape in shapes] == [True, True, False, False]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("based", [False, True])
@pytest.mark.parametrize("model", [random_model(30, 12, 0.5), two_mode_model()], ids=["a", "b"])
def test_ais_agrees_with_enumeration(model, based):
    estimate = ais(model, binary_rows(20, model.visible) if based else None)
    assert estimate.low < estimate.log_z < estimate.high < estimate.low + 0.2
    assert abs(estimate.log_z - oracle.log_z(model)) < 4.5 * estimate.standard_error


@FEW_STEPS
@pytest.mark.parametrize("steps", [1, 3, 30])
@pytest.mark.parametrize("based", [False, True])
@pytest.mark.parametrize("reference", REFERENCES)
def test_ais_weights_are_unbiased_for_z(reference, steps, based):
    model, base = random_model(6, 5, 0.6), binary_rows(20, 6) if based else None
    weights = np.exp(
        ais(model, base, 50_000, steps, reference=reference).log_weights - oracle.log_z(model)
    )
    assert_mean(weights, 1, resolution=0.08)


@pytest.mark.parametrize("steps", [3, 30])
@pytest.mark.parametrize("reference", REFERENCES)
def test_reverse_weights_from_the_model_s_samples_are_unbiased_for_one_over_z(reference, steps):
    model, runs = random_model(6, 5, 0.4), 50_000
    starts, log_z = sample(model, Exact(), runs, burn_in=0, thin=1), oracle.log_z(model)
    estimate = reverse_ais(model, starts, binary_rows(20, 6), runs, steps, reference=reference)
    assert_mean(np.exp(log_z - estimate.log_weights), 1, resolution=0.08)
    assert estimate.low > log_z, "the mean of the logarithms errs on the high side"


@FEW_STEPS
def test_the_two_directions_close_in_on_log_z_from_both_sides():
    model = random_model(60, 10)
    data, log_z = sample(model, Exact(), 100, burn_in=0, thin=1), oracle.log_z(model)
    rough, fine = (
        (
            ais(model, steps=steps, **BASE_RATE),
            reverse_ais(model, data, np.full((1, 60), 0.5), steps=steps, **BASE_RATE),
        )
        for steps in (2, 3000)
    )
    assert rough[0].log_z < log_z < log_z + 1 < rough[1].log_z
    assert [estimate.log_z for estimate in fine] == pytest.approx([log_z] * 2, abs=0.25)
    with pytest.warns(UserWarning, match="AIS and reverse AIS differ") as warned:
        check_gap(*fine)
        check_gap(*rough)
    assert len(warned) == 1


@pytest.mark.parametrize("reference", REFERENCES)
def test_the_interval_covers_log_z_as_often_as_it_says(reference):
    covered, count = 0, 300 if reference == "base_rate" else 60
    for seed in range(count):
        model = random_model(8, 6, 0.7, seed)
        estimate = ais(model, steps=100, seed=seed, reference=reference)
        covered += estimate.low <= oracle.log_z(model) <= estimate.high
        assert reference == "base_rate" or estimate.high - estimate.low < 0.2
    assert covered >= stats.binom.ppf(1e-4, count, 0.95)
    assert covered < count or reference == "mixture"  # which is held to a narrow interval instead


@pytest.mark.parametrize("sigma", [0.1, 0.7, 1.0, 1.5])
@pytest.mark.parametrize("from_mixture", [False, True])
def test_the_interval_covers_the_mean_of_skewed_weights(sigma, from_mixture):
    samples = np.random.default_rng(0).normal(-(sigma**2) / 2, sigma, (10_000, 100))  # log Z = 0
    estimates = (mean_weight(weights, from_mixture) for weights in samples)
    covered = sum(each.low <= 0 <= each.high for each in estimates)
    assert stats.binom.ppf(1e-3, len(samples), 0.95) <= covered
    assert from_mixture or covered < 0.98 * len(samples)


def test_ais_warns_when_few_runs_carry_the_weight():
    with pytest.warns(UserWarning, match="effective sample size"):
        estimate = ais(random_model(100, 100, 0.1), steps=1, **BASE_RATE)
    assert 1 <= estimate.effective_sample_size < 10
    assert estimate.high - estimate.log_z > estimate.log_z - estimate.low


def test_ais_finds_a_heavy_mode_far_from_the_data():
    # All on outweighs all off by about 20 nats, behind a barrier that no run crosses.
    model = RBM(np.full((100, 2), 5.0), np.full(100, -5.0), np.full(2, -240.0))
    with pytest.warns(UserWarning, match="one mode of the model alone"):
        estimate = ais(model, np.zeros((100, 100)), steps=1000, **BASE_RATE)
    assert estimate.log_z == pytest.approx(oracle.log_z(model), abs=0.5)
    estimate = ais(model, np.zeros((100, 100)), steps=1000)
    assert estimate.log_z == pytest.approx(oracle.log_z(model), abs=0.1)


@pytest.mark.parametrize("scale", [0.1, 1, 1000])
def test_the_mean_field_bound_is_below_log_z(scale):
    model = random_model(9, 6, scale)
    bound = surveyed(model, None).modes.log_masses[0]
    assert bound <= oracle.log_z(model) + 1e-5 * scale  # in float32


@pytest.mark.parametrize("degrees", [1, 2, 3, 4, 5, 9, 30, 99, 10_000])
def test_intervals_use_student_s_t(degrees):
    estimate = reverse_ais(random_model(6, 5), binary_rows(20, 6), runs=degrees + 1, steps=3)
    width = (estimate.high - estimate.log_z) / estimate.standard_error
    assert width == pytest.approx(stats.t.ppf(0.975, degrees), rel=0.01)


def test_ais_is_exact_when_the_model_is_its_start():
    data = 1.0 * binary_rows(20, 6)
    model = RBM(np.zeros((6, 3)), oracle.base_rates(data), np.zeros(3))
    estimate = ais(model, data, steps=3, **BASE_RATE)
    assert estimate.log_z == pytest.approx(oracle.log_z(model), abs=1e-5)
    assert estimate.effective_sample_size == pytest.approx(100)


def test_the_base_rate_schedule_is_salakhutdinov_and_murray_s():
    model = random_model(3, 2)
    default, explicit = (
        ais(model, runs=2, schedule=betas, **BASE_RATE) for betas in (None, oracle.ais_schedule())
    )
    assert_allclose(default.log_weights, explicit.log_weights, rtol=1e-9)


@FEW_STEPS
def test_only_the_seed_changes_an_estimate():
    model = random_model(40, 35, 0.2)
    one, two = (ais(model, runs=30, steps=20, threads=n).log_weights for n in (1, 2))
    assert_array_equal(one, two)
    assert (one != ais(model, runs=30, steps=20, seed=1).log_weights).all()


def test_a_run_stands_for_its_model():
    rows = [[0, 1, 1], [1, 0, 0]]
    run = train(rows, "pcd", hidden=2, updates=5, check=False)
    assert is_enumerable(run) and exact_log_z(run) == exact_log_z(run.model)
    assert log_likelihood(run, rows, 1).tolist() == log_likelihood(run.model, rows, 1).tolist()
    with pytest.raises(ValueError, match="must be an RBM or a run, not str"):
        exact_log_z("run.h5")
