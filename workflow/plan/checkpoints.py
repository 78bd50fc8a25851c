"""The record of which runs a folder of checkpoints holds, and of what each was trained from.

The runs that a retraining replaces are kept until the next one, so undoing an edit trains nothing.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tempered_rbm.atomic import replacing
from workflow.plan.origin import stamp
from workflow.plan.runs import GridPoint
from workflow.plan.samplers import may_use_auto

RECORD = "finished.json"

Inputs = dict[str, str]  # a digest of each thing whose change may retrain a run
Entries = dict[str, dict[str, Any]]  # by each run's id, the name of its `file` and its `inputs`


def inputs_of(point: GridPoint, code: Mapping[str, str], data: str) -> Inputs:
    """`code` has the digests of the library's "core" and "auto"; `data` is one of the data."""
    return {
        "core": code["core"],
        "auto": code["auto"] if may_use_auto(point) else "",
        "own": point.own_code,
        "settings": stamp(point.settings, point.snapshots_asked),
        "data": data,
    }


def read(folder: Path) -> tuple[Entries, Entries]:
    """The folder's current runs, and those that its last retraining replaced."""
    if not (folder / RECORD).exists():
        return {}, {}
    record = json.loads((folder / RECORD).read_text())
    return record["current"], record["replaced"]


def keep(folder: Path, current: Entries) -> None:
    """Record these as the current runs, and delete all others but the last that were replaced."""
    before, replaced = read(folder)
    files = {entry["file"] for entry in current.values()}
    replaced = {run: old for run, old in before.items() if old["file"] not in files} or replaced
    with replacing(folder / RECORD) as draft:
        draft.write_text(json.dumps({"current": current, "replaced": replaced}))
    files |= {entry["file"] for entry in replaced.values()}
    for checkpoint in folder.glob("*.h5"):
        if checkpoint.name not in files:
            checkpoint.unlink()
