"""Exact, independent draws of a small hidden layer, by enumerating its marginal."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from ..kernels import layout
from ..kernels.compiler import implements, inlined, kernel
from ..kernels.elementary import exp, log
from ..kernels.gibbs import gibbs_steps
from ..kernels.layout import Chains, Doubles, Floats, Negatives, Network, States, real_units
from ..kernels.product import product
from ..kernels.randomness import Key, branch, uniform
from ..kernels.team import Worker, synchronise
from ..kernels.vectors import LANES, Vector, lane_numbers, load, splat, store, total, where
from ..kernels.visible import log_normaliser_parts
from .state import Compiled, SamplerState, Setup, sampler_step

MAX_HIDDEN = 16


class Marginal(NamedTuple):
    """p(h) for every h. The low four bits of h are the lanes of a vector, the rest its block."""

    blocks: States  # the first h of each block
    fields: Floats  # (block, lane)
    probabilities: Floats  # (block, lane), unnormalised
    factors: Floats  # (block, lane)
    group: Floats  # (block, lane): the log-normaliser of a group's units so far
    cumulative: Doubles  # (block,)


class Enumerated(NamedTuple):
    chains: Chains
    negatives: Negatives
    marginal: Marginal


@dataclass(frozen=True)
class Exact(Compiled):
    """Independent samples by enumeration, for up to 16 hidden units: the ideal of any sampler."""

    name = "exact"
    steps: ClassVar[int] = 1

    def new_state(self, setup: Setup) -> SamplerState:
        if (hidden := setup.network.hidden.units) > MAX_HIDDEN:
            raise ValueError(f"exact samples need at most {MAX_HIDDEN} hidden units, not {hidden}")
        count = layout.tiles(2**hidden)
        blocks = layout.states(1, count)
        blocks[0] = np.arange(count) * LANES
        fields, probabilities, factors, group = (layout.floats(count, LANES) for _ in range(4))
        marginal = Marginal(blocks, fields, probabilities, factors, group, np.zeros(count))
        state = SamplerState(setup, self.steps)
        state.arrays = Enumerated(state.chains, state.negatives, marginal)
        state.products += 8 * count
        return state


@implements(sampler_step, Enumerated)
def _step(
    arrays: Enumerated, worker: Worker, network: Network, _: Floats, update: int, key: Key
) -> None:
    if worker.rank == 0:
        _draw_hidden(network, arrays.marginal, arrays.chains, branch(key, 0), worker.table)
    synchronise(worker)
    gibbs_steps(worker, network, arrays.chains, 1, key)


@inlined
def _subset_sums_in_lanes(values: Floats, lane: int) -> Vector:
    """Lane k is the sum of values[j, lane] over the bits j of k."""
    sums = splat(0.0)
    for bit in range(4):
        sums = where(splat(0) < (lane_numbers() & 1 << bit), sums + values[bit, lane], sums)
    return sums


@kernel
def _log_marginal(network: Network, marginal: Marginal, table: Floats) -> None:
    """Write every h's b·h + Σ log-normalisers(c + Wh) to `marginal.probabilities`."""
    visible, hidden = network
    blocks, fields, logs, factors, group, _ = marginal
    column = level = 0
    low_bias = _subset_sums_in_lanes(hidden.bias.T, 0)
    for block in range(len(logs)):
        store(logs, block, low_bias + total(where(blocks[0, block], load(hidden.bias, 0), 0.0)))
    for tile in range(len(visible.bias)):
        product(
            blocks, hidden.units, visible.weights[tile], load(visible.bias, tile), fields, table
        )
        for block in range(len(logs)):
            store(factors, block, splat(1.0))
        for lane in range(min(LANES, visible.units - LANES * tile)):
            low = _subset_sums_in_lanes(visible.weights[tile], lane)
            width = visible.widths[column]
            for block in range(len(logs) if width == 1 else 0):
                linear, factor = log_normaliser_parts(low + fields[block, lane])
                store(logs, block, load(logs, block) + linear)
                store(factors, block, load(factors, block) * factor)
            for block in range(len(logs) if width > 1 else 0):
                so_far = low + fields[block, lane]
                if level:
                    linear, factor = log_normaliser_parts(load(group, block) - so_far)
                    so_far += linear + log(factor)
                store(group, block, so_far)
                if level == width - 1:
                    store(logs, block, load(logs, block) + so_far)
            column, level = (column + 1, 0) if level == width - 1 else (column, level + 1)
        for block in range(len(logs)):
            store(logs, block, load(logs, block) + log(load(factors, block)))


@kernel
def _draw_hidden(
    network: Network, marginal: Marginal, chains: Chains, key: Key, table: Floats
) -> None:
    _log_marginal(network, marginal, table)
    chances, cumulative = marginal.probabilities, marginal.cumulative
    lanes = min(LANES, 1 << network.hidden.units)
    highest = chances[0, 0]
    for block in range(len(chances)):
        for lane in range(lanes):
            highest = max(highest, chances[block, lane])
    mass = 0.0
    for block in range(len(chances)):
        store(chances, block, where(real_units(lanes, 0), exp(load(chances, block) - highest), 0.0))
        mass += total(load(chances, block))
        cumulative[block] = mass
    for row in range(len(chains.betas)):
        left = uniform(branch(key, row)) * mass
        block = lane = 0
        while block < len(chances) - 1 and cumulative[block] <= left:
            block += 1
        left -= cumulative[block - 1] if block else 0.0
        while lane < lanes - 1 and chances[block, lane] <= left:
            left -= chances[block, lane]
            lane += 1
        chains.hidden[0, row] = np.uint16(block * LANES + lane)
