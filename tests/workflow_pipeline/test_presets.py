"""Presets and the check in a study, from its file to its published rows."""

import json

import pandas as pd
import pytest
import yaml
from workflow_pipeline.steps import make_dataset, train_all

from tempered_rbm import load_run, train
from tempered_rbm.runs.options import OPTIONS, Option
from workflow.datasets.kinds import clusters
from workflow.errors import StudyError
from workflow.jobs import evaluate, measure
from workflow.plan.plan import Plan
from workflow.plan.study import load
from workflow.publishing import publish
from workflow.publishing import verify_runs as verify
from workflow.publishing.published import mismatch_with_plan, recorded_runs
from workflow.results.files import read_table

SEED = min(range(100), key=lambda seed: clusters.design({"seed": seed}).columns)
SHORT = {"updates": 30, "check": False}
VARIANTS = [
    {"name": "open", "sampler": "auto"},
    {"name": "short", "sampler": "auto", "chains": 3, **SHORT},
    {"name": "rings", "sampler": "ptee", "preset": "auto", "chains": 3, "rings": 2, **SHORT},
    {"name": "untrained", "sampler": "pt", "updates": 1, "learning_rate": 0.01},
]


def planned(folder, variants=VARIANTS):
    experiment = {"settings": {"dataset": "set", "hidden": 3, "batch_size": 2}, "seeds": [4]}
    content = {
        "datasets": {"set": {"kind": "clusters", "seed": SEED}},
        "experiments": {"e": experiment | {"variants": variants, "job_per": "seed"}},
    }
    (folder / "presets.yaml").write_text(yaml.safe_dump(content))
    return Plan(load(str(folder / "presets.yaml")))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("presets")
    for name in ("datasets", "evaluations/e", "parts/set"):
        (folder / name).mkdir(parents=True)
    study, dataset = planned(folder).study, folder / "datasets/set.h5"
    make_dataset(dataset, study.datasets["set"], folder / "parts/set")
    train_all(planned(folder), folder, dataset.parent)
    scores = folder / "evaluations/e/s4.h5"
    evaluate.main(
        scores, dataset.parent, folder / "runs", evaluation=study.experiments["e"].evaluation
    )
    publish.main(folder, folder / "published", study=str(folder / "presets.yaml"))
    return folder


@pytest.fixture(scope="module")
def runs(folder):
    return read_table("runs", [folder / "published/runs.csv"]).set_index("variant", drop=False)


def test_a_preset_gives_the_librarys_bits_and_its_choices_are_recorded(folder, runs):
    data = clusters.generate({"seed": SEED})[0]["train"]
    sizes = {"hidden": 3, "batch_size": 2, "seed": 4, "check": False}
    auto, row = train(data, "auto", **sizes), runs.loc["open"]
    assert row["digest"] == auto.digest
    assert (row["updates"], row["learning_rate"]) == (auto.updates, auto.settings.learning_rate)
    assert json.loads(row["preset_choices"])["start"] == auto.settings.start
    curve = pd.read_csv(folder / "published/curves.csv").query("run == @row.run")
    assert curve["update"].tolist() == [each.update for each in auto.snapshots if each.update]

    for name, sampler, options in ("short", "auto", {}), ("rings", "ptee", {"rings": 2}):
        how = {"preset": "auto", "updates": 30, "sampler_options": {"chains": 3} | options}
        assert runs.loc[name, "digest"] == train(data, sampler, **how, **sizes).digest
        assert runs.loc[name, "chains"] == 3


def test_verify_lets_the_preset_choose_again(folder, runs):
    plan = planned(folder)
    for run in recorded_runs(runs.drop("untrained")):
        assert run.settings.keys() == plan.runs[run.id].point.settings.keys()
        assert mismatch_with_plan(run, plan) is None
    (run,) = recorded_runs(runs.loc[["rings"]])
    assert verify.retrain(run, None, plan.study, plan.runs[run.id].point) is None


def test_the_checks_findings_are_kept_and_switching_it_off_changes_no_run(runs, tmp_path):
    assert "no better than independent units" in runs.loc["untrained", "check"]
    assert runs["check"].isna().tolist() == [False, True, True, False]
    unchecked = planned(tmp_path, [variant | {"check": False} for variant in VARIANTS])
    assert [mismatch_with_plan(run, unchecked) for run in recorded_runs(runs)] == [None] * 4


def test_a_job_that_is_run_again_checks_again_without_training(folder, runs):
    file = folder / "runs" / f"{runs.loc['untrained', 'run']}.h5"
    before = load_run(file)
    train_all(planned(folder), folder, folder / "datasets")
    after = load_run(file)
    assert (after.seconds, after.advice) == (before.seconds, before.advice)
    assert runs.loc["untrained", "check"].startswith(after.advice[0])
    kept = [load_run(path) for path in folder.glob("checkpoints/**/*.h5")]
    (checkpoint,) = [run for run in kept if run.digest == after.digest]
    assert after.advice[0] not in checkpoint.advice


def test_an_option_that_the_library_declares_is_a_setting(tmp_path, monkeypatch):
    monkeypatch.setitem(OPTIONS, "zeal", Option("zeal", float, 1.0, "a new one", lowest=0))
    (run,) = planned(tmp_path, [{"sampler": "auto", "zeal": 2}]).runs.values()
    assert run.point.settings["zeal"] == 2
    with pytest.raises(StudyError, match="experiments/e: zeal must be"):
        planned(tmp_path, [{"sampler": "auto", "grid": {"zeal": [2, -1]}}])


def test_the_measurements_agree_with_the_evaluation(folder, runs):
    def measured(table, **options):
        path, options = folder / f"{table}.csv", options | {"experiments": ["e"], "samples": 200}
        measure.main(
            path,
            folder / "datasets",
            folder / "runs",
            table=table,
            options=options,
            study_folder="",
        )
        return read_table(table, [path])

    rows = measured("recovery", ais_steps=50, sampled=["untrained"])
    best = clusters.generate({"seed": SEED})[1]
    assert list(rows["shortfall"]) == pytest.approx(list(best - runs["log_likelihood"]), abs=1e-3)
    assert rows["ais_error"].abs().max() < 0.3
    assert rows["sample_error"].notna().tolist() == [False, False, False, True]
    rows = measured("populations", clusters=2)
    for row in rows.itertuples():
        data, model = (float(text.split()[0]) for text in (row.data_shares, row.model_shares))
        assert data >= 0.5 and row.share_error == pytest.approx(abs(data - model), abs=2e-4)
