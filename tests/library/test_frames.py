"""Every function matches a DataFrame by name, and gives one back."""

import json
import shutil
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tempered_rbm import (
    PCD,
    RBM,
    ais,
    impute,
    load_run,
    log_likelihood,
    read_table,
    reverse_ais,
    sample,
    train,
    transform,
)

KIND = np.arange(60) % 3
DAYS = pd.DataFrame(
    {
        "sky": pd.Categorical(np.array(["blue", "grey", "black"])[KIND]),
        "wind": np.array([1, 2, 6])[KIND],
        "coat": KIND > 0,
        "rain": 1 * (KIND == 2),
    },
    index=[f"day {number}" for number in range(60)],
)
QUICK = {"sampler": PCD(2), "hidden": 4, "updates": 1500, "learning_rate": 0.2, "check": False}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    path = tmp_path_factory.mktemp("frames") / "run.h5"
    train(DAYS, **QUICK, path=path)
    return load_run(path)


@pytest.mark.parametrize(
    "function",
    [
        lambda run, rows: log_likelihood(run, rows, 0),
        lambda run, rows: log_likelihood(run.model, rows, 0),
        lambda run, rows: run.model.free_energy(rows),
        transform,
        lambda run, rows: ais(run, rows, runs=4, steps=20).log_z,
        lambda run, rows: reverse_ais(run, rows, runs=4, steps=20).log_z,
        lambda run, rows: train(rows, init=run, updates=5, check=False).model.weights,
        lambda run, rows: train(DAYS, **QUICK, validation=rows).validation[-1].log_likelihood,
    ],
)
def test_the_order_of_the_columns_does_not_count(run, function):
    assert_array_equal(function(run, DAYS.iloc[:, ::-1].assign(more=3.5)), function(run, DAYS))
    with pytest.raises(ValueError, match="it lacks 'wind'"):
        function(run, DAYS.rename(columns={"wind": "gust"}))


@pytest.mark.parametrize("nullable", [False, True])
def test_impute_fills_the_frame_as_it_is(run, nullable):
    gaps = DAYS[:3].astype({"coat": object}).mask(np.eye(3, 4, dtype=bool)).iloc[:, ::-1]
    gaps = gaps.assign(rain=[0, 0, None])
    filled = impute(run, gaps.convert_dtypes() if nullable else gaps)
    assert filled.index.equals(gaps.index) and filled.columns.equals(gaps.columns)
    assert filled.drop(columns="rain").to_dict() == DAYS[:3].drop(columns="rain").to_dict()
    assert filled.sky.dtype == "category"
    assert_allclose(filled.rain, [0, 0, 1], atol=0.15)
    assert 0.8 < impute(run, gaps, probabilities=True)["sky=blue"].iloc[0] < 1


@pytest.mark.parametrize("given", [{"wind": 6}, pd.Series({"wind": 6, "sky": None})])
def test_samples_are_rows_of_the_table(run, given):
    drawn = sample(run, PCD(1), 50, burn_in=50, given=given)
    assert [*drawn] == [*DAYS] and drawn.coat.dtype == bool and {*drawn.wind} == {6}
    assert (drawn.sky == "black").mean() > 0.8
    assert log_likelihood(run, drawn, 0).index.equals(drawn.index)


def test_an_array_still_holds_units_and_gives_an_array(run):
    units = [[0, 1, 0, 1, 0, 0, 0, 0]]
    assert log_likelihood(run, units, 0) == log_likelihood(run, DAYS[:1], 0).to_numpy()
    assert isinstance(sample(train(units, PCD(1), updates=1, check=False), PCD(1), 1), np.ndarray)


def test_categorical_and_weights():
    table = pd.DataFrame({"dose": [0.5, 20, 300], "well": [0, 1, 1], "n": [2, 1, 1]})
    with pytest.raises(ValueError, match=r"categorical=\['dose'\]"):
        train(table, **QUICK, weights="n")
    how = QUICK | {"categorical": ["dose"]}
    named = train(table, **how, weights="n")
    assert named.columns.levels == ((0.5, 20, 300), ())
    rows = table[["dose", "well"]]
    assert train(rows, **how, weights=table.n[::-1]).digest == named.digest
    assert train(rows.iloc[[0, 0, 1, 2]], **how).digest == named.digest


def test_a_file_gives_the_run_of_its_frame(run, tmp_path):
    DAYS.to_csv(tmp_path / "days.csv")
    assert train(read_table(tmp_path / "days.csv"), **QUICK).digest == run.digest


def test_a_run_of_version_2_keeps_its_names(tmp_path):
    path = shutil.copy(Path(__file__).parents[1] / "fixtures/format-2.h5", tmp_path)
    names = [f"q{unit}" for unit in range(load_run(path).model.visible)]
    with h5py.File(path, "r+") as file:
        file.attrs["metadata"] = json.dumps({"command_line": {"columns": names}})
    assert [*sample(load_run(path), PCD(1), 1, burn_in=1)] == names


def test_one_hot_bits_may_have_gaps_in_a_part_of_their_group():
    random = np.random.default_rng(0)
    model = RBM(random.normal(size=(5, 3)), random.normal(size=5), np.zeros(3), widths=[4, 1])
    states = np.column_stack([np.eye(4).repeat(2, axis=0), [0, 1] * 4])
    chances = np.exp(log_likelihood(model, states, 0))
    gap = np.nan
    rows = np.array([[gap, 0, gap, gap, gap], [gap, 1, gap, 0, gap], [0, gap, 0, 0, gap]])
    fitting = ((states == rows[:, None]) | np.isnan(rows[:, None])).all(axis=2) * chances
    exact = fitting @ states / fitting.sum(axis=1, keepdims=True)
    assert_allclose(impute(model, pd.DataFrame(rows)), exact, atol=1e-6)
    assert_allclose(log_likelihood(model, rows[1:], 0), np.log(fitting[1:].sum(axis=1)))
    drawn = sample(model, PCD(1), 4000, burn_in=20, given=rows[0])
    assert_allclose(drawn.mean(axis=0), exact[0], atol=0.03)
    with pytest.raises(ValueError, match="one_hot=False"):
        impute(model, [[1, 1, gap, gap, 0]])


@pytest.mark.parametrize(
    "cells", [pd.qcut(KIND, 2), pd.to_datetime(KIND, unit="D"), np.array(["1", "2", "3"])[KIND]]
)
def test_a_gap_is_filled_with_a_cell_of_its_column_s_type(cells):
    table = DAYS.assign(more=cells)
    gaps = table.assign(more=table.more.shift(3))
    assert impute(train(table, **QUICK), gaps).more.equals(table.more)


def test_a_file_s_frame_has_numbers_and_gaps_as_pandas_has_them(tmp_path):
    (tmp_path / "t.csv").write_text("zip;pay;pet\n02139;1250,5;?\n10001;NA;cat\n02139;900;cat\n")
    table = read_table(tmp_path / "t.csv")
    assert table.zip.tolist() == ["02139", "10001", "02139"]
    assert_array_equal(table.pay, [1250.5, np.nan, 900])
    assert table.pet.isna().tolist() == [True, False, False]
