import numpy as np
import pandas as pd
import pytest
from workflow_pipeline.steps import make_dataset

from workflow.jobs import measure
from workflow.jobs.choose import average, winners
from workflow.jobs.train import with_chosen
from workflow.plan.runs import GridPoint, PlannedRun
from workflow.plan.study import DataSource
from workflow.publishing.published import RecordedRun
from workflow.publishing.verify_runs import pick
from workflow.studies.paper.measurements import timing


def run(name, sampler="pt", size=10, tuned_as=None, axes=(), own_rule="", **settings):
    settings |= {"dataset": "toy", "sampler": sampler}
    point = GridPoint(
        name,
        None,
        settings,
        axes,
        sampler,
        "chains",
        size,
        True,
        1,
        [],
        None,
        tuned_as,
        own_rule,
        "",
    )
    return PlannedRun("e", point, seed=0, job="e/s0")


def test_the_best_mean_wins_and_not_the_best_seed():
    scored = [(run("lucky"), -1), (run("lucky"), -9), (run("steady"), -3), (run("steady"), -3)]
    scored += [(run("small", size=5), -20), (run("own", own_rule="upwards"), -20)]
    assert winners(scored) == {"e.steady", "e.small", "e.own"}


def test_a_point_at_which_a_seed_diverged_wins_only_among_its_like():
    scored = [(run("bold"), -1), (run("bold"), -np.inf), *[(run("abject"), -np.inf)] * 2]
    assert winners(scored) == {"e.bold"}
    assert winners([*scored, (run("meek"), -50), (run("meek"), -50)]) == {"e.meek"}


def test_choosing_by_held_out_rows_needs_some():
    with pytest.raises(ValueError, match="no held-out rows"):
        winners([(run("a"), np.nan)])


def test_the_average_over_training_weighs_uneven_snapshots():
    names = "update,log_likelihood,log_likelihood_se,test_log_likelihood"
    curve = np.rec.fromrecords([(0, -10, 0, 0), (1, -2, 0, 0), (10, -2, 0, 0)], names=names)
    assert average(curve) == pytest.approx((-6 * 1 - 2 * 9) / 10)


CHOSEN = [
    run("", axes=["learning_rate"], learning_rate=0.1, hidden=4).point,
    run("", "cd", axes=["learning_rate"], learning_rate=0.001).point,
    run("", size=5, axes=["learning_rate"], learning_rate=0.5).point,
]


@pytest.mark.parametrize(
    ("follow_up", "rate", "as_chosen"),
    [
        (run(""), 0.1, True),
        (run("", "cd"), 0.001, True),
        (run("", "cd", tuned_as="pt"), 0.1, False),
        (run("", learning_rate=0.3), 0.3, False),
    ],
)
def test_a_follow_up_takes_only_what_the_grid_chose(follow_up, rate, as_chosen):
    settled = with_chosen(follow_up, CHOSEN)
    assert settled.point.settings == follow_up.point.settings | {"learning_rate": rate}
    assert settled.as_chosen is as_chosen


def test_a_follow_up_that_no_grid_covers_is_refused():
    with pytest.raises(ValueError, match="tuned_on has 0 variants"):
        with_chosen(run("", size=7), CHOSEN)


def test_a_sample_to_verify_has_every_sampler_and_the_start_of_one_long_run():
    samplers = ["ptee"] * 50 + ["cd", "pcd", "pt"]
    rows = [
        RecordedRun("", n, {"sampler": name}, "", None, None) for n, name in enumerate(samplers)
    ]
    rows += [RecordedRun("", 0, {"sampler": "pt"}, "", 1000, "")] * 3
    checks = pick(rows, count=4, seed=1)
    assert [stop for _, stop in checks] == [1000, None, None, None, None]
    assert {row.settings["sampler"] for row, _ in checks[1:]} == set(samplers)
    assert checks == pick(rows, count=4, seed=1) != pick(rows, count=4, seed=2)


def test_timing_measures_every_case_in_each_repeat(tmp_path):
    make_dataset(tmp_path / "toy.h5", DataSource("toy", {"flip": 0.1, "rows": 40}))
    case = {"dataset": "toy", "hidden": 3, "batch_size": 1}
    samplers = [{"sampler": "cd", "steps": 2}, {"sampler": "ptee", "chains": 3}]
    growth = {"case": case, "samplers": samplers[1:], "visible": [8, 40], "chains": [6]}
    plan = {"repeats": 2, "seconds": 0.002, "samplers": samplers, "cases": [case], "growth": growth}
    measure.main(tmp_path / "timing.csv", tmp_path, table="timing", options=plan, study_folder="")
    table = pd.read_csv(tmp_path / "timing.csv").fillna(0)
    sizes = [["table3", 16, 0], ["table3", 16, 3], ["visible", 8, 3], ["visible", 40, 3]]
    sizes += [["chains", 16, 6]]
    assert table[["series", "visible", "chains"]].to_numpy().tolist() == sizes * 2
    assert (table["seconds_per_update"] > 0).all()


def test_samplers_take_turns_in_alternating_order_and_the_fastest_turn_counts():
    order = []

    class Scripted:
        updates = 100

        def __init__(self, name, series, times):
            self.name, self.series, self.times = name, series, iter(times)
            self.settings = {"sampler": name}

        def measure(self, repeat, updates):
            if updates != self.updates:
                return {"seconds_per_update": 0}
            order.append(self.name)
            return {"seconds_per_update": next(self.times)}

    cases = [Scripted("a", "table3", [5, 2, 9]), Scripted("b", "table3", [3, 8, 4])]
    rows = timing._one_repeat([*cases, Scripted("c", "hidden", [7, 1, 1])], turns=3, repeat=1)
    assert [row["seconds_per_update"] for row in rows] == [2, 3, 7]
    assert "".join(order) == "cba" + "ab" + "ba"
