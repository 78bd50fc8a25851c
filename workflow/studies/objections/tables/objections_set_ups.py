"""The reconstructed set-ups: how well they give the paper's tables, and its claims there."""

import pandas as pd

from workflow.present.tabulation import Tabulation
from workflow.results.summaries import Results
from workflow.studies.objections.reconstruction import set_ups
from workflow.studies.objections.verdicts import verdict_columns


def tabulate(results: Results) -> Tabulation:
    rows, cells = [], []
    for own in set_ups(results):
        row: dict[str, object] = {"set_up": own.name}
        cell = {"Set-up": own.name}
        for table, counts in ((1, own.table1), (2, own.table2)):
            row[f"table{table}_mismatch"] = counts.mismatch
            row[f"table{table}_scatter"] = counts.scatter
            cell[f"Table {table}"] = f"{counts.mismatch:.1%} ({counts.scatter:.1%})"
        rows.append(row | verdict_columns(own.verdicts.values()))
        cells.append(cell | {claim: str(each) for claim, each in own.verdicts.items()})
    return Tabulation(pd.DataFrame(rows), [pd.DataFrame(cells)])
