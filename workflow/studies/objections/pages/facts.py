"""The facts that the pages take from the study `objections`."""

from typing import Any

from workflow.results.summaries import Results, if_any
from workflow.studies.objections import reconstruction, trials
from workflow.studies.objections.tables import objections_bad_ladders, objections_exact_mnist
from workflow.studies.objections.verdicts import RULES


def facts(results: Results) -> dict[str, Any]:
    """A fact is None while its runs are missing."""
    bad_ladders = if_any(objections_bad_ladders.cases, results)
    return {
        "rules": RULES,
        "set_ups": if_any(reconstruction.set_ups, results),
        "candidates": if_any(reconstruction.candidates, results),
        "sweeps": if_any(trials.sweeps, results),
        "suffices": if_any(lambda own: trials.kept_energies_suffice(own, "C2"), results),
        "bias": if_any(_bias, results),
        "ladders": if_any(objections_exact_mnist.ladders, results),
        "bad_ladders": bad_ladders,
        "best_chance": bad_ladders and objections_bad_ladders.overview(bad_ladders),
        "floors": if_any(trials.floors, results),
    }


def _bias(results: Results) -> dict[str, dict[str, float]]:
    """The median total variation by method and sampler. For samples, that of the longest chains."""
    rows = trials.bias(results).sort_values("steps")
    return {
        str(method): dict(zip(own["sampler"], own["median"], strict=True))
        for method, own in rows.groupby("method")
    }
