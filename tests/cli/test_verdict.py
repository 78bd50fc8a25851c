"""`train` and `info` open with the result, and call a score held out only if it is."""

import json
from dataclasses import replace

import numpy as np
import pytest
from library.support import clustered_rows, random_model

from tempered_rbm import CD, exact_log_z, load_run, log_likelihood, train
from tempered_rbm.annealing import imputation
from tempered_rbm.cli import main
from tempered_rbm.cli.verdict import verdict
from tempered_rbm.runs.file import save_run
from tempered_rbm.runs.rounds import last_trained

ROWS, OTHERS = (clustered_rows(units=12, seed=seed) for seed in (0, 1))


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    np.save("rows.npy", ROWS)
    np.save("others.npy", OTHERS)

    def run(line):
        assert main(line.split()) == 0
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in line else out

    return run


@pytest.mark.parametrize("flags", ["", "--sampler pt"])
def test_the_held_out_scores_are_right(command, flags):
    text = command(
        f"train rows.npy -o r.h5 --validation others.npy --hidden 4 --updates 900 {flags}"
    )
    found, model = command("info r.h5 --json"), load_run("r.h5").model
    exact = log_likelihood(model, OTHERS, exact_log_z(model)).mean()
    means = (ROWS.sum(axis=0) + 1) / (len(ROWS) + 2)
    independent = np.log(np.where(OTHERS, means, 1 - means)).sum(axis=1).mean()
    scores = found["held_out_log_likelihood"], found["held_out_independent"]
    assert scores == pytest.approx((exact, independent), abs=1e-3)
    first = command("info r.h5").splitlines()[0]
    assert f"{exact:.2f} nats a held-out row, against {independent:.2f}" in first and first in text
    assert bool(found["rounds"]) == ("a first model" in text) == (not flags)


def test_the_round_on_all_rows_is_not_shown_as_held_out(command):
    run = train(ROWS, "auto", hidden=4, updates=900)
    assert last_trained(run.rounds).move == "all_rows"
    rounds = [replace(r, score=-1.23) if r.move == "all_rows" else r for r in run.rounds]
    save_run(replace(run, rounds=tuple(rounds)), "r.h5")
    text = command("info r.h5")
    assert "-1.23" not in text and "before a last round" in text


@pytest.mark.parametrize("flags", ["--sampler cd", "--sampler cd --no-check"])
def test_a_run_without_held_out_rows_claims_no_such_score(command, flags):
    text = command(f"train rows.npy -o r.h5 --hidden 4 --updates 100 {flags}")
    assert "a held-out row" not in text
    assert ("Not measured" if "check" in flags else "a training row") in text
    assert command("info r.h5 --json")["held_out_log_likelihood"] is None


def test_independent_units_are_a_result_and_no_fault(command):
    np.save("noise.npy", np.random.default_rng(0).random((100, 100)) < 0.5)
    found = command("train noise.npy -o r.h5 --effort 0.2 --json")
    assert (found["warnings"], found["advice"], found["samples_match"]) == ([], [], True)
    assert "that of independent units" in command("info r.h5")


def test_a_run_that_was_still_gaining_names_effort():
    run = replace(train(ROWS, "auto", hidden=4, updates=300, check=False), _fixed=())
    start, first = run.rounds[:2]

    def ending_with(gain):
        last = replace(first, move="long", score=first.score + gain, kept=True)
        return replace(run, rounds=(start, first, last))

    assert "higher effort, such as 3." in verdict(ending_with(1.0))["Advice"][-1]
    assert ending_with(0.001).advice == []


def test_impute_counts_its_unsure_rows_from_1(command, monkeypatch):
    for name in "_STEPS", "_ROUNDS":
        monkeypatch.setattr(imputation, name, 1)
    run = train(np.eye(200), CD(), hidden=100, updates=1, snapshots=0, check=False)
    save_run(replace(run, model=random_model(200, 100, 0.3)), "r.h5")
    np.save("gaps.npy", [[1] * 200, [1] * 50 + [np.nan] * 150])
    found = command("impute r.h5 gaps.npy -o out.npy --json")
    assert found["unsure_rows"] == [2] and found["warnings"][0].endswith("from 1, they are: 2")
