"""The visible layer given its fields, with the same bits on every machine.

It has the mean, log-normaliser and draw of the package's visible.py, which explains the terms.
"""

from typing import Any

import numpy as np

from ..visible import Widths, firsts, in_group
from . import bits, portable
from .compiler import entry, inlined, kernel
from .elementary import exp, minus_abs, positive_part
from .layout import Chains, Floats, Integers, Layer, Network, States, real_units
from .portable import Reals
from .randomness import Key, branch, uniforms
from .team import Worker, share, synchronise
from .vectors import LANES, Vector, load, splat, store, transpose, where

_FIRST_GROUP_KEY = 2**40  # above any row's number, so that groups and bits get different keys


def mean(fields: Reals, widths: Widths) -> Floats:
    if len(widths) == fields.shape[-1]:
        return portable.sigmoid(fields)
    relative, grouped = minus_group_max(fields, widths), in_group(widths)
    terms = portable.exp(np.where(grouped, relative, -relative))
    totals = column_sums(terms, widths) + ~grouped  # a bit has one more level, whose term is 1
    return np.divide(np.where(grouped, terms, 1), totals, dtype=np.float32)


def fields_of(means: Reals, widths: Widths) -> Floats:
    """Return fields that have these means. It is the inverse of `mean`."""
    return portable.log(means / np.where(in_group(widths), 1, 1 - means))


def log_normalisers(fields: Reals, widths: Widths) -> Floats:
    """Return each column's log-normaliser at its first unit, and 0 at its other units."""
    if len(widths) == fields.shape[-1]:
        return portable.softplus(fields)
    relative, first = minus_group_max(fields, widths), firsts(widths)
    sums = column_sums(portable.exp(relative), widths)[..., first]
    of_groups = (fields - relative)[..., first] + portable.log(sums)
    out = np.zeros(fields.shape, np.float32)
    out[..., first] = np.where(
        np.equal(widths, 1), portable.softplus(fields[..., first]), of_groups
    )
    return out


def normalised(means: Floats, widths: Widths) -> Floats:
    """Return the means, scaled so that those of each group sum to 1."""
    if len(widths) == means.shape[-1]:
        return means
    totals = np.where(in_group(widths), column_sums(means, widths), 1)
    return np.divide(means, totals, dtype=np.float32)


def minus_group_max(fields: Reals, widths: Widths) -> Floats:
    """Return the fields less the largest of their group, which leaves the distribution the same."""
    tops = np.where(in_group(widths), _over_columns(fields, widths, largest=True), 0)
    return np.subtract(fields, tops, dtype=np.float32)


def column_sums(values: Reals, widths: Widths) -> Floats:
    """Return for each unit the sum of the values of all units in its column."""
    return _over_columns(values, widths, largest=False)


def _over_columns(values: Reals, widths: Widths, largest: bool) -> Floats:
    out = np.array(values, np.float32, order="C")
    _fold_columns(out.reshape(-1, out.shape[-1]), np.asarray(widths, np.int64), largest)
    return out


@entry
def _fold_columns(values: Floats, widths: Integers, largest: bool) -> None:
    for row in range(len(values)):
        first = 0
        for width in widths:
            folded = values[row, first]
            for unit in range(first + 1, first + width):
                folded = max(folded, values[row, unit]) if largest else folded + values[row, unit]
            for unit in range(first, first + width):
                values[row, unit] = folded
            first += width


@inlined
def log_normaliser_parts(field: Vector) -> tuple[Vector, Vector]:
    """Return a and b with softplus(field) = a + log b. As 1 ≤ b ≤ 2, many can share one log."""
    return positive_part(field), 1.0 + exp(minus_abs(field))


@inlined
def draw_visible(
    worker: Worker, network: Network, chains: Chains, reference: Any, key: Key
) -> None:
    """Draw v given h: bits a tile at a time, and then groups, which may span several tiles."""
    layer, sums = network.visible, worker.sums
    tiles = share(worker, len(layer.bias))
    for tile in tiles:
        bits.fields(worker, layer, tile, tiles, chains.hidden, network.hidden.units, sums)
        if layer.grouped[tile] != real_units(layer.units, tile):
            bits.draw(layer, tile, sums, reference, chains.betas, key, chains.visible)
        if layer.grouped[tile]:
            for row in range(len(chains.betas)):
                odds = bits.reference_odds(reference, tile, row)
                store(sums, row, odds + (load(sums, row) - odds) * chains.betas[row])
            _lay_out_by_unit(sums, tile, chains.by_unit)
    synchronise(worker)
    if len(chains.by_unit):
        for block in share(worker, len(chains.by_unit)):
            _draw_groups(layer, chains.by_unit[block], block, key, chains.visible)
        synchronise(worker)


@kernel
def _lay_out_by_unit(fields: Floats, tile: int, by_unit: Floats) -> None:
    for block in range(len(by_unit)):
        transpose(fields, block * LANES, by_unit[block], tile * LANES)


@kernel
def _draw_groups(layer: Layer, fields: Floats, block: int, key: Key, out: States) -> None:
    """Draw every group for 16 rows. The rows are the lanes, so all lanes work at any width."""
    key, stop = branch(key, _FIRST_GROUP_KEY + block), 0
    for column, width in enumerate(layer.widths):
        first, stop = stop, stop + width
        if width == 1:
            continue
        top, mass = load(fields, first), splat(0.0)
        for unit in range(first + 1, stop):
            top = where(top < load(fields, unit), load(fields, unit), top)
        for unit in range(first, stop):
            mass += exp(load(fields, unit) - top)
            store(fields, unit, mass)
        point = uniforms(key, column) * mass
        chosen = splat(-1.0)  # a negative value marks the unit that is on
        for unit in range(first, stop):
            reached = point < load(fields, unit)
            store(fields, unit, where(reached, chosen, 0.0))
            chosen = where(reached, 0.0, chosen)
    for tile, grouped in enumerate(layer.grouped):
        if grouped:
            transpose(fields, tile * LANES, fields, tile * LANES)
            kept = real_units(layer.units, tile) & ~grouped
            for lane in range(min(LANES, out.shape[1] - block * LANES)):
                on, row = load(fields, tile * LANES + lane) < 0.0, block * LANES + lane
                out[tile, row] = out[tile, row] & kept | on & grouped
