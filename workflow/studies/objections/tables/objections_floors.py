"""Kou, Zhou & Wong's sampler against PT, and the paper's remark on it."""

import pandas as pd

from workflow.present.tabulation import Tabulation, number
from workflow.results.summaries import Results
from workflow.studies.objections.trials import floors, trial
from workflow.studies.objections.verdicts import RULES, verdict_columns

SAMPLERS = "PT", "Kou", "Kou without floors"
MEANS = {
    "log_likelihood": ("Final", ".3f"),
    "mean_log_likelihood": ("Averaged over training", ".3f"),
    "draws_accepted": ("Gibbs draws accepted", ".1%"),
    "jumps_accepted": ("Jumps accepted", ".1%"),
    "seconds": ("Seconds a run", ".2f"),
}


def verdicts(results: Results) -> pd.DataFrame:
    found = floors(results)
    return pd.DataFrame(
        {"Claim": f"{name}: {rule['statement']}", "Measured": rule["measured"]}
        | {dataset: str(own[name]) for dataset, own in found.items()}
        for name, rule in RULES["floors"].items()
    )


def tabulate(results: Results) -> Tabulation:
    runs = pd.concat(trial(results, "floors", sampler) for sampler in SAMPLERS)
    means = runs.groupby(["dataset", "learning_rate", "sampler"])[list(MEANS)].mean().reset_index()
    cells = pd.DataFrame(
        {"Data": means["dataset"], "Rate": means["learning_rate"], "Sampler": means["sampler"]}
        | {
            heading: [number(value, spec) for value in means[column]]
            for column, (heading, spec) in MEANS.items()
        }
    )
    judged = pd.DataFrame(
        {"dataset": dataset, **verdict_columns(own.values())}
        for dataset, own in floors(results).items()
    )
    return Tabulation(means.merge(judged), [verdicts(results), "Means over seeds:", cells])
