"""The verdicts of the study `objections`, on its published runs with chosen effects put in."""

import itertools
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from workflow_present import make_believe

from workflow.results.summaries import Results
from workflow.studies.objections import reconstruction, trials
from workflow.studies.objections.tables import objections_bad_ladders, objections_exact_mnist
from workflow.studies.objections.verdicts import judge
from workflow.studies.paper.quotations import mismatch, quoted_swaps

PUBLISHED = Path(__file__).parents[2] / "data/published/objections"


@pytest.fixture(scope="module")
def results():
    return Results.from_folder(PUBLISHED)


def with_gains(results, gains):
    """PTEE ends just so far ahead of PT in each trial that is named, give or take a little."""
    rows = results.measured["trials"]
    gain = rows["trial"].map(gains).fillna(0) + 1e-4 * (-1) ** rows["seed"]
    rows = rows.assign(log_likelihood=-2 + gain * (rows["sampler"] == "PTEE"))
    return replace(results, measured={**results.measured, "trials": rows})


def test_kept_energies_suffice_only_where_they_make_the_difference(results):
    gains = {"energies kept, even ladder": 0.01, "energies kept, temperature ladder": 0.01}
    altered = with_gains(results, gains | {"exact, temperature ladder": 0.01})
    assert trials.sweeps(altered)["even", "energies kept"]["C2"].effect.value == pytest.approx(0.01)
    assert trials.kept_energies_suffice(altered, "C2") == {"even": True, "temperature": False}


@pytest.mark.parametrize(("chains", "verdict"), [(8, "replicated"), (7, "not replicated")])
def test_c7_needs_eight_chains(results, chains, verdict):
    rows = results.measured["trials"]
    higher = " ".join(["0.52"] * chains + ["0.5"] * (10 - chains))
    rows = rows.assign(swap_probability=np.where(rows["sampler"] == "PTEE", higher, "0.5 " * 10))
    altered = replace(results, measured={"trials": rows})
    assert trials.judge_trial(altered, "exact, even ladder", ["C7"])["C7"].verdict == verdict


def test_many_comparisons_widen_the_verdict_but_not_the_interval_that_is_shown():
    pt = pd.DataFrame({"seed": range(4), "log_likelihood": 0.0})
    # t is about 3.5: above the 3.18 that one comparison needs, and below the 4.18 of two.
    ptee = pt.assign(log_likelihood=[0.03, 0.01, 0.01, 0.03])
    alone, among_two = (judge("C2", ptee, pt, comparisons) for comparisons in (1, 2))
    assert (alone.verdict, among_two.verdict) == ("replicated", "inconclusive")
    assert alone.effect == among_two.effect


def test_mirrored_counts_are_numbered_from_the_hottest_chain():
    quoted = quoted_swaps("table2")
    counts = np.flip(quoted)[np.triu_indices(10, 1)]
    assert mismatch(reconstruction.as_in_the_paper(counts, mirrored=True), quoted) == 0
    assert mismatch(reconstruction.as_in_the_paper(counts, mirrored=False), quoted) > 0.3


def test_the_confirmed_set_ups_are_those_that_the_search_found(results):
    found = reconstruction.candidates(results)
    even, fitted, _, ours = (each.settings for each in reconstruction.set_ups(results))
    nearest = found[found["ladder"] == "even"].iloc[0]
    assert all(even[key] == fitted[key] == nearest[key] for key in reconstruction.READING)
    by_reading = found[found["ladder"] == "fitted"].set_index(reconstruction.READING).sort_index()
    for settings, reading in (
        (fitted, nearest[reconstruction.READING]),
        (ours, (0.01, 0.01, 0, 0)),
    ):
        rate, scale, expected, mirrored = reading
        row = by_reading.loc[rate, scale, bool(expected), bool(mirrored)]
        assert settings["ladder"] == [float(beta) for beta in row["betas"].split()]
        assert settings["rings"] == row["rings"]


def invented_runs(experiments, variants):
    """PTEE ends 5 nats ahead of PT."""
    each = itertools.product(experiments, variants, ("pt10", "ptee10"), make_believe.SEEDS)
    runs = pd.DataFrame(make_believe.run_row(e, "d", name, seed, v) for e, v, name, seed in each)
    return runs.assign(log_likelihood=np.where(runs["sampler"] == "ptee", -2.0, -7.0))


def test_a_ladder_is_crossed_only_if_every_run_crosses_it_late(load):
    runs = invented_runs(["exact-mnist"], ["cut", "whole"])
    curves = pd.DataFrame(row for _, run in runs.iterrows() for row in make_believe.curve_rows(run))
    curves.loc[curves["run"] == runs["run"][1], "round_trips"] = 1000  # all of them early
    found = objections_exact_mnist.ladders(load({"runs": runs, "curves": curves}))
    assert [(each.is_crossed, each.verdict.effect.value) for each in found] == [(0, 5), (1, 5)]


def test_a_bad_ladder_is_judged_only_if_pt_fell_short_in_the_tuning(load):
    runs = invented_runs(["bad-ladders-tuning", "bad-ladders"], ["near", "short"])
    tuning = runs["experiment"] == "bad-ladders-tuning"
    runs.loc[tuning, "log_likelihood"] = np.where(runs["variant"][tuning] == "near", -1.29, -1.31)
    exact = runs[:1].assign(run="exact.s0", sampler="exact", variant="exact", log_likelihood=-1)
    near, short = objections_bad_ladders.cases(load({"runs": pd.concat([runs, exact])}))
    assert (near.shortfall, near.verdicts) == (pytest.approx(0.29), {})
    assert (short.verdicts["C2"].effect.value, short.verdicts["C2"].verdict) == (5, "replicated")
    overview = objections_bad_ladders.overview([near, short])
    assert overview.most_made_up == pytest.approx(5 / 0.31)
    assert overview.verdicts.total() == 2
