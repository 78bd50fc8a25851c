"""A run of the preset "auto" in progress: it trains a round, measures it, and keeps the best."""

import math
import time
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..annealing.validation import (
    Measured,
    cautious_score,
    is_skewed,
    measured,
    reweighed,
    row_scores,
)
from ..data import Dataset
from ..gaps import QUICK, free_energies
from ..kernels import portable
from ..kernels.randomness import Stream, stream_key
from ..model import RBM
from ..runs.options import Settings
from ..runs.rounds import Round, end_of, last_kept
from ..runs.run import Run, Score
from ..samplers import Sampler
from . import auto, start
from .schedule import Schedule
from .settings import Plan

_MEASURING = 0.1, 0.003  # of the round's training and of the budget, for one annealing
_ROWS_WITH_GAPS = 2000  # are enough to see overfitting, and each takes an annealing
_NO_LOSS = 0.1  # nats a row that a last round may lose to noise
_NO_GAIN = 0.002  # over independent units, such as that of a model whose weights have died
_EVIDENCE = 4.0  # nats over all held-out rows, which chance gives once in exp(4) times at most
_SETTLING = 0.3
_CURRENT = "round/"  # in a run's state, for the round that is under way


class Rounds:
    """It has the interface of a `Schedule`, and runs one for each round."""

    def __init__(self, plan: Plan, threads: int, saved: Run | None, init: RBM | Run | None) -> None:
        self._plan, self._threads = plan, threads
        self._planner = auto.Planner(
            plan.data,
            _first_settings(plan, saved),
            plan.sampler,
            plan.fixed,
            bool(plan.held_out),
            bool(plan.all_rows),
        )
        self._budget = auto.budget(plan.data, plan.settings.effort)
        self._schedule: Schedule | None = None
        if saved:
            self._resume(saved)
            return
        self._begin()
        if init:
            model = init.model if isinstance(init, Run) else init
            self._open(replace(self._planner.first(), move="init", updates=0), model)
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
        return f"round {len(rounds) - 1}, {best.hidden} hidden units, held out {best.score:.2f}"

    @property
    def share_done(self) -> float:
        """Of the budget, which may not all be spent."""
        settings, rounds = self._plan.settings, self._run.rounds
        if "updates" in self._plan.fixed or not self._schedule:
            return self.updates / settings.updates if self._schedule else 1.0
        current = self._planner.training_seconds(
            replace(rounds[-1], updates=self._schedule.updates)
        )
        work = current + sum(each.work for each in rounds)
        return min(0.99, work / self._budget)

    def advance(self, goal: float) -> None:
        """Train for a moment, at most up to update `goal`."""
        assert self._schedule
        self._schedule.advance(goal - self._run.updates)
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

    def _begin(self) -> None:
        """Independent units are the first candidate, and cost nothing to fit to all the rows."""
        plan, first = self._plan, self._planner.first()
        hidden = first.hidden if "hidden" in plan.fixed else 1
        planned = replace(first, move="independent", hidden=hidden, updates=0, ladder=False)
        model = start.independent(plan.all_rows or plan.data, hidden, plan.settings.seed)
        score = float(self._independent.mean())
        rounds = (replace(planned, measured=True, score=score, kept=True),)
        run = self._schedule_for(planned, (), model).run()
        self._run = replace(
            run,
            settings=self._settings_of(run, rounds, bool(plan.all_rows)),
            validation=(Score(0, score, score, score),) if plan.held_out else (),
            rounds=rounds,
            _fixed=tuple(sorted(plan.fixed)),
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
            if not (planned := self._planner.after(self._run.rounds, self._useful_clusters())):
                self._schedule = None
                return
            self._open(planned, self._first_model(planned))

    def _open(self, planned: Round, model: RBM) -> None:
        self._schedule = self._schedule_for(planned, self._run.rounds, model)
        if planned.move not in ("first", "first_ladder"):
            self._warm_up(self._schedule, model)
        rounds, settings = (*self._run.rounds, planned), self._run.settings
        if "updates" not in self._plan.fixed:
            settings = replace(settings, updates=end_of(rounds, len(rounds)))
        self._run = replace(self._run, rounds=rounds, settings=settings)

    def _warm_up(self, schedule: Schedule, model: RBM) -> None:
        """Centre on the model's own hidden means, and spread unaided chains over its modes."""
        state, layer = schedule.loop.saved(), schedule.loop.network.hidden
        means = portable.sigmoid(portable.mean_fields(layer, schedule.data.some_rows()[:1000]))
        state["hidden_means"] = portable.sums(means.T) / len(means)
        modes = self._run._data.modes if self._run._data else None
        if modes is not None and schedule.sampler is auto.UNAIDED:
            chains, known = state["hidden"], min(modes.shape[1], model.hidden)
            chains[:, :known] = (
                modes[np.arange(len(chains)) * len(modes) // len(chains), :known] > 0.5
            )
        schedule.loop.restore(state, 0)

    def _close(self, schedule: Schedule) -> None:
        started, run = time.process_time(), schedule.run()
        *done, planned = self._run.rounds
        data = schedule.data
        training = min(self._planner.training_seconds(planned), self._budget / 10)
        seconds = _MEASURING[0] * training + _MEASURING[1] * self._budget
        raw = measured(run.model, data, seconds, self._threads, brief=not planned.ladder)
        found = reweighed(raw, data, seconds, self._threads)
        judges = self._plan.held_out or self._plan.data
        scores = row_scores(found.model, found.log_z, judges)
        before = scores if found.model is raw.model else row_scores(raw.model, raw.log_z, judges)
        result = replace(
            planned,
            measured=True,
            score=float(scores.mean()),
            error=found.log_z.standard_error,
            gap=self._gain(found, data) - self._gain(found, judges),
            memory=found.reference.memory,
            skewed=is_skewed(found, data),
            corrected=float((scores - before).mean()),
            modes=int(found.reference.modes.of_data.sum()),
        )
        work = self._planner.training_seconds(result) + found.work
        kept = self._is_better([*done, result], found, scores, seconds)
        rounds = (*done, replace(result, work=work, kept=bool(kept)))
        run = replace(run, seconds=run.seconds + time.process_time() - started)
        self._run = replace(self._with_history_of(run), rounds=rounds)
        if self._plan.held_out and planned.move != "all_rows":
            score = Score.of(self._run.updates, result.score, found.log_z)
            self._run = replace(self._run, validation=(*self._run.validation, score))
        if kept:
            self._keep(run, found, data)

    def _keep(self, run: Run, found: Measured, data: Dataset) -> None:
        whole = self._run
        summary = data.summary(found.reference.modes.means)
        settings = self._settings_of(run, whole.rounds, data is self._plan.all_rows)
        self._run = replace(
            whole, model=found.model, sampler=run.sampler, settings=settings, _state=run._state
        )
        self._run = replace(self._run, _data=summary)

    def _with_history_of(self, current: Run) -> Run:
        """The run so far, with the updates, the time and the snapshots of its current round."""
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

    def _settings_of(self, kept: Run, rounds: tuple[Round, ...], on_all_rows: bool) -> Settings:
        """Those of the model's own round, but for what belongs to the whole run."""
        whole = self._plan.settings
        return replace(
            kept.settings,
            updates=whole.updates if "updates" in self._plan.fixed else end_of(rounds, len(rounds)),
            seed=whole.seed,
            settling=whole.settling,
            snapshots=whole.snapshots,
            held_out=0 if on_all_rows else whole.held_out,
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
        settles = planned.move == "settle" and "settling" not in plan.fixed
        settling = _SETTLING if settles else plan.settings.settling
        settings = replace(
            plan.settings,
            hidden=planned.hidden,
            updates=planned.updates,
            learning_rate=planned.learning_rate,
            weight_decay=planned.weight_decay,
            l1=planned.l1,
            settling=settling,
            seed=self._seed(len(done)),
            snapshots=tuple(at for at in due if at <= planned.updates),
        )
        sampler: Sampler = (
            plan.sampler if planned.ladder or "sampler" in plan.fixed else auto.UNAIDED
        )
        return Schedule(data, sampler, settings, self._threads, saved, model)

    def _seed(self, number: int) -> int:
        return (int(stream_key(self._plan.settings.seed, Stream.ROUNDS)) + number) % 2**64

    def _first_model(self, planned: Round) -> RBM:
        data, settings, seed = (
            self._plan.data,
            self._plan.settings,
            self._seed(len(self._run.rounds)),
        )
        if planned.move == "clusters":
            return start.unit_a_cluster(data, planned.hidden, settings.weight_scale, seed)
        if last_kept(self._run.rounds) and planned.move not in ("first_ladder", "afresh"):
            return start.grown(self._run.model, data, planned.hidden, settings.weight_scale, seed)
        return start.first_model(data, planned.hidden, settings.weight_scale, seed, settings.start)

    def _useful_clusters(self) -> int:
        """The number of the data's clusters, if their mixture beats the run's model."""
        rounds, plan = self._run.rounds, self._plan
        if not plan.held_out or plan.settings.init:
            return 0
        beats = self._mixture_score > rounds[last_kept(rounds)].score
        beats = beats or (not last_kept(rounds) and self._has_clusters)
        return len(plan.data.clusters.shares) if beats else 0

    def _is_better(
        self, rounds: list[Round], found: Measured, scores: np.ndarray, seconds: float
    ) -> bool:
        """Whether the last of these rounds, with its scores of the rows, gives the run's model."""
        result, best = rounds[-1], rounds[last_kept(rounds)]
        if result.move == "all_rows":
            return best.move != "independent" and self._is_no_worse(found, seconds)
        if result.move == "clusters" and best.move == "independent" and self._has_clusters:
            return True
        if not self._beats_independent(scores - result.error):
            return False
        if result.move == "grow" and best.move != "independent":
            return auto.paid(rounds, len(rounds) - 1)  # it makes all that follows slower
        doubt = 0.0  # the rounds that end a run are better than a few held-out rows can tell
        if result.move in ("afresh", "settle") and self._plan.held_out:
            model = self._run.model
            energies = self._plan.held_out.scores(lambda rows: free_energies(model, rows, 0, QUICK))
            gains = scores + energies
            doubt = gains.std() / math.sqrt(len(gains))
        if result.move == "settle":
            doubt += _NO_LOSS + 2 * result.error
        return bool(result.cautious + doubt > best.cautious)

    def _beats_independent(self, scores: np.ndarray) -> bool:
        """By a likelihood ratio that chance seldom gives, even if it comes from a few rare rows."""
        gains = scores - self._independent
        if not self._plan.held_out:
            return bool(gains.mean() > 0)
        rows = len(np.unique(gains.round(6))) if self._plan.data.copies is not None else len(gains)
        return bool(rows > 1 and (gains.mean() - _NO_GAIN) * rows > _EVIDENCE)

    def _gain(self, found: Measured, data: Dataset) -> float:
        """Over independent units, but for log Z."""
        rows = data.some_rows(gaps=True)[: _ROWS_WITH_GAPS if data.gap_steps else None]
        energies = free_energies(found.model, rows, found.log_z.log_z, QUICK)
        return -float((energies + self._plan.data.independent_scores(rows)).mean())

    def _is_no_worse(self, found: Measured, seconds: float) -> bool:
        data = self._plan.all_rows or self._plan.data
        rows = data.rows_completed_by(self._run.model)
        before = measured(self._run.model, data, seconds, self._threads)
        slack = _NO_LOSS + found.log_z.standard_error
        return cautious_score(found, rows) > cautious_score(before, rows) - slack

    @cached_property
    def _independent(self) -> np.ndarray:
        return (self._plan.held_out or self._plan.data).scores(self._plan.data.independent_scores)

    @cached_property
    def _has_clusters(self) -> bool:
        """By Schwarz's criterion on the training rows, as the held-out ones may lack a rare one."""
        data, rows = self._plan.data, np.unique(self._plan.data.some_rows(), axis=0)
        gain = (data.clusters.log_likelihoods(rows) - data.independent_scores(rows)).sum()
        return bool(gain > data.clusters.means[1:].size * math.log(len(rows)) / 2 > 0)

    @cached_property
    def _mixture_score(self) -> float:
        assert self._plan.held_out
        rows = self._plan.held_out.some_rows(gaps=True)
        return float(self._plan.data.clusters.log_likelihoods(rows).mean())


def _first_settings(plan: Plan, saved: Run | None) -> Settings:
    """A saved run's own settings are those of its best round."""
    if not saved:
        return plan.settings
    first = saved.rounds[1]
    names = "hidden", "learning_rate", "weight_decay", "l1"
    return replace(plan.settings, **{name: getattr(first, name) for name in names})
