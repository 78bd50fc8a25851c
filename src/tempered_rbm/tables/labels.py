"""Columns among bits or pixels that may be a label. In a table of categories a class is data."""

import math

import numpy as np

from ..columns import Column
from .ids import words_of
from .spelling import are_bits
from .values import Values
from .wording import listed

# A label word marks a column wherever it stands in the name. A common noun does so only by
# itself, as in "true_class", or in the places where labels stand: "immune_response" is a feature.
_LABEL_WORDS = {"label", "labels", "lbl", "classlabel", "id", "idx"}
_END_NOUNS = {"class", "classes", "target", "targets", "category", "outcome", "index"}
_LABEL_NOUNS = _END_NOUNS | {"response", "digit", "split", "fold"}
_QUALIFIERS = {"true", "y", "value", "var", "variable", "name", "num", "code"}
_SPLITS = {"train", "test", "cv"}
_LABEL_NAMES = {"y", "y_true", "y_train", "y_test", "group", "row", "level_0"}
_MAX_CLASS = 100


def refuse_labels(values: Values, modelled: dict[int, Column], settled: set[int]) -> None:
    """Ask about the columns that look like labels, unless an option has `settled` them."""
    table = values.table
    labels = {at: why for at, why in _likely_labels(values, modelled).items() if at not in settled}
    if labels:
        reasons = listed([f"{table.label(at)} {labels[at]}" for at in sorted(labels)])
        raise ValueError(
            f"{reasons}; add {table.option('drop_columns', labels)} to leave out what is not data, "
            f"or {table.option('keep_columns', labels)} for what is"
        )


def _likely_labels(values: Values, modelled: dict[int, Column]) -> dict[int, str]:
    """The columns that may not be data, each with the reason."""
    table, columns = values.table, sorted(modelled)
    categorical = [at for at, column in modelled.items() if not _is_like_bits(column)]
    if len(columns) < 2 or len(table.row_shape) > 1 or len(categorical) > 1:
        return {}
    are_pixels = _is_image_size(len(columns) - 1)  # if one column is a label
    doubts = {
        at: why
        for at, why in _named_like_labels(values, columns).items()
        if are_pixels or not categorical or (at in categorical and values.is_numeric(at))
    }
    spins = {at for at in columns if modelled[at].levels == (-1, 1)}
    low, high, _ = values.ranges
    for at in {columns[0], columns[-1]} - doubts.keys():
        is_odd_one_out = len(columns) > 2 and spins in ({at}, {*columns} - {at})
        if at in categorical and (are_pixels or (values.is_numeric(at) and not table.names)):
            doubts[at] = "holds other values than the rest"
        elif not categorical and (is_odd_one_out or _is_unlike_the_rest(values, at, columns)):
            doubts[at] = f"holds whole numbers from {low[at]:g} to {high[at]:g}, unlike the rest"
    return doubts


def _is_like_bits(column: Column) -> bool:
    """Whether the column has no levels, or only some spelling of no and yes."""
    return column.kind == "ticks" or column.levels == (-1, 1) or are_bits(column.levels)


def _named_like_labels(values: Values, columns: list[int]) -> dict[int, str]:
    """The columns whose names suggest a label, each with the reason."""
    names = {at: values.table.name(at) for at in columns if values.table.names}
    has_x = "x" in map(str.lower, names.values())  # beside which y is just another feature
    label_names = _LABEL_NAMES - {"y"} if has_x else _LABEL_NAMES
    doubts = {}
    for at, name in names.items():
        words, at_an_end = {*words_of(name)}, at in (columns[0], columns[-1])
        if not name and at_an_end:
            doubts[at] = "has no name in the header, as an index or a label may"
        elif (
            words & (_LABEL_WORDS | _END_NOUNS if at_an_end else _LABEL_WORDS)
            or (words & _LABEL_NOUNS and words <= _LABEL_NOUNS | _QUALIFIERS | _SPLITS)
            or name.lower() in label_names
        ):
            doubts[at] = "is named like a label or an index"
    # In "digit_1, digit_2, ..." the word is just how the features are named.
    return doubts if 2 * len(doubts) <= len(columns) else {}


def _is_unlike_the_rest(values: Values, at: int, columns: list[int]) -> bool:
    """Whether it holds small whole numbers beside grey levels, or bits beside probabilities."""
    rows = values.table.rows
    low, high, whole = values.ranges
    others = [column for column in columns if column != at and values.is_numeric(column)]
    if not (others and low[at] < high[at] and whole[at] and (numbers := values.numbers(at))):
        return False
    if (brightest := high[others].max()) > _MAX_CLASS:
        is_common = rows >= 8 and np.count_nonzero(numbers.values) >= rows / 4
        is_small = high[at] <= min(_MAX_CLASS, brightest / 4)
        return bool(is_small and (is_common or _is_image_size(len(columns) - 1)))
    are_fractions = not whole[others].all() and not (whole & (low < high))[others].any()
    return bool(rows >= 8 and brightest <= 1 and are_fractions)


def _is_image_size(pixels: int) -> bool:
    """Whether a square image of at least 8 × 8, grey or in colour, has this many values."""
    side, colour_side = math.isqrt(pixels), math.isqrt(pixels // 3)
    return pixels >= 64 and pixels in (side**2, 3 * colour_side**2)
