"""Smaller RBMs within a model: that of some units given the rest, and its independent parts."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import checks, visible
from ..data.summary import Summary
from ..kernels import portable
from ..kernels.layout import new_network
from ..kernels.randomness import Key
from ..model import RBM, Doubles
from ..modes import Components, mixture_of, survey
from ..visible import among, firsts, with_implied
from .reference import Reference

Mask = NDArray[np.bool_]

FEW_BITS = 40  # gaps of no more bits are too few to hide a mode
# Starting points of the search for a row's modes: if chains mix among the model's modes, if those
# are separate, and if some may be unknown.
_FEW_STARTS, _STARTS, _MANY_STARTS = 16, 96, 768
_NEGLIGIBLE = 12.0  # nats below a row's heaviest mode
_EVEN = 0.2  # the share of runs spread evenly over the components, whose masses are rough


class Part(NamedTuple):
    columns: Mask  # of the whole model
    model: RBM
    summary: Summary | None


def with_gaps(name: str, data: Any, model: RBM) -> Doubles:
    """A checked copy, with NaN for masked cells."""
    if np.ma.isMaskedArray(data):
        data = np.ma.filled(data.astype(np.float64), np.nan)
    rows = np.array(checks.dense(checks.matrix(name, data, model.visible)), np.float64)
    if len(wrong := np.argwhere((rows != 0) & (rows != 1) & ~np.isnan(rows))):
        row, column = wrong[0]
        raise ValueError(f"{name}[{row}, {column}] is {rows[row, column]}; it must be 0, 1 or NaN")
    rows = with_implied(rows, model.widths)
    # A categorical column with only some units missing is a choice among those levels.
    is_open = np.logical_or.reduceat(np.isnan(rows), firsts(model.widths), axis=1)
    is_open &= np.add.reduceat(rows == 1, firsts(model.widths), axis=1, dtype=int) == 0
    checks.whole_groups(name, np.where(is_open.repeat(model.widths, 1), np.nan, rows), model.widths)
    return rows


def conditional(model: RBM, summary: Summary | None, row: Doubles) -> Part:
    """Given a row's known cells, its gaps are an RBM with other hidden biases."""
    known = np.nan_to_num(row[None]).astype(np.float32)
    bias = model.hidden_bias + portable.matmul(known, model.weights)[0]
    shifted = RBM(model.weights, model.visible_bias, bias, model.widths)
    return _part(shifted, summary, np.isnan(row), np.ones(model.hidden, bool))


def modes_of_row(
    model: RBM, reference: Reference, row: Doubles, widths: tuple[int, ...], key: Key
) -> tuple[Components, float]:
    """The mixture for the `model` of a row's gaps, and the share of its mass that may be missing.

    Known cells can call for a mode that the whole model all but lacks. So the search starts from
    the whole model's modes that fit them best, and goes on from there.
    """
    starts = _MANY_STARTS if reference.doubt else _STARTS if reference.separate else _FEW_STARTS
    gaps, odds = np.isnan(row), reference.mixture.visible.astype(np.float64)
    fits = odds[:, ~gaps] @ row[~gaps] - visible.log_normalisers(odds, widths) @ ~gaps
    best = np.argsort(-fits - np.log(reference.mixture.shares), kind="stable")[:starts]
    usual = reference.mixture.shares @ visible.mean(odds[:, gaps], model.widths)
    leads = Summary(1, usual, None, reference.modes.means[best], model.widths)
    modes, left_out, _ = survey(new_network(model), leads, key, starts)
    modes = modes.only(np.flatnonzero(modes.log_masses > modes.log_masses[0] - _NEGLIGIBLE))
    return mixture_of(modes, modes.log_masses, _EVEN), left_out


def independent_parts(model: RBM, summary: Summary | None) -> list[Part]:
    """Split the model into parts that no weight joins, since their numbers of modes multiply.

    Columns with no weight at all go with the first part.
    """
    joined = np.maximum.reduceat(np.abs(model.weights), firsts(model.widths)) > 0  # by column
    left, groups = joined.any(axis=0), []
    while left.any():
        hidden = np.arange(model.hidden) == left.argmax()
        while ((reached := joined[joined[:, hidden].any(axis=1)].any(axis=0)) != hidden).any():
            hidden = reached
        groups.append((joined[:, hidden].any(axis=1), hidden))
        left &= ~hidden
    groups = groups or [(np.zeros(len(joined), bool), np.arange(model.hidden) == 0)]
    groups[0] = groups[0][0] | ~joined.any(axis=1), groups[0][1]
    return [_part(model, summary, own.repeat(model.widths), hidden) for own, hidden in groups]


def _part(model: RBM, summary: Summary | None, columns: Mask, hidden: Mask) -> Part:
    if columns.all() and hidden.all():
        return Part(columns, model, summary)
    widths = among(model.widths, columns)
    if summary:
        clusters, modes = summary.clusters, summary.modes
        if modes is None and summary.shows_modes:  # a part has no rows, so keep their hidden means
            modes = model.hidden_probabilities(summary.spread_rows).astype(np.float32)
        summary = Summary(
            summary.rows,
            summary.means[columns],
            clusters._replace(means=clusters.means[:, columns], widths=widths)
            if clusters
            else None,
            None if modes is None else modes[:, hidden],
            widths,
        )
    weights = model.weights[columns][:, hidden]
    part = RBM(weights, model.visible_bias[columns], model.hidden_bias[hidden], widths)
    return Part(columns, part, summary)
