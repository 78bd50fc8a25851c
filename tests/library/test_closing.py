"""The end of a run of `auto` corrects wrong shares. Enumeration judges the models."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from library.cases import assert_same_run
from library.support import patterns
from numpy.testing import assert_allclose
from scipy.special import softmax

from tempered_rbm import RBM, exact_log_z, load_run, log_likelihood, train
from tempered_rbm.auto import closing
from tempered_rbm.data import binarize
from tempered_rbm.data.dataset import Dataset
from tempered_rbm.runs.file import save_run
from tempered_rbm.runs.rounds import last_judged

COUNT, UNITS, NOISE = 4, 60, 0.03
CLEAN = patterns(COUNT, UNITS)
ROWS = CLEAN.repeat(200, axis=0) ^ binarize(np.full((200 * COUNT, UNITS), NOISE))
OPTIONS = {"hidden": COUNT, "updates": 100}


def model_with(shares):
    """A hidden unit for each pattern."""
    weights = (2.0 * CLEAN.T - 1) * np.log((1 - NOISE) / NOISE)
    bias = UNITS * np.log(2) + 10 + np.log(shares) - np.logaddexp(0, weights).sum(axis=0)
    return RBM(*(np.float32(each) for each in (weights, np.zeros(UNITS), bias)))


def shares_of(model):
    states = np.array(list(product([0, 1], repeat=COUNT)))
    fields = states @ model.weights.T + model.visible_bias
    masses = softmax(states @ model.hidden_bias + np.logaddexp(0, fields).sum(axis=1))
    return np.bincount(((fields > 0)[:, None] != CLEAN).sum(axis=2).argmin(axis=1), masses)


@pytest.fixture(scope="module", params=[{}, {"validation": False}], ids=["held out", "all rows"])
def options(request):
    return OPTIONS | request.param


@pytest.fixture(scope="module")
def trained(options):
    return train(ROWS, check=False, **options)


def ending_on(model, run):
    """As if training had stopped there, and the check were yet to come."""
    rounds = tuple(
        replace(each, autocorrelation=1.0) for each in run.rounds if each.move != "balance"
    )
    return replace(run, model=model, rounds=rounds, _check=None)


@pytest.mark.parametrize("shares", [[0.45, 0.25, 0.15, 0.15], [0.9, 0.05, 0.04, 0.01]])
def test_wrong_shares_are_corrected_with_or_without_the_check(trained, options, shares, tmp_path):
    runs, start = [], ending_on(model_with(shares), trained)
    for check in True, False:
        save_run(start, path := tmp_path / f"{check}.h5")
        runs.append(train(ROWS, path=path, check=check, **options))
        assert_same_run(runs[-1], load_run(path))
        assert train(ROWS, path=path, **options).digest == runs[-1].digest
    run = runs[0]
    assert run.digest == runs[1].digest
    assert_allclose(shares_of(run.model), 1 / COUNT, atol=0.06)
    assert (run.rounds[-1].move, run.finished, run._check.mismatches) == ("balance", True, [])
    assert run.barrier == start.barrier
    if "validation" in options:
        assert (last_judged(run.rounds), run.validation) == (
            last_judged(start.rounds),
            start.validation,
        )
    else:
        held_out = Dataset(ROWS).split(100)[1].some_rows()
        exact = log_likelihood(run.model, held_out, exact_log_z(run.model)).mean()
        assert last_judged(run.rounds).score == pytest.approx(exact, abs=0.05)


def test_right_shares_stay_right(trained):
    start = ending_on(model_with([0.25] * COUNT), trained)
    assert_allclose(shares_of(closing.closed(start, Dataset(ROWS), None, 1).model), 0.25, atol=0.02)


def test_a_correction_that_does_harm_is_dropped(trained, monkeypatch):
    monkeypatch.setattr(closing, "corrected", lambda *_: model_with([0.97, 0.01, 0.01, 0.01]))
    start = ending_on(model_with([0.55, 0.15, 0.15, 0.15]), trained)
    run = closing.closed(start, Dataset(ROWS), None, 1)
    assert (run.digest, run.rounds[-1].move, run.rounds[-1].kept) == (
        start.digest,
        "balance",
        False,
    )
    assert max(run._check.model_shares) == pytest.approx(0.55, abs=0.05)


@pytest.mark.parametrize(("share", "corrections"), [(0.17, 3), (0.2, 1)])
def test_a_noisy_check_is_acted_on_before_it_could_warn(trained, monkeypatch, share, corrections):
    """With 200 effective samples, a warning needs an error of about 0.09."""
    start = ending_on(model_with([0.25] * COUNT), trained)
    checked = closing.check_fit(start.model, Dataset(ROWS), 0)
    noisy = replace(
        checked.check,
        data_shares=(0.25,) * COUNT,
        model_shares=(share, *[(1 - share) / 3] * 3, 0.0),
        errors=(0.02,) * 5,
        effective_sample_size=200,
        statistics=(),
    )
    assert not noisy.mismatches
    found = checked.found._replace(reference=checked.found.reference._replace(crowded=True))
    monkeypatch.setattr(closing, "check_fit", lambda *_: closing.Checked(noisy, found))
    run = closing.closed(start, Dataset(ROWS), None, 1)
    assert len(run.rounds) - len(start.rounds) == corrections
