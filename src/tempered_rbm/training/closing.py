"""Checks a finished run. If "auto" made it, wrong shares of the data's clusters are corrected too.

Held-out rows barely notice such shares: a tenth of the mass in the wrong place costs 0.02 nats.
"""

from dataclasses import replace

from ..annealing.annealer import seconds_a_step
from ..annealing.check import Checked, check_fit
from ..annealing.correction import balanced
from ..annealing.validation import row_scores
from ..data import Dataset
from ..model import RBM
from ..runs.rounds import is_judged, last_kept
from ..runs.run import Run, Score

_SOME_MEMORY = 0.05  # chains with less have mixed, so that a wrong share is the penalties' doing
_MOST_CORRECTIONS = 4
_NO_LOSS = 0.1  # nats a training row


def may_be_corrected(run: Run) -> bool:
    """If so, it is checked whether or not the caller asks, so that the model is the same."""
    kept = last_kept(run.rounds) if run.rounds else 0
    return bool(kept) and run.rounds[kept].memory > _SOME_MEMORY


def closed(run: Run, data: Dataset, split: tuple[Dataset, Dataset] | None, threads: int) -> Run:
    """`data` has the rows that the run's model learnt from; see `check_fit` for `split`."""
    work = _work_of(run)
    found = check_fit(run.model, data, work, threads, split)
    for attempt in range(1, 1 + _MOST_CORRECTIONS * may_be_corrected(run)):
        if not found.check.is_unbalanced:
            break
        model = balanced(run.model, data, found.modes, found.rows, found.log_weights)
        # The samples that a correction was fitted to would flatter it.
        again = check_fit(model, data, work, threads, split, attempt)
        is_better = _is_better(again, found)
        run = _with_round(run, model, again, split[1] if split else data, is_better)
        if not is_better:
            break
        found = again
    return replace(run, _check=found.check, _data=data.summary(found.modes.means))


def _work_of(run: Run) -> float:
    if run.rounds:
        return sum(each.work for each in run.rounds)
    steps = run.updates * run.settings.batch_size * (run.sampler.gibbs_steps + 1)
    return steps * seconds_a_step(*run.model.weights.shape)


def _is_better(new: Checked, old: Checked) -> bool:
    """Closer to the data at no clear loss of likelihood, or else likelier."""
    gain = new.check.gain - old.check.gain
    error = new.log_z.standard_error + old.log_z.standard_error
    is_closer = new.check.imbalance < old.check.imbalance
    return new.check.conclusive and gain > (
        -_NO_LOSS - 2 * error if is_closer else _NO_LOSS + error
    )


def _with_round(run: Run, model: RBM, found: Checked, judges: Dataset, kept: bool) -> Run:
    score = float(row_scores(model, found.log_z, judges).mean())
    result = replace(
        run.rounds[last_kept(run.rounds)],
        move="balance",
        updates=0,
        score=score,
        error=found.log_z.standard_error,
        corrected=0.0,
        skewed=found.check.is_unbalanced,
        work=0.0,
        kept=kept,
    )
    run = replace(run, rounds=(*run.rounds, result), model=model if kept else run.model)
    if not (run.validation and is_judged(run.rounds, len(run.rounds) - 1)):
        return run
    return replace(run, validation=(*run.validation, Score.of(run.updates, score, found.log_z)))
