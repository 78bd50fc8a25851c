"""Multiplies 0/1 states by one tile of weights, which takes only additions of rows of weights."""

import numpy as np

from .compiler import inlined, kernel
from .layout import Floats, States, Words
from .vectors import LANES, Vector, load, splat, store, where, zero_like

# From this many rows on, it pays to build tables of subset sums. The two ways add in different
# orders, so changing this number changes the last bits of trained models.
TABLE_ROWS = 24


@inlined
def product(
    bits: States, inputs: int, weights: Floats, start: Vector, out: Floats, table: Floats
) -> None:
    """out[row] = start + the sum of weights[i] over the inputs i that are on in bits[:, row]."""
    if bits.shape[1] >= TABLE_ROWS:
        for row in range(bits.shape[1]):
            store(out, row, start)
        _add_from_tables(bits, weights, out, table)
        return
    for row in range(bits.shape[1]):
        even, odd = start, splat(0.0)
        for i in range(0, inputs, 2):  # masks, because a branch on a random bit is mispredicted
            on = splat(bits[i >> 4, row] >> (i & 15))
            even = where(splat(0) < (on & 1), even + load(weights, i), even)
            odd = where(splat(0) < (on & 2), odd + load(weights, i + 1), odd)
        store(out, row, even + odd)


@inlined
def integer_product(bits: States, weights: Words, out: Words, table: Words) -> None:
    """Compute `product` for weights that are rounded to integers, with a start of 0."""
    for row in range(bits.shape[1]):
        store(out, row, splat(0))
    _add_from_tables(bits, weights, out, table)


@kernel
def _add_from_tables(bits: States, weights: Floats, out: Floats, table: Floats) -> None:
    """Add the product by the "four Russians" method: a look-up adds a subset of 5 or 6 inputs.

    The tables for 32 inputs take 16 kB, which stays in the first-level cache.
    """
    for tile in range(0, len(bits), 2):
        _tabulate(weights, tile * LANES, table, 0)
        _tabulate(weights, (tile + 1) * LANES, table, 128)
        low, high = bits[tile], bits[tile + 1]
        for row in range(len(low)):  # a branch past empty rows costs more than it saves
            found = _look_up(table, 0, low[row]) + _look_up(table, 128, high[row])
            store(out, row, load(out, row) + found)


@inlined
def _tabulate(weights: Floats, first_input: int, table: Floats, offset: int) -> None:
    _subset_sums(weights, first_input, 6, table, offset)
    _subset_sums(weights, first_input + 6, 5, table, offset + 64)
    _subset_sums(weights, first_input + 11, 5, table, offset + 96)


@inlined
def _look_up(table: Floats, offset: int, bits: int) -> Vector:
    on = np.int64(bits)
    two_groups = load(table, offset + (on & 63)) + load(table, offset + 64 + (on >> 6 & 31))
    return two_groups + load(table, offset + 96 + (on >> 11))


@inlined
def _subset_sums(weights: Floats, first_input: int, count: int, table: Floats, offset: int) -> None:
    """Sum the subsets of the first two rows in registers, and add each subset of the others."""
    a, b = load(weights, first_input), load(weights, first_input + 1)
    both = a + b
    store(table, offset, zero_like(table))
    store(table, offset + 1, a)
    store(table, offset + 2, b)
    store(table, offset + 3, both)
    for bit in range(2, count):
        weight = load(weights, first_input + bit)
        for subset in range(offset, offset + (1 << bit), 4):
            rest = load(table, subset) + weight
            at = subset + (1 << bit)
            store(table, at, rest)
            store(table, at + 1, rest + a)
            store(table, at + 2, rest + b)
            store(table, at + 3, rest + both)
