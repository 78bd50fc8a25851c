"""A run of "auto" in progress: it trains and measures each round, and keeps the best."""

import time
from dataclasses import replace
from functools import cache

from ..annealing.reference import SLOW
from ..annealing.validation import Measured, measured
from ..data.dataset import Dataset
from ..kernels import portable
from ..kernels.randomness import Stream, stream_key
from ..model import RBM
from ..runs.options import Settings
from ..runs.rounds import Round, end_of, last_kept
from ..runs.run import Run, Score
from ..training import start
from ..training.schedule import Schedule
from ..training.settings import Plan
from .budget import GIBBS, Budget
from .correction import corrected
from .loop import Loop, beats

_OF_TRAINING, _OF_BUDGET = 0.04, 0.003  # shares of time, for one estimate of log Z
_RIDGES = 0.3, 0.3, 1.0, 1.0  # of successive corrections
_SMALL_GAIN = 0.2  # nats per row; after a smaller change, no further correction is tried
_SOME_ROWS = 500  # enough to see overfitting; few, since each row with gaps needs its own AIS
_ACTIVE = 0.1  # a hidden unit with no weight this large has been switched off
_SETTLING = 0.3  # the share of a last, tempered round over which the models are averaged
_CURRENT = "round/"  # the prefix of the keys in a run's state that belong to the unfinished round


class Rounds:
    """It has the interface of a `Schedule`, and runs one for each round."""

    def __init__(self, plan: Plan, threads: int, saved: Run | None, init: RBM | None) -> None:
        assert plan.recipe
        self._plan, self._recipe, self._threads = plan, plan.recipe, threads
        self._scoring_rows = plan.held_out or plan.data
        self._budget = Budget(plan, plan.recipe)
        self._loop = Loop(plan, plan.recipe, self._budget, cache(self._mixture_score))
        self._schedule: Schedule | None = None
        if saved and saved._recipe:
            self._resume(saved)
            return
        self._run = self._from_earlier_release(saved) if saved else self._independent_run()
        if model := saved.model if saved and last_kept(saved.rounds) else init:
            first = self._loop.first()
            self._open(replace(first, move="init", hidden=model.hidden, updates=0), model)
        self._go_on()

    @property
    def updates(self) -> int:
        return self._run.updates + (self._schedule.updates if self._schedule else 0)

    @property
    def finished(self) -> bool:
        return self._schedule is None

    @property
    def note(self) -> str:
        rounds, best = self._run.rounds, self._run.rounds[last_kept(self._run.rounds)]
        rows = "held out" if self._plan.held_out else "training"
        return f"round {len(rounds) - 1}, {best.hidden} hidden units, {rows} {best.score:.2f}"

    @property
    def share_done(self) -> float:
        """The share of the budget that is spent. A run may end before it reaches 1."""
        if "updates" in self._plan.fixed or not self._schedule:
            return self.updates / self._plan.settings.updates if self._schedule else 1.0
        current = self._schedule.updates * self._budget.seconds_per_update(self._run.rounds[-1])
        return min(0.99, self._budget.spent(self._run.rounds) + current / self._recipe.budget)

    def advance(self, goal: float) -> None:
        """Train for a moment, at most up to update `goal`."""
        assert self._schedule
        try:
            self._schedule.advance(goal - self._run.updates)
        except FloatingPointError:
            if "learning_rate" in self._plan.fixed:
                raise
            # The rate was the loop's own choice, so only this round is lost.
            rounds, self._schedule = self._run.rounds, None
            self._run = replace(self._run, updates=end_of(rounds, len(rounds)))
        self._go_on()

    def run(self) -> Run:
        if not self._schedule:
            return self._run
        current = self._schedule.run()
        return replace(
            self._with_history_of(current),
            _state=self._run._state | {_CURRENT + k: array for k, array in current._state.items()},
            _latest=current.model,
        )

    def _independent_run(self) -> Run:
        """Independent units are the first candidate, and cost nothing to fit to all the rows."""
        plan, first = self._plan, self._loop.first()
        hidden, score = first.hidden if "hidden" in plan.fixed else 1, self._independent_score()
        planned = replace(first, move="independent", hidden=hidden, updates=0)
        model = start.independent(plan.all_rows or plan.data, hidden, plan.settings.seed)
        rounds = (replace(planned, measured=True, score=score, kept=True),)
        run = self._schedule_for(planned, (), model).run()
        return replace(
            run,
            settings=self._settings_of(run, rounds),
            validation=(Score(0, score, score, score),) if plan.held_out else (),
            rounds=rounds,
            _fixed=tuple(sorted(plan.fixed)),
            _recipe=self._recipe,
        )

    def _from_earlier_release(self, saved: Run) -> Run:
        """Return an earlier release's run, with its unfinished round ended where it stopped."""
        first, *done, last = saved.rounds
        last = replace(last, updates=saved.updates - end_of(saved.rounds, len(done)))
        return replace(
            saved,
            settings=self._plan.settings,
            rounds=(replace(first, score=self._independent_score()), *done, last),
            validation=saved.validation if self._plan.held_out else (),
            _state={k: array for k, array in saved._state.items() if not k.startswith(_CURRENT)},
            _latest=None,
            _recipe=self._recipe,
        )

    def _resume(self, saved: Run) -> None:
        done, planned = saved.rounds[:-1], saved.rounds[-1]
        before = end_of(done, len(done))
        kept = {k: array for k, array in saved._state.items() if not k.startswith(_CURRENT)}
        state = {k[len(_CURRENT) :]: a for k, a in saved._state.items() if k not in kept}
        past = tuple(each for each in saved.snapshots if each.update <= before)
        current = replace(
            saved,
            updates=saved.updates - before,
            seconds=0.0,
            snapshots=tuple(
                replace(each, update=each.update - before, seconds=each.seconds - saved.seconds)
                for each in saved.snapshots[len(past) :]
            ),
            validation=(),
            _state=state,
        )
        self._run = replace(saved, updates=before, snapshots=past, _state=kept, _latest=None)
        self._schedule = self._schedule_for(planned, done, saved.model, current)

    def _go_on(self) -> None:
        """Close the round if it has ended, and open the next, until one has updates to make."""
        while not self._schedule or self._schedule.finished:
            if self._schedule:
                self._close(self._schedule)
            if not (planned := self._loop.after(self._run.rounds)):
                self._schedule = None
                self._finish()
                return
            self._open(planned, self._first_model(planned))

    def _first_model(self, planned: Round) -> RBM:
        data, settings, rounds = self._plan.data, self._plan.settings, self._run.rounds
        how = planned.hidden, settings.weight_scale, self._seed(0)
        if planned.move == "clusters":
            return start.one_unit_per_cluster(data, *how)
        if planned.move in ("settle", "all_rows") or any(r.move == "init" for r in rounds):
            return self._run.model
        return start.first_model(data, *how, settings.start)

    def _open(self, planned: Round, model: RBM) -> None:
        self._schedule = self._schedule_for(planned, self._run.rounds, model)
        if model is self._run.model:
            self._warm_up(self._schedule, model)
        rounds, settings = (*self._run.rounds, planned), self._run.settings
        if "updates" not in self._plan.fixed:
            settings = replace(settings, updates=end_of(rounds, len(rounds)))
        self._run = replace(self._run, rounds=rounds, settings=settings)

    def _warm_up(self, schedule: Schedule, model: RBM) -> None:
        """Centre on the model's own hidden means, and spread Gibbs chains over its modes."""
        state, layer = schedule.loop.saved(), schedule.loop.network.hidden
        means = portable.sigmoid(portable.mean_fields(layer, schedule.data.some_rows()[:1000]))
        state["hidden_means"] = portable.sums(means.T) / len(means)
        modes = self._run._data.modes if self._run._data else None
        if modes is not None and schedule.sampler is GIBBS:
            count = len(state["hidden"])
            state["hidden"][:] = modes[[at * len(modes) // count for at in range(count)]] > 0.5
        schedule.loop.restore(state, 0)

    def _close(self, schedule: Schedule) -> None:
        started, run, data = time.process_time(), schedule.run(), schedule.data
        *done, planned = self._run.rounds
        training = planned.updates * self._budget.seconds_per_update(planned)
        seconds = _OF_TRAINING * training + _OF_BUDGET * self._recipe.budget
        found = measured(run.model, data, seconds, self._threads)
        gain = 0.0
        if found.reference.autocorrelation > SLOW and found.lies_in_modes:
            found, gain = self._reweighted(found, data, seconds, planned)
        result = scored(planned, found, self._scoring_rows)
        result = replace(
            result,
            overfit=self._gain(found, data) - self._gain(found, self._scoring_rows),
            corrected=gain,
        )
        training = planned.updates * self._budget.seconds_per_update(result)
        kept = planned.move == "init" or beats(result, done[last_kept(done)], self._loop.n_held_out)
        rounds = (*done, replace(result, work=training + found.work, kept=kept))
        run = replace(run, seconds=run.seconds + time.process_time() - started)
        self._run = replace(self._with_history_of(run), rounds=rounds)
        if self._plan.held_out and planned.move != "all_rows":
            score = Score.of(self._run.updates, result.score, found.log_z)
            self._run = replace(self._run, validation=(*self._run.validation, score))
        if kept:
            self._keep(run, found, data)

    def _reweighted(
        self, found: Measured, data: Dataset, seconds: float, planned: Round
    ) -> tuple[Measured, float]:
        """Correct the modes' weights while the training rows gain. Returns the gain too."""
        rows, planned = (
            Dataset(data.rows_completed_by(found.model)),
            replace(planned, favoured=False),
        )
        latest, work = found, found.work
        first = best = last = scored(planned, found, rows)
        for ridge in _RIDGES:
            # A correction can inflate a mode that the samples missed. The next one undoes that.
            model = corrected(latest, data, ridge)
            latest = measured(model, data, seconds, self._threads)
            before, last, work = last, scored(planned, latest, rows), work + 1.3 * latest.work
            if beats(last, best):
                found, best = latest, last
            if abs(last.score - before.score) < _SMALL_GAIN + last.error + before.error:
                break
        return found._replace(work=work), best.score - first.score

    def _keep(self, run: Run, found: Measured, data: Dataset) -> None:
        self._run = replace(
            self._run,
            model=found.model,
            sampler=run.sampler,
            settings=self._settings_of(run, self._run.rounds),
            _state=run._state,
            _data=data.summary(found.reference.modes.means),
        )

    def _finish(self) -> None:
        """Record that no rows are held out any longer, if the model has learnt from them."""
        best = self._run.rounds[last_kept(self._run.rounds)]
        if self._plan.all_rows and best.move in ("independent", "all_rows"):
            self._run = replace(self._run, settings=replace(self._run.settings, held_out=0))

    def _with_history_of(self, current: Run) -> Run:
        """Return the run so far, with the updates, time and snapshots of its current round."""
        run = self._run
        snapshots = tuple(
            replace(each, update=run.updates + each.update, seconds=run.seconds + each.seconds)
            for each in current.snapshots
        )
        return replace(
            run,
            updates=run.updates + current.updates,
            seconds=run.seconds + current.seconds,
            snapshots=run.snapshots + snapshots,
        )

    def _settings_of(self, kept: Run, rounds: tuple[Round, ...]) -> Settings:
        """Return the kept round's settings, except for those that describe the whole run."""
        whole = self._plan.settings
        return replace(
            kept.settings,
            updates=whole.updates if "updates" in self._plan.fixed else end_of(rounds, len(rounds)),
            seed=whole.seed,
            settling=whole.settling,
            snapshots=whole.snapshots,
        )

    def _schedule_for(
        self, planned: Round, done: tuple[Round, ...], model: RBM, saved: Run | None = None
    ) -> Schedule:
        plan, before = self._plan, end_of(done, len(done))
        data = plan.all_rows if plan.all_rows and planned.move == "all_rows" else plan.data
        if not plan.fixed & {"updates", "snapshots"}:
            due = [planned.updates] if planned.updates or not done else []
        else:
            due = [at - before for at in plan.settings.snapshots if at > before or not done]
        is_last = planned.move in ("settle", "all_rows")
        settles = is_last and planned.ladder and "settling" not in plan.fixed
        settings = replace(
            plan.settings,
            hidden=planned.hidden,
            updates=planned.updates,
            learning_rate=planned.learning_rate,
            weight_decay=planned.weight_decay,
            l1=planned.l1,
            student=planned.student,
            student_scale=planned.student_scale,
            settling=_SETTLING if settles else plan.settings.settling,
            seed=self._seed(is_last),  # trials share a seed, so their comparison is less noisy
            snapshots=tuple(at for at in due if at <= planned.updates),
        )
        return Schedule(data, self._budget.sampler(planned), settings, self._threads, saved, model)

    def _seed(self, number: int) -> int:
        return (int(stream_key(self._plan.settings.seed, Stream.ROUNDS)) + number) % 2**64

    def _gain(self, found: Measured, data: Dataset) -> float:
        """Return the mean gain of some rows over independent units."""
        rows = data.some_rows(gaps=True)[: _SOME_ROWS if data.gap_steps else 4 * _SOME_ROWS]
        gains = found.log_likelihoods(rows) - self._plan.data.independent_scores(rows)
        return float(gains.mean())

    def _independent_score(self) -> float:
        return float(self._scoring_rows.scores(self._plan.data.independent_scores).mean())

    def _mixture_score(self) -> float:
        return float(self._scoring_rows.scores(self._plan.data.clusters.log_likelihoods).mean())


def scored(planned: Round, found: Measured, rows: Dataset) -> Round:
    """Return the round with what was measured of its model, and with its score on these rows."""
    return replace(
        planned,
        measured=True,
        score=float(rows.scores(found.log_likelihoods).mean()),
        error=found.log_z.standard_error,
        autocorrelation=found.reference.autocorrelation,
        active=int((abs(found.model.weights).max(axis=0) > _ACTIVE).sum()),
        modes=int(found.reference.modes.of_data.sum()),
    )
