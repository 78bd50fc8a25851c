"""The real Snakefile, in a copy of the checkout whose code the tests may edit."""

import json
import os
import re
import runpy
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
import yaml
from workflow_pipeline.calling import ROOT, jobs_in, planned, snakemake

from tempered_rbm import PT, PTEE, exact_log_z, load_run, log_likelihood, train
from workflow.datasets import synthetic
from workflow.plan import resources
from workflow.publishing import publish
from workflow.publishing import verify_runs as verify

TINY = Path(__file__).parent / "tiny.yaml"
DATA = synthetic.toy(0.01, 200, seed=0)
AWKWARD = "it's {x} $(touch oops) <b>"
OTHER = "other/$(touch oops) {y}.py"
SIZES = {"hidden": 4, "updates": 600, "batch_size": 2, "check": False}


@contextmanager
def edited(path, old="\nfrom ", new="\nEDITED = True\nfrom "):
    original = path.read_text()
    assert old in original
    path.write_text(original.replace(old, new, 1))
    try:
        yield
    finally:
        path.write_text(original)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A checkout in which the tiny study has run."""
    train(DATA, PTEE(3, 3), **SIZES)  # compiles the kernels, so that the copy has their cache
    folder = tmp_path_factory.mktemp("a checkout")
    for name in ("workflow", "src", "profiles"):
        shutil.copytree(ROOT / name, folder / name)
    for file in (ROOT / "Snakefile", TINY):
        shutil.copy(file, folder)
    (folder / "first.log").write_text(snakemake(folder, "--verbose"))
    return folder


def test_the_study_is_announced_once(checkout):
    log = (checkout / "first.log").read_text()
    assert log.count("4 runs and 1 follow-up run. This call trains 5 of them.") == 1
    assert "retrains" not in log


def test_the_scheduler_has_no_rate_limit_to_poll(checkout):
    log = (checkout / "first.log").read_text()
    assert set(re.findall(r"'_job_count': (\d+)", log)) == {str(sys.maxsize)}


def test_the_summaries_hold_what_the_library_gives(checkout):
    runs = pd.read_csv(checkout / "data/tiny/runs.csv")
    assert runs["chosen"].tolist() == [False, False, True, True]
    for row in runs.itertuples():
        run = train(DATA, PTEE(3, 3), **SIZES, learning_rate=row.learning_rate, seed=row.seed)
        assert row.digest == run.model.digest
        exact = log_likelihood(run.model, DATA, exact_log_z(run.model)).mean()
        assert row.log_likelihood == pytest.approx(exact, abs=1e-5)
    swaps = pd.read_csv(checkout / "data/tiny/swaps.csv").set_index("run").loc[row.run]
    assert swaps["accepted"].tolist() == run.swaps_accepted[[0, 0, 1], [1, 2, 2]].tolist()
    assert (checkout / "figures/tiny/curves.png").stat().st_size > 10_000


def test_a_follow_up_runs_at_the_chosen_settings_and_is_scored_by_ais(checkout):
    (row,) = pd.read_csv(checkout / "data/tiny/followups.csv").itertuples()
    model = train(DATA, PTEE(3, 3), **SIZES, learning_rate=0.1, centred=True, seed=7).model
    assert (row.digest, row.method) == (model.digest, "ais")
    assert row.log_z == pytest.approx(exact_log_z(model), abs=4 * row.log_likelihood_se)
    assert row.reverse_log_z == pytest.approx(exact_log_z(model), abs=4 * row.reverse_log_z_se)


def test_editing_a_figure_redraws_it_and_no_other_edit_outside_the_core_reruns_anything(checkout):
    for file in (checkout / "workflow").rglob("*.py"):
        file.touch()  # as a fresh checkout does
    library = checkout / "src/tempered_rbm"
    with (
        edited(checkout / "workflow/present/figures/curves.py"),
        edited(library / "checks.py", "\nimport ", "\n# A comment.\nimport "),
        edited(library / "samplers/equi_energy.py", '"""', '"""Reworded. '),
        edited(library / "tables/kinds.py"),
        edited(library / "cli/__init__.py"),
    ):
        assert planned(checkout) == {"figure": 1, "all": 1}


@pytest.fixture
def copy(checkout, tmp_path):
    """For a test that leaves the study changed."""
    return shutil.copytree(checkout, tmp_path / "copy")


def checkpoints_in(folder):
    files = folder.glob("data/*/checkpoints/**/*.h5")
    return {file: file.stat().st_mtime_ns for file in files}


def test_editing_the_check_checks_again_and_trains_nothing(copy):
    before = checkpoints_in(copy)
    (copy / "src/tempered_rbm/auto").mkdir(exist_ok=True)
    (copy / "src/tempered_rbm/auto/edited.py").write_text("EDITED = True")
    output = snakemake(copy, "data/tiny/runs/grid/ptee.s0")
    assert jobs_in(output) == {"train": 1} and "This call trains 0 of them" in output
    assert checkpoints_in(copy) == before


def test_editing_a_sampler_retrains_and_says_so_and_undoing_it_trains_nothing(copy):
    before, target = checkpoints_in(copy), "data/tiny/runs/grid/ptee.s0"
    # This file holds no compiled code, so the test does not wait for Numba.
    with edited(copy / "src/tempered_rbm/samplers/contract.py"):
        plan = snakemake(copy, "--dry-run")
        assert jobs_in(plan)["train"] == 3
        assert "retrains 5 finished runs, because the library's core has changed" in plan
        output = snakemake(copy, target)
        assert output.index("retrains 2 finished runs") < output.index("rule train")
    after = checkpoints_in(copy)
    assert before.items() < after.items() and len(after) == len(before) + 2

    output = snakemake(copy, target)
    assert "This call trains 0 of them" in output and "retrains" not in output
    assert checkpoints_in(copy) == after
    originals = {load_run(file).seconds for file in before}
    assert {load_run(file).seconds for file in (copy / target).glob("*.h5")} < originals


def test_a_study_is_its_folder(checkout):
    folder = checkout / "workflow/studies/2024_01"
    (folder / "tables").mkdir(parents=True)
    (folder / "study.yaml").write_text(TINY.read_text().replace("outputs: [curves]", ""))
    (folder / "outputs.yaml").write_text("tables: {mine: {title: A, caption: B, reads: [runs]}}")
    (folder / "tables/mine.py").write_text("")
    assert "figures/2024_01/mine.html" in snakemake(checkout, "--dry-run", study="2024_01")
    shutil.rmtree(folder)
    assert "unknown study" in snakemake(checkout, "--dry-run", study="2024_01", status=1)


def test_one_figure_of_the_paper_builds_and_announces_only_what_it_needs(checkout):
    output = snakemake(checkout, "figures/paper/fig3.png", "--dry-run", study="paper")
    assert jobs_in(output) == dict(dataset=1, train=20, evaluate=5, summarise=1, figure=1)
    assert re.search(r"850 runs .* trains 420 of them.\nRunning 28 jobs .* \d+ seconds", output)


def test_publishing_in_two_parts_gives_what_publishing_at_once_does(checkout, tmp_path, capsys):
    whole, target = checkout / "data/tiny", tmp_path / "published"
    for lacking in ("grid/s1.h5", "grid/s0.h5"):
        machine = shutil.copytree(whole, tmp_path / Path(lacking).stem)
        (machine / "evaluations" / lacking).unlink()
        publish.main(machine, target, study=str(TINY))
        missing = json.loads((target / "study.json").read_text())["missing"]
        if lacking == "grid/s1.h5":
            assert missing == ["grid.ptee3-lr0.0001.s1", "grid.ptee3-lr0.1.s1"]
            assert lacking in capsys.readouterr().out
    assert missing == []
    for table in whole.glob("*.csv"):
        assert (target / table.name).read_text() == table.read_text(), table.name


def test_run_files_are_published_and_a_changed_digest_is_named(checkout, tmp_path, capsys):
    folder = tmp_path / "published"
    publish.main(checkout / "data/tiny", folder, study=str(TINY))
    assert "Published 5 of 5 runs" in capsys.readouterr().out
    assert load_run(folder / "runs/fresh.ptee3.s7.h5").finished
    row = pd.read_csv(folder / "runs.csv").iloc[1]
    with edited(folder / "runs.csv", row["digest"], "0" * 64), pytest.raises(SystemExit) as failure:
        verify.main(folder, study=str(TINY), count=None, seed=None, cores=1)
    assert set(re.findall(r"error: (\S+):", str(failure.value))) == {row["run"]}
    assert capsys.readouterr().out.count("same: ") == 4


def test_verify_passes_and_notices_a_changed_start_or_study(checkout, tmp_path, capsys):
    folder, study = tmp_path / "published", Path(shutil.copy(TINY, tmp_path))
    publish.main(checkout / "data/tiny", folder, study=str(study))
    options = {"study": str(study), "count": 2, "seed": 0, "cores": 1}
    verify.main(folder, **options)
    assert "same: fresh.ptee3.s7 (first 50 updates)" in capsys.readouterr().out
    start = pd.read_csv(folder / "followups.csv")["verify_digest"][0]
    for change, message in [
        (edited(folder / "followups.csv", start, "f" * 64), "fresh.ptee3.s7: after 50 updates"),
        (edited(study, "rings: 3", "rings: 2"), "has rings 3 and the study now says 2"),
    ]:
        with change, pytest.raises(SystemExit, match=message):
            verify.main(folder, **options)


@pytest.fixture(scope="module")
def users_study(checkout, tmp_path_factory):
    """The study of docs/extending.md, with a data file as well, run from an awkward folder."""
    page = (ROOT / "docs/extending.md").read_text("utf-8")
    sampler, rule, *_ = re.findall(r"^```python\n(.*?)^```", page, re.M | re.S)
    assert len(sampler.splitlines()) < 35
    study = yaml.safe_load(re.findall(r"^```yaml\n(.*?)^```", page, re.M | re.S)[0])
    study["outputs"] = ["report"]  # which holds the other two defaults
    study["experiments"]["compare"]["settings"]["updates"] = 200
    study["datasets"]["mine"] = {"kind": "file", "path": "rows {1} $HOME.csv"}
    study["experiments"]["awkward"] = {
        "settings": {"dataset": "mine", "learning_rate": 0.1, **SIZES},
        "variants": [
            {"sampler": "ptee", "chains": 3, "rings": 3, "name": AWKWARD},
            {"sampler": f"{OTHER}:FastPCD", "grid": {"decay": [0.5, 0.9]}},
            {"sampler": "pt", "chains": 2, "grid": {"learning_rate": [0.1, 100_000]}},
        ],
        "seeds": [0],
        "job_per": "seed",
    }
    folder = tmp_path_factory.mktemp("user") / "my data; $(touch oops) {x} 'a' & *"
    folder.mkdir()
    pd.DataFrame(DATA).add_prefix("p").to_csv(folder / "rows {1} $HOME.csv", sep=";")
    (folder / "mine.py").write_text(f"{sampler}\n\n{rule}")
    (folder / "other").mkdir()
    (folder / OTHER).write_text(f"import scipy.special\n{sampler}")
    path = folder / "my study $1.yaml"
    path.write_text(yaml.safe_dump(study, sort_keys=False))
    snakemake(checkout, study=path)
    return path


def test_the_documented_sampler_and_rule_run_in_a_study_beside_pt(checkout, users_study):
    runs = pd.read_csv(checkout / "data/my-study-1/runs.csv").set_index("run")
    mine = runpy.run_path(str(users_study.with_name("mine.py")))
    for name, sampler in {
        "fastpcd": mine["FastPCD"](fast_rate=0.3),
        "pt10-upwards": PT(pairing=mine["upwards"]),
    }.items():
        row = runs.loc[f"compare.{name}.s1"]
        sizes = row[["hidden", "updates", "batch_size", "learning_rate"]].to_dict()
        data = synthetic.toy(0.01, 1000, seed=0)
        assert row["digest"] == train(data, sampler, seed=1, check=False, **sizes).digest
    report = pd.read_csv(checkout / "figures/my-study-1/report.csv").query("dataset == 'toy'")
    assert set(report["against"]) == {"PT10, rate 0.1"}
    assert report["mean_gain_low"].notna().tolist() == [True] * 3


def test_the_documented_samplers_statistic_is_in_the_report(checkout, users_study):
    files = checkout.glob("data/my-study-1/runs/compare/*/compare.fastpcd.*.h5")
    totals = [load_run(file)._state["statistics/overlay"] for file in files]
    assert [count for _, count in totals] == [200] * 5
    mean = sum(total for total, _ in totals) / 1000
    report = pd.read_csv(checkout / "figures/my-study-1/report.csv").query("dataset == 'toy'")
    assert report["statistic_mean_overlay"].dropna().tolist() == [pytest.approx(mean)]
    page = (checkout / "figures/my-study-1/report.html").read_text("utf-8")
    assert mean > 0 and re.search(rf"<td>overlay</td>\s*<td>{mean:.4g}</td>", page)


def test_a_study_of_samplers_reports_the_checks_findings_but_does_not_advise_auto(
    checkout, users_study
):
    page = (checkout / "figures/my-study-1/report.md").read_text("utf-8")
    assert "the check found a fault" in page and "auto" not in page


def test_a_comment_in_a_users_file_reruns_nothing(checkout, users_study):
    mine = users_study.with_name("mine.py")
    with (
        edited(mine, "        yield", "        # A comment.\n        yield"),
        edited(mine, "        W, c, b", "        # Another.\n        W, c, b"),
    ):
        assert "Nothing to be done" in snakemake(checkout, "--dry-run", study=users_study)


def test_an_edit_in_tables_reads_a_users_file_again_and_trains_nothing(users_study, copy):
    before = checkpoints_in(copy)
    with edited(copy / "src/tempered_rbm/tables/kinds.py"):
        output = snakemake(copy, "--until", "train", study=users_study)
    assert jobs_in(output) == {"dataset": 1, "train": 1} and "trains 0 of them" in output
    assert checkpoints_in(copy) == before


def test_a_users_text_stays_text(checkout, users_study):
    runs = pd.read_csv(checkout / "data/my-study-1/runs.csv").set_index("variant")
    expected = train(DATA, PTEE(3, 3), **SIZES, learning_rate=0.1).digest
    assert runs.loc[AWKWARD, "digest"] == expected
    assert "&lt;b&gt;" in (checkout / "figures/my-study-1/report.html").read_text("utf-8")
    assert not list(checkout.rglob("oops"))


def test_a_run_that_diverges_is_a_row_and_the_rest_of_the_study_finishes(checkout, users_study):
    runs = pd.read_csv(checkout / "data/my-study-1/runs.csv").set_index("run")
    assert runs["diverged"].dropna().index.tolist() == ["awkward.pt2-lr100000.s0"]
    assert runs["log_likelihood"].isna().equals(runs["diverged"].notna())
    assert runs.query("chains == 2")["chosen"].tolist() == [True, False]
    report = pd.read_csv(checkout / "figures/my-study-1/report.csv").query("diverged > 0")
    assert report["setting"].tolist() == ["PT2, rate 100000"]
    assert "lower the learning rate" in (checkout / "figures/my-study-1/report.html").read_text(
        "utf-8"
    )


def test_a_data_file_edited_with_its_size_and_time_kept_is_read_again(checkout, users_study):
    rows = users_study.with_name("rows {1} $HOME.csv")
    before = rows.stat()
    with edited(rows, ";0;", ";1;"):
        os.utime(rows, ns=(before.st_atime_ns, before.st_mtime_ns))
        output = snakemake(checkout, "--dry-run", study=users_study)
    assert (jobs_in(output)["dataset"], jobs_in(output)["train"]) == (1, 1)
    assert "because the keys or files of their data set have changed" in output


def test_a_second_study_file_of_the_same_name_is_refused(checkout, users_study, tmp_path):
    twin = shutil.copy(TINY, tmp_path / users_study.name)
    assert f"holds the results of {users_study}" in snakemake(checkout, study=twin, status=1)


def test_many_seeds_make_few_jobs_with_short_commands_and_room_for_snakemake(checkout, tmp_path):
    study = tmp_path / "many.yaml"
    study.write_text(TINY.read_text().replace("[0, 1]", "{first: 0, count: 1000}"))
    output = snakemake(checkout, "--dry-run", "--printshellcmds", study=study)
    commands = re.findall(r".*python -m .*", output)
    assert 20 < len(commands) < 80 and max(map(len, commands)) < 400
    asked = re.findall(r"^rule (?:train|evaluate|summarise):.*?mem_mb=(\d+)", output, re.M | re.S)
    assert min(map(int, asked)) >= resources.PROCESS_MB + 2 * resources.SNAKEMAKE_MB


def test_a_users_runs_are_published_with_no_path_and_verified(
    checkout, users_study, tmp_path, capsys
):
    publish.main(checkout / "data/my-study-1", tmp_path, study=str(users_study))
    assert "Published 20 of 20 runs" in capsys.readouterr().out
    assert [f.name for f in tmp_path.iterdir() if "my data" in f.read_text()] == []
    verify.main(tmp_path, study=str(users_study), count=4, seed=0, cores=1)
    assert "same: compare.fastpcd" in capsys.readouterr().out


def test_adding_a_seed_or_editing_a_users_file_trains_only_those_runs(checkout, users_study):
    def run_files():
        files = checkout.glob("data/my-study-1/runs/*/*/*.h5")
        return {file.stem: file.stat().st_mtime for file in files}

    before = run_files()
    with (
        edited(users_study, "seeds:\n    - 0\n", "seeds:\n    - 0\n    - 1\n"),
        edited(users_study.parent / OTHER),
    ):
        output = snakemake(checkout, "--until", "train", study=users_study)
    written = {name for name, _ in run_files().items() - before.items()}
    assert written == {
        "awkward.it-s-x-touch-oops-b-ptee3.s1",
        "awkward.pt2-lr0.1.s1",
        *(f"awkward.fastpcd-decay{decay}.s{seed}" for decay in (0.5, 0.9) for seed in (0, 1)),
    }
    assert "runs/compare" not in output
    assert "retrains 2 finished runs, because your own code" in output
