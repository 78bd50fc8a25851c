"""The rule `verify`: `python -m workflow.publishing.verify STUDY...`, with options as JSON input.

To the checks of the runs it adds that the figures, tables and pages follow from the summaries.
"""

import json
import re
import sys
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from workflow.plan import measurements
from workflow.plan.study import Study, load
from workflow.present.build import build
from workflow.present.pages import generated
from workflow.publishing import verify_runs
from workflow.publishing.verify_summaries import Fault, differ
from workflow.results.summaries import Results

STALE = "it does not follow from the published summaries"


@cache
def _results(folder: Path) -> Results:
    return Results.from_folder(folder)


def _faults_of_output(name: str, study: Study, root: Path) -> list[Fault]:
    """Pictures differ between versions of matplotlib, so a figure is compared by its numbers."""
    results = _results(root / "data" / study.publication.data)
    with TemporaryDirectory() as folder:
        build(name, results, Path(folder), pictures=False)
        published = root / "figures" / study.publication.figures
        found = {published / again.name: again for again in sorted(Path(folder).iterdir())}
        return [(str(file), why) for file in found if (why := _difference(file, found[file]))]


def _difference(file: Path, again: Path) -> str | None:
    if not file.exists():
        return "it is not drawn yet"
    if file.suffix != ".csv":
        return _first_change(file.read_text("utf-8"), again.read_text("utf-8"))
    old, new = (pd.read_csv(path, keep_default_na=False, na_values=[""]) for path in (file, again))
    if list(old) != list(new) or len(old) != len(new):
        return f"{STALE}, which give other rows or columns"
    for column in new:
        if all(pd.api.types.is_numeric_dtype(each[column]) for each in (old, new)):
            wrong = differ(new[column], old[column])
        else:
            wrong = (old[column].fillna("") != new[column].fillna("")).to_numpy()
        if wrong.any():
            at = wrong.argmax()
            return (
                f"{STALE}: {column} in row {at + 1} is '{old[column][at]}', not '{new[column][at]}'"
            )
    return None


def _first_change(old: str, new: str) -> str | None:
    before, after = (re.sub(r"base64,[^\"]*", "", text).split("\n") for text in (old, new))
    if before == after:
        return None
    same = [a == b for a, b in zip(before, after, strict=False)]
    return f"{STALE}, from line {[*same, False].index(False) + 1} on"


def _faults_of_pages(study: Study, root: Path) -> list[Fault]:
    own = {root / section.page for section in study.publication.sections}
    pages = {path: text for path, text in generated(root).items() if path in own} if own else {}
    found = {path: path.read_text("utf-8") if path.exists() else "" for path in pages}
    return [(str(path), why) for path in pages if (why := _first_change(found[path], pages[path]))]


def main(root: Path, *studies: str, **options: Any) -> None:
    failures = []
    for study in map(load, studies):
        print(f"Study '{study.name}'", flush=True)
        folder = root / "data" / study.publication.data
        further = [partial(_faults_of_pages, study, root)]
        further += [partial(_faults_of_output, name, study, root) for name in study.outputs]
        for module in map(measurements.module, study.measurements):
            if faults := getattr(module, "faults", None):
                further.append(partial(faults, study, folder, options["count"], options["seed"]))
        try:
            verify_runs.main(folder, study=str(study.path), further=further, **options)
        except SystemExit as failure:
            failures.append(str(failure))
        except (ValueError, OSError) as error:
            failures.append(f"error: {error}")
        else:
            print("Its figures' numbers, tables and pages follow from the summaries.")
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main(Path(), *sys.argv[1:], **json.load(sys.stdin))
