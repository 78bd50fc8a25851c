"""SGD, momentum and Adam on one model of MNIST."""

import pandas as pd

from workflow.present.tabulation import Tabulation, number
from workflow.results.summaries import Results, require
from workflow.studies.benchmarks.scores import OPTIMIZERS, REVERSE, TEST, chosen_runs
from workflow.studies.benchmarks.tables.benchmarks_scores import estimates


def tabulate(results: Results) -> Tabulation:
    runs = chosen_runs(results)
    rows = require(runs[runs["experiment"] == OPTIMIZERS]).sort_values(TEST, ascending=False)
    rows = rows[["run", "model", "learning_rate", TEST, REVERSE, "warnings", "seconds"]]
    cells = {
        "Optimiser": rows["model"],
        "Rate": rows["learning_rate"].map("{:g}".format),
        "Test likelihood": rows.apply(estimates, axis=1),
        "Seconds": rows["seconds"].map(number),
    }
    return Tabulation(rows, [pd.DataFrame(cells)])
