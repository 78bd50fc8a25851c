"""A researcher's own data: one file, or one for each split."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from tempered_rbm.data import permutation
from tempered_rbm.tables.choices import CODING_OPTIONS
from tempered_rbm.tables.coding import Coded
from tempered_rbm.tables.pixels import drawn_once
from tempered_rbm.tables.reading import LAYOUT_OPTIONS, read_dataset
from workflow.datasets import fetch
from workflow.errors import StudyError

HELD_OUT = ("test", "validation")  # in the order in which they are cut
_FILE_KEYS = ("path", "sha256", "options")
ASSUMED_VISIBLE = 784  # a file's width is not known until a job has read it
ASSUMED_BYTES = 100 * 2**20  # of a file that is yet to be fetched

Split = dict[str, Any]  # `path`, `options` and perhaps `sha256`; or `rows`, to cut from training


def visible(options: dict[str, Any]) -> int:
    return ASSUMED_VISIBLE


def megabytes(options: dict[str, Any]) -> int:
    total = 0
    for split in files_of(options):
        file = Path(split["path"])
        if fetch.is_address(split["path"]):
            file = fetch.local_copy(split["path"], split["sha256"])
        size = file.stat().st_size if file.exists() else ASSUMED_BYTES
        total += size * (8 if file.suffix in (".gz", ".npz", ".zip") else 1)
    return 4 * total // 2**20


def generate(options: dict[str, Any]) -> tuple[dict[str, np.ndarray], float]:
    return read(options), np.nan


def with_paths_from(folder: Path, keys: Mapping[str, Any]) -> dict[str, Any]:
    """A data set's keys, with each relative path taken from this folder."""
    placed = dict(keys)
    for key in ("path", "test_path"):
        if key in keys and not fetch.is_address(keys[key]):
            placed[key] = str(folder / Path(keys[key]).expanduser())
    if held_out := keys.get("held_out"):
        placed["held_out"] = {name: with_paths_from(folder, held_out[name]) for name in held_out}
    return placed


def splits_of(dataset: Mapping[str, Any]) -> dict[str, Split]:
    """Where the rows of `train`, and of any `test` and `validation`, come from."""
    ways = [key for key in ("test_path", "validation", "held_out") if key in dataset]
    if len(ways) > 1:
        raise StudyError(f"give a data set {ways[0]} or {ways[1]}, not both")
    held_out = dict(dataset.get("held_out", {}))
    if "test_path" in dataset:
        held_out["test"] = {"path": dataset["test_path"]}
    if "validation" in dataset:
        held_out["test"] = {"rows": dataset["validation"]}
    train: Split = {"options": {}} | {key: dataset[key] for key in _FILE_KEYS if key in dataset}
    splits, together = {"train": train}, dataset.get("rows_together", 1)
    if together > 1 and dataset.get("distinct"):
        raise StudyError("give a data set rows_together or distinct, which would part its groups")
    for name in filter(held_out.get, HELD_OUT):
        given = held_out[name]
        if "rows" not in given:
            options = {"options": train["options"] | given.get("options", {})}
            split = (given if "path" in given else train) | options
            if "held_out" in dataset and (twin := _twin(split, splits)):
                raise StudyError(f"the {name} rows would be the {twin} rows")
        elif len(given) > 1:
            raise StudyError(f"cut the {name} rows with `rows`, or read them from a file, not both")
        elif given["rows"] % together:
            raise StudyError(f"{given['rows']} {name} rows are no whole groups of {together}")
        else:
            split = given
        splits[name] = split
    for split in splits.values():
        if fetch.is_address(split.get("path", "")) and "sha256" not in split:
            raise StudyError(f"{split['path']} needs its sha256")
    return splits


def _twin(split: Split, others: Mapping[str, Split]) -> str | None:
    same = (split["path"], split["options"])
    return next((k for k, v in others.items() if (v.get("path"), v.get("options")) == same), None)


def files_of(dataset: Mapping[str, Any]) -> list[Split]:
    return [split for split in splits_of(dataset).values() if "path" in split]


def read(dataset: dict[str, Any]) -> dict[str, np.ndarray]:
    splits, seed = splits_of(dataset), dataset.get("seed", 0)
    first = _read_split(splits["train"], seed)
    counts = {name: split["rows"] for name, split in splits.items() if "rows" in split}
    used = first.rows_to_learn()
    used = used[_distinct(first.values[used])] if dataset.get("distinct") else used
    cuts = _cut(len(used), counts, dataset.get("rows_together", 1), seed)
    parts: dict[str, tuple[Coded, Any]] = {name: (first, used[rows]) for name, rows in cuts.items()}
    for offset, name in enumerate(HELD_OUT, 1):
        if "path" in splits.get(name, {}):
            # Another seed, or the files' grey levels would be sampled with the same random numbers.
            later = _read_split(splits[name], seed + offset, first)
            parts[name] = later, later.rows_to_learn()
    arrays, first_row = {"columns": np.frombuffer(first.columns.as_json().encode(), np.uint8)}, 0
    for name in splits:
        data, rows = parts[name]
        # A likelihood is of binary rows, so probabilities are drawn from once.
        arrays[name] = drawn_once(values := data.values[rows], seed, first_row)
        first_row += len(values)
        if name == "train" and not np.array_equal(arrays[name], values, equal_nan=True):
            arrays["probabilities"] = values
        if data.unseen and data is not first:
            marks = np.zeros((data.table.rows, len(data.positions)), bool)
            marks[:, [*data.unseen]] = np.column_stack([*data.unseen.values()])
            arrays[f"{name}_unseen"] = marks[rows]
        if data.counts is not None:
            arrays[f"{name}_counts"] = data.counts[rows]
        if data.row_weights is not None:
            arrays[f"{name}_weights"] = data.row_weights[rows]
        elif name != "test" and (weights := data.training_weights(rows)) is not None:
            arrays[f"{name}_identity"] = weights
    return arrays


def _distinct(values: np.ndarray) -> np.ndarray:
    """The first of each set of equal rows."""
    return np.sort(np.unique(np.nan_to_num(values, nan=-1), axis=0, return_index=True)[1])


def _cut(rows: int, counts: dict[str, int], together: int, seed: int) -> dict[str, Any]:
    """Hold out so many rows for each split, in random groups of consecutive ones."""
    if not counts:
        return {"train": slice(None)}
    if rows % together:
        raise ValueError(f"the file's {rows} rows are no whole groups of {together}")
    if (total := sum(counts.values())) >= rows:
        raise ValueError(f"holding out {total} leaves none of the {rows} rows to learn")
    groups = permutation(rows // together, seed).astype(np.int64)
    order = (groups[:, None] * together + np.arange(together)).ravel()
    parts = np.split(order, np.cumsum(list(counts.values())))
    return dict(zip([*counts, "train"], parts, strict=True))


def _read_split(split: Split, seed: int, like: Coded | None = None) -> Coded:
    """The rows of one file, with the columns and the grey scale of `like`."""
    known = [*LAYOUT_OPTIONS, *CODING_OPTIONS, "seed"]
    if stray := [key for key in split["options"] if key not in known]:
        raise ValueError(f"unknown option '{stray[0]}'; choose from: {', '.join(known)}")
    path, options = split["path"], {"seed": seed} | split["options"]
    if fetch.is_address(path):
        path = str(fetch.obtain(path, split["sha256"]))
    elif "sha256" in split:
        fetch.check(Path(path), split["sha256"])
    if like is None:
        found = read_dataset(path, **options)
    else:
        scale = {"full_scale": like.full_scale} if like.full_scale > 1 else {}
        for role in like.roles.values():  # the columns find such a one, if the file has it
            options.pop(role, None)
        found = read_dataset(path, like.columns, **scale | options)
    for note in found.notes:
        print(f"{path}: {note}", file=sys.stderr)
    return found
