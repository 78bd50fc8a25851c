"""The counter-based generator: its streams are uniform and independent along every counter."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from library import replay
from library.support import FALSE_ALARM, assert_counts, assert_mean, probability_rows
from numpy.testing import assert_array_equal
from scipy import stats

from tempered_rbm import PCD, PT, RBM, train
from tempered_rbm.data import binarize, permutation, shuffled
from tempered_rbm.data.dataset import Dataset
from tempered_rbm.engine.loop import Loop
from tempered_rbm.kernels import layout
from tempered_rbm.kernels.randomness import Stream, fill_uniform, stream_key


def uniforms(key, rows, units):
    out = layout.floats(rows, units)
    fill_uniform(np.uint64(key), 0, out)
    return out


@pytest.fixture(scope="module")
def numbers():
    """Training's numbers, by seed, update, layer, chain and unit."""
    keys = [
        replay.branch(int(stream_key(seed, Stream.TRAIN)), update, 1, layer)
        for seed, update, layer in np.ndindex(34, 34, 2)
    ]
    return np.array([uniforms(key, 18, 48) for key in keys]).reshape(34, 34, 2, 18, 48)


def assert_even(counts):
    """Two-sided, since a hash of a counter can also be too regular."""
    assert FALSE_ALARM < stats.chisquare(np.ravel(counts)).pvalue < 1 - FALSE_ALARM


def assert_independent(first, second):
    for shift in 0, 18:  # the five highest of the 23 bits, and the five lowest
        a, b = ((x * 2.0 ** (5 + shift)).astype(np.int32) & 31 for x in (first, second))
        assert_even(np.bincount((32 * a + b).ravel(), minlength=1024))


def test_keys_come_from_splitmix64():
    assert [replay.branch(0, i) for i in range(2)] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]
    for seed in 0, 1, 2**64 - 1:
        key = replay.branch(seed, 0, Stream.DATA)
        assert stream_key(seed, Stream.DATA) == key
        assert_array_equal(uniforms(key, 3, 48), replay.uniforms(key, 3, 48))


def test_the_numbers_are_uniform_inside_the_open_interval(numbers):
    assert numbers.min() > 0 and numbers.max() < 1
    assert_even(np.bincount((numbers.ravel() * 2**14).astype(int)))


AXES = "seeds", "updates", "layers", "chains", "units"


@pytest.mark.parametrize(
    ("axis", "lag"),
    [("layers", 1), *itertools.product(("seeds", "updates", "chains", "units"), (1, 2, 3, 8, 16))],
)
def test_streams_are_independent_across(numbers, axis, lag):
    along = np.moveaxis(numbers, AXES.index(axis), 0)
    firsts = np.array([i for i in range(len(along) - lag) if i // lag % 2 == 0])  # none used twice
    assert_independent(along[firsts], along[firsts + lag])


@pytest.mark.parametrize(("one", "other"), list(itertools.combinations((0, 1, 3, 4), 2)))
def test_one_counter_cannot_stand_in_for_another(numbers, one, other):
    grid = np.moveaxis(numbers, (one, other), (0, 1))
    assert_independent(grid[1::2, ::2], grid[::2, 1::2])


def test_the_uses_of_one_seed_are_independent():
    streams = [uniforms(stream_key(0, stream), 64, 512) for stream in Stream]
    for first, second in itertools.combinations(streams, 2):
        assert_independent(first, second)


def test_a_row_has_the_sum_of_independent_numbers():
    """Units of a row share a key, so a fault could show in all of them together and in no pair."""
    on = (uniforms(stream_key(0, Stream.TRAIN), 10_000, 784) < 0.3).sum(axis=1)
    assert_counts(np.bincount(on, minlength=785), stats.binom.pmf(np.arange(785), 784, 0.3))


@pytest.mark.parametrize("sampler", [PCD(1), PT(2)], ids=["pcd", "pt"])
def test_the_compiled_loop_gives_every_draw_its_own_number(sampler):
    """In a model of fair coins, 64 units of a layer are a word that should never come twice."""
    words = []
    for seed in range(4):
        loop = Loop(RBM(np.zeros((128, 128)), np.zeros(128), np.zeros(128)), sampler, 30, seed)
        for update in range(1, 20):
            loop.move(update)
            chains = loop.sampler.chains
            words += [bits.T.copy().view(np.uint64) for bits in (chains.visible, chains.hidden)]
    assert len(np.unique(words)) == np.size(words)


def test_the_first_weights_are_normal_and_the_biases_zero():
    data = np.zeros((1, 301))
    model = train(data, PCD(1), hidden=303, weight_scale=0.3, stop_after=0, snapshots=0).model
    assert stats.kstest(model.weights.ravel(), "norm", (0, 0.3)).pvalue > FALSE_ALARM
    assert not model.visible_bias.any() and not model.hidden_bias.any()


@given(st.integers(1, 1100), st.integers(0, 2**64 - 1))
def test_a_permutation_is_one(n, seed):
    assert_array_equal(np.sort(permutation(n, seed)), np.arange(n))


@pytest.mark.parametrize("rows", [5, 16, 17])
def test_every_two_rows_are_as_likely_to_open_an_epoch(rows):
    epochs = shuffled(stream_key(0, Stream.ORDER), rows, 0, rows * 30_000).reshape(-1, rows)
    counts = np.bincount(epochs[:, 0] * rows + epochs[:, 1], minlength=rows**2)
    assert_even(counts[~np.eye(rows, dtype=bool).ravel()])


def test_binarize_draws_each_value_with_its_probability():
    chances = [0, 0.01, 0.3, 0.5, 0.99, 1]
    rows = binarize(np.tile(chances, (100_000, 1)))
    assert_mean(rows, chances, resolution=0.01)


def test_binarize_draws_a_part_as_it_would_in_the_whole():
    values = probability_rows(3000, 400)  # more than one block
    assert_array_equal(binarize(values[2500:], 5, first_row=2500), binarize(values, 5)[2500:])
    assert (binarize(values[:3], 5) != binarize(values[:3], 6)).any()


def test_training_draws_probabilities_afresh_at_each_use():
    batches = Dataset([[0.2, 0.7, 1.0]]).batches(seed=0, first=0, count=2000, size=5)
    counts = np.bincount(batches[:, 0].ravel())
    assert counts[:4].sum() == 0
    assert_counts(counts[4:], np.outer([0.3, 0.7], [0.8, 0.2]))
