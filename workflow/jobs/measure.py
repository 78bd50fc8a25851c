"""Make one measurement of a study and write its table."""

import sys
from pathlib import Path
from typing import Any

import pandas as pd

from workflow.plan import measurements
from workflow.plan.runs import trained_runs
from workflow.results.files import write_table


def main(
    output: Path,
    datasets: Path,
    *job_folders: Path,
    table: str,
    options: dict[str, Any],
    study_folder: str,
) -> None:
    module = measurements.module(table)
    needs = module.needs(options)
    runs, without = [], False
    for run in trained_runs(job_folders):
        plan, named = run.plan, run.plan.id in needs.runs
        if not (named or plan.job in needs.jobs or plan.experiment in needs.experiments):
            continue
        if run.diverged:
            print(f"warning: {table} leaves out {plan.id}, which diverged", file=sys.stderr)
            without |= named
        else:
            runs.append(run)
    given = measurements.Given(runs, datasets, Path(study_folder))
    rows = [] if without else module.measure(options, given)
    write_table(table, pd.DataFrame(rows), output)
