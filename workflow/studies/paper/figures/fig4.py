"""Figure 4: PTEE with five chains beside PT and PTEE with ten."""

from matplotlib.figure import Figure

from workflow.results.summaries import Results
from workflow.studies.paper import TOY
from workflow.studies.paper.figures.toy_curves import toy_figure


def draw(results: Results) -> Figure:
    settings = [results.chosen(TOY, TOY, label) for label in ("PT10", "PTEE10", "PTEE5")]
    return toy_figure(results, TOY, settings)
