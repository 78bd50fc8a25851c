"""Lowers the score of a row that holds a level which training never saw."""

from collections.abc import Mapping

import numpy as np

from .. import visible
from ..columns import Columns
from ..model import RBM


def unseen_penalties(
    model: RBM, columns: Columns, all_units: np.ndarray, unseen: Mapping[int, np.ndarray]
) -> np.ndarray:
    """The nats to add to each row's score, in which its unseen levels were taken as unknown.

    Such a level is half as likely as the least likely one of its column, given the rest of its
    row, and at most half as likely as a level that one training row held. `unseen` marks the rows
    that have one, by the place of its column in the model.
    """
    penalties = np.zeros(len(all_units))
    for place, rows in unseen.items():
        if columns.modelled[place].pooled:  # there it counts as (other)
            continue
        units, own = all_units[rows], columns.units_of(place)
        means = model.visible_probabilities(model.hidden_probabilities(units))
        units = np.where(np.isnan(units), means, units)  # other gaps take their means
        units[:, own] = 0
        fields = units @ model.weights + model.hidden_bias
        logs = [  # each level's unnormalised log-probability, by row
            bias + visible.softplus(fields + weights).sum(axis=1)
            for bias, weights in zip(model.visible_bias[own], model.weights[own], strict=True)
        ]
        if len(logs) < 2:  # the first level has no unit
            logs.insert(0, visible.softplus(fields).sum(axis=1))
        least = np.min(logs, axis=0) - np.logaddexp.reduce(logs, axis=0)
        penalties[rows] += np.minimum(least, -np.log(max(1, columns.rows))) - np.log(2)
    return penalties
