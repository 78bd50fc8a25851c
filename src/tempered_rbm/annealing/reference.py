"""What a finished model is annealed and sampled from."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..clusters import fit_clusters
from ..data import Summary
from ..kernels import portable
from ..kernels.layout import new_network
from ..kernels.randomness import Stream, stream_key
from ..model import RBM, Doubles
from ..modes import USUAL_MODES, Components, Modes, mixed, survey, unlike, usual_mixture
from .annealer import Annealed, Units, anneal, base_rate_schedule, slowing_schedule
from .interval import Estimate, mean_weight

SCOUTS = 256  # runs of a short annealing
SCOUT_STEPS = 300
_KEPT = 0.15  # of a component's first share, whatever the scouts found
_MORE_MODES = 256
_LIGHT = 5.0  # nats below log Z
_CLOSE = 0.3  # the share of effective scouts from which a mixture describes its model


class Reference(NamedTuple):
    mixture: Components
    close: bool  # if not, the model's mass is spread too widely for a few dozen components
    crowded: bool  # it has more separate modes than a mixture has room for
    base_rates: Units


def fit_reference(model: RBM, summary: Summary | None, steps: int = SCOUT_STEPS) -> Reference:
    """Find the components, weigh them by a short annealing, and try the result by another."""
    network, key = new_network(model), stream_key(0, Stream.MODES)
    scout = partial(anneal, model, betas=slowing_schedule(min(steps, enough_steps(model))))
    if not (summary and summary.clusters):
        # Modes alone miss a broad region, as in models of MNIST. Rough samples stand in for data.
        narrow = usual_mixture(network, None, key)
        means = portable.sums(portable.sigmoid(narrow.visible).T) / len(narrow.shares)
        odds = summary.base_rates if summary else portable.log_odds(means.clip(0.01, 0.99))
        starts = Units(odds, np.zeros(model.hidden)), narrow
        rows = np.concatenate([scout(start, runs=SCOUTS, seed=1).rows for start in starts])
        size, means = (summary.rows, summary.means) if summary else (len(rows), rows.mean(axis=0))
        summary = Summary(size, means, fit_clusters(rows))
    modes, of_data = survey(network, summary, key)
    for room in USUAL_MODES, _MORE_MODES:
        mixture = mixed(kept := modes.only(slice(room)), of_data)
        first = scout(mixture, runs=SCOUTS * (room // USUAL_MODES), seed=2)
        if not (crowded := _crowded(modes, room, first.log_zs)):
            break
    if (
        of_data
        and modes.log_masses[0] < np.sort(first.log_zs)[-len(first.log_zs) // 10] - _LIGHT
        and not crowded
    ):
        # The modes are mere tips of broad regions. Inside a cluster they would only trap chains.
        mixture = mixed(unlike(kept, of_data), of_data)
        first = scout(mixture, runs=SCOUTS, seed=2)
    origins = first.origins == np.arange(len(mixture.shares))[:, None]
    masses = portable.sums(origins * portable.softmax(first.log_zs))
    shares = _KEPT * mixture.shares + (1 - _KEPT) * masses
    mixture = mixture._replace(shares=shares.astype(np.float32))
    trial = mean_weight(scout(mixture, runs=SCOUTS // 2, seed=3).log_zs, from_mixture=True)
    close = trial.effective_sample_size > _CLOSE * (SCOUTS // 2) and not crowded
    return Reference(mixture, close, crowded, base_rates(model, summary))


def base_rates(model: RBM, summary: Summary | None) -> Units:
    """Independent units with the data's means or, where those are unknown, fair coins."""
    return Units(summary.base_rates if summary else np.zeros(model.visible), np.zeros(model.hidden))


def _crowded(modes: Modes, room: int, log_zs: Doubles) -> bool:
    """Whether the runs found little but the modes that have room, though the rest have weight."""
    parts = portable.exp(modes.log_masses - mean_weight(log_zs, from_mixture=True).log_z)
    return bool(parts[:room].sum() > 0.3 and parts[room:].sum() > 0.03)


def enough_steps(model: RBM) -> int:
    """For a rough estimate from a close mixture; more would only slow a tiny model's check."""
    return 10 + 2 * (model.visible + model.hidden)


def anneal_forwards(
    model: RBM, reference: Reference, steps: int | Doubles, **how: Any
) -> tuple[Estimate, Annealed]:
    """Anneal from the mixture if it is close, in a number of steps or along a schedule.

    If it is not, runs from base rates vary far less. They are then used, unless a shorter annealing
    from the mixture shows that they miss a part of Z.
    """

    def attempt(start: Units | Components, steps: int | Doubles) -> tuple[Estimate, Annealed]:
        runs = anneal(model, start, schedule_for(start, steps), **how)
        return mean_weight(runs.log_zs, isinstance(start, Components)), runs

    if reference.close:
        return attempt(reference.mixture, steps)
    broad, runs = attempt(reference.base_rates, steps)
    count = steps if isinstance(steps, int) else len(steps) - 1
    second, _ = attempt(reference.mixture, -(-count // 4))
    if second.low > broad.high or second.log_z > broad.high + 1:
        return attempt(reference.mixture, steps)
    return replace(broad, high=max(broad.high, second.log_z)), runs


def schedule_for(start: Units | Components, steps: int | Doubles) -> Doubles:
    if not isinstance(steps, int):
        return steps
    return base_rate_schedule(steps) if isinstance(start, Units) else slowing_schedule(steps)
