"""The replication in one picture: likelihood and round trips under PT and PTEE."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from workflow.present import style
from workflow.present.learning import LIKELIHOOD, draw_curves, draw_shortfalls
from workflow.results.summaries import Results
from workflow.studies.paper import TOY
from workflow.studies.paper.figures.round_trips import TEMPERED, draw_trips
from workflow.studies.paper.figures.toy_curves import generator_score


def draw(results: Results) -> Figure:
    figure, panels = style.panels(1, 3, height=2.8, width=8.4)
    style.draw_panel(panels[0], "a  Toy set: likelihood", _toy, results)
    style.draw_panel(panels[1], "b  Toy set: mixing", draw_trips, results)
    style.draw_panel(panels[2], "c  MNIST: likelihood", _mnist, results)
    style.legend_below(figure, panels[1])
    return figure


def _toy(axes: Axes, results: Results) -> None:
    settings = [results.chosen("confirm", TOY, label) for label in TEMPERED]
    draw_shortfalls(axes, results, settings, generator_score(results, TOY))


def _mnist(axes: Axes, results: Results) -> None:
    draw_curves(axes, results, [results.chosen("mnist", "mnist", label) for label in TEMPERED])
    axes.set_ylabel(LIKELIHOOD)
