"""How parameters and states lie in memory.

A tile is 16 consecutive units, which fill one SIMD vector, and a lane is a place within it. States
are bits, `states[tile, row]`, and real values are `values[tile, row, lane]`, so that work on one
tile reads memory in order. The units that pad the last tile are always off, and their weights
stay 0. A group is the units of one categorical column, and a word is a 32-bit integer.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model import RBM
from ..visible import Widths, in_group
from .compiler import inlined
from .team import Worker
from .vectors import LANES, transpose

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Integers = NDArray[np.int64]
States = NDArray[np.uint16]
Words = NDArray[np.uint32]

TABLE_SIZE = 256


class Layer(NamedTuple):
    """All that p(this layer | the other layer) needs."""

    units: int
    weights: Floats  # (tile, unit of the other layer, lane)
    bias: Floats  # (tile, lane)
    reference: Floats  # (tile, lane): the units' log-odds at β = 0
    widths: Integers  # (column,)
    grouped: States  # (tile,): the units that are in a group
    packed: Words  # (pair of tiles, unit of the other layer, lane): the weights, rounded
    step: Floats  # (1,): `packed` holds multiples of this; if it is 0, `weights` is used instead


class Network(NamedTuple):
    """An RBM. Each layer holds the weights, one the transpose of the other."""

    visible: Layer
    hidden: Layer


class Chains(NamedTuple):
    """Markov chains, one a row."""

    visible: States
    hidden: States
    fields: Floats  # (tile, row, lane): b + vW
    betas: Floats  # (row,)
    by_unit: Floats  # (tile of rows, visible unit, lane): scratch space for drawing groups, if any


class Negatives(NamedTuple):
    """The rows of `Chains` that are the gradient's negative samples. Their weights sum to 1."""

    rows: Integers  # (chain or ladder, rows of it)
    weights: Floats  # the same shape


@inlined
def real_units(units: int, tile: int) -> int:
    """Return a bit mask of the units in this tile that are not padding."""
    return (1 << min(LANES, units - LANES * tile)) - 1


@inlined
def mirror_weights(network: Network, tile: int) -> None:
    """Copy the weights of one hidden tile to the visible layer."""
    weights = network.hidden.weights[tile]
    for other in range(len(network.visible.bias)):
        transpose(weights, other * LANES, network.visible.weights[other], tile * LANES)


def tiles(units: int) -> int:
    return -(-units // LANES)


def paired_tiles(units: int) -> int:
    """Return the number of tiles rounded up to an even one, as products read two at a time."""
    return tiles(units) + tiles(units) % 2


def floats(*shape: int) -> Floats:
    """Return float32 zeros that start on a cache line."""
    size = math.prod(shape)
    spare = np.zeros(size + LANES, np.float32)
    start = -spare.ctypes.data % 64 // 4
    return spare[start : start + size].reshape(shape)


def words(*shape: int) -> Words:
    return floats(*shape).view(np.uint32)


def states(units: int, rows: int) -> States:
    return np.zeros((paired_tiles(units), rows), np.uint16)


def tiled(vector: NDArray[np.floating]) -> Floats:
    out = floats(tiles(len(vector)), LANES)
    out.reshape(-1)[: len(vector)] = vector
    return out


def untiled(values: Floats, units: int) -> Floats:
    """Return a flat view of the values, without the padding."""
    return values.reshape(-1)[:units]


def new_layer(
    weights: NDArray[np.floating], bias: NDArray[np.floating], widths: Widths | None = None
) -> Layer:
    """Return a layer with these (input, unit) weights and a uniform distribution at β = 0."""
    inputs, units = weights.shape
    layout = floats(tiles(units), paired_tiles(inputs) * LANES, LANES)
    fill_tiles(layout, weights)
    columns = np.ones(units, np.int64) if widths is None else np.array(widths, np.int64)
    grouped = np.zeros(tiles(units), np.uint16)
    if len(columns) < units:
        grouped[:] = pack(in_group(columns)[None])[0, : len(grouped)]
    packed = words(paired_tiles(units) // 2, *layout.shape[1:])
    reference = floats(tiles(units), LANES)
    return Layer(units, layout, tiled(bias), reference, columns, grouped, packed, floats(1))


def fill_tiles(out: Floats, values: NDArray[np.floating]) -> None:
    """Copy (row, unit) values into (tile, row, lane)."""
    rows, (whole, rest) = len(values), divmod(values.shape[1], LANES)
    out[:whole, :rows] = values[:, : whole * LANES].reshape(rows, whole, LANES).transpose(1, 0, 2)
    if rest:
        out[whole, :rows, :rest] = values[:, whole * LANES :]


def new_network(model: RBM) -> Network:
    visible = new_layer(model.weights.T, model.visible_bias, model.widths)
    return Network(visible, new_layer(model.weights, model.hidden_bias))


def model_of(network: Network) -> RBM:
    rows = network.hidden.weights.transpose(1, 0, 2)[: network.visible.units]
    weights = rows.reshape(len(rows), -1)[:, : network.hidden.units]
    visible_bias, hidden_bias = (untiled(layer.bias, layer.units) for layer in network)
    return RBM(weights, visible_bias, hidden_bias, network.visible.widths)


def new_chains(network: Network, rows: int) -> Chains:
    visible, hidden = network.visible.units, network.hidden.units
    fields = floats(tiles(hidden), rows, LANES)
    blocks = tiles(rows) if network.visible.grouped.any() else 0
    by_unit = floats(blocks, network.visible.bias.size, LANES)
    betas = np.ones(rows, np.float32)
    return Chains(states(visible, rows), states(hidden, rows), fields, betas, by_unit)


def new_worker(rows: int) -> Worker:
    """Return a lone worker, with scratch space for products of up to `rows` rows."""
    table, sums = floats(TABLE_SIZE, LANES), floats(tiles(rows) * LANES, LANES)
    return Worker(
        0, 1, np.zeros(1, np.int64), table, sums, table.view(np.uint32), words(*sums.shape)
    )


def pack(rows: NDArray[np.generic]) -> States:
    """Return 0/1 rows as bits of shape (row, tile), which is the transpose of `States`."""
    out = np.zeros((len(rows), 2 * paired_tiles(rows.shape[1])), np.uint8)
    bits = np.packbits(rows != 0, axis=1, bitorder="little")
    out[:, : bits.shape[1]] = bits
    return out.view("<u2")


def unpack(bits: States, units: int) -> NDArray[np.uint8]:
    """Return (tile, row) bits as 0/1 rows."""
    by_row = np.ascontiguousarray(bits.T).view(np.uint8)
    return np.unpackbits(by_row, axis=1, count=units, bitorder="little")
