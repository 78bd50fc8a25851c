"""How often the interval of AIS holds the exact log Z, for each number of steps."""

import pandas as pd

from workflow.present.tabulation import Tabulation
from workflow.results.summaries import Results, require


def tabulate(results: Results) -> Tabulation:
    trials = require(results.measured["coverage"])
    covered = (trials["low_error"] <= 0) & (trials["high_error"] >= 0)
    trials = trials.assign(
        covered=covered,
        mnist=trials["dataset"] == "mnist",
        mnist_covered=covered & (trials["dataset"] == "mnist"),
        plain=trials["error"].abs() <= 1.96 * trials["standard_error"],
        warned=trials["warnings"] > 0,
        silent_error=trials["error"].abs().where(~covered & (trials["warnings"] == 0), 0),
    )
    rows = trials.groupby("steps", as_index=False).agg(
        models=("run", "size"),
        covered=("covered", "mean"),
        mnist_models=("mnist", "sum"),
        mnist_models_covered=("mnist_covered", "sum"),
        covered_by_plain_interval=("plain", "mean"),
        warned=("warned", "mean"),
        worst_silent_miss=("silent_error", "max"),
    )
    of_mnist = map("{} of {}".format, rows["mnist_models_covered"], rows["mnist_models"])
    cells = {
        "Steps": rows["steps"].map("{:,}".format),
        "Models": rows["models"].map(str),
        "Covered": rows["covered"].map("{:.1%}".format),
        "MNIST models covered": list(of_mnist),
        "Covered by ±1.96 standard errors": rows["covered_by_plain_interval"].map("{:.1%}".format),
        "Warned": rows["warned"].map("{:.1%}".format),
        "Worst miss with no warning, nats": rows["worst_silent_miss"].map("{:.2f}".format),
    }
    return Tabulation(rows, [pd.DataFrame(cells)])
