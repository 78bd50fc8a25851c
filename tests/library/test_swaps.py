"""Rings, pairing rules and the exact transition matrix of one sweep."""

import itertools
from collections import Counter

import numba
import numpy as np
import oracle
import pytest
from hypothesis import given
from hypothesis import strategies as st
from library.support import binary_rows, random_model
from numpy.testing import assert_allclose, assert_array_equal

from tempered_rbm import PT, PTEE, train
from tempered_rbm.data.dataset import Dataset
from tempered_rbm.engine.loop import Loop
from tempered_rbm.kernels import layout
from tempered_rbm.samplers.registry import RULES
from tempered_rbm.samplers.tempering.references import IndependentUnits, swap_chance
from tempered_rbm.samplers.tempering.rules import call_rule

ENERGIES = np.array([-3.0, -2.2, -2.2, -0.6, 0.9])  # of the states of one chain, with a tie
BETAS = [1.0, 0.7, 0.25, 0.0]


@numba.njit
def chance_of(beta_difference, energy_difference):
    return swap_chance(IndependentUnits(1), (beta_difference, 0.0), (0, 1), energy_difference)


@numba.njit
def offers_of(pairing, energies, number):
    address, betas, levels, rings, uniforms, offers, _ = pairing
    return call_rule(address, number, energies, betas, levels, rings, uniforms, offers)


def compiled(sampler):
    """The sampler's compiled rule, as a function that returns the rings and the pairs."""
    pairing = Loop(random_model(1, 1), sampler, 1, 0).sampler.arrays.pairing

    def rule(energies, number=0, uniforms=0.5):
        pairing.uniforms[:] = uniforms
        count = offers_of(pairing, np.array(energies, float), number)
        assert count >= 0
        return pairing.rings.tolist(), tuple(map(tuple, pairing.offers[:count].tolist()))

    return rule


def every_draw(pairing):
    """Equally likely uniforms for four chains: each order of three, and each sixth of the last."""
    if pairing != "random_pair":
        return [0.5]
    orders = itertools.permutations((0.2, 0.5, 0.8))
    return [np.array([*order, (sixth + 0.5) / 6]) for order in orders for sixth in range(6)]


def sweep_matrix(sampler, number):
    """The transition matrix over all chains' states, and their product distribution."""
    rule, draws = compiled(sampler), every_draw(sampler.pairing)
    states = list(itertools.product(range(len(ENERGIES)), repeat=len(BETAS)))
    index = {state: i for i, state in enumerate(states)}
    matrix = np.zeros((len(states), len(states)))
    for start in states:
        plans = Counter(rule(ENERGIES[list(start)], number, draw)[1] for draw in draws)
        for pairs, count in plans.items():
            reached = {start: count / len(draws)}
            for pair in pairs:
                reached = after_offer(reached, *pair)
            for state, mass in reached.items():
                matrix[index[start], index[state]] += mass
    product = np.exp(-ENERGIES[np.array(states)] @ BETAS)
    return matrix, product / product.sum()


def after_offer(masses, cold, hot):
    after = Counter()
    for state, mass in masses.items():
        chance = chance_of(BETAS[cold] - BETAS[hot], ENERGIES[state[cold]] - ENERGIES[state[hot]])
        swapped = list(state)
        swapped[cold], swapped[hot] = state[hot], state[cold]
        after[tuple(swapped)] += mass * chance
        after[state] += mass * (1 - chance)
    return after


RINGS = {
    "one": {"rings": 1},
    "paper": {"rings": 3},
    "equal-log": {"rings": 3, "top_ring": "equal", "spacing": "log"},
    "fixed": {"rings": 2, "levels": [-1.0]},
}


@pytest.mark.parametrize("rings", RINGS)
@pytest.mark.parametrize("pairing", RULES)
def test_a_sweep_leaves_the_product_distribution_invariant(pairing, rings):
    for number in range(2 if pairing == "even_odd" else 1):
        matrix, product = sweep_matrix(PTEE(4, pairing=pairing, **RINGS[rings]), number)
        assert_allclose(matrix.sum(axis=1), 1)
        assert_allclose(product @ matrix, product, rtol=2e-6)  # the acceptance is float32
        assert product @ np.diag(matrix) < 0.95, "standing still would be invariant too"


def test_a_rule_that_peeks_at_the_energies_is_found_out():
    def only_downhill(sweep):
        if sweep.energies[1] < sweep.energies[0]:
            yield 0, 1

    matrix, product = sweep_matrix(PT(4, pairing=only_downhill), 0)
    assert np.abs(product @ matrix - product).sum() > 0.1


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"rings": 1}, [0, 0, 0, 0, 0, 0]),
        ({"rings": 2}, [0, 0, 0, 1, 0, 0]),
        ({"rings": 3}, [0, 0, 1, 2, 1, 0]),
        ({"rings": 3, "top_ring": "equal"}, [0, 1, 1, 2, 2, 1]),
        ({"rings": 4, "spacing": "log"}, [0, 1, 2, 3, 2, 2]),
        ({"rings": 3, "levels": [-5, 100]}, [0, 1, 1, 1, 1, 1]),
    ],
)
def test_rings_of_a_worked_example(options, expected):
    assert compiled(PTEE(6, **options))([-10, -5, -3, 4, 3.9, -3.1])[0] == expected


def test_equal_energies_make_one_ring():
    assert compiled(PTEE(3, 5))([2.5] * 3) == ([0, 0, 0], ((1, 2), (0, 1)))


@given(
    st.lists(st.integers(-50, 50), min_size=2, max_size=12),
    st.sampled_from([1, 2, 3, 5, 9]),  # their levels are exact in binary, so ties are true ties
    st.sampled_from(["neighbours", "ring_neighbours", "all_pairs"]),
)
def test_rings_and_pairs_are_the_oracle_s(energies, count, pairing):
    rings, pairs = compiled(PTEE(len(energies), count, pairing=pairing))(energies)
    assert rings == oracle.energy_rings(np.array(energies, float), count).tolist()
    assert list(pairs) == getattr(oracle, pairing)(np.array(rings))


def test_even_odd_alternates():
    rule = compiled(PT(5, pairing="even_odd"))
    even, odd = ((0, 1), (2, 3)), ((1, 2), (3, 4))
    assert [rule(range(5), number)[1] for number in range(4)] == [even, odd, even, odd]


@pytest.mark.parametrize(
    ("energies", "expected"),
    [
        ([0, 5, 0, 5], {((0, 2),): 18, ((1, 3),): 18}),
        ([0, 9, 0, 0], {((0, 2),): 12, ((0, 3),): 12, ((2, 3),): 12}),
        ([0, 3, 5, 9], {(): 36}),
    ],
)
def test_random_pair_chooses_evenly_among_rings_and_pairs(energies, expected):
    rule = compiled(PTEE(4, 4, levels=[2, 4, 6], pairing="random_pair"))
    assert Counter(rule(energies, 0, draw)[1] for draw in every_draw("random_pair")) == expected


@pytest.mark.parametrize(
    "options", [{}, {"ladder": "geometric", "steps": 2}, {"adaptive": True, "weighted": True}]
)
def test_ptee_with_one_ring_is_pt_bit_for_bit(options):
    pt, one_ring, two_rings = (
        train(binary_rows(20, 16), sampler, hidden=10, updates=500, learning_rate=0.1)
        for sampler in (PT(6, **options), PTEE(6, 1, **options), PTEE(6, 2, **options))
    )
    assert pt.digest == one_ring.digest != two_rings.digest
    assert_array_equal(pt.swaps_accepted, one_ring.swaps_accepted)


def no_swaps(sweep):
    for chain in range(0):
        yield chain, chain + 1


@pytest.mark.parametrize("pairing", RULES)
def test_swaps_only_permute_states_and_carry_their_energies(pairing):
    model, data = random_model(19, 35, 0.2), binary_rows(9, 19)

    def after_one_move(rule):
        sampler = PTEE(6, 3, pairing=rule, reference="base_rate")
        loop = Loop(model, sampler, 20, 0, Dataset(data))
        loop.move(1)
        return loop.sampler.chains, loop.sampler.ladders

    (chains, ladders), (unswapped, home) = after_one_move(pairing), after_one_move(no_swaps)
    assert (ladders.rows != home.rows).any()
    assert_array_equal(np.sort(ladders.rows), home.rows)
    assert_array_equal(chains.visible, unswapped.visible)
    assert_array_equal(chains.hidden, unswapped.hidden)
    assert_allclose(chains.betas[ladders.rows], np.tile(ladders.betas, (20, 1)), rtol=1e-7)
    v, h = layout.unpack(chains.visible, 19), layout.unpack(chains.hidden, 35)
    recomputed = oracle.energy(model, v, h, (oracle.base_rates(1.0 * data), 0.0))
    assert_allclose(ladders.energies, recomputed[ladders.rows], atol=1e-5)
