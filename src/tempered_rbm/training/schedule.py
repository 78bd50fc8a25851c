"""A run in progress: its learning rates and its snapshots."""

import math
import platform
import time
from bisect import bisect_right

import h5py
import numba
import numpy as np

from .. import __version__
from ..annealing.annealer import seconds_per_step
from ..annealing.validation import measured
from ..data.dataset import Dataset
from ..engine.loop import Loop
from ..engine.optimisers import Method
from ..model import RBM
from ..runs.options import Settings
from ..runs.run import Run, Score, Snapshot, best_of, settling_start, sweeps_per_update
from ..samplers import Sampler, describe
from .settling import MeanModel, rates
from .start import first_model

_SCORES = 10  # evenly spaced validations; not at snapshots, which must not change the model
_SCORING = 0.1  # the time for all those validations, as a share of the training time


def continues(run: Run, sampler: Sampler) -> bool:
    """Return whether a new run with this sampler takes over that run's chains and settings."""
    return describe(run.sampler) == describe(sampler)


def method(settings: Settings) -> Method:
    return Method(*(getattr(settings, name) for name in Method._fields))


class Schedule:
    """Follows the schedule of rates and snapshots, from the start or from a saved run."""

    def __init__(
        self,
        data: Dataset,
        sampler: Sampler,
        settings: Settings,
        threads: int,
        saved: Run | None,
        init: RBM | Run | None = None,
        held_out: Dataset | None = None,
    ) -> None:
        self.data, self.sampler, self.settings = data, sampler, settings
        self._held_out, self._threads = held_out, threads
        size, seed = settings.batch_size, settings.seed
        if saved and saved._data and saved._data.clusters and saved._data.rows == data.rows:
            data.clusters = saved._data.clusters
        if saved:
            model = saved._latest or saved.model
        elif init:
            model = init.model if isinstance(init, Run) else init
        else:
            model = first_model(data, settings.hidden, settings.weight_scale, seed, settings.start)
        self.loop = Loop(
            model,
            sampler,
            size,
            seed,
            data,
            size,
            settings.centred,
            threads,
            method=method(settings),
        )
        if (
            not saved
            and isinstance(init, Run)
            and continues(init, sampler)
            and init.settings.batch_size == size
        ):
            self.loop.take_over(init._state)
        due = {settings.updates * i // _SCORES for i in range(1, _SCORES + 1)}
        start, end = settling_start(settings), settings.updates
        due = {update for update in due if update < start} | {start, end}
        self._scored_at = sorted(due) if held_out else []
        self._mean = MeanModel(start, end, saved._state if saved else None)
        self.scores = list(saved.validation) if saved else []
        self._best = saved.model if saved and saved.validation else None
        self.seconds = saved.seconds if saved else 0.0
        self.snapshots = list(saved.snapshots) if saved else []
        self.snapshot_rejection = self.loop.sampler.records()["rejection"].copy()
        if saved:
            self.loop.restore(saved._state, saved.updates)
            self.snapshot_rejection = saved._state["snapshot_rejection"]
        elif 0 in settings.snapshots:
            self._take_snapshot()
        if init and not saved:
            self._score()  # so that the given model is kept if training only makes it worse
        if not self.finished:
            self.loop.compile()  # now, so that compiling is not timed and Ctrl-C can stop it

    @property
    def updates(self) -> int:
        return self.loop.updates

    @property
    def finished(self) -> bool:
        return self.updates == self.settings.updates

    @property
    def share_done(self) -> float:
        return self.updates / max(1, self.settings.updates)

    @property
    def note(self) -> str:
        return f"validation {self.scores[-1].log_likelihood:.2f}" if self.scores else ""

    def advance(self, goal: float) -> None:
        """Train for a moment, at most up to update `goal`."""
        done, planned = self.loop.updates, self.settings.snapshots
        taken = bisect_right(planned, done)
        snapshot = planned[taken] if taken < len(planned) else math.inf
        score = next((update for update in self._scored_at if update > done), math.inf)
        stop = self.loop.next_stop(
            int(min(goal, self.settings.updates, snapshot, score, self._mean.next_stop(done)))
        )
        started = time.process_time()
        self.loop.learn(
            self.data, rates(self.settings, np.arange(done, stop) / self.settings.updates)
        )
        self._mean.follow(self.loop)
        self.seconds += time.process_time() - started
        if stop == snapshot:
            self._take_snapshot()
        if stop == score:
            self._score()
        if stop == settling_start(self.settings) < self.settings.updates and self._best:
            self.loop.go_back_to(self._best)  # settling starts from the best model so far

    def run(self) -> Run:
        state = self.loop.saved() | self._mean.saved()
        modules = {module.__name__: module.__version__ for module in (np, numba, h5py)}
        return Run(
            model=self._best or self.loop.model,
            sampler=self.sampler,
            settings=self.settings,
            updates=self.loop.updates,
            seconds=self.seconds,
            data_digest=self.data.digest,
            versions={"tempered-rbm": __version__, "python": platform.python_version(), **modules},
            metadata={},
            snapshots=tuple(self.snapshots),
            _state=state | {"snapshot_rejection": self.snapshot_rejection},
            _data=self.data.summary(),
            validation=tuple(self.scores),
            _latest=self.loop.model if self._best else None,
        )

    def _score(self) -> None:
        if self._held_out:
            model, settings = self.loop.model, self.settings
            steps = settings.updates * settings.batch_size * (self.sampler.gibbs_steps + 1)
            seconds = _SCORING * steps / _SCORES * seconds_per_step(*model.weights.shape)
            found = measured(model, self.data, seconds, self._threads)
            score = float(self._held_out.scores(found.log_likelihoods).mean())
            self.scores.append(Score.of(self.updates, score, found.log_z))
            if best_of(self.scores, self.settings) is self.scores[-1]:
                self._best = model

    def _take_snapshot(self) -> None:
        records, update = self.loop.sampler.records(), self.loop.updates
        stretch = update - (self.snapshots[-1].update if self.snapshots else 0)
        sweeps = stretch * sweeps_per_update(self.sampler, self.settings)
        self.snapshots.append(
            Snapshot(
                update=update,
                model=self.loop.model,
                seconds=self.seconds,
                energies=records["energies"].copy(),
                rings=records["rings"].copy(),
                betas=records["betas"].copy(),
                round_trips=int(records["round_trips"][0]),
                rejection_rates=(records["rejection"] - self.snapshot_rejection)
                / (sweeps or np.nan),
            )
        )
        self.snapshot_rejection = records["rejection"].copy()
