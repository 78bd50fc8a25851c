"""Filled numbers and words beside scikit-learn's imputers, and the samples of `auto`."""

import pandas as pd

from workflow.present.tabulation import Tabulation, number
from workflow.results.summaries import Results, require


def tabulate(results: Results) -> Tabulation:
    rows = require(results.measured["mixed_tables"])
    groups = rows.groupby(["dataset", "model"], sort=False)
    means = groups.mean(numeric_only=True).drop(columns="seed")
    means = means.assign(correlation_error=groups["correlation_error"].max()).reset_index()
    cells = {
        "Table": means["dataset"],
        "Model": means["model"],
        "Error of numbers": means["number_error"].map("{:.3f}".format),
        "Words right": means["word_accuracy"].map("{:.1%}".format),
        "Worst correlation": [number(each, ".3f") for each in means["correlation_error"]],
        "Copies in samples": [number(each, ".2%") for each in means["copies"]],
        "Copies in test rows": [number(each, ".2%") for each in means["held_out_copies"]],
    }
    return Tabulation(means, [pd.DataFrame(cells)])
