"""Log-likelihood against updates for the variants of any study, each at its best settings."""

from matplotlib.figure import Figure

from workflow.present import style, variants
from workflow.present.learning import draw_curves, draw_shortfalls
from workflow.present.settings import by_setting, place
from workflow.results.summaries import Results, require


def draw(results: Results) -> Figure:
    runs, colours = results.runs, variants.colours(results.runs)
    runs = require(runs[runs["chosen"] & runs["run"].isin(results.curves["run"])])
    groups = runs.groupby(["experiment", "dataset"], sort=False)
    figure = Figure(figsize=(style.WIDTH, 3.2 * len(groups)))
    rows = figure.subfigures(len(groups), 1, squeeze=False)[:, 0]
    for row, (_, group) in zip(rows, groups, strict=True):
        whole, shortfalls = row.subplots(1, 2)
        settings, best = list(by_setting(group)), results.best(group["dataset"].iloc[0])
        draw_curves(whole, results, settings, colours=colours)
        whole.set(title=style.literal(place(group)), ylabel="Log-likelihood (nats per row)")
        if best is None:
            seen = results.curves_of(group)["log_likelihood"].max()
            draw_shortfalls(shortfalls, results, settings, seen, colours)
            shortfalls.set_ylabel("Shortfall from the best score seen (nats)")
        else:
            draw_shortfalls(shortfalls, results, settings, best, colours)
            whole.axhline(best, label="Generating distribution", **style.REFERENCE)
        shortfalls.set_title("The same, on a logarithmic scale")
        row.legend(*whole.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure
