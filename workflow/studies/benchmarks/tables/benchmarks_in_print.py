"""Our scores beside the best that we found in print."""

from pathlib import Path

import pandas as pd
import yaml

from workflow.present.tabulation import Tabulation, number
from workflow.results.summaries import Results, require
from workflow.studies.benchmarks.scores import scores

QUOTATIONS = Path(__file__).parents[1] / "quotations.yaml"


def tabulate(results: Results) -> Tabulation:
    quoted = pd.DataFrame.from_dict(yaml.safe_load(QUOTATIONS.read_text("utf-8")), "index")
    ours = scores(results).query("model == 'auto'")[["dataset", "run", "lower", "warnings"]]
    rows = require(ours.join(quoted.add_prefix("quoted_"), "dataset", "inner"))
    rows["lead"] = rows["lower"] - rows["quoted_value"]
    cells = {
        "Set": rows["dataset"],
        "auto": [number(row.lower, ".2f") + "*" * bool(row.warnings) for row in rows.itertuples()],
        "Quoted": [number(value, ".2f") for value in rows["quoted_value"]],
        "Our lead": [number(value, "+.2f") for value in rows["lead"]],
        "Quoted for": rows["quoted_model"] + ", in " + rows["quoted_source"],
    }
    return Tabulation(rows, [pd.DataFrame(cells)])
