"""Training rows: checked, summarised and served in shuffled batches."""

import copy
import hashlib
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import checks, visible
from .clusters import Clusters, fit_clusters, rows_to_fit, spread_out
from .copies import groups_of_copies
from .kernels import layout, portable
from .kernels.randomness import Key, Stream, fill_shuffled, stream_key, uniform_rows

_MOST_SPREAD = 1536
_FIXED_POINT = 2**24  # integer sums do not depend on the order of addition


def binarize(probabilities: ArrayLike, seed: int = 0, first_row: int = 0) -> NDArray[np.uint8]:
    """Draw 0/1 rows from (rows, units) probabilities, with the same bits on every machine.

    A part of a data set, with the number of its `first_row`, is drawn as it would be in the whole.
    """
    array = checks.matrix("probabilities", probabilities)
    key = stream_key(checks.whole("seed", seed, 0, checks.MAX_SEED), Stream.BINARIZE)
    first_row = checks.whole("first_row", first_row, 0)
    out = np.empty(array.shape, np.uint8)
    for rows, block in checks.unit_blocks("probabilities", array):
        out[rows] = draw_rows(block, key, first_row + rows.start)
    return out


def permutation(n: int, seed: int = 0) -> NDArray[np.int64]:
    """range(n) in a random order that is the same on every machine."""
    key = stream_key(checks.whole("seed", seed, 0, checks.MAX_SEED), Stream.ORDER)
    return shuffled(key, checks.whole("n", n), 0, n)


def shuffled(key: Key, rows: int, start: int, count: int) -> NDArray[np.int64]:
    out = np.empty(count, np.int64)
    fill_shuffled(key, rows, start, out)
    return out


def draw_rows(probabilities: NDArray[Any], key: Key, first_row: int) -> NDArray[np.bool_]:
    uniforms = uniform_rows(key, first_row, *probabilities.shape)
    return visible.draw(probabilities.astype(np.float32, copy=False), uniforms)


class Summary:
    """What samplers and estimates need to know of a model's data, and what a run keeps of it."""

    modes: layout.Floats | None = None  # hidden means: a model's own modes, found from the rows

    def __init__(
        self,
        rows: int,
        means: NDArray[np.float64],
        clusters: Clusters | None,
        modes: layout.Floats | None = None,
    ) -> None:
        self.rows, self.means, self.clusters, self.modes = rows, means, clusters, modes

    @property
    def spread_rows(self) -> NDArray[Any]:
        """Rows that lie far apart or, where the rows are gone, what stands for them."""
        return self.clusters.means if self.clusters else self.means[None]

    @property
    def shows_modes(self) -> bool:
        """Whether it leads to every mode that holds data."""
        return self.modes is not None or isinstance(self, Dataset)

    def independent_scores(self, rows: NDArray[Any]) -> NDArray[np.float64]:
        """The log-likelihood of each row under independent units."""
        odds = self.base_rates.astype(np.float64)
        return rows @ odds - visible.log_normalisers(odds).sum()

    @property
    def base_rates(self) -> NDArray[np.float32]:
        """Each unit's log-odds of being on, by Laplace's rule so that all are finite."""
        counts = self.means * self.rows
        return portable.log((counts + 1) / (self.rows - counts + 1))


class Dataset(Summary):
    """Rows of 0/1, kept as bits, or of probabilities, left where they are."""

    def __init__(self, data: ArrayLike, name: str = "data", units: int | None = None) -> None:
        self._array = checks.matrix(name, data, units)
        self.rows, self.units = self._array.shape
        blocks = checks.unit_blocks(name, self._array)
        first = next(blocks)  # of a small batch the only one, which is then checked just once
        binary = checks.is_binary(first[1]) and all(checks.is_binary(block) for _, block in blocks)
        shape = self.rows, layout.paired_tiles(self.units)
        self._bits = np.empty(shape, np.uint16) if binary else None
        kind = "bits" if binary else "probabilities"
        digest = hashlib.sha256(f"{self.rows} {self.units} {kind}\n".encode())
        sums = np.zeros(self.units, np.int64)
        is_small = len(first[1]) == self.rows
        for rows, block in [first] if is_small else checks.unit_blocks(name, self._array):
            if self._bits is None:
                block = np.abs(block).astype("<f4")  # -0.0 is 0.0
                sums += (block * _FIXED_POINT).astype(np.int64).sum(axis=0)
                digest.update(block.tobytes())
            else:
                on = block != 0
                self._bits[rows] = layout.pack(on)
                sums += on.sum(axis=0) * _FIXED_POINT
                digest.update(np.packbits(on, axis=1).tobytes())
        self.digest = digest.hexdigest()
        self.means = sums / _FIXED_POINT / self.rows
        self._sums = sums
        self._kept: NDArray[np.int64] | None = None  # the rows in use, if not all

    def split(self, count: int, copies_together: bool = False) -> tuple["Dataset", "Dataset"]:
        """All but `count` rows, uncopied and under the whole's digest, and those rows.

        The choice is the same for every seed, so that runs can be compared and continued.
        """
        order = permutation(self.rows)
        is_held = np.zeros(self.rows, bool)
        is_held[order[:count]] = True
        if copies_together and self.copies is not None:
            originals = order[self.copies[order] == order]
            sizes = np.bincount(self.copies)[originals]
            is_held = np.isin(self.copies, originals[: np.searchsorted(sizes.cumsum(), count) + 1])
        held_out = Dataset(checks.dense(self._array[np.flatnonzero(is_held)]))
        rest = copy.copy(self)
        for found in "clusters", "spread_rows":
            vars(rest).pop(found, None)
        rest._kept, rest.rows = np.flatnonzero(~is_held), self.rows - held_out.rows
        rest.means = (self._sums - held_out._sums) / _FIXED_POINT / rest.rows
        return rest, held_out

    @cached_property
    def copies(self) -> NDArray[np.intp] | None:
        """For each given row, the first that it is a copy of. None if there are hardly any."""
        hashes = np.empty(self._array.shape[0], np.uint64)
        for rows, block in checks.unit_blocks("data", self._array):
            cells = np.abs(block).astype("<f4") if self._bits is None else self._bits[rows]
            digests = (hashlib.blake2b(row.tobytes(), digest_size=8).digest() for row in cells)
            hashes[rows] = np.frombuffer(b"".join(digests), "<u8")

        def take(rows: NDArray[np.intp]) -> NDArray[np.float32]:
            return checks.dense(self._array[rows]).astype(np.float32)

        return groups_of_copies(hashes, take, self.independent_scores)

    @cached_property
    def clusters(self) -> Clusters:  # type: ignore[override]
        """Copies count once, or a cluster could be one row and give it away."""
        rows = self.some_rows()
        return fit_clusters(rows if self.copies is None else np.unique(rows, axis=0))

    @cached_property
    def spread_rows(self) -> NDArray[np.uint8]:
        rows = self.some_rows()
        return rows[spread_out(rows, _MOST_SPREAD)[0]]

    def summary(self, modes: layout.Floats | None = None) -> Summary:
        """Without the rows, and with the clusters only if anything has had them fitted."""
        return Summary(self.rows, self.means, vars(self).get("clusters"), modes)

    def binary_blocks(self) -> Iterator[NDArray[np.uint8]]:
        """Every row that was given, once, as 0/1. Probabilities get the same draw each time."""
        for rows, block in checks.unit_blocks("data", self._array):
            yield binarize(block, first_row=rows.start)

    def some_rows(self) -> NDArray[np.uint8]:
        """All the rows as 0/1 or, if there are very many, a fixed random choice of them."""
        count = rows_to_fit(self._rows_at_hand(), self.units)
        return layout.unpack(self.batches(0, 0, 1, count)[0], self.units)

    def batches(self, seed: int, first: int, count: int, size: int) -> layout.States:
        """Batches `first` onwards, as (batch, tile, row).

        They are cut from an endless stream of shuffled epochs. So none is short, and every row
        has the same weight whether or not the size divides the number of rows.
        """
        key = stream_key(seed, Stream.ORDER)
        chosen = shuffled(key, self._rows_at_hand(), first * size, count * size)
        if self._kept is not None:
            chosen = self._kept[chosen]
        if self._bits is None:
            key = stream_key(seed, Stream.DATA)
            bits = layout.pack(draw_rows(checks.dense(self._array[chosen]), key, first * size))
        else:
            bits = self._bits.take(chosen, axis=0)
        return np.ascontiguousarray(bits.reshape(count, size, -1).transpose(0, 2, 1))

    def _rows_at_hand(self) -> int:
        """Online learning counts earlier batches in `rows` too."""
        return self._array.shape[0] if self._kept is None else len(self._kept)
