"""The bins of a column of measurements."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tempered_rbm.tables.bins import binned, drawn_within
from tempered_rbm.tables.numerals import Numbers

RANDOM = np.random.default_rng(0)


@given(st.lists(st.tuples(st.integers(-400, 400), st.sampled_from([1, 1, 1, 3, 40])), min_size=5))
def test_a_bin_has_five_rows_and_no_stored_end_is_one_row_s_value(pairs):
    values = np.repeat(*zip(*pairs, strict=True)) / 4
    bins = binned(Numbers(values)).bins
    chosen = np.searchsorted(bins.edges, values)
    assert np.bincount(chosen).min() >= 5 and not np.isin(bins.edges, values).any()
    assert bins.means == pytest.approx(np.bincount(chosen, values) / np.bincount(chosen))
    stored = [end for spans in bins.spans for span in spans for end in span[1:]]
    for end in values.min(), values.max():
        assert (values == end).sum() >= 5 or end not in [*stored, *bins.means]
    drawn = drawn_within(bins, chosen, RANDOM.random(len(values)))
    assert values.min() <= drawn.min() and drawn.max() <= values.max() and not (drawn * 4 % 1).any()


def test_bins_are_of_about_equal_count_but_for_a_value_that_many_share():
    values = np.append(np.zeros(150), RANDOM.lognormal(size=350))
    counts = np.bincount(np.searchsorted(binned(Numbers(values)).bins.edges, values))
    assert counts[0] == 150 and np.ptp(counts[1:]) <= 2


def test_draws_have_the_spread_of_the_data_within_the_bins():
    values = RANDOM.lognormal(size=5000).round(3)
    bins = binned(Numbers(values)).bins
    drawn = drawn_within(bins, np.searchsorted(bins.edges, values), RANDOM.random(5000))
    shares = np.linspace(0.01, 0.99, 50)
    assert (
        np.abs(np.searchsorted(np.sort(values), np.quantile(drawn, shares)) / 5000 - shares).max()
        < 0.01
    )
    assert drawn.mean() == pytest.approx(values.mean(), rel=0.02)
