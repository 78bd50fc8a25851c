"""How a gradient moves the parameters: SGD, momentum or Adam, with penalties on the weights.

They work a tile at a time, so that they find its gradient in the first-level cache.
"""

from typing import Any, NamedTuple

from ..kernels import layout
from ..kernels.compiler import implements, inlined
from ..kernels.elementary import minus_abs
from ..kernels.layout import Floats, Network, mirror_weights
from ..kernels.team import Worker, share, synchronise
from ..kernels.vectors import LANES, Vector, load, splat, sqrt, store, where
from . import gradient as slopes
from .gradient import Gradient

OPTIMIZERS = "sgd", "momentum", "adam"
_MEAN_DECAY, _SQUARE_DECAY, _EPSILON = 0.9, 0.999, 1e-8  # Kingma & Ba (2015)
_TINY = 1e-25  # running means stop here, short of the slow subnormal numbers


class Method(NamedTuple):
    optimizer: str = "sgd"
    weight_decay: float = 0.0
    l1: float = 0.0
    student: float = 0.0  # the strength of a Student-t prior on the weights
    student_scale: float = 0.3
    rounded: bool = False  # whether products may use weights rounded to 16 bits, for speed


class Plain(NamedTuple):
    """SGD with no penalty, as in the paper."""

    moments: Floats  # empty


class Stateful(NamedTuple):
    """Momentum, Adam, or SGD with a penalty.

    A slot holds 16 parameters. The visible biases come first, then hidden biases, then weights.
    """

    moments: Floats  # (moment, slot, lane): the running mean gradient, and for Adam its square
    weight_decay: float
    l1: float
    student: float
    student_scale: float
    shift: Floats  # (tile, lane): Wλ before the step


def new_optimiser(network: Network, method: Method) -> Plain | Stateful:
    visible, hidden = network
    slots = len(visible.bias) + len(hidden.bias) * (1 + visible.units)
    moments = layout.floats(OPTIMIZERS.index(method.optimizer), slots, LANES)
    if method.optimizer == "sgd" and not (method.weight_decay or method.l1 or method.student):
        return Plain(moments)
    penalties = method.weight_decay, method.l1, method.student, method.student_scale
    return Stateful(moments, *penalties, layout.floats(*visible.bias.shape))


def optimise(
    optimiser: Any, worker: Worker, network: Network, gradient: Gradient, rate: float, update: int
) -> None:
    """Move every parameter, and end synchronised."""
    raise NotImplementedError


def finish(optimiser: Any, worker: Worker, network: Network) -> None:
    """Bring every copy of the weights up to date, before the loop returns to Python."""
    raise NotImplementedError


@implements(finish, Plain)
@implements(finish, Stateful)
def _nothing_left(optimiser: Any, worker: Worker, network: Network) -> None:
    pass


@implements(optimise, Plain)
def _plain(
    optimiser: Plain, worker: Worker, network: Network, gradient: Gradient, rate: float, update: int
) -> None:
    """Take an SGD step. As it is linear in the gradient, the biases' slopes do the centring."""
    visible, hidden = network
    overlaps = slopes.weigh_samples(worker, gradient)
    for tile in share(worker, len(visible.bias)):
        _add(visible.bias, tile, slopes.of_visible_bias(worker, gradient, tile, overlaps) * rate)
    for tile in share(worker, len(hidden.bias)):
        _, bias_slope = slopes.of_hidden_tile(worker, gradient, tile, visible.units)
        _add(hidden.bias, tile, bias_slope * rate)
        weights = hidden.weights[tile]
        for unit in range(visible.units):
            _add(weights, unit, load(worker.sums, unit) * rate)
        mirror_weights(network, tile)
    synchronise(worker)


@implements(optimise, Stateful)
def _stateful(
    optimiser: Stateful,
    worker: Worker,
    network: Network,
    gradient: Gradient,
    rate: float,
    update: int,
) -> None:
    """Step the centred parameters, then subtract the actual step's ΔWλ and ΔWᵀμ from the biases."""
    (visible, hidden), moments = network, optimiser.moments
    unbias = 1 / (1 - _power(_MEAN_DECAY, update + 1)), 1 / (1 - _power(_SQUARE_DECAY, update + 1))
    squared_scale = optimiser.student_scale * optimiser.student_scale
    for tile in share(worker, len(visible.bias)):
        slope = slopes.of_centred_visible_bias(gradient, tile)
        _add(visible.bias, tile, _direction(moments, tile, slope, unbias) * rate)
        store(optimiser.shift, tile, _offset_fields(network, gradient, tile))
    synchronise(worker)
    for tile in share(worker, len(hidden.bias)):
        slope, _ = slopes.of_hidden_tile(worker, gradient, tile, visible.units)
        bias_step = _direction(moments, len(visible.bias) + tile, slope, unbias) * rate
        weights = hidden.weights[tile]
        first = len(visible.bias) + len(hidden.bias) + tile * visible.units
        for unit in range(visible.units):
            weight = load(weights, unit)
            sign = where(weight < 0.0, splat(-1.0), where(splat(0.0) < weight, splat(1.0), 0.0))
            slope = load(worker.sums, unit) - weight * optimiser.weight_decay - sign * optimiser.l1
            # The Student penalty is a weight decay that fades for large weights. Dividing makes its
            # step implicit, so that no rate can push a weight across 0.
            decay = splat(optimiser.student) / (weight * weight + squared_scale)
            slope = (slope - weight * decay) / (decay * rate + 1.0)
            step = _direction(moments, first + unit, slope, unbias) * rate
            store(weights, unit, weight + step)
            bias_step -= step * gradient.visible_means.flat[unit]
        _add(hidden.bias, tile, bias_step)
        mirror_weights(network, tile)
    synchronise(worker)
    for tile in share(worker, len(visible.bias)):
        change = load(optimiser.shift, tile) - _offset_fields(network, gradient, tile)
        _add(visible.bias, tile, change)
    synchronise(worker)


@inlined
def _direction(moments: Floats, slot: int, slope: Vector, unbias: tuple[float, float]) -> Vector:
    """Return the direction of the step: the slope itself, its running mean, or Adam's ratio.

    Momentum is a mean and not a sum, so a learning rate means the same with it as without.
    """
    if len(moments) == 0:
        return slope
    mean = _running_mean(moments[0], slot, slope, _MEAN_DECAY)
    if len(moments) == 1:
        return mean
    square = _running_mean(moments[1], slot, slope * slope, _SQUARE_DECAY)
    return mean * unbias[0] / (sqrt(square * unbias[1]) + _EPSILON)


@inlined
def _running_mean(means: Floats, slot: int, value: Vector, decay: float) -> Vector:
    mean = load(means, slot) * decay + value * (1 - decay)
    mean = where(minus_abs(mean) < -_TINY, mean, 0.0)
    store(means, slot, mean)
    return mean


@inlined
def _offset_fields(network: Network, gradient: Gradient, tile: int) -> Vector:
    """Wλ for one visible tile."""
    fields, weights = splat(0.0), network.visible.weights[tile]
    for unit in range(network.hidden.units if gradient.centred else 0):
        fields += load(weights, unit) * gradient.hidden_means.flat[unit]
    return fields


@inlined
def _power(base: float, exponent: int) -> float:
    """Return base ** exponent by repeated squaring, as the C library's `pow` varies by machine."""
    result = 1.0
    while exponent:
        result *= base if exponent & 1 else 1.0
        base, exponent = base * base, exponent >> 1
    return result


@inlined
def _add(parameters: Floats, index: int, step: Vector) -> None:
    store(parameters, index, load(parameters, index) + step)
