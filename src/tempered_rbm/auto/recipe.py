"""What "auto" derives from the data at the start: held-out rows, size, rate, penalty and budget."""

import math
from dataclasses import replace
from typing import Any

from ..data.dataset import Dataset
from ..data.summary import Summary
from ..kernels import portable
from ..runs.rounds import CHOSEN, Recipe
from ..runs.run import Run
from ..training.request import Request
from ..training.settings import Choices, Plan, divided, fixed_by, settled

_TOO_FEW, _SMALL, _MOST_HELD_OUT = 10, 500, 1000  # observations
_SECONDS_IF_SMALL, _MOST_SECONDS = 8, 120
_BITS_PER_SECOND, _BITS_PER_SECOND_IF_TINY = 12_000, 200
_FEWEST_HIDDEN, _MOST_HIDDEN, _MOST_TRIAL_HIDDEN, _ONLINE_HIDDEN = 64, 768, 256, 128
_BATCH, HIGHEST_RATE = 128, 4.0
# The Student penalty starts at _DEGREES / rows. It is lowered below _TINY rows, where it would
# outweigh the data, and raised above _MANY rows, where it would barely limit the weights.
_DEGREES, _TINY, _MANY = 4, 40, 5000
_FEW_LEVELS = 5  # if the columns have more levels on average, the prior is widened
_OF_NOISE = 0.57  # the penalty's pull on small weights, as a share of that of chance correlations


def planned_in_rounds(chosen: Choices, request: Request, saved: Run | None) -> Plan:
    """Return the plan of a run of "auto". That of a saved run comes from its file."""
    whole, fixed = chosen.data, fixed_by(request, saved)
    recipe = saved._recipe if saved else None
    if saved and recipe:  # settings.held_out becomes 0 once the model has learnt from those rows
        saved = replace(saved, settings=replace(saved.settings, held_out=recipe.held_out))
    if request.validation or request.init or saved or whole.observations < _TOO_FEW:
        data, held_out = divided(whole, request, saved)
    else:
        data, held_out = whole.split(_rows_to_hold_out(whole))
    if not recipe:
        # A saved run without a recipe is from an earlier release, so its choices are made again.
        stale = {*CHOSEN, "weight_decay", "l1"} - fixed - {"updates"} if saved else set()
        given = {name: value for name, value in chosen.options.items() if name not in stale}
        defaults = _first_options(data, given.get("batch_size"), given.get("effort", 1))
        chosen = chosen._replace(options=defaults | given)
    settings = settled(chosen, request, saved, data, held_out)
    # The last round trains on the held-out rows too if rows are few, or many are duplicates.
    needs_all = whole.observations < max(_SMALL, 0.9 * whole.rows) or "all_rows" in fixed
    recipe = recipe or Recipe(
        ladder=chosen.sampler,
        hidden=settings.hidden,
        trial_hidden=settings.hidden if "hidden" in fixed else _trial_hidden(settings.hidden),
        learning_rate=settings.learning_rate,
        student=settings.student,
        student_scale=settings.student_scale,
        budget=settings.effort * _budget(data),
        held_out=settings.held_out,
        ends_on_all_rows=needs_all and data is not whole,
        earlier_rounds=len(saved.rounds) if saved else 0,
    )
    all_rows = whole if recipe.ends_on_all_rows else None
    return Plan(data, held_out, chosen.sampler, settings, fixed, recipe, all_rows)


def online_options(data: Dataset, batch_size: int | None) -> dict[str, Any]:
    """Return the settings for learning batch by batch, where the rate never falls."""
    options = _first_options(data, batch_size, 1)
    hidden, rate = min(_ONLINE_HIDDEN, options["hidden"]), options["learning_rate"] / 8
    return options | {"hidden": hidden, "learning_rate": rate, "student": 0.0}


def rounded(value: float) -> float:
    return float(f"{value:.3g}")


def _trial_hidden(hidden: int) -> int:
    return min(max(hidden // 2, _FEWEST_HIDDEN), _MOST_TRIAL_HIDDEN)


def _rows_to_hold_out(data: Dataset) -> int:
    if data.observations < _SMALL:
        return data.rows // 5
    wanted = min(max(data.observations / 20, _SMALL / 5), _MOST_HELD_OUT)
    return round(wanted * data.rows / data.observations)


def _first_options(data: Dataset, batch_size: int | None, effort: float) -> dict[str, Any]:
    """Return the settings of the first round, with the hidden units of the long run.

    The noise of a step grows with the total variance of the units, and limits the rate.

    A hidden unit grows along any direction whose covariance outweighs the penalty's pull on small
    weights, student / scale². So that pull follows the largest covariance that chance gives
    independent columns, which is the edge of Marchenko and Pastur's law.
    """
    rows, variance = data.observations, _total_variance(data)
    ratio = data.units / rows
    pull = _OF_NOISE * variance / data.units * (2 * math.sqrt(ratio) + ratio) / 4
    # A rare level needs large weights, which move seldom. So it gets a wider and flatter prior.
    rarity = max(1, data.units / len(data.widths) / _FEW_LEVELS)
    degrees = _DEGREES * min(rows * rows / (_TINY * _TINY), math.sqrt(max(1, rows / _MANY)))
    student, pull = rarity * rarity * degrees / rows, pull / rarity
    wanted = min(4 * data.units, 0.8 * rows, _MOST_HIDDEN)
    rate = min(HIGHEST_RATE, 64 / variance) * min(1, (batch_size or _BATCH) / _BATCH)
    return {
        "hidden": _FEWEST_HIDDEN * max(1, round(wanted * math.sqrt(effort) / _FEWEST_HIDDEN)),
        "batch_size": _BATCH,
        "learning_rate": rounded(rate),
        "rate_schedule": "peaked",
        "weight_scale": rounded(min(0.1, 0.4 / math.sqrt(variance))),
        "student": rounded(student),
        "student_scale": rounded(math.sqrt(student / pull)),
        "centred": True,
        "rounded": True,
        "start": "clusters",
    }


def _total_variance(data: Summary) -> float:
    on = (data.means * data.rows + 1) / (data.rows + 2)
    return float(portable.sums(on * (1 - on)))


def _budget(data: Dataset) -> float:
    """Return seconds of a typical core, estimated from the data's size and never timed."""
    bits = data.rows * sum(max(1, width / 2) for width in data.widths)
    if_tiny = 2 + bits / _BITS_PER_SECOND_IF_TINY
    return round(min(if_tiny, _SECONDS_IF_SMALL + bits / _BITS_PER_SECOND, _MOST_SECONDS), 1)
