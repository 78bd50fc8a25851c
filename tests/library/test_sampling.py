"""What the samplers draw, against enumeration."""

import numpy as np
import oracle
import pytest
from library.support import (
    assert_counts,
    assert_mean,
    binary_rows,
    random_model,
    state_numbers,
    two_mode_model,
)
from numpy.testing import assert_allclose, assert_array_equal

from tempered_rbm import CD, PCD, PT, PTEE, RBM, sample
from tempered_rbm.annealing import samples
from tempered_rbm.data.dataset import Dataset
from tempered_rbm.engine.loop import Loop
from tempered_rbm.kernels import layout
from tempered_rbm.modes import Components
from tempered_rbm.samplers import Exact

BASE = np.array([[1, 0, 0, 1], [1, 0, 1, 1], [1, 0, 0, 0], [0, 0, 0, 1]], float)
LADDER = [1, 0.6, 0.35, 0.2, 0]


def skipping(sweep):
    for hot in range(len(sweep.rings) - 1, 0, -1):
        yield hot, max(0, hot - 1 - int(2 * sweep.uniforms[hot]))


TEMPERED = {
    "pt": PT(5),
    "geometric": PT(5, ladder="geometric"),
    "temperature": PT(7, ladder="temperature"),
    "several steps": PT(4, steps=2),
    "even_odd": PT(5, pairing="even_odd"),
    "base_rate": PT(5, ladder=LADDER, reference="base_rate"),
    "adaptive": PT(5, adaptive=True, pairing="even_odd"),
    "own rule": PT(5, pairing=skipping),
    "ptee": PTEE(6, 3),
    "all_pairs": PTEE(6, 3, pairing="all_pairs"),
    "equal, log": PTEE(6, 2, top_ring="equal", spacing="log"),
    "ptee even_odd base_rate": PTEE(6, 3, pairing="even_odd", reference="base_rate"),
    "mixture": PT(4, reference="mixture", adaptive=True),
    "ptee mixture": PTEE(5, 2, reference="mixture", top_ring="equal"),
    "random_pair": PTEE(5, 3, ladder=LADDER, pairing="random_pair", levels=[8, 20], steps=3),
}


def frequencies(loop, records, thin):
    """How often each ladder's each chain was in each joint state."""
    chains, ladders = loop.sampler.chains, loop.sampler.ladders
    counts = np.zeros((ladders.rows.size, 16 * 8))
    for _ in range(records):
        loop.move(loop.updates + thin)
        v, h = layout.unpack(chains.visible, 4), layout.unpack(chains.hidden, 3)
        states = 8 * state_numbers(v) + state_numbers(h)
        counts[np.arange(len(counts)), states[ladders.rows.ravel()]] += 1
    return counts.reshape(*ladders.rows.shape, -1) / records


def test_plain_gibbs_is_stuck_in_the_two_mode_model():
    model = two_mode_model()
    assert oracle.joint_distribution(model)[-1].sum() > 0.75
    on = sample(model, PCD(10), 2000, burn_in=100).all(axis=1).reshape(20, 100)
    assert 0.3 < on.mean() < 0.65
    assert (on[0] == on[-1]).mean() > 0.9


@pytest.mark.parametrize("name", TEMPERED)
def test_tempering_matches_enumeration_at_every_temperature(name):
    model, sampler = two_mode_model(), TEMPERED[name]
    loop = Loop(model, sampler, 400, 0, Dataset(BASE))
    loop.move(500)
    loop.sampler.freeze()
    loop.move(600)
    found = frequencies(loop, records=500, thin=3)
    reference = (oracle.base_rates(BASE), 0) if sampler.reference != "uniform" else oracle.UNIFORM
    betas = loop.sampler.ladders.betas
    exact = np.array([oracle.joint_distribution(model, beta, reference).ravel() for beta in betas])
    if sampler.reference == "mixture":
        parts = [part.astype(float) for part in loop.sampler.reference.components]
        exact = np.array(
            [oracle.mixture_joint_distribution(model, b, *parts).ravel() for b in betas]
        )
    # Ladders are independent however slowly each mixes. Rare states are pooled, to be near normal.
    common = exact > 0.004
    assert_mean(
        np.hstack([found[:, common], (found * ~common).sum(axis=2)]),
        np.hstack([exact[common], (exact * ~common).sum(axis=1)]),
        resolution=0.05,
    )


@pytest.mark.parametrize("rings", [1, 3])
def test_the_oracle_s_tempering_matches_enumeration(rings):
    model, rng, betas = random_model(2, 2, 1.5), np.random.default_rng(0), oracle.even_ladder(4)
    h = np.zeros((500, 4, 2))
    for _ in range(8):
        v, h = oracle.tempered_step(model, h, betas, rng, rings)
    for chain, beta in enumerate(betas):
        states = 4 * state_numbers(v[:, chain]) + state_numbers(h[:, chain])
        assert_counts(np.bincount(states, minlength=16), oracle.joint_distribution(model, beta))


@pytest.mark.parametrize("sampler", [CD(2), PCD(2), PT(4), PTEE(4, 3), Exact()], ids=repr)
def test_sample_draws_from_the_model(sampler):
    model = random_model(6, 3, 0.7)
    rows = sample(model, sampler, 20_050, burn_in=20)  # ten moves all but forget the last row
    assert rows.shape == (20_050, 6) and rows.dtype == np.uint8
    exact = oracle.joint_distribution(model).sum(axis=1)
    assert_counts(np.bincount(state_numbers(rows), minlength=64), exact)


@pytest.mark.parametrize(
    ("visible", "hidden"), [(1, 1), (4, 3), (17, 4), (20, 5), (35, 9), (3, 16)]
)
def test_exact_draws_match_enumeration_at_once(visible, hidden):
    model = random_model(visible, hidden, 1.5 / np.sqrt(visible), seed=1)
    loop = Loop(model, Exact(), 30_000, 0)
    loop.move(1)
    states = state_numbers(layout.unpack(loop.sampler.chains.hidden, hidden))
    mirrored = oracle.Model(model.weights.T, model.hidden_bias, model.visible_bias)
    exact = np.exp(oracle.log_likelihood(mirrored, oracle.all_states(hidden)))
    assert_counts(np.bincount(states, minlength=2**hidden), exact)


def test_exact_draws_are_independent_where_gibbs_is_stuck():
    model = two_mode_model()
    on = sample(model, Exact(), 20_000, burn_in=0, thin=1).all(axis=1).reshape(100, 2, 100)
    chance = oracle.joint_distribution(model)[-1].sum()
    pairs = np.bincount((on[:, 0] + 2 * on[:, 1]).ravel())
    assert_counts(pairs, np.outer([1 - chance, chance], [1 - chance, chance]))


@pytest.mark.parametrize("sampler", [PCD(1), PT(3), Exact()], ids=repr)
def test_weights_of_a_thousand_decide_their_units(sampler):
    model = RBM([[1000.0, 0], [-1000.0, 0]], [-500.0, 500.0], [2000.0, -1000.0])
    assert_array_equal(sample(model, sampler, 50, burn_in=5), [[1, 0]] * 50)


def test_a_seed_fixes_the_samples():
    model, base = random_model(20, 18), binary_rows(9, 20)

    def draw(seed, threads=1):
        sampler = PTEE(4, 3, reference="base_rate")
        return sample(model, sampler, 7, seed, burn_in=3, thin=1, base=base, threads=threads)

    assert_array_equal(draw(1), draw(1, threads=2))
    assert (draw(1) != draw(2)).any()


def test_sampling_leaves_the_model_alone():
    model = random_model(5, 4)
    loop = Loop(model, PT(3, weighted=True), 4, 0)
    loop.move(20)
    assert_allclose(loop.model.weights, model.weights, rtol=1e-7)


@pytest.mark.parametrize("components", [1, 3, 16, 21])
def test_any_mixture_leaves_every_temperature_exact(components):
    model, rng = random_model(4, 3, 1.2), np.random.default_rng(components)
    parts = rng.dirichlet(np.ones(components)), *(rng.normal(0, 2, (components, n)) for n in (4, 3))
    mixture = Components(*(part.astype(np.float32) for part in parts))
    loop = Loop(model, PT(4, reference="mixture"), 200, 0, mixture=mixture)
    loop.move(30)
    found, betas = frequencies(loop, records=150, thin=2), loop.sampler.ladders.betas
    exact = np.array([oracle.mixture_joint_distribution(model, beta, *parts) for beta in betas])
    found = found.reshape(200, 4, 16, 8)
    units = oracle.all_states(4), oracle.all_states(3)
    for axis, states in zip((-1, -2), units, strict=True):
        assert_mean(found.sum(axis) @ states, exact.sum(axis) @ states, resolution=0.03)


@pytest.mark.parametrize(("mixes", "sweeps"), [(True, 50), (False, 200)])
def test_slow_ladders_that_start_far_from_the_modes_burn_in_for_longer(monkeypatch, mixes, sweeps):
    model, seen = RBM(np.zeros((3, 2)), np.zeros(3), np.zeros(2)), []
    reference = samples.fit_reference(model, None)._replace(crowded=True, mixes=mixes)
    monkeypatch.setattr(samples, "_rows", lambda loop, *_: seen.append(loop.updates))
    samples.tempered(model, reference, 1, 0, 50, 1, None, 1)
    assert seen == [sweeps]
