"""p(v = 1 | a row's known cells), also where Gibbs steps around those cells would be stuck."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks, visible
from ..data import Summary
from ..kernels.layout import new_network
from ..kernels.randomness import Key, Stream, stream_key, uniform_rows
from ..model import RBM, Doubles
from ..modes import Components, mixture_of, survey
from ..progress import progress_bar
from ..runs.run import Run, model_and_summary
from .annealer import anneal, slowing_schedule
from .conditional import Part, conditional, independent_parts, with_gaps
from .reference import Reference, fit_reference

_EXACT_TERMS = 2**27  # of states and columns; a row then takes about as long as by annealing
_CELLS_AT_ONCE = 2**20
_RUNS, _STEPS, _ROUNDS = 64, 200, 16  # a row takes rounds of runs until it is precise
_PRECISE, _DOUBTFUL = 0.025, 0.06  # standard errors of a row's least certain cell
# The starts of a row's search: if modes mix, if they are separate, and if some may be unknown.
_FEW_STARTS, _STARTS, _MANY_STARTS = 16, 96, 768
_NEGLIGIBLE = 12.0  # nats below a row's heaviest mode
_LEFT_OUT = 0.05  # of the mass of a row's modes
_EVEN = 0.2  # of a row's runs start from any component, in case the mixture misjudges it
_MOST_NAMED = 20  # rows, in a warning


def imputed(
    model: RBM | Run, data: ArrayLike, seed: int, progress: bool
) -> tuple[Doubles, list[int]]:
    """The filled rows, and the indices of those that are not to be trusted."""
    model, summary = model_and_summary(model, None)
    rows = with_gaps("data", data, model)
    key = stream_key(checks.whole("seed", seed, 0, checks.MAX_SEED), Stream.IMPUTE)
    doubtful = np.zeros(len(rows), bool)
    for part in independent_parts(model, summary):
        open_rows = np.flatnonzero(np.isnan(rows[:, part.columns]).any(axis=1))
        if not len(open_rows):
            continue
        cells = open_rows[:, None], np.flatnonzero(part.columns)
        if 2**part.model.hidden * (part.model.visible + 64) <= _EXACT_TERMS:
            found = _exactly(part.model, rows[cells])
        else:
            found, doubts = _by_annealing(part, rows[cells], key, progress)
            doubtful[open_rows] |= doubts
        rows[cells] = np.where(np.isnan(rows[cells]), found, rows[cells])
    return rows, np.flatnonzero(doubtful).tolist()


def doubt_about(doubtful: list[int], rows: int, first: int) -> str:
    """Names the rows, counted from `first`."""
    named = ", ".join(str(row + first) for row in doubtful[:_MOST_NAMED])
    more = f" and {len(doubtful) - _MOST_NAMED:,} more" * (len(doubtful) > _MOST_NAMED)
    return (
        f"the gaps of {len(doubtful):,} of {rows:,} rows are not to be trusted, since annealing "
        f"could not weigh all the ways to fill them. Counting from {first}, they are: {named}{more}"
    )


def _exactly(model: RBM, rows: Doubles) -> Doubles:
    """A row that rules out some levels of a gap has a model of its own."""
    found, firsts = _by_enumeration(model, rows), visible.firsts(model.widths)
    open_units = np.add.reduceat(np.isnan(rows), firsts, axis=1, dtype=int)
    for row in np.flatnonzero((open_units % model.widths).any(axis=1)):
        gaps, own, _ = conditional(model, None, rows[row])
        found[row, gaps] = _by_enumeration(own, rows[row][None, gaps])[0]
    return found


def _by_enumeration(model: RBM, rows: Doubles) -> Doubles:
    """p(h | known) ∝ exp(b·h + Σ_known v f + Σ_gaps log-normaliser(f)), for f = c + Wh."""
    known, gaps = np.nan_to_num(rows), 1.0 * np.isnan(rows)
    top, mass, sums = (
        np.full((len(rows), 1), -np.inf),
        np.zeros((len(rows), 1)),
        np.zeros(rows.shape),
    )
    size = max(256, _CELLS_AT_ONCE // max(rows.shape))
    for start in range(0, 2**model.hidden, size):
        h = visible.states(start, min(start + size, 2**model.hidden), (1,) * model.hidden)
        fields = h @ model.weights.T + model.visible_bias
        normalisers = visible.log_normalisers(fields, model.widths)
        logs = h @ model.hidden_bias + known @ fields.T + gaps @ normalisers.T
        before, top = top, np.maximum(top, logs.max(axis=1, keepdims=True))
        kept, weights = np.exp(before - top), np.exp((logs - top).clip(-300))
        mass = mass * kept + weights.sum(axis=1, keepdims=True)
        sums = sums * kept + weights @ visible.mean(fields, model.widths)
    return sums / mass


def _by_annealing(
    whole: Part, rows: Doubles, key: Key, progress: bool
) -> tuple[Doubles, NDArray[np.bool_]]:
    """The rows with their gaps filled, and whether each is in doubt."""
    reference = fit_reference(whole.model, whole.summary)
    filled, doubts = rows.copy(), np.zeros(len(rows), bool)
    with progress_bar(progress, "imputing", len(rows)) as report:
        for number, row in enumerate(rows):
            gaps, model, _ = conditional(whole.model, None, row)
            own_key = np.uint64((int(key) + number * _ROUNDS) % 2**63)
            mixture, left_out = _modes_of_row(model, reference, row, whole.model.widths, own_key)
            filled[number, gaps], error = _annealed_means(model, mixture, own_key)
            doubts[number] = error > _DOUBTFUL or (reference.separate and left_out > _LEFT_OUT)
            report(number + 1)
    return filled, doubts


def _modes_of_row(
    model: RBM, reference: Reference, row: Doubles, widths: tuple[int, ...], key: Key
) -> tuple[Components, float]:
    """The mixture for the `model` of a row's gaps, and the share of its mass that may be missing.

    Known cells can call for a mode that the whole model all but lacks. So the search starts from
    the whole model's modes that fit them best, and goes on from there.
    """
    starts = _MANY_STARTS if reference.doubt else _STARTS if reference.separate else _FEW_STARTS
    gaps, odds = np.isnan(row), reference.mixture.visible.astype(np.float64)
    fits = odds[:, ~gaps] @ row[~gaps] - visible.log_normalisers(odds, widths) @ ~gaps
    best = np.argsort(-fits - np.log(reference.mixture.shares), kind="stable")[:starts]
    usual = reference.mixture.shares @ visible.mean(odds[:, gaps], model.widths)
    leads = Summary(1, usual, None, reference.modes.means[best], model.widths)
    modes, left_out, _ = survey(new_network(model), leads, key, starts)
    modes = modes.only(np.flatnonzero(modes.log_masses > modes.log_masses[0] - _NEGLIGIBLE))
    return mixture_of(modes, modes.log_masses, _EVEN), left_out


def _annealed_means(model: RBM, mixture: Components, key: Key) -> tuple[Doubles, float]:
    """The visible means, and their largest standard error, which is at least 1 / effective runs."""
    logs, chances = np.empty(0), np.empty((0, model.visible))
    for turn in range(_ROUNDS):
        runs = anneal(model, mixture, slowing_schedule(_STEPS), _RUNS, int(key) + turn)
        uniforms = uniform_rows(key, 2**32 + turn * _RUNS, _RUNS, model.hidden)
        hidden = uniforms < model.hidden_probabilities(runs.rows)
        logs = np.append(logs, runs.log_zs)
        chances = np.vstack([chances, model.visible_probabilities(hidden)])
        weights = np.exp(logs - logs.max())
        weights /= weights.sum()
        means = weights @ chances
        error = max(np.sqrt((weights**2 @ (chances - means) ** 2).max()), weights @ weights)
        if error <= _PRECISE:
            break
    return means, float(error)
