"""Tells ids, dates, free text and codes from categories and measurements."""

import re

import numpy as np

from .numerals import Numbers, are_whole
from .spelling import ERROR_VALUE, bit, level_key
from .values import FEW_VALUES, Values

_DATES = "dates or times"
_UNIQUE = 0.9  # the share of a column's cells that differ, if they name the rows

# The patterns for names are matched against their `words_of`.
_THINGS = "account|case|client|customer|employee|household|invoice|member|order|participant|pat"
_THINGS += "|patient|person|record|respondent|sample|serial|student|subj|subject|ticket|user"
_ID_NAME = re.compile(
    rf"\b(id|idno|uid|uuid|guid|identifier|mrn)\b|({_THINGS}) ?(ids?|code|number|num|nr|no)$"
)
_CODE_NAME = re.compile(
    r"\b(zip|zipcode|postcode|postal|plz|fips|barcode|sku|isbn|ssn)\b"
    r"|^code\b|(?<!of) code$|\b(tele)?phone( number| no)?$"
)
_DATE_NAME = re.compile(r"\b(date|datetime|timestamp|dob)\b")
_REMARKS_NAME = re.compile(r"(remark|note|comment|description)s?")

EMAIL = re.compile(r"[^\s@]@[^\s@]+\.\w{2}")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d\d?:\d\d(:\d\d(\.\d+)?)? ?([ap]m)? ?(z|[a-z]{3,4})? ?([-+]\d\d?(:?\d\d)?)?"
_DAY = r"\d{4}[-/]\d\d?([-/]\d\d?)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}"
_DAY += rf"|(\d\d?[- ]?)?{_MONTH}[- ]?(\d\d?,? )?\d{{2,4}}"
_DATE = re.compile(rf"({_DAY})([t, ]+{_TIME})?|{_TIME}", re.IGNORECASE)
_NUMBERED_DAY = re.compile(r"(19|20)\d\d[01]\d[0-3]\d")  # as 20240131


def words_of(name: str) -> str:
    """A name such as zipCode or zip_code as "zip code"."""
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    return " ".join(re.findall(r"[^\W\d_]+", parted)).lower()


def names_codes(name: str) -> bool:
    """Whether a column of this name holds ids or codes, such as zip codes."""
    return bool(_ID_NAME.search(words_of(name)) or _CODE_NAME.search(words_of(name)))


def evident_ids(values: Values) -> set[int]:
    """The columns that plainly name the rows: the format's ids, and an index at the left."""
    table, ids = values.table, set(values.table.ids)
    low, high, whole = values.ranges
    for at, name in enumerate((table.names or [])[:-1]):  # pandas and R leave an index unnamed
        is_bits = table.rows > 2 and -1 <= low[at] <= high[at] <= 1
        if is_bits or not re.fullmatch(r"|Unnamed: \d+(\.\d+)?", name):
            break
        ids.add(at)
    first = min({*range(table.width)} - ids, default=0)
    may_count = table.width > 1 and len(table.row_shape) < 2 and not table.ids and whole[first]
    if may_count and (numbers := values.numbers(first)):
        # A count of the rows rises by 1 in each. In a short table it must start from 0 or 1.
        steps = np.diff(numbers.known.astype(float))
        if len(steps) >= (2 if low[first] in (0, 1) else FEW_VALUES) and (steps == 1).all():
            ids.add(first)
    return ids


def some_keys(values: Values, at: int) -> list[str]:
    """The keys of up to 200 of the column's levels, which are enough to judge it by."""
    texts = values.table.texts(at)
    return [level_key(t) for t in texts[:: 1 + len(texts) // 200] if not values.is_gap(at, t)]


def text_carried_as(values: Values, at: int) -> str | None:
    """What a column of text holds if it is no data: ids, dates or free text. Otherwise None."""
    table, some = values.table, some_keys(values, at)
    name, declared = words_of(table.name(at)), table.cells[at].declared
    if all(bit(key) is not None or ERROR_VALUE.fullmatch(key) for key in some):
        return None
    distinct, known = len(table.texts(at)), table.rows
    if distinct <= max(10_000, _UNIQUE * known):  # or else it is unique, and counting takes long
        counts = values.counts(at)
        distinct, known = len(counts), counts.total()
    least = FEW_VALUES + 1 if declared == "levels" else min(2, table.rows)
    is_unique = distinct >= max(_UNIQUE * known, least)
    is_varied = is_unique or distinct > FEW_VALUES
    emails = sum(bool(EMAIL.search(key)) for key in some)
    if (is_varied and _ID_NAME.search(name)) or emails > len(some) / 2:
        return "ids"
    if declared == "levels" and not is_unique:
        return None
    dates = sum(bool(_DATE.fullmatch(key)) for key in some)
    if is_varied and (declared == "dates" or dates > 0.8 * len(some)):
        return _DATES
    if _REMARKS_NAME.fullmatch(name) or (is_unique and are_sentences(some)):
        return "free text"
    return "ids" if is_unique else None


def numbers_carried_as(name: str, distinct: np.ndarray, cells: int) -> str | None:
    """What so many `cells` of numbers hold if they are no data: ids or dates. Otherwise None."""
    is_varied, words = len(distinct) > FEW_VALUES, words_of(name)
    is_unique = len(distinct) >= max(_UNIQUE * cells, 3)
    is_index = is_unique and words in ("idx", "index", "row")
    if (is_index or ((is_varied or is_unique) and _ID_NAME.search(words))) and are_whole(distinct):
        return "ids"
    are_days = (_NUMBERED_DAY.fullmatch(f"{each:.10g}") for each in distinct)
    is_dated = is_varied and distinct[0] >= 10_000 and (_DATE_NAME.search(words) or all(are_days))
    return _DATES if is_dated else None


def are_sentences(texts: list[str]) -> bool:
    """Whether the texts have more than three words on average."""
    return sum(text.count(" ") for text in texts) > 2 * len(texts)


def are_rather_codes(values: Values, at: int, numbers: Numbers) -> bool:
    """Whether a few fractions are really versions, as 3.1 beside 3.10, or lists, as 1,2 and 2,4."""
    is_varied = (len(np.unique(numbers.values[:rows])) > FEW_VALUES for rows in (99, None))
    if not numbers.notation.decimal or any(is_varied) or are_whole(numbers.values):
        return False
    keys = values.counts(at)
    if numbers.notation.decimal == ".":
        return any(key.endswith(".1") and key + "0" in keys for key in keys)
    if values.table.delimiter == ",":  # a file with decimal commas would have another delimiter
        return numbers.known.max() > 1
    # The answers to "tick all that apply" are listed in rising order.
    pairs = [re.fullmatch(r"([1-9]),([1-9]\d?)", key) for key in keys if "," in key]
    are_rising = all(pair and int(pair[1]) < int(pair[2]) for pair in pairs)
    return are_rising and len({pair[2] for pair in pairs if pair}) > 1
