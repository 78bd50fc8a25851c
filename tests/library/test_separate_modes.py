"""Clustered data, judged by enumeration: training, the check, samples and log Z."""

import dataclasses
import json
import shutil
import warnings

import numpy as np
import oracle
import pytest
from library.support import FIXTURES, binary_rows, clustered_rows, patterns, random_model
from numpy.testing import assert_allclose, assert_array_equal

from tempered_rbm import (
    PCD,
    PT,
    PTEE,
    RBM,
    ais,
    exact_log_z,
    load_run,
    log_likelihood,
    reverse_ais,
    sample,
    train,
)
from tempered_rbm.annealing import Estimate, check_gap
from tempered_rbm.annealing.validation import measured
from tempered_rbm.auto.check import check_fit
from tempered_rbm.cli import main
from tempered_rbm.data import binarize
from tempered_rbm.data.dataset import Dataset
from tempered_rbm.estimator import TemperedRBM
from tempered_rbm.runs.advice import fit_advice
from tempered_rbm.runs.file import save_run
from tempered_rbm.runs.options import Settings
from tempered_rbm.training.settling import rates
from tempered_rbm.training.start import one_unit_per_cluster

pytestmark = pytest.mark.filterwarnings("error")

SHARES, UNITS, NOISE = np.array([0.7, 0.2, 0.07, 0.03]), 150, 0.02
DATA = clustered_rows(SHARES, UNITS, 1000, NOISE)
PATTERNS = patterns(4, UNITS)


def nearest(rows):
    return np.abs(rows[:, None] - 1.0 * PATTERNS).sum(axis=2).argmin(axis=1)


def hidden_marginal(model):
    h = oracle.all_states(model.hidden)
    mirrored = oracle.Model(model.weights.T, model.hidden_bias, model.visible_bias)
    return h, np.exp(oracle.log_likelihood(mirrored, h))


def exact_shares(model):
    h, chances = hidden_marginal(model)
    return np.bincount(nearest(model.visible_probabilities(h)), chances, 4)


def distance(one, other):
    return np.abs(one - other).sum() / 2


def gap_to_the_generator(model):
    flips = (DATA[:, None] != PATTERNS).sum(axis=2)
    generator = np.log(NOISE**flips * (1 - NOISE) ** (UNITS - flips) @ SHARES).mean()
    return generator - log_likelihood(model, DATA, exact_log_z(model)).mean()


def reweighted(model, shares):
    """The model with its hidden biases moved until its clusters have these shares."""
    codes = model.hidden_probabilities(PATTERNS).round()
    for _ in range(5):
        wanted = np.log(shares / exact_shares(model))
        shift = np.linalg.lstsq(np.c_[codes, np.ones(4)], wanted)[0][:-1]
        model = RBM(model.weights, model.visible_bias, model.hidden_bias + shift)
    return model


@pytest.fixture(scope="module")
def run():
    return train(DATA, "auto", hidden=8, updates=2000, validation=False)


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def fields(line):
        with warnings.catch_warnings():
            warnings.simplefilter("always")
            assert main([*line.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return fields


def test_the_clusters_are_found_and_no_others():
    clusters = Dataset(DATA).clusters
    assert_allclose(clusters.shares, SHARES, atol=1e-3)
    assert_array_equal(clusters.means.round(), PATTERNS)
    assert len(Dataset(clustered_rows([1], UNITS, 1000, 0.3)).clusters.shares) == 1


@pytest.mark.parametrize("hidden", [1, 2, 3, 17])
@pytest.mark.parametrize("rows", [[[1]], [[0, 0, 0]] * 5, np.eye(40), np.full((3, 2), 0.5)])
def test_auto_takes_degenerate_data(rows, hidden):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        run = train(rows, "auto", hidden=hidden, updates=50)
    assert sum(run._check.model_shares) == pytest.approx(1)


def test_auto_reaches_the_generator_and_its_shares(run):
    assert gap_to_the_generator(run.model) < 0.3
    assert distance(exact_shares(run.model), SHARES) < 0.03
    assert run.advice == []


def test_auto_s_settings_serve_equi_energy_moves_too():
    sampler = PTEE(5, 2, reference="mixture", adaptive=True)
    model = train(DATA, sampler, preset="auto", hidden=8, updates=1500).model
    assert gap_to_the_generator(model) < 1 and distance(exact_shares(model), SHARES) < 0.1


def test_the_estimator_s_auto_is_the_library_s(run):
    estimator = TemperedRBM(8, sampler="auto", n_iter=250, random_state=0).fit(DATA)
    assert_array_equal(estimator.components_.T, run.model.weights)
    clusters = estimator._progress.clusters
    assert estimator.partial_fit(DATA[:5])._progress.clusters is clusters
    with pytest.raises(ValueError, match="chooses its own options"):
        estimator.set_params(sampler__chains=3)


def test_the_rate_settles():
    found = rates(Settings(learning_rate=1, settling=0.25), np.array([0, 0.375, 0.75, 0.875, 1]))
    assert_allclose(found, [1, 0.51, 0.02, 0.01, 0], atol=1e-12)


def test_a_peaked_rate_rises_and_then_falls_with_the_square():
    settings = Settings(learning_rate=2, updates=100, rate_schedule="peaked")
    found = rates(settings, np.array([0, 0.04, 0.5, 1]))
    assert_allclose(found, [0.4, 2 * 0.96**2, 0.5, 0], atol=1e-12)


@pytest.mark.parametrize(("updates", "averaged"), [(576, range(450, 577, 2)), (12, [10, 11, 12])])
def test_a_settled_model_is_the_mean_of_the_last_stretch(updates, averaged):
    steady = {"hidden": 5, "learning_rate": 0.05, "final_learning_rate": 0.05, "check": False}
    steady |= {"data": DATA, "sampler": PCD(1), "updates": updates}
    models = [each.model for each in train(**steady, snapshots=list(averaged)).snapshots]
    settled = train(**steady, settling=0.25).model
    for name in "weights", "visible_bias", "hidden_bias":
        mean = np.mean([getattr(model, name) for model in models], axis=0, dtype=float)
        assert_allclose(getattr(settled, name), mean, atol=1e-6)


@pytest.mark.parametrize("sampler", [PCD(1), PT(4)], ids=str)
def test_the_check_speaks_when_a_sampler_fails_and_changes_no_bit(sampler, tmp_path):
    settings = {"hidden": 8, "updates": 1000, "learning_rate": 0.1}
    with pytest.warns(UserWarning, match="has lost .* Try the sampler 'auto'") as warned:
        checked = train(DATA, sampler, path=tmp_path / "run.h5", **settings)
    assert distance(exact_shares(checked.model), SHARES) > 0.25
    assert " ".join(load_run(tmp_path / "run.h5").advice).startswith(str(warned[0].message))
    assert train(DATA, sampler, check=False, **settings).digest == checked.digest


@pytest.mark.parametrize(
    ("shares", "finding"),
    [([0.3, 0.3, 0.2, 0.2], "clusters badly"), ([0.73, 0.24, 1e-6, 0.03], "lost 1 of")],
)
def test_the_check_weighs_the_clusters(run, shares, finding):
    model = reweighted(run.model, shares)
    check = check_fit(model, Dataset(DATA), 0).check
    assert_allclose(check.model_shares, [*exact_shares(model), 0], atol=0.07)
    assert finding in fit_advice(check, None)[0]


def test_the_check_sees_a_mode_away_from_the_data(run):
    # One more hidden unit, off for the data, that turns every visible unit on and has half of Z.
    weights = np.c_[run.model.weights, np.full(UNITS, 30.0)]

    def with_bias(bias):
        return RBM(weights, run.model.visible_bias, np.r_[run.model.hidden_bias, bias])

    model = with_bias(exact_log_z(run.model) - exact_log_z(with_bias(0)))
    check = check_fit(model, Dataset(DATA), 0).check
    assert check.model_shares[-1] == pytest.approx(0.5, abs=0.1)
    assert "grown away from the data" in fit_advice(check, None)[0]


def test_the_check_takes_the_pieces_of_one_cloud_for_one_cluster():
    along = np.linspace(0.2, 0.8, 1000)[:, None].repeat(UNITS, axis=1)
    data = Dataset(np.r_[binarize(along), DATA[:500]])
    assert len(data.clusters.shares) > 2
    shares = check_fit(random_model(UNITS, 2), data, 0).check.data_shares
    assert len(shares) < len(data.clusters.shares) and sum(shares) == pytest.approx(1)
    assert shares[0] == pytest.approx(1 / 3, abs=0.01)


def test_the_check_compares_with_independent_units(run):
    odds = oracle.base_rates(1.0 * DATA)
    independent = RBM(np.zeros((UNITS, 2)), odds, np.zeros(2))
    assert "no better than independent" in " ".join(
        fit_advice(check_fit(independent, Dataset(DATA), 0).check, None)
    )
    gain = gap_to_the_generator(independent) - gap_to_the_generator(run.model)
    assert check_fit(run.model, Dataset(DATA), 0).check.gain == pytest.approx(gain, abs=0.1)


def test_a_check_that_cannot_tell_says_so(run):
    check = dataclasses.replace(run._check, effective_sample_size=3.0)
    assert "could not be weighed" in fit_advice(check, None)[0]


@pytest.mark.parametrize("with_data", [True, False])
def test_samples_have_the_model_s_shares_and_not_the_data_s(run, with_data):
    model = reweighted(run.model, [0.05, 0.15, 0.2, 0.6])
    rows = sample(model, "auto", 3000, base=DATA if with_data else None)
    assert distance(np.bincount(nearest(rows)) / 3000, exact_shares(model)) < 0.05


def test_sample_reports_its_mixing_and_warns_without_any(run, command):
    save_run(run, "run.h5")
    good = command("sample run.h5 -o out.npy")
    assert good["mixed"] and good["round_trips"] > 1000 and not good["warnings"]
    assert_array_equal(np.load("out.npy"), sample(run, "auto", 100, threads=2))
    poor = command("sample run.h5 -o out.npy --burn-in 0 --thin 1")
    assert not poor["mixed"] and "shares of its modes" in poor["warnings"][0]


@pytest.mark.parametrize("kept", [True, False], ids=["with its data's clusters", "as in version 1"])
def test_log_z_is_right_whichever_rows_are_scored(run, kept, command):
    save_run(run if kept else dataclasses.replace(run, _data=None), "run.h5")
    found = []
    for cluster in 0, 3:
        np.save("one.npy", DATA[nearest(DATA) == cluster])
        found.append(command("evaluate run.h5 one.npy --method ais --ais-steps 1000 --reverse"))
    assert found[0]["log_z"] == found[1]["log_z"]
    assert found[0]["log_z_low"] < exact_log_z(run.model) < found[0]["log_z_high"]
    assert found[0]["log_z_high"] - found[0]["log_z_low"] < 0.2


def test_base_rates_of_one_cluster_miss_the_others_and_the_mixture_does_not(run):
    model, one = reweighted(run.model, [0.25] * 4), DATA[nearest(DATA) == 0]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        assert ais(model, one, steps=1000, reference="base_rate").high < exact_log_z(model) - 1
    for estimate in ais(model, one, steps=1000), reverse_ais(model, DATA, steps=1000):
        assert estimate.log_z == pytest.approx(exact_log_z(model), abs=0.3)


def test_reverse_ais_on_the_wrong_side_is_a_warning():
    def estimate(log_z, margin):
        return Estimate(log_z, log_z - margin, log_z + margin, margin / 2, 90, np.zeros(100))

    check_gap(estimate(10, 0.1), estimate(10.8, 0.1))
    check_gap(estimate(10, 0.5), estimate(9.2, 0.5))
    with pytest.warns(UserWarning, match=r"0\.8 nats above"):
        check_gap(estimate(10, 0.1), estimate(9.2, 0.1))


def test_the_bare_command_is_auto_and_info_shows_its_choices(command):
    np.save("data.npy", DATA)
    digest = train(DATA, "auto", hidden=8, effort=0.03).digest
    assert command("train data.npy -o run.h5 --hidden 8 --effort 0.03")["digest"] == digest
    shown = command("info run.h5")
    assert (shown["preset"], shown["start"]) == ("auto", "clusters") and shown["held_out"] == 100
    assert "long" in [each["move"] for each in shown["rounds"]]
    assert_allclose(shown["check"]["data_shares"], SHARES, atol=0.01)


def test_the_bare_command_resumes_a_run_that_it_began_in_release_1(command):
    shutil.copy(FIXTURES / "format-1-bare-command.h5", "run.h5")
    np.save("data.npy", binary_rows(4, 3))
    assert load_run("run.h5").updates == 9000
    for _ in range(2):  # the second time it is a file of the present version
        digest = command("train data.npy -o run.h5")["digest"]
        assert digest == "ae2b8e2c85d9ce4be65005e749a176dbe95d1aee0d440868c42d2a8853151e52"


def switches(count, width=30):
    """Independent blocks of units, each all on or all off, and so 2^count separate modes."""
    weights = np.kron(np.eye(count), np.full((width, 1), 6.0))
    return RBM(weights, np.full(count * width, -3.0), np.linspace(-1, 1, count) - 3 * width)


def test_more_modes_than_usual_get_room():
    model, mixing = switches(7), {}
    base = oracle.all_states(7).repeat(30, axis=1)
    estimate = ais(model, base, steps=500)
    assert estimate.low < exact_log_z(model) < estimate.high < estimate.low + 0.3
    rows = sample(model, "auto", 2000, burn_in=200, mixing=mixing)
    on = model.hidden_probabilities(rows).mean(axis=0)
    assert_allclose(on, oracle.sigmoid(np.linspace(-1, 1, 7)), atol=0.07)
    assert mixing["mixed"] and mixing["round_trips"] > 1000


def test_more_modes_than_there_is_room_for_are_a_warning():
    with pytest.warns(UserWarning) as warned:
        apart = switches(11)
        joined = RBM(apart.weights + 1e-6, apart.visible_bias, apart.hidden_bias)
        ais(joined, steps=100)
        sample(joined, "auto", 10, burn_in=100)
    assert sum("more separate" in str(warning.message) for warning in warned) == 2


def test_a_wide_start_is_no_divergence():
    rows = clustered_rows((0.5, 0.5), 1, 30).repeat(5000, axis=1)
    run = train(rows, "auto", hidden=2, updates=2, learning_rate=1e-9, check=False)
    assert np.abs(run.model.hidden_bias).max() > 1e4


def test_a_named_ladder_takes_the_preset_s():
    sampler = train(DATA, "ptee", preset="auto", hidden=8, stop_after=0).sampler
    assert sampler == PTEE(4, reference="mixture", adaptive=True, weighted=True)


def test_a_check_that_is_made_later_is_kept(tmp_path):
    arguments = {"data": DATA, "sampler": PCD(1), "hidden": 2, "updates": 5, "path": tmp_path / "a"}
    train(**arguments, check=False)
    with pytest.warns(UserWarning):
        advice = train(**arguments).advice
    assert load_run(tmp_path / "a").advice == advice


def test_partial_fit_can_change_to_auto():
    estimator = TemperedRBM(4).partial_fit(DATA[::50]).set_params(sampler="auto")
    assert "mixture/shares" in estimator.partial_fit(DATA[::50])._progress.state


@pytest.mark.parametrize("known", [1, 10, 30, 50])
def test_a_row_that_is_mostly_gaps_is_scored_over_all_its_modes(known):
    """Idle hidden units change no likelihood, but put the model beyond enumeration."""
    data = Dataset(whole := clustered_rows(np.full(12, 1 / 12), 100, 1200, 0.03))
    small = one_unit_per_cluster(data, 12, 0.01, 0)
    idle = np.pad(small.weights, ((0, 0), (0, 20))), np.pad(small.hidden_bias, (0, 20))
    large, log_z = RBM(idle[0], small.visible_bias, idle[1]), exact_log_z(small)
    rows = np.where(np.arange(100) < known, whole[::150], np.nan)
    expected = log_likelihood(small, rows, log_z)
    assert_allclose(log_likelihood(large, rows, log_z + 20 * np.log(2)), expected, atol=0.15)
    quick = measured(large, data, 0.1).log_likelihoods(rows)
    assert quick.mean() == pytest.approx(expected.mean(), abs=0.3)
