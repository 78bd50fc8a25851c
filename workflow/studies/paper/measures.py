"""What each `measure` of `claims.yaml` means: a function from results and a part to an effect."""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import pandas as pd

from workflow.present.effects import Effect, mean_effect, paired_difference
from workflow.results.summaries import Results, with_labels
from workflow.studies.paper.swap_statistics import chain_probability, mean_over_offers

LARGEST_SIZES = 3


def _runs(results: Results, part: Mapping, side: str) -> pd.DataFrame:
    return pd.concat(
        results.chosen(experiment, part["dataset"], part[side])
        for experiment in part["experiments"]
    )


def _both_swaps(results: Results, part: Mapping) -> list[pd.DataFrame]:
    return [results.swaps_of(_runs(results, part, side)) for side in ("of", "against")]


def difference(column: str, results: Results, part: Mapping, level: float) -> Effect:
    of, against = _runs(results, part, "of"), _runs(results, part, "against")
    return paired_difference(of, against, column, level)


def _fall(results: Results, runs: pd.DataFrame) -> pd.Series:
    curves = results.curves_of(runs).groupby("seed")["log_likelihood"]
    return curves.max() - curves.last()


def fall_from_peak(results: Results, part: Mapping, level: float) -> Effect:
    at_rate = partial(results.at_rate_of, part["against"], part["experiments"], part["dataset"])
    of, against = (_fall(results, at_rate(part[side])) for side in ("of", "against"))
    return mean_effect(of - against, level)


def fall_at_own_rate(results: Results, part: Mapping, level: float) -> Effect:
    of, against = (_fall(results, _runs(results, part, side)) for side in ("of", "against"))
    return mean_effect(of - against, level)


def energy_difference_reduction(results: Results, part: Mapping, level: float) -> Effect:
    of, against = (mean_over_offers(swaps, "energy_gap") for swaps in _both_swaps(results, part))
    return mean_effect(100 * (1 - of / against), level)


def swap_probability(results: Results, part: Mapping, level: float) -> Effect:
    chain = part["chain"] - 1
    of, against = (chain_probability(swaps, chain) for swaps in _both_swaps(results, part))
    return mean_effect(100 * (of - against), level)


def distant_swaps(results: Results, part: Mapping, level: float) -> Effect:
    swaps = results.swaps_of(_runs(results, part, "of"))
    distant = swaps["accepted"] * (swaps["hot"] - swaps["cold"] > 1)
    share = distant.groupby(swaps["seed"]).sum() / swaps.groupby("seed")["accepted"].sum()
    return mean_effect(100 * share, level)


def time_saved(results: Results, part: Mapping, level: float) -> Effect:
    timing = with_labels(results.measured["timing"])
    timing = timing[(timing["series"] == "table3") & (timing["dataset"] == part["dataset"])]
    of, against = (
        timing[timing["label"] == part[side]].set_index("repeat")["seconds_per_update"]
        for side in ("of", "against")
    )
    return mean_effect(100 * (1 - of / against), level)


def cost_exponent(results: Results, part: Mapping, level: float) -> Effect:
    size, timing = part["series"], results.measured["timing"]
    timing = timing[(timing["series"] == size) & (timing["sampler"] == part["of"].lower())]
    timing = timing[timing[size].isin(sorted(set(timing[size]))[-LARGEST_SIZES:])]
    slopes = [
        np.polyfit(np.log(repeat[size]), np.log(repeat["seconds_per_update"]), 1)[0]
        for _, repeat in timing.groupby("repeat")
        if repeat[size].nunique() > 1
    ]
    return mean_effect(pd.Series(slopes), level)


MEASURES: dict[str, Callable[[Results, Mapping, float], Effect]] = {
    measure.__name__: measure
    for measure in (
        fall_from_peak,
        fall_at_own_rate,
        energy_difference_reduction,
        swap_probability,
        distant_swaps,
        time_saved,
        cost_exponent,
    )
}
MEASURES |= {name: partial(difference, name) for name in ("log_likelihood", "mean_log_likelihood")}
