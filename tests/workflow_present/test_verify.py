"""`verify` on altered copies of what is published for the paper."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tempered_rbm import train
from workflow.datasets import synthetic
from workflow.jobs import evaluate
from workflow.jobs.choose import average
from workflow.plan.plan import Plan
from workflow.plan.selection import DEFAULT_VERIFY
from workflow.plan.study import load
from workflow.publishing import verify as whole
from workflow.publishing import verify_runs as verify
from workflow.publishing import verify_scores, verify_summaries
from workflow.publishing.published import recorded_runs
from workflow.results.files import files_of, read_table, write_table
from workflow.results.schema import RUN_TABLES
from workflow.results.summaries import Results
from workflow.studies.paper.claims import judge_claims

ROOT = Path(__file__).parents[2]
PUBLISHED = ROOT / "data" / "published"
PTEE = "confirm.ptee10.s"  # C2 rests on these runs and on those of `ten-chains`


@pytest.fixture(scope="module")
def plan():
    return Plan(load("paper"))


@pytest.fixture
def published():
    return {stem: read_table(stem, files_of(stem, PUBLISHED)) for stem in RUN_TABLES}


@pytest.fixture
def copy(tmp_path):
    for name in ("data", "figures"):
        skipped = shutil.ignore_patterns("*.h5", "*.png", "*.pdf")
        shutil.copytree(ROOT / name / "published", tmp_path / name / "published", ignore=skipped)
    return tmp_path


def failure_of(root, monkeypatch, retrained, outputs=()):
    """What the default `verify` exits with. For speed it retrains just one run of its sample."""
    pick, study = verify.pick, load("paper")
    study = replace(study, outputs=outputs, publication=replace(study.publication, sections=()))
    monkeypatch.setattr(whole, "load", lambda _: study)
    monkeypatch.setattr(
        verify, "pick", lambda *given: [c for c in pick(*given) if retrained in c[0].id][:1]
    )
    with pytest.raises(SystemExit) as failure:
        whole.main(root, "paper", count=DEFAULT_VERIFY, seed=None, cores=1)
    return str(failure.value).split("\n")


def test_likelihoods_are_scored_again_even_if_all_summaries_agree(copy, monkeypatch):
    folder = copy / "data/published"
    runs, curves = (
        read_table("runs", [folder / "followups.csv"]),
        Results.from_folder(folder).curves,
    )
    altered = runs["run"].str.startswith((PTEE, "ten-chains.ptee10.s"))
    assert altered.sum() == 850
    runs.loc[altered, ["log_likelihood", "mean_log_likelihood"]] += 0.02
    curves.loc[curves["run"].str.startswith(PTEE), "log_likelihood"] += 0.02
    write_table("runs", runs, folder / "followups.csv")
    write_table("curves", curves, folder / "curves.csv")
    assert judge_claims(Results.from_folder(folder))["C2"].verdict != "not replicated"
    (error,) = failure_of(copy, monkeypatch, PTEE)
    found, stated = re.fullmatch(
        rf"error: {PTEE}\d+: its log_likelihood is (.*), not (.*)", error
    ).groups()
    assert float(stated) - float(found) == pytest.approx(0.02, abs=1e-5)


def test_an_altered_verdict_or_drawn_number_and_an_altered_digest_are_named(copy, monkeypatch):
    def alter(name, old, new):
        text = (copy / name).read_text("utf-8")
        assert re.search(old, text)
        (copy / name).write_text(re.sub(old, new, text), "utf-8")

    alter("figures/published/claims.csv", r"(\nC2,.*?)not replicated", r"\1replicated")
    alter("figures/published/claims.tex", r"(\nC2:.*?)not replicated", r"\1replicated")
    alter("figures/published/fig1.csv", r"\n1,Path,1,-", "\n1,Path,1,")
    alter("data/published/followups.csv", rf"(\n{PTEE}(\d+),.*?)[0-9a-f]{{64}}", r"\1bad\2")
    digest, *errors = failure_of(copy, monkeypatch, PTEE, ["claims", "fig1", "table3"])
    assert re.fullmatch(
        rf"error: {PTEE}\d+: after 300000 updates its digest is \w+, not bad\d+", digest
    )
    assert [Path(error.split(": ")[1]).name for error in errors] == [
        "claims.csv",
        "claims.tex",
        "fig1.csv",
    ]
    assert errors[0].endswith("verdict in row 2 is 'replicated', not 'not replicated'")


def test_an_altered_verdict_on_a_page_is_named(copy):
    text = (ROOT / "README.md").read_text("utf-8")
    (copy / "README.md").write_text(
        text.replace("**not replicated**", "**replicated**", 1), "utf-8"
    )
    shutil.copytree(ROOT / "docs", copy / "docs")
    (page,) = whole._faults_of_pages(load("paper"), copy)
    assert page[0] == str(copy / "README.md")


def test_the_default_sample_holds_every_chosen_setting_with_many_seeds(published, plan):
    runs = published["runs"]
    chosen = {name: plan.runs[name].point_id for name in runs.query("chosen")["run"]}
    seeds = pd.Series(chosen).value_counts()
    recorded, others = recorded_runs(runs), set()
    for seed in range(5):
        sample = [
            run.id for run, stop in verify.pick(recorded, DEFAULT_VERIFY, seed, chosen) if not stop
        ]
        assert len(set(sample)) == DEFAULT_VERIFY
        assert set(seeds.index[seeds > 20]) <= set(map(chosen.get, sample))
        others |= set(sample) - set(chosen)
    assert others


def test_summaries_that_disagree_are_named(published, plan):
    runs, curves = published["runs"].set_index("run", drop=False), published["curves"]
    changes = {
        f"{PTEE}100": ("log_likelihood", -1.5, "its log_likelihood is -1.5, but"),
        f"{PTEE}101": ("mean_log_likelihood", -1.5, "its mean_log_likelihood is -1.5, but"),
        f"{PTEE}102": ("chosen", False, "it has chosen False"),
        f"{PTEE}103": ("learning_rate", 0.001, "not those that win in toy-0.001"),
        f"{PTEE}104": ("seed", 7, "or seed is not the study's"),
        f"{PTEE}105": ("verify_at", 10, "it has a verify_at"),
        "mnist.pt10.s0": ("test_log_likelihood", -90, "by curves.csv"),
        "toy-0.1.pt10-lr1e-05.s0": ("chosen", True, "it has chosen True"),
        "readings.all-pairs-pt10.s200": ("log_likelihood", -1.5, "model of readings.default-pt10"),
    }
    for name, (column, value, _) in changes.items():
        assert name in runs.index
        runs.loc[name, column] = value
    expected = {name: reason for name, (*_, reason) in changes.items()}
    expected |= {
        "toy-0.1.cd10-lr0.01.s0": "curves.csv lacks it",
        "mnist.pt10.s1": "neither published",
    }
    published["runs"] = runs.drop("mnist.pt10.s1").reset_index(drop=True)
    published["curves"] = curves[curves["run"] != "toy-0.1.cd10-lr0.01.s0"]
    faults = dict(verify_summaries.against_plan(published, plan, PUBLISHED))
    faults |= dict(verify_summaries.among_themselves(published, plan))
    assert faults.keys() == expected.keys()
    assert [name for name in faults if expected[name] not in faults[name]] == []


@pytest.fixture(scope="module")
def annealed():
    """A run, its rows as AIS scored them, and a function from such rows to their faults."""

    plan = Plan(load(str(ROOT / "tests/workflow_pipeline/tiny.yaml")))
    planned, evaluation = plan.runs["fresh.ptee3.s7"], plan.study.experiments["fresh"].evaluation
    data = synthetic.toy(0.01, 200, seed=0)
    run = train(data, "cd", hidden=4, updates=600, snapshots=2, check=False)
    # Under another id AIS has other random numbers, as it may have on another machine.
    other = replace(planned, seed=8)
    curve, row = evaluate.likelihoods(run, other, {"train": evaluate.Rows(data)}, dict(evaluation))
    assert row["mean_log_likelihood"] == pytest.approx(average(curve))

    def faults(**shifts):
        rows = {"runs": pd.DataFrame([row | {key: row[key] + shifts[key] for key in shifts}])}
        rows["curves"] = pd.DataFrame(curve)
        return list(verify_scores.of_run(planned, dict(evaluation), rows, run, {"train": data}))

    return faults


def test_ais_may_vary_within_its_error_but_a_likelihood_is_exact_given_log_z(annealed):
    assert annealed() == []
    (fault,) = annealed(log_likelihood=0.001)
    assert fault.endswith("by its model and log_z")
    assert any("its log_z" in fault for fault in annealed(log_likelihood=1, log_z=-1))
    assert annealed(log_likelihood=np.nan)


def test_a_run_called_diverged_must_diverge_again(published, plan):
    (run,) = recorded_runs(published["runs"].query("run == 'confirm.cd10.s100'"))
    run, point = replace(run, diverged=True), plan.runs[run.id].point
    assert "trains to the end" in verify.retrain(run, None, plan.study, point)


def test_a_study_whose_data_are_absent_is_checked_as_far_as_it_can_be(
    monkeypatch, tmp_path, capsys
):
    monkeypatch.setattr(verify.fetch, "LOCAL", tmp_path)
    verify.main(PUBLISHED / "benchmarks", study="benchmarks", count=1, seed=0, cores=1)
    said = capsys.readouterr().out
    assert re.search(r"\d+ of them could not be retrained", said)
    assert re.findall("same: (.*)", said) == ["best.pcd3.s0 (first 1000 updates)"]
