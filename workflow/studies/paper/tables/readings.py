"""C1, C2, round trips and swap counts under each reading and variant. `forest` draws this table."""

import pandas as pd

from workflow.present.tabulation import Tabulation, number
from workflow.results.summaries import Results, require
from workflow.studies.paper.claims import load_rules, reading_verdicts
from workflow.studies.paper.quotations import swap_mismatch
from workflow.studies.paper.readings import readings


def tabulate(results: Results) -> Tabulation:
    found, rules = readings(results), load_rules()
    verdicts = {claim: reading_verdicts(rules, claim, found) for claim in ("C1", "C2")}
    rows, cells = [], []
    for reading in found:
        row = {"reading": reading.name, "kind": reading.kind, "seeds": len(reading.ptee)}
        cell = {"Set-up": reading.name, "Kind": reading.kind, "Seeds": len(reading.ptee)}
        for claim in verdicts:
            effect = reading.effect(rules["claims"][claim]["measure"])
            row |= effect.columns(claim) | {f"{claim}_verdict": verdicts[claim][reading.name]}
            cell[f"{claim}: PTEE − PT, nats"] = f"{effect}, {verdicts[claim][reading.name]}"
        row["round_trips_ratio"] = reading.trips_ratio
        cell["Round trips, PTEE ÷ PT"] = number(reading.trips_ratio, ".0%")
        for table, runs in ((1, reading.pt), (2, reading.ptee)):
            mismatch = swap_mismatch(results.swaps_of(runs), f"table{table}")
            row[f"table{table}_mismatch"] = mismatch
            cell[f"Mismatch with Table {table}"] = number(mismatch, ".0%")
        rows.append(row)
        cells.append(cell)
    return Tabulation(require(pd.DataFrame(rows)), [pd.DataFrame(cells)])
