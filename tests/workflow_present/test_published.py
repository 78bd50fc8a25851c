"""What a fresh clone shows its reader: the generated pages, tables, figures and run files."""

import json
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest

from tempered_rbm import load_run
from workflow.plan.catalogue import OUTPUTS, TABLE_NAMES
from workflow.plan.study import load, published_together
from workflow.present.build import build
from workflow.present.pages import generated
from workflow.present.tabulation import Tabulation, save
from workflow.results.files import read_table, write_table
from workflow.results.summaries import Results

ROOT = Path(__file__).parents[2]
REMEDY = "is out of date: run `snakemake --cores 2 --config study=published`"
PUBLISHED = {name: study.publication for study in published_together() for name in study.outputs}
NUMBER = re.compile(r"(?<![\w.])(?<!\de[-−])[-+−]?\d+(?:,\d{3})*(?:\.\d+)?(?![\w.])")
NO_RUNS = Results.read({})


@cache
def summaries(folder):
    return Results.from_folder(ROOT / "data" / folder)


def published(kind):
    return [name for name in PUBLISHED if OUTPUTS[name].kind == kind]


def test_pages_are_what_the_published_data_generate():
    pages = generated(ROOT)
    assert {"README.md", "replication.md", "benchmarks.md"} <= {path.name for path in pages}
    assert "<!-- verdicts:start -->" in pages[ROOT / "README.md"]
    for path, text in pages.items():
        assert path.read_text("utf-8") == text, f"{path.name} {REMEDY}"


@pytest.mark.parametrize("name", published("figures"))
def test_a_published_figure_names_runs_that_are_published(name):
    rows = pd.read_csv(ROOT / "figures" / "published" / f"{name}.csv", dtype={"runs": str})
    named = set(" ".join(rows["runs"].dropna()).split())
    assert len(rows) > 0
    assert named <= set(summaries(PUBLISHED[name].data).runs["run"])
    assert named or "runs" not in OUTPUTS[name].reads


def numbers_missing_from_csv(table):
    """The numbers in a table's cells that no value of its CSV rounds to, in any unit shown."""
    texts = " ".join(map(str, table.rows.select_dtypes(exclude="number").to_numpy().ravel()))
    values = table.rows.select_dtypes("number").to_numpy(float).ravel()
    cells = [b.to_numpy().ravel() for b in table.blocks if isinstance(b, pd.DataFrame)]
    missing = set()
    for cell in {str(cell) for block in cells for cell in block}:
        scaled = np.outer(values, [1, *[100] * ("%" in cell), *[1e6] * ("µs" in cell)])
        for shown in set(NUMBER.findall(cell)) - set(NUMBER.findall(texts)):
            half = 0.501 * 10.0 ** -len(shown.partition(".")[2])
            if not (abs(scaled - float(shown.replace("−", "-").replace(",", ""))) <= half).any():
                missing.add(shown)
    return missing


@pytest.mark.parametrize("name", published("tables"))
def test_a_table_is_what_the_data_generate_and_its_csv_holds_every_number(name, tmp_path):
    output = OUTPUTS[name]
    table = output.make(summaries(PUBLISHED[name].data))
    save(table, tmp_path / name, output.title, output.caption, notice="")
    committed = (ROOT / "figures" / "published" / f"{name}.md").read_text("utf-8")
    assert committed == (tmp_path / f"{name}.md").read_text("utf-8"), f"{name} {REMEDY}"
    assert numbers_missing_from_csv(table) == set()
    assert numbers_missing_from_csv(Tabulation(table.rows[:0], table.blocks))


@pytest.mark.parametrize("name", TABLE_NAMES)
def test_a_table_without_runs_is_written_with_the_studys_notice(name, tmp_path):
    build(name, replace(NO_RUNS, about={"preview": True}), tmp_path)
    assert "Preview" in (tmp_path / f"{name}.md").read_text("utf-8")


def test_the_table_and_the_figure_of_readings_give_the_same_verdicts():
    table, figure = (
        pd.read_csv(ROOT / f"figures/published/{n}.csv") for n in ("readings", "forest")
    )
    for panel, claim in enumerate(("C1", "C2"), start=1):
        drawn = figure[(figure["panel"] == panel) & figure["x_low"].notna()]
        assert drawn["series"].tolist() == list(table["reading"] + ": " + table[f"{claim}_verdict"])
        assert drawn["x"].tolist() == pytest.approx(table[f"{claim}_effect"].tolist())


def test_each_curve_of_figures_3_7_and_8_has_a_run_file_and_its_evaluation():
    figures = pd.concat(pd.read_csv(ROOT / f"figures/published/fig{n}.csv") for n in (3, 7, 8))
    first_seeds = {runs.split()[0] for runs in figures["runs"].dropna()}
    files = [*ROOT.glob("data/published/runs/*"), *ROOT.glob("data/published/evaluations/*")]
    assert sorted(file.stem for file in files) == sorted([*first_seeds] * 2)
    assert sum(file.stat().st_size for file in files) < 10_000_000
    results = summaries("published")
    for name in first_seeds:
        row = results.runs[results.runs["run"] == name]
        run = load_run(ROOT / f"data/published/runs/{name}.h5")
        assert run.digest == row["digest"].item()
        assert run.snapshots or name.startswith("mnist")
        swaps, curve = results.swaps_of(row), results.curves_of(row)
        accepted = run.swaps_accepted[swaps["cold"], swaps["hot"]]
        assert accepted.tolist() == swaps["accepted"].tolist()
        with h5py.File(ROOT / f"data/published/evaluations/{name}.h5") as file:
            assert json.loads(file[name].attrs["result"])["digest"] == run.digest
            scores = file[name]["curves"]["log_likelihood"]
        assert scores == pytest.approx(curve["log_likelihood"].to_numpy(), rel=1e-6)


def test_published_summaries_are_read_and_written_back_to_the_same_text(tmp_path):
    for path in (ROOT / "data" / "published").rglob("*.csv"):
        stem = "runs" if path.stem == "followups" else path.stem
        write_table(stem, read_table(stem, [path]), tmp_path / path.name)
        # Columns that were added since a table was published are written at its end, empty.
        old, new = (
            pd.read_csv(f, dtype=str, na_filter=False) for f in (path, tmp_path / path.name)
        )
        assert new.equals(old.reindex(columns=new.columns, fill_value="")), path


def test_text_that_a_spreadsheet_would_run_is_marked_and_read_back_whole(tmp_path):
    texts = ["=1+1", "'=1+1", "''@a", "-a", " +b", "'plain", "a=b", "-1.5", "NA"]
    rows = pd.DataFrame({"sampler": texts, "seed": -1})
    write_table("trials", rows, tmp_path / "trials.csv")
    written = pd.read_csv(tmp_path / "trials.csv", na_filter=False)["sampler"].tolist()
    assert written == [f"'{text}" for text in texts[:5]] + texts[5:]
    assert read_table("trials", [tmp_path / "trials.csv"])["sampler"].tolist() == texts


def test_no_row_of_a_data_file_is_published():
    for study in published_together():
        shown = pd.read_csv(ROOT / "data" / study.publication.data / "examples.csv")["dataset"]
        assert [name for name in set(shown) if study.datasets[name].kind == "file"] == []


def test_the_stored_mnist_model_is_the_one_that_was_scored():
    runs = summaries("published/benchmarks").runs.set_index("run")
    stored = load_run(ROOT / "data/published/best-mnist.h5")
    assert stored.digest == runs.loc[load("benchmarks").best_mnist, "digest"]
