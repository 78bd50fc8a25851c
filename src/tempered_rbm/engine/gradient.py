"""The log-likelihood's gradient (equation 5), plain or centred.

Data rows and negative samples form one list with signed weights w, so that
ΔW = Σ w (v - μ)(p - λ)ᵀ, with p = p(h = 1 | v), is a single product. The offsets μ and λ are 0
in the plain gradient and the units' means in the centred one (Melchior, Fischer & Wiskott 2016).
"""

from typing import NamedTuple

import numpy as np

from .. import checks
from ..kernels import layout
from ..kernels.compiler import inlined
from ..kernels.elementary import sigmoid
from ..kernels.layout import Chains, Doubles, Floats, Negatives, Network, States, real_units
from ..kernels.product import product
from ..kernels.team import Worker, share, synchronise
from ..kernels.vectors import LANES, Vector, load, splat, store, total, where

_SLIDE = 0.01  # the fraction by which the running hidden means move towards each batch's


class Gradient(NamedTuple):
    centred: bool
    visible_means: Floats  # (tile, lane), of the data
    hidden_means: Floats  # (tile, lane), running
    batch_means: Floats  # (tile, lane)
    terms: Floats  # (tile, sample, lane): w (p - λ); holds the data's fields on entry
    samples: States  # v of each sample
    by_unit: States  # the same bits transposed: (tile of samples, visible unit)
    weights: Floats  # (sample,): w


def new_gradient(
    network: Network, batch_size: int, negatives: int, visible_means: Doubles | None
) -> Gradient:
    """Return the arrays for a gradient, which is centred if `visible_means` is given."""
    visible, hidden = network
    samples = batch_size + negatives
    checks.fits_in_memory("a batch", samples * (visible.units + hidden.units))
    weights = np.zeros(samples, np.float32)
    weights[:batch_size] = 1 / max(1, batch_size)
    offsets = np.zeros(visible.units) if visible_means is None else visible_means
    return Gradient(
        centred=visible_means is not None,
        visible_means=layout.tiled(offsets),
        hidden_means=layout.tiled(np.full(hidden.units, 0.5)),
        batch_means=layout.floats(*hidden.bias.shape),
        terms=layout.floats(len(hidden.bias), layout.paired_tiles(samples) * LANES, LANES),
        samples=layout.states(visible.units, samples),
        by_unit=layout.states(samples, visible.bias.size),
        weights=weights,
    )


@inlined
def gather(
    worker: Worker,
    network: Network,
    batch: States,
    chains: Chains,
    negatives: Negatives,
    gradient: Gradient,
) -> None:
    """Copy the batch and the negative samples into `gradient`, for the functions below to use."""
    _list_hidden_terms(worker, network, batch.shape[1], chains, negatives, gradient)
    _list_visible_states(worker, network, batch, chains, negatives, gradient)
    synchronise(worker)


@inlined
def weigh_samples(worker: Worker, gradient: Gradient) -> np.float32:
    """Put each sample's w - s in the worker's sums and return Σ s, where s = w (p - λ)·λ."""
    overlaps = np.float32(0.0)
    for sample in range(len(gradient.weights)):
        overlap = splat(0.0)
        for tile in range(len(gradient.terms) if gradient.centred else 0):
            overlap += load(gradient.terms[tile], sample) * load(gradient.hidden_means, tile)
        store(worker.sums, sample, splat(gradient.weights[sample] - total(overlap)))
        overlaps += total(overlap)
    return overlaps


@inlined
def of_visible_bias(worker: Worker, gradient: Gradient, tile: int, overlaps: np.float32) -> Vector:
    """Return one tile of Δc = Σ w v - ΔW λ = Σ (w - s) v + μ Σ s. Call `weigh_samples` first."""
    slope = load(gradient.visible_means, tile) * overlaps
    for sample in range(len(gradient.weights)):
        slope = where(gradient.samples[tile, sample], slope + load(worker.sums, sample), slope)
    return slope


@inlined
def of_centred_visible_bias(gradient: Gradient, tile: int) -> Vector:
    """Return one tile of Σ w v, the gradient of the visible bias of the centred model."""
    slope = splat(0.0)
    for sample in range(len(gradient.weights)):
        slope = where(gradient.samples[tile, sample], slope + gradient.weights[sample], slope)
    return slope


@inlined
def of_hidden_tile(
    worker: Worker, gradient: Gradient, tile: int, inputs: int
) -> tuple[Vector, Vector]:
    """Write ΔW to `worker.sums`, a row for each input. Return Σ w p, and Δb = Σ w p - ΔWᵀμ."""
    terms, count = gradient.terms[tile], len(gradient.weights)
    product(gradient.by_unit, count, terms, splat(0.0), worker.sums, worker.table)
    all_terms = splat(0.0)
    for sample in range(count):
        all_terms += load(terms, sample)
    bias_slope = all_terms
    for unit in range(inputs if gradient.centred else 0):
        mean = gradient.visible_means.flat[unit]
        slope = load(worker.sums, unit) - all_terms * mean
        store(worker.sums, unit, slope)
        bias_slope -= slope * mean
    return all_terms, bias_slope


@inlined
def track_hidden_means(worker: Worker, gradient: Gradient) -> None:
    """Move λ towards this batch's means. Doing so before the step would bias the gradient."""
    for tile in share(worker, len(gradient.hidden_means)):
        means, latest = load(gradient.hidden_means, tile), load(gradient.batch_means, tile)
        store(gradient.hidden_means, tile, means + (latest - means) * _SLIDE)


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
