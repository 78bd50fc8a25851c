"""The figures hold the right numbers, and no run gets an empty panel."""

import itertools
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest

from tempered_rbm import CD, PT, Sampler, load_run, plots, train
from tempered_rbm.clusters import Clusters
from tempered_rbm.data.summary import Summary

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # the models are barely trained

RANDOM = np.random.default_rng(0)
MODES = np.array([[1, 1, 1, 1, 0, 0, 0, 0], [0, 0, 0, 0, 1, 1, 1, 1]], np.uint8)
LABELS = (np.arange(200) % 4 == 0).astype(int)
BITS = MODES[LABELS] ^ (RANDOM.random((200, 8)) < 0.03)
STATES = np.array(list(itertools.product([0, 1], repeat=8)))
FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="module")
def run():
    return train(BITS, PT(4), hidden=3, updates=300, learning_rate=0.2, snapshots=3)


def log_p(model, rows):
    def unnormalised(v):
        fields = v @ model.weights.astype(float) + model.hidden_bias
        return v @ model.visible_bias.astype(float) + np.logaddexp(0, fields).sum(axis=1)

    return unnormalised(rows) - np.logaddexp.reduce(unnormalised(STATES))


def panels(figure):
    return {axes.get_title("left"): axes for axes in figure.axes}


def line(axes, name):
    return next(each for each in axes.lines if each.get_label() == name).get_xydata()


def caption(figure):
    return figure.get_supxlabel().replace("\n", " ")


def heights(axes):
    return [[bar.get_height() for bar in bars] for bars in axes.containers]


def test_the_learning_curve_is_exact_and_its_rival_is_fitted_to_the_training_rows(run):
    other = 1 - BITS[:50]
    figure = plots.learning_curve(run, other)
    exact = [(each.update, log_p(each.model, other).mean()) for each in run.snapshots]
    np.testing.assert_allclose(line(figure.axes[0], "Data"), exact, atol=1e-5)
    means = (BITS.sum(axis=0) + 1) / 202
    independent = np.log(np.where(other, means, 1 - means)).sum(axis=1).mean()
    np.testing.assert_allclose(line(figure.axes[0], "Independent units")[:, 1], independent)
    assert "are exact" in caption(figure)


def test_the_validation_scores_and_the_kept_model_are_drawn_without_data():
    unlike = STATES[::5]  # so that training only makes them less likely
    run = train(BITS, CD(), hidden=3, updates=300, learning_rate=0.2, validation=unlike)
    axes = plots.learning_curve(run).axes[0]
    exact = {each.update: log_p(each.model, unlike).mean() for each in run.snapshots}
    drawn = line(axes, "Validation rows")
    np.testing.assert_allclose(drawn[:, 1], [exact[update] for update in drawn[:, 0]], atol=1e-5)
    assert line(axes, "The model kept")[0, 0] == drawn[drawn[:, 1].argmax(), 0] < 300
    of_data = line(plots.learning_curve(run, unlike).axes[0], "Data")
    np.testing.assert_allclose(of_data, list(exact.items()), atol=1e-5)


def test_the_short_ais_agrees_with_enumeration():
    run = train(BITS, CD(), hidden=3, updates=400, learning_rate=0.2, snapshots=2, check=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tempered_rbm.plots.learning._QUICK_TERMS", 0)
        figure = plots.learning_curve(run, BITS)
    exact = [(each.update, log_p(each.model, BITS).mean()) for each in run.snapshots]
    np.testing.assert_allclose(line(figure.axes[0], "Data"), exact, atol=0.05)
    assert "short AIS" in caption(figure)


def test_the_ladder_shows_the_runs_own_record(run):
    temperatures, rejections, trips = plots.ladder(run).axes
    np.testing.assert_array_equal(temperatures.lines[0].get_ydata(), run.betas)
    np.testing.assert_allclose(heights(rejections), [run.rejection_rates])
    assert trips.lines[0].get_xydata().tolist() == [
        [s.update, s.round_trips] for s in run.snapshots
    ]


def test_filters_take_their_shape_from_the_run_or_the_caller(run):
    weights = run.model.weights.T
    strongest = weights[np.linalg.norm(weights, axis=1).argmax()]
    np.testing.assert_array_equal(plots.filters(run).axes[0].images[0].get_array()[0], strongest)
    recorded = replace(run, metadata={"command_line": {"row_shape": [2, 4]}})
    for figure in plots.filters(recorded), plots.filters(run, shape=(2, 4)):
        first = figure.axes[0].images[0].get_array()[1:3, 1:5]
        np.testing.assert_array_equal(first, strongest.reshape(2, 4))
    with pytest.raises(ValueError, match=r"shape \(3, 3\) does not hold the model's 8 units"):
        plots.filters(run, shape=(3, 3))


def test_the_comparison_draws_the_statistics_of_both(run):
    samples = np.concatenate([BITS[LABELS == 0][:30], BITS[LABELS == 1][:30]])
    drawn = panels(plots.comparison(run, BITS, samples=samples))

    def points(title, group=0):
        return np.asarray(drawn[title].collections[group].get_offsets()).T

    np.testing.assert_allclose(points("Unit frequencies"), [BITS.mean(0), samples.mean(0)])
    pairs = [np.corrcoef(rows.T)[np.triu_indices(8, 1)] for rows in (BITS, samples)]
    np.testing.assert_allclose(points("Pair correlations"), pairs)
    basis = np.linalg.eigh(np.cov(BITS.T))[1][:, [-1, -2]]
    projected = np.abs((samples - BITS.mean(0)) @ basis).T
    np.testing.assert_allclose(np.abs(points("The data's principal components", 1)), projected)
    shares = [[0.75, 0.25], [0.5, 0.5]]
    np.testing.assert_allclose(heights(drawn["Cluster shares"]), shares, atol=0.01)


def test_many_clusters_are_points_and_not_bars(run):
    means = np.random.default_rng(0).uniform(0.1, 0.9, (200, 8)).astype(np.float32)
    summary = Summary(200, BITS.mean(axis=0), Clusters(np.full(200, 1 / 200, np.float32), means))
    axes = panels(plots.comparison(replace(run, _data=summary), samples=BITS))["Cluster shares"]
    assert not axes.containers
    np.testing.assert_allclose(axes.collections[0].get_offsets().sum(axis=0), 1, rtol=1e-4)


def test_snapshots_of_other_sizes_are_annealed(monkeypatch):
    run = train(BITS, "auto", hidden=4, updates=200)
    smaller = replace(run.snapshots[0], update=1, model=quickly(BITS, CD()).model)
    assert smaller.model.hidden != run.model.hidden and run._data.modes is not None
    monkeypatch.setattr("tempered_rbm.plots.learning._QUICK_TERMS", 0)
    drawn = dict(
        line(plots.learning_curve(replace(run, snapshots=(smaller,)), BITS).axes[0], "Data")
    )
    exact = {1: log_p(smaller.model, BITS).mean(), run.best_update: log_p(run.model, BITS).mean()}
    assert drawn == pytest.approx(exact, abs=0.05)


def test_its_own_samples_have_the_models_exact_frequencies(run):
    figure = plots.comparison(run)
    of_data, of_samples = np.asarray(figure.axes[0].collections[0].get_offsets()).T
    np.testing.assert_allclose(of_data, BITS.mean(axis=0))
    np.testing.assert_allclose(of_samples, np.exp(log_p(run.model, STATES)) @ STATES, atol=0.06)
    assert list(panels(figure)) == ["Unit frequencies", "Cluster shares"]


@dataclass(frozen=True)
class Coins(Sampler):
    def start(self, model, count, rng):
        return {}

    def step(self, model, state, batch, rng):
        return state, rng.random(batch.shape) < 0.5


def quickly(rows, sampler, **options):
    return train(rows, sampler, hidden=2, updates=20, check=False, **options)


AWKWARD = {
    "version 1": lambda: load_run(FIXTURES / "format-1.h5"),
    "no snapshots": lambda: quickly(BITS, PT(3), snapshots=0),
    "own sampler": lambda: quickly(BITS, Coins(), metadata={"command_line": "mine"}),
    "no update": lambda: quickly(BITS, PT(3), stop_after=0),
    "rounds": lambda: train(BITS, "auto", effort=0.3, check=False),
    "independent units": lambda: train(RANDOM.random((60, 8)) < 0.5, "auto", updates=50),
    "one column": lambda: quickly(BITS[:, :1], CD()),
    "many columns": lambda: quickly(np.tile(BITS[:20], 375), CD(), snapshots=2),
}


@pytest.mark.parametrize("kind", AWKWARD)
def test_any_run_gets_full_panels_or_a_reason(kind):
    run = AWKWARD[kind]()
    rows = RANDOM.integers(0, 2, (12, run.model.visible))
    figures = [plots.ladder(run), plots.filters(run)]
    for data in None, rows:
        figures.append(plots.learning_curve(run, data))
        figures += [draw(run, data, samples=rows) for draw in (plots.examples, plots.comparison)]
    for figure in figures:
        assert all(axes.has_data() for axes in figure.axes)
        assert caption(figure)


def test_bad_input_is_named(run):
    with pytest.raises(ValueError, match="run must come from train or load_run"):
        plots.ladder("run.h5")
    with pytest.raises(ValueError, match=r"data.* 8"):
        plots.learning_curve(run, BITS[:, :5])
    with pytest.raises(ValueError, match="samples"):
        plots.comparison(run, BITS, samples=BITS / 2)


def test_a_figure_shows_in_a_notebook_but_is_unknown_to_pyplot(run):
    figure = plots.filters(run)
    assert figure.canvas.manager is None
    assert figure._repr_png_().startswith(b"\x89PNG")
