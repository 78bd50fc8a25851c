"""Annealing from a mixture to p(gaps, h | known cells), with another row for each run."""

from typing import NamedTuple

from ..kernels.bits import ByComponent, draw, fields
from ..kernels.compiler import entry
from ..kernels.elementary import log
from ..kernels.layout import Chains, Doubles, Floats, Network, States
from ..kernels.randomness import Key, branch, uniform
from ..kernels.team import Worker
from ..kernels.vectors import first, load, splat, store
from ..kernels.visible import draw_visible
from ..samplers.tempering.mixture_path import (
    MixturePath,
    choose,
    measure,
    spread,
    take_out_top,
)
from ..samplers.tempering.references import energy


class Known(NamedTuple):
    """The chains hold only the gaps, so a row's known cells act as biases of its own."""

    gaps: States
    fields: Floats  # (tile, row, lane): what they add to the hidden fields
    log_q: Floats  # (tile of components, row, lane): what they add to log q


@entry
def anneal_given(
    worker: Worker,
    path: MixturePath,
    network: Network,
    chains: Chains,
    known: Known,
    betas: Doubles,
    key: Key,
    log_weights: Doubles,
) -> None:
    """On one thread. Each run starts from the component that `path.chosen` names."""
    (visible, hidden), rows = network, len(log_weights)
    for step in range(len(betas) - 1):
        old, new, step_key = betas[step], betas[step + 1], branch(key, step)
        for row in range(rows):
            chains.betas[row] = old
            if step > 0:
                chance = uniform(branch(branch(step_key, 3), row))
                path.chosen[row] = choose(path, row, old, chance, worker.table)
        of_visible = ByComponent(path.visible, path.chosen)
        draw_visible(worker, network, chains, of_visible, branch(step_key, 0))
        for tile in range(len(visible.bias)):
            for row in range(rows):
                chains.visible[tile, row] &= known.gaps[tile, row]
        for tile in range(len(hidden.bias)):
            own, of_hidden = chains.fields[tile], ByComponent(path.hidden, path.chosen)
            fields(worker, hidden, tile, chains.visible, visible.units, own)
            for row in range(rows):
                store(own, row, load(own, row) + load(known.fields[tile], row))
            draw(hidden, tile, own, of_hidden, chains.betas, branch(step_key, 1), chains.hidden)
        measure(worker, path, chains, visible.units, hidden.units)
        for tile in range(len(path.log_q)):
            log_q = path.log_q[tile]
            for row in range(rows):
                store(log_q, row, load(log_q, row) + path.top[row] + load(known.log_q[tile], row))
        take_out_top(worker, path)
        for row in range(rows):
            log_weights[row] += first(log(splat(spread(path, row, new) / spread(path, row, old))))
            log_weights[row] -= (new - old) * energy(path, network, chains, row)
