"""SGD on a network whose products use rounded weights. The gradient's product is rounded too."""

from typing import NamedTuple

import numpy as np

from ..kernels import layout, rounding
from ..kernels.compiler import implements, inlined, kernel
from ..kernels.layout import Floats, Network, Words
from ..kernels.product import integer_product
from ..kernels.team import Worker, share, synchronise
from ..kernels.vectors import LANES, Vector, load, splat, store, totals, where
from . import gradient as slopes
from .gradient import Gradient
from .optimisers import Method, finish, optimise

# A slope lies within ±1, and each sample's rounding adds less than 1 / _SCALE to it.
_SCALE = 2.0**14
MOST_SAMPLES = 2048  # with more, rounding would add a tenth to the noise of sampling
_TINY = 1e-12  # weights stop here, short of the slow subnormal numbers


class Rounding(NamedTuple):
    moments: Floats  # empty
    weight_decay: float
    l1: float
    student: float
    student_scale: float
    coarsest: float  # the largest rounding step; weights that need a larger one stay floats
    terms: Words  # (pair of hidden tiles, sample, lane)
    shifts: Floats  # (pair, visible tile, lane): its part of ΔWλ
    reaches: Floats  # sums of absolute weights, from which the rounding step is chosen


def new_rounding(network: Network, gradient: Gradient, method: Method, coarsest: float) -> Rounding:
    visible, hidden = network
    pairs = len(hidden.packed)
    return Rounding(
        moments=layout.floats(0, 0, LANES),
        weight_decay=method.weight_decay,
        l1=method.l1,
        student=method.student,
        student_scale=method.student_scale,
        coarsest=coarsest,
        terms=layout.words(pairs, *gradient.terms.shape[1:]),
        shifts=layout.floats(pairs, *visible.bias.shape),
        reaches=layout.floats(pairs, 2 * len(visible.packed) + 1, LANES),
    )


@implements(optimise, Rounding)
def _optimise(
    optimiser: Rounding,
    worker: Worker,
    network: Network,
    gradient: Gradient,
    rate: float,
    update: int,
) -> None:
    """Take an SGD step with penalties, and round the new weights in the same pass over them."""
    visible, step = network.visible, np.float64(network.hidden.step[0])
    for pair in share(worker, len(optimiser.shifts)):
        _step_pair(optimiser, worker, network, gradient, pair, rate)
        rounding.round_pair(network, pair, step, optimiser.reaches, worker.table)
    synchronise(worker)
    for tile in share(worker, len(visible.bias)):
        change = slopes.of_centred_visible_bias(gradient, tile) * rate
        for pair in range(len(optimiser.shifts)):
            change -= load(optimiser.shifts[pair], tile)
        store(visible.bias, tile, load(visible.bias, tile) + change)
    rounding.update_step(worker, network, step, optimiser.coarsest, optimiser.reaches, False)


@implements(finish, Rounding)
def _finish(optimiser: Rounding, worker: Worker, network: Network) -> None:
    step = np.float64(network.hidden.step[0])
    for pair in share(worker, len(optimiser.shifts)):
        rounding.round_pair(network, pair, step, optimiser.reaches, worker.table)
    synchronise(worker)
    rounding.update_step(worker, network, step, optimiser.coarsest, optimiser.reaches, True)


@kernel
def _step_pair(
    optimiser: Rounding,
    worker: Worker,
    network: Network,
    gradient: Gradient,
    pair: int,
    rate: float,
) -> None:
    hidden, count, terms = network.hidden, len(gradient.weights), optimiser.terms[pair]
    last = min(2 * pair + 1, len(hidden.bias) - 1)
    rounding.pack_terms(gradient.terms[2 * pair], gradient.terms[last], count, _SCALE, terms)
    integer_product(gradient.by_unit, terms, worker.word_sums, worker.word_table)
    all_terms, shifts = splat(0), optimiser.shifts[pair]
    for sample in range(count):
        all_terms += load(terms, sample)
    for other in range(len(shifts)):
        store(shifts, other, splat(0.0))
    decay, threshold = rate * optimiser.weight_decay, splat(rate * optimiser.l1 + _TINY)
    pull = rate * optimiser.student
    squared_scale = optimiser.student_scale * optimiser.student_scale
    for tile in range(2 * pair, last + 1):
        weights, of_all = hidden.weights[tile], rounding.unpacked(all_terms, tile, rate / _SCALE)
        offset = load(gradient.hidden_means, tile) if gradient.centred else splat(0.0)
        bias_step = of_all
        for other in range(len(shifts)):
            for lane in range(LANES):
                unit = other * LANES + lane
                mean, old = gradient.visible_means[other, lane], load(weights, unit)
                step = rounding.unpacked(load(worker.word_sums, unit), tile, rate / _SCALE)
                new = _soft_threshold(old + (step - of_all * mean - old * decay), threshold)
                square = old * old + squared_scale
                new *= square / (square + pull)  # the Student penalty's implicit step
                store(weights, unit, new)
                bias_step -= (new - old) * mean
                store(worker.table, lane, (new - old) * offset)
            store(shifts, other, load(shifts, other) + totals(worker.table, 0))
        store(hidden.bias, tile, load(hidden.bias, tile) + bias_step)


@inlined
def _soft_threshold(weights: Vector, threshold: Vector) -> Vector:
    """Return the weights moved towards 0 by `threshold`, but not across it: the L1 penalty."""
    part = where(weights < threshold, weights, threshold)
    return weights - where(0.0 - threshold < part, part, 0.0 - threshold)
