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
from tempered_rbm.tables.reading import read_dataset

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


def test_categorical_and_counts():
    table = pd.DataFrame({"dose": [0.5, 20, 300], "well": [0, 1, 1], "n": [2, 1, 1]})
    assert train(table, **QUICK, counts="n").columns.ids == ("dose",)  # too few for a bin
    how = QUICK | {"categorical": ["dose"]}
    named = train(table, **how, counts="n")
    assert named.columns.levels == ((0.5, 20, 300), ())
    rows = table[["dose", "well"]]
    assert train(rows, **how, counts=table.n[::-1]).digest == named.digest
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


BRIEF = {"sampler": PCD(1), "hidden": 2, "updates": 2, "check": False}
TYPED = pd.DataFrame(
    {
        10: pd.Categorical.from_codes(KIND, ["low", "mid", "high", "top"], ordered=True),
        20: np.array([b"a", b"b", b"\xff"], object)[KIND],
        30: pd.arrays.SparseArray(KIND > 0),
        40: pd.qcut(np.arange(60), 3),
        50: pd.array(np.array(["007", "7", "1.0"])[KIND], "string"),
        60: pd.array(KIND == 1, "boolean"),
        70: (np.arange(60) * 7 % 61).astype(np.int32),
        80: np.linspace(-3, 3, 60, dtype=np.float32),
        90: (KIND % 2).astype(np.int8),
        95: pd.to_datetime(KIND, unit="D", utc=True),
        99: pd.array(KIND + 1, "Int64"),
    }
)


@pytest.mark.parametrize(
    "names",
    [TYPED.columns, pd.MultiIndex.from_product([["a"], range(11)]), [f" q{n} " for n in range(11)]],
)
def test_results_have_the_names_and_the_dtypes_that_went_in(names, tmp_path):
    table = TYPED.set_axis(names, axis=1)
    train(table, **BRIEF, path=tmp_path / "run.h5")
    run = load_run(tmp_path / "run.h5")
    drawn = sample(run, PCD(1), 200, burn_in=2)
    assert drawn.columns.equals(table.columns) and drawn.dtypes.equals(table.dtypes)
    assert all({*drawn.iloc[:, at]} == {*table.iloc[:, at]} for at in (1, 2, 3, 4, 5, 8, 9, 10))
    pd.testing.assert_frame_equal(impute(run, table), table)
    gaps = table.copy()
    gaps.iloc[0, [0, 1, 3, 4, 5, 7, 9, 10]] = None
    filled = impute(run, gaps)
    assert filled.dtypes.equals(table.dtypes) and filled.notna().all(axis=None)
    pd.testing.assert_frame_equal(filled[1:], table[1:])
    assert (
        impute(run, table.iloc[:, :5])
        .dtypes.iloc[[5, 6, 7, 9]]
        .equals(table.dtypes.iloc[[5, 6, 7, 9]])
    )


def test_strings_are_levels_as_they_are_written():
    table = DAYS.assign(zone=np.array(["NA", "EU", "?"])[KIND])
    with pytest.warns(UserWarning, match=r"gaps=\['\?', 'NA'\]"):
        assert train(table, **BRIEF).columns.levels[-1] == ("?", "EU", "NA")
    with pytest.warns(UserWarning, match="'NA'"):
        run = train(table, **BRIEF, gaps=["?"])
    assert {*impute(run, table).zone} == {"EU", "NA"}


def test_python_has_the_notes_of_the_command_line(tmp_path):
    table = DAYS.assign(hat=np.where(KIND, "x", None), cap=np.where(KIND < 2, "x", None))
    table.to_csv(tmp_path / "t.csv", index=False)
    with pytest.warns(UserWarning, match="columns 5,6 for ticked boxes"):
        run = train(read_table(tmp_path / "t.csv"), **BRIEF)
    assert run.columns.notes == read_dataset(tmp_path / "t.csv").columns.notes
    assert "ticked boxes" in str(run.columns)
    assert sample(run, PCD(1), 99, burn_in=2, given={"wind": 2}).hat.isna().any()


def test_a_file_s_ids_are_known_by_name_and_not_by_position(tmp_path):
    rows = "".join(
        f"f p{n} 0 0 1 -9 {' '.join(str((n + k) % 3) for k in range(8))}\n" for n in range(30)
    )
    (tmp_path / "t.raw").write_text("FID IID PAT MAT SEX PHENOTYPE a b c d e f g h\n" + rows)
    table = read_table(tmp_path / "t.raw")
    for part in table, table.iloc[:, 6:], table.iloc[:, ::-1]:
        assert sorted(train(part, **BRIEF).columns.names) == [*"abcdefgh"]
