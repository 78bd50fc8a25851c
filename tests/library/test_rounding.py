"""Products of rounded weights are exact, never overflow, and leave results as they should be."""

import numpy as np
import pytest
from library.support import binary_rows, flat, random_model
from numpy.testing import assert_allclose, assert_array_equal

from tempered_rbm import PCD, RBM, ais, exact_log_z, train
from tempered_rbm.data.dataset import Dataset
from tempered_rbm.engine.loop import Loop
from tempered_rbm.engine.optimisers import Method
from tempered_rbm.kernels import layout


def moved_once(model):
    data = Dataset(binary_rows(30, model.visible))
    loop = Loop(model, PCD(2), 30, 0, data, 30, method=Method(rounded=True))
    loop.learn(data, np.zeros(1))
    chains, step = loop.sampler.chains, float(loop.network.hidden.step[0])
    fields = np.hstack(list(chains.fields))[:30, : model.hidden]
    return step, layout.unpack(chains.visible, model.visible), fields


@pytest.mark.parametrize("signs", ["mixed", "positive", "negative"])
@pytest.mark.parametrize("size", [0.001, 0.31, 0.62, 2.45])
def test_fields_are_exactly_those_of_the_rounded_weights(size, signs):
    """With every unit on and one sign, sums come within 2% of their limit."""
    noise = np.random.default_rng(0).normal(size=(100, 37))
    sign = {"mixed": np.sign(noise), "positive": 1, "negative": -1}[signs]
    weights = np.float32(sign * size * (1 + noise / 100))
    step, rows, fields = moved_once(RBM(weights, np.full(100, 200.0), np.zeros(37)))
    assert rows.all() and 0 < step <= max(2**-14, size / 150)
    assert_array_equal(fields, rows @ (np.rint(weights / step) * step))


def test_weights_too_large_for_a_fine_step_keep_their_floats():
    model = random_model(100, 37, scale=6)
    step, rows, fields = moved_once(model)
    assert step == 0
    assert_allclose(fields, rows @ model.weights + model.hidden_bias, atol=1e-3)


@pytest.mark.parametrize("centred", [False, True])
@pytest.mark.parametrize("hidden", [37, 64])
def test_an_update_is_that_of_the_floats(hidden, centred):
    """These parameters need no rounding, so both draw the same samples."""
    noisy = random_model(70, hidden, scale=0.3)
    parts = noisy.weights, noisy.visible_bias, noisy.hidden_bias
    init = RBM(*((np.floor(part * 8) + 0.5) / 8 for part in parts))
    how = {"init": init, "updates": 1, "batch_size": 40, "learning_rate": 0.05, "check": False}
    how |= {"centred": centred, "weight_decay": 0.1, "l1": 0.02}
    rounded, floats = (
        flat(train(binary_rows(40, 70), PCD(2), rounded=on, **how).model) for on in (True, False)
    )
    assert 0 < np.abs(rounded - floats).max() < np.abs(floats - flat(init)).max() / 100


def test_annealing_makes_up_for_the_rounding():
    """Each weight loses 0.4 of a step, which sums to several nats in the state with all on."""
    model = RBM(np.full((128, 16), 1.5 + 0.4 * 2**-7), np.full(128, -10.0), np.full(16, -90.0))
    assert ais(model, steps=100).log_z == pytest.approx(exact_log_z(model), abs=0.05)
