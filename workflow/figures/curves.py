"""Log-likelihood against updates for the samplers of any study, each at its best settings."""

from matplotlib.figure import Figure

from workflow.figures import style
from workflow.figures.learning import draw_curves, draw_gaps
from workflow.report.results import Results, require
from workflow.report.settings import by_setting, place


def draw(results: Results) -> Figure:
    runs = results.runs
    runs = require(runs[runs["chosen"] & runs["run"].isin(results.curves["run"])])
    groups = runs.groupby(["experiment", "dataset"], sort=False)
    figure = Figure(figsize=(style.WIDTH, 3.2 * len(groups)))
    rows = figure.subfigures(len(groups), 1, squeeze=False)[:, 0]
    for row, (_, group) in zip(rows, groups, strict=True):
        whole, gaps = row.subplots(1, 2)
        settings, best = list(by_setting(group)), results.best(group["dataset"].iloc[0])
        draw_curves(whole, results, settings)
        whole.set(title=style.literal(place(group)), ylabel="Log-likelihood (nats per row)")
        if best is None:
            draw_gaps(gaps, results, settings, results.curves_of(group)["log_likelihood"].max())
            gaps.set_ylabel("Gap to the best score seen (nats)")
        else:
            draw_gaps(gaps, results, settings, best)
            whole.axhline(best, label="Generating distribution", **style.REFERENCE)
        gaps.set_title("The same, on a logarithmic gap scale")
        row.legend(*whole.get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure
