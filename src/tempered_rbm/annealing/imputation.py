"""p(v = 1 | a row's known cells), also where Gibbs steps around those cells would be stuck."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks
from ..data.gaps import annealed_means, exact_sums, has_partial_gaps, missing_bits, weighted_means
from ..kernels.randomness import Key, Stream, stream_key, uniform_rows
from ..model import RBM, Doubles
from ..modes import Components
from ..progress import progress_bar
from ..runs.run import Run, model_and_summary
from .annealer import anneal, slowing_schedule
from .conditional import FEW_BITS, Part, conditional, independent_parts, modes_of_row, with_gaps
from .reference import fit_reference

_EXACT_TERMS, _FEW_ROWS = 2**27, 1000  # the longest exact sum for a row, if rows are few
_FROM_MEAN_FIELD = (64, 20), (256, 30), (512, 100)  # runs and steps, until a row is precise
_RUNS, _STEPS, _ROUNDS = 64, 200, 16  # a row takes rounds of runs until it is precise
_PRECISE, _DOUBTFUL = 0.025, 0.06  # standard errors of a row's least certain cell
_LEFT_OUT = 0.05  # a row is in doubt if its mixture may lack a larger share of the mass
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
        found, doubts = _filled(part, rows[cells], key, progress)
        doubtful[open_rows] |= doubts
        rows[cells] = np.where(np.isnan(rows[cells]), found, rows[cells])
    return rows, np.flatnonzero(doubtful).tolist()


def doubt_about(doubtful: list[int], rows: int, first: int) -> str:
    """Return a warning that lists the doubtful rows, numbered from `first`."""
    named = ", ".join(str(row + first) for row in doubtful[:_MOST_NAMED])
    more = f" and {len(doubtful) - _MOST_NAMED:,} more" * (len(doubtful) > _MOST_NAMED)
    return (
        f"the gaps of {len(doubtful):,} of {rows:,} rows are not to be trusted, since annealing "
        f"could not weigh all the ways to fill them. Counting from {first}, they are: {named}{more}"
    )


def _filled(
    part: Part, rows: Doubles, key: Key, progress: bool
) -> tuple[Doubles, NDArray[np.bool_]]:
    """The rows with their gaps filled, and whether each is in doubt.

    Each row takes the quickest way that is good enough: an exact sum, annealing from mean field if
    its gaps are too few to hide a mode, or annealing from the modes that a search finds for it.
    """
    model, doubts = part.model, np.zeros(len(rows), bool)
    terms = _EXACT_TERMS if len(rows) <= _FEW_ROWS else _EXACT_TERMS // 16
    logs, filled = exact_sums(model, rows, terms, with_means=True)
    is_open = np.isnan(logs)
    are_few = (missing_bits(model, rows) <= FEW_BITS) & ~has_partial_gaps(model, rows)
    for turn, (runs, steps) in enumerate(_FROM_MEAN_FIELD):
        some = np.flatnonzero(is_open & are_few)
        filled[some], errors = annealed_means(
            model, rows[some], runs, steps, int(key) + (turn << 32)
        )
        is_open[some] = errors > _PRECISE
    if not is_open.any():
        return filled, doubts
    reference = fit_reference(model, part.summary)
    with progress_bar(progress, "imputing", int(is_open.sum())) as report:
        for done, number in enumerate(np.flatnonzero(is_open).tolist(), 1):
            gaps, own, _ = conditional(model, None, row := rows[number])
            own_key = np.uint64((int(key) + number * _ROUNDS) % 2**63)
            mixture, left_out = modes_of_row(own, reference, row, model.widths, own_key)
            filled[number, gaps], error = _annealed_means(own, mixture, own_key)
            doubts[number] = error > _DOUBTFUL or (reference.separate and left_out > _LEFT_OUT)
            report(done)
    return filled, doubts


def _annealed_means(model: RBM, mixture: Components, key: Key) -> tuple[Doubles, float]:
    """The visible means, and their largest standard error, which is at least 1 / effective runs."""
    logs, chances = np.empty(0), np.empty((0, model.visible))
    for turn in range(_ROUNDS):
        runs = anneal(model, mixture, slowing_schedule(_STEPS), _RUNS, int(key) + turn)
        uniforms = uniform_rows(key, 2**32 + turn * _RUNS, _RUNS, model.hidden)
        hidden = uniforms < model.hidden_probabilities(runs.rows)
        logs = np.append(logs, runs.log_zs)
        chances = np.vstack([chances, model.visible_probabilities(hidden)])
        means, error = weighted_means(logs, chances)
        if error <= _PRECISE:
            break
    return means, float(error)
