"""``tempered-rbm report``."""

import argparse
import json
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
from .files import (
    METADATA_KEY,
    data_record,
    load_model_run,
    read_as_in_training,
    report_data,
    scorable,
)
from .info import report_run, rounds_table
from .output import Report
from .results import check_result_file, writing
from .verdict import verdict

try:
    from .. import plots
    from ..plots.inputs import model_rows, with_clusters
    from ..plots.scores import Likelihood, exact_score, mean_score, rivals
    from ..plots.style import png
except ImportError as error:  # a missing extra is the user's to mend, and nothing unexpected
    raise ValueError(str(error)) from error

_AIS_RUNS, _AIS_SECONDS, _MOST_STEPS = 100, 7.0, 14_500
_NOTE_LETTERS = 500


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
    sections["Details"] = page.table(_details(options.run, saved))
    sections |= _pictures(options, saved, data)
    top = page.table(verdict(saved)) + (page.alerts(report.warnings) if report.warnings else "")
    html = page.page(f"Report on {Path(options.run).name}", {"Result": top} | sections)
    with writing(path, saved) as stream:
        stream.write(html.encode())
    for index, sentence in enumerate(saved.advice):
        report.row("" if index else "Advice", sentence)
    report.say(f"Wrote {path}")
    report.record(output=str(path), advice=saved.advice)
    check = saved._check
    report.record(copies=check and check.copies, held_out_copies=check and check.held_out_copies)


def _scores(
    options: argparse.Namespace, saved: Run, data: Dataset, penalty: float, report: Report
) -> str:
    """The HTML table of this model's score and those of two simpler models.

    The `penalty` for unseen levels is added to all three.
    """
    if exact := is_enumerable(saved.model):
        score, how = exact_score(saved.model, data), "exact"
    else:
        affordable = _AIS_SECONDS / _AIS_RUNS / seconds_per_step(*saved.model.weights.shape)
        steps = int(np.clip(affordable, 100, _MOST_STEPS))
        summary = with_clusters(saved, data)
        found = ais(saved.model, summary, _AIS_RUNS, steps, options.seed, threads=options.threads)
        unnormalised = mean_score(saved.model, data, found.log_z) + found.log_z
        low, high = unnormalised - found.high, unnormalised - found.low
        score = Likelihood(unnormalised - found.log_z, low, high)
        how = f"95% interval {low:.2f} to {high:.2f}, by AIS: {_AIS_RUNS} runs of {steps:,} steps"
    score = Likelihood(score.value + penalty, score.low + penalty, score.high + penalty)
    lines = [("This model", f"{score.value:.2f}", how)]
    independent, mixture = (r._replace(value=r.value + penalty) for r in rivals(saved, data, data))
    for rival in independent, mixture:
        how = "fitted to the training rows"
        if not rival.from_training:
            how = "fitted to these very rows, which flatters it: the run kept no such fit"
        lines.append((rival.name, f"{rival.value:.2f}", how))
    for name, (_, value, how) in zip(("Model", "Independent", "Mixture"), lines, strict=True):
        report.row(name, f"{value} nats a row ({how})")
    report.record(
        method="exact" if exact else "ais",
        log_likelihood=score.value,
        log_likelihood_low=score.low,
        log_likelihood_high=score.high,
        **{
            key: {"log_likelihood": rival.value, "from_training": rival.from_training}
            for key, rival in (("independent", independent), ("mixture", mixture))
        },
    )
    return page.table(lines)


class _Lines(Report):
    """Keeps the lines that `info` would print."""

    def __init__(self) -> None:
        super().__init__(as_json=True)
        self.lines: list[tuple[str, str]] = []

    def row(self, label: str, value: object) -> None:
        self.lines.append((label, str(value)))


def _details(path: str, saved: Run) -> list[tuple[str, str]]:
    info = _Lines()
    if record := data_record(saved):
        info.row("Trained on", record["file"]["name"])
    report_run(info, Path(path).name, saved)  # a page is passed on, so it names no folder
    if own := {key: value for key, value in saved.metadata.items() if key != METADATA_KEY}:
        text = json.dumps(own, ensure_ascii=False)
        info.row("Metadata", text if len(text) <= _NOTE_LETTERS else text[:_NOTE_LETTERS] + "…")
    return info.lines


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
