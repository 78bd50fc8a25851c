"""Whether `auto` keeps the shares of the genomes' populations."""

import pandas as pd

from workflow.present.tabulation import Tabulation
from workflow.results.schema import PASSED
from workflow.results.summaries import Results, require


def tabulate(results: Results) -> Tabulation:
    rows = require(results.runs.merge(results.measured["populations"], on="run"))
    rows = rows.assign(
        check_warned=rows["check"] != PASSED, sample_warned=rows["sample_warnings"] > 0
    )
    warned = ["check_warned", "sample_warned"]
    rows[warned] = rows.groupby("variant")[warned].transform("sum")
    cells = [
        {
            "Hidden units": ", ".join(map(str, own["hidden"].unique())),
            "Each seed": ", ".join(map("{:.2f}".format, own["share_error"])),
            "Judged by": " or ".join(own["judged_by"].unique()),
            "Seeds for which the check warned": str(own["check_warned"].max()),
            "Seeds for which sample warned": str(own["sample_warned"].max()),
        }
        for _, own in rows.groupby("variant", sort=False)
    ]
    return Tabulation(
        rows[["run", "hidden", "judged_by", "share_error", *warned]], [pd.DataFrame(cells)]
    )
