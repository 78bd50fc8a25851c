"""A run in progress: its engine, its schedule of rates and its snapshots."""

import math
import platform
import time
from bisect import bisect_right
from typing import Any

import h5py
import numba
import numpy as np

from . import __version__
from .data import Dataset
from .engine import Engine
from .kernels.randomness import Stream, normals, stream_key
from .model import RBM, Doubles
from .run import Run, Settings, Snapshot
from .samplers import AnySampler


def initial_model(visible: int, hidden: int, weight_scale: float, seed: int) -> RBM:
    weights = normals(stream_key(seed, Stream.WEIGHTS), visible * hidden) * np.float32(weight_scale)
    biases = np.zeros(visible, np.float32), np.zeros(hidden, np.float32)
    return RBM(weights.reshape(visible, hidden), *biases)


class Trainer:
    """Follows the schedule of rates and snapshots, from the start or from a saved run."""

    def __init__(
        self,
        data: Dataset,
        sampler: AnySampler,
        settings: Settings,
        threads: int,
        saved: Run | None,
    ) -> None:
        self.data, self.sampler, self.settings = data, sampler, settings
        size, seed = settings.batch_size, settings.seed
        if saved:
            model = saved.model
        else:
            model = initial_model(data.units, settings.hidden, settings.weight_scale, seed)
        self.engine = Engine(model, sampler, size, seed, data, size, settings.centred, threads)
        self.metadata: dict[str, Any] = {}
        self.seconds = saved.seconds if saved else 0.0
        self.snapshots = list(saved.snapshots) if saved else []
        self.snapshot_rejection = self.engine.sampling.tally.rejection.copy()
        if saved:
            self.engine.restore(saved._state, saved.updates)
            self.snapshot_rejection = saved._state["snapshot_rejection"]
        elif 0 in settings.snapshots:
            self._take_snapshot()
        if self.engine.updates < settings.updates:
            self.engine.compile()  # so that it is neither timed nor deaf to Ctrl-C

    def advance(self, goal: int) -> int:
        """Train for a moment, at most up to `goal`. Returns the updates made so far."""
        done, planned = self.engine.updates, self.settings.snapshots
        taken = bisect_right(planned, done)
        snapshot = planned[taken] if taken < len(planned) else math.inf
        stop = self.engine.next_stop(int(min(goal, snapshot)))
        started = time.process_time()
        self.engine.learn(self.data, self._rates(done, stop))
        self.seconds += time.process_time() - started
        if stop == snapshot:
            self._take_snapshot()
        return stop

    def run(self) -> Run:
        modules = {module.__name__: module.__version__ for module in (np, numba, h5py)}
        return Run(
            model=self.engine.model,
            sampler=self.sampler,
            settings=self.settings,
            updates=self.engine.updates,
            seconds=self.seconds,
            data_digest=self.data.digest,
            versions={"tempered-rbm": __version__, "python": platform.python_version(), **modules},
            metadata=self.metadata,
            snapshots=tuple(self.snapshots),
            _state=self.engine.state() | {"snapshot_rejection": self.snapshot_rejection},
        )

    def _rates(self, start: int, stop: int) -> Doubles:
        first, last = self.settings.learning_rate, self.settings.final_learning_rate
        return first + (last - first) * (np.arange(start, stop) / self.settings.updates)

    def _take_snapshot(self) -> None:
        tally, update = self.engine.sampling.tally, self.engine.updates
        stretch = update - (self.snapshots[-1].update if self.snapshots else 0)
        sweeps = stretch * self.sampler.steps * self.settings.batch_size
        self.snapshots.append(
            Snapshot(
                update=update,
                model=self.engine.model,
                seconds=self.seconds,
                energies=tally.energies.copy(),
                rings=tally.rings.copy(),
                betas=self.engine.sampling.ladders.betas.copy(),
                round_trips=int(tally.round_trips[0]),
                rejection_rates=(tally.rejection - self.snapshot_rejection) / (sweeps or np.nan),
            )
        )
        self.snapshot_rejection = tally.rejection.copy()
