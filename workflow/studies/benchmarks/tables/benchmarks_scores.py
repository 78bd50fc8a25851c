"""Every model's test likelihood on every public data set."""

import pandas as pd

from workflow.present.tabulation import Tabulation, number
from workflow.results.summaries import Results
from workflow.studies.benchmarks.scores import MODELS, REVERSE, TEST, nats, scores, spread

_AUTO = "model == 'auto'"


def tabulate(results: Results) -> Tabulation:
    rows = scores(results).merge(results.datasets[["dataset", "rows", "visible"]])
    sizes = rows["rows"].map(number) + " × " + rows["visible"].map(number)
    cells = rows.assign(size=sizes, cell=rows.apply(estimates, axis=1))
    table = [
        {"Set": dataset, "Training rows": own["size"].iloc[0]}
        | dict.fromkeys(MODELS, "n/a")
        | dict(zip(own["model"], own["cell"], strict=True))
        | {"Range of auto": "".join(spread(row) for _, row in own.query(_AUTO).iterrows())}
        for dataset, own in cells.groupby("dataset", sort=False)
    ]
    return Tabulation(rows, [pd.DataFrame(table)])


def estimates(row: pd.Series) -> str:
    both = [nats(row[column]) for column in (TEST, REVERSE) if pd.notna(row[column])]
    return " / ".join(both) + "*" * bool(row["warnings"])
