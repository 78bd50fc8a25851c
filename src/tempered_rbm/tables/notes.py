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
TOO_VARIED = "codes or names that are too varied for categories"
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

    reasons = set() if values.alphabet else {*carried.values()}  # sequences always have names
    for what in sorted(reasons - {"empty"}):
        columns = sorted(at for at in carried if carried[at] == what)
        note = f"took {table.numbered(columns)} for {what}, which are only carried to the outputs"
        if names := listed([described(at) for at in columns if table.name(at)]):
            note += f": {names}"
        if what == TOO_VARIED:
            note += f"; {table.option('categorical', columns)} models them"
        yield note
    if empty := [at for at in carried if carried[at] == "empty"]:
        yield f"left out what is empty: {table.numbered(empty)}"
    kinds = {column.kind for column in modelled.values()}
    is_plain = not carried and kinds <= {"bits", "probabilities"}  # which needs no note
    for kind in "categories", "numbers", "letters", "bits", "probabilities":
        columns = [at for at, column in modelled.items() if column.kind == kind]
        if columns and not is_plain:
            called = "the positions of an alignment" if kind == "letters" else kind
            if kind in ("categories", "numbers"):
                called += f": {listed([*map(described, columns)])}"
            yield f"took {table.numbered(columns)} for {called}"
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
    if ticks := [at for at, column in modelled.items() if column.kind == "ticks"]:
        yield f"took {table.numbered(ticks)} for ticked boxes, where an empty cell means no"
    suspects = (at for at in modelled if at not in ticks and values.ranges.high[at] != 0)
    if not values.alphabet and (lone := [at for at in suspects if lone_label(values, at)]):
        yield (
            f"found only one value and gaps in {table.numbered(lone)}; a gap is unknown, so fill "
            "those that stand for no"
        )
    texts = [at for at in [*modelled, *carried] if table.cells[at].declared == "text"]
    levels = {str(level) for at in texts if at in modelled for level in modelled[at].levels}
    if codes := sorted(filter(is_gap, levels - {""})):
        option = table.setting("gaps", codes)
        yield f"took {listed([*map(quote, codes)])} for levels; {option} makes such strings gaps"
    varied = (at for at in texts if len(table.texts(at)) > FEW_VALUES)
    if numbers := [at for at in varied if (found := values.numbers(at)) and not found.are_codes]:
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
    means = np.nansum(rows, axis=0) / (~np.isnan(rows)).sum(axis=0).clip(1)
    centred = np.nan_to_num(rows - means)
    covariances = np.abs(centred.T @ centred) / len(rows)
    # Drawing bits keeps the covariances between columns, but raises each column's variance.
    variances = np.array([covariances.diagonal(), means * (1 - means)]) + 1e-24
    np.fill_diagonal(covariances, 0)
    before, after = ((covariances / np.outer(each, each) ** 0.5).max(axis=0) for each in variances)
    strong = before > max(_STRONG, 5 / len(rows) ** 0.5)
    if not strong.any() or after[strong].sum() > _KEPT * before[strong].sum():
        return ()
    return (
        "The fractions were taken for probabilities, and bits drawn from them have correlations "
        f"of {after[strong].mean():.2f} where the fractions have {before[strong].mean():.2f}. "
        f"If they are measurements, train with {values.table.option('numeric', fractions)}"
        + ("." if values.table.has_flags else " (--numeric on the command line)."),
    )
