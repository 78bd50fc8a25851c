"""``tempered-rbm report``."""

import argparse
import warnings
from pathlib import Path

import numpy as np

from ..annealing import ais
from ..annealing.annealer import seconds_per_step
from ..data.dataset import Dataset
from ..exact import is_enumerable
from ..runs.run import Run
from ..tables.coding import UnseenLevelWarning
from ..tables.wording import counted
from . import page
from .files import load_model_run, read_as_in_training, report_data, scorable
from .info import details, rounds_table
from .output import Report, labelled
from .results import check_result_file, writing
from .verdict import verdict

try:
    from .. import plots
    from ..plots.inputs import model_rows, with_clusters
    from ..plots.scores import likelihood, rivals
    from ..plots.style import png
except ImportError as error:  # `main` would call any other kind of error unexpected
    raise ValueError(str(error)) from error

_AIS_RUNS, _AIS_SECONDS, _MOST_STEPS = 100, 7.0, 14_500


def run(options: argparse.Namespace, report: Report) -> None:
    saved = load_model_run(options.run, report)
    path = check_result_file(options, (".html", ".htm"))
    sections, data = {}, None
    if options.data is not None:
        with warnings.catch_warnings():
            warnings.simplefilter("default" if options.examples else "ignore", UnseenLevelWarning)
            read = read_as_in_training(options, saved)
        if unseen := int(read.unseen_by_row.sum()):
            read.notes.append(f"{counted(unseen, 'cell')} with an unseen level lowered the scores")
        rows = scorable(read, saved)
        report_data(report, options.data, read)
        kept, weights = read.rows_to_learn(), read.row_weights
        weights = None if weights is None else weights[kept]
        data = Dataset(rows[kept], widths=saved.model.widths, weights=weights)
        penalty = float(np.average(read.penalties(saved.model)[kept], weights=weights))
        about = f"Mean log-likelihood of the {len(kept):,} rows of {Path(options.data).name}"
        sections["Scores"] = (
            page.paragraph(f"{about}, in nats a row; higher is better.")
            + _scores(options, saved, data, penalty, report)
            + "".join(page.paragraph(f"Reading the file: {note}.") for note in read.notes)
        )
    if saved.rounds:
        title, (headings, *rounds) = rounds_table(saved)
        sections["Rounds"] = page.paragraph(title) + page.table(rounds, headings)
    name = Path(options.run).name  # a page is passed on, so it names no folder
    sections["Details"] = page.table(labelled(details(name, saved)))
    sections |= _pictures(options, saved, data)
    top = page.table(labelled(verdict(saved))) + page.alerts(report.warnings)
    html = page.page(f"Report on {name}", {"Result": top} | sections)
    with writing(path, saved) as stream:
        stream.write(html.encode())
    report.rows({"Advice": saved.advice})
    report.say(f"Wrote {path}")
    report.record(output=str(path), advice=saved.advice)
    check = saved._check
    report.record(copies=check and check.copies, held_out_copies=check and check.held_out_copies)


def _scores(
    options: argparse.Namespace, saved: Run, data: Dataset, penalty: float, report: Report
) -> str:
    """Return an HTML table of this model's score and those of two simpler models.

    The `penalty` for unseen levels is added to all three.
    """
    estimate, how = None, "exact"
    if not is_enumerable(saved.model):
        affordable = _AIS_SECONDS / _AIS_RUNS / seconds_per_step(*saved.model.weights.shape)
        steps, base = int(np.clip(affordable, 100, _MOST_STEPS)), with_clusters(saved, data)
        estimate = ais(saved.model, base, _AIS_RUNS, steps, options.seed, threads=options.threads)
    value, low, high = (each + penalty for each in likelihood(saved.model, data, estimate))
    if estimate:
        how = f"95% interval {low:.2f} to {high:.2f}, by AIS: {_AIS_RUNS} runs of {steps:,} steps"
    report.record(method="ais" if estimate else "exact", log_likelihood=value)
    report.record(log_likelihood_low=low, log_likelihood_high=high)
    report.row("Model", f"{value:.2f} nats a row ({how})")
    lines = [("This model", f"{value:.2f}", how)]
    for key, rival in zip(("independent", "mixture"), rivals(saved, data, data), strict=True):
        value, how = rival.value + penalty, "fitted to the training rows"
        if not rival.from_training:
            how = "fitted to these very rows, which flatters it: the run kept no such fit"
        report.record(**{key: {"log_likelihood": value, "from_training": rival.from_training}})
        report.row(key.capitalize(), f"{value:.2f} nats a row ({how})")
        lines.append((rival.name, f"{value:.2f}", how))
    return page.table(lines)


def _pictures(options: argparse.Namespace, saved: Run, data: Dataset | None) -> dict[str, str]:
    samples = model_rows(saved, data, seed=options.seed, threads=options.threads)
    figures = {
        "Learning curve": plots.learning_curve(saved, data),
        "Ladder": plots.ladder(saved),
        "Filters": plots.filters(saved),
        "Samples": plots.examples(saved, data if options.examples else None, samples=samples),
        "Samples against data": plots.comparison(saved, data, samples=samples),
    }
    sections = {}
    for name, figure in figures.items():
        caption = figure.get_supxlabel().replace("\n", " ")
        drawn = figure.axes and page.picture(png(figure), f"{name}. {caption}")
        sections[name] = drawn or page.paragraph(caption)
    return sections
