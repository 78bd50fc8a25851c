"""``tempered-rbm info``, whose summary also ends ``train``."""

import argparse
from dataclasses import asdict

from ..runs.file import load_run
from ..runs.run import Run
from ..samplers import SAMPLERS, Tempered, describe
from .files import data_record
from .output import Report


def run(options: argparse.Namespace, report: Report) -> None:
    saved = load_run(options.run)
    if record := data_record(saved):
        treatment = f", with --binarize {record['binarize']}" if record["binarize"] else ""
        report.row("Data", record["file"]["name"] + treatment)
    report_run(report, options.run, saved)
    report.row("Data digest", saved.data_digest)
    report.row("Made with", ", ".join(map(" ".join, saved.versions.items())))
    if isinstance(saved.sampler, Tempered) and saved.updates:
        _report_pairs(report, saved)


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
        advice=saved.advice,
        check=asdict(saved._check) if saved._check else None,
    )
    details = ", ".join(f"{key}={value}" for key, value in sampler.items() if value)
    report.row("Run", path)
    if settings.preset:
        report.row("Preset", f"{settings.preset}, which chose whatever below was not given")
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
    if settings.optimizer != "sgd" or settings.weight_decay or settings.l1:
        penalties = f"weight decay {settings.weight_decay:g}, L1 {settings.l1:g}"
        report.row("Optimizer", f"{settings.optimizer}, {penalties}")
    if settings.init:
        report.row("First model", settings.init)
    if settings.held_out:
        report.row(
            "Held out", f"{settings.held_out:,} of the data's rows, which it did not train on"
        )
    for index, score in enumerate(saved.validation):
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
    if check := saved._check:
        pairs = zip(check.data_shares, check.model_shares, strict=False)
        shares = ", ".join(f"{data:.0%}/{model:.0%}" for data, model in pairs)
        report.row("Clusters", f"{shares} of the data/of the model")
    for index, sentence in enumerate(saved.advice):
        report.row("" if index else "Advice", sentence)
    report.row("Digest", saved.digest)


def _report_pairs(report: Report, saved: Run) -> None:
    report.say()
    report.say(
        "How often neighbours would reject a swap, over the whole run (chain 1 is the coldest):"
    )
    betas = saved.betas
    for cold, rate in enumerate(saved.rejection_rates):
        pair = f"{cold + 1}-{cold + 2}"
        report.say(f"  {pair:>7}   beta {betas[cold]:.3f} and {betas[cold + 1]:.3f}   {rate:6.1%}")
