"""The reference for AIS and tempering: a mixture of the model's modes, weighted by pilot runs."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..data.dataset import Dataset
from ..data.summary import Summary
from ..kernels import portable
from ..kernels.layout import new_network
from ..kernels.randomness import Stream, stream_key
from ..model import RBM, Doubles
from ..modes import (
    MOST_MODES,
    MOST_STARTS,
    Components,
    Modes,
    Survey,
    mixture_of,
    mixture_of_clusters,
    survey,
)
from .annealer import (
    Annealed,
    Units,
    anneal,
    base_rate_schedule,
    seconds_per_step,
    slowing_schedule,
)
from .interval import Estimate, mean_weight

PILOT_STEPS = 200
# Autocorrelations of Gibbs chains. Above SLOW they visit modes in the wrong proportions, and above
# STUCK they hardly leave a mode.
SLOW, STUCK = 0.15, 0.6
_FEW_STARTS = 192
_PILOTS, _PILOTS_PER_MODE = 256, 3  # the fewest pilot runs, in all and for each mode
_EVEN = 0.15  # the share of the mixture's weight that is spread evenly over its components
_CLOSE = 0.3  # effective sample size per run, above which the mixture fits the model well
_PROBES, _PROBE_STEPS = 48, 300  # the chains, and their steps, that measure mixing
_SEPARATE = 0.35  # the autocorrelation above which the modes count as separate
_TRACE = 0.6  # chains mix if `_mixing`'s second result is lower; chance gives 1 / √_PROBES
_CLUSTERS_MARGIN = 1.5  # nats to beat base rates by, since those gain more from longer runs
_LEFT_OUT = 0.05  # the share of the modes' mass that the mixture may lack
_FEW_MODES = 16  # a search from random states can be trusted to find so many
_MIXING_MODES = 128  # the most modes that are kept if Gibbs chains mix among them


class Reference(NamedTuple):
    modes: Modes
    mixture: Components
    pilots: Annealed  # weighted samples, among which every mode has runs of its own
    trial: Estimate  # of log Z, by short runs from the mixture, to see how well it fits
    autocorrelation: float  # of Gibbs chains that start in the modes, from 0 to 1
    mixes: bool  # whether they forget their start, by a test that noisy columns do not fool
    crowded: bool  # whether there are more separate modes than the mixture holds
    blind: bool  # whether there are many separate modes, and no data to start the search from
    broad: Units | Components  # base rates or the data's clusters, for when the mixture fits poorly
    work: float  # the cost of fitting this, in seconds of a typical core

    @property
    def separate(self) -> bool:
        """Whether Gibbs steps stay near the mode that they start in."""
        return self.autocorrelation > _SEPARATE

    @property
    def bound(self) -> float:
        """The mean-field lower bound on log Z."""
        return float(self.modes.log_masses[0])

    @property
    def doubt(self) -> str:
        """Why the mixture may lack a part of the model; empty if there is no reason to think so."""
        if self.blind:
            more = (
                f". It has more separate ones than the {MOST_MODES} that can be held" * self.crowded
            )
            return (
                "the model has many separate modes, and only rows like its training data can lead "
                f"to them all; give such rows as base{more}"
            )
        if self.crowded:
            return f"the model has more separate modes than the {MOST_MODES} that can be held"
        return ""

    @property
    def close(self) -> bool:
        """Whether the mixture fits the model well enough to start AIS from."""
        runs = len(self.trial.log_weights)
        return self.trial.effective_sample_size > _CLOSE * runs and not self.crowded


def fit_reference(
    model: RBM,
    summary: Summary | None,
    steps: int = PILOT_STEPS,
    threads: int = 1,
    brief: bool = False,
) -> Reference:
    """Find the modes, estimate their masses by pilot runs of AIS, and test the mixture by more.

    A `brief` search stops early unless Gibbs chains are stuck in the first modes that it finds.
    """
    searches = 0
    for starts in (_FEW_STARTS, MOST_STARTS) if brief else (MOST_STARTS,):
        with portable.on_threads(threads):
            modes, left_out, searched = surveyed(model, summary, starts)
        autocorrelation, trace = (
            _mixing(model, modes, threads) if len(modes.means) > 1 else (0.0, 0.0)
        )
        searches += searched
        if autocorrelation <= STUCK:
            break
    separate = autocorrelation > _SEPARATE
    mixes = not separate and trace < _TRACE
    if mixes:
        modes = modes.only(slice(_MIXING_MODES))
    betas, count = slowing_schedule(min(steps, enough_steps(model))), len(modes.means)
    pilot, runs = partial(anneal, model, threads=threads), max(_PILOTS, _PILOTS_PER_MODE * count)
    pilots = pilot(mixture_of(modes, modes.log_masses, 1), betas, runs, seed=2)
    masses = np.bincount(pilots.origins, portable.softmax(pilots.log_zs), count)
    mixture = mixture_of(modes, portable.log(masses), _EVEN)
    a_step = partial(seconds_per_step, model.visible, model.hidden)
    reference = Reference(
        modes=modes,
        mixture=mixture,
        pilots=pilots,
        trial=mean_weight(pilot(mixture, betas, _PILOTS, seed=3).log_zs, from_mixture=True),
        autocorrelation=autocorrelation,
        mixes=mixes,
        crowded=separate and left_out > _LEFT_OUT,
        blind=separate and count > _FEW_MODES and not (summary and summary.shows_modes),
        broad=base_rates(model, summary),
        work=(runs + _PILOTS) * len(betas) * a_step(count)
        + (60 * searches + _PROBES * _PROBE_STEPS) * a_step(),
    )
    if reference.close or mixes or not (summary and summary.clusters):
        return reference
    both = base_rates(model, summary), mixture_of_clusters(new_network(model), summary.clusters)
    return reference._replace(
        broad=both[_tighter_by(model, both, pilots.rows, threads) > _CLUSTERS_MARGIN],
        work=reference.work + 2 * _PROBES * _PROBE_STEPS * a_step(),
    )


def surveyed(model: RBM, summary: Summary | None, starts: int = MOST_STARTS) -> Survey:
    return survey(new_network(model), summary, stream_key(0, Stream.MODES), starts)


def _mixing(model: RBM, modes: Modes, threads: int) -> tuple[float, float]:
    """How much nearer Gibbs chains end to their own start than to the others'.

    First as a share of the distance, from 0 to 1, and then in standard deviations of it.
    """
    some = modes.only(np.unique(np.arange(_PROBES) * len(modes.means) // _PROBES))
    mixture = mixture_of(some, some.log_masses, 1)
    early, late = (
        anneal(model, mixture, np.append(0.0, np.ones(steps)), _PROBES, 1, threads=threads).rows
        for steps in (5, _PROBE_STEPS)
    )
    distances = (early[:, None] != late).sum(axis=2)
    own, usual = distances.diagonal().mean() + 1e-9, distances.mean() + 1e-9
    return float(1 - own / usual), float((usual - own) / (distances.std() + 1e-9))


def _tighter_by(
    model: RBM, starts: tuple[Units, Components], rows: NDArray[np.uint8], threads: int
) -> float:
    """Return by how much the second start bounds log Z more tightly, in reverse from these rows.

    Forward runs could not tell, since they look precise when they miss a cluster.
    """
    ends = Dataset(rows, widths=model.widths)
    one, other = (
        anneal(model, start, schedule_for(start, _PROBE_STEPS), _PROBES, 1, ends, threads).log_zs
        for start in starts
    )
    return float((one - other).mean())


def base_rates(model: RBM, summary: Summary | None) -> Units:
    """Independent units with the data's means or, where those are unknown, fair coins."""
    return Units(summary.base_rates if summary else np.zeros(model.visible), np.zeros(model.hidden))


def enough_steps(model: RBM) -> int:
    """The steps for a rough log Z from a good mixture; more would only slow a tiny model down."""
    return 10 + 2 * (model.visible + model.hidden)


def anneal_forwards(
    model: RBM, reference: Reference, steps: int | Doubles, **how: Any
) -> tuple[Estimate, Annealed]:
    """Anneal from the mixture if it is close, in a number of steps or along a schedule.

    If it is not, runs from the broad start vary far less. They are then used, unless a shorter
    annealing from the mixture shows that they miss a part of Z.
    """

    def attempt(start: Units | Components, steps: int | Doubles) -> tuple[Estimate, Annealed]:
        runs = anneal(model, start, schedule_for(start, steps), **how)
        return mean_weight(runs.log_zs, isinstance(start, Components)), runs

    if reference.close:
        return attempt(reference.mixture, steps)
    broad, runs = attempt(reference.broad, steps)
    count = steps if isinstance(steps, int) else len(steps) - 1
    second, _ = attempt(reference.mixture, -(-count // 4))
    if second.low > broad.high or second.log_z > broad.high + 1:
        return attempt(reference.mixture, steps)
    return replace(broad, high=max(broad.high, second.log_z)), runs


def schedule_for(start: Units | Components, steps: int | Doubles) -> Doubles:
    if not isinstance(steps, int):
        return steps
    return base_rate_schedule(steps) if isinstance(start, Units) else slowing_schedule(steps)
