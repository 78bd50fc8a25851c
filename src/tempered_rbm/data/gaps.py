"""Sums over the gaps (missing cells) of rows, for their free energy and for the gaps' means.

A filling is one way to give values to all the gaps of a row. Sums are exact where that is cheap,
and otherwise estimated by annealed importance sampling (AIS).
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import visible
from ..kernels import layout, portable
from ..kernels import visible as portable_visible
from ..kernels.bits import ByComponent
from ..kernels.enumeration import add_log_normalisers, columns_to_tabulate
from ..kernels.gaps import anneal_gaps
from ..kernels.randomness import Stream, stream_key
from ..model import RBM, Doubles, log_sum_exp


class Effort(NamedTuple):
    terms: int  # the limit for an exact sum: states of one layer times units of the other
    runs: int  # AIS runs for each row that exceeds the limit
    steps: tuple[int, ...]  # lengths of AIS, tried in turn until a row reaches `target_error`
    target_error: float  # a standard error, in nats


THOROUGH = Effort(2**24, 64, (30, 200, 1500), 0.02)
QUICK = Effort(2**14, 8, (12, 200), 0.25)  # for a mean over many rows
_CELLS_AT_ONCE, _RUNS_AT_ONCE = 2**20, 512
_MEAN_FIELD_ROUNDS = 4


def log_sums(
    model: RBM, rows: NDArray[Any], log_z: float, effort: Effort = THOROUGH
) -> tuple[Doubles, Doubles]:
    """Return each row's log Σ exp(-E) over h and its gaps (NaN), and its standard error.

    An empty row gets `log_z`.
    """
    gaps, errors = np.isnan(rows), np.zeros(len(rows))
    if not gaps.any():
        return -model.free_energy(rows), errors
    out, whole = np.full(len(rows), log_z), ~gaps.any(axis=1)
    if whole.any():
        out[whole] = -model.free_energy(rows[whole])
    left = np.flatnonzero(~whole & ~gaps.all(axis=1))
    out[left] = exact_sums(model, rows[left], effort.terms)[0]
    left = left[np.isnan(out[left])]
    for steps in effort.steps:
        for some, logs, _ in _annealed_in_batches(model, rows, left, effort.runs, steps):
            weights = np.exp(logs - logs.max(axis=1, keepdims=True))
            out[some] = logs.max(axis=1) + np.log(weights.mean(axis=1))
            errors[some] = weights.std(axis=1) / weights.mean(axis=1) / np.sqrt(effort.runs)
        left = left[errors[left] > effort.target_error]
    return out, errors


def missing_bits(model: RBM, rows: NDArray[Any]) -> Doubles:
    """log₂ of the number of ways to fill each row."""
    units = _missing_units(model, rows)
    return np.log2(np.maximum(units, 1 + (units > 0))).sum(axis=1)


def has_partial_gaps(model: RBM, rows: NDArray[Any]) -> NDArray[np.bool_]:
    """Return for each row whether a categorical column has only some of its units missing."""
    return (_missing_units(model, rows) % model.widths).sum(axis=1) > 0


def _missing_units(model: RBM, rows: NDArray[Any]) -> NDArray[np.int32]:
    """Return for each row and column how many of the column's units are missing."""
    return np.add.reduceat(np.isnan(rows), visible.firsts(model.widths), axis=1, dtype=np.int32)


def exact_ways(
    model: RBM, rows: NDArray[Any], terms: int
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Return whether each row's sum fits in `terms`, and whether it is shorter by hidden states."""
    by_fillings = missing_bits(model, rows) + np.log2(model.hidden)
    by_states = np.where(
        has_partial_gaps(model, rows), np.inf, model.hidden + np.log2(model.visible)
    )
    return np.minimum(by_fillings, by_states) <= np.log2(terms + 0.5), by_states < by_fillings


def exact_sums(
    model: RBM, rows: NDArray[Any], terms: int, with_means: bool = False
) -> tuple[Doubles, Doubles]:
    """Return log Σ exp(-E) of each row, and the rows with their gaps' means if `with_means`.

    A row is summed over its fillings or over the hidden states, whichever are fewer. One that would
    take more than so many `terms` gives NaN.
    """
    logs, filled = np.full(len(rows), np.nan), rows.astype(np.float64)
    is_exact, by_states = exact_ways(model, rows, terms)
    if (some := is_exact & by_states).any():
        logs[some], filled[some] = _over_hidden_states(model, filled[some], with_means)
    alike = defaultdict[bytes, list[int]](list)  # rows with the same gaps share their tables
    for row in np.flatnonzero(is_exact & ~some).tolist():
        alike[np.isnan(rows[row]).tobytes()].append(row)
    for group in alike.values():
        logs[group], filled[group] = _over_fillings(model, filled[group], with_means)
    return logs, filled


def annealed_means(
    model: RBM, rows: Doubles, runs: int, steps: int, seed: int
) -> tuple[Doubles, Doubles]:
    """Return by AIS each row's visible means given its known cells, and their largest error."""
    means, errors = np.empty(rows.shape), np.empty(len(rows))
    for some, logs, hidden in _annealed_in_batches(
        model, rows, np.arange(len(rows)), runs, steps, seed
    ):
        chances = model.visible_probabilities(layout.unpack(hidden, model.hidden))
        for row, own, its in zip(some, logs, np.split(chances, len(some)), strict=True):
            means[row], errors[row] = weighted_means(own, its * np.isnan(rows[row]))
    return means, errors


def weighted_means(log_weights: Doubles, chances: Doubles) -> tuple[Doubles, float]:
    """Return the weighted means over runs, and their largest standard error.

    The error is never reported as less than 1 / (effective sample size).
    """
    weights = np.exp(log_weights - log_sum_exp(log_weights))
    means = weights @ chances
    variances = weights**2 @ (chances - means) ** 2
    return means, float(max(np.sqrt(variances.max()), weights @ weights))


def _over_hidden_states(model: RBM, rows: Doubles, with_means: bool) -> tuple[Doubles, Doubles]:
    """Compute `exact_sums` by enumerating the hidden states.

    p(h | known) ∝ exp(b·h + Σ_known v f + Σ_gaps log-normaliser(f)), where f = c + Wh.
    """
    known, gaps = np.nan_to_num(rows), 1.0 * np.isnan(rows)
    total, means = np.full((len(rows), 1), -np.inf), np.zeros(rows.shape)
    size = max(256, _CELLS_AT_ONCE // max(rows.shape))
    for start in range(0, 2**model.hidden, size):
        h = visible.states(start, min(start + size, 2**model.hidden), (1,) * model.hidden)
        fields = h @ model.weights.T + model.visible_bias
        normalisers = visible.log_normalisers(fields, model.widths)
        logs = h @ model.hidden_bias + known @ fields.T + gaps @ normalisers.T
        top = np.maximum(total, logs.max(axis=1, keepdims=True))
        earlier, weights = np.exp(total - top), np.exp((logs - top).clip(-300))
        mass = earlier + weights.sum(axis=1, keepdims=True)
        if with_means:
            means = (means * earlier + weights @ visible.mean(fields, model.widths)) / mass
        total = top + np.log(mass)
    return total[:, 0], np.where(gaps, means, rows)


def _over_fillings(model: RBM, rows: Doubles, with_means: bool) -> tuple[Doubles, Doubles]:
    """Compute `exact_sums` by enumerating the fillings, for rows that have the same gaps.

    The effects of the first few (inner) gaps on the hidden units are tabulated once.
    """
    gaps, known = np.isnan(rows[0]), np.nan_to_num(rows)
    widths = np.array(visible.among(model.widths, gaps))
    weights, bias = model.weights[gaps].astype(np.float64), model.visible_bias[gaps]
    parts = np.split(widths, [columns_to_tabulate(weights, widths)])
    inner, outer = (visible.states(0, visible.state_count(part), part) for part in parts)
    split = inner.shape[1]
    effects, of_outer = weights[:split].T @ inner.T, outer @ weights[split:]
    tables = np.exp(effects), np.abs(effects).max(axis=1), np.ones(model.hidden, np.int64)
    linear = np.add.outer(outer @ bias[split:], inner @ bias[:split])
    scratch = np.empty((2, len(inner)))
    logs, fields = known @ model.visible_bias, known @ model.weights + model.hidden_bias
    size = max(1, _CELLS_AT_ONCE // 8 // max(linear.size, of_outer.size))
    for some in (slice(start, start + size) for start in range(0, len(rows), size)):
        own = fields[some, None] + of_outer
        terms = np.tile(linear, (len(own), 1, 1))
        add_log_normalisers(
            own.reshape(-1, model.hidden), *tables, scratch, terms.reshape(-1, len(inner))
        )
        top = terms.max(axis=(1, 2), keepdims=True)
        mass = (terms := np.exp(terms - top)).sum(axis=(1, 2))
        logs[some] += top.ravel() + np.log(mass)
        if with_means:
            sums = np.hstack([terms.sum(axis=1) @ inner, terms.sum(axis=2) @ outer])
            known[some, gaps] = sums / mass[:, None]
    return logs, known


def _annealed_in_batches(
    model: RBM, rows: NDArray[Any], chosen: NDArray[np.intp], runs: int, steps: int, seed: int = 0
) -> Iterator[tuple[NDArray[np.intp], Doubles, layout.States]]:
    """Yield the numbers of a few `chosen` rows at a time, with the results of `_annealed`."""
    network, size = layout.new_network(model), max(1, _RUNS_AT_ONCE // runs)
    for some in (chosen[start : start + size] for start in range(0, len(chosen), size)):
        yield some, *_annealed(network, rows[some], runs, steps, (seed + int(some[0])) % 2**64)


def _annealed(
    network: layout.Network, rows: NDArray[Any], runs: int, steps: int, seed: int
) -> tuple[Doubles, layout.States]:
    """Return the AIS estimates of log Σ exp(-E), as (row, run), and the last hidden states.

    The runs start from mean field around the known cells. The more of a row is missing, the more
    modes it may fit, and the more its start is flattened.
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
    return logs.reshape(len(rows), runs), chains.hidden
