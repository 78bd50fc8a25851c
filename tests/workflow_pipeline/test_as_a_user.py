"""What a study may not leak or misreport, through Snakemake's command line alone."""

import csv
import re
import stat
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from workflow_pipeline.calling import ROOT, snakemake

TINY = Path(__file__).with_name("tiny.yaml").read_text()
# So few rows of noise are soon overfitted, so the penalty that is worst for them tests best.
TRAIN, TEST = (np.random.default_rng(0).random((2, 20, 24)) < 0.5).astype(int)
STUDY = """
outputs: [report]
datasets:
  noise: {kind: file, path: train.csv, test_path: test.csv}
experiments:
  e:
    settings: {dataset: noise, hidden: 8, batch_size: 5, learning_rate: 0.1, updates: 2000,
               check: false, grid: {weight_decay: [0.0, 0.3]}}
    variants: [{sampler: pcd, steps: 1, name: '=1+1'}]
    seeds: [0, 1, 2]
    snapshots: 2
    seeds_per_job: 3
    choose_by: test_log_likelihood
"""


def with_study(folder, text):
    (folder / "mine.yaml").write_text(text)
    for name, rows in {"train.csv": TRAIN, "test.csv": TEST}.items():
        np.savetxt(folder / name, rows, "%d", ",")
    (folder / "train.csv").chmod(0o600)
    return folder


def files_with_rows(folder):
    rows = ["".join(map(str, row)).encode() for row in (*TRAIN, *TEST)]
    files = [file for top in ("data", "figures") for file in (folder / top).rglob("*.*")]
    texts = {
        file.name: re.sub(rb"[, ]", b"", file.read_bytes()) for file in files if file.is_file()
    }
    return {name for name, text in texts.items() if any(row in text for row in rows)}


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    folder = with_study(tmp_path_factory.mktemp("user"), STUDY)
    snakemake(folder, study="mine.yaml")
    assert "Published 6 of 6 runs" in snakemake(folder, "publish", study="mine.yaml")
    return folder


def test_no_row_of_a_users_file_is_written_or_published(published):
    assert (published / "data/published/mine/examples.csv").exists()
    assert files_with_rows(published) == set()


def test_the_working_copy_of_a_private_file_is_private(published):
    assert stat.S_IMODE((published / "data/mine/datasets/noise.h5").stat().st_mode) == 0o600


def test_a_study_may_ask_for_its_first_rows(tmp_path):
    with_study(tmp_path, STUDY.replace("kind: file", "kind: file, examples: true"))
    snakemake(tmp_path, "data/mine/parts/noise/examples.csv", study="mine.yaml")
    assert files_with_rows(tmp_path) == {"examples.csv"}


@pytest.mark.parametrize("place", ["mine", "published/mine"])
def test_the_report_ranks_by_the_score_that_chooses(published, place):
    runs = pd.read_csv(published / "data/mine/runs.csv").groupby("options")
    free, penalised = (group for _, group in runs)
    assert free["log_likelihood"].mean() > penalised["log_likelihood"].mean()

    report = pd.read_csv(published / f"figures/{place}/report.csv")
    assert report["setting"].str.endswith("0.3").tolist() == [True, False]
    assert report["chosen"].tolist() == [True, False]
    best, worst = report.to_dict("records")
    scores = penalised["test_log_likelihood"]
    assert best["test_log_likelihood"] == pytest.approx(scores.mean())
    assert best["test_high"] - scores.mean() == pytest.approx(4.302653 * scores.sem(), abs=1e-4)
    assert worst["test_gain_low"] < worst["test_gain"] < worst["test_gain_high"] < 0
    page = (published / f"figures/{place}/report.md").read_text("utf-8")
    assert re.search(r"weight\\_decay 0.3 \| yes \| 3 \| −\S+ \[\S+, \S+\] \| best \|", page)


def test_a_name_like_a_formula_stays_text_and_is_read_back(published):
    cells = {
        cell
        for file in published.glob("[df]*/**/*.csv")
        for row in csv.reader(file.read_text("utf-8").splitlines())
        for cell in row
    }
    assert "'=1+1" in cells and not [cell for cell in cells if cell.startswith("=")]
    assert "PCD1, =1+1, rate" in (published / "figures/mine/report.md").read_text("utf-8")


@pytest.mark.parametrize("name", ["2024_01", "1.50"])
def test_a_study_may_be_named_like_a_number(tmp_path, name):
    (tmp_path / name).write_text(TINY)
    assert f"Study '{Path(name).stem}'" in snakemake(tmp_path, "--dry-run", study=name)


@pytest.mark.parametrize(
    "call", [("benchmarks", "all", "verify"), ("quick",), ("published", "--forceall")], ids=str
)
def test_every_rule_asks_for_twice_as_much_when_it_is_retried(tmp_path, call):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/published").symlink_to(ROOT / "data/published")

    def asked(attempt):
        plan = snakemake(tmp_path, *call[1:], "--dry-run", "--attempt", attempt, study=call[0])
        found = {}
        for rule, job in re.findall(r"^(?:local)?rule (\w+):\n((?: .*\n)*)", plan, re.M):
            for resource, amount in re.findall(r"\b(mem_mb|runtime)=(\d+)", job):
                found[rule, resource] = found.get((rule, resource), 0) + int(amount)
        return found

    first = asked("1")
    assert ("table", "runtime") in first
    assert asked("2") == {key: 2 * amount for key, amount in first.items()}
