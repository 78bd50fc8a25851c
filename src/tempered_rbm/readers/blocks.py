"""From the cells of a text to a compact DataFrame."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, count, groupby, islice
from typing import NamedTuple

import numpy as np
import pandas as pd
from fastnumbers import try_array

from ..tables.cells import CODE, meaning
from ..tables.table import rows_per_block
from .layout import Row
from .source import Request, stacked


class Block(NamedTuple):
    lines: np.ndarray  # the number of each row's line
    codes: np.ndarray  # of each cell, into the spellings
    spellings: np.ndarray


def gathered(rows: Iterator[Row], width: int) -> Iterator[Block]:
    while batch := [*islice(rows, rows_per_block(16 * width))]:
        cells = np.fromiter(chain.from_iterable(row.cells for row in batch), object)
        codes, spellings = pd.factorize(cells)
        yield Block(np.array([row.line for row in batch]), codes.reshape(-1, width), spellings)


def frame_of(
    blocks: Callable[[], Iterator[Block]], width: int, request: Request, words: Iterable[int] = ()
) -> pd.DataFrame:
    """Small numbers share one compact array, and other columns keep their text.

    Those are the columns of `words`, and any with a word or with what may be an id.
    """
    is_text, lines = np.isin(np.arange(width), [*words]), list[np.ndarray]()
    texts = defaultdict[int, _TextColumn](_TextColumn)

    def numbers() -> Iterator[np.ndarray]:
        done = 0
        for block in blocks():
            request.check_shape((done := done + len(block.lines), width))
            lines.append(block.lines.astype(np.min_scalar_type(block.lines[-1])))
            yield _numbers(block, is_text)
            for at in np.flatnonzero(is_text).tolist():
                texts[at].add(block, at)

    values = stacked(numbers()).reshape(-1, width)
    if not lines:
        raise ValueError("the file holds no rows")
    late = {at: _TextColumn() for at, text in texts.items() if len(text.codes) < len(lines)}
    for block in blocks() if late else ():  # these started with numbers alone
        for at, text in late.items():
            text.add(block, at)
    texts, parts = texts | late, []
    for as_text, run in groupby(range(width), is_text.__getitem__):
        ats = [*run]
        part = {at: texts.pop(at).whole() for at in ats if as_text}
        parts.append(pd.DataFrame(part or values[:, ats[0] : ats[-1] + 1], copy=False))
    frame = pd.concat(parts, axis=1, ignore_index=True)
    first, last = int(lines[0][0]), int(lines[-1][-1])
    index = range(first, last + 1) if last - first + 1 == len(frame) else np.concatenate(lines)
    frame.index = pd.Index(index, name="line")
    return frame


def _numbers(block: Block, is_text: np.ndarray) -> np.ndarray:
    """Also marks the columns that turn out to be text. Their numbers are 0."""
    if is_text.all():
        return np.zeros(block.codes.shape, np.uint8)
    codes = block.codes[:, ~is_text] if is_text.any() else block.codes
    used = np.flatnonzero(np.bincount(codes.ravel()))
    numbers = np.zeros(len(block.spellings))
    numbers[used] = try_array(block.spellings[used].tolist(), on_fail=_number, nan=_number)
    whole = used[np.floor(numbers[used]) == numbers[used]]
    numbers[[at for at in whole if CODE.fullmatch(block.spellings[at])]] = math.inf
    size = abs(numbers)
    if (is_large := (size > 255) | ((size > 1) & (np.floor(size) < size))).any():
        large = is_large[block.codes].any(axis=0) & ~is_text
        is_most = large.sum() > max(8, len(large) / 4)  # as in images of 16 bits
        is_text |= (size > 2**24)[block.codes].any(axis=0) if is_most else large
    values = stacked([numbers]).take(block.codes)
    values[:, is_text] = 0
    return values


def _number(cell: str) -> float:
    """NaN for a gap, and infinity for a word."""
    found = meaning(cell)
    return math.nan if found is None else math.inf if isinstance(found, str) else found


class _TextColumn:
    def __init__(self) -> None:
        self.known = defaultdict[str, int](count().__next__)  # gives a new cell the next number
        self.codes = list[np.ndarray]()

    def add(self, block: Block, at: int) -> None:
        codes = block.codes[:, at].astype(np.intp)
        (used,) = np.bincount(codes).nonzero()
        found = [self.known[cell] for cell in block.spellings[used].tolist()]
        numbers = np.empty(len(block.spellings), np.min_scalar_type(-len(self.known)))
        numbers[used] = found
        self.codes.append(numbers.take(codes))

    def whole(self) -> pd.Categorical:
        return pd.Categorical.from_codes(np.concatenate(self.codes), [*self.known])
