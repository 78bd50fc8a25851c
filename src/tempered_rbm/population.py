"""A sampler's chains on a model: the arrays that the kernels work on."""

from typing import Any

import numpy as np
from numba.core.errors import NumbaError
from numpy.typing import NDArray

from . import checks, ladders
from .data import draw_rows
from .kernels import layout, rules
from .kernels.independent import Marginal
from .kernels.loop import Sampling
from .kernels.negatives import Negatives
from .kernels.pairings import RULES
from .kernels.randomness import Stream, stream_key
from .kernels.swaps import Ladders, Pairing, Tally
from .model import RBM
from .samplers import CD, PTEE, AnySampler, Exact, Tempered, fingerprint

MAX_EXACT_HIDDEN = 16
RULE_FAULTS = {
    rules.RAISED: "raised an exception or indexed past the end of an array",
    rules.BAD_PAIR: "yielded a pair that is not two different chains of the ladder",
    rules.TOO_MANY: "yielded more than 4 chains² pairs in one sweep",
}


def new_network(model: RBM, base_rates: NDArray[np.floating] | None = None) -> layout.Network:
    visible = layout.new_layer(model.weights.T, model.visible_bias)
    if base_rates is not None:
        visible.reference[:] = layout.tiled(base_rates)
    return layout.Network(visible, layout.new_layer(model.weights, model.hidden_bias))


def model_of(network: layout.Network) -> RBM:
    biases = (layer.bias.ravel()[: layer.units] for layer in network)
    return RBM(layout.plain_weights(network), *biases)


def new_sampling(network: layout.Network, sampler: AnySampler, count: int, seed: int) -> Sampling:
    """`count` independent chains, or ladders of chains, with random hidden states."""
    tempered = sampler if isinstance(sampler, Tempered) else None
    betas = ladders.betas(tempered.ladder, tempered.chains) if tempered else np.ones(1)
    size, hidden = len(betas), network.hidden.units
    checks.fits_in_memory("the chains", count * size * (network.visible.units + hidden))
    chains = layout.new_chains(network, count * size)
    coins = np.broadcast_to(np.float32(0.5), (count * size, hidden))
    chains.hidden[:] = layout.pack(draw_rows(coins, stream_key(seed, Stream.START), 0)).T
    chains.betas[:] = np.tile(betas, count)
    rows = np.arange(count * size, dtype=np.int64).reshape(count, size)
    used = size if tempered and tempered.weighted else 1
    return Sampling(
        steps=sampler.steps,
        from_data=isinstance(sampler, CD),
        chains=chains,
        ladders=Ladders(betas, rows, np.zeros(rows.shape), np.zeros(rows.size, np.int64)),
        pairing=_new_pairing(sampler, size),
        tally=_new_tally(size),
        negatives=Negatives(rows[:, :used].copy(), np.full((count, used), 1 / count, np.float32)),
        marginal=_new_marginal(hidden if isinstance(sampler, Exact) else None),
    )


def set_betas(sampling: Sampling, betas: NDArray[np.float64]) -> None:
    sampling.ladders.betas[:] = betas
    sampling.chains.betas[sampling.ladders.rows] = betas


def _new_pairing(sampler: AnySampler, chains: int) -> Pairing:
    levels, relative = np.zeros(0), True
    if isinstance(sampler, PTEE) and sampler.levels is not None:
        levels, relative = np.array(sampler.levels, np.float64), False
    elif isinstance(sampler, PTEE):
        levels = ladders.level_fractions(sampler.rings, sampler.top_ring, sampler.spacing)
    return Pairing(
        address=_compiled(sampler.pairing).address if isinstance(sampler, Tempered) else 0,
        levels=levels,
        relative=relative,
        rings=np.zeros(chains, np.int64),
        uniforms=np.zeros(chains),
        offers=np.zeros((4 * chains**2, 2), np.int64),
        failed=np.zeros(1, np.int64),
    )


def _compiled(pairing: Any) -> Any:
    if callable(pairing):
        try:
            return rules.compile_rule(pairing, fingerprint(pairing))
        except NumbaError as error:
            raise ValueError(f"Numba cannot compile the rule {pairing.__name__}: {error}") from None
    if pairing not in RULES:
        raise ValueError(f"a run file only names the rule {pairing}; pass its function as pairing")
    return rules.compile_rule(RULES[pairing])


def _new_tally(chains: int) -> Tally:
    pairs = chains, chains
    return Tally(
        attempted=np.zeros(pairs, np.int64),
        accepted=np.zeros(pairs, np.int64),
        probability=np.zeros(pairs),
        energy_gap=np.zeros(pairs),
        rejection=np.zeros(chains - 1),
        round_trips=np.zeros(1, np.int64),
        energies=np.full(chains, np.nan),
        rings=np.zeros(chains, np.int64),
    )


def _new_marginal(hidden: int | None) -> Marginal:
    if hidden and hidden > MAX_EXACT_HIDDEN:
        raise ValueError(
            f"exact samples need at most {MAX_EXACT_HIDDEN} hidden units, not {hidden}"
        )
    count = layout.tiles(2**hidden) if hidden else 0
    blocks = layout.states(1, count)
    blocks[0] = np.arange(count) * layout.LANES
    fields, probabilities, factors = (layout.floats(count, layout.LANES) for _ in range(3))
    return Marginal(blocks, fields, probabilities, factors, np.zeros(count))
