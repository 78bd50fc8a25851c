"""``tempered-rbm info``, whose summary also ends ``train``."""

import argparse
from dataclasses import asdict
from typing import Any

from ..runs.file import load_run
from ..runs.migrations import EARLIER_MOVES
from ..runs.options import OPTIONS
from ..runs.rounds import MOVES, is_judged
from ..runs.run import Run
from ..samplers import SAMPLERS, Tempered, describe
from .files import data_record
from .output import Lines, Report
from .verdict import held_out_scores, is_independent, samples_match, verdict

_OF_RUN = "best_update", "finished", "seconds", "digest", "data_digest", "versions", "advice"
_OF_LADDER = "round_trips", "betas", "rejection_rates", "barrier"
_JSON_KEYS = {"overfit": "gap", "autocorrelation": "memory"}  # of a round, where they differ


def run(options: argparse.Namespace, report: Report) -> None:
    saved = load_run(options.run)
    report_run(report, options.run, saved)
    report.say()
    report.row("Data digest", saved.data_digest)
    report.row("Made with", ", ".join(map(" ".join, saved.versions.items())))
    if isinstance(saved.sampler, Tempered) and saved.updates:
        when = "in the model's round" if saved.rounds else "over the whole run"
        rows, betas = [["Chains", "Beta", "Rejected"]], saved.betas
        for at, rate in enumerate(saved.rejection_rates):
            pair = f"{betas[at]:.3f} and {betas[at + 1]:.3f}"
            rows.append([f"{at + 1}-{at + 2}", pair, f"{rate:.1%}"])
        report.table(f"Swaps of neighbours {when}. Chain 1 is the coldest.", rows)


def report_run(report: Report, path: str, saved: Run) -> None:
    report.record(**_fields(saved))
    report.rows(verdict(saved))
    report.say()
    report.rows(details(path, saved))
    if saved.rounds:
        report.table(*rounds_table(saved))


def rounds_table(saved: Run) -> tuple[str, list[list[str]]]:
    """Return the table's title, and its rows under their headings."""
    rows = [["Round", "Tried", "Hidden units", "Updates", "Likelihood", "Outcome"]]
    for number, each in enumerate(saved.rounds):
        score, outcome = f"{each.score:.2f}", "kept" if each.kept else "dropped"
        is_current = number == len(saved.rounds) - 1 and not saved.finished
        if not each.measured:
            score, outcome = "", "under way" if is_current else "abandoned"
        elif not is_judged(saved.rounds, number):
            score = "not held out"
        hidden = f"{each.hidden:,}" if number else "0"
        tried = (EARLIER_MOVES | MOVES)[each.move]
        rows.append([str(number), tried, hidden, f"{each.updates:,}", score, outcome])
    judges = "held-out" if saved.validation else "training"
    return f"The rounds, in nats a {judges} row. The last one kept gave the model.", rows


def details(path: str, saved: Run) -> Lines:
    """Return the run's data, model, settings and progress, as `info` and the report list them."""
    settings, sampler, check = saved.settings, describe(saved.sampler), saved._check
    lines = {"Run": [path]}
    if record := data_record(saved):
        treatment = f", with --binarize {record['binarize']}" if record.get("binarize") else ""
        lines["Trained on"] = [record["file"]["name"] + treatment]
    lines["Model"] = [f"{saved.model.visible:,} visible and {settings.hidden:,} hidden units"]
    if is_independent(saved):
        lines["Model"] = [f"{saved.model.visible:,} independent visible units"]
    name = sampler.pop("name")
    given = ", ".join(f"{key}={value}" for key, value in sampler.items() if value)
    lines["Sampler"] = [(name.upper() if name in SAMPLERS else name) + f" ({given})" * bool(given)]
    unusual = [name for name in OPTIONS if getattr(settings, name) != OPTIONS[name].default]
    shown = {"batch_size", "learning_rate", "seed", *unusual} - {"hidden", "updates"}
    lines["Settings"] = [", ".join(f"{k}={v}" for k, v in vars(settings).items() if k in shown)]
    if settings.init:
        lines["First model"] = [settings.init]
    if held_out := settings.held_out:
        lines["Held out"] = [f"{held_out:,} of the data's rows, which it did not train on"]
    lines["Validation"] = [
        f"{score.log_likelihood:.2f} nats a row"
        + f" ({score.low:.2f} to {score.high:.2f})" * (score.low < score.high)
        + f" at update {score.update:,}"
        + ": the model that is kept" * (score.update == saved.best_update)
        for score in (() if saved.rounds else saved.validation)
    ]
    lines["Progress"] = [
        f"{saved.updates:,} of {settings.updates:,} updates in {saved.seconds:,.1f} s of processor "
        f"time: {'finished' if saved.finished else 'not finished'}"
    ]
    if isinstance(saved.sampler, Tempered):
        lines["Round trips"] = [f"{saved.round_trips:,} between the hottest and coldest chain"]
        lines["Barrier"] = [f"{saved.barrier:.2f}, the sum of the neighbours' rejection rates"]
    if check and check.conclusive and check.copies is not None:
        lines["Copies"] = [f"{check.copies:.1%} of samples are copies of a training row"]
        if check.held_out_copies is not None:
            lines["Copies"][0] += f", as are {check.held_out_copies:.1%} of the held-out rows"
    return lines | {"Digest": [saved.digest]}


def _fields(saved: Run) -> dict[str, Any]:
    """Return what `--json` prints of a run."""
    sampler, (score, independent) = describe(saved.sampler), held_out_scores(saved)
    return {
        "sampler": sampler.pop("name"),
        "sampler_options": sampler,
        "visible": saved.model.visible,
        **asdict(saved.settings),
        **{name: getattr(saved, name) for name in (*_OF_RUN, *_OF_LADDER, "still_gaining")},
        "updates_done": saved.updates,
        "validation": [asdict(each) for each in saved.validation],
        "held_out_log_likelihood": score,
        "held_out_independent": independent,
        "check": saved._check and asdict(saved._check),
        "samples_match": samples_match(saved),
        "rounds": [{_JSON_KEYS.get(k, k): v for k, v in vars(r).items()} for r in saved.rounds],
    }
