from collections import Counter
from pathlib import Path

import pytest
import yaml

from workflow.errors import StudyError
from workflow.plan import cost, resources
from workflow.plan.plan import Plan
from workflow.plan.selection import from_config
from workflow.plan.study import built_in, load

TINY = (Path(__file__).parent / "tiny.yaml").read_text()
HUGE_GRID = f"grid: {{rings: {list(range(1, 300))}, hidden: {list(range(1, 300))}, "


def plan_of(folder, text, name="study.yaml"):
    (folder / name).write_text(text)
    return Plan(load(str(folder / name)))


@pytest.mark.parametrize("name", built_in())
def test_each_run_of_a_built_in_study_is_trained_once_and_evaluated_once(name):
    plan = Plan(load(name))
    for jobs in (plan.training, plan.evaluation):
        assert sorted(run.id for job in jobs.values() for run in job.runs) == sorted(plan.runs)
    for job in plan.evaluation.values():
        assert sum(len(plan.training[name].runs) for name in job.training_jobs) == len(job.runs)


def test_the_paper_has_850_runs_in_a_job_for_each_sampler_and_seed():
    plan = Plan(load("paper"))
    counts = Counter(run.experiment for run in plan.runs.values())
    assert (counts["toy-0.001"], counts["toy-0.1"], counts["mnist"]) == (420, 420, 10)
    jobs = Counter(job.experiment for job in plan.training.values())
    assert (jobs["toy-0.001"], jobs["mnist"]) == (4 * 5, 2 * 5)


def test_the_papers_follow_ups_use_seeds_that_chose_nothing():
    experiments = load("paper").experiments
    for name in ("confirm", "readings"):
        for source in experiments[name].tuned_on:
            assert not set(experiments[name].seeds) & set(experiments[source].seeds)


def test_short_runs_share_jobs_up_to_the_limit_of_runs(tmp_path):
    def plan(count, text=TINY):
        return plan_of(tmp_path, text.replace("[0, 1]", f"{{first: 0, count: {count}}}"))

    most, fewer = plan(49_999), plan(300)
    assert len(most.runs) == 99_999 and len(most.training) + len(most.evaluation) < 1_100
    assert max(sum(cost.of_runs(most.study, job.runs)[:2]) for job in most.training.values()) < 121
    assert all(run.job == most.runs[name].job for name, run in fewer.runs.items())
    assert [*fewer.evaluation][:7] == [f"grid/s{seed}" for seed in (0, 1, 2, 3, 4, 5, 10)]
    long = plan(20, TINY.replace("updates: 600", "updates: 100000000"))
    asked = plan(20, TINY.replace("snapshots: 3", "job_per: sampler"))
    assert len(long.training) == len(asked.training) == 20 + 1
    assert all(run.checkpoints == fewer.runs[name].checkpoints for name, run in long.runs.items())
    with pytest.raises(StudyError, match="unknown job 'grid/s7'"):
        fewer.evaluation["grid/s7"]


def test_a_larger_plan_asks_a_scheduler_for_more():
    assert resources.requested_mb(0, 100_000) > resources.requested_mb(0, 10) + 100


def test_numbers_in_exponent_form_are_numbers(tmp_path):
    assert yaml.safe_load("1e-4") == "1e-4"
    run = plan_of(tmp_path, TINY).runs["grid.ptee3-lr0.0001.s0"]
    assert run.point.settings["learning_rate"] == 0.0001
    assert run.point.snapshots == [0, 200, 400, 600]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("seeds: [0, 1]", "sedes: [0, 1]", "experiments/grid: unknown key 'sedes'.*'seeds'"),
        ("rings: 3", "rngs: 3", "unknown key 'rngs'; did you mean 'rings'"),
        ("{learning_rate: [", "{learning_rat: [", "unknown key 'learning_rat'"),
        ("1e-4,", "-1,", "learning_rate must be.*-1"),
        ("1e-4,", "0,", "learning_rate must be above 0"),
        ("flip: 0.01", "flips: 0.01", "datasets/toy: unknown key 'flips'"),
        ("kind: toy", "kind: tyo", "unknown kind 'tyo'; did you mean 'toy'"),
        ("sampler: ptee", "sampler: pte", "unknown sampler 'pte'; did you mean 'ptee'"),
        ("sampler: ptee", "sampler: pt", "with the sampler 'pt': unknown key 'rings'"),
        ("rings: 3", "spacing: odd", "the sampler 'ptee': spacing must be one of even, log"),
        ("[curves]", "[curvse]", "unknown output 'curvse'"),
        ("[curves]", "[curves]\nbaseline: ptee4", "unknown baseline 'ptee4'; did you mean 'ptee3'"),
        ("snapshots: 3", "baseline: cd", "experiments/grid: unknown baseline 'cd'"),
        ("[curves]", "[curves]\npublish: {data: published}", "only a study in workflow/studies"),
        ("[curves]", "[curves]\nlandscape: {run: x}", "landscape: unknown run 'x'"),
        ("[curves]", "[curves]\ncoverage: {jobs: [], steps: [1]}", "coverage/jobs: "),
        ("dataset: toy", "dataset: toi", "unknown dataset 'toi'"),
        ("hidden: 4, ", "", "'hidden' is missing"),
        ("updates: 600", "updates: 6e2", "updates must be a whole number"),
        ("tuned_on: [grid]", "tuned_on: [fresh]", "tuned_on 'fresh'"),
        ("snapshots: 3", "seeds: [2]", "'seeds' appears twice"),
        ("[fresh.ptee3.s7]", "[fresh.ptee3.s8]", "unknown run 'fresh.ptee3.s8'"),
        ("centred: true}", "centred: true}\n      - {sampler: ptee}", "own name"),
        ("centred: true", "seed: 3", "unknown key 'seed'"),
        ("centred: true", "preset: recommended", "preset must be"),
        ("rings: 3, grid: {", HUGE_GRID, "limit of 100,000"),
        ("datasets:", "datasets: [", "study.yaml"),
    ],
    ids=range(27),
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
    assert from_config(config).studies[0].datasets["toy"].files == [tmp_path / "rows.csv"]


@pytest.mark.parametrize("name", ["paper.yaml", "published.yaml", "MNIST.yml"])
def test_a_users_study_cannot_overwrite_a_folder_of_ours(tmp_path, name):
    with pytest.raises(StudyError, match="would overwrite"):
        plan_of(tmp_path, TINY, name)


def test_published_draws_each_study_that_says_it_is_published_there():
    selection = from_config({"study": "published"})
    assert selection.studies[0].name == "paper"
    assert "quick" not in [study.name for study in selection.studies]
    assert selection.study_that_draws("clusters_shares").name == "clusters"


def test_a_baseline_must_be_one_variant(tmp_path):
    text = TINY.replace("{learning_rate: [", "{chains: [3, 4], learning_rate: [")
    with pytest.raises(StudyError, match="'ptee' could be any of ptee3, ptee4"):
        plan_of(tmp_path, f"{text}baseline: ptee")
    found = plan_of(tmp_path, f"{text}baseline: PTEE4").baseline_runs
    assert found == ["grid.ptee4-lr0.0001.s0", "grid.ptee4-lr0.1.s0"]


@pytest.mark.parametrize(("cores", "finished", "expected"), [(2, 0, 1), (32, 0, 3), (2, 9, 2)])
def test_long_jobs_share_the_cores_that_would_stand_idle(cores, finished, expected, tmp_path):
    plan = Plan(load("paper"))
    long = [job for job in plan.training.values() if job.experiment == "mnist"]
    for job in long[:finished]:
        (tmp_path / "runs" / job.name).mkdir(parents=True)
        (tmp_path / "evaluations" / "mnist").mkdir(parents=True, exist_ok=True)
        (tmp_path / "evaluations" / f"{job.name}.h5").touch()
    threads, last = resources.shared_threads(plan, cores, tmp_path), long[-1].name
    assert threads[f"runs/{last}"] == threads[f"evaluations/{last}.h5"] == expected
    assert all("/mnist/" in output for output in threads)
