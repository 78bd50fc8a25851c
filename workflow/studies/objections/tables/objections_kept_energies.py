"""C1 and C2 with the exact sweep, and with one that keeps its starting energies."""

import pandas as pd

from workflow.present.tabulation import Tabulation
from workflow.results.summaries import Results
from workflow.studies.objections.tables.verdict_cells import verdict_cells, verdict_columns
from workflow.studies.objections.trials import sweeps


def tabulate(results: Results) -> Tabulation:
    rows, cells = [], []
    for (ladder, sweep), verdicts in sweeps(results).items():
        rows.append({"ladder": ladder, "sweep": sweep, **verdict_columns(verdicts.values())})
        cells.append({"Ladder": ladder, "Sweep": sweep, **verdict_cells(verdicts.values())})
    return Tabulation(pd.DataFrame(rows), [pd.DataFrame(cells)])
