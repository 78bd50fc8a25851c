"""Converts the run files and pickled estimators of earlier releases."""

import json
import re
from typing import Any

from ..columns import Column, Columns, Role, Unmodelled
from ..samplers import PT
from .options import OPTIONS

# The kinds of round that only release 3 made, beside those of `rounds.MOVES`.
EARLIER_MOVES = {
    "first_ladder": "the same again, with a ladder",
    "unaided": "chains without a ladder",
    "grow": "more hidden units",
    "more_l1": "more L1 penalty",
    "less_l1": "less L1 penalty",
    "more_decay": "more weight decay",
    "less_decay": "less weight decay",
    "longer": "more updates",
    "afresh": "many updates from a fresh start",
}
_RENAMED = {"gap": "overfit", "memory": "autocorrelation"}
_NO_STUDENT = {"student": 0.0, "student_scale": OPTIONS["student_scale"].default}


def attributes(stored: dict[str, Any], units: int, rows: int) -> dict[str, Any]:
    """Return a run file's root attributes as the current version would have written them."""
    if stored["format_version"] < 3:
        stored = _from_version_2(stored, units)
    if stored["format_version"] < 4:
        stored = _from_version_3(stored, rows)
    return stored


def estimator_state(state: dict[str, Any]) -> dict[str, Any]:
    """Return the attributes of a pickled estimator, with the parameters that its release lacked."""
    of_release_2 = {"optimizer": "sgd", "weight_decay": 0.0, "l1": 0.0}
    state = of_release_2 | {"student": None, "student_scale": None} | state
    if state["sampler"] == "recommended":  # a preset of releases 1 and 2
        state["sampler"] = PT(reference="base_rate", adaptive=True, weighted=True)
        state["centred"] = True if state["centred"] is None else state["centred"]
    return state


def _from_version_2(stored: dict[str, Any], units: int) -> dict[str, Any]:
    """Versions 1 and 2 named the training file and its columns only if the command line read it."""
    metadata, files, added = json.loads(stored["metadata"]), [], {}
    match metadata:
        case {"command_line": {"file": {"name": str(name)}}}:
            files = [name]
    match metadata:
        case {"command_line": {"columns": list(names)}} if len(names) == units:
            tidy = [" ".join(str(name).split()) for name in names]
            added["columns"] = json.dumps({"names": tidy, "levels": [[]] * units})
    digests = stored["data_digest"], json.loads(stored["settings"]).get("validation")
    added["sources"] = json.dumps({"files": files, "digests": list(filter(None, digests))})
    return added | stored


def _from_version_3(stored: dict[str, Any], rows: int) -> dict[str, Any]:
    """Version 3 had no Student penalty. A run gets its recipe when it resumes."""
    if "columns" in stored:
        columns = _columns(json.loads(stored["columns"]), json.loads(stored["metadata"]), rows)
        stored = stored | {"columns": columns.as_json()}
    if "rounds" not in stored:
        return stored
    rounds = [
        _NO_STUDENT | {"favoured": False, "active": 0} | {_RENAMED.get(k, k): each[k] for k in each}
        for each in json.loads(stored["rounds"])
    ]
    return stored | {"rounds": json.dumps(rounds)}


def _columns(stored: dict[str, Any], metadata: dict[str, Any], rows: int) -> Columns:
    """Version 3 kept levels but no kinds, and left the dropped columns to the saved flags."""
    others = [Unmodelled(name, None, "id") for name in stored.get("ids", ())]
    others += [Unmodelled("", position, "id") for position in stored.get("carried", ())]
    others += [Unmodelled(stored["weights"], None, "weights")] if stored.get("weights") else []
    match metadata:
        case {"command_line": {"layout": dict(flags)}}:
            named: list[tuple[Role, str]] = [("dropped", n) for n in flags.get("drop_columns", ())]
            named += [("weights", flags["weights"])] if flags.get("weights") else []
            for role, item in named:
                if span := re.fullmatch(r"(\d+)(?:-(\d+))?", item):
                    positions = range(int(span[1]) - 1, int(span[2] or span[1]))
                    others += [Unmodelled("", position, role) for position in positions]
                elif role == "dropped":
                    others.append(Unmodelled(item, None, role))
    modelled = (Column("categories" if each else "bits", tuple(each)) for each in stored["levels"])
    names = stored["names"] and tuple(stored["names"])
    return Columns(names, tuple(modelled), tuple(others), rows=rows, lenient=True)
