"""Columns that are carried along and not modelled: ids, dates and free text."""

import re
from collections import Counter

import numpy as np

from .numerals import number
from .spelling import bit
from .values import FEW_VALUES, Values

_UNIQUE = 0.9  # the share of a column's cells that differ, if they name the rows

_THINGS = "account|case|client|customer|employee|household|invoice|member|order|participant|pat"
_THINGS += "|patient|person|record|respondent|sample|serial|student|subj|subject|ticket|user"
ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uid|uuid|guid|identifier)([\W_\d]|$))|[a-z]I[dD]$"
    rf"|(?i:({_THINGS})[\W_]?(id|number|num|nr|no\.?)$)"
)
_INDEX_NAME = re.compile(r"(^|[\W_])(idx|index|row)([\W_]|$)", re.IGNORECASE)
_CODE_NAME = re.compile(
    r"(^| )(zip|zipcode|postcode|postal|plz|fips|barcode|sku|isbn|ssn)( |$)"
    r"|^code( |$)|(?<!of) code$|(^| )(tele)?phone( number| no)?$"
)
_UNNAMED = re.compile(r"|Unnamed: \d+(\.\d+)?")
_REMARKS = re.compile(r"(remark|note|comment|description)s?", re.IGNORECASE)
EMAIL = re.compile(r"[^\s@]@[^\s@]+\.\w{2}")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d\d?:\d\d(:\d\d(\.\d+)?)? ?([ap]m)? ?(z|[a-z]{3,4})? ?([-+]\d\d?(:?\d\d)?)?"
_DAY = r"\d{4}[-/]\d\d?([-/]\d\d?)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}"
_DAY += rf"|(\d\d?[- ]?)?{_MONTH}[- ]?(\d\d?,? )?\d{{2,4}}"
_DATE = re.compile(rf"({_DAY})([t, ]+{_TIME})?|{_TIME}", re.IGNORECASE)


def words_of(name: str) -> list[str]:
    """The words of a name such as zipCode or zip_code, in lower case."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def evident_ids(values: Values) -> set[int]:
    """The columns that plainly name the rows: the format's ids, and an index at the left."""
    table = values.table
    low, high, _ = values.ranges
    ids = set(table.ids)
    for at, name in enumerate((table.names or [])[:-1]):  # pandas and R leave an index unnamed
        is_bits = table.rows > 2 and -1 <= low[at] <= high[at] <= 1
        if is_bits or not _UNNAMED.fullmatch(name):
            break
        ids.add(at)
    first = min({*range(table.width)} - ids, default=0)
    is_image = len(table.row_shape) > 1
    if table.width > 1 and not (is_image or table.ids) and _counts_the_rows(values, first):
        ids.add(first)
    return ids


def _counts_the_rows(values: Values, at: int) -> bool:
    """Whether the column rises by 1 in each row. In a short table it must start from 0 or 1."""
    if not (values.ranges.whole[at] and (numbers := values.numbers(at))):
        return False
    known = numbers.known.astype(float)
    is_plausible = values.ranges.low[at] in (0, 1) or len(known) > FEW_VALUES
    return len(known) > 2 and is_plausible and bool((np.diff(known) == 1).all())


def names_codes(name: str) -> bool:
    """Whether a column of this name holds ids or codes, such as zip codes."""
    return bool(ID_NAME.search(name) or _CODE_NAME.search(" ".join(words_of(name))))


def are_numbered_dates(name: str, distinct: np.ndarray) -> bool:
    """Whether these are days such as 20240131, or a count of days under a date's name."""
    if len(distinct) <= FEW_VALUES or distinct[0] < 10_000:
        return False
    years, months, days = distinct // 10_000, distinct // 100 % 100, distinct % 100
    are_days = ((years >= 1900) & (years < 2100) & (months <= 12) & (days <= 31)).all()
    return bool(are_days or {*words_of(name)} & {"date", "datetime", "timestamp", "dob"})


def belong_among_ids(counts: Counter[str], odd: list[str]) -> bool:
    """Whether the `odd` cells of a column are ids too, as #1006 is between 1005 and 1007."""
    numbers = [value for key in counts if (value := number(key)) is not None]
    if not numbers:
        return len(odd) < len(counts)
    look_like_ids = all(re.match(r"[#A-Za-z].*\d", key) for key in odd)
    return look_like_ids and not any(value % 1 for value in numbers)


def are_numbered_ids(name: str, distinct: int, cells: int) -> bool:
    """Whether whole numbers are ids, by their name and how many of the `cells` are `distinct`."""
    is_unique = distinct >= max(_UNIQUE * cells, 3)
    if ID_NAME.search(name):
        return distinct > FEW_VALUES or is_unique
    return is_unique and bool(_INDEX_NAME.search(name))


def carried_as(values: Values, at: int, counts: Counter[str]) -> str | None:
    """What a column of text holds if it is no data: "ids", "dates" or "free text". Else None."""
    name, declared = values.table.name(at), values.table.cells[at].declared
    some = [*counts][:: 1 + len(counts) // 200]  # are enough to judge by
    if all(bit(key) is not None for key in some):
        return None
    is_unique = len(counts) >= max(_UNIQUE * counts.total(), min(2, values.table.rows))
    if declared == "levels" and len(counts) <= FEW_VALUES:
        is_unique = False
    is_varied = is_unique or len(counts) > FEW_VALUES
    emails = sum(bool(EMAIL.search(key)) for key in some)
    if (is_varied and ID_NAME.search(name)) or emails > len(some) / 2:
        return "ids"
    if declared == "levels" and not is_unique:
        return None
    dates = sum(bool(_DATE.fullmatch(key)) for key in some)
    if is_varied and (declared == "dates" or dates > 0.8 * len(some)):
        return "dates"
    if _REMARKS.fullmatch(name) or (is_unique and are_sentences(some)):
        return "free text"
    return "ids" if is_unique else None


def are_sentences(texts: list[str]) -> bool:
    """Whether the texts have more than three words on average."""
    return sum(text.count(" ") for text in texts) > 2 * len(texts)
