"""Checks a finished run. If "auto" made it, wrong shares of the data's clusters are corrected too.

Held-out rows barely notice such shares: a tenth of the mass in the wrong place costs 0.02 nats.
"""

from dataclasses import replace

from ..annealing.annealer import seconds_per_step
from ..annealing.reference import SLOW
from ..data.dataset import Dataset
from ..runs.rounds import is_judged, last_kept
from ..runs.run import Run, Score
from .check import Checked, check_fit
from .correction import corrected
from .loop import beats
from .rounds import scored

_MIXED = 0.05  # below this autocorrelation the chains mix, so a wrong share is due to the penalty
_CORRECTIONS, _RIDGE = 3, 1.0
# With fewer effective samples, a correction takes a larger ridge penalty. Otherwise it would fit
# their noise, and move mass among the clusters that training had weighted well.
_AMPLE_SAMPLES = 1000
_MOST_CAUTION = 16


def may_be_corrected(run: Run) -> bool:
    """Such a run is always checked, so that `check=False` does not change its model."""
    return bool(run._recipe) and run.rounds[last_kept(run.rounds)].autocorrelation > _MIXED


def closed(run: Run, data: Dataset, split: tuple[Dataset, Dataset] | None, threads: int) -> Run:
    """Return the run with its check. `data` has its training rows; see `check_fit` for `split`."""
    work, ridge = _work_of(run), _RIDGE
    checked = check_fit(run.model, data, work, threads, split)
    for attempt in range(1, 1 + _CORRECTIONS * may_be_corrected(run)):
        reference = checked.found.reference
        # Slowly mixing modes that the mixture fits poorly may never have been reweighted, so a
        # correction is tried even if the check is too noisy to prove an error.
        check = checked.check
        needs_reweighting = attempt == 1 or check.seems_unbalanced or not check.conclusive
        needs_reweighting &= not (reference.mixes or reference.close)
        if not (check.is_unbalanced or needs_reweighting):
            break
        shortfall = min(max(1, _AMPLE_SAMPLES / check.effective_sample_size), _MOST_CAUTION)
        model = corrected(checked.found, data, ridge * shortfall * shortfall)
        # Check with new samples, since the correction was fitted to the old ones.
        again = check_fit(model, data, work, threads, split, attempt)
        run = _with_round(run, checked, again, split[1] if split else data)
        if run.rounds[-1].kept:
            checked = again
        else:
            ridge *= 16  # the correction gave mass to states that the samples did not cover
    summary = data.summary(checked.found.reference.modes.means)
    return replace(run, _check=checked.check, _data=summary)


def _work_of(run: Run) -> float:
    """Return the training time that sizes the check, doubled if the modes are separate."""
    if run.rounds:
        is_separate = run.rounds[last_kept(run.rounds)].autocorrelation > 2 * SLOW
        return sum(each.work for each in run.rounds) * (2 if is_separate else 1)
    steps = run.updates * run.settings.batch_size * (run.sampler.gibbs_steps + 1)
    return steps * seconds_per_step(*run.model.weights.shape)


def _with_round(run: Run, old: Checked, new: Checked, scoring_rows: Dataset) -> Run:
    """Return the run with a round for the correction, and with its model if that is kept."""
    planned = replace(run.rounds[last_kept(run.rounds)], move="balance", updates=0, favoured=True)
    before, result = (scored(planned, each.found, scoring_rows) for each in (old, new))
    kept = beats(result, before, scoring_rows.observations)
    result = replace(result, corrected=0.0, skewed=new.check.is_unbalanced, work=0.0, kept=kept)
    run = replace(run, rounds=(*run.rounds, result), model=new.found.model if kept else run.model)
    if not (run.validation and is_judged(run.rounds, len(run.rounds) - 1)):
        return run
    score = Score.of(run.updates, result.score, new.found.log_z)
    return replace(run, validation=(*run.validation, score))
