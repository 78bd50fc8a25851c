"""Every candidate for the authors' set-up."""

import pandas as pd

from workflow.present.tabulation import Tabulation
from workflow.results.summaries import Results
from workflow.studies.objections.reconstruction import candidates


def tabulate(results: Results) -> Tabulation:
    rows = candidates(results)
    cells = pd.DataFrame(
        {
            "Ladder": rows["ladder"],
            "Rate": rows["learning_rate"].map("{:g}".format),
            "First weights' scale": rows["weight_scale"].map("{:g}".format),
            "Hidden units in E": rows["expected_energy"].map(
                {True: "probabilities", False: "states"}
            ),
            "First chain": rows["mirrored"].map({True: "hottest", False: "coldest"}),
            "Table 1": rows["table1"].map("{:.1%}".format),
            "Table 2": rows["table2"].map("{:.1%}".format),
            "Rings": rows["rings"],
            "β": rows["betas"].where(rows["ladder"] == "fitted", ""),
        }
    )
    return Tabulation(rows, [cells])
