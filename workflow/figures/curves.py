"""Log-likelihood against updates for the samplers of any study, each at its best settings."""

from matplotlib.figure import Figure

from workflow.figures import style
from workflow.figures.learning import draw_curves, zoom_past_start
from workflow.report.results import Results, require
from workflow.report.settings import by_setting, place


def draw(results: Results) -> Figure:
    runs = results.runs
    runs = require(runs[runs["chosen"] & runs["run"].isin(results.curves["run"])])
    groups = runs.groupby(["experiment", "dataset"], sort=False)
    figure = Figure(figsize=(style.WIDTH, 3.2 * len(groups)))
    rows = figure.subfigures(len(groups), 1, squeeze=False)[:, 0]
    for row, (_, group) in zip(rows, groups, strict=True):
        whole, close = row.subplots(1, 2)
        best = results.best(group["dataset"].iloc[0])
        for axes in (whole, close):
            draw_curves(axes, results, list(by_setting(group)))
            axes.set_ylabel("Log-likelihood (nats per row)")
        zoom_past_start(close)
        if best is not None:
            whole.axhline(best, label="Generating distribution", **style.REFERENCE)
        whole.set_title(style.literal(place(group)))
        close.set_title("The same, past the first rise")
        row.legend(*whole.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure
