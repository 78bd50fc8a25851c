"""The visible layer given its fields, with the same bits on every machine.

It is the twin of the package's visible.py: the mean, the log-normaliser and the draw.
"""

from typing import Any

from . import bits, portable
from .compiler import inlined
from .elementary import exp, minus_abs, positive_part
from .layout import Chains, Floats, Network
from .portable import Reals
from .randomness import Key
from .team import Worker, share, synchronise
from .vectors import Vector


def mean(fields: Reals) -> Floats:
    return portable.sigmoid(fields)


def fields_of(means: Reals) -> Floats:
    """The reverse of `mean`."""
    return portable.log_odds(means)


def log_normalisers(fields: Reals) -> Floats:
    return portable.softplus(fields)


@inlined
def log_normaliser_parts(field: Vector) -> tuple[Vector, Vector]:
    """The same as a + log(b), with b between 1 and 2, so that many units can share one log."""
    return positive_part(field), 1.0 + exp(minus_abs(field))


@inlined
def draw_visible(
    worker: Worker, network: Network, chains: Chains, reference: Any, key: Key
) -> None:
    layer = network.visible
    for tile in share(worker, len(layer.bias)):
        bits.fields(worker, layer, tile, chains.hidden, network.hidden.units, worker.sums)
        bits.draw(layer, tile, worker.sums, reference, chains.betas, key, chains.visible)
    synchronise(worker)
