"""A run remembers how its file was read, and what its columns were called."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from tempered_rbm.cli import main

QUICK = "--sampler pcd --hidden 2 --updates 200 --no-check"
ROWS = np.array([1, *range(2, 16), *range(2, 7)])[:, None] >> np.arange(4) & 1  # none is the first
LABELLED = np.column_stack([np.arange(20) % 5, ROWS])


@pytest.fixture
def result(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(line):
        assert main([*line.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def save(name, rows, header=""):
    np.savetxt(name, rows, "%d", ",", header=header, comments="")


def score(result, arguments):
    fields = result(f"evaluate r.h5 {arguments}")
    return fields["rows"], fields["log_likelihood"]


@pytest.mark.parametrize("flag", ["--skip-lines 1", "--header"])
def test_the_training_file_gives_the_same_rows_to_every_command(result, flag):
    save("t.csv", ROWS)
    first = result(f"train t.csv -o r.h5 {QUICK} {flag}")
    assert first["rows"] == 19
    assert f"{flag}, as in training" in result("evaluate r.h5 t.csv")["notes"]
    for line in (
        "evaluate r.h5 t.csv",
        "transform r.h5 t.csv -o out.npy",
        "impute r.h5 t.csv -o out.npy",
        "train t.csv --init r.h5 -o more.h5 --updates 5 --no-check",
        "evaluate more.h5 t.csv",
    ):
        assert result(line)["rows"] == 19
    assert result("train t.csv -o r.h5 --no-check")["digest"] == first["digest"]
    assert score(result, "t.csv --skip-lines 0 --no-header")[0] == 20
    np.save("all.npy", ROWS)
    assert score(result, "all.npy")[0] == 20  # a file of another kind


def test_a_pipe_is_read_in_the_same_way(result):
    save("t.csv", LABELLED)
    result(f"train t.csv -o r.h5 {QUICK} --drop-columns 1 --skip-lines 2")
    save("bare.csv", ROWS)
    reader, writer = os.pipe()
    os.write(writer, Path("bare.csv").read_bytes())
    os.close(writer)
    assert score(result, f"/dev/fd/{reader}") == score(result, "t.csv")
    os.close(reader)


@pytest.mark.parametrize("column", ["1", "label"])
def test_a_later_file_need_not_have_the_title_or_the_label(result, column):
    save("t.csv", LABELLED, "A survey\nlabel,a,b,c,d")
    result(f"train t.csv -o r.h5 {QUICK} --skip-lines 1 --drop-columns {column}")
    save("unlabelled.csv", ROWS[:, ::-1], "A survey\nd,c,b,a")
    save("bare.csv", ROWS[:, ::-1], "d,c,b,a")
    assert score(result, "t.csv") == score(result, "unlabelled.csv") == score(result, "bare.csv")


def test_the_array_and_the_draws_are_remembered(result):
    np.savez("t.npz", first=ROWS * 200, second=ROWS[:7])
    first = result(f"train t.npz -o r.h5 {QUICK} --key first --binarize sample --seed 4")
    assert score(result, "t.npz")[0] == 20 and score(result, "t.npz --key second")[0] == 7
    assert result("train t.npz -o r.h5 --no-check")["digest"] == first["digest"]


@pytest.mark.parametrize("header", ["b,a,c,d", "a,b,c,e"])
def test_training_again_with_other_column_names_is_refused(result, refusal, header):
    save("t.csv", ROWS, "a,b,c,d")
    result(f"train t.csv -o r.h5 {QUICK}")
    save("t.csv", ROWS, header)
    assert "other column names" in refusal(f"train t.csv -o r.h5 {QUICK}")
