"""Log-likelihood against updates on a toy set, as Figures 3, 4 and 7 draw it."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from workflow.present import style
from workflow.present.learning import LIKELIHOOD, draw_curves, draw_shortfalls
from workflow.present.numbers import source
from workflow.results.summaries import NoResults, Results

SAMPLERS = ("CD10", "PCD10", "PT10", "PTEE10")


def generator_score(results: Results, dataset: str) -> float:
    """The log-likelihood of a toy set under the distribution that generated it."""
    if (best := results.best(dataset)) is None:
        raise NoResults
    return best


def toy_figure(results: Results, dataset: str, settings: Sequence[pd.DataFrame]) -> Figure:
    figure, (whole, shortfalls) = style.panels(1, 2, height=3.2)
    draw_curves(whole, results, settings)
    whole.set(title="a  Log-likelihood", ylabel=LIKELIHOOD)
    best = generator_score(results, dataset)
    reference = whole.axhline(best, gid=source("Generating distribution"), **style.REFERENCE)
    whole.legend([reference], ["Generating distribution"], loc="lower right")
    draw_shortfalls(shortfalls, results, settings, best)
    shortfalls.set_title("b  The same, on a logarithmic scale")
    style.legend_below(figure, whole, columns=3)
    return figure


def four_samplers(results: Results, dataset: str) -> Figure:
    """Each sampler at its best rate, and CD and PCD also at PT's if that is another."""
    settings = []
    for label in SAMPLERS:
        settings.append(results.chosen(dataset, dataset, label))
        if label in ("CD10", "PCD10"):
            runs = results.at_rate_of("PT10", [dataset], dataset, label)
            settings.append(runs[~runs["chosen"]])
    return toy_figure(results, dataset, settings)
