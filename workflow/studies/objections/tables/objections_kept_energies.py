"""C1 and C2 with the exact sweep, and with one that keeps its starting energies."""

import pandas as pd

from workflow.present.tabulation import Tabulation
from workflow.results.summaries import Results
from workflow.studies.objections.trials import sweeps
from workflow.studies.objections.verdicts import verdict_columns


def tabulate(results: Results) -> Tabulation:
    rows, cells = [], []
    for (ladder, sweep), verdicts in sweeps(results).items():
        rows.append({"ladder": ladder, "sweep": sweep, **verdict_columns(verdicts.values())})
        texts = {claim: str(verdict) for claim, verdict in verdicts.items()}
        cells.append({"Ladder": ladder, "Sweep": sweep, **texts})
    return Tabulation(pd.DataFrame(rows), [pd.DataFrame(cells)])
