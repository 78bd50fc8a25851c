"""The flags that validate, regularise and continue a run, and the command impute."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from tempered_rbm import PCD, impute, load_run, train
from tempered_rbm.cli import main

ROWS = pd.DataFrame([[1, 1, 0, 0, 1], [1, 1, 1, 0, 0], [1, 0, 0, 0, 0]] * 4, columns=list("abcde"))
SMALL = {"hidden": 3, "updates": 300, "batch_size": 4}
FIRST = "train rows.csv -o first.h5 --sampler pcd --steps 2 --hidden 3 --updates 300 --batch-size 4"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    ROWS.to_csv("rows.csv", index=False)
    ROWS.iloc[:, ::-1].to_csv("reversed.csv", index=False)

    def fields(line):
        assert main([*line.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return fields


def test_the_optimiser_s_flags_are_the_library_s(command):
    fields = command(f"{FIRST} --optimizer adam --weight-decay 0.01 --l1 1e-3")
    options = {"optimizer": "adam", "weight_decay": 0.01, "l1": 1e-3, "check": False}
    assert fields["digest"] == train(ROWS, PCD(2), **SMALL, **options).digest
    assert fields["learning_rate"] == 0.003


def test_validation_rows_are_matched_by_name_and_shown(command, capsys):
    fields = command(f"{FIRST} --validation reversed.csv")
    best = max(score["log_likelihood"] for score in fields["validation"])
    assert best == pytest.approx(command("evaluate first.h5 rows.csv")["log_likelihood"])
    main(["info", "first.h5"])
    assert f"at update {fields['best_update']}: the model that is kept" in capsys.readouterr().out


def test_init_carries_on_with_the_run_s_sampler_and_columns(command):
    command(f"{FIRST} --centred")
    more = command("train reversed.csv -o more.h5 --init first.h5 --updates 50")
    expected = train(ROWS, PCD(2), init=load_run("first.h5"), updates=50, check=False)
    assert (more["digest"], more["centred"]) == (expected.digest, True)
    other = command("train rows.csv -o other.h5 --init first.h5 --updates 50 --sampler pt")
    assert (other["sampler"], other["hidden"], other["centred"]) == ("pt", 3, False)


def test_impute_fills_gaps_under_their_own_names(command, tmp_path):
    command(FIRST)
    (tmp_path / "gaps.csv").write_text("e,d,c,b,a\n,0,?,1,1\nNA,0,1,0.5,\n")
    fields = command("impute first.h5 gaps.csv -o filled.csv")
    filled = pd.read_csv("filled.csv")[list("abcde")].to_numpy()
    assert_allclose(filled[:1], impute(load_run("first.h5"), [[1, 1, np.nan, 0, np.nan]]), 1e-6)
    assert filled[1, 1:4].tolist() == [0.5, 1, 0] and fields["gaps"] == 4


def test_auto_holds_out_rows_unless_told_not_to(command, capsys):
    np.save("many.npy", np.random.default_rng(0).random((600, 1)) < np.linspace(0, 1, 8))
    line = "train many.npy --hidden 3 --updates 50 --no-check"
    command(f"{line} -o all.h5 --no-validation")
    assert load_run("all.h5").settings.held_out == 0
    command(f"{line} -o some.h5")
    main(["info", "some.h5"])
    assert "100 of the data's rows, which it did not train on" in capsys.readouterr().out
