"""Check a published study: its summaries, and a sample of its runs trained and scored again."""

import json
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any

from tempered_rbm import load_run
from workflow.datasets import fetch, kinds
from workflow.datasets.rows import to_learn_from
from workflow.jobs.summarise import Frames
from workflow.plan.plan import Plan
from workflow.plan.runs import GridPoint
from workflow.plan.samplers import train_with
from workflow.plan.study import DataSource, Study, load
from workflow.publishing import verify_scores, verify_summaries
from workflow.publishing.published import RecordedRun, recorded_runs
from workflow.publishing.verify_scores import Arrays
from workflow.publishing.verify_summaries import Fault
from workflow.results.files import files_of, read_table
from workflow.results.schema import RUN_TABLES

Check = tuple[RecordedRun, int | None]  # a run, and the update at which to stop early
Scoring = Callable[[Any, Arrays], Iterable[str]]  # what is wrong with a trained run's scores
SHARE_OF_CHOSEN = 0.75  # of a sample; the rest can fall on any run


def pick(
    runs: list[RecordedRun], count: int, seed: int, chosen: Mapping[str, str] | None = None
) -> list[Check]:
    """The start of one long run, and `count` short runs in full.

    First comes a run of each sampler, then one of each setting in `chosen` (by run), those with
    most seeds first: a verdict rests on such settings, and to move it takes many of their seeds.
    """
    shuffled = random.Random(seed).sample(runs, len(runs))
    starts: list[Check] = [(run, run.verify_at) for run in shuffled if run.verify_at]
    short = [run for run in shuffled if not run.verify_at]
    settings = defaultdict(list)
    for at, run in enumerate(short):
        if chosen and run.id in chosen:
            settings[chosen[run.id]].append(at)
    largest = [seeds[0] for seeds in sorted(settings.values(), key=len, reverse=True)]
    first = [*largest[: int(SHARE_OF_CHOSEN * count)], *range(len(short))]
    samplers = {short[at].settings["sampler"]: at for at in reversed(first)}
    order = dict.fromkeys([*samplers.values(), *first])
    return starts[:1] + [(short[at], None) for at in list(order)[:count]]


@cache
def _generated(kind: str, options: str) -> Arrays:
    return kinds.module(kind).generate(json.loads(options))[0]


def _arrays(study: Study, dataset: str) -> Arrays:
    source = study.datasets[dataset]
    return _generated(source.kind, json.dumps(source.options))


def _absent_files(source: DataSource) -> list[str]:
    """Checking fetches nothing."""
    absent = [str(file) for file in source.files if not file.is_file()]
    return absent + [
        f"{address} in {fetch.LOCAL}"
        for sha256, address in source.downloads.items()
        if not fetch.local_copy(address, sha256).is_file()
    ]


def retrain(
    run: RecordedRun,
    stop_after: int | None,
    study: Study,
    point: GridPoint,
    scoring: Scoring | None = None,
) -> str | None:
    """What is wrong with a published run, if anything."""
    arrays = _arrays(study, run.settings["dataset"])
    data = to_learn_from(arrays, "train")
    how: dict[str, Any] = {"seed": run.seed, "snapshots": point.snapshots_asked}
    how |= {"validation": to_learn_from(arrays, "validation"), "stop_after": stop_after}
    try:
        again = train_with(run.settings, data, study.path.parent, **how)
    except FloatingPointError as error:
        return None if run.diverged else str(error)
    if run.diverged:
        return "it is published as diverged, but trains to the end"
    published = run.verify_digest if stop_after else run.digest
    if again.digest != published:
        return f"after {again.updates} updates its digest is {again.digest}, not {published}"
    return next(iter(scoring(again, arrays)), None) if scoring and not stop_after else None


def _scoring(run: RecordedRun, tables: Frames, plan: Plan) -> Scoring:
    planned = plan.runs[run.id]
    own = {stem: table[table["run"] == run.id] for stem, table in tables.items()}
    evaluation = dict(plan.study.experiments[planned.experiment].evaluation)
    return partial(verify_scores.of_run, planned, evaluation, own)


def _faults_of_file(file: Path, row: Mapping[str, Any] | None, study: Study) -> list[Fault]:
    model = load_run(file).model
    if row is None or model.digest != row["digest"]:
        return [(file.stem, f"the model in {file} does not have the published digest")]
    if _absent_files(study.datasets[row["dataset"]]):
        return []
    reasons = verify_scores.of_model(model, _arrays(study, row["dataset"]), row)
    return [(file.stem, reason) for reason in reasons]


def _sample(
    runs: list[RecordedRun], tables: Frames, plan: Plan, count: int, seed: int | None
) -> list[Check]:
    seed = random.randrange(10**6) if seed is None else seed
    print(f"To check this sample again: --config verify={count} verify_seed={seed}", flush=True)
    chosen = tables["runs"].query("chosen")["run"]
    return pick(runs, count, seed, {name: plan.runs[name].point_id for name in chosen})


def _with_data(runs: list[RecordedRun], study: Study) -> list[RecordedRun]:
    absent = {
        name: files for name, each in study.datasets.items() if (files := _absent_files(each))
    }
    for name, files in absent.items():
        print(f"warning: no run on '{name}' can be retrained without {' and '.join(files)}")
    return [run for run in runs if run.settings["dataset"] not in absent]


def main(
    folder: Path,
    *,
    study: str,
    count: int | None,
    seed: int | None,
    cores: int,
    further: Sequence[Callable[[], list[Fault]]] = (),
) -> None:
    """Exit with every fault that is found here or by the `further` checks."""
    plan = Plan(load(study))
    tables = {stem: read_table(stem, files_of(stem, folder)) for stem in RUN_TABLES}
    if not (published := len(tables["runs"])):
        raise ValueError(f"{folder} holds no published run to verify")
    faults = list(verify_summaries.against_plan(tables, plan, folder))
    tables["runs"] = tables["runs"][~tables["runs"]["run"].isin([name for name, _ in faults])]
    rows = {row["run"]: row for row in tables["runs"].to_dict("records")}
    files = [file for file in sorted(folder.glob("runs/*.h5")) if file.stem not in dict(faults)]
    runs = _with_data(recorded_runs(tables["runs"]), plan.study)
    checks: list[Check] = [(run, None) for run in runs]
    if count is not None:
        checks = _sample(runs, tables, plan, count, seed)
    with ProcessPoolExecutor(cores) as pool:
        results = [
            pool.submit(
                retrain, run, stop, plan.study, plan.runs[run.id].point, _scoring(run, tables, plan)
            )
            for run, stop in checks
        ]
        others = [
            pool.submit(_faults_of_file, file, rows.get(file.stem), plan.study) for file in files
        ]
        others += map(pool.submit, further)
        faults += verify_summaries.among_themselves(tables, plan)
        for (run, stop), result in zip(checks, results, strict=True):
            if reason := result.result():
                faults.append((run.id, reason))
            extent = f" (first {stop} updates)" if stop else ""
            print(f"{'DIFFERS' if reason else 'same'}: {run.id}{extent}", flush=True)
        faults += [fault for other in others for fault in other.result()]
    if faults:
        sys.exit("\n".join(f"error: {subject}: {reason}" for subject, reason in faults))
    print(f"The summaries of {published} runs agree with the study and with each other.")
    if checks:
        print(f"Retrained {len(checks)} of them: every digest is the same, and so are the scores.")
    if unchecked := published - len(runs):
        print(f"warning: {unchecked} of them could not be retrained, for want of their data.")
    if unpublished := len(plan.runs) - published:
        print(f"{unpublished} runs of the study are not published yet.")
