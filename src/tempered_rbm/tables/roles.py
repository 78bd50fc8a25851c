"""What each column of a training table is taken for. A doubtful one is never taken unasked."""

import math
import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from .cells import CODE, ERROR_VALUE, TRUTH_PAIRS, bit, spelling
from .columns import Columns, Level
from .labels import ID_NAME, ID_WORD, likely_labels
from .table import Table, Tally
from .values import are_spins
from .wording import counted, listed, numbered, quote

FEW_NUMBERS, FEW_WORDS = 12, 100  # the levels that a column gets unasked
MOST_LEVELS = 1000
_UNIQUE, _RARE = 0.9, 0.01  # shares of a column's cells
_ROWS_AN_ID = 10  # at most, where a person has a row for each wave of a survey

_UNNAMED = re.compile(r"|Unnamed: \d+(\.\d+)?")
_REMARKS = re.compile(r"(remark|note|comment|description)s?", re.IGNORECASE)
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|mean|average):?")


def evident_ids(table: Table) -> set[int]:
    """Columns that are no data whatever the model: an index, remarks, and those a format names."""
    ids, (low, high, _) = set(range(table.frame.attrs.get("ids", 0))), table.ranges
    for at, name in enumerate(table.names or ()):
        if _UNNAMED.fullmatch(name) and ids >= set(range(at)) and at < table.width - 1:
            ids |= set() if table.rows > 2 and -1 <= low[at] <= high[at] <= 1 else {at}
        elif _REMARKS.fullmatch(name):
            ids |= set() if any(map(_is_value, table.tally(at).counts)) else {at}
    first = min(set(range(table.width)) - ids - margins(table), default=0)
    is_stack = len(table.frame.attrs.get("row_shape", ())) > 1
    may_count = table.rows > 2 and table.width > 1 and not high[first] < table.rows - 1
    if may_count and not is_stack and table.kind != "genotypes":
        counts = [*table.tally(first).counts]
        ids |= {first} if counts in ([*range(table.rows)], [*range(1, table.rows + 1)]) else set()
    return ids - margins(table)


def margins(table: Table) -> set[int]:
    """Empty columns with no name, before or after all others."""
    empty = table.is_numeric & np.isnan(table.ranges[0]) & (table.kind in ("text", "workbook"))
    empty &= [not table.name(at) for at in range(table.width)]
    outer = np.logical_and.accumulate(empty) | np.logical_and.accumulate(empty[::-1])[::-1]
    return set(np.flatnonzero(outer).tolist())


def find_columns(
    table: Table,
    dropped: set[int],
    kept: set[int],
    categorical: set[int],
    weights: set[int],
    are_grey: bool,
    has_scale: bool,
) -> tuple[Columns, list[int], list[int]]:
    """The model's columns, their positions in the table, and those of the ids."""
    is_all = len(categorical) == table.width
    ids = evident_ids(table) - dropped - kept - weights - (set() if is_all else categorical)
    left_out = dropped | weights | ids | (margins(table) - kept)
    data = [at for at in range(table.width) if at not in left_out]
    _check_first_row(table, data)
    grey = _grey_columns(table, [at for at in data if at not in categorical], are_grey, has_scale)
    low, high, _ = table.ranges
    spins = are_spins(table, [at for at in data if table.is_numeric[at]])
    levels: dict[int, tuple[Level, ...]] = {}
    doubts, strays = dict[int, str](), dict[int, np.ndarray]()
    for at in data:
        is_asked = at in categorical or table.kind in ("alignment", "genotypes")
        if not is_asked and (at in grey or 0 <= low[at] <= high[at] <= 1):
            levels[at] = ()
            continue
        if spins and table.is_numeric[at] and not np.isnan(low[at]):
            levels[at] = -1, 1
            continue
        tally = table.tally(at)
        is_declared = table.dtypes[at] == "category" and table.kind not in ("text", "workbook")
        if not tally.counts:
            doubts[at] = "is empty"
        elif (not is_asked or is_all) and at not in kept and _is_id(table, at, tally):
            ids.add(at)
        elif not is_asked and (why := _too_varied(tally, is_declared)):
            doubts[at] = why
        elif len(tally.counts) > MOST_LEVELS:
            raise ValueError(f"{table.label(at)} is past the limit of {MOST_LEVELS:,} levels")
        else:
            levels[at] = _levels(tally, is_asked)
            if odd := _strays(tally, is_trusted=is_asked or is_declared):
                strays[at] = tally.mapped([found in odd for found in tally.meanings], "?")
    _refuse_strays(table, strays, levels)
    _pair_lone_letters(levels, categorical)
    if table.is_file:
        doubts = likely_labels(table, levels, kept | categorical) | doubts
    if doubts:
        raise _ask(table, doubts, levels)
    if not levels:
        found = (
            f" besides the ids in {numbered(ids)}; {table.option('categorical', [*ids])} makes a "
            "level of each text, and sequences are read letter by letter only from FASTA"
        )
        raise ValueError("no column is left" + (found if ids else ""))
    _refuse_a_total(table)
    _note(table, levels, ids)
    columns = Columns(
        names=table.names and tuple(map(table.name, levels)),  # type: ignore[arg-type]
        levels=tuple(levels.values()),
        ids=tuple(map(table.name, sorted(ids))) if table.names else (),
        weights=next(map(table.name, weights), None) or None,
        carried=tuple(sorted(ids | weights)),
    )
    if not any(columns.sizes):
        raise ValueError("every column holds a single level, so there is nothing to learn")
    return columns, [*levels], sorted(ids)


def _is_value(found: float | str) -> bool:
    return isinstance(found, float) or (len(found) > 1 and bit(found) is not None)


def _check_first_row(table: Table, data: list[int]) -> None:
    """Numbers can name columns too: years, wavelengths, a selection of pandas' columns."""
    if table.frame.attrs.get("may_lack_header") and table.rows > 2 and table.is_numeric[data].all():
        values = table.numbers(data)[:100].astype(float)
        first, rest = values[0], np.nan_to_num(values[1:])
        # Among bits no three values rise; among other values, twelve hardly do by chance.
        too_long = 3 if np.isin(rest, (0, 1)).all() else 12
        rises = len(first) >= too_long and (np.diff(first) > 0).all()
        if rises or (len(data) > 1 and (first > max(1, 2 * rest.max() - 1)).mean() > 0.5):
            raise ValueError(
                "row 1 is unlike the others; use --header if it names the columns, "
                "or --no-header if it is data"
            )


def _grey_columns(table: Table, data: list[int], are_grey: bool, has_scale: bool) -> set[int]:
    """All numeric columns or none: a few large ones among bits are labels or measurements."""
    low, high = (part.copy() for part in table.ranges[:2])
    for column in [at for at in data if are_grey and not table.is_numeric[at]]:
        counts = table.tally(column).counts  # large numbers may have been kept as text
        if counts and all(isinstance(found, float) for found in counts):
            low[column], high[column] = min(counts), max(counts)
    at = [column for column in data if not np.isnan(low[column])]
    low, high = low[at], high[at]
    large = high > (1 if are_grey else FEW_NUMBERS)
    is_most = large.sum() > max(((low < high) & ~large).sum(), min(2, len(at) / 2))
    is_stack = len(table.frame.attrs.get("row_shape", ())) > 1
    is_wide = are_grey or (table.is_file and len(at) >= 9)
    return set(at) if has_scale or is_stack or (is_most and is_wide) else set()


def _is_id(table: Table, at: int, tally: Tally) -> bool:
    counts, name = tally.counts, table.name(at)
    if any(isinstance(found, float) and found % 1 for found in counts):  # a body mass index, say
        name = ""
    if ID_WORD.search(name) and len(counts) > max(FEW_NUMBERS, counts.total() / _ROWS_AN_ID):
        return True
    if len(counts) < max(
        _UNIQUE * counts.total(), 1 + (table.is_numeric[at] or table.rows == 1)
    ) or all(bit(found) is not None for found in counts):
        return False
    words = sum(isinstance(found, str) for found in counts)
    return 2 * words > len(counts) or bool(ID_NAME.search(name))


def _too_varied(tally: Tally, is_declared: bool) -> str | None:
    counts = tally.counts
    numbers = [found for found in counts if isinstance(found, float)]
    if is_declared or 2 * len(numbers) <= len(counts):
        return f"holds {len(counts):,} different texts" if len(counts) > FEW_WORDS else None
    low, high = min(numbers), max(numbers)
    is_spread = high - low > FEW_NUMBERS and 2 * len(numbers) > counts.total()
    is_few = len(numbers) <= FEW_NUMBERS and not is_spread and all(map(float.is_integer, numbers))
    if is_few or (low >= 0 and high <= 1) or _strays(tally, is_trusted=False):
        return None
    return f"holds {counted(len(numbers), 'different number')} from {low:g} to {high:g}"


def _levels(tally: Tally, is_asked: bool) -> tuple[Level, ...]:
    """Numbers in rising order and then words, each in its most common spelling."""
    counts, spelt = tally.counts, dict[object, Level]()
    words = [found for found in counts if isinstance(found, str)]
    numbers = [found for found in counts if isinstance(found, float)]
    in_range = numbers and 0 <= min(numbers) <= max(numbers) <= 1 and all(map(_is_value, words))
    if in_range and (not is_asked or counts.keys() == {0, 1}):
        return ()
    are_codes = any(isinstance(value, str) and CODE.fullmatch(value) for value in tally.values)
    is_spelt = words or are_codes
    for code in np.argsort(-np.bincount(tally.codes + 1)[1:], kind="stable") if is_spelt else ():
        value = tally.values[code]
        level = value if isinstance(value, bool) else spelling(str(value))
        spelt.setdefault(tally.meanings[code], level)
    spelt |= {n: int(n) if n.is_integer() else n for n in numbers if not are_codes}
    by_bit = {bit(found): spelt[found] for found, _ in counts.most_common()[::-1]}
    are_letters = {str(found).lower() for found in counts} in ({"n", "y"}, {"f", "t"})
    are_bits = None not in by_bit and (are_letters or all(map(_is_value, counts)))
    if are_bits and (len(by_bit) == len(counts) == 2 or not is_asked):
        return _truth_levels(by_bit)
    return tuple(spelt[f] for f in sorted(counts, key=lambda f: (isinstance(f, str), f)))


def _truth_levels(seen: dict[float | None, Level]) -> tuple[Level, ...]:
    """False and true, even if only one of them occurs."""
    if len(seen) == 2:
        return () if (repr(seen[0]), repr(seen[1])) == ("0", "1") else (seen[0], seen[1])
    ((is_on, word),) = seen.items()
    if not isinstance(word, str):
        return (False, True) if isinstance(word, bool) else ()
    pair = next((pair for pair in TRUTH_PAIRS if word.lower() in pair), TRUTH_PAIRS[0])
    case = str.upper if word.isupper() else str.title if word.istitle() else str.lower
    return (case(pair[0]), word) if is_on else (word, case(pair[1]))


def _pair_lone_letters(levels: dict[int, tuple[Level, ...]], asked: set[int]) -> None:
    """A column of "n" alone is a bit if the table's other words are all bits too."""
    words = {word for each in levels.values() for word in each if isinstance(word, str)}
    if {word.lower() for word in words} <= {*"nyft"} and all(
        bit(str(each[0])) == 0 and bit(str(each[1])) == 1 for each in levels.values() if each[1:]
    ):
        for at, each in levels.items():
            if len(each) == 1 and each[0] in words and at not in asked:
                levels[at] = _truth_levels({bit(str(each[0])): each[0]})


def _strays(tally: Tally, is_trusted: bool) -> Collection[float | str]:
    """Error values, words among numbers, and a few other cells among bits or small numbers."""
    counts, total = tally.counts, tally.counts.total()
    words = [found for found in counts if isinstance(found, str)]
    if (errors := [*filter(ERROR_VALUE.fullmatch, words)]) or is_trusted:
        return errors
    numbers = sorted(found for found in counts if isinstance(found, float))
    odd = [word for word in words if numbers and (numbers[-1] > 1 or not _is_value(word))]
    if odd and 2 * sum(counts[word] for word in words) <= total:
        return odd
    few = max(1, _RARE * total) if total > 4 else 0
    spins = [(-1.0, 1.0)] if counts[-1] > counts[0] else [(0.0, 1.0)]
    for pair in spins + [p for p in TRUTH_PAIRS if len(p[0]) > 1 or counts.keys() >= {*p}]:
        others = [found for found in counts if found not in pair and not _like(found, pair)]
        if sum(counts[found] for found in others) <= few:
            return others
    if len(numbers) > 2 and counts[numbers[-1]] == 1 and numbers[-1] > max(2 * numbers[-2], 7):
        return numbers[-1:] if numbers[-2] <= FEW_NUMBERS and total > 4 else ()
    return ()


def _like(found: float | str, pair: tuple[float | str, ...]) -> bool:
    """Whether it may stand among the pair's bits: a probability, or another spelling."""
    if isinstance(found, float):
        return 0 <= found <= 1 and pair[0] != -1
    return found.swapcase() in pair or _is_value(found)


def _refuse_strays(
    table: Table, strays: dict[int, np.ndarray], levels: dict[int, tuple[Level, ...]]
) -> None:
    """But a rare level is no stray if it is usual in the table, as the genotype 2 is."""
    usual = Counter(level for at in levels if at not in strays for level in levels[at])
    enough = max(1, (len(levels) - len(strays)) / 4)
    for at in [at for at in strays if table.is_numeric[at]]:
        if all(usual[level] >= enough for level in levels[at] if level not in (0, 1)):
            del strays[at]
    if strays:
        first = min(strays, key=lambda at: strays[at].argmax())
        is_top = strays[first][0] and table.frame.attrs.get("may_lack_header")
        raise ValueError(
            f"{table.cell(first, strays[first])}, unlike the rest of its column; correct it, empty "
            "it if it is a gap, or remove its row if that is a total or a note. If it is a level "
            f"of its own, add {table.option('categorical', [*strays])}"
            + (". If its line names the columns, use --header" if is_top else "")
        )


def _refuse_a_total(table: Table) -> None:
    if table.kind in ("text", "workbook") and not table.is_numeric[0]:
        tally = table.tally(0)
        last = tally.meanings[tally.codes[-1]]
        if isinstance(last, str) and _TOTAL.fullmatch(last) and tally.counts[last] == 1:
            place = table.cell(0, np.arange(table.rows) == table.rows - 1)
            raise ValueError(f"{place}; remove the row if it is a total, or else rename it")


def _ask(table: Table, doubts: dict[int, str], usable: Collection[int]) -> ValueError:
    reasons = listed([f"{table.label(at)} {doubts[at]}" for at in sorted(doubts)])
    labels = [at for at in doubts if at in usable]
    varied = [at for at in doubts if at not in usable and doubts[at] != "is empty"]
    advice = f"add {table.option('drop_columns', [*doubts])} to leave out what is not data"
    if labels:
        advice += f", or {table.option('keep_columns', labels)} for what is"
    if varied:
        advice += (
            f". {table.option('categorical', varied)} makes a level of each value; a measurement "
            "is better cut into a few ranges first, as by pandas.qcut"
        )
    if varied and table.is_file and table.is_numeric[varied].all() and len(varied) > len(usable):
        advice += ". For grey levels, use --binarize threshold or --binarize sample"
    return ValueError(f"{reasons}; {advice}")


def _is_ticked(table: Table, at: int, levels: tuple[Level, ...]) -> bool:
    """Whether it is like a box on a form, which is left empty for no."""
    low, high, _ = table.ranges
    if table.dtypes[at].kind in "iub" or not (levels or low[at] == high[at] == 1):
        return False
    counts = table.tally(at).counts
    return len(counts) == 1 and counts.total() < table.rows


def _note(table: Table, levels: dict[int, tuple[Level, ...]], ids: set[int]) -> None:
    def note(columns: Collection[int], what: str, each: list[str]) -> None:
        if columns:
            names = f": {listed(each)}" if each else ""
            table.notes.append(f"took {numbered(columns)} for {what}{names}")

    def described(at: int) -> str:
        words = "/".join(str(level)[:20] for level in levels[at])
        many = len(levels[at]) > 4
        name = quote(table.name(at)) if table.names else at + 1
        return f"{name} ({counted(len(levels[at]), 'level') if many else words})"

    named = [quote(table.name(at)) for at in sorted(ids) if table.name(at)]
    note(ids, "ids, which are only carried to the outputs", named)
    worded = [at for at in levels if levels[at]]
    note(worded, "categories", [*map(described, worded)])
    if worded or ids:
        bits = [at for at in levels if not levels[at]]
        note(bits, "bits" if table.ranges[2][bits].all() else "bits or probabilities", [])
    note(margins(table) - {*levels}, "an empty margin", [])
    if ticks := [at for at in levels if _is_ticked(table, at, levels[at])]:
        table.notes.append(
            f"found only one value and gaps in {numbered(ticks)}; a gap is unknown, so fill those "
            "that stand for no"
        )
    if table.width > max(1000, 100 * table.rows) and table.is_file:
        table.notes.append("there are far more columns than rows; --transpose swaps the two")
    side = math.isqrt(len(levels) - 1)
    if side > 16 and side**2 == len(levels) - 1 and not table.names:
        table.notes.append(
            f"{len(levels)} columns are one more than a square image has: is one a label?"
        )
