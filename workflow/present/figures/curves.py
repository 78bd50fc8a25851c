"""Log-likelihood against updates for the variants of any study, each at its best settings."""

from matplotlib.figure import Figure

from workflow.present import style, variants
from workflow.present.learning import draw_curves, draw_gaps
from workflow.present.settings import by_setting, place
from workflow.results.summaries import Results, require


def draw(results: Results) -> Figure:
    runs, colours = results.runs, variants.colours(results.runs)
    runs = require(runs[runs["chosen"] & runs["run"].isin(results.curves["run"])])
    groups = runs.groupby(["experiment", "dataset"], sort=False)
    figure = Figure(figsize=(style.WIDTH, 3.2 * len(groups)))
    rows = figure.subfigures(len(groups), 1, squeeze=False)[:, 0]
    for row, (_, group) in zip(rows, groups, strict=True):
        whole, gaps = row.subplots(1, 2)
        settings, best = list(by_setting(group)), results.best(group["dataset"].iloc[0])
        draw_curves(whole, results, settings, colours=colours)
        whole.set(title=style.literal(place(group)), ylabel="Log-likelihood (nats per row)")
        if best is None:
            seen = results.curves_of(group)["log_likelihood"].max()
            draw_gaps(gaps, results, settings, seen, colours)
            gaps.set_ylabel("Gap to the best score seen (nats)")
        else:
            draw_gaps(gaps, results, settings, best, colours)
            whole.axhline(best, label="Generating distribution", **style.REFERENCE)
        gaps.set_title("The same, on a logarithmic gap scale")
        row.legend(*whole.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure
