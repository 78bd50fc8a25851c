"""Each variant of any study against its baseline, by the score that ranks and by one more."""

from matplotlib.figure import Figure

from workflow.present import style, variants
from workflow.present.numbers import source
from workflow.present.ranking import SCORES, rankings
from workflow.present.settings import variant_of
from workflow.results.summaries import Results


def draw(results: Results) -> Figure:
    found, colours = rankings(results), variants.colours(results.runs)
    shown = [
        [each for each in ranking.settings if each.chosen or each is ranking.reference]
        for ranking in found
    ]
    heights = [1.0 + 0.22 * len(settings) for settings in shown]
    figure, grid = style.panels(
        len(found), 2, sum(heights), sharey="row", squeeze=False, height_ratios=heights
    )
    for row, ranking, settings in zip(grid, found, shown, strict=True):
        for axes, column in zip(row, ranking.scores, strict=False):
            for at, setting in enumerate(settings):
                shade = colours[variant_of(setting.runs)]
                gid = source(setting.name, setting.runs, ranking.reference.runs)
                if setting is ranking.reference:
                    axes.plot(0, at, "o", color=shade, mfc="white", markersize=5, gid=gid)
                    continue
                gain = setting.minus(ranking.reference, column)
                axes.hlines(at, gain.low, gain.high, shade, gid=gid)
                axes.plot(gain.value, at, "o", color=shade, markersize=5, gid=gid)
            axes.axvline(0, zorder=1, **style.REFERENCE)
            if len(settings) == 1:  # or the axis would span a rounding error
                axes.set_xlim(-1, 1)
            axes.locator_params(axis="x", nbins=4)
            against = "baseline" if ranking.baseline else "best"
            axes.set(title=SCORES[column], xlabel=f"Minus the {against} (nats per row)")
        row[0].set_title(style.literal(f"{ranking.place}\n{row[0].get_title('left')}"))
        row[0].set_yticks(range(len(settings)), [style.literal(each.name) for each in settings])
        row[0].set_ylim(len(settings) - 0.5, -0.5)
    return figure
