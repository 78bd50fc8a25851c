"""Write one figure or table: `python -m workflow.present.build NAME FOLDER`.

Standard input has the arguments of `Results.read`, as JSON.
"""

import json
import sys
from pathlib import Path

import pandas as pd

from workflow.plan.catalogue import OUTPUTS
from workflow.present import numbers, style, tabulation
from workflow.results.files import write_numbers
from workflow.results.summaries import Results, if_any

NOTHING = tabulation.Tabulation(pd.DataFrame({"note": ["No runs yet."]}), ["No runs yet."])


def build(name: str, results: Results, folder: Path, pictures: bool = True) -> None:
    output = OUTPUTS[name]
    folder.mkdir(parents=True, exist_ok=True)
    if output.kind == "tables":
        table = if_any(output.make, results) or NOTHING
        tabulation.save(table, folder / name, output.title, output.caption, results.notice)
        return
    figure = style.render(output.make, results)
    write_numbers(numbers.drawn_in(figure), folder / f"{name}.csv", results.notice)
    if pictures:
        style.save(figure, folder / name)


if __name__ == "__main__":
    build(sys.argv[1], Results.read(**json.load(sys.stdin)), Path(sys.argv[2]))
