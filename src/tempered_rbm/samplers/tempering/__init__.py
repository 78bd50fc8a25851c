"""Parallel tempering (Desjardins et al. 2010): its settings, its ladders and its step."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np
from numba.core.errors import NumbaError

from ... import checks
from ...kernels.compiler import implements
from ...kernels.layout import Chains, Doubles, Floats, Integers, Negatives, Network
from ...kernels.randomness import Key, branch
from ...kernels.team import Worker, synchronise
from ..contract import State
from ..identity import CUSTOM, rule_name
from ..registry import RULES
from ..state import MAX_STEPS, Compiled, SamplerState, Setup, adaptation_interval, sampler_step
from . import ladders, rules
from .mixture import Mixture
from .references import BaseRate, Matched, Uniform, local_move
from .swaps import Ladders, Pairing, Tally, exchange, new_tally
from .weighting import choose_negatives

MAX_CHAINS = 1000
REFERENCES: dict[str, Any] = {
    "uniform": Uniform,
    "base_rate": BaseRate,
    "matched": Matched,
    "mixture": Mixture,
}


@dataclass(frozen=True)
class Tempered(Compiled):
    """The settings that PT and PTEE share."""

    size_option = "chains"
    chains: int = 10
    _: KW_ONLY
    ladder: str | Sequence[float] = "even"
    pairing: str | Callable[..., Any] = "neighbours"
    steps: int = 1
    reference: str = "uniform"
    adaptive: bool = False
    weighted: bool = False

    def __post_init__(self) -> None:
        self._set(
            chains=checks.whole("chains", self.chains, 1, MAX_CHAINS),
            steps=checks.whole("steps", self.steps, 1, MAX_STEPS),
            reference=checks.one_of("reference", self.reference, REFERENCES),
            adaptive=checks.flag("adaptive", self.adaptive),
            weighted=checks.flag("weighted", self.weighted),
            pairing=getattr(self.pairing, "py_func", self.pairing),  # undo a user's own njit
        )
        if self.chains < 2:
            raise ValueError("a ladder needs at least 2 chains; for one, use PCD")
        if not isinstance(self.ladder, str):
            self._set(ladder=checks.numbers("ladder", self.ladder))
        ladders.betas(self.ladder, self.chains)
        if callable(self.pairing):
            if not inspect.isgeneratorfunction(self.pairing):
                raise ValueError("a pairing rule must be a function that yields pairs of chains")
        elif not str(self.pairing).startswith(CUSTOM):
            checks.one_of("pairing", self.pairing, RULES)

    @property
    def gibbs_steps(self) -> int:
        return self.chains * self.steps

    def new_state(self, setup: Setup) -> SamplerState:
        return LadderState(self, setup)

    def ring_rule(self) -> tuple[rules.AssignRings, Doubles]:
        """How a sweep's energies are sorted into rings, and the levels for it."""
        return one_ring, np.zeros(0)


class PT(Tempered):
    """Parallel tempering: a Gibbs step in each chain, then a sweep of swaps between neighbours.

    Parameters
    ----------
    chains : the number of temperatures. Chain 0 is at β = 1.
    ladder : "even" (β from 1 to 0), "geometric" (1 to 0.01), "temperature" (1, 1/2, 1/3, …), or
        one β for each chain.
    pairing : "neighbours", "even_odd", "ring_neighbours", "all_pairs", "random_pair", or a
        function that takes a sweep and yields the pairs of chains to be offered a swap.
    steps : rounds of Gibbs step and sweep for each negative sample.
    reference : the distribution at β = 0: "uniform", "base_rate" (the data's unit means),
        "matched" (those and the hidden units' running means), or "mixture" (the model's own modes,
        found from the rows), which is the one that joins separate modes.
    adaptive : move the inner temperatures towards equal rejection rates.
    weighted : let the hotter chains enter the gradient too, with weights that keep it unbiased.

    Examples
    --------
    >>> PT(3, ladder=[1, 0.4, 0]).ladder
    (1.0, 0.4, 0.0)
    """

    name = "pt"


def one_ring(energies: Doubles, levels: Doubles, rings: Integers) -> None:
    """Do nothing, so that every chain stays in ring 0."""


class Tempering(NamedTuple):
    chains: Chains
    negatives: Negatives
    steps: int
    ladders: Ladders
    pairing: Pairing
    tally: Tally


@implements(sampler_step, Tempering)
def _step(
    arrays: Tempering, worker: Worker, network: Network, _: Floats, update: int, key: Key
) -> None:
    chains, negatives, steps, ladders, pairing, tally = arrays
    for step in range(steps):
        step_key, sweep = branch(key, 1 + step), update * steps + step
        local_move(ladders.path, worker, network, chains, step_key)
        exchange(worker, network, chains, ladders, pairing, tally, sweep, branch(step_key, 2))
    if worker.rank == 0:
        choose_negatives(ladders, negatives)
    synchronise(worker)


class LadderState(SamplerState):
    """`count` independent ladders of chains, which adapt whenever the compiled loop pauses."""

    def __init__(self, sampler: Tempered, setup: Setup) -> None:
        size = sampler.chains
        super().__init__(setup, sampler.steps, size, size if sampler.weighted else 1)
        self.reference = REFERENCES[sampler.reference](setup, self.chains)
        energies, last_end = np.zeros(self.rows.shape), np.zeros(self.rows.size, np.int64)
        self.ladders = Ladders(np.zeros(size), self.rows, energies, last_end, self.reference.path)
        self.tally, pairing = new_tally(size), _new_pairing(sampler)
        self.arrays = Tempering(
            self.chains, self.negatives, sampler.steps, self.ladders, pairing, self.tally
        )
        self._set_betas(ladders.betas(sampler.ladder, size))
        self._adaptive, self._adapted_rejection = sampler.adaptive, np.zeros(size - 1)
        if sampler.adaptive or self.reference.learns:
            self.interval = adaptation_interval(setup)

    def kinds(self) -> tuple[type, ...]:
        return Tempering, type(self.ladders.path)

    def after(self, updates: int, hidden_means: Floats | None) -> None:
        rules.raise_fault(self.arrays.pairing.failed[0])
        if self.interval is None or updates % self.interval:
            return
        if self._adaptive:
            sweeps = self.interval * self.arrays.steps * len(self.rows)
            rates = (self.tally.rejection - self._adapted_rejection) / sweeps
            self._adapted_rejection[:] = self.tally.rejection
            self._set_betas(ladders.equalised(self.ladders.betas, rates))
        if hidden_means is not None:
            self.reference.follow(updates, hidden_means)

    def freeze(self) -> None:
        self.interval = None

    def records(self) -> State:
        return {
            "betas": self.ladders.betas,
            "rows": self.rows,
            "last_end": self.ladders.last_end,
            "adapted_rejection": self._adapted_rejection,
            **self.tally._asdict(),
        }

    def saved(self) -> State:
        return super().saved() | self.reference.saved()

    def restore(self, saved: State) -> None:
        super().restore(saved)
        self._set_betas(saved["betas"])
        self.reference.restore(saved)

    def _set_betas(self, betas: Doubles) -> None:
        self.ladders.betas[:] = self.arrays.pairing.betas[:] = betas
        self.chains.betas[self.rows] = betas


def _new_pairing(sampler: Tempered) -> Pairing:
    assign_rings, levels = sampler.ring_rule()
    return Pairing(
        address=_compiled(sampler.pairing, assign_rings).address,
        betas=np.zeros(sampler.chains),
        levels=levels,
        rings=np.zeros(sampler.chains, np.int64),
        uniforms=np.zeros(sampler.chains),
        offers=np.zeros((4 * sampler.chains**2, 2), np.int64),
        failed=np.zeros(1, np.int64),
    )


def _compiled(pairing: Any, assign_rings: rules.AssignRings) -> Any:
    if callable(pairing):
        try:
            return rules.compile_rule(pairing, assign_rings, rule_name(pairing))
        except NumbaError as error:
            raise ValueError(f"Numba cannot compile the rule {pairing.__name__}: {error}") from None
    if pairing not in RULES:
        raise ValueError(f"a run file only names the rule {pairing}; pass its function as pairing")
    return rules.compile_rule(RULES[pairing], assign_rings)
