"""``tempered-rbm info``, whose summary also ends ``train``."""

import argparse
from dataclasses import asdict

from ..runs.advice import FitCheck
from ..runs.file import load_run
from ..runs.migrations import EARLIER_MOVES
from ..runs.rounds import MOVES, is_judged
from ..runs.run import Run
from ..samplers import SAMPLERS, Tempered, describe
from .files import data_record
from .output import Report
from .verdict import held_out, is_independent, samples_match, verdict

_JSON_KEYS = {"overfit": "gap", "autocorrelation": "memory"}  # of a round, where they differ


def run(options: argparse.Namespace, report: Report) -> None:
    saved = load_run(options.run)
    report_verdict(report, saved)
    if record := data_record(saved):
        treatment = f", with --binarize {record['binarize']}" if record["binarize"] else ""
        report.row("Data", record["file"]["name"] + treatment)
    report_run(report, options.run, saved)
    report.row("Data digest", saved.data_digest)
    report.row("Made with", ", ".join(map(" ".join, saved.versions.items())))
    report_rounds(report, saved)
    if isinstance(saved.sampler, Tempered) and saved.updates:
        _report_pairs(report, saved)


def report_verdict(report: Report, saved: Run) -> None:
    for label, sentence in verdict(saved):
        report.row(label, sentence)
    report.say()
    scores = held_out(saved)
    report.record(
        held_out_log_likelihood=scores and scores.model,
        held_out_independent=scores and scores.independent,
        samples_match=samples_match(saved),
        still_gaining=saved.still_gaining,
        advice=saved.advice,
    )


def report_rounds(report: Report, saved: Run) -> None:
    fields = [
        {_JSON_KEYS.get(name, name): value for name, value in vars(each).items()}
        for each in saved.rounds
    ]
    report.record(rounds=fields)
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


def report_run(report: Report, path: str, saved: Run) -> None:
    settings, sampler = saved.settings, describe(saved.sampler)
    name = sampler.pop("name")
    report.record(
        sampler=name,
        sampler_options=sampler,
        visible=saved.model.visible,
        **asdict(settings) | {"validation": [asdict(score) for score in saved.validation]},
        best_update=saved.best_update,
        updates_done=saved.updates,
        finished=saved.finished,
        seconds=saved.seconds,
        digest=saved.digest,
        data_digest=saved.data_digest,
        versions=saved.versions,
        round_trips=saved.round_trips,
        betas=saved.betas,
        rejection_rates=saved.rejection_rates,
        barrier=saved.barrier,
        check=asdict(saved._check) if saved._check else None,
    )
    details = ", ".join(f"{key}={value}" for key, value in sampler.items() if value)
    report.row("Run", path)
    if settings.preset:
        effort = f" at effort {settings.effort:g}" * bool(saved.rounds)
        report.row("Preset", f"{settings.preset}{effort}, which chose whatever below was not given")
    if is_independent(saved):
        report.row("Model", f"{saved.model.visible:,} independent visible units")
    else:
        report.row("Model", f"{saved.model.visible:,} visible and {settings.hidden:,} hidden units")
    report.row(
        "Sampler",
        (name.upper() if name in SAMPLERS else name) + (f" ({details})" if details else ""),
    )
    report.row(
        "Training",
        f"batches of {settings.batch_size:,}, learning rate {settings.learning_rate:g} to "
        f"{settings.final_learning_rate:g}, seed {settings.seed}"
        + (", centred gradient" if settings.centred else "")
        + (f", settling for the last {settings.settling:.0%}" if settings.settling else "")
        + (
            ", started from the data's clusters"
            if settings.start == "clusters" and not settings.init
            else ""
        ),
    )
    if settings.optimizer != "sgd" or settings.weight_decay or settings.l1 or settings.student:
        penalties = f"weight decay {settings.weight_decay:g}, L1 {settings.l1:g}"
        if settings.student:
            penalties += f", Student {settings.student:g} at scale {settings.student_scale:g}"
        report.row("Optimizer", f"{settings.optimizer}, {penalties}")
    if settings.init:
        report.row("First model", settings.init)
    if settings.held_out:
        report.row(
            "Held out", f"{settings.held_out:,} of the data's rows, which it did not train on"
        )
    for index, score in enumerate(() if saved.rounds else saved.validation):
        interval = f" ({score.low:.2f} to {score.high:.2f})" * (score.low < score.high)
        kept = ": the model that is kept" * (score.update == saved.best_update)
        line = f"{score.log_likelihood:.2f} nats a row{interval} at update {score.update:,}{kept}"
        report.row("" if index else "Validation", line)
    report.row(
        "Progress",
        f"{saved.updates:,} of {settings.updates:,} updates in {saved.seconds:,.1f} s of processor "
        f"time: {'finished' if saved.finished else 'not finished'}",
    )
    if isinstance(saved.sampler, Tempered):
        report.row("Round trips", f"{saved.round_trips:,} between the hottest and coldest chain")
        report.row("Barrier", f"{saved.barrier:.2f}, the sum of the neighbours' rejection rates")
    if saved._check and saved._check.conclusive:
        for index, sentence in enumerate(_comparisons(saved._check, saved._unit_names)):
            report.row("" if index else "Check", sentence)
    report.row("Digest", saved.digest)


def _comparisons(check: FitCheck, names: list[str]) -> list[str]:
    """Return the check's comparisons that the advice has not given already."""
    lines = [
        each.sentence(names) + (", the worst match of its kind" if each.columns else "")
        for each in check.statistics
        if not each.differs
    ]
    if len(check.data_shares) > 1:
        pairs = zip(check.data_shares, check.model_shares, strict=False)
        data, model = max(pairs, key=lambda pair: abs(pair[0] - pair[1]))
        lines.append(
            f"Of {len(check.data_shares):,} clusters, the worst match holds {data:.1%} of the "
            f"data and {model:.1%} of samples"
        )
    if check.copies is not None:
        line = f"{check.copies:.1%} of samples are copies of a training row"
        if check.held_out_copies is not None:
            line += f", as are {check.held_out_copies:.1%} of the held-out rows"
        lines.append(line)
    return lines


def _report_pairs(report: Report, saved: Run) -> None:
    report.say()
    when = "in the model's round" if saved.rounds else "over the whole run"
    report.say(f"How often neighbours would reject a swap, {when} (chain 1 is the coldest):")
    betas = saved.betas
    for cold, rate in enumerate(saved.rejection_rates):
        pair = f"{cold + 1}-{cold + 2}"
        report.say(f"  {pair:>7}   beta {betas[cold]:.3f} and {betas[cold + 1]:.3f}   {rate:6.1%}")
