"""Bad input gets a one-line ValueError that names the cause, before any work is done."""

import numpy as np
import pytest

from tempered_rbm import PCD, PT, PTEE, RBM, ais, exact_log_z, log_likelihood, reverse_ais, sample
from tempered_rbm import train as real_train
from tempered_rbm.data import binarize, permutation
from tempered_rbm.samplers import Exact

MODEL = RBM(np.zeros((2, 3)), np.zeros(2), np.zeros(3))
ROWS = [[0, 1], [1, 0]]


def train(data=ROWS, sampler=None, **settings):
    return real_train(data, sampler or PCD(1), **{"hidden": 2, "updates": 2} | settings)


def assert_refused(cause, function, *arguments, **keywords):
    with pytest.raises(ValueError, match=cause) as refusal:
        function(*arguments, **keywords)
    assert "\n" not in str(refusal.value)


BAD_ROWS = [
    ([0, 1], "shape"),
    (np.zeros((2, 2, 2)), "shape"),
    (np.zeros((0, 2)), "shape"),
    (np.zeros((2, 0)), "shape"),
    ([[0, 1], [1]], "rectangular"),
    ([["0", "1"]], "real numbers"),
    ([[0, 1j]], "real numbers"),
    ([[0, np.inf]], r"inf, outside \[0, 1\]"),
    ([[0, 255]], r"255, outside \[0, 1\]"),
    ([[-1, 1]], r"-1, outside \[0, 1\]"),
    (np.ma.masked_equal(ROWS, 0), "masked"),
]
TAKERS_OF_ROWS = {
    "train": train,
    "log_likelihood": lambda rows: log_likelihood(MODEL, rows, 0.0),
    "ais": lambda rows: ais(MODEL, rows),
    "reverse_ais": lambda rows: reverse_ais(MODEL, rows),
    "sample": lambda rows: sample(MODEL, PT(2), 1, base=rows),
    "binarize": binarize,
}


@pytest.mark.parametrize("taker", TAKERS_OF_ROWS)
def test_bad_rows(taker):
    for rows, cause in BAD_ROWS:
        assert_refused(cause, TAKERS_OF_ROWS[taker], rows)
    if taker not in ("train", "binarize"):
        assert_refused("3 columns, but the model has 2", TAKERS_OF_ROWS[taker], [[0, 1, 0]])


def test_gaps_are_refused_where_they_have_no_meaning_and_hide_no_bad_value():
    assert_refused(r"\[1, 0\] is NaN", binarize, [[0, 1], [np.nan, 1]])
    assert_refused(r"\[0, 1\] is NaN", MODEL.free_energy, [[0, None]])
    assert_refused(r"\[1, 1\] is 2", train, [[np.nan, 1], [0, 2]])


def test_a_bad_value_far_down_is_found_and_placed():
    rows = np.zeros((3000, 500), np.uint8)
    rows[2999, 7] = 2
    assert_refused(r"data\[2999, 7\] is 2", train, rows)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("hidden", [0, 2.0, True, "2"]),
        ("start", ["wide"]),
        ("preset", ["pt"]),
        ("check", [None]),
        ("updates", [0, -1, 1e3]),
        ("batch_size", [0, 0.5]),
        ("learning_rate", [-0.1, np.nan, np.inf, "0.1"]),
        ("final_learning_rate", [-0.1, np.nan]),
        ("weight_scale", [-1, np.nan]),
        ("seed", [-1, 2**64, 0.5]),
        ("centred", [1, "no"]),
        ("snapshots", [-1, 10**9, 1.5]),
        ("threads", [0, 10**6]),
        ("stop_after", [-1, 0.5]),
        ("checkpoint_seconds", [-1, np.nan]),
        ("sampler", ["gibbs", PCD]),
        ("metadata", [{"a": object()}, "note"]),
    ],
)
def test_bad_settings(name, values, tmp_path):
    for value in values:
        assert_refused(name, train, path=tmp_path / "run.h5", **{name: value})
    assert not (tmp_path / "run.h5").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"chains": 1}, "at least 2 chains"),
        ({"chains": 10**6}, "chains must be at most"),
        ({"steps": 0}, "steps"),
        ({"rings": 0}, "rings"),
        ({"ladder": "linear"}, "ladder must be one of even, geometric, temperature"),
        ({"ladder": 0.5}, "list of numbers"),
        ({"ladder": [1, 0]}, "2 inverse temperatures, but chains=3"),
        ({"ladder": [0, 0.5, 1]}, "fall strictly from 1"),
        ({"ladder": [0.9, 0.5, 0]}, "fall strictly from 1"),
        ({"ladder": [1, 0.5, 0.5]}, "fall strictly from 1"),
        ({"ladder": [1, 0.5, -0.1]}, "no less than 0"),
        ({"ladder": [1, np.nan, 0]}, "finite"),
        ({"pairing": "nearest"}, "pairing must be one of"),
        ({"pairing": lambda sweep: [(0, 1)]}, "yields pairs"),
        ({"reference": "data"}, "reference must be one of"),
        ({"top_ring": "shared"}, "top_ring must be one of"),
        ({"spacing": "ln"}, "spacing must be one of"),
        ({"adaptive": "yes"}, "adaptive must be True or False"),
        ({"rings": 3, "levels": [0]}, "needs 2 rising levels"),
        ({"rings": 3, "levels": [1, 0]}, "needs 2 rising levels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_impossible_samplers(options, cause):
    assert_refused(cause, PTEE, **{"chains": 3} | options)


@pytest.mark.parametrize(
    ("cause", "call"),
    [
        ("weights must have shape", lambda: RBM([1.0], [0], [0])),
        ("weights must have shape", lambda: RBM(np.zeros((0, 1)), [], [0])),
        (r"visible_bias of shape \(2,\)", lambda: RBM(np.zeros((2, 3)), [0] * 3, [0] * 2)),
        ("weights holds NaN", lambda: RBM([[np.nan]], [0], [0])),
        ("hidden_bias holds NaN or infinity", lambda: RBM([[0]], [0], [np.inf])),
        ("v has 3 columns", lambda: MODEL.free_energy([0, 1, 0])),
        ("h has 2 columns", lambda: MODEL.visible_probabilities([[0, 1]])),
        ("only rows of 0 and 1", lambda: log_likelihood(MODEL, [[0, 0.5]], 0.0)),
        ("log_z must be a finite number", lambda: log_likelihood(MODEL, ROWS, np.nan)),
        ("too large.*ais", lambda: exact_log_z(RBM(np.zeros((99, 40)), [0] * 99, [0] * 40))),
        ("at most 16 hidden units", lambda: train(sampler=Exact(), hidden=17)),
        ("weights.*the limit is", lambda: train(hidden=10**12)),
        ("chains.*the limit is", lambda: train(batch_size=10**12)),
        ("a snapshot must be at most 2", lambda: train(snapshots=[3])),
        ("samples.*the limit is", lambda: sample(MODEL, PCD(), 10**12)),
        ("n must be at least 1", lambda: sample(MODEL, PCD(), 0)),
        ("thin must be at least 1", lambda: sample(MODEL, PCD(), 1, thin=0)),
        ("needs base", lambda: sample(MODEL, PT(reference="base_rate"), 1)),
        ("runs must be at least 2", lambda: ais(MODEL, runs=1)),
        ("runs.*the limit is", lambda: ais(MODEL, runs=10**12)),
        ("steps must be at least 1", lambda: ais(MODEL, steps=0)),
        ("steps must be at most", lambda: ais(MODEL, steps=10**12)),
        ("rising", lambda: ais(MODEL, schedule=[1, 0])),
        ("rising", lambda: ais(MODEL, schedule=[0, np.nan, 1])),
        ("from 0 to 1", lambda: ais(MODEL, schedule=[0, 0.9])),
        ("n must be at least 1", lambda: permutation(0)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_refusals(cause, call):
    assert_refused(cause, call)


def test_a_model_is_not_changed_through_its_arrays():
    weights = np.zeros((1, 1))
    model = RBM(weights, [0], [0])
    weights[0, 0] = 1
    assert model.weights[0, 0] == 0
    assert_refused("read-only", model.weights.fill, 1)
