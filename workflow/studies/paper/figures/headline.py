"""The replication in one picture: likelihood and round trips under PT and PTEE."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from workflow.present import style
from workflow.present.learning import LIKELIHOOD, draw_curves, draw_gaps
from workflow.results.summaries import NoResults, Results
from workflow.studies.paper import TOY
from workflow.studies.paper.figures.round_trips import TEMPERED, draw_trips


def draw(results: Results) -> Figure:
    figure, panels = style.panels(1, 3, height=2.8, width=8.4)
    titles = ("a  Toy set: likelihood", "b  Toy set: mixing", "c  MNIST: likelihood")
    for axes, title, panel in zip(panels, titles, (_toy, draw_trips, _mnist), strict=True):
        axes.set_title(title)
        try:
            panel(axes, results)
        except NoResults:
            style.say_missing(axes)
    style.legend_below(figure, panels[1])
    return figure


def _toy(axes: Axes, results: Results) -> None:
    best = results.best(TOY)
    if best is None:
        raise NoResults
    draw_gaps(axes, results, [results.chosen("confirm", TOY, label) for label in TEMPERED], best)


def _mnist(axes: Axes, results: Results) -> None:
    draw_curves(axes, results, [results.chosen("mnist", "mnist", label) for label in TEMPERED])
    axes.set_ylabel(LIKELIHOOD)
