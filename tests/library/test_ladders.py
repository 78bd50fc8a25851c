"""Ladders, their adaptation, and what a run says about them."""

import numpy as np
import oracle
import pytest
from library.support import assert_mean, binary_rows, random_model, two_mode_model
from numpy.testing import assert_allclose, assert_array_equal

from tempered_rbm import PCD, PT, PTEE, train
from tempered_rbm.engine.loop import Loop
from tempered_rbm.samplers.tempering import ladders

STILL = {
    "data": [[0, 1]],
    "hidden": 2,
    "learning_rate": 0,
    "weight_scale": 0,
    "check": False,
}  # every swap is taken


def exact_rejection_rates(model, betas):
    v, h = (oracle.all_states(units) for units in model.weights.shape)
    energies = oracle.energy(model, v[:, None], h).ravel()
    joints = [oracle.joint_distribution(model, beta).ravel() for beta in betas]
    gaps = energies[:, None] - energies
    chances = [np.exp(np.minimum(0, -step * gaps)) for step in np.diff(betas)]
    return np.array([1 - joints[i] @ chance @ joints[i + 1] for i, chance in enumerate(chances)])


@pytest.mark.parametrize(
    ("ladder", "expected"),
    [
        ("even", [1, 0.5, 0]),
        ("geometric", [1, 0.1, 0.01]),
        ("temperature", [1, 1 / 2, 1 / 3]),
        (np.array([1, 0.9, 0.2]), [1, 0.9, 0.2]),
    ],
)
def test_ladders(ladder, expected):
    assert_array_equal(train(sampler=PT(3, ladder=ladder), updates=1, **STILL).betas, expected)


@pytest.mark.parametrize("sampler", [PT(4), PT(4, pairing="even_odd"), PTEE(4, 3)], ids=range(3))
def test_rejection_rates_match_enumeration_whoever_is_paired(sampler):
    model, rates = random_model(4, 3, 1.5), []
    for seed in range(20):
        loop = Loop(model, sampler, 50, seed)
        loop.move(50)
        loop.sampler.tally.rejection[:] = 0
        loop.move(250)
        rates.append(loop.sampler.tally.rejection / (50 * 200))
    assert_mean(rates, exact_rejection_rates(model, oracle.even_ladder(4)), resolution=0.01)


def test_adaptation_equalises_the_exact_rejection_rates():
    model = two_mode_model()
    assert np.ptp(exact_rejection_rates(model, oracle.even_ladder(5))) > 0.3
    loop = Loop(model, PT(5, adaptive=True, pairing="even_odd"), 200, 0)
    loop.move(1000)
    betas = loop.sampler.ladders.betas
    assert (betas[0], betas[-1]) == (1, 0)
    assert np.ptp(exact_rejection_rates(model, betas)) < 0.03


@pytest.mark.parametrize("rates", [[0, 0, 0], [1, 0, 0], [0, 0, 1], [0, 1, 0], [1, 1, 1]])
def test_adaptation_keeps_the_ends_and_the_order(rates):
    betas = start = np.array([1, 0.7, 0.2, 0.1])
    for _ in range(10):
        betas = ladders.equalised(betas, np.array(rates, float))
    assert (betas[0], betas[-1]) == (1, 0.1)
    assert (np.diff(betas) < 0).all()
    assert np.allclose(betas, start) == (len(set(rates)) == 1)


@pytest.mark.parametrize(("pairing", "per_sweep"), [("neighbours", 1), ("even_odd", 1 / 2)])
def test_round_trips_when_every_swap_is_taken(pairing, per_sweep):
    def trips(updates):
        sampler = PT(6, pairing=pairing)
        return train(sampler=sampler, updates=updates, batch_size=3, **STILL).round_trips

    assert trips(2) == 0
    assert trips(160) - trips(100) == 3 * 60 * per_sweep


def test_snapshots_divide_the_run_s_records():
    run = train(
        binary_rows(9, 6), PT(4, steps=2), hidden=3, updates=300, learning_rate=1, snapshots=3
    )
    stretches = [snapshot.rejection_rates for snapshot in run.snapshots[1:]]
    assert_allclose(np.mean(stretches, axis=0), run.rejection_rates)
    trips = [snapshot.round_trips for snapshot in run.snapshots]
    assert 0 == trips[0] < trips[1] < trips[2] < trips[3] == run.round_trips


def test_a_sampler_without_a_ladder_has_one_chain():
    run = train(sampler=PCD(1), updates=5, **STILL)
    assert run.swaps_accepted.tolist() == [[0]]
    assert (run.round_trips, run.barrier, run.advice) == (0, 0, [])


def test_the_advice_names_a_broken_ladder_and_following_it_helps():
    data = np.zeros((50, 200))  # far from uniform noise, and close to its own base rates
    settings = {
        "hidden": 4,
        "updates": 2000,
        "batch_size": 2,
        "learning_rate": 0.05,
        "check": False,
    }
    broken = train(data, PT(4), **settings)
    assert broken.snapshots[-1].rejection_rates[-1] > 0.99
    wall, trips, remedies = broken.advice
    assert "broken" in wall and "3-4" in wall
    assert "round trip" in trips
    assert "'auto'" in remedies and "8 chains" in remedies

    assert train(data, "auto", **settings).advice == []


def test_a_run_too_short_for_a_round_trip_is_not_blamed():
    run = train(sampler=PT(10), updates=3, **STILL)
    assert (run.round_trips, run.advice) == (0, [])
