"""Given the same random numbers, the compiled code and the paper's equations take one path."""

import numpy as np
import oracle
import pytest
from library.replay import Keyed, Replay, branch
from library.support import binary_rows, flat, probability_rows, random_model
from numpy.testing import assert_allclose, assert_array_equal

from tempered_rbm import CD, PCD, PT, PTEE, ais, reverse_ais, train
from tempered_rbm.annealing.reference import surveyed
from tempered_rbm.data.dataset import Dataset
from tempered_rbm.kernels import layout
from tempered_rbm.kernels.randomness import Stream

SAMPLERS = [
    CD(1),
    CD(3),
    PCD(1),
    PCD(3),
    PT(2),
    PT(5),
    PT(5, ladder="geometric", steps=3),
    PT(5, ladder="temperature", pairing="even_odd"),
    PT(4, ladder=[1, 0.9, 0.3, 0.1], pairing="even_odd", steps=3),
    PT(5, reference="base_rate"),
    PT(5, weighted=True),
    PTEE(7, 3),
    PTEE(7, 3, pairing="all_pairs"),
    PTEE(7, 3, top_ring="equal"),
    PTEE(7, 4, spacing="log"),
    PTEE(7, 3, pairing="even_odd", top_ring="equal", spacing="log"),
    PTEE(7, 3, levels=[-4.0, -0.5]),
    PTEE(5, 3, reference="base_rate", weighted=True, steps=2),
]

# Around the tiles of 16 units, their pairs, and the 24 rows from which products use tables.
SHAPES = [(1, 1, 1), (1, 17, 2), (16, 1, 3), (17, 33, 23), (33, 17, 24), (32, 16, 25), (70, 49, 4)]


def assert_replays(data, sampler, **settings):
    settings = {"learning_rate": 0.2, "weight_scale": 0.5, "seed": 3, "check": False} | settings
    run = train(data, sampler, **settings)
    expected = Replay(run, data)
    assert np.abs(flat(run.model) - flat(run.snapshots[0].model)).max() > 1e-3
    assert_allclose(flat(run.model), flat(expected.model), atol=2e-5)
    return run, expected


@pytest.mark.parametrize("centred", [False, True])
@pytest.mark.parametrize("sampler", SAMPLERS, ids=range(len(SAMPLERS)))
def test_training_and_its_records_follow_the_equations(sampler, centred):
    run, expected = assert_replays(
        binary_rows(11, 12), sampler, hidden=7, updates=25, batch_size=3, centred=centred
    )
    offers = np.where(run.swaps_attempted > 0, run.swaps_attempted, np.nan)
    assert_array_equal(run.swaps_attempted, expected.sums["attempted"])
    assert_array_equal(run.swaps_accepted, expected.sums["accepted"])
    assert_allclose(run.swap_probability, expected.sums["probability"] / offers, atol=1e-5)
    assert_allclose(run.swap_energy_gap, expected.sums["energy_gap"] / offers, atol=1e-4)
    assert_allclose(run.rejection_rates, expected.rejection / (25 * 3 * sampler.steps), atol=1e-5)
    assert run.barrier == pytest.approx(run.rejection_rates.sum())
    assert run.round_trips == expected.round_trips
    if isinstance(sampler, PT | PTEE):
        assert 0 < run.swaps_accepted.sum() < run.swaps_attempted.sum()
        assert_allclose(run.snapshots[-1].energies, expected.energies, atol=1e-4)
        assert_array_equal(run.snapshots[-1].rings, expected.rings)


@pytest.mark.parametrize(("visible", "hidden", "batch_size"), SHAPES)
@pytest.mark.parametrize(
    ("sampler", "centred"),
    [(CD(2), False), (PCD(1), True), (PT(3), False), (PTEE(4, 3, weighted=True), True)],
    ids=["cd", "pcd", "pt", "ptee"],
)
def test_odd_shapes(sampler, centred, visible, hidden, batch_size):
    data = binary_rows(30, visible)
    assert_replays(data, sampler, hidden=hidden, updates=8, batch_size=batch_size, centred=centred)


def test_probabilities_as_data_and_a_final_rate():
    data = probability_rows(9, 20)
    sampler = PT(3, reference="base_rate")
    assert_replays(data, sampler, hidden=5, updates=12, final_learning_rate=0.4, centred=True)


@pytest.mark.filterwarnings("ignore:AIS is not to be trusted")
@pytest.mark.parametrize(
    ("visible", "hidden", "runs"), [(1, 1, 2), (17, 33, 23), (33, 17, 24), (5, 2100, 3)]
)
def test_each_annealing_run_follows_the_equations(visible, hidden, runs):
    model, data = random_model(visible, hidden, 0.3), binary_rows(30, visible)
    base, betas = oracle.base_rates(1.0 * data), [0, 0.1, 0.35, 0.5, 0.9, 1]

    def rng(stream, first):
        return Keyed(branch(7, 0, stream, draw) for draw in range(first, 20))

    expected = oracle.ais(model, base, betas, runs, rng(Stream.ANNEAL, 0))
    found = ais(model, data, runs, seed=7, schedule=betas, reference="base_rate")
    assert_allclose(found.log_weights, expected, rtol=1e-6, atol=1e-5)
    mean, bound = (
        oracle.log_sum_exp(expected) - np.log(runs),
        surveyed(model, None).modes.log_masses,
    )
    assert found.log_z == pytest.approx(max(mean, bound[0]), rel=1e-6)

    starts = layout.unpack(Dataset(data).batches(7, 0, 1, runs)[0], visible)
    expected = oracle.reverse_ais(model, base, betas, 1.0 * starts, rng(Stream.REVERSE_ANNEAL, 1))
    found = reverse_ais(model, data, runs=runs, seed=7, schedule=betas, reference="base_rate")
    assert_allclose(found.log_weights, expected, rtol=1e-6, atol=1e-5)


@pytest.mark.parametrize("beta", [1.0, 0.3, 0.0])
def test_the_oracle_s_conditionals_are_those_of_its_joint_distribution(beta):
    model, reference = random_model(3, 2), (np.array([0.5, -1, 2]), np.array([-0.7, 0.2]))
    joint = oracle.joint_distribution(model, beta, reference)
    v, h = oracle.all_states(3), oracle.all_states(2)
    hidden, visible = joint @ h / joint.sum(1)[:, None], joint.T @ v / joint.sum(0)[:, None]
    assert_allclose(oracle.hidden_probabilities(model, v, beta, reference), hidden)
    assert_allclose(oracle.visible_probabilities(model, h, beta, reference), visible)


def test_the_oracle_s_gradient_is_the_slope_of_the_likelihood():
    model, data = random_model(3, 2), 1.0 * binary_rows(7, 3)

    def likelihood(shift):
        moved = flat(model) + shift
        parts = oracle.Model(moved[:6].reshape(3, 2), moved[6:9], moved[9:])
        return oracle.log_likelihood(parts, data).mean()

    slopes = [(likelihood(shift) - likelihood(-shift)) / 2e-6 for shift in 1e-6 * np.eye(11)]
    assert_allclose(flat(oracle.exact_gradient(model, data)), slopes, atol=1e-8)


@pytest.mark.parametrize("rings", [1, 3])
def test_the_oracle_stays_in_float32(rings):
    rng, batch = np.random.default_rng(0), binary_rows(4, 5).astype(np.float32)
    model = oracle.Model(*(rng.random(shape, np.float32) for shape in ((5, 3), 5, 3)))
    h, betas = np.zeros((4, 6, 3), np.float32), oracle.even_ladder(6)
    model, h = oracle.tempered_update(model, batch, h, betas, 0.1, rng, rings=rings)
    model = oracle.cd_update(model, batch, 0.1, rng)
    assert {part.dtype for part in (*model, h)} == {np.dtype(np.float32)}
