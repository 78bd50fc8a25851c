from collections import Counter
from pathlib import Path

import pytest
import yaml

from workflow.pipeline import cost
from workflow.pipeline.digests import imported_by
from workflow.pipeline.plan import Plan
from workflow.pipeline.study import STUDIES, StudyError, from_config, load

TINY = (Path(__file__).parent / "tiny.yaml").read_text()
HUGE_GRID = f"grid: {{rings: {list(range(1, 300))}, hidden: {list(range(1, 300))}, "


def plan_of(folder, text, name="study.yaml"):
    (folder / name).write_text(text)
    return Plan(load(str(folder / name)))


@pytest.mark.parametrize("path", sorted(STUDIES.glob("*.yaml")), ids=lambda path: path.stem)
def test_each_run_of_a_built_in_study_is_trained_once_and_evaluated_once(path):
    plan = Plan(load(path.stem))
    for jobs in (plan.training, plan.evaluation):
        assert sorted(run["run"] for runs in jobs.values() for run in runs) == sorted(plan.runs)
    for job, runs in plan.evaluation.items():
        assert sum(len(plan.training[name]) for name in plan.trainings(job)) == len(runs)


def test_the_paper_has_850_runs_in_a_job_for_each_sampler_and_seed():
    plan = Plan(load("paper"))
    counts = Counter(run["experiment"] for run in plan.runs.values())
    assert (counts["toy-0.001"], counts["toy-0.1"], counts["mnist"]) == (420, 420, 10)
    assert "850 runs" in cost.announcement(plan, cores=2)
    jobs = Counter(job.partition("/")[0] for job in plan.training)
    assert (jobs["toy-0.001"], jobs["mnist"]) == (4 * 5, 2 * 5)


def test_the_papers_follow_ups_use_seeds_that_chose_nothing():
    experiments = load("paper")["experiments"]
    for name in ("confirm", "readings"):
        for source in experiments[name]["tuned_on"]:
            assert not set(experiments[name]["seeds"]) & set(experiments[source]["seeds"])


def test_numbers_in_exponent_form_are_numbers(tmp_path):
    assert yaml.safe_load("1e-4") == "1e-4"
    run = plan_of(tmp_path, TINY).runs["grid.ptee3-lr0.0001.s0"]
    assert run["settings"]["learning_rate"] == 0.0001
    assert run["snapshots"] == [0, 200, 400, 600]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seeds: [0, 1]", "sedes: [0, 1]", "experiments/grid: unknown key 'sedes'.*'seeds'"),
        ("rings: 3", "rngs: 3", "unknown key 'rngs'; did you mean 'rings'"),
        ("{learning_rate: [", "{learning_rat: [", "unknown key 'learning_rat'"),
        ("1e-4,", "-1,", "learning_rate: -1 is less than"),
        ("flip: 0.01", "flips: 0.01", "datasets/toy: unknown key 'flips'"),
        ("kind: toy", "kind: tyo", "'tyo' is not one of"),
        ("dataset: toy", "dataset: toi", "unknown dataset 'toi'"),
        ("hidden: 4, ", "", "'hidden' is missing"),
        ("updates: 600", "updates: 6e2", "updates: 600.0 is not of type 'integer'"),
        ("tuned_on: [grid]", "tuned_on: [fresh]", "tuned_on 'fresh'"),
        ("snapshots: 3", "seeds: [2]", "'seeds' appears twice"),
        ("[fresh.ptee3.s7]", "[fresh.ptee3.s8]", "unknown run 'fresh.ptee3.s8'"),
        ("centred: true}", "centred: true}\n      - {sampler: ptee}", "own name"),
        ("centred: true", "name: '=1+1'", "name: '=1\\+1' does not match"),
        ("rings: 3, grid: {", HUGE_GRID, "limit of 100,000"),
        ("datasets:", "datasets: [", "study.yaml"),
    ],
    ids=range(16),
)  # fmt: skip
def test_a_fault_in_a_study_is_named(tmp_path, old, new, message):
    assert old in TINY
    with pytest.raises(StudyError, match=message):
        plan_of(tmp_path, TINY.replace(old, new, 1))


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"stdy": "quick"}, "'stdy'; did you mean 'study'"),
        ({"study": "quik"}, "'quik'; did you mean 'quick'"),
        ({"study": "no/such.yaml"}, "'no/such.yaml' does not exist"),
        ({"verify": 0}, "verify must be"),
        ({"verify_seed": "x"}, "verify_seed must be"),
        ({"published": "maybe"}, "published must be"),
    ],
)
def test_a_fault_on_the_command_line_is_named(config, message):
    with pytest.raises(StudyError, match=message):
        from_config(config)


def test_a_data_file_is_sought_beside_the_study(tmp_path):
    text = TINY.replace("kind: toy, flip: 0.01, rows: 200", "kind: file, path: rows.csv")
    (tmp_path / "mine.yaml").write_text(text)
    config = {"study": str(tmp_path / "mine.yaml")}
    with pytest.raises(StudyError, match=r"rows\.csv' does not exist"):
        from_config(config)
    (tmp_path / "rows.csv").touch()
    assert from_config(config)["datasets"]["toy"]["path"] == str(tmp_path / "rows.csv")


@pytest.mark.parametrize("name", ["paper.yaml", "published.yaml", "MNIST.yml"])
def test_a_users_study_cannot_overwrite_a_folder_of_ours(tmp_path, name):
    with pytest.raises(StudyError, match="would overwrite"):
        plan_of(tmp_path, TINY, name)


def test_training_depends_on_the_sampler_and_on_nothing_downstream():
    modules = imported_by("workflow.pipeline.train")
    assert {"tempered_rbm.samplers", "tempered_rbm.kernels.pairings"} <= modules
    assert {name for name in modules if name.startswith("workflow")} == {"workflow.pipeline.train"}
    unrelated = ("tempered_rbm.cli", "tempered_rbm.readers", "tempered_rbm.annealing")
    assert not [name for name in modules if name.startswith(unrelated)]
    assert "tempered_rbm.annealing" in imported_by("workflow.pipeline.evaluate")
