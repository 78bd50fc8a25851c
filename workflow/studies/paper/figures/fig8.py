"""Figure 8: PT and PTEE on MNIST."""

from matplotlib.figure import Figure

from workflow.present import style
from workflow.present.learning import LIKELIHOOD, draw_curves
from workflow.results.summaries import Results


def draw(results: Results) -> Figure:
    settings = [results.chosen("mnist", "mnist", label) for label in ("PT10", "PTEE10")]
    figure, (train, test) = style.panels(1, 2, height=3.0)
    for axes, column in ((train, "log_likelihood"), (test, "test_log_likelihood")):
        draw_curves(axes, results, settings, column)
    train.set(title="a  Training images", ylabel=LIKELIHOOD)
    test.set(title="b  Test images", ylabel=LIKELIHOOD)
    style.legend_below(figure, train)
    return figure
