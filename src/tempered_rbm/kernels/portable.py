"""Arithmetic on whole arrays in float32, with the same bits on every machine.

NumPy's +, -, × and ÷ already agree between machines. Its products, sums, `exp` and `log` do not.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import elementary
from .compiler import entry
from .layout import Floats, Layer, floats, new_layer
from .vectors import LANES, load, splat, store, total

Reals = NDArray[Any]

_ROWS = 4  # a product takes this many rows at once, which share each load of weights
_TERMS_A_THREAD = 10**7  # a product needs this many terms to repay starting a thread
_THREADS = ContextVar("threads", default=1)


@contextmanager
def on_threads(most: int) -> Iterator[None]:
    """Let large products use up to `most` threads in this context. The results do not change."""
    token = _THREADS.set(most)
    try:
        yield
    finally:
        _THREADS.reset(token)


def exp(x: Reals) -> Floats:
    """Return e^x, limited to between 2^-60 and 2^60."""
    return _mapped(x, logarithm=False)


def log(x: Reals) -> Floats:
    return _mapped(x, logarithm=True)


def sigmoid(x: Reals) -> Floats:
    return np.divide(1, 1 + exp(-x), dtype=np.float32)


def softplus(x: Reals) -> Floats:
    return (np.maximum(x, 0) + log(1 + exp(-np.abs(x)))).astype(np.float32, copy=False)


def log_odds(probabilities: Reals) -> Floats:
    return log(probabilities / (1 - probabilities))


def softmax(x: Reals) -> Floats:
    """Return the softmax along the last axis."""
    weights = exp(x - x.max(axis=-1, keepdims=True))
    return np.divide(weights, sums(weights)[..., None], dtype=np.float32)


def log_sum_exp(x: Reals) -> float:
    return float(x.max()) + float(log(sums(exp(x - x.max())[None]))[0])


def sums(x: Reals) -> NDArray[np.float64]:
    """Return the sums along the last axis."""
    padded = np.zeros((x.size // x.shape[-1], x.shape[-1] + -x.shape[-1] % LANES), np.float32)
    padded[:, : x.shape[-1]] = x.reshape(len(padded), x.shape[-1])
    out = np.zeros(len(padded))
    _add_rows(padded, out)
    return out.reshape(x.shape[:-1])


def mean_fields(layer: Layer, means: Reals) -> Floats:
    """Return the layer's bias + means @ weights, for rows of real values of the other layer."""
    rows = len(means)
    padded = np.zeros((rows + -rows % _ROWS, means.shape[1]), np.float32)
    padded[:rows] = means
    out = floats(len(padded), layer.bias.size)
    threads = min(_THREADS.get(), rows * layer.weights.size // _TERMS_A_THREAD)
    if threads < 2:
        _multiply(padded, layer.weights, layer.bias, out)
    else:
        ends = np.arange(1, threads) * (len(padded) // _ROWS) // threads * _ROWS
        parts = np.split(padded, ends), repeat(layer.weights), repeat(layer.bias)
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(_multiply, *parts, np.split(out, ends)))
    return out[:rows, : layer.units]


def matmul(left: Reals, right: Reals) -> Floats:
    return mean_fields(new_layer(right, np.zeros(right.shape[1])), left)


def _mapped(x: Reals, logarithm: bool) -> Floats:
    padded = np.ones(x.size + -x.size % LANES, np.float32)
    values = padded[: x.size].reshape(x.shape)
    values[...] = x
    _map_in_place(padded, logarithm)
    return values


@entry
def _map_in_place(values: Floats, logarithm: bool) -> None:
    for tile in range(len(values) // LANES):
        x = load(values, tile)
        store(values, tile, elementary.log(x) if logarithm else elementary.exp(x))


@entry
def _add_rows(values: Floats, out: NDArray[np.float64]) -> None:
    for row in range(len(values)):
        lanes = splat(0.0)
        for tile in range(values.shape[1] // LANES):
            lanes += load(values[row], tile)
        out[row] = total(lanes)


@entry
def _multiply(left: Floats, weights: Floats, bias: Floats, out: Floats) -> None:
    for tile in range(len(bias)):
        for row in range(0, len(left), _ROWS):
            a = b = c = d = load(bias, tile)
            for i in range(left.shape[1]):
                weight = load(weights[tile], i)
                a += weight * left[row, i]
                b += weight * left[row + 1, i]
                c += weight * left[row + 2, i]
                d += weight * left[row + 3, i]
            store(out[row], tile, a)
            store(out[row + 1], tile, b)
            store(out[row + 2], tile, c)
            store(out[row + 3], tile, d)
