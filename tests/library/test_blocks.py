"""Models built of blocks, whose modes multiply. Each block is judged by enumeration."""

import warnings
from functools import cache

import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import block_diag

from tempered_rbm import PT, RBM, impute, sample, train

pytestmark = pytest.mark.filterwarnings("error")
WIDTH, HIDDEN = 40, 6


@cache
def block(seed):
    """A small model of four patterns, which Gibbs steps do not leave."""
    rng = np.random.default_rng(seed)
    patterns = rng.random((4, WIDTH)) < 0.5
    rows = patterns[rng.choice(4, 400, p=[0.4, 0.3, 0.2, 0.1])] ^ (rng.random((400, WIDTH)) < 0.05)
    sampler = PT(4, reference="mixture")
    return train(rows, sampler, hidden=HIDDEN, updates=300, start="clusters", check=False).model


def built_of(count, seed, coupling=0.0):
    """A `coupling` too slight to change an answer keeps the blocks from being taken apart."""
    blocks = [block(seed + number) for number in range(count)]
    return blocks, RBM(
        block_diag(*(each.weights for each in blocks)) + coupling,
        np.concatenate([each.visible_bias for each in blocks]),
        np.concatenate([each.hidden_bias for each in blocks]),
    )


def exactly(blocks, row):
    h, means = oracle.all_states(HIDDEN), []
    for model, cells in zip(blocks, row.reshape(-1, WIDTH), strict=True):
        fields = h @ model.weights.T + model.visible_bias
        terms = np.where(np.isnan(cells), np.logaddexp(0, fields), cells * fields)
        logs = h @ model.hidden_bias + terms.sum(axis=1)
        chances = np.exp(logs - np.logaddexp.reduce(logs))
        means.append(np.where(np.isnan(cells), chances @ oracle.sigmoid(fields), cells))
    return np.concatenate(means)


def rows_with_gaps(blocks, count, gaps=0.8):
    """Each block is in any of its modes, so the known cells also call for rare ones."""
    rng, parts = np.random.default_rng(1), []
    for model in blocks:
        v = rng.random((count, WIDTH)) < 0.5
        for _ in range(10):
            h = rng.random((count, HIDDEN)) < model.hidden_probabilities(v)
            v = rng.random(v.shape) < model.visible_probabilities(h)
        parts.append(v)
    return np.where(rng.random((count, len(blocks) * WIDTH)) < gaps, np.nan, np.hstack(parts))


def test_the_gaps_of_independent_blocks_are_filled_exactly():
    blocks, model = built_of(12, 0)
    rows = rows_with_gaps(blocks, 48)
    assert_allclose(impute(model, rows), [exactly(blocks, row) for row in rows], atol=1e-6)


@pytest.mark.parametrize(("count", "rows"), [(6, 2), (12, 1)])
def test_the_gaps_of_joined_blocks_are_right_or_their_row_is_named(count, rows):
    (blocks, model), unsure = built_of(count, 0, 1e-6), []
    rows = rows_with_gaps(blocks, rows)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        found = impute(model, rows, unsure=unsure)
    errors = np.abs(found - [exactly(blocks, row) for row in rows]).max(axis=1)
    assert set(np.flatnonzero(errors > 0.12)) <= set(unsure)
    assert bool(caught) == bool(unsure)
    assert count == 12 or len(unsure) < 2


@pytest.mark.parametrize("gaps", [1, 0.9], ids=["free", "given"])
def test_samples_of_independent_blocks_have_their_frequencies(gaps):
    blocks, model = built_of(6, 0)
    row = rows_with_gaps(blocks, 1, gaps)[0]
    rows = sample(model, "auto", 4000, burn_in=200, thin=5, given=row if gaps < 1 else None)
    assert_allclose(rows.mean(axis=0), exactly(blocks, row), atol=0.05)
    if gaps == 1:  # the blocks must not share their random numbers
        assert np.abs(np.corrcoef(rows.T)[:WIDTH, WIDTH:]).max() < 0.12


@pytest.mark.parametrize("gaps", [1, 0.9], ids=["free", "given"])
def test_samples_of_joined_blocks_are_right_or_warn(gaps):
    blocks, model = built_of(12, 0, 1e-6)
    row = rows_with_gaps(blocks, 1, gaps)[0]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        rows = sample(model, "auto", 2000, burn_in=100, thin=3, given=row if gaps < 1 else None)
    assert caught or np.abs(rows.mean(axis=0) - exactly(blocks, row)).max() < 0.05
