"""What "auto" derives from the data at the start: held-out rows, size, rate, penalty and budget."""

import math
from typing import Any

from ..data import Dataset, Summary
from ..kernels import portable
from ..runs.rounds import Recipe
from ..runs.run import Run
from ..training.request import Request
from ..training.settings import Choices, Plan, divided, fixed_by, settled

_TOO_FEW, _SMALL, _MOST_HELD_OUT = 10, 500, 1000  # observations
_SECONDS_IF_SMALL, _MOST_SECONDS = 8, 120
_BITS_A_SECOND, _BITS_A_SECOND_IF_TINY = 12_000, 200
_FEWEST_HIDDEN, _MOST_HIDDEN, _MOST_TRIAL_HIDDEN, _ONLINE_HIDDEN = 64, 768, 256, 128
_BATCH, HIGHEST_RATE = 128, 4.0
_DEGREES, _MOST_STUDENT = 4, 0.015  # of freedom of the prior; a tiny table gets fewer
_FEW_LEVELS = 5
_OF_NOISE = 0.57  # the penalty's pull on small weights, as a share of that of chance correlations


def planned_in_rounds(chosen: Choices, request: Request, saved: Run | None) -> Plan:
    """Return the plan of a run of "auto". That of a saved run comes from its file."""
    whole, fixed = chosen.data, fixed_by(request, saved)
    if request.validation or request.init or saved or whole.observations < _TOO_FEW:
        data, held_out = divided(whole, request, saved)
    else:
        data, held_out = whole.split(_rows_to_hold_out(whole))
    options = chosen.options
    if saved and saved._recipe:
        recipe = saved._recipe
    else:
        # Held-out rows are needed in the end if rows are few, or if they took many copies along.
        needs_all = whole.observations < _SMALL or "all_rows" in fixed
        needs_all |= data is not whole and whole.observations < 0.9 * whole.rows
        given = {name: options[name] for name in options if not saved or name in fixed}
        defaults = _first_options(data, options.get("batch_size"), options.get("effort", 1)) | given
        options = defaults | options
        recipe = Recipe(
            ladder=chosen.sampler,
            hidden=defaults["hidden"],
            trial_hidden=defaults["hidden"] if "hidden" in fixed else _halved(defaults["hidden"]),
            learning_rate=defaults["learning_rate"],
            student=defaults["student"],
            student_scale=defaults["student_scale"],
            budget=options.get("effort", 1) * _budget(data),
            ends_on_all_rows=needs_all and data is not whole,
            earlier_rounds=len(saved.rounds) if saved else 0,
        )
    settings = settled(chosen._replace(options=options), request, saved, data, held_out)
    all_rows = whole if recipe.ends_on_all_rows else None
    return Plan(data, held_out, chosen.sampler, settings, fixed, recipe, all_rows)


def online_options(data: Dataset, batch_size: int | None) -> dict[str, Any]:
    """Return the settings for learning batch by batch, where the rate never falls."""
    options = _first_options(data, batch_size, 1)
    hidden, rate = min(_ONLINE_HIDDEN, options["hidden"]), options["learning_rate"] / 8
    return options | {"hidden": hidden, "learning_rate": rate, "student": 0.0}


def rounded(value: float) -> float:
    return float(f"{value:.3g}")


def _halved(hidden: int) -> int:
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
    student, pull = rarity * rarity * min(_DEGREES / rows, _MOST_STUDENT), pull / rarity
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
    """Return seconds of a typical core, which are counted from operations and never timed."""
    bits = data.rows * sum(max(1, width / 2) for width in data.widths)
    if_tiny = 2 + bits / _BITS_A_SECOND_IF_TINY
    return round(min(if_tiny, _SECONDS_IF_SMALL + bits / _BITS_A_SECOND, _MOST_SECONDS), 1)
