"""The real Snakefile, in a copy of the checkout whose code the tests may edit."""

import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest

from tempered_rbm import PTEE, exact_log_z, load_run, log_likelihood, train
from workflow.pipeline import publish, synthetic, verify

ROOT = Path(__file__).resolve().parents[2]
TINY = Path(__file__).parent / "tiny.yaml"
DATA = synthetic.toy(0.01, 200, seed=0)
SIZES = {"hidden": 4, "updates": 600, "batch_size": 2}


def snakemake(folder, *arguments, study="tiny.yaml", config=(), succeeds=True):
    command = [sys.executable, "-m", "snakemake", *arguments, "--cores", "2"]
    command += ["--config", f"study={study}", *config]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done.stdout + done.stderr


def planned(folder, *arguments, **options):
    """How many jobs of each rule a dry run plans."""
    output = snakemake(folder, *arguments, "--dry-run", **options)
    return Counter(re.findall(r"^(?:local)?rule (\w+):", output, re.MULTILINE))


@contextmanager
def edited(path, old="\n", new="\n# An edit.\n"):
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
    assert "4 runs and 1 follow-up" in snakemake(folder)
    return folder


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


def test_editing_a_figure_redraws_it_and_a_fresh_checkout_reruns_nothing(checkout):
    for file in (checkout / "workflow").rglob("*.py"):
        file.touch()
    with edited(checkout / "workflow/figures/curves.py"):
        assert planned(checkout) == {"figure": 1, "all": 1}


def test_editing_the_sampler_retrains(checkout):
    with edited(checkout / "src/tempered_rbm/samplers.py"):
        assert planned(checkout)["train"] == 3


def test_one_figure_of_the_paper_builds_only_what_it_needs(checkout):
    jobs = planned(checkout, "figures/paper/fig3.png", study="paper")
    assert jobs == dict(dataset=1, describe=1, train=20, evaluate=5, summarise=1, figure=1)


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


def test_published_runs_are_drawn_and_a_changed_digest_is_named(checkout):
    assert "Published 5 of 5 runs" in snakemake(checkout, "publish")
    folder = checkout / "data/published/tiny"
    assert (checkout / "figures/published/tiny/curves.png").exists()
    assert load_run(folder / "runs/fresh.ptee3.s7.h5").finished
    row = pd.read_csv(folder / "runs.csv").iloc[1]
    with edited(folder / "runs.csv", row["digest"], "0" * 64):
        output = snakemake(checkout, "verify", config=["verify=all"], succeeds=False)
    assert set(re.findall(r"error: (\S+):", output)) == {row["run"]}
    assert output.count("same: ") >= 4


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


def test_adding_a_seed_trains_only_that_seed(checkout, tmp_path):
    folder = shutil.copytree(checkout, tmp_path / "copy")

    def run_files():
        return {file.name: file.stat().st_mtime for file in folder.glob("data/tiny/runs/*/*/*.h5")}

    before = run_files()
    with edited(folder / "tiny.yaml", "seeds: [0, 1]", "seeds: [0, 1, 2]"):
        snakemake(folder, "data/tiny/runs.csv")
    written = {name for name, _ in run_files().items() - before.items()}
    assert written == {"grid.ptee3-lr0.0001.s2.h5", "grid.ptee3-lr0.1.s2.h5"}
    assert len(pd.read_csv(folder / "data/tiny/runs.csv")) == 6


def test_a_users_own_study_with_awkward_paths(checkout, tmp_path):
    folder = tmp_path / "my data; $(touch oops) {x} 'a' & *"
    folder.mkdir()
    pd.DataFrame(DATA).add_prefix("p").to_csv(folder / "rows {1} $HOME.csv", sep=";")
    (folder / "my study $1.yaml").write_text(
        """
        datasets:
          mine: {kind: file, path: "rows {1} $HOME.csv"}
        experiments:
          compare:
            settings: {dataset: mine, hidden: 4, updates: 600, batch_size: 2, learning_rate: .1}
            variants:
              - {sampler: ptee, chains: 3, rings: 3, name: "it's {x} $(touch oops) <b>"}
              - {sampler: pcd}
            seeds: [0]
            job_per: seed
        """
    )
    snakemake(checkout, study=folder / "my study $1.yaml")
    row = pd.read_csv(checkout / "data/my-study-1/runs.csv").iloc[0]
    assert row["variant"] == "it's {x} $(touch oops) <b>"
    assert row["digest"] == train(DATA, PTEE(3, 3), **SIZES, learning_rate=0.1).model.digest
    drawn = {file.name for file in (checkout / "figures/my-study-1").iterdir()}
    assert {"curves.png", "swaps.csv", "report.html"} <= drawn
    assert not list(checkout.rglob("oops"))
