"""One step up the log-likelihood's gradient (equation 5), plain or centred.

Data rows and negative samples form one list with signed weights w, so that
ΔW = Σ w (v - μ)(p - λ)ᵀ, with p = p(h = 1 | v), is a single product. The offsets μ and λ are 0
in the plain gradient and the units' means in the centred one (Melchior, Fischer & Wiskott 2016).
"""

from typing import NamedTuple

import numpy as np

from .compiler import inlined
from .elementary import sigmoid
from .layout import Chains, Floats, Network, States, real_units
from .negatives import Negatives
from .product import product
from .team import Worker, meet, share
from .vectors import LANES, load, splat, store, total, transpose, where

_SLIDE = 0.01  # how far the running hidden means move towards each batch's


class Gradient(NamedTuple):
    centred: bool
    visible_means: Floats  # (tile, lane), of the data
    hidden_means: Floats  # (tile, lane), running
    batch_means: Floats  # (tile, lane)
    terms: Floats  # (tile, sample, lane): w (p - λ); holds the data's fields on entry
    samples: States  # v of each sample
    by_unit: States  # the same bits transposed: (tile of samples, visible unit)
    weights: Floats  # (sample,): w


@inlined
def ascend(
    worker: Worker,
    network: Network,
    batch: States,
    chains: Chains,
    negatives: Negatives,
    gradient: Gradient,
    rate: float,
) -> None:
    _list_hidden_terms(worker, network, batch.shape[1], chains, negatives, gradient)
    _list_visible_states(worker, network, batch, chains, negatives, gradient)
    meet(worker)
    _move_visible_bias(worker, network, gradient, rate)
    _move_weights_and_hidden_bias(worker, network, gradient, rate)
    meet(worker)
    # Only now: an offset that knew of the current batch would bias the gradient.
    for tile in share(worker, len(network.hidden.bias)):
        means = load(gradient.hidden_means, tile)
        store(
            gradient.hidden_means, tile, means + (load(gradient.batch_means, tile) - means) * _SLIDE
        )


@inlined
def _list_hidden_terms(
    worker: Worker,
    network: Network,
    batch_size: int,
    chains: Chains,
    negatives: Negatives,
    gradient: Gradient,
) -> None:
    for tile in share(worker, len(network.hidden.bias)):
        real = real_units(network.hidden.units, tile)
        offset = load(gradient.hidden_means, tile) if gradient.centred else splat(0.0)
        terms, means = gradient.terms[tile], splat(0.0)
        for sample in range(batch_size):
            on = where(real, sigmoid(load(terms, sample)), 0.0)
            means += on * gradient.weights[sample]
            store(terms, sample, (on - offset) * gradient.weights[sample])
        store(gradient.batch_means, tile, means)
        for i in range(negatives.rows.size):
            on = where(real, sigmoid(load(chains.fields[tile], negatives.rows.flat[i])), 0.0)
            store(terms, batch_size + i, (offset - on) * negatives.weights.flat[i])


@inlined
def _list_visible_states(
    worker: Worker,
    network: Network,
    batch: States,
    chains: Chains,
    negatives: Negatives,
    gradient: Gradient,
) -> None:
    batch_size, count = batch.shape[1], len(gradient.weights)
    for i in share(worker, negatives.rows.size):
        gradient.weights[batch_size + i] = -negatives.weights.flat[i]
    for tile in share(worker, len(network.visible.bias)):
        samples = gradient.samples[tile]
        for sample in range(batch_size):
            samples[sample] = batch[tile, sample]
        for i in range(negatives.rows.size):
            samples[batch_size + i] = chains.visible[tile, negatives.rows.flat[i]]
        for start in range(0, count, LANES):
            bits = splat(0)
            for lane in range(min(LANES, count - start)):
                bits = where(samples[start + lane], bits | 1 << lane, bits)
            store(gradient.by_unit[start // LANES], tile, bits)


@inlined
def _move_visible_bias(worker: Worker, network: Network, gradient: Gradient, rate: float) -> None:
    """Δc = Σ w v - ΔW λ = Σ (w - s) v + μ Σ s, where s = w (p - λ)·λ for each sample."""
    weights, overlaps = worker.sums, np.float32(0.0)
    for sample in range(len(gradient.weights)):
        overlap = splat(0.0)
        for tile in range(len(gradient.terms) if gradient.centred else 0):
            overlap += load(gradient.terms[tile], sample) * load(gradient.hidden_means, tile)
        store(weights, sample, splat(gradient.weights[sample] - total(overlap)))
        overlaps += total(overlap)
    for tile in share(worker, len(network.visible.bias)):
        step = load(gradient.visible_means, tile) * overlaps
        for sample in range(len(gradient.weights)):
            step = where(gradient.samples[tile, sample], step + load(weights, sample), step)
        store(network.visible.bias, tile, load(network.visible.bias, tile) + step * rate)


@inlined
def _move_weights_and_hidden_bias(
    worker: Worker, network: Network, gradient: Gradient, rate: float
) -> None:
    """ΔW as above, and Δb = Σ w p - ΔWᵀμ."""
    visible, hidden = network
    count = len(gradient.weights)
    for tile in share(worker, len(hidden.bias)):
        terms, weights = gradient.terms[tile], hidden.weights[tile]
        product(gradient.by_unit, count, terms, splat(0.0), worker.sums, worker.table)
        all_terms = splat(0.0)
        for sample in range(count):
            all_terms += load(terms, sample)
        bias_step = all_terms
        for unit in range(visible.units):
            step = load(worker.sums, unit)
            if gradient.centred:
                mean = gradient.visible_means.flat[unit]
                step -= all_terms * mean
                bias_step -= step * mean
            store(weights, unit, load(weights, unit) + step * rate)
        store(hidden.bias, tile, load(hidden.bias, tile) + bias_step * rate)
        for other in range(len(visible.bias)):
            transpose(weights, other * LANES, visible.weights[other], tile * LANES)
