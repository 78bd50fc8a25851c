"""The facts that the page on clustered sets states."""

from typing import Any

from workflow.results.summaries import Results, if_any
from workflow.studies.clusters import recovery


def facts(results: Results) -> dict[str, Any]:
    if (models := if_any(recovery.models, results)) is None:
        return {"sets": 0}
    few = recovery.few(results)
    auto = few[few["variant"] == recovery.AUTO]
    alarms = models[models["sound"] & models["spoke"]]
    lost = [recovery.shares(alarms.loc[[at]])["lost"].any() for at in alarms.index]
    return {
        "sets": few["dataset"].nunique(),
        "hidden": few["hidden"].max(),
        "sound": recovery.Count.of(auto["sound"]),
        "lost": recovery.Count.of(recovery.shares(auto)["lost"]),
        "alarms": recovery.Count(sum(lost), len(lost)),
        "ais_steps": models["ais_steps"].max(),
        "furthest_outside": max(models["ais_low_error"].max(), -models["ais_high_error"].min()),
        "sampling": recovery.sampling(models),
        "good_samples": recovery.GOOD_SAMPLES,
        "moves": if_any(_moves, results),
    }


def _moves(results: Results) -> dict[str, Any]:
    models = recovery.models(results)
    effects = recovery.equi_energy_effects(models)
    return {
        "verdict": recovery.equi_energy_verdict(effects),
        "sets": effects["shortfall"].count,
        "rings": recovery.pairs(models)[1]["rings"].max(),
    }
