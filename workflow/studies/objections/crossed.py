"""PTEE against PT on MNIST, with a ladder that states cross."""

from dataclasses import dataclass

import pandas as pd

from workflow.present.effects import Effect, paired_difference
from workflow.results.summaries import Results
from workflow.studies.objections.rules import objection_rules
from workflow.studies.objections.trials import Verdict
from workflow.studies.paper.claims import criterion_of, load_rules
from workflow.studies.paper.criteria import INCONCLUSIVE


@dataclass(frozen=True)
class Comparison:
    variant: str
    ptee: pd.DataFrame
    verdict: Verdict
    on_test_images: Effect


def crossed_runs(results: Results) -> pd.DataFrame:
    """With `late_round_trips`: those in the second half of training."""
    runs = results.of_experiment("crossed")
    curves = results.curves_of(runs)
    late = curves[2 * curves["update"] >= curves["updates"]].groupby("run")["round_trips"]
    return runs.assign(late_round_trips=runs["run"].map(late.last() - late.first()))


def comparisons(results: Results) -> list[Comparison]:
    rules, own, runs = load_rules(), objection_rules()["crossed"], crossed_runs(results)
    claim, pt, found = rules["claims"][own["claim"]], runs[runs["sampler"] == "pt"], []
    for variant, ptee in runs[runs["sampler"] == "ptee"].groupby("variant", sort=False):
        effect = paired_difference(ptee, pt, claim["measure"], rules["level"])
        trips = pd.concat([pt, ptee])["late_round_trips"]
        verdict, note = criterion_of(rules, own["claim"]).judge(effect), ""
        if not (trips >= own["fewest_late_round_trips"]).all():
            verdict, note = INCONCLUSIVE, "A run made too few round trips."
        judged = Verdict(own["claim"], effect, claim["unit"], verdict, note)
        on_test = paired_difference(ptee, pt, "test_log_likelihood", rules["level"])
        found.append(Comparison(str(variant), ptee, judged, on_test))
    return found
