"""Our scores beside the best that we found in print."""

from pathlib import Path

import pandas as pd
import yaml

from workflow.present.tabulation import Tabulation, number
from workflow.results.summaries import Results, require
from workflow.studies.benchmarks.scores import nats, scores, spread

QUOTATIONS = Path(__file__).parents[1] / "quotations.yaml"


def tabulate(results: Results) -> Tabulation:
    quoted = pd.DataFrame(yaml.safe_load(QUOTATIONS.read_text("utf-8"))).set_index("dataset")
    ours = scores(results).query("model == 'auto'")
    ours = ours[["dataset", "run", "lower", "worst", "best", "warnings"]]
    rows = require(ours.join(quoted.add_prefix("quoted_"), "dataset", "inner"))
    rows = rows.assign(difference=rows["lower"] - rows["quoted_value"]).reset_index(drop=True)
    rows["leads"] = (rows["difference"] > 0) & (rows["warnings"] == 0)
    cells = {
        "Set": rows["dataset"],
        "auto": [nats(row.lower) + "*" * bool(row.warnings) for row in rows.itertuples()],
        "Range": rows.apply(spread, axis=1),
        "Quoted": [number(value, "g") for value in rows["quoted_value"]],
        "Difference": [number(value, "+.2f") for value in rows["difference"]],
        "Do we lead?": rows["leads"].map({True: "yes", False: "no"}),
        "Quoted for": rows["quoted_model"] + ", in " + rows["quoted_source"],
    }
    return Tabulation(rows, [pd.DataFrame(cells)])
