"""The samplers' settings. A sampler holds no state, so one can serve any number of runs."""

import hashlib
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from itertools import pairwise
from typing import Any, ClassVar

from . import checks, ladders
from .kernels.pairings import RULES

MAX_CHAINS = 1000
MAX_STEPS = 1_000_000
REFERENCES = "uniform", "base_rate", "matched"
RECOMMENDED = "recommended"
CUSTOM = "custom:"  # how a run file's name for a user's own pairing rule starts


@dataclass(frozen=True)
class Sampler:
    name: ClassVar[str]

    def _set(self, **values: Any) -> None:
        for name, value in values.items():
            object.__setattr__(self, name, value)


@dataclass(frozen=True)
class Gibbs(Sampler):
    steps: int = 10

    def __post_init__(self) -> None:
        self._set(steps=checks.whole("steps", self.steps, 1, MAX_STEPS))


class CD(Gibbs):
    """Contrastive divergence: `steps` Gibbs steps from each training row."""

    name = "cd"


class PCD(Gibbs):
    """Persistent contrastive divergence: `steps` Gibbs steps on chains that are never reset."""

    name = "pcd"


@dataclass(frozen=True)
class Exact(Sampler):
    """Independent samples by enumeration, for up to 16 hidden units: what no chain can beat."""

    name = "exact"
    steps: ClassVar[int] = 1


@dataclass(frozen=True)
class Tempered(Sampler):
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
            self._set(ladder=_numbers("ladder", self.ladder))
        ladders.betas(self.ladder, self.chains)
        if callable(self.pairing):
            if not inspect.isgeneratorfunction(self.pairing):
                raise ValueError("a pairing rule must be a function that yields pairs of chains")
        elif not str(self.pairing).startswith(CUSTOM):
            checks.one_of("pairing", self.pairing, RULES)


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
    reference : the distribution at β = 0: "uniform", "base_rate" (the data's unit means), or
        "matched" (those and the hidden units' running means).
    adaptive : move the inner temperatures towards equal rejection rates.
    weighted : let the hotter chains enter the gradient too, with weights that keep it unbiased.

    Examples
    --------
    >>> PT(3, ladder=[1, 0.4, 0]).ladder
    (1.0, 0.4, 0.0)
    """

    name = "pt"


@dataclass(frozen=True)
class PTEE(Tempered):
    """Parallel tempering with equi-energy moves: chains swap inside rings of similar energy.

    It takes the parameters of `PT`, and these.

    Parameters
    ----------
    rings : the number of rings. With one, this is PT.
    top_ring : "alone" gives the highest energy a ring of its own; "equal" does not.
    spacing : the gaps between levels are "even", or "log": each twice the one below.
    levels : the fixed, rising energies at which rings 1, 2, … start, one fewer than `rings`. By
        default the levels follow each sweep's lowest and highest energy.
    """

    name = "ptee"
    rings: int = 5
    _: KW_ONLY
    pairing: str | Callable[..., Any] = "ring_neighbours"
    top_ring: str = "alone"
    spacing: str = "even"
    levels: Sequence[float] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set(rings=checks.whole("rings", self.rings, 1, MAX_CHAINS))
        checks.one_of("top_ring", self.top_ring, ("alone", "equal"))
        checks.one_of("spacing", self.spacing, ("even", "log"))
        if self.levels is not None:
            levels = _numbers("levels", self.levels)
            if len(levels) != self.rings - 1 or any(a >= b for a, b in pairwise(levels)):
                raise ValueError(f"rings={self.rings} needs {self.rings - 1} rising levels")
            self._set(levels=levels)


SAMPLERS: dict[str, type[Sampler]] = {kind.name: kind for kind in (CD, PCD, PT, PTEE, Exact)}

AnySampler = Gibbs | Tempered | Exact


def checked(sampler: Any) -> AnySampler:
    if not isinstance(sampler, Gibbs | Tempered | Exact):
        raise ValueError(f"sampler must be such as PCD(10) or PTEE(10, 5), not {sampler!r}")
    return sampler


def resolved(sampler: Any, centred: bool | None = None) -> tuple[AnySampler, bool]:
    """The sampler that an object or a name stands for, and whether to centre the gradient.

    A name is a sampler with its defaults, or the preset "recommended". Only that centres, unless
    `centred` says otherwise.
    """
    preset = False
    if isinstance(sampler, str):
        preset = checks.one_of("sampler", sampler, [*SAMPLERS, RECOMMENDED]) == RECOMMENDED
        winner = PT(reference="base_rate", adaptive=True, weighted=True)  # see docs/beyond.md
        sampler = winner if preset else SAMPLERS[sampler]()
    return checked(sampler), preset if centred is None else checks.flag("centred", centred)


def describe(sampler: Sampler) -> dict[str, Any]:
    """The sampler's name and options, as plain values."""
    options = {field.name: getattr(sampler, field.name) for field in fields(sampler)}
    if callable(options.get("pairing")):
        options["pairing"] = fingerprint(options["pairing"])
    return {"name": sampler.name, **options}


def fingerprint(rule: Callable[..., Any]) -> str:
    """A name for a user's rule that changes with its code and with the constants it reads."""
    try:
        code = inspect.getsource(rule)
    except OSError:  # typed at a prompt
        code = rule.__code__.co_code.hex() + repr(rule.__code__.co_consts)
    scope = inspect.getclosurevars(rule)
    constants = {
        name: value.tolist() if hasattr(value, "tolist") else value
        for name, value in {**scope.globals, **scope.nonlocals}.items()
        if not callable(value) and not inspect.ismodule(value)
    }
    digest = hashlib.sha256(f"{code}{sorted(constants.items())}".encode()).hexdigest()
    return f"{CUSTOM}{rule.__name__}:{digest[:16]}"


def _numbers(name: str, values: Any) -> tuple[float, ...]:
    if not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a list of numbers, not {values!r}")
    return tuple(checks.finite(f"each entry of {name}", value) for value in values)
