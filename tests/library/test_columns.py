"""Categorical columns, gaps and row weights, against enumeration."""

import h5py
import numpy as np
import oracle
import pytest
from library.cases import assert_same_run
from library.support import assert_counts, assert_mean, binary_rows, flat, random_model
from numpy.testing import assert_allclose, assert_array_equal

from tempered_rbm import (
    CD,
    PCD,
    PT,
    PTEE,
    RBM,
    ais,
    exact_log_z,
    impute,
    load_run,
    log_likelihood,
    plain,
    reverse_ais,
    sample,
    train,
    visible,
)
from tempered_rbm.auto.check import check_fit
from tempered_rbm.cli.verdict import verdict
from tempered_rbm.data import gaps
from tempered_rbm.data.dataset import Dataset
from tempered_rbm.engine.loop import Loop
from tempered_rbm.fitting import carry_out
from tempered_rbm.kernels import visible as portable_visible
from tempered_rbm.samplers import Exact
from tempered_rbm.training.request import Request

WIDTHS = 1, 3, 11, 3, 1  # the last group lies in two tiles
STATES = oracle.column_states(WIDTHS)


def mixed_model(hidden=4, scale=0.8, widths=WIDTHS):
    model = random_model(sum(widths), hidden, scale)
    return RBM(model.weights, model.visible_bias, model.hidden_bias, widths)


def dependent_model():
    """Its hidden units are on about half of the time, which ties its columns together."""
    weights = mixed_model(3, 3).weights
    return RBM(weights, -weights.sum(axis=1) / 2, np.zeros(3), WIDTHS)


def rows_of(model, count, missing=0.0, seed=0):
    rng = np.random.default_rng(seed)
    rows = rng.choice(STATES, count, p=oracle.column_distribution(model, WIDTHS))
    return np.where((rng.random((count, len(WIDTHS))) < missing).repeat(WIDTHS, 1), np.nan, rows)


def counts_of(rows):
    counts = (rows @ (2 * STATES.T - 1) == STATES.sum(axis=1)).sum(axis=0)
    assert counts.sum() == len(rows), "some rows are no state of the columns"
    return counts


def trained(data, sampler, path=None, stop_after=None, threads=1, **options):
    how = {"path": path, "stop_after": stop_after, "threads": threads, "check": False}
    return carry_out(data, Request(sampler=sampler, options=options, **how))


MODEL = mixed_model()
EXACT = oracle.column_distribution(MODEL, WIDTHS)
LOG_Z = oracle.log_sum_exp(-oracle.free_energy(MODEL, STATES))


def test_the_two_visible_layers_agree_with_enumeration():
    fields = np.random.default_rng(0).normal(0, 5, (7, 19)) + np.repeat([0, 90, -90, 0, 0], WIDTHS)
    logs = fields @ STATES.T
    totals = np.logaddexp.reduce(logs, axis=1)
    for layer in visible, portable_visible:
        assert_allclose(layer.log_normalisers(fields, WIDTHS).sum(axis=1), totals, atol=1e-4)
        means = np.exp(logs - totals[:, None]) @ STATES
        assert_allclose(layer.mean(fields, WIDTHS), means, atol=1e-5)


@pytest.mark.parametrize(("hidden", "scale"), [(1, 1), (4, 1), (8, 300), (12, 1), (40, 300)])
def test_log_z_by_enumerating_either_layer(hidden, scale):
    model = mixed_model(hidden, scale)
    expected = oracle.log_sum_exp(-oracle.free_energy(model, STATES))
    assert exact_log_z(model) == pytest.approx(expected, rel=1e-11)


@pytest.mark.parametrize(
    "sampler",
    [
        CD(2),
        PCD(2),
        Exact(),
        PT(3),
        PTEE(4, 3, reference="base_rate"),
        PT(3, reference="mixture"),
        plain.PCD(2),
        "auto",
    ],
    ids=str,
)
def test_samples_have_the_models_distribution(sampler):
    rows = sample(MODEL, sampler, 10_000, burn_in=40, thin=6, base=rows_of(MODEL, 50))
    assert_counts(counts_of(rows), EXACT)


def test_conditional_samples():
    given = np.where(np.repeat([0, 1, 0, 0, 1], WIDTHS), STATES[201], np.nan)
    expected = oracle.column_distribution(MODEL, WIDTHS, given)
    counts = counts_of(sample(MODEL, "auto", 5000, burn_in=40, thin=5, given=given))
    assert not counts[expected == 0].any()
    assert_counts(counts[expected > 0], expected[expected > 0] / expected.sum())


@pytest.mark.parametrize("reference", ["mixture", "base_rate"])
def test_annealing_finds_log_z_in_both_directions(reference):
    rows, how = rows_of(MODEL, 400), {"runs": 400, "steps": 300, "reference": reference}
    assert ais(MODEL, rows, **how).log_z == pytest.approx(LOG_Z, abs=0.03)
    assert reverse_ais(MODEL, rows, **how).log_z == pytest.approx(LOG_Z, abs=0.05)


@pytest.mark.parametrize("hidden", [4, 30], ids=["hidden states", "fillings"])
def test_a_row_is_scored_on_its_known_cells(hidden):
    model = mixed_model(hidden)
    rows = np.vstack([rows_of(model, 40, missing=0.4), np.full(19, np.nan), STATES[5]])
    expected = np.log([oracle.column_distribution(model, WIDTHS, row).sum() for row in rows])
    assert_allclose(log_likelihood(model, rows, exact_log_z(model)), expected, atol=1e-9)


def test_many_gaps_are_annealed(monkeypatch):
    model = mixed_model(30, 0.5)
    rows, log_z = rows_of(model, 40, missing=0.5), exact_log_z(model)
    monkeypatch.setattr(gaps, "_over_fillings", None)
    found, _ = gaps.log_sums(model, rows, log_z, gaps.THOROUGH._replace(terms=1))
    expected = np.log([oracle.column_distribution(model, WIDTHS, row).sum() for row in rows])
    assert_allclose(found - log_z, expected, atol=0.08)


@pytest.mark.parametrize(("hidden", "tolerance"), [(4, 1e-9), (30, 0.08)])
def test_impute_and_hidden_probabilities_follow_the_known_cells(hidden, tolerance):
    model = mixed_model(hidden, 0.4)
    rows = rows_of(model, 8, missing=0.4)
    given = np.array([oracle.column_distribution(model, WIDTHS, row) for row in rows])
    given /= given.sum(axis=1, keepdims=True)
    assert_allclose(impute(model, rows), given @ STATES, atol=tolerance)
    expected = given @ oracle.hidden_probabilities(model, STATES)
    assert np.abs(model.hidden_probabilities(rows) - expected).mean() < 0.015


@pytest.mark.parametrize(
    ("sampler", "missing", "weighted"),
    [(PCD(3), 0, False), (Exact(), 0.3, False), (PT(3, weighted=True), 0.3, True)],
)
def test_the_mean_gradient_is_the_oracles(sampler, missing, weighted):
    rows = rows_of(mixed_model(2), 8, missing)
    weights = np.linspace(0, 3, 8) ** 2 if weighted else None
    data, steps = Dataset(rows, widths=WIDTHS, weights=weights), []
    for seed in range(40):
        loop = Loop(MODEL, sampler, 1024, seed, data, 1024)
        loop.move(12)
        loop.learn(data, np.ones(1))
        steps.append(flat(loop.model) - flat(MODEL))
    exact = oracle.column_gradient(MODEL, WIDTHS, rows, weights)
    assert_mean(np.array(steps), flat(exact), resolution=0.03)


def test_counts_are_copies_of_rows():
    rows, counts = rows_of(MODEL, 30, missing=0.2), np.arange(30) % 4
    tables = (
        Dataset(rows, widths=WIDTHS, counts=counts),
        Dataset(rows.repeat(counts, 0), widths=WIDTHS),
    )
    assert_same_run(*(trained(data, PCD(1), hidden=3, updates=20) for data in tables))


def test_counts_too_large_to_repeat_keep_their_ratios():
    counts = np.array([1, 3e9, 1e9])
    data = Dataset(np.eye(3, 400), counts=counts)
    assert data.rows < 10**5 and data.observations > data.rows / 2
    assert_allclose(data.means[:3], counts / counts.sum(), atol=1e-6)


def test_weights_count_in_means_and_scores_as_copies_do():
    rows, counts = rows_of(MODEL, 30, missing=0.2), np.arange(30) % 4
    weighted = Dataset(rows, widths=WIDTHS, weights=counts / 7)
    copied = Dataset(rows.repeat(counts, 0), widths=WIDTHS)
    assert_allclose(weighted.means, np.nanmean(rows.repeat(counts, 0), axis=0), atol=1e-6)
    scores = (data.scores(copied.independent_scores).mean() for data in (weighted, copied))
    assert_allclose(*scores)


def test_widths_gaps_and_weights_each_change_the_datas_digest():
    rows = rows_of(MODEL, 9)
    holed = np.where((rows == 0) & (np.arange(19) == 0), np.nan, rows)
    tables = [Dataset(rows), Dataset(rows, widths=WIDTHS), Dataset(holed)]
    tables += [Dataset(rows, weights=np.linspace(low, 1, 9)) for low in (0.1, 0.2)]
    assert len({data.digest for data in tables}) == len(tables)


@pytest.mark.parametrize("sampler", [PT(3, reference="mixture"), "auto"], ids=str)
def test_a_resumed_run_with_gaps_has_the_same_bits_and_its_file_no_row(sampler, tmp_path):
    rows, path = rows_of(mixed_model(4, 2), 173, missing=0.2), tmp_path / "run.h5"
    how = {"hidden": 20, "updates": 300, "batch_size": 24}

    def data():
        return Dataset(rows, widths=WIDTHS, weights=np.linspace(0.5, 2, len(rows)))

    for stop in 47, 290:
        trained(data(), sampler, path, stop_after=stop, **how)
        with h5py.File(path) as file:
            sizes = []
            file.visititems(lambda _, item, to=sizes: to.extend(getattr(item, "shape", ())))
        assert not {len(rows), len(rows) - len(rows) // 5} & set(sizes)
    trained(data(), sampler, path, **how)
    assert_same_run(load_run(path), trained(data(), sampler, **how))
    assert {each.model.widths for each in load_run(path).snapshots} == {WIDTHS}


def test_auto_learns_from_rows_of_which_most_have_gaps():
    source = dependent_model()
    exact = oracle.column_distribution(source, WIDTHS)
    rows = rows_of(source, 3000, missing=0.35)
    model = trained(Dataset(rows, widths=WIDTHS), "auto", hidden=8, updates=3000).model
    independent = exact @ Dataset(rows, widths=WIDTHS).independent_scores(STATES)
    best = exact @ np.log(exact)
    assert best - exact @ log_likelihood(model, STATES, exact_log_z(model)) < 0.15
    assert best - independent > 0.9


def test_the_check_passes_the_generator_of_rows_with_gaps_and_fails_another_model():
    source = dependent_model()
    rows = rows_of(source, 3000, missing=0.3)
    rows[rows[:, 1] == 0, 15:] = (
        np.nan
    )  # so the known cells of the last columns are a biased sample
    data = Dataset(rows, widths=WIDTHS)
    right, wrong = (check_fit(model, data, 0).check for model in (source, MODEL))
    assert right.conclusive and not right.mismatches
    assert wrong.mismatches


def test_a_group_is_never_divided_among_independent_parts():
    weights = np.zeros((19, 2))
    weights[1, 0] = weights[2, 1] = weights[0, 0] = weights[18, 1] = 3
    model = RBM(weights, np.zeros(19), np.zeros(2), WIDTHS)
    expected = oracle.column_distribution(model, WIDTHS) @ STATES
    assert_allclose(impute(model, np.full((1, 19), np.nan))[0], expected)


def test_auto_finds_one_hot_groups_and_can_be_told_not_to(tmp_path):
    rows, how = rows_of(mixed_model(4, 0.3), 300), {"hidden": 4, "updates": 100, "check": False}
    with pytest.warns(UserWarning, match="3 groups of one-hot bits .columns 2 to 4, 5 to 15, 16"):
        run = train(rows, path=tmp_path / "run.h5", **how)
    assert "--no-one-hot" in verdict(run)["Columns"][0]
    assert run.model.widths == WIDTHS and run.data_digest == Dataset(rows).digest
    assert load_run(tmp_path / "run.h5").grouped == (range(1, 4), range(4, 15), range(15, 18))
    assert train(rows, init=run, **how).grouped == run.grouped
    with pytest.raises(ValueError, match=r"data\[1\] has 0 on of the units 1 to 3.*--no-one-hot"):
        log_likelihood(run, [rows[0], np.zeros(19)], 0.0)
    for other in train(rows, one_hot=False, **how), train(rows, PCD(1), **how):
        assert not other.grouped and not other.model.has_groups


def test_bits_that_are_one_hot_by_chance_or_on_average_stay_bits():
    on_average = np.tile([[1, 1], [0, 0], [1, 0], [0, 1]], (50, 1))
    for rows in [[0, 1, 0], [1, 0, 1]], on_average, binary_rows(200, 30):
        assert not train(rows, hidden=2, updates=10, check=False).grouped


def test_a_binary_models_digest_does_not_depend_on_its_widths():
    parameters = MODEL.weights, MODEL.visible_bias, MODEL.hidden_bias
    assert RBM(*parameters).digest == RBM(*parameters, [1] * 19).digest != MODEL.digest
    assert_array_equal(RBM(*parameters).widths, np.ones(19))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"widths": [2, 2]}, "add up to 4"),
        ({"widths": [3, 0]}, "whole numbers from 1"),
        ({"widths": [3]}, r"data\[1\] has 2 on of the units 0 to 2"),
        ({"data": [[np.nan, 0, 1]], "widths": [3]}, "a gap in only some"),
        ({"weights": [1]}, "one for each row"),
        ({"weights": [1, -1]}, r"weights\[1\] is -1"),
        ({"weights": [1, np.nan]}, r"weights\[1\] is nan"),
        ({"weights": [0, 0]}, "all 0"),
        ({"counts": [1, 1.5]}, r"counts\[1\] is 1.5; a count is a whole number"),
        ({"counts": [1, -1]}, r"counts\[1\] is -1"),
        ({"counts": [1, 0], "weights": [0, 1]}, "leaves no row"),
    ],
)
def test_bad_widths_and_weights(arguments, message):
    with pytest.raises(ValueError, match=message):
        Dataset(**{"data": [[0, 0, 1], [1, 1, 0]]} | arguments)
