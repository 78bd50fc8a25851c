"""The outputs of the studies `clusters` and `benchmarks`, from invented summaries."""

import pandas as pd
import pytest
from workflow_present import make_believe

from workflow.present import style
from workflow.present.pages import fill
from workflow.present.tables import report
from workflow.studies.benchmarks.tables import genomes_shares
from workflow.studies.clusters import recovery
from workflow.studies.clusters.figures import clusters_shares
from workflow.studies.clusters.tables import clusters_coverage, clusters_many

SOUND = {
    "shortfall": 0.2,
    "test_shortfall": 0.5,
    "gain": 9.0,
    "share_error": 0.01,
    "check": "passed",
}
SOUND |= {"generator_shares": "0.1 0.9", "model_shares": "0.11 0.89", "ais_steps": 2000}
SOUND |= {"ais_error": 0.0, "ais_low_error": -0.1, "ais_high_error": 0.1, "ais_warnings": 0}
SOUND |= {"samples": 3000, "sample_error": 0.01, "sample_warnings": 0}
SOUND |= {"clusters": 2, "generator_test_log_likelihood": -1.0}
LOST = {"shortfall": 30.0, "gain": -1.0, "share_error": 0.9, "model_shares": "1 0"}
MISSED = {"ais_error": -0.7, "ais_low_error": -0.8, "ais_high_error": -0.6}


def invented(load, shift=0.0):
    """Four sets. Equi-energy moves add `shift` to the shortfall, and ±0.01."""
    changes = {
        "PT": [
            LOST | {"check": "Lost."},
            LOST | MISSED,
            {"check": "Lost.", "model_shares": "0.01 0.99"},
            MISSED | {"ais_error": -5.0, "ais_warnings": 1, "shortfall": 1.5},
        ],
        recovery.AUTO: [
            {},
            {"test_shortfall": 1.1},
            {"sample_error": 0.2},
            {"sample_error": 0.4, "sample_warnings": 1},
        ],
        recovery.EQUI_ENERGY: [{"shortfall": 0.2 + shift + wobble} for wobble in (0.01, -0.01) * 2],
    }
    rows = pd.DataFrame(
        make_believe.run_row("e", f"set-{at}", "pt10", 0, variant) | SOUND | change
        for variant, own in changes.items()
        for at, change in enumerate(own)
    )
    cost = {"cpu": "an abacus", "training_seconds": {"e": 120}}
    return load({"runs": rows.assign(rings=3), "recovery": rows}, cost=cost)


def test_models_are_counted_by_the_stated_rules(load):
    models = recovery.models(invented(load))
    training = recovery.training(models).set_index("variant")
    assert training.loc["auto"].tolist()[:6] == [4, 1.0, 0.75, 0.2, 0.2, 0]
    assert training.loc["PT"].tolist()[:6] == [4, 0.25, 0.5, 15.75, 30, 2]
    honesty = recovery.honesty(models).set_index("variant")
    assert honesty.loc["PT"].tolist() == [4, 2, 1, 0.7, 2, 1, 1, 1]
    assert honesty.loc["all"].tolist() == [12, 10, 1, 0.7, 2, 1, 9, 1]


@pytest.mark.parametrize(
    ("shift", "answer"), [(-0.1, "Yes:"), (0, "Not measurably:"), (0.1, "No:")]
)
def test_the_page_follows_the_results(load, shift, answer):
    page = " ".join(fill("clusters", "clusters", {"clusters": invented(load, shift)}).split())
    assert f"**{answer}" in page
    assert "a sound model on 4 of 4 (100%) of the sets" in page
    assert "lost a small cluster, as had 1 of 1" in page
    assert "for 3 of 4 (75%). It warned for 1 of 4 (25%); its worst silent error was 0.200" in page


def test_the_picture_counts_lost_clusters(load):
    figure = style.render(clusters_shares.draw, invented(load))
    titles = [axes.get_title("left") for axes in figure.axes[:2]]
    assert titles == ["(a) PT\n3 of 8 lost", "(b) auto\n0 of 8 lost"]


def test_many_clusters_are_held_against_their_own_generator(load):
    narrow, full = (
        pd.DataFrame(
            make_believe.run_row(experiment, f"set-{at}", "pt10", 0, "auto") | SOUND
            for at in range(3)
        )
        for experiment in ("many-narrow", "many")
    )
    narrow = narrow.assign(clusters=[10, 20, 150], generator_test_log_likelihood=[-1, -2, -3])
    runs = pd.concat([narrow, full.assign(test_log_likelihood=-4.0)])
    cells, warned = clusters_many.tabulate(load({"runs": runs, "recovery": narrow})).blocks
    assert "0 of 3" in warned
    expected = [["10 to 20", "2", "2.50 (3.00)"], ["150 to 150", "1", "1.00 (1.00)"]]
    assert cells.to_numpy().tolist() == expected


def test_the_genomes_table_says_how_each_model_was_judged(load):
    rows = pd.DataFrame(
        make_believe.run_row("shares", "genomes", "pt10", seed, judge)
        | {"judged_by": judge, "samples": 5000, "share_error": error, "sample_warnings": seed}
        | {"data_shares": "0.6 0.4", "check": "Lost." if seed else "passed"}
        for judge in ("enumeration", "sample")
        for seed, error in enumerate([0.05, 0.3])
    )
    (cells,) = genomes_shares.tabulate(load({"runs": rows, "populations": rows})).blocks
    assert cells.to_numpy().tolist() == [
        ["10", "0.05, 0.30", judge, "1", "1"] for judge in ("enumeration", "sample")
    ]


def test_coverage_counts_a_miss_on_either_side(load, tables):
    errors = pd.Series([0.0, 0.5, -3.0, -1.0])
    trials = pd.DataFrame({"run": list("abcd"), "steps": 10, "error": errors}).assign(
        low_error=errors - 0.2, high_error=errors + 1.5, standard_error=0.1, warnings=[0, 0, 1, 0]
    )
    trials["dataset"] = ["mnist", "toy", "toy", "toy"]
    rows = clusters_coverage.tabulate(load({"runs": tables["runs"], "coverage": trials})).rows
    assert rows.iloc[0].tolist() == [10, 4, 0.5, 1, 1, 0.25, 0.25, 0.5]


def test_a_report_shows_what_the_check_found(load, monkeypatch):
    monkeypatch.setattr(style, "png", lambda figure: b"")  # only the text is of interest
    runs = [make_believe.run_row("e", "d", "cd10", seed) for seed in range(2)]
    curves = pd.DataFrame(row for run in runs for row in make_believe.curve_rows(run))
    tables = {"runs": pd.DataFrame(runs).assign(check=["passed", "Lost."]), "curves": curves}
    _, cells, finding, *_ = report.tabulate(load(tables)).blocks
    assert cells["Check passed"].tolist() == ["1 of 2"]
    assert finding == "CD10, rate 0.01: the check found a fault in 1 of 2 seeds. Seed 1: Lost."
