"""How models of clustered sets fare, and how often their user is told when they fare badly."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workflow.present.effects import Effect, mean_effect
from workflow.results.schema import PASSED
from workflow.results.summaries import Results, require

AUTO, EQUI_ENERGY = "auto", "auto with equi-energy moves"
FEW = 8  # clusters
SOUND_SHORTFALL, SOUND_SHARES = 1.0, 0.1
BAD_SHARES = 0.25  # the check should speak beyond this
GOOD_SAMPLES = 0.05
LOST = 0.2  # of a cluster's share
# The name of each measure of the equi-energy moves, and the sign of a change for the better.
MEASURES = {
    "shortfall": ("Shortfall, nats", -1),
    "share_error": ("Total variation in shares", -1),
    "round_trips": ("Round trips", 1),
}


@dataclass(frozen=True)
class Count:
    hits: int
    total: int

    @classmethod
    def of(cls, flags: pd.Series) -> "Count":
        return cls(int(flags.sum()), len(flags))

    def __str__(self) -> str:
        if not self.total:
            return "0 of 0"
        return f"{self.hits:,} of {self.total:,} ({self.hits / self.total:.0%})"


def models(results: Results) -> pd.DataFrame:
    """A row a model. Those of `auto` come first."""
    rows = require(results.runs.merge(results.measured["recovery"], on="run"))
    rows = rows.sort_values("variant", key=lambda names: ~names.str.startswith(AUTO), kind="stable")
    weighted = rows["share_error"] <= SOUND_SHARES
    covered = (rows["ais_low_error"] <= 0) & (rows["ais_high_error"] >= 0)
    return rows.assign(
        sound=weighted & (rows["shortfall"] <= SOUND_SHORTFALL),
        sound_held_out=weighted & (rows["test_shortfall"] <= SOUND_SHORTFALL),
        bad=rows["share_error"] > BAD_SHARES,
        spoke=rows["check"].notna() & (rows["check"] != PASSED),
        covered=covered,
        silent_miss=rows["ais_error"].abs().where(~covered & (rows["ais_warnings"] == 0), 0),
    )


def _has_many(rows: pd.DataFrame) -> pd.Series:
    return rows["clusters"].astype(float) > FEW


def few(results: Results) -> pd.DataFrame:
    """The models that have hidden units enough for their clusters."""
    rows = models(results)
    return require(rows[~_has_many(rows)])


def training(rows: pd.DataFrame) -> pd.DataFrame:
    return (
        rows.assign(worse=rows["gain"] < 0)
        .groupby("variant", sort=False, as_index=False)
        .agg(
            sets=("run", "size"),
            sound=("sound", "mean"),
            sound_held_out=("sound_held_out", "mean"),
            median_shortfall=("shortfall", "median"),
            worst_shortfall=("shortfall", "max"),
            worse_than_independent=("worse", "sum"),
            median_round_trips=("round_trips", "median"),
            median_barrier=("barrier", "median"),
            median_seconds=("seconds", "median"),
        )
    )


def honesty(rows: pd.DataFrame) -> pd.DataFrame:
    """Counts for each variant on few and on many clusters, and for all together."""
    names = rows["variant"].mask(_has_many(rows), rows["variant"] + ", many clusters")
    groups = [*rows.groupby(names, sort=False), ("all", rows)]
    return pd.DataFrame(
        {
            "variant": name,
            "models": len(own),
            "covered": own["covered"].sum(),
            "ais_warned": (own["ais_warnings"] > 0).sum(),
            "worst_silent_miss": own["silent_miss"].max(),
            "bad": own["bad"].sum(),
            "spoke_for_bad": (own["bad"] & own["spoke"]).sum(),
            "sound": own["sound"].sum(),
            "spoke_for_sound": (own["sound"] & own["spoke"]).sum(),
        }
        for name, own in groups
    )


def sampling(rows: pd.DataFrame) -> list[dict[str, object]]:
    """How `sample` did on the models of each variant that it was tried on."""
    found: list[dict[str, object]] = []
    for name, own in rows[rows["samples"].notna()].groupby("variant", sort=False):
        warned = own["sample_warnings"] > 0
        found.append(
            {
                "variant": name,
                "samples": own["samples"].max(),
                "right_or_warned": Count.of(warned | (own["sample_error"] <= GOOD_SAMPLES)),
                "warned": Count.of(warned),
                "worst_silent": own["sample_error"].where(~warned).max(),
            }
        )
    return found


def shares(rows: pd.DataFrame) -> pd.DataFrame:
    """A row for each cluster of each model."""
    generator, model = (
        np.array(" ".join(rows[column]).split(), float)
        for column in ("generator_shares", "model_shares")
    )
    return pd.DataFrame({"generator": generator, "model": model, "lost": model < LOST * generator})


def pairs(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The models without and with equi-energy moves, on the sets that have both."""
    plain, moved = (
        rows[rows["variant"] == name].set_index(["dataset", "seed"]) for name in (AUTO, EQUI_ENERGY)
    )
    both = plain.index.intersection(moved.index)
    return require(plain.loc[both]), moved.loc[both]


def equi_energy_effects(rows: pd.DataFrame) -> dict[str, Effect]:
    plain, moved = pairs(rows)
    return {measure: mean_effect(moved[measure] - plain[measure]) for measure in MEASURES}


def direction(measure: str, effect: Effect) -> int:
    """1 if the whole interval is a change for the better, -1 if for the worse, and else 0."""
    return MEASURES[measure][1] * ((effect.low > 0) - (effect.high < 0))


def equi_energy_verdict(effects: dict[str, Effect]) -> str:
    """By the models alone: round trips are only a means."""
    found = {direction(measure, effects[measure]) for measure in ("shortfall", "share_error")} - {0}
    if len(found) == 1:
        return "help" if 1 in found else "harm"
    return "trade" if found else "no difference"
