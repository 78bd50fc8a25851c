"""Figure 3: the four samplers on the toy set with p = 0.001."""

from matplotlib.figure import Figure

from workflow.results.summaries import Results
from workflow.studies.paper import TOY
from workflow.studies.paper.figures.toy_curves import four_samplers


def draw(results: Results) -> Figure:
    return four_samplers(results, TOY)
