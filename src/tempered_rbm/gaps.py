"""The free energy of a row's known cells: its gaps are summed out, like the hidden units."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import visible
from .kernels import layout, portable
from .kernels import visible as portable_visible
from .kernels.bits import ByComponent
from .kernels.gaps import anneal_gaps
from .kernels.randomness import Stream, stream_key
from .model import RBM, Doubles, log_sum_exp


class Effort(NamedTuple):
    terms: int  # of hidden states and units, up to which those states are enumerated
    fillings: int  # of a row's gaps, up to which they are
    runs: int
    steps: tuple[int, ...]  # a row takes the next while it is not precise
    precise: float  # a standard error, in nats


THOROUGH = Effort(2**24, 4096, 64, (30, 200, 1500), 0.02)
QUICK = Effort(2**14, 16, 8, (12, 200), 0.25)  # for a mean over many rows
_DOUBTFUL = 0.3  # a standard error, in nats
_CELLS_AT_ONCE, _RUNS_AT_ONCE = 2**20, 512
_MEAN_FIELD_ROUNDS = 4


def free_energies(
    model: RBM, rows: NDArray[Any], log_z: float, effort: Effort = THOROUGH
) -> Doubles:
    """-log Σ exp(-E) over h and the gaps, which are NaN. With no cell known, that is -`log_z`."""
    gaps = np.isnan(rows)
    if not gaps.any():
        return model.free_energy(rows)
    out, whole = np.full(len(rows), -log_z), ~gaps.any(axis=1)
    if whole.any():
        out[whole] = model.free_energy(rows[whole])
    left = np.flatnonzero(~whole & ~gaps.all(axis=1))
    if len(left) and 2**model.hidden * model.visible <= effort.terms:
        out[left] = -_over_hidden_states(model, rows[left])
        return out
    widths = np.array(model.widths)
    bits_missing = gaps[left][:, visible.firsts(widths)] @ np.log2(np.maximum(widths, 2))
    few = bits_missing < np.log2(effort.fillings + 0.5)
    out[left[few]] = [-_over_fillings(model, row) for row in rows[left[few]]]
    left, errors = left[~few], np.zeros(len(rows))
    network, size = layout.new_network(model), _RUNS_AT_ONCE // effort.runs
    for steps in effort.steps:
        for some in np.split(left, range(size, len(left), size)) if len(left) else ():
            logs = _annealed(network, rows[some], effort.runs, steps, int(some[0]))
            weights = np.exp(logs - logs.max(axis=1, keepdims=True))
            out[some] = -logs.max(axis=1) - np.log(weights.mean(axis=1))
            errors[some] = weights.std(axis=1) / weights.mean(axis=1) / np.sqrt(effort.runs)
        left = left[errors[left] > effort.precise]
    if effort is THOROUGH and (doubtful := int((errors > _DOUBTFUL).sum())):
        warnings.warn(
            f"the likelihoods of {doubtful:,} rows with many gaps may be too low: a few annealing "
            "runs carry their weight",
            stacklevel=3,
        )
    return out


def _over_hidden_states(model: RBM, rows: NDArray[Any]) -> Doubles:
    known, gaps = np.nan_to_num(rows), 1.0 * np.isnan(rows)
    out, size = np.full(len(rows), -np.inf), max(256, _CELLS_AT_ONCE // max(rows.shape))
    for start in range(0, 2**model.hidden, size):
        h = visible.states(start, min(start + size, 2**model.hidden), (1,) * model.hidden)
        fields = h @ model.weights.T + model.visible_bias
        normalisers = visible.log_normalisers(fields, model.widths)
        logs = h @ model.hidden_bias + known @ fields.T + gaps @ normalisers.T
        top = logs.max(axis=1)
        out = np.logaddexp(out, top + np.log(np.exp(logs - top[:, None]).sum(axis=1)))
    return out


def _over_fillings(model: RBM, row: NDArray[Any]) -> float:
    known, gaps = np.nan_to_num(row).astype(np.float64), np.isnan(row)
    widths = visible.among(model.widths, gaps)
    fillings = visible.states(0, visible.state_count(widths), widths)
    fields = known @ model.weights + model.hidden_bias + fillings @ model.weights[gaps]
    linear = known @ model.visible_bias + fillings @ model.visible_bias[gaps]
    return log_sum_exp(linear + visible.softplus(fields).sum(axis=1))


def _annealed(
    network: layout.Network, rows: NDArray[Any], runs: int, steps: int, seed: int
) -> Doubles:
    """Each run's estimate, as (row, run). They start from mean field around the known cells.

    The more of a row is missing, the more modes it may fit, and the more its start is flattened.
    """
    gaps, widths = np.isnan(rows), network.visible.widths
    means = flat = portable_visible.mean(np.zeros(rows.shape[1]), widths)
    missing = gaps[:, visible.firsts(widths)].mean(axis=1, keepdims=True)
    flatness = 0.02 + 0.98 * missing * missing
    for _ in range(_MEAN_FIELD_ROUNDS):
        of_hidden = portable.mean_fields(network.hidden, np.where(gaps, means, rows))
        of_visible = portable.mean_fields(network.visible, portable.sigmoid(of_hidden))
        means = (1 - flatness) * portable_visible.mean(of_visible, widths) + flatness * flat
    of_visible = portable_visible.fields_of(means, widths) * gaps
    of_hidden = portable.mean_fields(network.hidden, np.where(gaps, means, rows))
    offsets = portable.sums(portable_visible.log_normalisers(of_visible, widths) * gaps)
    offsets += portable.sums(portable.softplus(of_hidden))

    own_row = np.arange(len(rows)).repeat(runs)
    references = []
    for odds in of_visible, of_hidden:
        tiled = layout.floats(layout.tiles(odds.shape[1]), len(rows), layout.LANES)
        layout.fill_tiles(tiled, odds)
        references.append(ByComponent(tiled, own_row))
    known, open_units = (layout.pack(bits)[own_row].T.copy() for bits in (rows == 1, gaps))
    logs, betas = offsets[own_row], np.arange(steps + 1) / steps
    worker, chains = layout.new_worker(len(logs)), layout.new_chains(network, len(logs))
    key = stream_key(seed, Stream.GAPS)
    anneal_gaps(worker, network, chains, known, open_units, tuple(references), betas, key, logs)
    return logs.reshape(len(rows), runs)
