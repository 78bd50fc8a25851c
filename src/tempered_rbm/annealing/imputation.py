"""p(v = 1 | a row's known cells), also where Gibbs steps around those cells would be stuck."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks
from ..data import Summary
from ..kernels import layout
from ..kernels.randomness import Stream, stream_key, uniform_rows
from ..model import RBM, Doubles
from ..modes import Components
from ..progress import progress_bar
from ..runs.run import Run, model_and_summary
from ..samplers.tempering.mixture_path import new_path, set_components
from ..visible import log_normalisers, mean, states
from .annealer import slowing_schedule
from .conditional_steps import Known, anneal_given
from .reference import fit_reference

_EXACT_TERMS = 2**27  # of states and columns; a row then takes about as long as by annealing
_CELLS_AT_ONCE = 2**20
_RUNS, _STEPS, _ROUNDS = 64, 200, 16  # a row takes rounds of runs until it is precise
_ROWS_AT_ONCE = 8
_PRECISE, _DOUBTFUL = 0.025, 0.1  # standard errors of a row's least certain cell
_EVEN = 0.2  # of a row's runs start from any component, in case the mixture misjudges it


def impute(model: RBM | Run, data: ArrayLike, seed: int = 0, *, progress: bool = False) -> Doubles:
    """Fill each gap with p(v = 1 | the row's known cells), and keep the known cells.

    With few hidden units, such as 16 for 1,000 columns, it is exact. Otherwise each row is annealed
    from the model's modes to a standard error of about 0.025, with a warning where that fails.

    Parameters
    ----------
    model : an RBM, or a run, which brings what it has kept of its training data.
    data : (rows, visible) values of 0 and 1, with NaN for a gap.

    Examples
    --------
    >>> impute(RBM([[0.0], [0.0]], [0.0, 1.0], [0.0]), [[1, np.nan]]).round(2)
    array([[1.  , 0.73]])
    """
    model, summary = model_and_summary(model, None)
    rows, seed = (
        with_gaps("data", data, model.visible),
        checks.whole("seed", seed, 0, checks.MAX_SEED),
    )
    open_rows = np.flatnonzero(np.isnan(rows).any(axis=1))
    if len(open_rows) and 2**model.hidden * (model.visible + 64) <= _EXACT_TERMS:
        found = _by_enumeration(model, rows[open_rows])
    elif len(open_rows):
        found = _by_annealing(model, summary, rows[open_rows], seed, progress)
    else:
        return rows
    rows[open_rows] = np.where(np.isnan(rows[open_rows]), found, rows[open_rows])
    return rows


def with_gaps(name: str, data: Any, units: int) -> Doubles:
    """A checked copy, with NaN for masked cells."""
    if np.ma.isMaskedArray(data):
        data = np.ma.filled(data.astype(np.float64), np.nan)
    rows = np.array(checks.dense(checks.matrix(name, data, units)), np.float64)
    if len(wrong := np.argwhere((rows != 0) & (rows != 1) & ~np.isnan(rows))):
        row, column = wrong[0]
        raise ValueError(f"{name}[{row}, {column}] is {rows[row, column]}; it must be 0, 1 or NaN")
    return rows


def _by_enumeration(model: RBM, rows: Doubles) -> Doubles:
    """p(h | known) ∝ exp(b·h + Σ_known v f + Σ_gaps softplus(f)), for f = c + Wh."""
    known, gaps = np.nan_to_num(rows), 1.0 * np.isnan(rows)
    top, mass, sums = (
        np.full((len(rows), 1), -np.inf),
        np.zeros((len(rows), 1)),
        np.zeros(rows.shape),
    )
    size = max(256, _CELLS_AT_ONCE // max(rows.shape))
    for start in range(0, 2**model.hidden, size):
        h = states(start, min(start + size, 2**model.hidden), (1,) * model.hidden)
        fields = h @ model.weights.T + model.visible_bias
        logs = (
            h @ model.hidden_bias
            + known @ fields.T
            + gaps @ log_normalisers(fields, model.widths).T
        )
        before, top = top, np.maximum(top, logs.max(axis=1, keepdims=True))
        kept, weights = np.exp(before - top), np.exp((logs - top).clip(-300))
        mass = mass * kept + weights.sum(axis=1, keepdims=True)
        sums = sums * kept + weights @ mean(fields, model.widths)
    return sums / mass


def _by_annealing(
    model: RBM, summary: Summary | None, rows: Doubles, seed: int, progress: bool
) -> Doubles:
    mixture, network = fit_reference(model, summary).mixture, layout.new_network(model)
    means, errors = np.empty(rows.shape), np.empty(len(rows))
    key = stream_key(seed, Stream.IMPUTE)
    with progress_bar(progress, "imputing", len(rows)) as report:
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            left = np.arange(start, min(start + _ROWS_AT_ONCE, len(rows)))
            logs, chances = np.empty((len(left), 0)), np.empty((len(left), 0, model.visible))
            for turn in range(_ROUNDS):
                own_key = key + np.uint64(start * _ROUNDS + turn)
                new_logs, h = _runs(model, network, mixture, rows[left], own_key)
                new = model.visible_probabilities(h).reshape(len(left), _RUNS, -1)
                logs, chances = np.hstack([logs, new_logs]), np.hstack([chances, new])
                means[left], errors[left] = _weighted_means(logs, chances, np.isnan(rows[left]))
                unsure = errors[left] > _PRECISE
                left, logs, chances = left[unsure], logs[unsure], chances[unsure]
                if not len(left):
                    break
            report(min(start + _ROWS_AT_ONCE, len(rows)))
    if doubtful := int((errors > _DOUBTFUL).sum()):
        warnings.warn(
            f"the gaps of {doubtful:,} of {len(rows):,} rows are not to be trusted: a few "
            f"annealing runs carry their weight, which leaves errors of up to {errors.max():.2f}",
            stacklevel=3,
        )
    return means


def _weighted_means(logs: Doubles, chances: Doubles, gaps: NDArray[Any]) -> tuple[Doubles, Doubles]:
    """Each row's means, and its largest standard error, which is never under 1 / effective runs."""
    weights = np.exp(logs - logs.max(axis=1, keepdims=True))
    weights /= weights.sum(axis=1, keepdims=True)
    means = np.einsum("rs,rsv->rv", weights, chances)
    variances = np.einsum("rs,rsv->rv", weights**2, (chances - means[:, None]) ** 2)
    return means, np.maximum(np.sqrt((variances * gaps).max(axis=1)), (weights**2).sum(axis=1))


def _runs(
    model: RBM, network: layout.Network, mixture: Components, rows: Doubles, key: np.uint64
) -> tuple[Doubles, NDArray[np.uint8]]:
    """The log weights, as (row, run), and the last hidden states of one round of runs."""
    values, gaps, count = np.nan_to_num(rows), np.isnan(rows), len(rows) * _RUNS
    normalisers = ~gaps @ log_normalisers(mixture.visible.astype(np.float64), model.widths).T
    fits = np.log(mixture.shares) + values @ mixture.visible.T - normalisers
    shares = np.exp(fits - fits.max(axis=1, keepdims=True))
    shares = (1 - _EVEN) * shares / shares.sum(axis=1, keepdims=True) + _EVEN / len(mixture.shares)

    def tiled(by_row: Doubles) -> layout.Floats:
        out = layout.floats(layout.tiles(by_row.shape[1]), count, layout.LANES)
        layout.fill_tiles(out, by_row.repeat(_RUNS, axis=0))
        return out

    known = Known(
        gaps=np.ascontiguousarray(layout.pack(gaps.repeat(_RUNS, axis=0)).T),
        fields=tiled(values @ model.weights),
        log_q=tiled(np.log(shares / mixture.shares) + normalisers),
    )
    chains, path = layout.new_chains(network, count), new_path(network, count, len(mixture.shares))
    set_components(path, mixture, chains)
    # Evenly spaced draws give each component its share of a row's runs.
    draws = (np.arange(_RUNS) + uniform_rows(key, _STEPS, len(rows), 1)) / _RUNS
    path.chosen[:] = (shares.cumsum(axis=1)[:, None, :-1] <= draws[:, :, None]).sum(axis=2).ravel()
    logs, worker = np.zeros(count), layout.new_worker(count)
    anneal_given(worker, path, network, chains, known, slowing_schedule(_STEPS), key, logs)
    return logs.reshape(len(rows), _RUNS), layout.unpack(chains.hidden, model.hidden)
