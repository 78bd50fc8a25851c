"""Runs a researcher's own `Sampler` in the compiled loop, one update at a time."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import checks, visible
from ..kernels import layout
from ..kernels.compiler import implements
from ..kernels.gibbs import draw_hidden
from ..kernels.layout import Chains, Floats, Negatives, Network
from ..kernels.randomness import Key, Stream
from ..kernels.team import Worker
from .contract import Sampler, State
from .identity import Recorded, is_own
from .state import SamplerState, Setup, sampler_step

# These prefixes keep the user's names apart from ours in a run's state.
_STATE = "own/"
_STATISTICS = "statistics/"  # each is its sum over the updates, and the number of those updates


def new_state(sampler: Any, setup: Setup) -> SamplerState:
    """Start any sampler, built in or not."""
    if isinstance(sampler, Recorded):
        raise ValueError(f"a run file only names the sampler {sampler.name}; pass the object")
    return OwnState(sampler, setup) if is_own(sampler) else sampler.new_state(setup)


def statistics_in(state: State) -> dict[str, float]:
    """The mean of each statistic that a sampler reported, from a run's saved state."""
    totals = sorted(_under_prefix(_STATISTICS, state).items())
    return {name: float(total / count) for name, (total, count) in totals}


class Given(NamedTuple):
    """Chains whose visible states Python has filled in."""

    chains: Chains
    negatives: Negatives


@implements(sampler_step, Given)
def _step(
    arrays: Given, worker: Worker, network: Network, _: Floats, update: int, key: Key
) -> None:
    draw_hidden(worker, network, arrays.chains, network.hidden, key)


class OwnState(SamplerState):
    """Calls the sampler's `step` before each update, and checks what it returns."""

    interval = 1

    def __init__(self, sampler: Sampler, setup: Setup) -> None:
        super().__init__(setup, steps=1)
        self.arrays = Given(self.chains, self.negatives)
        self._sampler, self._seed = sampler, setup.seed
        self._totals: State = {}
        self._shape = setup.count, self.network.visible.units
        rng = np.random.default_rng([setup.seed, Stream.START])
        with self._naming_errors("start", 0):
            self._state = _checked(sampler.start(layout.model_of(self.network), setup.count, rng))
        self._widths = tuple(self.network.visible.widths.tolist())
        first = visible.draw(np.full(self._shape, 0.5), rng.random(self._shape), self._widths)
        self.chains.visible[:] = layout.pack(first).T

    def before(self, update: int, batch: layout.States | None) -> None:
        rows = self.samples() if batch is None else layout.unpack(batch, self._shape[1])
        model = layout.model_of(self.network)
        rng = np.random.default_rng([self._seed, Stream.TRAIN, update])
        if update == 0:  # a run that takes over another's chains keeps statistics of its own
            self._totals.clear()
        with self._naming_errors("step", update):
            result = self._sampler.step(model, self._state, rows.astype(np.float64), rng)
            if not isinstance(result, tuple | list) or len(result) not in (2, 3):
                raise ValueError(
                    "it must return the state and the negative rows, and may add its statistics"
                )
            self._state = _checked(result[0])
            self.chains.visible[:] = layout.pack(self._checked_rows(result[1])).T
            if len(result) == 3:
                self._record(result[2])

    def saved(self) -> State:
        own = {_STATE + name: array.copy() for name, array in self._state.items()}
        totals = {_STATISTICS + name: total.copy() for name, total in self._totals.items()}
        return super().saved() | own | totals

    def restore(self, saved: State) -> None:
        super().restore(saved)
        self._state = _checked(_under_prefix(_STATE, saved))
        self._totals = _checked(_under_prefix(_STATISTICS, saved))

    def _record(self, statistics: Any) -> None:
        for name, value in _checked(statistics, "statistics").items():
            if value.ndim or value.dtype.kind == "c":
                raise ValueError(f"its statistics[{name!r}] must be one real number, not {value}")
            if not np.isnan(value):
                self._totals[name] = self._totals.get(name, 0) + np.array([float(value), 1])

    def _checked_rows(self, returned: Any) -> NDArray[Any]:
        rows = np.asarray(returned)
        if rows.shape != self._shape:
            raise ValueError(
                f"its negative rows have shape {rows.shape}, not (count, visible) = {self._shape}"
            )
        if len(others := rows[(rows != 0) & (rows != 1)]):
            raise ValueError(f"its negative rows must hold only 0 and 1, not {others[0]}")
        if len(self._widths) < rows.shape[1]:
            checks.whole_groups("its negative rows", rows, self._widths)
        return rows

    @contextmanager
    def _naming_errors(self, method: str, update: int) -> Iterator[None]:
        """Say in any error which sampler and method it came from."""
        try:
            yield
        except Exception as error:
            raise ValueError(
                f"the sampler {type(self._sampler).__name__} failed in {method}, at update "
                f"{update:,}: {type(error).__name__}: {error}"
            ) from error


def _under_prefix(prefix: str, state: State) -> State:
    """The arrays whose names have this prefix, by the rest of their names."""
    return {name.removeprefix(prefix): state[name] for name in state if name.startswith(prefix)}


def _checked(given: Any, what: str = "state") -> State:
    """Return checked copies of the arrays, sorted by name and in C order, as a checkpoint would."""
    if not isinstance(given, Mapping):
        values = "arrays" if what == "state" else "numbers"
        raise ValueError(f"its {what} must be a dictionary of {values}, not {type(given).__name__}")
    arrays = {name: np.array(value, order="C") for name, value in given.items()}
    for name, array in arrays.items():
        if not isinstance(name, str) or name in ("", ".") or "/" in name or "\0" in name:
            raise ValueError(f"the keys of its {what} must be names without a /, unlike {name!r}")
        if array.dtype.kind not in "biufc":
            raise ValueError(
                f"its {what}[{name!r}] must be a number or an array of numbers, not {array.dtype}"
            )
    return dict(sorted(arrays.items()))
