"""A test or validation file gets the training file's columns, or is refused."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from tempered_rbm.columns import Column, Columns
from tempered_rbm.tables.reading import read_dataset

ROWS = np.array([[1, 0, 0], [1, 1, 0], [1, 0, 0], [0, 0, 1]])


def read_matching(path, width, names):
    return read_dataset(path, Columns(names and tuple(names), (Column(),) * width))


@pytest.fixture
def saved(tmp_path):
    def save(names, order=(0, 1, 2)):
        frame = pd.DataFrame(ROWS[:, order], columns=names)
        frame.to_csv(tmp_path / "test.csv", index=False, header=names is not None)
        return tmp_path / "test.csv"

    return save


@pytest.mark.parametrize("names", [["a", "b", "c"], ["V1", "V2", "V3"]])
def test_columns_are_matched_by_name(saved, names):
    found = read_matching(saved([names[1], names[2], names[0]], [1, 2, 0]), 3, names)
    assert_array_equal(found.values, ROWS)
    assert list(found.columns.names) == names


@pytest.mark.parametrize(
    ("names", "trained"),
    [(None, "abc"), ("abc", None), ("012", "abc"), ("012", "123"), ("aab", "aab")],
)
def test_without_names_to_go_by_the_position_counts(saved, names, trained):
    found = read_matching(saved(names and list(names)), 3, trained and list(trained))
    assert_array_equal(found.values, ROWS)


@pytest.mark.parametrize(
    ("names", "trained", "message"),
    [
        ("cbd", "abc", "it lacks 'a'; the training table lacks 'd'"),
        ("CBA", "abc", "it lacks 'a', 'b', 'c'"),
        ("aba", "aab", "a name occurs twice"),
        (["Arc1", "Arc2", "Arc3"], ["Bow1", "Bow2", "Bow3"], "it lacks 'Bow1'"),
        ("123", "12", "has 3 columns, but the model has 2"),
        ("012", "25a", "it lacks '5', 'a'"),
        ("012", "0123", "has 3 columns, but the model has 4"),
    ],
)
def test_other_columns_are_refused(saved, names, trained, message):
    with pytest.raises(ValueError, match=rf"test\.csv.*{message}"):
        read_matching(saved(list(names)), len(trained), list(trained))


def test_the_runs_columns_are_picked_out(saved):
    found = read_matching(saved(["key1", "key2", "KEY3"]), 2, ["key3", "key1"])
    assert_array_equal(found.values, ROWS[:, [2, 0]])
    assert "left out what training did not use: column 2" in found.notes


def test_a_numbered_name_that_is_lacking_is_predicted(saved):
    columns = Columns(("V1", "V2", "V3"), (Column(),) * 3)
    assert read_dataset(saved(["V1", "V2"], [0, 1]), columns, may_lack=True).positions[2] is None


def test_a_run_of_bits_alone_takes_spins(saved, tmp_path):
    columns = read_dataset(saved(["a", "b", "c"])).columns
    pd.DataFrame(2 * ROWS - 1, columns=[*"abc"]).to_csv(tmp_path / "spins.csv", index=False)
    assert_array_equal(read_dataset(tmp_path / "spins.csv", columns).values, ROWS)
