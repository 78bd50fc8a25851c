"""Columns among bits or pixels that may be a label. In a table of categories a class is data."""

import math
import re

import numpy as np

from .cells import bit, meaning_of
from .columns import Level
from .table import Table

ID_WORD = re.compile(r"(?i:(^|[\W_])id([\W_]|$))|[a-z]I[dD]$")
ID_NAME = re.compile(ID_WORD.pattern + r"|(?i:(^|[\W_])(idx|index|row)([\W_]|$))")
# A label word marks a column wherever it stands in the name. A common noun does so only by
# itself, as in "true_class", or in the places where labels stand: "immune_response" is a feature.
LABEL_WORDS = {"label", "labels", "lbl", "classlabel", "id", "idx"}
END_NOUNS = {"class", "classes", "target", "targets", "category", "outcome", "index"}
LABEL_NOUNS = END_NOUNS | {"response", "digit", "split", "fold"}
QUALIFIERS = {"true", "y", "value", "var", "variable", "name", "num", "code", "train", "test", "cv"}
LABEL_NAMES = {"y", "y_true", "y_train", "y_test", "group", "row", "level_0"}
MAX_CLASS = 100


def likely_labels(
    table: Table, levels: dict[int, tuple[Level, ...]], settled: set[int]
) -> dict[int, str]:
    """Why each may not be data."""
    categories = [
        at
        for at, each in levels.items()
        if each != (-1, 1) and any(bit(meaning_of(level)) is None for level in each)
    ]
    if len(levels) < 2 or len(table.frame.attrs.get("row_shape", ())) > 1 or len(categories) > 1:
        return {}
    columns, spins = [*levels], {at for at in levels if levels[at] == (-1, 1)}
    are_pixels = _is_image_size(len(columns) - 1)
    doubts = {
        at: why
        for at, why in _named_like_labels(table, columns).items()
        if are_pixels or (categories in ([], [at]) and (table.is_numeric[at] or not categories))
    }
    for at in {columns[0], columns[-1]} - doubts.keys():
        if at in categories and (are_pixels or (table.is_numeric[at] and not table.names)):
            doubts[at] = f"holds {len(levels[at])} levels, unlike the rest"
        elif not categories and (
            (len(columns) > 2 and spins in ({at}, {*columns} - {at}))
            or _is_unlike_the_rest(table, at, columns)
        ):
            low, high, _ = table.ranges
            doubts[at] = f"holds whole numbers from {low[at]:g} to {high[at]:g}, unlike the rest"
    return {at: why for at, why in doubts.items() if at not in settled}


def _named_like_labels(table: Table, columns: list[int]) -> dict[int, str]:
    names = {column: table.name(column) for column in columns if table.names}
    lettered = {"y"} if "x" in map(str.lower, names.values()) else set()
    doubts = {}
    for column, name in names.items():
        words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}
        at_an_end = column in (columns[0], columns[-1])
        if not name and at_an_end:
            doubts[column] = "has no name in the header, as an index or a label may"
        elif (
            words & (LABEL_WORDS | END_NOUNS if at_an_end else LABEL_WORDS)
            or (words & LABEL_NOUNS and words <= LABEL_NOUNS | QUALIFIERS)
            or name.lower() in LABEL_NAMES - lettered
        ):
            doubts[column] = "is named like a label or an index"
    # In "digit_1, digit_2, ..." the word is just how the features are named.
    return doubts if 2 * len(doubts) <= len(columns) else {}


def _is_unlike_the_rest(table: Table, at: int, columns: list[int]) -> bool:
    """Small whole numbers beside grey levels, or bits beside probabilities."""
    low, high, whole = table.ranges
    others = [column for column in columns if column != at and table.is_numeric[column]]
    if not (others and low[at] < high[at] and whole[at]):
        return False
    if (brightest := np.fmax.reduce(high[others])) > MAX_CLASS:
        is_common = table.rows >= 8 and np.count_nonzero(table.numbers([at])) >= table.rows / 4
        is_small = high[at] <= min(MAX_CLASS, brightest / 4)
        return bool(is_small and (is_common or _is_image_size(len(columns) - 1)))
    are_fractions = not whole[others].all() and not (whole & (low < high))[others].any()
    return bool(table.rows >= 8 and brightest <= 1 and are_fractions)


def _is_image_size(pixels: int) -> bool:
    """Whether a square image of at least 8 × 8, grey or in colour, has this many values."""
    side, colour_side = math.isqrt(pixels), math.isqrt(pixels // 3)
    return pixels >= 64 and pixels in (side**2, 3 * colour_side**2)
