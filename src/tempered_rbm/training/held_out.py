"""Which rows judge a run while it trains."""

from typing import Any

from ..data import Dataset
from ..model import RBM
from ..runs.run import Run

_FEWEST_ROWS = 50  # a tenth of fewer is too few to choose a model by
_MOST_HELD_OUT = 1000


def rows_to_hold_out(data: Dataset, is_auto: bool, init: RBM | Run | None) -> int:
    """A first model may have seen any row, unless its own run held out these."""
    if isinstance(init, Run) and init.data_digest == data.digest:
        return init.settings.held_out
    if init or not is_auto or data.rows < _FEWEST_ROWS:
        return 0
    return min(data.rows // 10, _MOST_HELD_OUT)


def divided(
    data: Dataset, validation: Any, is_auto: bool, init: RBM | Run | None
) -> tuple[Dataset, Dataset | None]:
    """The rows to train on, and those to validate on."""
    if validation is None and (count := rows_to_hold_out(data, is_auto, init)):
        return data.split(count)
    if validation is None or validation is False:
        return data, None
    return data, Dataset(validation, "validation", data.units)
