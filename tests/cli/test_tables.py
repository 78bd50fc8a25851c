"""Results are in the user's terms: their names, ids, levels and order."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from tempered_rbm import exact_log_z, load_run, log_likelihood
from tempered_rbm.cli import main

QUICK = "--sampler pcd --steps 2 --hidden 4 --updates 1500 --no-check"
KIND = np.arange(90) % 3
PETS = pd.DataFrame(
    {
        "owner": [f"secret{number}" for number in range(90)],
        "pet": np.array(["cat", "dog", "=fish"])[KIND],
        "rooms": np.array([2, 5, 1])[KIND],
        "walks": np.array(["no", "yes", "no"])[KIND],
        "tank": 1 * (KIND == 2),
        "land": "here",
    }
)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pets")
    PETS.mask(np.eye(90, 6, -3, bool) & (PETS.columns != "owner")).to_csv(
        folder / "t.csv", index=False
    )
    assert main(f"train {folder}/t.csv -o {folder}/r.h5 {QUICK}".split()) == 0
    return (folder / "r.h5").read_bytes()


@pytest.fixture
def result(trained, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("r.h5").write_bytes(trained)

    def run(line):
        capsys.readouterr()
        assert main([*line.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_the_run_file_keeps_the_columns_and_no_id(trained, result):
    columns = load_run("r.h5").columns
    assert (columns.names, columns.ids) == (tuple(PETS.columns[1:]), ("owner",))
    assert columns.levels[:2] == (("=fish", "cat", "dog"), (1, 2, 5))
    assert b"secret" not in trained


def test_impute_gives_the_table_back(result):
    Path("gaps.csv").write_text(
        "walks,tank,age,rooms,owner,pet,land\n,,31.50,5,007,DOG,\nno,1,,?,x,,here\n"
    )
    assert result("impute r.h5 gaps.csv -o out.csv")["gaps"] == 5
    header, first, second = (line.split(",") for line in Path("out.csv").read_text().splitlines())
    assert header == ["walks", "tank", "age", "rooms", "owner", "pet", "land"]
    assert 0 < float(first.pop(1)) < 0.1
    assert first == ["yes", "31.50", "5", "007", "DOG", "here"]
    assert second == ["no", "1", "", "1", "x", "'=fish", "here"]
    assert result("evaluate r.h5 out.csv")["warnings"] == []  # the apostrophe makes no new level

    result("impute r.h5 gaps.csv -o out.csv --probabilities")
    chances = pd.read_csv("out.csv")
    assert [*chances][:3] == ["walks=no", "walks=yes", "tank"]
    assert_allclose(chances.filter(like="pet=").sum(axis=1), 1, atol=1e-6)
    assert chances["rooms=5"][0] == 1 and 0.8 < chances["rooms=1"][1] < 1


def test_a_sheet_s_blank_rows_stay_in_line(result):
    PETS[:4].mask(np.tile(np.arange(4)[:, None] == 2, 6)).to_excel("gaps.xlsx", index=False)
    result("impute r.h5 gaps.xlsx -o out.csv")
    assert pd.read_csv("out.csv").owner.fillna("").tolist() == ["secret0", "secret1", "", "secret3"]


@pytest.mark.parametrize(
    "text",
    ["Wave 2\n\na,b,c\n1,,0\n0,1,1\n", "a,b,c\n-,-,-\n1,,0\n0,1,1\n",
     "a,b,c\ncm,kg,s\n1,,0\n0,1,1\n", "a,b,c,\n1,,0,\n0,1,1,\n", "1,,0,\n0,1,1,\n",
     "a,b,c\n1,n/a,0\n0,1,1\n"],
)  # fmt: skip
def test_impute_reads_the_forms_that_train_reads(result, text):
    Path("bits.csv").write_text("a,b,c\n1,0,0\n0,1,1\n")
    result("train bits.csv -o bits.h5 --sampler cd --updates 5 --no-check")
    Path("gaps.csv").write_text(text)
    result("impute bits.h5 gaps.csv -o out.npy")
    assert_allclose(np.load("out.npy"), [[1, 0.5, 0], [0, 1, 1]], atol=0.2)


def test_samples_have_the_header_and_the_levels(result):
    result("sample r.h5 -o out.csv -n 200 --burn-in 50")
    drawn = pd.read_csv("out.csv").replace("'=fish", "=fish")
    assert [*drawn] == [*PETS][1:]
    assert all({*drawn[name]} == {*PETS[name]} for name in drawn)
    result("sample r.h5 -o out.csv -n 200 --burn-in 50 --given pet=Dog --given tank=0")
    drawn = pd.read_csv("out.csv")
    assert {*drawn.pet} == {"dog"} and (drawn.rooms == 5).mean() > 0.8


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("pet=newt", "'cat', 'dog', not 'newt'"),
        ("pest=cat", "'pest' is not"),
        ("pet", "NAME=VALUE"),
    ],
)
def test_a_wrong_condition_is_refused(result, refusal, given, message):
    assert message in refusal(f"sample r.h5 -o out.csv --given {given}")


def test_each_row_s_score_and_features_come_with_its_id(result, refusal):
    test = PETS[:6].mask(np.eye(6, 6, 1, bool))
    test.iloc[:, ::-1].to_csv("test.csv", index=False)
    mean = result("evaluate r.h5 test.csv --per-row scores.csv")["log_likelihood"]
    scores, run = pd.read_csv("scores.csv"), load_run("r.h5")
    assert [*scores] == ["owner", "log_likelihood", "gaps", "unseen"] and scores.owner.equals(
        test.owner
    )
    assert_allclose(scores.log_likelihood, log_likelihood(run, test, exact_log_z(run)))
    assert mean == pytest.approx(scores.log_likelihood.mean())
    result("transform r.h5 test.csv -o features.csv")
    features = pd.read_csv("features.csv", index_col="owner")
    assert_allclose(features.loc[test.owner], run.model.hidden_probabilities(test), rtol=1e-6)
    Path("t.csv").write_text("changed")
    assert "training data" in refusal("evaluate r.h5 test.csv --per-row t.csv")


def test_counts_are_copies_and_are_remembered(result):
    few = PETS[:3].assign(n=[3, 1, 2])
    few.to_csv("few.csv", index=False)
    PETS.iloc[[0, 0, 0, 1, 2, 2], 1:].to_csv("copies.csv", index=False)
    first = result(f"train few.csv -o a.h5 {QUICK} --batch-size 2 --counts n --categorical pet")
    assert result(f"train copies.csv -o b.h5 {QUICK} --batch-size 2")["digest"] == first["digest"]
    assert result("train few.csv -o a.h5 --no-check")["digest"] == first["digest"]
    scores = [result(f"evaluate a.h5 {name}.csv")["log_likelihood"] for name in ("few", "copies")]
    assert scores[0] == pytest.approx(scores[1])


def test_training_again_with_other_levels_is_refused(result, refusal):
    PETS.to_csv("t.csv", index=False)
    result("train t.csv -o a.h5 --sampler cd --updates 5 --no-check")
    PETS.replace("dog", "dingo").to_csv("t.csv", index=False)
    assert "other levels" in refusal("train t.csv -o a.h5")


def test_one_hot_bits_are_sampled_as_one_answer(result):
    answers = np.hstack([np.eye(3)[KIND], np.eye(4)[np.arange(90) % 4]])
    np.savetxt("bits.csv", answers, "%d", ",")
    result("train bits.csv -o a.h5 --updates 200 --no-check")
    result("sample a.h5 -o out.csv --burn-in 20")
    assert (np.add.reduceat(np.loadtxt("out.csv", delimiter=","), [0, 3], axis=1) == 1).all()


def test_a_validation_file_may_mention_more_features(result):
    Path("t.svm").write_text("1 1:1 2:1\n0 2:1\n1 1:1\n")
    Path("v.svm").write_text("1 1:1 3:1\n0 2:1\n")
    assert (
        result("train t.svm --validation v.svm -o a.h5 --sampler cd --updates 10")["visible"] == 2
    )


def test_a_sampled_alignment_is_written_as_fasta(result, refusal):
    Path("t.fasta").write_text(">a\nMK-A\n>b\nMRLA\n>c\nMKIG\n")
    assert "80% identity" in result(f"train t.fasta -o a.h5 {QUICK}")["notes"][-1]
    result("sample a.h5 -o out.fasta -n 5 --burn-in 20 --given 3=-")
    lines = Path("out.fasta").read_text().split()
    assert lines[::2] == [f">sample_{number}" for number in range(1, 6)]
    assert {*lines[1::2]} <= {"MK-A", "MR-A", "MK-G", "MR-G"}
    assert "single letter" in refusal("sample r.h5 -o out.fasta")


def test_a_transposed_table_is_filled_as_it_lies(result):
    Path("t.tsv").write_text("Gene\tE1\tE2\tE3\nlacZ\t1\t0\t0\nrecA\t1\t1\t0\n")
    result("train t.tsv --transpose -o a.h5 --sampler cd --updates 5 --no-check")
    Path("gaps.tsv").write_text("Gene\tE8\tE9\nrecA\t1\t\nlacZ\t1\t0\n")
    result("impute a.h5 gaps.tsv -o out.csv")
    filled = pd.read_csv("out.csv", index_col="Gene")
    assert filled.E8.to_dict() == {"recA": 1, "lacZ": 1} and 0 < filled.E9["recA"] < 1
    result("evaluate a.h5 gaps.tsv --per-row scores.csv")
    assert pd.read_csv("scores.csv").id.tolist() == ["E8", "E9"]


def test_the_report_scores_a_table_with_gaps(result):
    PETS.mask(np.eye(90, 6, 1, bool)).to_csv("test.csv", index=False)
    found = result("report r.h5 test.csv -o report.html")
    assert found["log_likelihood"] == pytest.approx(
        result("evaluate r.h5 test.csv")["log_likelihood"]
    )
    assert found["independent"]["log_likelihood"] == pytest.approx(-3.45, abs=0.1)
    assert "secret" not in Path("report.html").read_text()
