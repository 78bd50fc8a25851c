"""The opening message: the time of the jobs that will run, and the runs that are retrained."""

import re
import shutil

import pytest
from workflow_pipeline import steps

from workflow.plan import cost, resources
from workflow.plan.announcement import Pending, announcement
from workflow.plan.plan import Plan
from workflow.plan.study import load

STUDY = """
datasets: {toy: {kind: toy, flip: 0.1, rows: 8}}
experiments:
  e:
    settings: {dataset: toy, hidden: 2, updates: 20, batch_size: 2, learning_rate: 0.1,
               check: false}
    variants: [{sampler: pcd}, {sampler: "mine.py:Mine"}]
    seeds: [0]
"""
MINE = """
from dataclasses import dataclass
from tempered_rbm import plain

@dataclass(frozen=True)
class Mine(plain.PCD):
    def step(self, *arguments):
        return super().step(*arguments)
"""


def plan_in(folder, study=STUDY, code=MINE):
    (folder / "mine.py").write_text(code)
    (folder / "study.yaml").write_text(study)
    return Plan(load(str(folder / "study.yaml")))


def said(plan, folder, cores=1, names=None):
    jobs = [Pending("train", {"job": name}) for name in names or plan.training]
    return announcement(plan, jobs, cores, folder)


def minutes(text):
    amount, unit = re.search(r"roughly (\S+) (second|minute|hour)", text).groups()
    return float(amount) * {"second": 1 / 60, "minute": 1, "hour": 60}[unit]


def test_the_time_is_shared_among_the_cores_until_the_longest_job_decides(tmp_path):
    plan = Plan(load("paper"))
    long = [name for name in plan.training if name.startswith("mnist")]
    one = cost.of_runs(plan.study, plan.training[long[0]].runs).training_seconds / 60
    found = [minutes(said(plan, tmp_path, cores, long)) for cores in (1, 2, 64)]
    assert found == pytest.approx([10 * one, 5 * one, one], rel=0.1)


def test_auto_is_announced_by_the_size_of_its_model(tmp_path):
    """The published runs of this study, which are small, took about 50 minutes."""
    assert 25 < minutes(said(Plan(load("clusters")), tmp_path)) < 100


def test_a_slow_sampler_of_ones_own_is_announced_with_its_own_time(tmp_path, monkeypatch):
    """The sampler moves a clock on by a second in each step."""
    code = MINE.replace("return", "STEPS.append(1)\n        return") + "STEPS = []"
    plan = plan_in(tmp_path, STUDY.replace("updates: 20", "updates: 3000"), code)
    monkeypatch.setattr(resources.time, "thread_time", lambda: len(__import__("study_mine").STEPS))
    assert minutes(said(plan, tmp_path)) == pytest.approx(50, abs=1)


def test_a_sampler_that_fails_leaves_the_error_to_its_job(tmp_path):
    plan = plan_in(tmp_path, code=MINE.replace("return", "return 1 / 0,"))
    assert "This call trains 2 of them" in said(plan, tmp_path)


def test_an_edit_of_auto_retrains_only_the_runs_that_use_it(tmp_path, monkeypatch):
    plan = plan_in(tmp_path, STUDY.replace('"mine.py:Mine"', "pt, preset: auto"))
    steps.make_dataset(tmp_path / "toy.h5", plan.study.datasets["toy"])
    steps.train_all(plan, tmp_path, tmp_path)
    monkeypatch.setattr(plan, "library_code", lambda job: {"core": "", "auto": "edited"})
    text = said(plan, tmp_path)
    assert "trains 1 of them.\nIt retrains 1 finished run, because the code of 'auto'" in text


def test_replaced_runs_are_kept_until_the_next_retraining_and_no_longer(tmp_path):
    def train(hidden):
        plan = plan_in(tmp_path, STUDY.replace("hidden: 2", f"hidden: {hidden}"))
        text = said(plan, tmp_path)
        steps.train_all(plan, tmp_path, tmp_path, plan.library_code("e/pcd.s0")["core"])
        return text, set(tmp_path.glob("checkpoints/**/*.h5"))

    steps.make_dataset(tmp_path / "toy.h5", plan_in(tmp_path).study.datasets["toy"])
    (_, first), (edited, second), (again, third) = train(2), train(3), train(3)
    assert "retrains 2 finished runs, because their settings have changed" in edited
    assert "trains 0 of them" in again and first < second == third
    assert "trains 0 of them" in train(2)[0]
    _, last = train(4)
    assert len(last) == 4 and last & second == first
    shutil.rmtree(tmp_path / "checkpoints/e/pcd.s0")
    (tmp_path / "runs/e/pcd.s0").mkdir(parents=True)
    (tmp_path / "runs/e/pcd.s0/e.pcd10.s0.h5").touch()
    assert "retrains 1 finished run, because their checkpoints are missing" in train(4)[0]
