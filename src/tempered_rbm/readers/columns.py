"""Which columns are data. An index is dropped; what may be a label is never taken unasked."""

import math
import re
from collections.abc import Sequence

import numpy as np

from .survey import Survey, take_survey
from .table import Table, counted, quote

LABEL_WORDS = frozenset(
    {"label", "labels", "lbl", "class", "classes", "classlabel", "target", "targets", "category"}
    | {"outcome", "response", "digit", "id", "idx", "index", "split", "fold"}
)
LABEL_NAMES = frozenset({"y", "y_true", "y_train", "y_test", "group", "row", "level_0"})
COUNTER_WORDS = frozenset({"id", "idx", "index", "row", "level"})
MAX_CLASS = 100


def survey_data_columns(
    table: Table, drop: Sequence[str | int], keep: Sequence[str | int], notes: list[str]
) -> Survey:
    dropped, kept = _resolve(table, drop, "--drop-columns"), _resolve(table, keep, "--keep-columns")
    if both := dropped & kept:
        raise ValueError(f"{table.column_label(min(both))} is both dropped and kept")
    if dropped:
        notes.append(f"dropped {_listed(table, dropped)}")
    if unnamed := set(table.not_data) - kept - dropped:
        notes.append(f"dropped {_listed(table, unnamed)} as an index, a margin or remarks")
    left_out = dropped | unnamed
    columns = [column for column in range(table.width) if column not in left_out]
    if not columns:
        raise ValueError("no column is left")

    # Names are checked first, which spares a long read. A row counter is known only after it.
    suspects = [column for column in _named_like_labels(table, columns) if column not in kept]
    may_count = table.names and COUNTER_WORDS.intersection(_words(table.names[columns[0]]))
    if suspects and not (may_count and suspects == columns[:1]):
        raise _ask_about_names(table, suspects)
    survey = take_survey(table, columns)
    if len(table.row_shape) > 1:
        return survey  # a stack of images has no place for a label
    if survey.counts_rows and len(columns) > 1 and columns[0] not in kept:
        notes.append(f"dropped {table.column_label(columns[0])}, which counts the rows")
        survey = survey.without(0)
    elif suspects:
        raise _ask_about_names(table, suspects)
    _check_first_row(table, survey)
    _check_values(table, survey, kept, notes)
    return survey


def _resolve(table: Table, wanted: Sequence[str | int], option: str) -> set[int]:
    """Columns given by name, by number from 1 or as a range such as 2-5."""
    names, columns = table.names or [], set[int]()
    for item in map(str, wanted):
        if span := re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", item):
            first, last = int(span[1]), int(span[2] or span[1])
            if not 1 <= first <= last <= table.width:
                raise ValueError(f"{option} {item}: the columns are numbered 1 to {table.width}")
            columns.update(range(first - 1, last))
        elif item in names:
            columns.update(column for column, name in enumerate(names) if name == item)
        else:
            raise ValueError(f"{option}: no column is named {quote(item)}; give its number")
    return columns


def _listed(table: Table, columns: set[int] | list[int]) -> str:
    first = table.column_label(min(columns))
    return first if len(columns) == 1 else f"{first} and {counted(len(columns) - 1, 'other')}"


def _ask(table: Table, columns: list[int], reason: str) -> ValueError:
    numbers = ",".join(str(column + 1) for column in columns[:20])
    return ValueError(
        f"{table.column_label(columns[0])} {reason}; use --drop-columns {numbers} to leave it "
        f"out, or --keep-columns {numbers} if it is data"
    )


def _ask_about_names(table: Table, columns: list[int]) -> ValueError:
    if table.names and not table.names[columns[0]]:
        return _ask(table, columns, "has no name in the header, so it may be an index or a label")
    return _ask(table, columns, "is named like a label or an index")


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def _named_like_labels(table: Table, columns: list[int]) -> list[int]:
    if not table.names:
        return []
    names = {column: table.names[column] for column in columns}
    lettered = {"x", "y"} <= {name.lower() for name in names.values()}
    suspects = [
        column
        for column, name in names.items()
        if LABEL_WORDS.intersection(_words(name))
        or (name.lower() in LABEL_NAMES and not (lettered and len(name) == 1))
        or (not name and column in (columns[0], columns[-1]))
    ]
    # In "digit_1, digit_2, ..." the word is just how the features are named.
    return suspects if 2 * len(suspects) <= len(columns) else []


def _check_first_row(table: Table, survey: Survey) -> None:
    """Numbers can name columns too: years, wavelengths, a selection of pandas' columns."""
    if not table.first_row_may_be_header or survey.rows < 3 or len(survey.columns) < 2:
        return
    first = survey.first_row
    rest_in_range = survey.high_after_first.max() <= 1
    alone_large = rest_in_range and (first > 1).sum() > len(first) / 2
    # Among bits no three values rise; among other values, twelve hardly do by chance.
    too_long = 3 if rest_in_range and survey.whole_after_first.all() else 12
    if alone_large or (len(first) >= too_long and (np.diff(first) > 0).all()):
        raise ValueError(
            "row 1 is unlike the others; use --header if it names the columns, "
            "or --no-header if it is data"
        )


def _check_values(table: Table, survey: Survey, kept: set[int], notes: list[str]) -> None:
    """Look for a column whose values are of another kind than all the rest."""
    width = len(survey.columns)
    outside = (survey.high > 1) | (survey.low < -1)
    if width < 2 or outside.sum() == 1:
        return  # a lone column outside [-1, 1] is refused later, with its first such cell
    varies = survey.low < survey.high
    for position in (0, width - 1):
        column = int(survey.columns[position])
        if column in kept or not varies[position] or not survey.whole[position]:
            continue
        others = np.arange(width) != position
        low, high = survey.low[position], survey.high[position]
        if survey.high[others].max() > MAX_CLASS:
            common = survey.rows >= 8 and survey.nonzero[position] >= survey.rows / 4
            unlike = high <= MAX_CLASS and (common or _is_image_size(width - 1))
            unlike = unlike and 4 * high <= survey.high[others].max()
        elif not outside[others].any() and not survey.whole[others].all():
            unlike = survey.rows >= 8 and not (survey.whole & varies)[others].any()
        else:
            spins = (survey.low < 0)[others & varies]
            unlike = spins.size > 1 and (spins != (low < 0)).all()
        if unlike:
            reason = f"holds whole numbers from {low:g} to {high:g}, unlike the rest, as labels do"
            raise _ask(table, [column], reason)
    if width > 256 and _is_image_size(width - 1) and not table.names and not kept:
        notes.append(f"{width} columns are one more than a square image has: is one a label?")


def _is_image_size(pixels: int) -> bool:
    """Whether a square image of at least 8 × 8, grey or in colour, has this many values."""
    side, colour_side = math.isqrt(pixels), math.isqrt(pixels // 3)
    return pixels >= 64 and pixels in (side**2, 3 * colour_side**2)
