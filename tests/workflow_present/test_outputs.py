from dataclasses import replace

import pandas as pd
import pytest
from matplotlib.text import Text
from workflow_present import make_believe

from workflow.plan.catalogue import FIGURE_NAMES, OUTPUTS, TABLE_NAMES
from workflow.plan.study import load as load_study
from workflow.present import pages, style
from workflow.present.build import build
from workflow.present.figures import curves, differences
from workflow.present.numbers import drawn_in
from workflow.present.pages import fill
from workflow.present.tables import report
from workflow.present.tabulation import escape_markdown
from workflow.results.schema import DATASET_TABLES, RUN_TABLES
from workflow.results.summaries import Results
from workflow.studies.paper.figures import fig8, headline, round_trips
from workflow.studies.paper.pages.facts import minutes_to_recompute
from workflow.studies.paper.tables import table2, table3

NO_RUNS = Results.read({})


def of_the_paper(names):
    """Leave out the outputs of other studies, whose runs the invented summaries lack."""
    drawn = [*load_study("paper").outputs, "curves", "differences", "swaps", "report"]
    return [name for name in names if name in drawn]


def texts(figure):
    return [text.get_text() for text in figure.findobj(Text)]


@pytest.fixture(scope="module")
def invented(tmp_path_factory):
    folder = make_believe.write(tmp_path_factory.mktemp("invented"), make_believe.tables())
    return replace(Results.from_folder(folder), about={"preview": True})


def declared(name, results):
    """Just the tables and experiments that the workflow hands to an output."""
    entry = OUTPUTS[name]

    def handed(stem, table):
        if stem not in entry.reads:
            return table[:0]
        if entry.experiments and stem in RUN_TABLES:
            return table[table["experiment"].isin(entry.experiments)]
        return table

    tables = {stem: handed(stem, getattr(results, stem)) for stem in RUN_TABLES | DATASET_TABLES}
    measured = {stem: handed(stem, table) for stem, table in results.measured.items()}
    return replace(results, **tables, measured=measured)


@pytest.mark.parametrize("name", of_the_paper(FIGURE_NAMES))
def test_figure_draws_from_what_it_declares_and_survives_without(name, invented):
    draw = OUTPUTS[name].make
    figure = style.render(draw, declared(name, invented))
    assert "No runs yet" not in texts(figure)
    assert len(drawn_in(figure)) > 0
    assert figure.get_suptitle().startswith("Preview")
    assert "No runs yet" in texts(style.render(draw, NO_RUNS))


@pytest.mark.parametrize("name", of_the_paper(TABLE_NAMES))
def test_table_needs_only_what_it_declares(name, invented):
    tabulate, results = OUTPUTS[name].make, invented
    if name == "report":  # it draws panels for each experiment, and one shows as much as six
        results = replace(results, runs=results.of_experiment("toy-0.1"))
    rows = tabulate(declared(name, results)).rows
    assert len(rows) > 0
    pd.testing.assert_frame_equal(rows, tabulate(results).rows)


def test_a_figures_time_counts_the_runs_that_it_shows_and_the_grids_that_tune_them():
    training = {"toy-0.001": 60, "toy-0.1": 120, "confirm": 240, "mnist": 480, "readings": 960}
    cost = {"training_seconds": training, "evaluation_seconds": {"mnist": 30}}
    minutes = minutes_to_recompute(replace(NO_RUNS, about={"cost": cost}))
    assert [minutes[name] for name in ("fig2", "fig3", "fig8", "headline")] == [0, 1, 8.5, 15.5]
    # 60 repeats of 0.05 seconds a turn: ten turns for each of 8 cases, and one for each of 9 sizes.
    assert minutes["table3"] == pytest.approx((10 * 8 + 9) * 0.05)


def test_incomplete_results_draw_what_there_is_and_say_so(tables, load):
    runs = tables["runs"]
    absent = (runs["dataset"] == "mnist") & ((runs["sampler"] == "ptee") | (runs["seed"] > 0))
    results = load(tables | {"runs": runs[~absent]}, missing=list(runs.loc[absent, "run"]))
    shown = texts(style.render(fig8.draw, results))
    assert {"PT10, rate 0.01 (n = 1)", "Incomplete: 7 of 850 runs missing."} <= set(shown)
    for module in (headline, round_trips):
        assert "No runs yet" not in texts(style.render(module.draw, results))
    for page in (
        fill("paper", template, {"paper": results}) for template in ("replication", "verdicts")
    ):
        assert "7 of 850 runs missing" in page
        assert "| nan" not in page


def test_a_redraw_gives_the_same_bytes(invented, tmp_path):
    for folder in "ab":
        build("fig1", invented, tmp_path / folder)
    for file in OUTPUTS["fig1"].file_names:
        assert (tmp_path / "a" / file).read_bytes() == (tmp_path / "b" / file).read_bytes()
    assert b"CreationDate" not in (tmp_path / "a" / "fig1.pdf").read_bytes()


def test_paper_tables_are_in_the_papers_units(invented):
    pair = table2.tabulate(invented).rows.set_index(["cold_chain", "hot_chain"]).loc[1, 3]
    assert pair.to_dict() == {"accepted": 120_000, "quoted_from_paper": 5336}
    seconds = table3.tabulate(invented).rows.set_index(["dataset", "sampler"])["seconds"]
    assert seconds["toy-0.001", "PT10"] == pytest.approx(4e-3 / 100)  # an image of a batch of 100
    assert seconds["mnist", "PT10"] == pytest.approx(4e-3 * 100)  # 100 batches


def test_users_text_stays_text(tables, load, tmp_path):
    name = r"=1+$\nonsense$ <b>|[a](b)"
    runs = tables["runs"]
    results = load(tables | {"runs": runs[runs["experiment"] == "mnist"].assign(dataset=name)})
    build("report", results, tmp_path)
    assert set(pd.read_csv(tmp_path / "report.csv")["dataset"]) == {"'" + name}
    assert "<b>" not in (tmp_path / "report.html").read_text()
    assert r"=1+\$\\nonsense\$ \<b\>\|[a]\(b)" in (tmp_path / "report.md").read_text()
    assert escape_markdown("a\n# b") == "a # b"


def test_a_data_set_may_be_called_na(tables, load):
    runs = tables["runs"]
    results = load(tables | {"runs": runs[runs["experiment"] == "mnist"].assign(dataset="NA")})
    assert "NA (mnist)" in texts(style.render(curves.draw, results))


def test_only_the_marked_block_of_the_readme_is_rewritten(tables, load, tmp_path):
    load(tables)
    readme = tmp_path / "README.md"
    readme.write_text("before\n<!-- verdicts:start -->\nstale\n<!-- verdicts:end -->\nafter\n")
    pages.write_pages(tmp_path)
    text = readme.read_text()
    assert text.startswith("before\n<!-- verdicts:start -->\n")
    assert text.endswith("\n<!-- verdicts:end -->\nafter\n")
    assert "stale" not in text
    assert "| C12 | Cost is linear in visible units, hidden units and chains | **not rep" in text
    assert pages.generated(tmp_path)[readme] == text


def test_seeds_for_which_a_preset_chose_otherwise_are_one_setting_with_one_curve(tables, load):
    runs = tables["runs"].query("experiment == 'mnist' and sampler == 'pt' and seed < 2")
    choices = '{"chains": 0, "hidden": 0, "learning_rate": 0}'
    runs = runs.assign(sampler="auto", preset_choices=choices, chains=[4, 8], hidden=[8, 32])
    lines = pd.DataFrame({"run": runs["run"].repeat(2), "experiment": "mnist"})
    lines = lines.assign(update=[0, 10, 0, 20], log_likelihood=[-9, -5, -9, -1])
    results = load(tables | {"runs": runs.assign(learning_rate=[0.1, 0.2]), "curves": lines})
    assert report.tabulate(results).rows[["setting", "seeds"]].to_numpy().tolist() == [["auto", 2]]
    assert style.render(curves.draw, results).axes[0].lines[0].get_ydata().tolist() == [-9, -5, -3]


def test_report_compares_with_the_baseline_at_the_end_and_over_training(tables, load):
    runs = tables["runs"].query("experiment == 'confirm' and dataset == 'toy-0.1'")
    baseline = runs.query("sampler == 'pt' and chains == 7")["run"].iloc[0]
    made = report.tabulate(load(tables | {"runs": runs}, baseline_runs=[baseline]))
    row = made.rows.set_index("setting").loc["PTEE10, 5 rings, rate 0.01"]
    assert row["against"] == "PT7, rate 0.01"
    assert row[["mean_log_likelihood", "gain", "mean_gain"]].tolist() == pytest.approx(
        [-3.16, 0.12, 0.24]
    )
    assert row["gain_high"] - row["gain"] == pytest.approx(3.182446 * (20e-8 / 3) ** 0.5 / 2)


@pytest.mark.parametrize("count", [3, 14])
def test_every_variant_has_its_own_colour_in_both_pictures(tables, load, count):
    pt = tables["runs"].query("experiment == 'mnist' and sampler == 'pt'")
    lines = tables["curves"][tables["curves"]["run"].isin(pt["run"])]
    names = [f"v{n}" for n in range(count)]
    runs = pd.concat(pt.assign(variant=name, run=name + pt["run"]) for name in names)
    lines = pd.concat(lines.assign(run=name + lines["run"]) for name in names)
    results = load(tables | {"runs": runs, "curves": lines})
    shades = [line.get_color() for line in style.render(curves.draw, results).axes[0].lines]
    assert len(set(shades)) == count
    marks = style.render(differences.draw, results).axes[0].lines
    assert [mark.get_color() for mark in marks if mark.get_marker() == "o"] == shades


def test_report_ranks_settings_and_tells_them_apart(tables, load):
    runs = tables["runs"].query("experiment == 'mnist' and sampler == 'pt'")
    better = {"log_likelihood": -1.0, "run": "wide." + runs["run"]}
    wide = runs.assign(hidden=20, options='{"ladder": "geometric"}', **better)
    rows = report.tabulate(load(tables | {"runs": pd.concat([runs, wide])})).rows
    assert rows["setting"].tolist() == [
        "PT10, rate 0.01, hidden 20, ladder geometric",
        "PT10, rate 0.01, hidden 10",
    ]
