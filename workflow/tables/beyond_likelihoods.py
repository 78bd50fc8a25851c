"""The MNIST models' test log-likelihoods, from both sides."""

import pandas as pd

from workflow.report import beyond
from workflow.report.results import Results
from workflow.tables.table import Table, number


def tabulate(results: Results) -> Table:
    rows = beyond.two_sided(results)
    cells = [
        {
            "Run": row["run"],
            "AIS": f"{number(row['ais'], '.2f')} ({row['ais_se']:.2f})",
            "Effective sample size": f"{row['effective_sample_size']:.0f}",
            "Reverse AIS": f"{number(row['reverse_ais'], '.2f')} ({row['reverse_ais_se']:.2f})",
            "Gap": number(row["gap"], ".2f"),
        }
        for row in rows.to_dict("records")
    ]
    return Table(rows, [pd.DataFrame(cells)])
