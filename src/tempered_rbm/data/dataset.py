"""Training rows: checked, summarised and served in shuffled batches."""

import copy
import hashlib
import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import checks
from ..clusters import Clusters, fit_clusters, kmeans_seeds, rows_to_fit
from ..columns import Columns
from ..kernels import layout, portable
from ..kernels.gaps import Gaps, redraw_gaps
from ..kernels.randomness import Stream, stream_key, uniform_rows
from ..model import RBM
from . import draw_rows, permutation, shuffled
from .copies import groups_of_copies
from .summary import Summary
from .weights import weighted

_MOST_SPREAD_ROWS = 1536
_FIXED_POINT = 2**24  # integer sums do not depend on the order of addition
_CELLS_AT_ONCE = 2**22
_COMPLETING = 4  # `rows_completed_by` takes this many times the Gibbs steps of an update


class Dataset(Summary):
    """Rows of 0/1, which are packed as bits, or of probabilities, which are not copied.

    NaN is a gap (a missing cell). Each gap has a first filling: a fixed draw from the data's
    clusters, from which Gibbs sampling starts.

    A row with one of the `weights` is one observation, which enters batches in proportion to its
    weight. A row with one of the `counts` stands for so many observations.
    """

    shows_modes = True
    coding: Columns | None = None  # the columns of the table that the rows encode, if any

    def __init__(
        self,
        data: ArrayLike,
        name: str = "data",
        units: int | None = None,
        widths: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        counts: ArrayLike | None = None,
    ) -> None:
        array = checks.matrix(name, data, units)
        self._name, self.units = name, array.shape[1]
        self.widths = checks.widths(widths, self.units)
        binary, has_gaps = True, False
        for _, block in checks.unit_blocks(name, array, widths=self.widths, gaps=True):
            binary = binary and checks.is_binary(block)
            has_gaps = has_gaps or bool(np.isnan(block.min()))
        self._array, self._weights = weighted(array, weights, counts)
        self._is_counted = counts is not None
        self.rows = self._array.shape[0]
        shape = self.rows, layout.paired_tiles(self.units)
        self._bits = np.empty(shape, np.uint16) if binary else None
        self._gaps = np.empty(shape, np.uint16) if has_gaps else None
        kind = "bits" if binary else "probabilities"
        digest = hashlib.sha256(f"{self.rows} {self.units} {kind}\n".encode())
        for rows, block in checks.row_blocks(self._array):
            if self._gaps is not None:
                self._gaps[rows] = layout.pack(np.isnan(block))
            if self._bits is None:
                digest.update(_gaps_as_zero(block).tobytes())
            else:
                self._bits[rows] = layout.pack(on := block == 1)
                digest.update(np.packbits(on, axis=1).tobytes())
        groups = np.array(self.widths) if len(self.widths) < self.units else None
        for label, part in ("widths", groups), ("gaps", self._gaps), ("weights", self._weights):
            if part is not None:
                digest.update(label.encode() + part.astype(part.dtype.newbyteorder("<")).tobytes())
        self._kept: NDArray[np.int64] | None = None  # the rows in use, if not all
        self.digest, self.means = digest.hexdigest(), self._means()
        self.is_all_gaps = False
        if self._gaps is not None:
            # The more cells a row lacks, the more Gibbs steps it needs to leave its first filling.
            lacks = np.bitwise_count(self._gaps).sum(axis=1, dtype=np.int64)
            self.is_all_gaps = bool(lacks.min() == self.units)
            self.gap_steps = 2 + int(10 * lacks.sum() // (np.count_nonzero(lacks) * self.units))

    def split(self, count: int, copies_together: bool = True) -> tuple["Dataset", "Dataset"]:
        """Return the rows to train on, which keep this digest, and about `count` held-out rows.

        The choice is the same for every seed, so that runs can be compared and continued.
        """
        order = permutation(self.rows)
        groups = self._groups() if copies_together else np.arange(self.rows)
        firsts = order[groups[order] == order]
        sizes = np.bincount(groups)[firsts]
        fits = sizes <= max(count, np.median(sizes))  # so one row's copies cannot fill the set
        taken = np.searchsorted(sizes[fits].cumsum(), count) + 1
        is_held = np.isin(groups, firsts[fits][:taken])
        held = np.flatnonzero(is_held)
        weights = None if self._weights is None else self._weights[held]
        held_out = Dataset(checks.dense(self._array[held]), widths=self.widths, weights=weights)
        held_out.observations = self._observations_in(held)
        rest = self._copy()
        rest._kept, rest.rows = np.flatnonzero(~is_held), self.rows - len(held)
        rest.means = rest._means()
        return rest, held_out

    def grouped_as(self, widths: tuple[int, ...]) -> "Dataset":
        """Return the same rows and digest, with some bits joined into categorical columns."""
        if widths == self.widths:
            return self
        for _ in checks.unit_blocks(self._name, self._array, widths=widths, gaps=True):
            pass
        other = self._copy()
        vars(other).pop("copies", None)
        other.widths = widths
        other.means = other._means()
        return other

    def is_one_hot(self, units: range) -> bool:
        """Return whether exactly one of these units is on in every row where any is known."""
        for rows in slice(64), slice(None):  # most candidates fail in the first rows
            cells = checks.dense(self._array[rows, units.start : units.stop])
            has_one = ((cells == 1).sum(axis=1) == 1) & (cells.sum(axis=1) == 1)
            if not has_one[~np.isnan(cells).all(axis=1)].all():
                return False
        return True

    @cached_property
    def copies(self) -> NDArray[np.intp] | None:
        """For each given row, the first row that it is a copy of. None if there are no copies."""
        hashes = np.empty(self._array.shape[0], np.uint64)
        for rows, block in checks.row_blocks(self._array):
            cells = self._bits[rows] if self._bits is not None else _gaps_as_zero(block)
            if self._gaps is not None:
                cells = np.hstack([cells, self._gaps[rows]])
            digests = (hashlib.blake2b(row.tobytes(), digest_size=8).digest() for row in cells)
            hashes[rows] = np.frombuffer(b"".join(digests), "<u8")
        return groups_of_copies(hashes, self._rows_with_gaps, self.widths)

    @cached_property
    def observations(self) -> float:
        """The effective number of rows: copies count once, and uneven weights count for less."""
        return self._observations_in(self._used())

    @cached_property
    def clusters(self) -> Clusters:  # type: ignore[override]
        """A mixture of independent columns that is fitted to the rows.

        Its means count copies once and ignore weights, because a cluster could otherwise be a
        single row and disclose it. Its shares do count copies and weights.
        """
        rows = self.some_rows(gaps=True)
        if self.copies is None and self._weights is None:
            return fit_clusters(rows, self.widths)
        used = self._used()
        if self.copies is not None:
            used = np.unique(self.copies[used])
        chosen = used[permutation(len(used))[: rows_to_fit(len(used), self.units)]]
        found = fit_clusters(self._rows_with_gaps(chosen), self.widths)
        shares = portable.sums(portable.softmax(found.log_joint(rows)).T) / len(rows)
        order = np.argsort(-shares, kind="stable")
        return Clusters(shares[order].astype(np.float32), found.means[order], self.widths)

    @cached_property
    def spread_rows(self) -> NDArray[np.uint8]:
        rows = self.some_rows()
        return rows[kmeans_seeds(rows, _MOST_SPREAD_ROWS)[0]]

    def summary(self, modes: layout.Floats | None = None) -> Summary:
        """Return a `Summary` of the rows. It has the clusters only if they are already fitted."""
        return Summary(self.rows, self.means, vars(self).get("clusters"), modes, self.widths)

    def scores(self, of_rows: Callable[[NDArray[Any]], NDArray[np.float64]]) -> NDArray[np.float64]:
        """Return `of_rows` of every given row times its relative weight, for a weighted mean.

        The function gets 0/1 rows with NaN in the gaps. Probabilities get the same draw each time.
        """
        key, parts = stream_key(0, Stream.BINARIZE), []
        for rows, block in checks.row_blocks(self._array):
            drawn = draw_rows(_gaps_as_zero(block), key, rows.start, self.widths).astype(np.uint8)
            parts.append(of_rows(self._with_gaps(drawn, rows)))
        weights = self._weights_or_ones()
        return np.concatenate(parts) * (weights * len(weights) / weights.cumsum()[-1])

    def some_rows(self, gaps: bool = False) -> NDArray[Any]:
        """Return the rows as 0/1, or a fixed sample of them if they are many or have weights.

        Gaps hold their first filling, or NaN if `gaps` is true.
        """
        chosen = self._chosen(0, 0, rows_to_fit(self._rows_at_hand(), self.units))
        if gaps:
            return self._rows_with_gaps(chosen)
        return layout.unpack(self._drawn(chosen, 0, 0, filled=True).T, self.units)

    def rows_completed_by(self, model: RBM) -> NDArray[np.uint8]:
        """Return `some_rows` with gaps drawn from the model, to be compared with its samples."""
        rows = self.some_rows()
        if not self.gap_steps:
            return rows
        network, bits = layout.new_network(model), layout.pack(rows).T.copy()
        units = self.gaps_of_batches(0, 0, 1, len(rows))
        gaps = Gaps(units, _COMPLETING * self.gap_steps, layout.new_chains(network, len(rows)))
        worker = layout.new_worker(len(rows))
        redraw_gaps(worker, network, bits, gaps, 0, stream_key(1, Stream.GAPS))
        return layout.unpack(bits, self.units)

    def blocks(self) -> Iterator[NDArray[np.uint8]]:
        """Yield blocks of 0/1 rows, each row in use once and with its gaps' first filling."""
        used = self._used()
        for start in range(0, len(used), size := 1 + _CELLS_AT_ONCE // self.units):
            bits = self._drawn(used[start : start + size], 0, start, filled=True)
            yield layout.unpack(bits.T, self.units)

    def batches(self, seed: int, first: int, count: int, size: int) -> layout.States:
        """Return `count` batches from `first`, as (batch, tile, row), with the first filling.

        They are cut from an endless stream of shuffled epochs. So none is short, and every row
        has its own weight whether or not the size divides the number of rows.
        """
        chosen = self._chosen(seed, first * size, count * size)
        return _in_batches(self._drawn(chosen, seed, first * size, filled=True), size)

    def gaps_of_batches(self, seed: int, first: int, count: int, size: int) -> layout.States:
        assert self._gaps is not None
        return _in_batches(self._gaps[self._chosen(seed, first * size, count * size)], size)

    def _chosen(self, seed: int, start: int, count: int) -> NDArray[np.int64]:
        """Return the row numbers at `count` places, from `start`, in the stream of epochs.

        With weights, an epoch cuts their sum into equal parts, and draws a row from each.
        """
        chosen = shuffled(stream_key(seed, Stream.ORDER), self._rows_at_hand(), start, count)
        if self._weights is not None:
            edges = self._weight_sums
            within = uniform_rows(stream_key(seed, Stream.ROW_WEIGHTS), start, count, 1)[:, 0]
            chosen = np.searchsorted(edges[:-1], (chosen + within) * (edges[-1] / len(edges)))
        return chosen if self._kept is None else self._kept[chosen]

    @cached_property
    def _weight_sums(self) -> NDArray[np.float64]:
        """The cumulative weights of the rows in use."""
        return self._weights_or_ones()[slice(None) if self._kept is None else self._kept].cumsum()

    def _drawn(
        self, chosen: NDArray[np.int64], seed: int, start: int, filled: bool
    ) -> layout.States:
        if self._bits is None:
            rows = _gaps_as_zero(checks.dense(self._array[chosen]))
            bits = layout.pack(draw_rows(rows, stream_key(seed, Stream.DATA), start, self.widths))
        else:
            bits = self._bits.take(chosen, axis=0)
        return bits | self._first_filling[chosen] if filled and self._gaps is not None else bits

    @cached_property
    def _first_filling(self) -> layout.States:
        """One draw of the gaps from the clusters. It follows from the data, so no file holds it."""
        assert self._gaps is not None
        out, key = self._gaps.copy(), stream_key(0, Stream.GAPS)
        for rows, block in checks.row_blocks(self._array):
            chances = portable.softmax(self.clusters.log_joint(block)).cumsum(axis=1)
            draws = uniform_rows(key, len(out) + rows.start, len(block), 1)
            means = self.clusters.means[(chances[:, :-1] <= draws).sum(axis=1)]
            out[rows] &= layout.pack(draw_rows(means, key, rows.start, self.widths))
        return out

    def _used(self) -> NDArray[np.int64]:
        return np.arange(self._rows_at_hand()) if self._kept is None else self._kept

    def _groups(self) -> NDArray[np.intp]:
        """Return for each row the first row that it is a copy of. Counted rows are no copies."""
        if self._is_counted or self.copies is None:
            return np.arange(self._array.shape[0])
        return self.copies

    def _observations_in(self, rows: NDArray[np.int64]) -> float:
        """Return Kish's effective sample size of these rows, times the share that is distinct."""
        weights = self._weights_or_ones()[rows]
        evenness = math.fsum(weights) ** 2 / math.fsum(weights * weights) / len(rows)
        return len(np.unique(self._groups()[rows])) * evenness

    def _rows_with_gaps(self, chosen: NDArray[np.int64]) -> NDArray[Any]:
        rows = layout.unpack(self._drawn(chosen, 0, 0, filled=False).T, self.units)
        return self._with_gaps(rows, chosen)

    def _with_gaps(self, rows: NDArray[np.uint8], which: slice | NDArray[np.int64]) -> NDArray[Any]:
        if self._gaps is None:
            return rows
        return np.where(layout.unpack(self._gaps[which].T, self.units), np.float32("nan"), rows)

    def _means(self) -> NDArray[np.float64]:
        """Return each unit's mean over its known cells. A column with none is uniform."""
        if self._bits is not None and self._gaps is self._weights is self._kept is None:
            blocks = checks.row_blocks(self._array)  # online learning comes here for every batch
            return np.divide(sum((block == 1).sum(axis=0) for _, block in blocks), self.rows)
        weights = self._weights_or_ones()
        if self._kept is not None:
            weights = weights * np.isin(np.arange(len(weights)), self._kept)
        weights = (weights / weights.max() * _FIXED_POINT).astype(np.int64)
        on, known = np.zeros(self.units, np.int64), np.full(self.units, weights.sum())
        for rows, block in checks.row_blocks(self._array):
            if self._bits is None:
                on += (_gaps_as_zero(block) * weights[rows, None]).astype(np.int64).sum(axis=0)
            else:
                on += np.einsum("r,ru->u", weights[rows], block == 1)
            if self._gaps is not None:
                known -= np.einsum("r,ru->u", weights[rows], np.isnan(block))
        if (seen := known > 0).all():
            return on / known
        even = 1 / np.maximum(self.widths, 2).repeat(self.widths)
        return np.where(seen, on / np.where(seen, known, 1), even)

    def _weights_or_ones(self) -> NDArray[np.float64]:
        return np.ones(self._array.shape[0]) if self._weights is None else self._weights

    def _copy(self) -> "Dataset":
        other = copy.copy(self)
        for found in "clusters", "observations", "spread_rows", "_first_filling", "_weight_sums":
            vars(other).pop(found, None)
        return other

    def _rows_at_hand(self) -> int:
        """Return the number of rows in use, without earlier batches of online learning."""
        return self._array.shape[0] if self._kept is None else len(self._kept)


class TableRows(Dataset):
    """Rows of units, with the table columns that they encode. `train` takes them as they are."""

    def __init__(
        self, units: Any, name: str, columns: Columns, weights: Any = None, counts: Any = None
    ) -> None:
        super().__init__(units, name, sum(columns.sizes), columns.widths, weights, counts)
        self.coding = columns


def _gaps_as_zero(block: NDArray[Any]) -> NDArray[np.float32]:
    """Return the block as float32, with 0 in place of NaN and of -0.0."""
    return np.where(block > 0, block, 0).astype("<f4", copy=False)


def _in_batches(bits: layout.States, size: int) -> layout.States:
    return np.ascontiguousarray(bits.reshape(-1, size, bits.shape[1]).transpose(0, 2, 1))
