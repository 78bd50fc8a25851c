"""``tempered-rbm evaluate``."""

import argparse

import numpy as np

from ..annealing import ais, check_gap, reverse_ais
from ..annealing.interval import Estimate
from ..annealing.likelihood import log_likelihood
from ..exact import exact_log_z, is_enumerable
from ..tables.writing import with_ids, write_csv
from .files import load_model_run, read_as_in_training, report_data, scorable
from .output import Report
from .results import check_result_file, writing


def run(options: argparse.Namespace, report: Report) -> None:
    saved = load_model_run(options.run, report)
    model = saved.model
    path = check_result_file(options, (".csv",), "--per-row") if options.output else None
    data = read_as_in_training(options, saved)
    rows = scorable(data, saved)
    report_data(report, options.data, data)
    scores = log_likelihood(saved, rows, log_z=0) + data.penalties(model)
    is_scored = data.gaps_by_row < len(data.positions)
    weights = is_scored if data.row_weights is None else is_scored * data.row_weights
    if not (weights.any() or path):
        raise ValueError(f"{options.data} has no row with a known cell and a weight above 0")
    unnormalised = float(np.average(scores, weights=weights)) if weights.any() else np.nan
    # An older file lacks the modes that its training rows led to, and one of version 1 their means.
    kept = saved._data and (options.reference == "base_rate" or saved._data.shows_modes)
    annealing = {
        "base": None if kept else rows,
        "reference": options.reference,
        "runs": options.ais_runs,
        "steps": options.ais_steps,
        "seed": options.seed,
        "threads": options.threads,
        "progress": options.progress,
    }

    effort = f"{options.ais_runs:,} runs of {options.ais_steps:,} steps"
    method = options.method or ("exact" if is_enumerable(model) else "ais")
    if method == "exact":
        log_z = exact_log_z(model)
        estimate = Estimate(log_z, log_z, log_z, 0.0, np.nan, np.empty(0))
        report.row("Method", "exact, by enumerating the smaller layer")
    else:
        estimate = ais(saved, **annealing)
        report.row("Method", f"AIS: {effort}")
    report.record(method=method, **_report_estimate(report, estimate, unnormalised))
    if path:
        results = {
            "log_likelihood": np.where(is_scored, scores - estimate.log_z, np.nan),
            "gaps": data.gaps_by_row,
            "unseen": data.unseen_by_row,
        }
        with writing(path, saved) as stream:
            write_csv(stream, *with_ids(data, results))
        report.say(f"Wrote each row's log-likelihood to {path}")
        report.record(output=str(path))

    if options.reverse:
        reverse = reverse_ais(saved, rows, **annealing)
        report.row("Cautious method", f"reverse AIS: {effort}")
        report.record(reverse=_report_estimate(report, reverse, unnormalised))
        check_gap(estimate, reverse)


def _report_estimate(report: Report, estimate: Estimate, unnormalised: float) -> dict[str, float]:
    """Print log Z and the mean log-likelihood that follows from it, and return both as fields."""
    log_z = estimate.log_z, estimate.low, estimate.high
    mean = [unnormalised - each for each in (estimate.log_z, estimate.high, estimate.low)]
    fields = {"effective_sample_size": estimate.effective_sample_size}
    if is_annealed := len(estimate.log_weights) > 0:
        report.row("", f"effective sample size {estimate.effective_sample_size:.1f}")
    for key, label, unit, (value, low, high) in (
        ("log_z", "log Z", "", log_z),
        ("log_likelihood", "Log-likelihood", " nats a row", mean),
    ):
        interval = f" (95% interval {low:.4f} to {high:.4f})" if is_annealed else ""
        report.row(label, f"{value:.4f}{unit}{interval}")
        fields |= {key: value, f"{key}_low": low, f"{key}_high": high}
    return fields
