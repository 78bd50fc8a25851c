"""Weights as whole multiples of one step, for a product that is twice as fast.

A 32-bit word holds two of them, as low + 65536 high, so one addition serves a pair of tiles. The
step is the finest power of 2 at which no unit's sum can overflow 16 bits. Integer sums are exact in
any order, so the fields are just those of the rounded model, on every machine.

A unit's reach is the sum of the absolute values of its weights, which bounds any such sum.
"""

import math

import numpy as np
from numpy.typing import NDArray

from .compiler import inlined, kernel
from .layout import Floats, Layer, Network, Words, mirror_weights
from .team import Worker, share, synchronise
from .vectors import (
    LANES,
    Vector,
    largest,
    load,
    reinterpret,
    splat,
    store,
    to_floats,
    totals,
    transpose,
)

_LIMIT = 32_000  # on a sum, in steps; below 2^15, because the reach has rounding errors too
_FINEST, _COARSEST = 2.0**-14, 2.0**-7
_FEWEST_WEIGHTS = 2048  # with fewer, the products are a small part of the work
_ROUNDER = 12582912.0  # adding it leaves a float's nearest integer in the low bits


def coarsest_step(visible: int, hidden: int) -> float:
    """Return the largest step allowed, or 0 if the model is too small to gain from rounding.

    At that step, rounding changes a state's energy with a standard deviation of at most half a nat.
    """
    weights = visible * hidden
    return min(_COARSEST, 8 / math.sqrt(weights)) if weights >= _FEWEST_WEIGHTS else 0.0


def step_for(reach: float, inputs: int, coarsest: float) -> float:
    """Return the finest step at which no sum overflows, or 0 if that is above `coarsest`."""
    step = _FINEST
    while step <= coarsest and not reach <= step * (_LIMIT - inputs / 2):
        step *= 2
    return step if step <= coarsest else 0.0


_step_for = inlined(step_for)


def reach_of(weights: NDArray[np.floating]) -> float:
    """Return the largest reach of any column, rounded up to be the same on every machine."""
    return float(np.ceil(np.abs(weights) * 1024).sum(axis=0, dtype=np.float64).max()) / 1024


def rounded(weights: NDArray[np.floating], step: float) -> Floats:
    return (np.rint(weights / step) * step if step else weights).astype(np.float32, copy=False)


def pack_into(layer: Layer, weights: NDArray[np.floating], step: float) -> None:
    """Give the layer these (input, unit) weights, rounded. A step of 0 turns rounding off."""
    layer.step[0] = step
    if step:
        inputs, units = weights.shape
        whole = np.zeros((inputs, units + -units % (2 * LANES)), np.int32)
        whole[:, :units] = np.rint(weights / step)
        low, high = whole.reshape(inputs, -1, 2, LANES).transpose(2, 1, 0, 3)
        layer.packed[: len(low), :inputs] = (low + (high << 16)).view(np.uint32)


@inlined
def nearest(values: Vector) -> Vector:
    """The nearest integers, as words."""
    return reinterpret(values + _ROUNDER) - reinterpret(splat(_ROUNDER))


@inlined
def unpacked(words: Vector, tile: int, step: float) -> Vector:
    """Return the half of the words that belongs to this tile, as floats times the step."""
    half = (words + 0x8000) & 0xFFFF0000 if tile & 1 else words << 16
    return to_floats(half) * (step / 65536)


@kernel
def round_pair(network: Network, pair: int, step: float, reaches: Floats, scratch: Floats) -> None:
    """Pack the weights of a pair of hidden tiles into both layers, and measure their reaches.

    `reaches[pair]` gets this pair's part of each visible tile's reaches, and then one more vector,
    which holds the largest reach of the pair's hidden units.
    """
    visible, hidden = network
    low = hidden.weights[2 * pair]
    high = hidden.weights[min(2 * pair + 1, len(hidden.weights) - 1)]  # padding is never on
    packed, scale = hidden.packed[pair], 1 / step if step else 0.0
    of_low = of_high = splat(0.0)
    for other in range(len(visible.packed)):
        for lane in range(LANES):
            unit = 2 * LANES * other + lane
            a, b = load(low, unit), load(high, unit)
            c, d = load(low, unit + LANES), load(high, unit + LANES)
            of_low += _abs(a) + _abs(c)
            of_high += _abs(b) + _abs(d)
            store(scratch, lane, _abs(a) + _abs(b))
            store(scratch, LANES + lane, _abs(c) + _abs(d))
            w, x = nearest(a * scale), nearest(b * scale)
            y, z = nearest(c * scale), nearest(d * scale)
            store(packed, unit, w + (x << 16))
            store(packed, unit + LANES, y + (z << 16))
            store(scratch, 2 * LANES + lane, reinterpret(w + (y << 16)))
            store(scratch, 3 * LANES + lane, reinterpret(x + (z << 16)))
        for half in range(2):
            store(reaches[pair], 2 * other + half, totals(scratch, half * LANES))
            transpose(scratch, (2 + half) * LANES, visible.packed[other], (2 * pair + half) * LANES)
    store(reaches[pair], 2 * len(visible.packed), splat(max(largest(of_low), largest(of_high))))


@kernel
def update_step(
    worker: Worker, network: Network, used: float, coarsest: float, reaches: Floats, mirror: bool
) -> None:
    """Choose the step from the reaches of all pairs, and round again if it is not the one `used`.

    The visible layer's float weights are refreshed only if rounding is off, or if `mirror` is true.
    """
    visible, hidden = network
    reach, last = 0.0, 2 * len(visible.packed)
    for tile in range(last):
        sizes = splat(0.0)
        for pair in range(len(reaches)):
            sizes += load(reaches[pair], tile)
        reach = max(reach, largest(sizes))
    for pair in range(len(reaches)):
        reach = max(reach, reaches[pair, last, 0])
    step = _step_for(reach, max(visible.units, hidden.units), coarsest)
    if step and step != used:
        for pair in share(worker, len(reaches)):
            round_pair(network, pair, step, reaches, worker.table)
    if mirror or not step:
        for tile in share(worker, len(hidden.bias)):
            mirror_weights(network, tile)
    if worker.rank == 0:
        visible.step[0] = hidden.step[0] = step
    synchronise(worker)


@inlined
def _abs(values: Vector) -> Vector:
    return reinterpret(reinterpret(values) & 0x7FFFFFFF)


@inlined
def pack_terms(low: Floats, high: Floats, count: int, scale: float, out: Words) -> None:
    """Round two tiles into words, carrying each row's error into the next so that none is lost."""
    of_low = of_high = splat(0.0)
    for row in range(count):
        of_low += load(low, row) * scale
        of_high += load(high, row) * scale
        a, b = nearest(of_low), nearest(of_high)
        of_low -= to_floats(a)
        of_high -= to_floats(b)
        store(out, row, a + (b << 16))
