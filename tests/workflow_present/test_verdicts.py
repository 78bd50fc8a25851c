import itertools
import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from workflow.present.effects import Effect, mean_effect, paired_difference
from workflow.studies.paper.claims import RULES, judge_claims, load_rules
from workflow.studies.paper.criteria import Criterion
from workflow.studies.paper.quotations import QUOTED, mismatch, quoted_swaps
from workflow.studies.paper.readings import readings
from workflow.studies.paper.swap_statistics import accepted_matrix, crossings
from workflow.studies.paper.tables import log_z, stability, swap_mismatch
from workflow.studies.paper.tables import readings as readings_table

YES, NO, OPEN = "replicated", "not replicated", "inconclusive"
GREATER = Criterion("greater", smallest=1, fewest_seeds=3)
ALIKE = Criterion("equivalent", smallest=0.25, fewest_seeds=3, target=1)


def test_interval_of_two_values_is_cauchys():
    effect = mean_effect(pd.Series([1.0, 3.0, math.nan]))
    half = math.tan(math.pi * 0.475)
    assert (effect.value, effect.low, effect.high) == pytest.approx((2, 2 - half, 2 + half))
    assert effect.count == 2


def test_own_errors_widen_values_that_agree():
    effect = mean_effect(pd.Series([5.0] * 4), errors=pd.Series([2.0] * 4))
    assert effect.high - 5 == pytest.approx(3.182446)


def test_difference_is_the_paired_t_test_whatever_the_order_of_rows():
    first, second = np.random.default_rng(0).normal(size=(2, 7))
    of, against = (
        pd.DataFrame({"seed": range(7), "log_likelihood": scores, "log_likelihood_se": 0.0})
        for scores in (first, second)
    )
    effect = paired_difference(of[::-1], against[:6], "log_likelihood")
    expected = stats.ttest_rel(first[:6], second[:6]).confidence_interval()
    assert (effect.low, effect.high) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(
    ("rule", "low", "high", "verdict"),
    [
        (GREATER, 0.1, 2.1, YES),
        (GREATER, -0.1, 3, OPEN),
        (GREATER, 0.1, 1.5, OPEN),
        (GREATER, 0.1, 0.9, NO),
        (GREATER, -3, -2, NO),
        (ALIKE, 0.8, 1.2, YES),
        (ALIKE, 0.5, 1.5, OPEN),  # no evidence of a difference is not evidence of none
        (ALIKE, 1.1, 1.3, OPEN),
        (ALIKE, 1.3, 1.4, NO),
        (ALIKE, 0.1, 0.7, NO),
    ],
)
def test_rules(rule, low, high, verdict):
    assert rule.judge(Effect((low + high) / 2, low, high, 3)) == verdict
    assert rule.judge(Effect((low + high) / 2, low, high, 2)) == OPEN


def test_compound_verdict_is_the_count_of_its_parts():
    effect = {YES: Effect(2, 1, 3, 5), OPEN: Effect(9, -1, 19, 5), NO: Effect(0, -0.5, 0.5, 5)}
    for parts, needs in itertools.product(itertools.product(effect, repeat=4), range(1, 5)):
        expected = YES if parts.count(YES) >= needs else NO if parts.count(NO) > 4 - needs else OPEN
        assert parts[GREATER.deciding([effect[part] for part in parts], needs)] == expected


def test_every_claim_against_its_closed_form(tables, load):
    claims = judge_claims(load(tables))
    expected = {
        "C1": (0.04, YES),
        "C2": (0.02, YES),  # the grid's flattered 0.07 plays no part
        "C3": (4, YES),
        "C4": (0.02, YES),
        "C5": (-0.03, YES),
        "C6": (50, YES),  # by offers, (4500 × 1 + 1500 × 5) / 6000 = 2 against 4
        "C7": (30, YES),
        "C8": (10, YES),
        "C9": (0.02, YES),
        "C10": (0.02, OPEN),  # the seeds agree, but AIS is too rough to tell
        "C11": (10, YES),
        "C12": (2, NO),
    }
    found = {name: (claim.deciding.effect.value, claim.verdict) for name, claim in claims.items()}
    assert found == {
        name: (pytest.approx(size), verdict) for name, (size, verdict) in expected.items()
    }
    cases = claims["C5"].cases.values()
    assert [case.deciding.effect.value for case in cases] == pytest.approx([-0.03, -0.06, -0.2])
    assert [case.after_the_fact for case in cases] == [False, True, True]
    assert claims["C7"].parts[0].effect.value == pytest.approx(100 * (800 / 2000 - 0.5))
    assert [part.effect.value for part in claims["C12"].parts] == pytest.approx([1, 1, 2])
    assert claims["C10"].deciding.effect.high == pytest.approx(0.02 + 3.182446 * 0.5**0.5 / 2)


def shift_ptee(runs, rows, by):
    runs.loc[rows & (runs["sampler"] == "ptee"), "log_likelihood"] += by


def test_a_negative_headline_must_survive_the_readings(tables, load):
    runs = tables["runs"]
    in_readings = runs["experiment"] == "readings"
    shift_ptee(runs, runs["experiment"] == "confirm", -0.02)
    claim = judge_claims(load(tables), ["C2"])["C2"]
    assert (claim.deciding.verdict, claim.verdict) == (NO, OPEN)
    assert claim.note.endswith("1 of 2 readings and variants.")
    assert {name: case.verdict for name, case in claim.cases.items()} == {
        "as we read the paper": NO,
        'under the reading "default"': YES,
    }

    shift_ptee(runs, in_readings, -0.02)
    assert judge_claims(load(tables), ["C2"])["C2"].verdict == NO
    assert judge_claims(load(tables | {"runs": runs[~in_readings]}), ["C2"])["C2"].verdict == OPEN


def test_a_reading_must_win_by_more_than_chance_among_many(tables, load):
    runs = tables["runs"]
    shift_ptee(runs, runs["experiment"] == "confirm", -0.02)
    # t is about 3.5: above the 3.18 that one reading needs, and below the 4.18 of two.
    noise = runs["seed"].map({0: 0.01, 1: -0.01, 2: -0.01, 3: 0.01})
    shift_ptee(runs, runs["variant"] == "default", noise)
    results = load(tables)
    assert readings(results)[0].effect("log_likelihood").low > 0
    assert judge_claims(results, ["C2"])["C2"].verdict == NO


def test_collapse_is_judged_at_the_rate_of_pt(tables, load):
    runs = tables["runs"]
    cd = runs["sampler"] == "cd"
    slow = runs[cd].assign(learning_rate=1e-5, run=runs["run"] + ".slow")
    runs.loc[cd, "chosen"] = False
    flat = slow[["run", "experiment"]].assign(update=0, log_likelihood=-5.0)
    tables |= {"runs": pd.concat([runs, slow]), "curves": pd.concat([tables["curves"], flat])}
    at_pts, at_own = judge_claims(load(tables), ["C3"])["C3"].cases.values()
    assert at_pts.parts[0].effect.value == pytest.approx(7)
    assert (at_own.parts[0].effect.value, at_pts.verdict, at_own.verdict) == (0, YES, NO)


def test_a_reading_with_further_seeds_is_judged_on_those(tables, load):
    runs = tables["runs"]
    again = runs[runs["variant"] == "other ladder"]
    again = again.assign(experiment="open-readings", run=again["run"] + "b")
    shift_ptee(again, True, 1)
    found = readings(load(tables | {"runs": pd.concat([runs, again])}))
    assert [each.effect("log_likelihood").value for each in found] == pytest.approx([0.02, 0.92])


def test_a_verdict_that_rests_on_some_of_the_seeds_is_shown(tables, load):
    runs = tables["runs"]
    again = runs[runs["experiment"] == "confirm"]
    again = again.assign(experiment="ten-chains", run=again["run"] + "b", seed=again["seed"] + 20)
    runs = pd.concat([runs, again])
    shift_ptee(runs, (runs["seed"] % 2 == 1) & (runs["chains"] == 5), -1)
    rows = stability.judged_on_shares(load(tables | {"runs": runs})).set_index("claim")
    assert rows.loc["C5", "verdict"].tolist() == [YES, NO]
    assert rows.loc["C2", "same"].all() and rows.loc["C5", "same"].tolist() == [False, True]
    assert rows.loc["C11", "count"].tolist() == [1, 1, 1]


def test_a_missed_log_z_is_named_and_changes_the_lead(tables, load):
    runs = tables["runs"]
    digits = runs[runs["experiment"] == "mnist"]
    checked = digits[["run"]].assign(checked_standard_error=0.0, checked_warnings=0)
    checked["checked_log_z"] = np.where(digits["sampler"] == "ptee", 401.6, 401.4)
    results = load(tables | {"runs": runs, "log_z_check": checked})
    assert set(log_z.checked_runs(results).query("missed")["sampler"]) == {"ptee"}
    assert log_z.checked_lead(results).value == pytest.approx(0.02 - 0.2)


def test_without_runs_nothing_is_concluded(tables, load):
    claims = judge_claims(load({stem: table[:0] for stem, table in tables.items()}))
    assert [claim.verdict for claim in claims.values()] == [OPEN] * 12


def test_swap_statistics(tables, load):
    results = load(tables)
    swaps = results.swaps_of(results.chosen("confirm", "toy-0.001", "PTEE10"))
    assert [crossings(swaps, step).mean() for step in range(3)] == pytest.approx([0.8, 0.8, 0.4])
    assert accepted_matrix(swaps, 10)[2, :4] == pytest.approx([4, 4, 0, 4])


@pytest.mark.parametrize(
    ("reverse", "verdict", "column"), [(False, YES, "mismatch"), (True, NO, "reversed_mismatch")]
)
def test_table_1_is_replicated_only_in_the_papers_order(tables, load, reverse, verdict, column):
    swaps = tables["swaps"]
    quoted = np.flip(quoted_swaps("table1")) if reverse else quoted_swaps("table1")
    counts = quoted[swaps["cold"], swaps["hot"]] * 1000 / QUOTED["sweeps"]
    noise = np.where(swaps["run"].str.endswith(("s0", "s1")), 10, -10)
    swaps["accepted"] = (counts + noise).round()
    row = swap_mismatch.tabulate(load(tables)).rows.iloc[0]
    assert row[column] < 1e-3
    assert row["between_seeds"] == pytest.approx(9 * 20 / (quoted.sum() / 600 - 90), rel=1e-3)
    assert row["verdict"] == verdict


def test_a_mismatch_is_a_share_of_the_reference():
    assert mismatch(1.5 * quoted_swaps("table2"), quoted_swaps("table2")) == pytest.approx(0.5)


def test_a_set_up_against_the_text_is_a_variant_and_is_listed_last(tables, load):
    runs = tables["runs"]
    runs.loc[runs["variant"] == "default", "options"] = '{"ladder": "temperature"}'
    runs.loc[runs["variant"] == "other ladder", "options"] = '{"ladder": [1, 0.3, 0]}'
    rows = readings_table.tabulate(load(tables)).rows
    assert rows[["reading", "kind"]].to_numpy().tolist() == [
        ["other ladder", "reading"],
        ["default", "variant"],
    ]
    assert rows["round_trips_ratio"].tolist() == pytest.approx([2 / 3, 2 / 3])


def test_identical_readings_count_once(tables, load):
    runs = tables["runs"]
    again = runs[runs["variant"] == "default"].assign(variant="5 rings", run=runs["run"] + "b")
    found = readings(load(tables | {"runs": pd.concat([runs, again])}))
    assert [reading.name for reading in found] == ["default", "other ladder"]


def test_a_mistyped_rule_is_named(tmp_path):
    path = tmp_path / "claims.yaml"
    path.write_text(RULES.read_text().replace("needs: 8", "neds: 8"))
    with pytest.raises(ValueError, match=r"C7.*neds"):
        load_rules(path)
