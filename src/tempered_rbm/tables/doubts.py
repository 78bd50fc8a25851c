"""Where a table could be read in two ways that give different models, the user is asked."""

import re
from collections import Counter

import numpy as np

from ..columns import Column
from .numerals import number, unlike_the_rest
from .spelling import ERROR_VALUE, TRUTH_PAIRS, bit, is_gap, level_key, loose_key, spelling
from .values import FEW_VALUES, Values
from .wording import listed, quote

_RARE = 0.01  # the share of a column's cells up to which an odd one is a stray
_TWO_CAPITALS = re.compile(r"(?![ABCGT]{2})[A-Z]{2}")  # but not a genotype such as AG
_CAPITALS = re.compile(r"[A-Z]{2,5}(,[A-Z]{2,5})*")
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average):?")


def stray_words(counts: Counter[str]) -> list[str]:
    """The keys of the cells that are unlike the rest of their column, and so may be slips."""
    unlike = unlike_the_rest(counts)
    numbers = [number(key) or 0 for key in counts.keys() - {*unlike}]
    words = [key for key in unlike if number(key) is None]  # the others only have another unit
    if len(numbers) > FEW_VALUES:
        are_measured = any(value % 1 for value in numbers) and 5 * len(numbers) > len(counts)
        # Whole numbers among many different words are codes, as those words are.
        are_codes = words and len(unlike) > FEW_VALUES and not are_measured
        return [] if are_codes else unlike
    pairs = [pair for pair in [*TRUTH_PAIRS, "NY", "ny", "FT"] if counts.keys() >= {*pair}]
    odd = words if numbers else []
    if pairs:  # in a column of no and yes, anything else is odd
        odd = [key for key in counts if key not in pairs[0]]
    if _are_rare(counts, odd):
        return odd
    misspelt = [key for key in words if counts[loose_key(key)] > counts[key]]  # "red." for "red"
    return misspelt if _are_rare(counts, misspelt) else [*filter(ERROR_VALUE.fullmatch, counts)]


def stray_numbers(values: Values, modelled: dict[int, Column]) -> dict[int, list[str]]:
    """The keys of a rare 2 or 7 in each column, if the table is otherwise all bits or spins."""
    found = {}
    for at, column in modelled.items():
        if column.levels not in ((), (-1, 1)):
            counts = values.counts(at)
            pair = (-1, 1) if counts["-1"] > counts["0"] else (0, 1)
            found[at] = [key for key in counts if number(key) not in pair]
            if {*map(type, column.levels)} != {int} or not _are_rare(counts, found[at]):
                return {}
    return found


def about_strays(values: Values, strays: dict[int, list[str]]) -> ValueError:
    """The error that names the first stray cell, with advice that covers them all."""
    table = values.table
    rows = {at: _rows_with(values, at, keys) for at, keys in strays.items()}
    first = min(rows, key=lambda at: (rows[at].argmax(), at))
    texts = {at: table.cells[at].tally.texts for at in strays}
    shown = (text for at in strays for text in texts[at] if level_key(text) in strays[at][:9])
    odd = sorted({*map(spelling, shown)})
    message = f"{table.cell(first, rows[first])}, unlike the rest of its column; correct it, or "
    message += "remove its row if that is a total or a note"
    if len(odd) <= 8 and "," not in "".join(odd):
        message += f". If {listed([*map(quote, odd)])} means unknown, add {values.gaps_advice(odd)}"
    if max(map(len, texts.values())) <= 100:
        message += f". If it is a level of its own, add {table.option('categorical', strays)}"
    else:
        message += f". To do without the column, add {table.option('ids', strays)}"
    if rows[first][0] and table.delimiter and not table.names:
        message += ". If its line names the columns, use --header"
    return ValueError(message)


def refuse_a_total(values: Values, is_carried: bool) -> None:
    """Ask about a last row that starts with a word such as "Total"."""
    table = values.table
    if table.delimiter and not values.numbers(0):
        last = level_key(table.cells[0].tally.texts[table.cells[0].tally.codes[-1]])
        if _TOTAL.fullmatch(last) and values.counts(0)[last] == 1:
            place = table.cell(0, np.arange(table.rows) == table.rows - 1)
            option = table.option("ids" if is_carried else "categorical", [0])
            raise ValueError(f"{place}; remove the row if it is a total, or else add {option}")


def refuse_na_among_codes(values: Values, at: int) -> None:
    """Ask whether NA is a gap where it stands among codes like it, as North America beside EU."""
    table = values.table

    def has_na(column: int) -> bool:
        return "NA" in map(str.strip, table.cells[column].tally.texts)

    if values.gaps is not None or table.cells[at].declared or not has_na(at):
        return
    codes = [t.strip() for t in table.cells[at].tally.texts if not is_gap(t) and bit(t) is None]
    are_alike = 2 * sum(bool(_TWO_CAPITALS.fullmatch(code)) for code in codes) >= max(1, len(codes))
    # Among longer codes, such as EMEA, it is a gap if the file has it in other columns too.
    are_longer = all(map(_CAPITALS.fullmatch, codes)) and any(len(code) > 2 for code in codes)
    if are_alike or (are_longer and sum(map(has_na, range(table.width))) == 1):
        raise ValueError(
            f"{table.cell(at, _rows_with(values, at, ['NA']))}, which could be a gap or a level "
            f"like the others; add {values.gaps_advice(more=['NA'])} if it is a gap, or "
            f"{values.gaps_advice(less=['NA'])} if it is a level"
        )


def _are_rare(counts: Counter[str], keys: list[str]) -> bool:
    """Whether some rows hold these keys, but so few that they may be slips."""
    rows, total = sum(counts[key] for key in keys), counts.total()
    return total > 4 and 0 < rows <= max(1, _RARE * total)


def _rows_with(values: Values, at: int, keys: list[str]) -> np.ndarray:
    tally, wanted = values.table.cells[at].tally, {*keys}
    return tally.by_row([level_key(text) in wanted for text in tally.texts])
