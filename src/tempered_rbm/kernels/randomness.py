"""Counter-based random numbers: each is a hash of what it is for, so order never matters.

A key names a purpose, and `branch` derives sub-keys: seed → stream → update → step → row.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from . import portable
from .compiler import entry, inlined
from .vectors import LANES, Vector, lane_numbers, store, to_floats

Key = np.uint64


class Stream(IntEnum):
    """The independent uses of one seed. Changing a value changes every result that uses it."""

    WEIGHTS = 0
    START = 1
    ORDER = 2
    DATA = 3
    TRAIN = 4
    BINARIZE = 5
    SAMPLE = 6
    ANNEAL = 7
    REVERSE_ANNEAL = 8
    CLUSTERS = 9
    MODES = 10
    IMPUTE = 11
    ROUNDS = 12
    GAPS = 20
    ROW_WEIGHTS = 21


@inlined
def branch(key: Key, index: int) -> Key:
    """Output number `index` of SplitMix64 (Steele, Lea & Flood 2014) started at `key`."""
    z = key + (np.uint64(index) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@inlined
def uniform(key: Key) -> float:
    """One number in [0, 1), of 53 bits."""
    return np.int64(key >> np.uint64(11)) * 2.0**-53


@inlined
def uniforms(key: Key, tile: int) -> Vector:
    """Numbers in (0, 1), of 23 bits, for the 16 units of a tile.

    The hash has the constants of Wellons's triple32. The halves of the key enter in different
    rounds, so that two keys' streams are not shifts of each other.
    """
    x = (lane_numbers() + tile * LANES) ^ key
    x = (x ^ (x >> 17)) * 0xED5AD4BB
    x = ((x ^ (x >> 11)) + (key >> np.uint64(32))) * 0xAC4C1B51
    x = (x ^ (x >> 15)) * 0x31848BAB
    return to_floats((x >> 8) | 1) * 2.0**-24


@entry
def _stream_key(seed: Key, stream: int) -> Key:
    return branch(branch(seed, 0), stream)


def stream_key(seed: int, stream: Stream) -> Key:
    return np.uint64(_stream_key(np.uint64(seed), int(stream)))


@entry
def fill_uniform(key: Key, first_row: int, out: NDArray[np.float32]) -> None:
    """Fill (rows, a multiple of 16) with the numbers of rows `first_row` onwards."""
    for row in range(len(out)):
        row_key = branch(key, first_row + row)
        for tile in range(out.shape[1] // LANES):
            store(out[row], tile, uniforms(row_key, tile))


def uniform_rows(key: Key, first_row: int, rows: int, units: int) -> NDArray[np.float32]:
    out = np.empty((rows, units + -units % LANES), np.float32)
    fill_uniform(key, first_row, out)
    return out[:, :units]


def normals(key: Key, count: int) -> NDArray[np.float32]:
    """Standard normal numbers by Marsaglia's polar method, which needs no sine."""
    found = np.empty(0, np.float32)
    points = np.empty((2, LANES * (count // LANES + 1)), np.float32)
    attempt = 0
    while len(found) < count:
        fill_uniform(key, 2 * attempt, points)
        x, y = 2 * points - 1
        square = x * x + y * y
        x, square = x[square < 1], square[square < 1]
        found = np.concatenate([found, x * np.sqrt(-2 * portable.log(square) / square)])
        attempt += 1
    return found[:count]


@entry
def fill_shuffled(key: Key, rows: int, start: int, out: NDArray[np.int64]) -> None:
    """Entries `start` onwards of an endless stream of permutations of range(rows).

    A permutation is a Feistel network on the next power of 4, repeated until it lands in range.
    """
    bits = 2
    while 1 << 2 * bits < rows:
        bits += 1
    mask = (1 << bits) - 1
    for i in range(len(out)):
        epoch, value = divmod(start + i, rows)
        epoch_key = branch(key, epoch)
        while True:
            left, right = value >> bits, value & mask
            for turn in range(8):
                scrambled = int(np.int64(branch(epoch_key, 8 * right + turn))) & mask
                left, right = right, (left + scrambled) & mask
            value = left << bits | right
            if value < rows:
                break
        out[i] = value
