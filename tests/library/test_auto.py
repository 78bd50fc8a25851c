"""`auto` works in rounds. Its models are judged by enumeration, or by their generator."""

import h5py
import numpy as np
import pandas as pd
import pytest
from library.cases import assert_same_run
from library.support import binary_rows, clustered_rows, patterns
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from tempered_rbm import PCD, ais, exact_log_z, impute, load_run, log_likelihood, train
from tempered_rbm.auto import recipe
from tempered_rbm.data import binarize, permutation
from tempered_rbm.data.dataset import Dataset
from tempered_rbm.estimator import TemperedRBM
from tempered_rbm.runs.rounds import end_of, last_judged, last_kept, last_trained

DATA = clustered_rows(rows=600, noise=0.2)  # in which no row is repeated
SHORT = {"sampler": "auto", "hidden": 6, "updates": 400, "check": False}
OPEN = {"sampler": "auto", "effort": 0.1, "check": False}


def split(rows, count):
    held = np.isin(np.arange(len(rows)), permutation(len(rows))[:count])
    return rows[~held], rows[held]


def exact_score(model, rows):
    return log_likelihood(model, rows, exact_log_z(model)).mean()


def independent_score(data, rows):
    means = (data.sum(axis=0) + 1) / (len(data) + 2)
    return (rows @ np.log(means) + (1 - rows) @ np.log1p(-means)).mean()


def generator_score(rows, count, noise):
    flips = (rows[:, None] != patterns(count, rows.shape[1])).sum(axis=2)
    return np.log((noise**flips * (1 - noise) ** (rows.shape[1] - flips)).mean(axis=1)).mean()


def overlapping_rows(rows, seed=0):
    """Any few of 12 fragments in 18 columns, which no handful of clusters describes."""
    fragments = binarize(np.full((12, 18), 0.2), 5)
    return (binarize(np.full((rows, 12), 0.2), seed) @ fragments > 0).astype(np.uint8)


@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
@pytest.mark.parametrize("rows", [DATA, DATA * 0.8 + 0.1], ids=["bits", "probabilities"])
def test_the_held_out_rows_of_a_large_table_are_never_trained_on(rows, container):
    kept, held = split(rows, 100)
    run, by_hand = train(container(rows), **SHORT), train(kept, validation=held, **SHORT)
    assert (run.digest, run.validation) == (by_hand.digest, by_hand.validation)
    assert (run.settings.held_out, by_hand.settings.held_out) == (100, 0)
    assert run.data_digest == Dataset(rows).digest


def test_the_score_is_that_of_the_held_out_rows_whatever_the_seed():
    run = train(DATA, seed=7, **SHORT)
    kept, held = split(DATA, 100)
    best = run.rounds[last_kept(run.rounds)]
    assert_allclose(best.score, exact_score(run.model, held), atol=1e-3)
    assert_allclose(run.rounds[0].score, independent_score(kept, held), atol=1e-3)
    assert (run.best_update, best.score) in [(s.update, s.log_likelihood) for s in run.validation]


@pytest.mark.parametrize(("rows", "options"), [(DATA[::3], {}), (DATA, {"validation": False})])
def test_a_run_ends_on_all_rows_if_they_are_few_or_if_asked(rows, options):
    run = train(rows, **SHORT | options)
    assert last_trained(run.rounds).move == "all_rows"
    assert (run.settings.held_out, run._data.rows) == (0, len(rows))


@pytest.mark.parametrize("rows", [20, 60, 250])
def test_noise_ends_no_worse_than_independent_units(rows):
    noise = binarize(np.tile(np.linspace(0.2, 0.8, 60), (rows + 1000, 1)), seed=rows)
    data, fresh = noise[:rows], noise[rows:]
    run = train(data, **OPEN | {"hidden": 12})
    assert exact_score(run.model, fresh) == pytest.approx(independent_score(data, fresh), abs=0.15)


def test_a_table_too_small_to_choose_on_is_learnt_from_all_its_rows():
    rows = np.array([[1, 1, 0], [0, 0, 1]] * 2)
    run = train(rows, hidden=2, updates=20_000, batch_size=2, learning_rate=0.1, check=False)
    assert run.validation == () and exact_score(run.model, rows) > -np.log(2) - 0.15


def test_a_lookup_table_is_learnt():
    town = np.repeat(np.arange(40), 5)
    names = {"town": town, "county": town % 6, "code": town * 7 % 40, "coast": town % 4}
    table = pd.DataFrame({name: [f"{name}{at}" for at in values] for name, values in names.items()})
    filled = impute(train(table, effort=0.3, check=False), table[::5].assign(county=None))
    assert list(filled["county"]) == list(table["county"][::5])


def test_a_tiny_table_with_structure_is_learned():
    data, fresh = (clustered_rows([0.5, 0.5], rows=rows, seed=rows) for rows in (30, 500))
    run = train(data, **OPEN | {"hidden": 4})
    assert exact_score(run.model, fresh) > independent_score(data, fresh) + 7


@pytest.mark.parametrize("held_out", [0, 1])
def test_a_rare_cluster_is_kept_although_the_held_out_rows_all_but_lack_it(held_out):
    data, order = clustered_rows([1], 100, 1000, 0.08), permutation(1000)
    rare = order[100 - held_out : 130]
    data[rare] ^= np.arange(100) < 40
    run = train(data, **OPEN | {"hidden": 4})
    assert exact_score(run.model, data) > independent_score(data, data) + 1


def test_more_effort_is_advised_where_it_gives_a_better_model():
    data, fresh = overlapping_rows(2000), overlapping_rows(2000, seed=1)
    hurried, usual = (train(data, "auto", effort=each, check=False) for each in (0.02, 0.3))
    assert exact_score(usual.model, fresh) > exact_score(hurried.model, fresh) + 0.1
    assert sum(each.work for each in usual.rounds) < 1.3 * usual._recipe.budget
    assert hurried.still_gaining and "effort" in hurried.advice[-1]


def test_many_patterns_are_all_learned():
    shares, noise = np.full(60, 1 / 60), 0.05
    data, fresh = (clustered_rows(shares, 100, 1800, noise, seed) for seed in (0, 1))
    run = train(data, **OPEN)
    found = log_likelihood(run.model, fresh, ais(run, steps=300).high).mean()
    assert generator_score(fresh, 60, noise) - 2 < found < generator_score(fresh, 60, noise)


def test_a_round_that_diverges_is_abandoned_unless_the_rate_was_given(monkeypatch):
    monkeypatch.setattr(recipe, "HIGHEST_RATE", 1e6)
    monkeypatch.setattr(recipe, "_total_variance", lambda _: 1e-4)
    run = train(DATA, **SHORT)
    assert run.finished and not run.rounds[1].measured and np.abs(run.model.weights).max() < 50
    with pytest.raises(FloatingPointError):
        train(DATA, learning_rate=6e5, **SHORT)


def test_what_the_caller_fixes_stays_fixed():
    fixed = {"hidden": 5, "learning_rate": 0.07, "l1": 1e-4, "student": 0.01, "student_scale": 0.5}
    run = train(overlapping_rows(600), PCD(3), preset="auto", effort=0.1, check=False, **fixed)
    assert len(run.rounds) > 2 and run.sampler == PCD(3)
    for each in *run.rounds, run.settings:
        assert {name: getattr(each, name) for name in fixed} == fixed


@pytest.mark.parametrize("updates", [1, 7, 333])
@pytest.mark.parametrize("rows", [DATA, DATA[::6]], ids=["large", "small"])
def test_fixed_updates_are_those_of_all_rounds(rows, updates):
    run = train(rows, **SHORT | {"updates": updates})
    assert run.finished and run.updates == updates == sum(each.updates for each in run.rounds)


def test_snapshots_change_no_model_and_no_score():
    one, other = train(DATA, snapshots=0, **SHORT), train(DATA, snapshots=[3, 77], **SHORT)
    assert (one.digest, one.validation) == (other.digest, other.validation)
    assert ([s.update for s in other.snapshots], one.snapshots) == ([3, 77], ())


def test_a_run_resumes_in_any_round_to_the_same_bits(tmp_path):
    data, path = clustered_rows([0.2] * 5, 80, 400, 0.02), tmp_path / "run.h5"
    options = OPEN | {"effort": 0.5, "hidden": 12}
    whole = train(data, **options)
    assert {"first", "ladder", "weaker", "long", "all_rows"} <= {r.move for r in whole.rounds}
    ends = [end_of(whole.rounds, number) for number in range(len(whole.rounds))]
    for stop in sorted({*ends, *(end + 13 for end in ends)} & {*range(whole.updates)}):
        assert not train(data, path=path, stop_after=stop, **options).finished
    train(data, path=path, check=False)  # the file supplies the effort
    assert_same_run(load_run(path), whole)
    assert load_run(path).rounds == whole.rounds


@pytest.mark.parametrize(
    ("other", "named"),
    [
        ({"validation": False}, "all_rows"),
        ({"student": 0.0}, "student"),
        ({"effort": 2}, "effort=1"),
    ],
)
def test_a_stored_run_is_not_taken_for_one_with_other_things_fixed(other, named, tmp_path):
    train(DATA, path=tmp_path / "run.h5", stop_after=70, **SHORT)
    with pytest.raises(ValueError, match=named):
        train(DATA, path=tmp_path / "run.h5", **SHORT | other)


def test_a_first_model_is_not_judged_on_rows_that_it_may_have_seen():
    held, seen = train(DATA, **SHORT), train(DATA, validation=False, **SHORT)
    again = train(DATA, init=held, **SHORT)
    assert again.settings.validation == held.settings.validation
    assert exact_score(again.model, split(DATA, 100)[1]) > held.validation[-1].low - 0.1
    for data, init in (DATA, seen), (DATA, held.model), (DATA[1:], held):
        run = train(data, init=init, **SHORT)
        assert run.validation == () and run.finished


def test_a_first_model_is_trained_further_or_said_to_be_unchanged():
    rough = train(DATA, PCD(1), hidden=6, updates=20, check=False).model
    run = train(DATA, init=rough, **OPEN)
    assert exact_score(run.model, DATA) > exact_score(rough, DATA) + 5
    spoilt = train(DATA, init=run.model, student=100, **SHORT)
    assert spoilt.digest == run.digest and "unchanged" in spoilt.advice[-1]


def test_the_estimator_can_leave_its_size_to_auto():
    estimator = TemperedRBM(None, sampler="auto", n_iter=40, random_state=0).fit(DATA[::6])
    run = train(DATA[::6], "auto", updates=40, validation=False, check=False)
    assert_array_equal(estimator.components_.T, run.model.weights)


@pytest.mark.parametrize("kind", ["weights", "resampled"])
def test_neither_weights_nor_copies_are_learnt_by_heart(kind):
    survey, fresh = (clustered_rows([1 / 3] * 3, 30, n, 0.25, seed=n) for n in (300, 2001))
    weights = np.random.default_rng(0).integers(20, 200, 300)
    given = (survey, {"weights": weights}) if kind == "weights" else (_drawn(survey, 6000), {})
    run = train(given[0], **given[1], **OPEN | {"hidden": 12})
    score = exact_score(run.model, fresh)
    assert score > generator_score(fresh, 3, 0.25) - 0.5
    # The mean of 60 held-out rows has a standard error of 0.35 nats.
    assert last_judged(run.rounds).score == pytest.approx(score, abs=1.2)
    assert len(Dataset(given[0], **given[1]).clusters.shares) <= 30


def test_a_row_with_a_count_is_that_many_observations():
    kinds, counts = patterns(12, 10), np.arange(1, 13) * 50
    run = train(kinds, counts=counts, **OPEN)
    shares = counts / counts.sum()
    scores = log_likelihood(run.model, kinds, exact_log_z(run.model))
    assert shares @ scores > shares @ np.log(shares) - 0.2


def test_a_continued_run_holds_out_the_same_rows_with_their_copies():
    data = _drawn(clustered_rows(units=60, rows=700, noise=0.2), 750)
    first = train(data, **SHORT | {"stop_after": 50})
    more = train(data, PCD(1), init=first, updates=10, check=False)
    assert more.settings.validation == first.settings.validation is not None
    kept, held = Dataset(data).split(first.settings.held_out)
    assert held.digest == first.settings.validation
    assert not {*map(bytes, kept.some_rows())} & {*map(bytes, held.some_rows())}


def _drawn(rows, count):
    return rows[np.random.default_rng(0).integers(len(rows), size=count)]


@pytest.mark.parametrize(
    ("rows", "are_copies"),
    [
        (binary_rows(100, 80).repeat(20, axis=0), True),
        (binary_rows(100, 14).repeat(20, axis=0), True),
        (_drawn(clustered_rows(units=80, rows=1000, noise=0.2), 1500), True),
        (binary_rows(3000, 5), False),
        (clustered_rows([0.5, 0.5], 10, 2000, 0.2), False),
        (patterns(3, 100).repeat(50, axis=0), False),
    ],
    ids=["repeated", "narrow", "bootstrap", "few columns", "dense clusters", "three kinds"],
)
def test_copies_are_told_from_repeats_by_chance(rows, are_copies):
    assert (Dataset(rows).observations < 0.9 * len(rows)) == are_copies


@pytest.mark.parametrize("stop_after", [None, 45])
@pytest.mark.parametrize("copies", [1, 40])
def test_the_run_file_holds_no_unusual_row(copies, stop_after, tmp_path):
    unusual, path = binarize(np.full((1, 200), 0.5), 77), tmp_path / "run.h5"
    data = np.r_[clustered_rows(units=200, rows=1000), unusual.repeat(copies, axis=0)]
    train(data, **SHORT | {"hidden": 8, "check": True}, path=path, stop_after=stop_after)
    nearest = []

    def look(name, item):
        if isinstance(item, h5py.Dataset) and 200 in item.shape:
            rows = np.moveaxis(item[...], item.shape.index(200), -1).reshape(-1, 200)
            nearest.extend(((rows > middle) != unusual).sum(axis=1).min() for middle in (0, 0.5))

    with h5py.File(path) as file:
        file.visititems(look)
    assert len(nearest) > 10 and min(nearest) > 40
