"""The learning rates, and settling: a last stretch at a low rate, whose models are averaged.

The probabilities of separate modes oscillate while the model changes faster than the chains mix,
which on real data is until the rate is nearly 0. They oscillate around the data's shares, so the
averaged model has them right (Polyak & Juditsky 1992).
"""

import math

import numpy as np

from ..engine.loop import Loop
from ..model import RBM, Doubles
from ..runs.options import Settings
from ..samplers.contract import State

_SETTLING_RATE = 0.02  # as a share of the first learning rate
_RISE = 0.05  # the share of the updates over which a peaked rate rises
_MODELS = 64  # in the mean, at most
_LEFT_OUT = 8  # intervals skipped before the first averaged model, while the chains catch up


def rates(settings: Settings, done: Doubles) -> Doubles:
    """The learning rate when these shares of the updates are `done`."""
    first, last, settling = settings.learning_rate, settings.final_learning_rate, settings.settling
    low = last + (first - last) * _SETTLING_RATE if settling else last
    fallen = done / (1 - settling)
    if settings.rate_schedule == "peaked":
        # Without a warm-up, all hidden units would turn to the data's first principal component.
        risen = np.minimum(1, (done + 1 / settings.updates) / _RISE)
        falling = (low + (first - low) * np.square(1 - fallen)) * risen
    else:
        falling = first + (low - first) * fallen
    if not settling:
        return falling
    return np.where(done < 1 - settling, falling, last + (low - last) * ((1 - done) / settling))


class MeanModel:
    """Adds up a loop's models after update `start`, and gives it their mean at update `end`."""

    def __init__(self, start: int, end: int, saved: State | None = None) -> None:
        steps = _LEFT_OUT + _MODELS
        due = {end - (end - start) * step // steps for step in range(_MODELS)}
        self._due = sorted(due - {start})
        self._sum = saved.get("settling_sum") if saved else None

    def next_stop(self, done: int) -> float:
        return next((update for update in self._due if update > done), math.inf)

    def follow(self, loop: Loop) -> None:
        """Add the loop's model if one is due. Call this once each time that the loop stops."""
        if loop.updates not in self._due:
            return
        model = loop.model
        terms = np.concatenate([model.weights.ravel(), model.visible_bias, model.hidden_bias])
        self._sum = terms.astype(np.float64) if self._sum is None else self._sum + terms
        if loop.updates == self._due[-1]:
            mean, self._sum = (self._sum / len(self._due)).astype(np.float32), None
            weights, visible, hidden = np.split(mean, [model.weights.size, -model.hidden])
            loop.go_back_to(
                RBM(weights.reshape(model.weights.shape), visible, hidden, model.widths)
            )

    def saved(self) -> State:
        return {} if self._sum is None else {"settling_sum": self._sum}
