"""No result comes from other settings or data than the study's."""

import dataclasses
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from workflow_pipeline import steps

from workflow.errors import StudyError
from workflow.jobs import choose, combine, evaluate, summarise, train
from workflow.plan import ownership
from workflow.plan.plan import Plan
from workflow.plan.study import load
from workflow.present.tables import report
from workflow.publishing import publish
from workflow.publishing import verify_runs as verify
from workflow.publishing.published import recorded_runs
from workflow.results.files import read_table
from workflow.results.summaries import Results

ROOT = Path(__file__).resolve().parents[2]
STUDY = """
datasets:
  rows: {kind: file, path: train.csv, test_path: test.csv}
experiments:
  e:
    settings: {dataset: rows, hidden: 2, updates: 20, batch_size: 2, check: false}
    variants: [{sampler: pcd, learning_rate: 0.1}, {sampler: cd, learning_rate: 1e9}]
    seeds: [0, 1]
    snapshots: 2
    evaluation: {method: exact}
    job_per: seed
    seeds_per_job: 9
populations: {experiments: [e], clusters: 2, samples: 10}
"""


def plan_in(folder):
    return Plan(load(str(folder / "mine.yaml")))


def make_dataset(folder):
    source = plan_in(folder).study.datasets["rows"]
    steps.make_dataset(folder / "datasets/rows.h5", source, folder / "parts/rows")


def summaries(folder):
    """A function for each job that combines results."""
    expected = vars(plan_in(folder).expected("e"))
    paths = folder / "datasets", folder / "evaluations/e/s0.h5"
    experiment = vars(plan_in(folder).study.experiments["e"])
    whole = dict(experiments=["e"], datasets=["rows"], follow_ups=[], about={}, expected=[expected])
    return [
        lambda: choose.main(folder / "best", *paths, score="log_likelihood", expected=expected),
        lambda: summarise.main(
            folder / "parts/e", *paths, name="e", experiment=experiment, expected=expected
        ),
        lambda: combine.main(folder, folder / "parts", paths[0], **whole),
    ]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("origin")
    for name in ("datasets", "evaluations/e", "parts/rows"):
        (folder / name).mkdir(parents=True)
    (folder / "mine.yaml").write_text(STUDY)
    for name in ("train.csv", "test.csv"):
        (folder / name).write_text("1,1,0\n0,1,1\n1,0,0\n")
    make_dataset(folder)
    plan, data = plan_in(folder), folder / "datasets"
    steps.train_all(plan, folder, data)
    evaluation = plan.study.experiments["e"].evaluation
    evaluate.main(folder / "evaluations/e/s0.h5", data, folder / "runs", evaluation=evaluation)
    for summary in summaries(folder):
        summary()
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "copy")
    make_dataset(folder)
    return folder


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("mine.yaml", "hidden: 2", "hidden: 3", "is from other settings or data"),
        ("mine.yaml", "snapshots: 2", "snapshots: 4", "is from other settings or data"),
        ("mine.yaml", "method: exact", "method: ais", "is from other settings or data"),
        ("mine.yaml", "[0, 1]", "[0]", r"result for e\.\w+\.s1, which the study lacks"),
        ("mine.yaml", "[0, 1]", "[0, 1, 2]", r"0 results for e\.pcd10\.s2"),
        ("train.csv", "1,1,0", "1,1,1", "is from other settings or data"),
        ("test.csv", "1,1,0", "1,1,1", "is from other settings or data"),
    ],
)
def test_every_summary_refuses_results_that_are_not_the_planned_ones(
    folder, file, old, new, message
):
    edit(folder / file, old, new)
    make_dataset(folder)
    for summary in summaries(folder):
        with pytest.raises(ValueError, match=message):
            summary()


def test_a_data_set_from_an_earlier_file_is_refused(folder):
    edit(folder / "train.csv", "1,1,0", "1,1,1")
    with pytest.raises(ValueError, match=r"rows\.h5 is from other keys or files"):
        summaries(folder)[1]()


def test_publishing_leaves_out_runs_and_measurements_of_other_data(folder, capsys):
    (folder / "measured").mkdir()
    (folder / "measured/populations.origin").write_text(
        plan_in(folder).origin_of_measurement("populations")
    )
    (folder / "populations.csv").write_text("run\n")
    publish.main(folder, folder / "first", study=str(folder / "mine.yaml"))
    assert (folder / "first/populations.csv").exists()
    edit(folder / "mine.yaml", "clusters: 2", "clusters: 3")
    publish.main(folder, folder / "second", study=str(folder / "mine.yaml"))
    assert not (folder / "second/populations.csv").exists()
    edit(folder / "test.csv", "1,1,0", "1,1,1")
    make_dataset(folder)
    with pytest.raises(ValueError, match="no finished run"):
        publish.main(folder, folder / "first", study=str(folder / "mine.yaml"))
    assert capsys.readouterr().out.count("other settings or data than the study's") == 4 + 4


def test_the_seeds_that_survive_do_not_stand_for_their_setting(folder):
    results = Results.from_folder(folder)
    assert results.runs["run"].tolist() == ["e.pcd10.s0", "e.pcd10.s1"]
    assert results.notice.startswith("Diverged: 2 of 4 runs")
    runs = pd.read_csv(folder / "runs.csv")
    runs.assign(diverged=[None, *runs["diverged"].bfill()[1:]]).to_csv(folder / "runs.csv")
    rows = report.tabulate(Results.from_folder(folder)).rows
    assert rows[["seeds", "diverged"]].to_numpy().tolist() == [[2, 1], [2, 2]]
    assert "log_likelihood" not in rows


def test_verify_requires_a_run_that_diverged_to_diverge_again(folder):
    plan = plan_in(folder)
    good, _, bad, _ = recorded_runs(read_table("runs", [folder / "runs.csv"]))

    def fault(run, **changes):
        point = plan.runs[run.id].point
        return verify.retrain(dataclasses.replace(run, **changes), None, plan.study, point)

    assert fault(good) is fault(bad) is None
    assert "trains to the end" in fault(good, diverged=True)
    assert "training diverged" in fault(bad, diverged=False)


def started(folder, part, **more):
    """A real job, which joins one part of a table."""
    outputs = [str(folder / f"populations.{suffix}") for suffix in ("csv", "origin")]
    job = {"paths": [*outputs, str(part)], "outputs": outputs, "drafts": str(folder / "drafts")}
    (folder / f"{part.name}.json").write_text(json.dumps(job | {"origin": ""} | more))
    with (folder / f"{part.name}.json").open() as settings:
        command = [sys.executable, "-m", "workflow.jobs", "join"]
        return subprocess.Popen(
            command, cwd=ROOT, stdin=settings, stderr=subprocess.PIPE, text=True
        )


def test_a_job_that_outlives_its_successor_delivers_nothing(tmp_path):
    os.mkfifo(tmp_path / "old")
    (tmp_path / "new").write_text("run\nnew\n")
    orphan = started(tmp_path, tmp_path / "old")
    with (tmp_path / "old").open("w") as slow:  # opens once the orphan is at work
        assert started(tmp_path, tmp_path / "new").communicate()[1] == ""
        slow.write("run\nold\n")
    assert "a later job has taken over" in orphan.communicate()[1]
    assert pd.read_csv(tmp_path / "populations.csv")["run"].tolist() == ["new"]
    assert list((tmp_path / "drafts").iterdir()) == []


def test_a_job_waits_for_the_checkpoints_that_an_earlier_one_holds(tmp_path, monkeypatch, capsys):
    earlier = train._lock(tmp_path)
    monkeypatch.setattr(train.time, "sleep", lambda _: earlier.close())
    with train._lock(tmp_path):
        assert "Waiting for an earlier job" in capsys.readouterr().err


def test_a_job_refuses_a_file_that_was_edited_after_it_was_planned(tmp_path):
    (part := tmp_path / "part").write_text("run\nnew\n")
    job = started(tmp_path, part, unchanged={str(part): "0" * 64})
    assert "has changed since Snakemake started" in job.communicate()[1]
    assert not (tmp_path / "populations.csv").exists()


def test_a_study_file_that_was_moved_keeps_its_folder(folder, finished):
    first, second = plan_in(folder).study, plan_in(finished).study
    ownership.record(first, folder)
    ownership.check(first, folder)
    with pytest.raises(StudyError, match="another name"):
        ownership.check(second, folder)
    first.path.unlink()
    ownership.check(second, folder)
