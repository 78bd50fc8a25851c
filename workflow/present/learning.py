"""Log-likelihood against updates, as several figures draw it."""

from collections.abc import Mapping, Sequence

import pandas as pd
from matplotlib.axes import Axes

from workflow.present import style
from workflow.present.numbers import source
from workflow.present.settings import describe, variant_of
from workflow.results.summaries import NoResults, Results

LINE_STYLES = ("-", "--", "-.", ":")
LIKELIHOOD = "Log-likelihood (nats per image)"


def draw_curves(
    axes: Axes,
    results: Results,
    settings: Sequence[pd.DataFrame],
    column: str = "log_likelihood",
    below: float | None = None,
    colours: Mapping[tuple[str, ...], str] | None = None,
) -> None:
    """Draw a line for each setting's runs. With `below`, draw their distance below that value.

    Without `colours` for the variants, those of one sampler share its colour and differ in dashes.
    """
    drawn: list[str] = []
    for runs in settings:
        curves = results.curves_of(runs).dropna(subset=column)
        if curves.empty:
            continue
        values = _at_shared_updates(curves, column)
        sampler = runs["sampler"].iloc[0]
        name = f"{describe(runs)} (n = {curves['seed'].nunique()})"
        style.band(
            axes,
            values["update"],
            values[column] if below is None else below - values[column],
            sampler,
            color=colours[variant_of(runs)] if colours else None,
            linestyle="-" if colours else LINE_STYLES[drawn.count(sampler) % len(LINE_STYLES)],
            label=style.literal(name),
            gid=source(name, curves),
        )
        drawn.append(sampler)
    if not drawn:
        raise NoResults
    style.updates_axis(axes)


def draw_shortfalls(
    axes: Axes,
    results: Results,
    settings: Sequence[pd.DataFrame],
    best: float,
    colours: Mapping[tuple[str, ...], str] | None = None,
) -> None:
    """The curves' distance below `best`, on a scale that keeps good samplers apart."""
    draw_curves(axes, results, settings, below=best, colours=colours)
    shortfall_scale(axes)
    axes.set_ylabel("Shortfall from the generator (nats)")


def shortfall_scale(axes: Axes) -> None:
    # Linear near zero, since a model can fit its training rows better than their source does.
    axes.set_yscale("symlog", linthresh=0.01, linscale=0.4)
    axes.axhline(0, **style.REFERENCE)
    axes.yaxis.set_major_formatter(style.PLAIN_NUMBERS)
    axes.set_ylim(1.5 * axes.dataLim.y1, min(1.5 * axes.dataLim.y0, -0.003))


def _at_shared_updates(curves: pd.DataFrame, column: str) -> pd.DataFrame:
    """The seeds' curves, interpolated to common updates. A preset's snapshots vary by seed."""
    by_seed = curves.pivot(index="update", columns="seed", values=column).interpolate("index")
    return by_seed.melt(value_name=column, ignore_index=False).reset_index()
