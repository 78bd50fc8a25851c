"""Train published runs again and compare the digests of their parameters."""

import json
import random
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tempered_rbm import load_run
from workflow.pipeline import datasets, own_data
from workflow.pipeline.plan import Plan
from workflow.pipeline.published import departure, published_runs
from workflow.pipeline.study import load
from workflow.pipeline.summaries import settings_of
from workflow.pipeline.train import train_with

Row = dict[str, Any]


def pick(rows: list[Row], count: int, seed: int) -> list[tuple[Row, int | None]]:
    """`count` short runs in full, the samplers in turn, and the start of one long run."""
    shuffled = random.Random(seed).sample(rows, len(rows))
    long = [row for row in shuffled if pd.notna(row["verify_at"])]
    turns: dict[str, list[Row]] = {}
    for row in shuffled:
        if pd.isna(row["verify_at"]):
            turns.setdefault(row["sampler"], []).append(row)
    queue = sorted(
        ((turn, row) for alike in turns.values() for turn, row in enumerate(alike)),
        key=lambda item: item[0],
    )
    starts: list[tuple[Row, int | None]] = [(row, row["verify_at"]) for row in long[:1]]
    return starts + [(row, None) for _, row in queue[:count]]


@cache
def _data(dataset: str) -> np.ndarray:
    spec = json.loads(dataset)
    arrays = own_data.read(spec) if spec["kind"] == "file" else datasets.generate(spec)[0]
    return arrays.get("probabilities", arrays["train"])


def retrain(row: Row, stop_after: int | None, dataset: dict[str, Any]) -> str | None:
    """What is wrong with a published run, if anything."""
    data = _data(json.dumps(dataset))
    run = train_with(settings_of(row), data, seed=row["seed"], snapshots=1, stop_after=stop_after)
    published = row["verify_digest" if stop_after else "digest"]
    if run.model.digest == published:
        return None
    return f"after {run.updates} updates its digest is {run.model.digest}, not {published}"


def main(folder: Path, *, study: str, count: int | None, seed: int | None, cores: int) -> None:
    plan = Plan(load(study))
    rows = published_runs(folder).to_dict("records")
    if not rows:
        raise ValueError(f"{folder} holds no published run to verify")
    faults = {row["run"]: reason for row in rows if (reason := departure(row, plan))}
    digests = {row["run"]: row["digest"] for row in rows}
    for file in sorted(folder.glob("runs/*.h5")):
        if load_run(file).model.digest != digests.get(file.stem):
            faults[file.stem] = f"the model in {file} does not have the published digest"
    rows = [row for row in rows if row["run"] not in faults]
    checks: list[tuple[Row, int | None]] = [(row, None) for row in rows]
    if count is not None:
        seed = random.randrange(10**6) if seed is None else seed
        print(f"To check this sample again: --config verify={count} verify_seed={seed}", flush=True)
        checks = pick(rows, count, seed)
    with ProcessPoolExecutor(cores) as pool:
        specs = plan.study["datasets"]
        results = [pool.submit(retrain, row, stop, specs[row["dataset"]]) for row, stop in checks]
        for (row, stop), result in zip(checks, results, strict=True):
            if reason := result.result():
                faults[row["run"]] = reason
            extent = f" (first {stop} updates)" if stop else ""
            print(f"{'DIFFERS' if reason else 'same'}: {row['run']}{extent}", flush=True)
    if faults:
        sys.exit("\n".join(f"error: {run}: {reason}" for run, reason in faults.items()))
    print(f"Retrained {len(checks)} of {len(rows)} published runs: every digest is the same.")
    if unpublished := len(plan.runs) - len(rows):
        print(f"{unpublished} runs of the study are not published yet.")
