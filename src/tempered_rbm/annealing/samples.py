"""Samples from a trained model."""

import math
import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks
from ..data import Summary
from ..engine.loop import Loop
from ..kernels import layout, portable
from ..model import RBM
from ..runs.run import Run, model_and_summary
from ..samplers import PT, Sampler
from ..samplers.identity import checked
from ..visible import among
from .imputation import with_gaps
from .reference import fit_reference

_MAX_LADDERS = 100
_FEWEST_TRIPS = 2  # a ladder, for it to have forgotten its start
_MOST_STUCK = 0.15


class Mixing(NamedTuple):
    """How well the ladders mixed, from the middle of the burn-in to the last row."""

    chains: int
    ladders: int
    round_trips: int
    barrier: float
    stuck: float  # the share of ladders that ended in the mode they began in, beyond chance
    crowded: bool  # the model has more separate modes than the reference holds

    @property
    def mixed(self) -> bool:
        crossed = self.round_trips >= _FEWEST_TRIPS * self.ladders
        return crossed and self.stuck <= _MOST_STUCK and not self.crowded


def sample(
    model: RBM | Run,
    sampler: Sampler | str,
    n: int,
    seed: int = 0,
    *,
    burn_in: int = 1000,
    thin: int = 10,
    base: ArrayLike | None = None,
    threads: int = 1,
    given: ArrayLike | None = None,
    mixing: dict[str, Any] | None = None,
) -> NDArray[np.uint8]:
    """Draw (n, visible) rows of 0/1.

    Up to 100 independent chains, or ladders, give one row each in turn.

    Parameters
    ----------
    model : an RBM, or a run, which brings what it has kept of its training data.
    sampler : "auto" tempers towards a mixture of the model's modes, and warns if it has not mixed.
        A sampler of your choice is run as it is, unchecked; CD then samples as PCD does.
    burn_in : the sampler's moves before the first row. A ladder adapts only during these.
    thin : its moves between two rows of one chain.
    base : the training data, for the sampler's reference to be fitted to.
    given : one row of 0 and 1 for the units to hold fixed, with NaN for those to draw.
    mixing : a dictionary, in which "auto" reports `mixed`, `round_trips`, `barrier` and the like.

    Examples
    --------
    >>> sample(RBM([[0.0], [0.0]], [50.0, -50.0], [0.0]), "auto", 2)
    array([[1, 0],
           [1, 0]], dtype=uint8)
    """
    model, summary = model_and_summary(model, base)
    n, seed, burn_in, thin = _checked(model, n, seed, burn_in, thin)
    if given is not None:
        row = with_gaps("given", np.ma.atleast_2d(given), model.visible)
        if len(row) > 1:
            raise ValueError(f"given must be one row, not {len(row)}")
        free, rows = np.isnan(row[0]), np.nan_to_num(row).astype(np.uint8).repeat(n, axis=0)
        if not free.any():
            return rows
        model, summary = _conditional(model, summary, rows[0], free)
    if isinstance(sampler, str) and sampler == "auto":
        drawn, found = sample_from_modes(model, summary, n, seed, burn_in, thin, threads=threads)
        if mixing is not None:
            mixing.update(found._asdict(), mixed=found.mixed)
    else:
        loop = Loop(model, checked(sampler), min(n, _MAX_LADDERS), seed, summary, threads=threads)
        loop.move(burn_in)
        drawn = _rows(loop, n, thin)
    if given is None:
        return drawn
    rows[:, free] = drawn
    return rows


def _conditional(
    model: RBM, summary: Summary | None, row: NDArray[np.uint8], free: NDArray[np.bool_]
) -> tuple[RBM, Summary | None]:
    """Given some visible units, the rest are an RBM with other hidden biases."""
    bias = model.hidden_bias + portable.matmul(row[None].astype(np.float32), model.weights)[0]
    widths = among(model.widths, free)
    if summary:
        clusters = summary.clusters
        clusters = (
            clusters._replace(means=clusters.means[:, free], widths=widths) if clusters else None
        )
        summary = Summary(summary.rows, summary.means[free], clusters, widths=widths)
    return RBM(model.weights[free], model.visible_bias[free], bias, widths), summary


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
    chains = chains or min(max(6, math.isqrt(model.hidden)), 20)
    sampler = PT(chains, reference="mixture", adaptive=True)
    reference = fit_reference(model, summary, threads=threads)
    mixture, crowded = reference.mixture, reference.crowded
    loop = Loop(model, sampler, _MAX_LADDERS, seed, threads=threads, mixture=mixture)
    ladders: Any = loop.sampler
    loop.move(burn_in // 2)
    since, before, first = loop.updates, loop.saved(), _modes_of(ladders)
    loop.move(burn_in)
    rows = _rows(loop, n, thin)
    last, sweeps = _modes_of(ladders), (loop.updates - since) * _MAX_LADDERS
    mixing = Mixing(
        chains=chains,
        ladders=_MAX_LADDERS,
        round_trips=int((ladders.tally.round_trips - before["round_trips"])[0]),
        barrier=float((ladders.tally.rejection - before["rejection"]).sum() / sweeps),
        stuck=max(0.0, float((first == last).mean() - (first[:, None] == last).mean())),
        crowded=crowded,
    )
    if crowded:
        warnings.warn(
            "the samples may not have the model's shares of its modes: it has more separate ones "
            "than the reference can hold; compare with samples from PT and many chains",
            stacklevel=3,
        )
    elif not mixing.mixed:
        warnings.warn(
            f"the samples may not have the model's shares of its modes: {mixing.ladders} ladders "
            f"made {mixing.round_trips:,} round trips, and {mixing.stuck:.0%} of them stayed in "
            "one mode; use a longer burn-in or more chains",
            stacklevel=3,
        )
    return rows, mixing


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
    path = ladders.reference.path
    log_q = path.log_q[: layout.tiles(path.size[0]), ladders.rows[:, 0]]
    return np.hstack(list(log_q)).argmax(axis=1)
