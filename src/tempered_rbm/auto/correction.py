"""Reweights a model's modes to match the data, by a small change that keeps their shapes.

Training learns the shapes of modes long before their probabilities. Weighted AIS samples represent
the model, even in modes that it has nearly lost. With them, maximising the likelihood along one
direction in parameter space for each mode is a small convex problem.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ..annealing.validation import Measured
from ..data.dataset import Dataset
from ..kernels import portable, visible
from ..kernels.layout import Floats, new_layer, new_network
from ..kernels.portable import Reals
from ..model import RBM
from .statistics import weighted

_DAMPING = 0.02  # × the mean diagonal of the Gram matrix, since directions can be nearly dependent
_HEAVIEST = 32  # so many of the most probable modes are always refitted
_ITERATIONS, _HISTORY = 150, 8  # of L-BFGS


def corrected(found: Measured, data: Dataset, ridge: float) -> RBM:
    """Return the model with the weights of its modes and of the data's clusters refitted.

    `ridge` is the penalty, in nats per row, on half the square of the change. The samples include
    the pilot runs, which reach every mode however improbable it is.
    """
    model, rows = found.model, data.rows_completed_by(found.model)
    both = weighted(found.runs), weighted(found.reference.pilots)
    pooled = np.concatenate([each.rows for each in both])
    logs = np.concatenate([portable.log(each.weights * each.size) for each in both])
    layer = new_network(model).hidden
    of_rows = portable.sigmoid(portable.mean_fields(layer, rows))
    centres = _column_means(rows), _column_means(of_rows)
    modes, clusters = found.reference.modes, data.clusters.means
    # Where the mass lies between the modes, to fit each of them would be to fit noise.
    is_fitted = (np.arange(len(modes.means)) < _HEAVIEST) | (modes.of_data & found.lies_in_modes)
    heavy = modes.only(np.flatnonzero(is_fitted))
    v = np.vstack([clusters, visible.mean(heavy.visible, model.widths)]) - centres[0]
    h = portable.sigmoid(np.vstack([portable.mean_fields(layer, clusters), heavy.hidden]))
    h -= centres[1]

    def overlaps(other_v: NDArray[np.generic], other_h: Floats) -> Floats:
        """What a step along each mode's direction adds to the log-probability of these states."""
        on_v, on_h = portable.matmul(other_v, v.T), portable.matmul(other_h, h.T)
        return on_v * on_h + on_v + on_h

    basis = _inverse_root(overlaps(v, h))
    goal = _column_means(overlaps(rows - centres[0], of_rows - centres[1]))
    of_samples = portable.sigmoid(portable.mean_fields(layer, pooled))
    features = overlaps(pooled - centres[0], of_samples - centres[1]) - goal
    steps = portable.matmul(_best_tilt(portable.matmul(features, basis), logs, ridge), basis)
    change = portable.matmul(v.T * steps, h)
    return RBM(
        model.weights + change,
        model.visible_bias + (portable.matmul(steps, v) - _times(centres[1], change.T))[0],
        model.hidden_bias + (portable.matmul(steps, h) - _times(centres[0], change))[0],
        model.widths,
    )


def _best_tilt(features: Floats, logs: Floats, ridge: float) -> Floats:
    """The x that minimises log Σ exp(logs + features x) + ridge |x|² / 2, as one row."""
    forwards = new_layer(features.T, logs)
    backwards = new_layer(features, np.zeros(features.shape[1]))

    def loss(x: Reals) -> tuple[float, Reals]:
        tilted = portable.mean_fields(forwards, x)
        mean = portable.mean_fields(backwards, portable.softmax(tilted))
        return portable.log_sum_exp(tilted[0]) + ridge * _dot(x, x) / 2, mean + ridge * x

    return _minimum(loss, np.zeros((1, features.shape[1]), np.float32))


def _minimum(loss: Callable[[Reals], tuple[float, Reals]], x: Reals) -> Floats:
    """Return the x with the least loss, by L-BFGS. SciPy's bits would depend on the machine."""
    past: list[tuple[Reals, Reals, float]] = []  # change of x, change of slope, their dot product
    (value, slope), scale = loss(x), 0.01
    for _ in range(_ITERATIONS):
        step, parts = -slope, []
        for moved, bent, product in reversed(past):
            parts.append(_dot(moved, step) / product)
            step = step - parts[-1] * bent
        step = scale * step
        for moved, bent, product in past:
            step = step + (parts.pop() - _dot(bent, step) / product) * moved
        while (expected := -_dot(slope, step)) > 1e-5:
            new_value, new_slope = loss(x + step)
            if new_value < value - 1e-3 * expected:
                break
            step = step / 4
        else:
            return x
        if (product := _dot(step, bent := new_slope - slope)) > 0:
            past, scale = [*past, (step, bent, product)][-_HISTORY:], product / _dot(bent, bent)
        x, value, slope = x + step, new_value, new_slope
    return x


def _inverse_root(overlaps: Floats) -> Reals:
    """(overlaps + damping)^(-1/2), by Newton and Schulz's iteration, which takes only products."""
    one: Reals = np.eye(len(overlaps), dtype=np.float32)
    damping = _DAMPING * float(portable.sums(overlaps.diagonal())) / len(one) + 1e-3
    size = np.sqrt(_dot(overlaps, overlaps)) + damping
    root: Reals = (overlaps + damping * one) / np.float32(size)
    inverse, least = one, damping / size
    while least < 0.9:
        step = 1.5 * one - 0.5 * portable.matmul(inverse, root)
        root, inverse = portable.matmul(root, step), portable.matmul(step, inverse)
        least *= (1.5 - 0.5 * least) * (1.5 - 0.5 * least)
    return inverse / np.float32(np.sqrt(size))


def _column_means(values: NDArray[np.generic]) -> Floats:
    return (portable.sums(values.T) / len(values)).astype(np.float32)


def _times(vector: Floats, matrix: Floats) -> Floats:
    return portable.matmul(vector[None], matrix)


def _dot(one: Reals, other: Reals) -> float:
    return float(portable.sums((one * other).ravel()))
