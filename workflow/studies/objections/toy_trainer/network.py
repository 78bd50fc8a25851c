"""An RBM of at most 16 units a layer. A layer's state is the bits of one integer."""

from typing import NamedTuple

import numpy as np

from tempered_rbm import RBM
from tempered_rbm.kernels.compiler import inlined
from tempered_rbm.kernels.elementary import sigmoid
from tempered_rbm.kernels.layout import Floats
from tempered_rbm.kernels.randomness import Key, uniforms
from tempered_rbm.kernels.vectors import LANES, Vector, load, splat, store, total, where


class Layer(NamedTuple):
    units: int
    weights: Floats  # (unit of the other layer, lane)
    bias: Floats  # (lane,)


class Network(NamedTuple):
    visible: Layer
    hidden: Layer


def network_of(model: RBM) -> Network:
    def layer(weights: np.ndarray, bias: np.ndarray) -> Layer:
        room = 0, LANES - len(bias)
        padded = np.pad(weights, ((0, 0), room)), np.pad(bias, room)
        return Layer(len(bias), *(np.ascontiguousarray(each, np.float32) for each in padded))

    if max(model.visible, model.hidden) > LANES:
        raise ValueError(f"the toy trainer takes at most {LANES} units a layer, unlike {model}")
    return Network(
        layer(model.weights.T, model.visible_bias), layer(model.weights, model.hidden_bias)
    )


def model_of(network: Network) -> RBM:
    visible, hidden = network
    return RBM(
        hidden.weights[:, : hidden.units],
        visible.bias[: visible.units],
        hidden.bias[: hidden.units],
    )


@inlined
def field(layer: Layer, other: int) -> Vector:
    """The input of each unit, given the other layer's state."""
    inputs = load(layer.bias, 0)
    for unit in range(len(layer.weights)):
        inputs = inputs + load(layer.weights, unit) * np.float32(other >> unit & 1)
    return inputs


@inlined
def probabilities(layer: Layer, inputs: Vector, beta: float) -> Vector:
    """The probability that each unit is on, which is 0 in the lanes that only pad the layer."""
    return where((1 << layer.units) - 1, sigmoid(inputs * beta), 0.0)


@inlined
def draw(on: Vector, key: Key) -> int:
    return np.int64(uniforms(key, 0) < on)  # type: ignore[return-value]


@inlined
def values(state: int) -> Vector:
    return where(state, splat(1.0), 0.0)


@inlined
def energy(network: Network, v: int, hidden_inputs: Vector, h: Vector) -> float:
    """E(v, h), where `hidden_inputs` is the field of v."""
    return -total(hidden_inputs * h + where(v, load(network.visible.bias, 0), 0.0))


@inlined
def learn(network: Network, row: int, sample: int, rate: float) -> None:
    """One step of gradient ascent, with hidden probabilities in both phases."""
    visible, hidden = network
    positive = probabilities(hidden, field(hidden, row), 1.0) * rate
    negative = probabilities(hidden, field(hidden, sample), 1.0) * rate
    for unit in range(visible.units):
        up, down = np.float32(row >> unit & 1), np.float32(sample >> unit & 1)
        store(hidden.weights, unit, load(hidden.weights, unit) + positive * up - negative * down)
    for unit in range(visible.units):
        for other in range(hidden.units):
            visible.weights[other, unit] = hidden.weights[unit, other]
    store(hidden.bias, 0, load(hidden.bias, 0) + positive - negative)
    store(visible.bias, 0, load(visible.bias, 0) + (values(row) - values(sample)) * rate)
