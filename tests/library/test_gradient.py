"""The mean update is the exact gradient, and following it reaches the best likelihood."""

import numpy as np
import oracle
import pytest
from library.support import assert_mean, binary_rows, flat, random_model
from numpy.testing import assert_allclose, assert_array_equal

from tempered_rbm import CD, PCD, PT, PTEE, exact_log_z, log_likelihood, train
from tempered_rbm.data import binarize
from tempered_rbm.data.dataset import Dataset
from tempered_rbm.engine.loop import Loop
from tempered_rbm.kernels import layout
from tempered_rbm.samplers import Exact

MODEL = random_model(4, 3)
DATA = 1.0 * binary_rows(8, 4)


def gradients(sampler, centred=False, repeats=40, batch_size=512, burn_in=12):
    """Independent first updates at a rate of 1, after the chains have settled."""
    data, steps = Dataset(DATA), []
    for seed in range(repeats):
        loop = Loop(MODEL, sampler, batch_size, seed, data, batch_size, centred)
        loop.move(burn_in)
        loop.learn(data, np.ones(1))
        steps.append(flat(loop.model) - flat(MODEL))
    return np.array(steps)


@pytest.mark.parametrize(
    ("sampler", "centred"),
    [
        (CD(20), False),
        (PCD(2), False),
        (PCD(2), True),
        (Exact(), False),
        (Exact(), True),
        (PT(3), False),
        (PTEE(4, 3), False),
        (PT(4, weighted=True), False),
        (PT(4, weighted=True, pairing="even_odd", reference="base_rate"), True),
        (PTEE(4, 3, weighted=True, steps=2), False),
        (PT(4, weighted=True, reference="mixture"), True),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_the_mean_gradient_is_the_exact_gradient(sampler, centred):
    offsets = (DATA.mean(axis=0), np.full(3, 0.5)) if centred else None
    exact = flat(oracle.exact_gradient(MODEL, DATA, offsets))
    assert_mean(gradients(sampler, centred), exact, resolution=0.03)


def test_one_step_of_cd_has_its_known_bias():
    hidden = oracle.joint_distribution(MODEL)
    visible = hidden.T / hidden.sum(axis=0)[:, None]
    hidden = hidden / hidden.sum(axis=1)[:, None]
    after_one_step = hidden[(DATA @ 2 ** np.arange(4)).astype(int)].mean(axis=0) @ visible
    expected = flat(oracle.gradient(MODEL, DATA, oracle.all_states(4), after_one_step))
    assert np.abs(expected - flat(oracle.exact_gradient(MODEL, DATA))).max() > 0.03
    assert_mean(gradients(CD(1), repeats=100, burn_in=0), expected, resolution=0.015)


def test_weighting_the_hotter_chains_lowers_the_variance():
    plain, weighted = (
        gradients(PT(6, weighted=flag), repeats=100, batch_size=8).var(axis=0).sum()
        for flag in (False, True)
    )
    assert weighted < plain / 2


def test_the_matched_reference_follows_the_hidden_means_and_stays_exact():
    data = Dataset(DATA)
    loop = Loop(MODEL, PT(3, reference="matched"), 64, 0, data, 64)
    while loop.updates < 800:
        loop.learn(data, np.zeros(loop.next_stop(800) - loop.updates))
    hidden_reference = loop.saved()["hidden_reference"]
    means = oracle.hidden_probabilities(MODEL, DATA).mean(axis=0)
    assert_allclose(oracle.sigmoid(hidden_reference), means, atol=1e-3)

    chains, ladders = loop.sampler.chains, loop.sampler.ladders
    on = np.zeros((64, 3, 7))
    for _ in range(500):
        loop.move(loop.updates + 1)
        units = np.hstack([layout.unpack(chains.visible, 4), layout.unpack(chains.hidden, 3)])
        on += units[ladders.rows] / 500
    reference = oracle.base_rates(DATA), hidden_reference
    joints = [oracle.joint_distribution(MODEL, beta, reference) for beta in ladders.betas]
    v, h = oracle.all_states(4), oracle.all_states(3)
    assert_mean(on, [[*p.sum(axis=1) @ v, *p.sum(axis=0) @ h] for p in joints], resolution=0.025)


@pytest.mark.parametrize(
    ("sampler", "centred"),
    [(PT(), False), (PTEE(), False), (PT(5, adaptive=True, weighted=True), True)],
    ids=["pt", "ptee", "improved"],
)
def test_the_paper_s_toy_run_ends_near_the_generating_distribution(sampler, centred):
    modes = np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], 8, axis=1)
    data = binarize(np.abs(np.repeat(modes, 2500, axis=0) - 0.001))
    flips = (data[:, None] != modes).sum(axis=2)
    generating = np.log((0.001**flips * 0.999 ** (16 - flips)).mean(axis=1)).mean()
    model = train(data, sampler, hidden=10, updates=300_000, batch_size=1, centred=centred).model
    # To lose one of the four modes, or to weight it half as much, costs more than this.
    found = log_likelihood(model, data, exact_log_z(model)).mean()
    assert found == pytest.approx(generating, abs=0.05)


def test_a_batch_that_does_not_divide_the_rows_weights_every_row_alike():
    batches = Dataset(np.eye(101)).batches(seed=0, first=0, count=101, size=100)
    uses = sum(layout.unpack(batch, 101).sum(axis=0) for batch in batches)
    assert_array_equal(uses, 100)


def test_101_rows_at_batch_100_train_as_well_as_100():
    data = np.repeat(np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (26, 1)), 3, axis=1)

    def score(rows):
        settings = {"hidden": 6, "updates": 1500, "batch_size": 100, "learning_rate": 0.5}
        model = train(data[:rows], PCD(3), **settings).model
        return log_likelihood(model, data, exact_log_z(model)).mean()

    assert score(101) > score(100) - 0.05 > -2
