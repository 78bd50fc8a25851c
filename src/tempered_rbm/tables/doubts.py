"""Where a table could be read in two ways that give different models, the user is asked."""

import re
from collections import Counter

from ..columns import Column
from .numerals import number, unlike_the_rest
from .spelling import ERROR_VALUE, TRUTH_PAIRS, bit, is_gap, level_key, loose_key, spelling
from .values import FEW_VALUES, Values
from .wording import listed, quote

_RARE = 0.01  # the share of a column's cells up to which an odd one is a stray
_TWO_CAPITALS = re.compile(r"(?![ABCGT]{2})[A-Z]{2}")  # but not a genotype such as AG
_CAPITALS = re.compile(r"[A-Z]{2,5}(,[A-Z]{2,5})*")
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average):?")

Strays = list[str]  # the keys of the cells that are unlike the rest of their column


def stray_words(counts: Counter[str], are_ids: bool) -> Strays:
    """The cells that may be slips, in a column that otherwise holds numbers, bits or words."""
    unlike = unlike_the_rest(counts)
    numbers = [number(key) or 0 for key in counts.keys() - {*unlike}]
    words = [key for key in unlike if number(key) is None]  # the others only have another unit
    are_measured = any(value % 1 for value in numbers) and 5 * len(numbers) > len(counts)
    if are_ids and not are_measured and all(re.match(r"[#A-Za-z].*\d", key) for key in unlike):
        return []  # as #1006 is an id between 1005 and 1007
    if len(numbers) > FEW_VALUES:  # whole numbers among many different words are codes too
        return [] if len(words) > FEW_VALUES and not are_measured else unlike
    pairs = [pair for pair in [*TRUTH_PAIRS, "NY", "ny", "FT"] if counts.keys() >= {*pair}]
    odd = [*counts.keys() - {*pairs[0]}] if pairs else words if numbers else []
    misspelt = [key for key in words if counts[loose_key(key)] > counts[key]]  # "red." for "red"
    rare = (keys for keys in (odd, misspelt) if _are_rare(counts, keys))
    return next(rare, [*filter(ERROR_VALUE.fullmatch, counts)])


def stray_numbers(values: Values, modelled: dict[int, Column]) -> dict[int, Strays]:
    """A rare 2 or 7 in each column, if the table is otherwise all bits or spins."""
    found = {}
    for at, column in modelled.items():
        if column.levels not in ((), (-1, 1)):
            counts = values.counts(at)
            pair = (-1, 1) if counts["-1"] > counts["0"] else (0, 1)
            found[at] = [key for key in counts if number(key) not in pair]
            if {*map(type, column.levels)} != {int} or not _are_rare(counts, found[at]):
                return {}
    return found


def stray_total(values: Values) -> dict[int, Strays]:
    """The first cell of a text's last row, if that alone is a word such as "Total"."""
    if not values.table.delimiter or values.numbers(0):
        return {}
    last = level_key(values.table.texts(0)[values.table.cells[0].tally.codes[-1]])
    return {0: [last]} if _TOTAL.fullmatch(last) and values.counts(0)[last] == 1 else {}


def about_strays(values: Values, strays: dict[int, Strays]) -> ValueError:
    """The error that names the first stray cell, with advice that covers them all."""
    table, keys = values.table, {at: {*each} for at, each in strays.items()}
    texts = {at: [text for text in table.texts(at) if level_key(text) in keys[at]] for at in keys}
    rows = {at: table.rows_with(at, texts[at]) for at in strays}
    first = min(rows, key=lambda at: (rows[at].argmax(), at))
    odd = sorted({spelling(text) for each in texts.values() for text in each})
    message = f"{table.cell(first, rows[first])}, unlike the rest of its column; correct it, or "
    message += "remove its row if that is a total or a note"
    if len(odd) <= 8 and "," not in "".join(odd):
        message += f". If {listed([*map(quote, odd)])} means unknown, add {values.gaps_advice(odd)}"
    if all(len(table.texts(at)) <= 100 for at in strays):
        message += f". If it is a level of its own, add {table.option('categorical', strays)}"
    message += f". To leave the column out of the model, add {table.option('ids', strays)}"
    if rows[first][0] and table.delimiter and not table.names:
        message += ". If its line names the columns, use --header"
    return ValueError(message)


def refuse_na_among_codes(values: Values, at: int) -> None:
    """Ask whether NA is a gap where it stands among codes like it, as North America beside EU."""
    table = values.table

    def written_na(column: int) -> list[str]:
        return [text for text in table.texts(column) if text.strip() == "NA"]

    if values.gaps is not None or table.cells[at].declared or not written_na(at):
        return
    codes = [text.strip() for text in table.texts(at) if not is_gap(text) and bit(text) is None]
    are_alike = 2 * sum(bool(_TWO_CAPITALS.fullmatch(code)) for code in codes) >= max(1, len(codes))
    # Among longer codes, such as EMEA, it is a gap if the file has it in other columns too.
    are_longer = all(map(_CAPITALS.fullmatch, codes)) and any(len(code) > 2 for code in codes)
    if are_alike or (are_longer and not any(map(written_na, {*range(table.width)} - {at}))):
        raise ValueError(
            f"{table.cell(at, table.rows_with(at, written_na(at)))}, which could be a gap or a "
            f"level like the others; add {values.gaps_advice(more=['NA'])} if it is a gap, or "
            f"{values.gaps_advice(less=['NA'])} if it is a level"
        )


def _are_rare(counts: Counter[str], keys: list[str]) -> bool:
    """Whether some rows hold these keys, but so few that they may be slips."""
    rows, total = sum(counts[key] for key in keys), counts.total()
    return total > 4 and 0 < rows <= max(1, _RARE * total)
