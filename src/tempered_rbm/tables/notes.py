"""What the user is told of the decision on the columns."""

import math
from collections.abc import Iterator

import numpy as np

from ..columns import OTHER, Column
from .levels import lone_label
from .spelling import is_gap
from .values import FEW_VALUES, Values
from .wording import counted, listed, quote

BINNED = "the likelihood of a column of numbers is that of its bins"
_ONLY_CARRIED = "which are only carried to the outputs"
_CARRIED = {
    "ids": "ids",
    "dates": "dates or times",
    "free text": "free text",
    "varied": "codes or names that are too varied for categories",
    "few numbers": "numbers too few to learn from",
}
_KINDS = {
    "categories": "categories",
    "numbers": "numbers",
    "letters": "the positions of an alignment",
    "bits": "bits",
    "probabilities": "probabilities",
}
_ROWS_JUDGED, _COLUMNS_JUDGED = 2000, 300
_STRONG, _KEPT = 0.3, 0.5  # a correlation, and the share of it that drawing bits should keep


def on_columns(
    values: Values, modelled: dict[int, Column], carried: dict[int, str]
) -> Iterator[str]:
    """The notes on what each column was taken for. They quote no cell that the run omits."""
    table = values.table

    def described(at: int) -> str:
        name, column = quote(table.name(at)) if table.names else str(at + 1), modelled.get(at)
        if not column:
            return name
        if column.bins or len(column.levels) > 4:
            return f"{name} ({counted(len(column.levels), 'bin' if column.bins else 'level')})"
        return f"{name} ({'/'.join(str(level)[:20] for level in column.levels)})"

    for what, called in _CARRIED.items():
        columns = sorted(at for at in carried if carried[at] == what)
        if columns and table.format != "alignment":
            note = f"took {table.numbered(columns)} for {called}, {_ONLY_CARRIED}"
            if names := listed([described(at) for at in columns if table.name(at)]):
                note += f": {names}"
            if what == "varied":
                note += f"; {table.option('categorical', columns)} models them"
            yield note
    if empty := [at for at in carried if carried[at] == "empty"]:
        yield f"left out what is empty: {table.numbered(empty)}"
    kinds = {column.kind for column in modelled.values()}
    is_plain = not carried and kinds <= {"bits", "probabilities"}  # which needs no note
    for kind, called in _KINDS.items():
        columns = [at for at, column in modelled.items() if column.kind == kind]
        if columns and not is_plain:
            is_listed = kind in ("categories", "numbers")
            names = f": {listed([*map(described, columns)])}" if is_listed else ""
            yield f"took {table.numbered(columns)} for {called}{names}"
    if "numbers" in kinds:
        yield BINNED
    if pooled := [at for at, column in modelled.items() if column.pooled]:
        yield f"pooled the texts that only one row holds as {OTHER}, in {table.numbered(pooled)}"
    if table.width > max(1000, 100 * table.rows) and table.has_flags:
        yield "there are far more columns than rows; --transpose swaps the two"
    side = math.isqrt(max(0, len(modelled) - 1))
    if side > 16 and side**2 == len(modelled) - 1 and not table.names:
        yield f"{len(modelled)} columns are one more than a square image has: is one a label?"


def cautions(values: Values, modelled: dict[int, Column], carried: dict[int, str]) -> Iterator[str]:
    """The notes on what the user may have meant otherwise."""
    table = values.table
    low, high, _ = values.ranges
    if ticks := [at for at, column in modelled.items() if column.kind == "ticks"]:
        yield f"took {table.numbered(ticks)} for ticked boxes, where an empty cell means no"
    suspect = [at for at in modelled if not (low[at] < high[at] or high[at] == 0 or at in ticks)]
    if table.format != "alignment" and (lone := [at for at in suspect if lone_label(values, at)]):
        yield (
            f"found only one value and gaps in {table.numbered(lone)}; a gap is unknown, so fill "
            "those that stand for no"
        )
    texts = [at for at in [*modelled, *carried] if table.cells[at].declared == "text"]
    levels = {str(level) for at in texts if at in modelled for level in modelled[at].levels}
    if codes := sorted(filter(is_gap, levels - {""})):
        option = table.setting("gaps", codes)
        yield f"took {listed([*map(quote, codes)])} for levels; {option} makes such strings gaps"
    numbers = [at for at in texts if (found := values.numbers(at)) and not found.are_codes]
    numbers = [at for at in numbers if len(table.cells[at].tally.texts) > FEW_VALUES]
    if numbers:
        yield (
            f"the numbers in {table.numbered(numbers)} are stored as strings, and so were taken "
            f"for text; {table.option('numeric', numbers)} makes them measurements"
        )


def on_lost_correlations(values: Values, modelled: dict[int, Column]) -> tuple[str, ...]:
    """Advice, if bits that are drawn from the fractions are far less related than the fractions."""
    fractions = [at for at, column in modelled.items() if column.kind == "probabilities"]
    if len(fractions) < 2 or values.ranges.high[fractions].max() > 1 or values.table.rows < 30:
        return ()
    matrix = values.matrix(fractions[:: 1 + len(fractions) // _COLUMNS_JUDGED])
    assert matrix is not None
    rows = matrix[:: 1 + len(matrix) // _ROWS_JUDGED].astype(float)
    known = ~np.isnan(rows)
    means = np.nansum(rows, axis=0) / known.sum(axis=0).clip(1)
    centred = np.where(known, rows - means, 0)
    covariances = centred.T @ centred / len(rows)
    variances = covariances.diagonal().copy()
    np.fill_diagonal(covariances, 0)

    def strongest_correlations(variances: np.ndarray) -> np.ndarray:
        spreads = np.sqrt(variances) + 1e-12
        return np.abs(covariances / np.outer(spreads, spreads)).max(axis=0)

    # Drawing bits keeps the covariances between columns, but raises each column's variance.
    before, after = strongest_correlations(variances), strongest_correlations(means * (1 - means))
    strong = before > max(_STRONG, 5 / len(rows) ** 0.5)
    if not strong.any() or after[strong].sum() > _KEPT * before[strong].sum():
        return ()
    return (
        "The fractions were taken for probabilities, and bits drawn from them have correlations "
        f"of {after[strong].mean():.2f} where the fractions have {before[strong].mean():.2f}. "
        f"If they are measurements, train with {values.table.option('numeric', fractions)}"
        + ("." if values.table.has_flags else " (--numeric on the command line)."),
    )
