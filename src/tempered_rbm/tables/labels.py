"""Asks about a column among bits or pixels that may be a label, and so no data."""

import math
import re

import numpy as np

from ..columns import Column
from .ids import words_of
from .spelling import are_bits
from .values import Values
from .wording import listed

# A common noun marks a label only by itself, or in the first or last column, where labels stand.
_NOUN = "class|target|category|outcome|index"
_LABEL_NAME = re.compile(
    rf"\b(labels?|id|idx)\b|^(true )?(y|{_NOUN}|response|digit|split|fold|group)"
    r"( (value|name|true|train|test))?$"
)
_MOST_CLASSES = 100


def refuse_labels(values: Values, modelled: dict[int, Column], settled: set[int]) -> None:
    """Ask about the columns that look like labels, unless an option has `settled` them."""
    table, columns = values.table, sorted(modelled)
    classes = [at for at in columns if not _is_like_bits(modelled[at])]
    if len(columns) < 2 or len(table.row_shape) > 1 or len(classes) > 1:
        return
    is_image = _is_image_size(len(columns) - 1)  # if one column is a label
    # Outside an image, a column of words is data, and so are the bits beside a class.
    suspects = {*columns} if is_image or not classes else {*filter(values.is_numeric, classes)}
    ends = {columns[0], columns[-1]} & suspects
    found = {}
    for at in ends:
        if table.names and not table.name(at):
            found[at] = "has no name in the header, as an index or a label may"
        elif (is_image or not table.names) if at in classes else _is_odd(values, at, columns):
            found[at] = "holds other values than the rest"
    names = {at: words_of(table.name(at)) for at in columns if table.name(at)}
    named = {at for at, name in names.items() if _LABEL_NAME.search(name)}
    named |= {at for at in ends if re.search(rf"\b({_NOUN})\b", names.get(at, ""))}
    if "x" in names.values():  # beside which y is just another feature
        named = {at for at in named if names[at] != "y"}
    if 2 * len(named) <= len(columns):  # or else that is just how the features are named
        found |= dict.fromkeys(named & suspects, "is named like a label or an index")
    if labels := sorted(found.keys() - settled):
        raise ValueError(
            f"{listed([f'{table.label(at)} {found[at]}' for at in labels])}; add "
            f"{table.option('drop_columns', labels)} to leave out what is not data, or "
            f"{table.option('keep_columns', labels)} for what is"
        )


def _is_like_bits(column: Column) -> bool:
    """Whether the column has no levels, or only some spelling of no and yes."""
    return column.kind == "ticks" or column.levels == (-1, 1) or are_bits(column.levels)


def _is_odd(values: Values, at: int, columns: list[int]) -> bool:
    """Whether it holds small whole numbers among grey levels, or bits among spins or fractions."""
    low, high, whole = values.ranges
    others = [each for each in columns if each != at and low[each] < high[each]]
    if values.table.rows < 8 or len(others) < 2 or not (low[at] < high[at] and whole[at]):
        return False
    if (brightest := high[others].max()) > _MOST_CLASSES:  # a corner is dim too, but seldom lit
        is_common = np.mean(values.required_numbers(at).values != 0) >= 1 / 4
        is_dim = high[at] <= min(_MOST_CLASSES, brightest / 4)
        return bool(is_dim and (is_common or _is_image_size(len(columns) - 1)))
    is_alike = whole[others] & ((low[others] < 0) == (low[at] < 0))
    return not is_alike.any()


def _is_image_size(pixels: int) -> bool:
    """Whether a square image of at least 8 × 8, grey or in colour, has this many values."""
    return pixels >= 64 and pixels in (math.isqrt(pixels) ** 2, 3 * math.isqrt(pixels // 3) ** 2)
