"""Write one figure or table: `python -m workflow.report.build NAME FOLDER --runs FILE ...`."""

import argparse
import importlib
import json
from pathlib import Path

import pandas as pd

from workflow.report.catalogue import FIGURE_NAMES, OUTPUTS
from workflow.report.results import COLUMNS, NoResults, Results, study_notice
from workflow.tables import table


def build(name: str, results: Results, folder: Path) -> None:
    entry = OUTPUTS[name]
    module = importlib.import_module(entry["module"])
    folder.mkdir(parents=True, exist_ok=True)
    if name in FIGURE_NAMES:
        # By name, like the figure: the tables neither load matplotlib nor depend on its style.
        style = importlib.import_module("workflow.figures.style")
        style.save(style.render(module.draw, results), folder / name)
        return
    try:
        made = module.tabulate(results)
    except NoResults:
        made = table.Table(pd.DataFrame({"note": ["No runs yet."]}), ["No runs yet."])
    table.save(made, folder / name, entry["title"], entry["caption"], results.notice)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=OUTPUTS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--preview", action="store_true")
    parser.add_argument("--study", type=Path, help="study.json, which lists any missing runs")
    for stem in COLUMNS:
        parser.add_argument(f"--{stem}", type=Path, nargs="*", default=[], metavar="FILE")
    options = parser.parse_args()
    study = json.loads(options.study.read_text()) if options.study else {"preview": options.preview}
    results = Results.read({stem: getattr(options, stem) for stem in COLUMNS}, study_notice(study))
    build(options.name, results, options.folder)


if __name__ == "__main__":
    main()
