"""Samples from a trained model."""

import math
import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks
from ..data.summary import Summary
from ..engine.loop import Loop
from ..kernels.randomness import Stream, stream_key
from ..model import RBM
from ..modes import Components
from ..samplers import PT, Sampler
from ..samplers.identity import checked
from ..samplers.tempering.mixture_path import nearest_components
from .annealer import Units
from .conditional import conditional, independent_parts, with_gaps
from .reference import Reference, fit_reference

LADDERS = 100
_FEWEST_TRIPS = 2  # round trips per ladder, for it to have forgotten its start
_MOST_STUCK = 0.15  # the share of ladders that may stay in their first mode
_POOR_FIT = 0.15  # effective sample size per AIS run, below which the mixture fits poorly
# Times the burn-in, if slow chains start far from the modes. They sink into some clusters sooner
# than into others, and until then the shares are wrong however many round trips are made.
_TO_SETTLE = 4
_GIBBS_BURN_IN = 300  # the Gibbs steps in which modes that are not separate forget their start


class Mixing(NamedTuple):
    """How well the ladders mixed, from the middle of the burn-in to the last row."""

    chains: int
    ladders: int
    round_trips: int
    barrier: float
    stuck: float  # the share of ladders that ended in the mode they began in, beyond chance
    crowded: bool  # the model has more separate modes than the reference holds
    doubt: str  # why the reference may lack a part of the model, if it may
    unaided: bool  # Gibbs steps alone mix within the burn-in, so no round trips are needed

    @property
    def mixed(self) -> bool:
        crossed = self.unaided or self.round_trips >= _FEWEST_TRIPS * self.ladders
        return crossed and self.stuck <= _MOST_STUCK and not self.doubt


def sample_units(
    model: RBM,
    summary: Summary | None,
    sampler: Sampler | str,
    n: int,
    seed: int,
    burn_in: int,
    thin: int,
    threads: int,
    given: ArrayLike | None,
    mixing: dict[str, Any] | None,
    chains: int | None = None,
) -> NDArray[np.uint8]:
    """Return n rows of units. The public `sample` explains the arguments.

    With `given` cells, the others are drawn from the RBM that is conditional on them.
    """
    n, seed, burn_in, thin = _checked(model, n, seed, burn_in, thin)

    def draw(part: RBM, known: Summary | None) -> NDArray[np.uint8]:
        if isinstance(sampler, str) and sampler == "auto":
            rows, found = sample_from_modes(part, known, n, seed, burn_in, thin, chains, threads)
            if mixing is not None:
                mixing.update(mixed=found.mixed, **found._asdict())
            return rows
        loop = Loop(part, checked(sampler), min(n, LADDERS), seed, known, threads=threads)
        loop.move(burn_in)
        return _rows(loop, n, thin)

    if given is None:
        return draw(model, summary)
    row = with_gaps("given", given, model)
    if len(row) > 1:
        raise ValueError(f"given must be one row, not {len(row)}")
    free, rows = np.isnan(row[0]), np.nan_to_num(row).astype(np.uint8).repeat(n, axis=0)
    if free.any():
        rows[:, free] = draw(*conditional(model, summary, row[0])[1:])
    return rows


def sample_from_modes(
    model: RBM,
    summary: Summary | None,
    n: int,
    seed: int,
    burn_in: int,
    thin: int,
    chains: int | None = None,
    threads: int = 1,
) -> tuple[NDArray[np.uint8], Mixing]:
    n, seed, burn_in, thin = _checked(model, n, seed, burn_in, thin)
    reference = fit_reference(model, summary, threads=threads)
    parts = independent_parts(model, summary) if reference.separate else []
    if len(parts) < 2:
        rows, mixing = _checked_draws(model, reference, n, seed, burn_in, thin, chains, threads)
    else:
        rows, mixings = np.empty((n, model.visible), np.uint8), []
        for number, (columns, part, known) in enumerate(parts):
            reference = fit_reference(part, known, threads=threads)
            own_seed = (int(stream_key(seed, Stream.SAMPLE)) + number) % 2**64
            how = n, own_seed, burn_in, thin, chains, threads
            rows[:, columns], mixing = _checked_draws(part, reference, *how)
            mixings.append(mixing)
        mixing = min(mixings, key=lambda each: (each.mixed, each.round_trips))
    if not mixing.mixed:
        cause = mixing.doubt or (
            f"{mixing.ladders} ladders made {mixing.round_trips:,} round trips, and "
            f"{mixing.stuck:.0%} of them stayed in one mode; use a longer burn-in or more chains"
        )
        message = f"the samples may not have the model's shares of its modes: {cause}"
        warnings.warn(message, stacklevel=5)
    return rows, mixing


def _checked_draws(model: RBM, reference: Reference, *how: Any) -> tuple[NDArray[np.uint8], Mixing]:
    """Ladders can mix well among the mixture's modes, and hardly reach what lies outside them."""
    rows, mixing = tempered(model, reference, *how)
    trial = reference.trial
    if reference.separate and trial.effective_sample_size < _POOR_FIT * len(trial.log_weights):
        doubt = "much of the model may lie outside the modes that its ladders lead to"
        mixing = mixing._replace(doubt=mixing.doubt or doubt)
    return rows, mixing


def tempered(
    model: RBM,
    reference: Reference,
    n: int,
    seed: int,
    burn_in: int,
    thin: int,
    chains: int | None,
    threads: int,
) -> tuple[NDArray[np.uint8], Mixing]:
    """Rows from each of the ladders in turn, and how well those mixed."""
    chains = chains or min(max(6, math.isqrt(model.hidden)), 20)
    sampler = PT(chains, reference="mixture", adaptive=True)
    # A mixture that fits poorly would fill the ladders with its few states for thousands of sweeps.
    # So it is then used only if the modes are separate.
    hottest = reference.mixture if reference.close or reference.separate else reference.broad
    if hottest is reference.broad and not reference.mixes:
        burn_in *= _TO_SETTLE
    if isinstance(hottest, Units):
        odds = (each[None].astype(np.float32) for each in hottest)
        hottest = Components(np.ones(1, np.float32), *odds)
    loop = Loop(model, sampler, LADDERS, seed, threads=threads, mixture=hottest)
    ladders: Any = loop.sampler
    loop.move(burn_in // 2)
    since, before, first = loop.updates, loop.saved(), _modes_of(ladders)
    loop.move(burn_in)
    rows = _rows(loop, n, thin)
    last, sweeps = _modes_of(ladders), (loop.updates - since) * LADDERS
    return rows, Mixing(
        chains=chains,
        ladders=LADDERS,
        round_trips=int((ladders.tally.round_trips - before["round_trips"])[0]),
        barrier=float((ladders.tally.rejection - before["rejection"]).sum() / sweeps),
        stuck=max(0.0, float((first == last).mean() - (first[:, None] == last).mean())),
        crowded=reference.crowded,
        doubt=reference.doubt,
        unaided=reference.mixes and not reference.close and burn_in >= _GIBBS_BURN_IN,
    )


def _checked(model: RBM, n: int, seed: int, burn_in: int, thin: int) -> tuple[int, int, int, int]:
    n, seed = checks.whole("n", n), checks.whole("seed", seed, 0, checks.MAX_SEED)
    checks.fits_in_memory("the samples", n * model.visible)
    return n, seed, checks.whole("burn_in", burn_in, 0), checks.whole("thin", thin)


def _rows(loop: Loop, n: int, thin: int) -> NDArray[np.uint8]:
    loop.sampler.freeze()
    rows, count = np.empty((n, loop.network.visible.units), np.uint8), len(loop.sampler.rows)
    for start in range(0, n, count):
        loop.move(loop.updates + thin)
        rows[start : start + count] = loop.sampler.samples()[: n - start]
    return rows


def _modes_of(ladders: Any) -> NDArray[np.int64]:
    """The nearest component to each ladder's coldest state."""
    return nearest_components(ladders.reference.path)[ladders.rows[:, 0]]
