"""Computes the fields of binary units and draws them, for one tile of 16 units at a time."""

from typing import Any, NamedTuple

from .compiler import implements, inlined
from .elementary import exp
from .layout import Floats, Integers, Layer, States, real_units
from .product import integer_product, product
from .randomness import Key, branch, uniforms
from .rounding import unpacked
from .team import Worker
from .vectors import Vector, load, store


class ByComponent(NamedTuple):
    """A distribution at β = 0 in which each row follows its own component of a mixture."""

    odds: Floats  # (tile, component, lane)
    chosen: Integers  # (row,)


def reference_odds(reference: Any, tile: int, row: int) -> Vector:
    """Return a row's log-odds at β = 0: a `Layer`'s own, or those of the row's component."""
    raise NotImplementedError


@implements(reference_odds, Layer)
def _of_layer(reference: Layer, tile: int, row: int) -> Vector:
    return load(reference.reference, tile)


@implements(reference_odds, ByComponent)
def _of_component(reference: ByComponent, tile: int, row: int) -> Vector:
    return load(reference.odds[tile], reference.chosen[row])


@inlined
def fields(
    worker: Worker, layer: Layer, tile: int, tiles: range, other: States, inputs: int, out: Floats
) -> None:
    """Write one tile's bias + weights · `other` to `out`. Call it for each of `tiles` in order."""
    bias, step = load(layer.bias, tile), layer.step[0]
    if not step:
        product(other, inputs, layer.weights[tile], bias, out, worker.table)
        return
    if tile & 1 == 0 or tile == tiles.start:  # otherwise the previous tile's call made the sums
        integer_product(other, layer.packed[tile >> 1], worker.word_sums, worker.word_table)
    for row in range(other.shape[1]):
        store(out, row, bias + unpacked(load(worker.word_sums, row), tile, step))


@inlined
def draw(
    layer: Layer, tile: int, field: Floats, reference: Any, betas: Floats, key: Key, out: States
) -> None:
    """Turn each unit on with probability σ(β field + (1 - β) reference)."""
    real = real_units(layer.units, tile)
    for row in range(len(betas)):
        odds = reference_odds(reference, tile, row)
        against = exp((odds - load(field, row)) * betas[row] - odds)
        out[tile, row] = (uniforms(branch(key, row), tile) * (1.0 + against) < 1.0) & real
