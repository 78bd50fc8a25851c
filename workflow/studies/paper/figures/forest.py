"""The headline comparison under every reading of the paper."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from workflow.present import style
from workflow.present.numbers import source
from workflow.results.summaries import NoResults, Results
from workflow.studies.paper.claims import load_rules, reading_verdicts
from workflow.studies.paper.criteria import REPLICATED
from workflow.studies.paper.readings import Reading, closest, readings

TITLES = {"C1": "a  Over training (C1)", "C2": "b  At the end (C2)"}


def draw(results: Results) -> Figure:
    found, rules = readings(results), load_rules()
    if not found:
        raise NoResults
    height = 1.5 + 0.19 * len(found)
    figure, panels = style.panels(1, 3, height, sharey=True, width_ratios=[2, 2, 1.1])
    rows = np.arange(len(found))
    for axes, claim in zip(panels, TITLES, strict=False):
        _draw_effects(axes, found, rules, claim)

    fit = panels[2]
    for sampler, number, mismatches in (
        ("pt", 1, [reading.table1_mismatch for reading in found]),
        ("ptee", 2, [reading.table2_mismatch for reading in found]),
    ):
        name = f"Table {number} ({sampler.upper()})"
        marker, shade = style.MARKERS[sampler], style.colour(sampler)
        for row, (reading, mismatch) in enumerate(zip(found, mismatches, strict=True)):
            gid = source(f"{reading.name}: {name}", results.swaps_of(getattr(reading, sampler)))
            fit.plot(mismatch, row, marker, color=shade, gid=gid)
        fit.plot([], [], marker, color=shade, label=name)
    fit.set(title="c  Swap counts", xlabel="Mismatch", xlim=(0, None))
    fit.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))

    panels[0].set_yticks(rows, [style.literal(reading.name) for reading in found])
    panels[0].set_ylim(len(found) - 0.5, -0.5)
    for row, reading in enumerate(found):
        if reading is closest(found):
            for axes in panels:
                axes.axhspan(row - 0.5, row + 0.5, color="#F0E442", alpha=0.4, lw=0, zorder=0)
            fit.patches[0].set_label("Closest to the paper's tables")
    fit.plot([], [], "o", color="#000000", label="Claim holds")
    fit.plot([], [], "o", color="#000000", mfc="white", label="Claim not shown")
    fit.plot([], [], label="Smallest effect that matters", **style.REFERENCE)
    style.legend_below(figure, fit, columns=3)
    return figure


def _draw_effects(axes: Axes, found: list[Reading], rules: dict, claim: str) -> None:
    rule, verdicts = rules["claims"][claim], reading_verdicts(rules, claim, found)
    for row, reading in enumerate(found):
        effect = reading.effect(rule["measure"], rules["level"])
        face = "#000000" if verdicts[reading.name] == REPLICATED else "white"
        gid = source(f"{reading.name}: {verdicts[reading.name]}", reading.pt, reading.ptee)
        axes.hlines(row, effect.low, effect.high, "#000000", lw=0.9, gid=gid)
        axes.plot(effect.value, row, "o", color="#000000", mfc=face, mew=0.9, gid=gid)
    axes.axvline(0, color=style.GREY, lw=0.6, zorder=1)
    axes.axvline(rule["smallest"], gid=source("Smallest effect that matters"), **style.REFERENCE)
    axes.locator_params(axis="x", nbins=4)
    axes.set(title=TITLES[claim], xlabel="PTEE − PT (nats per image)")
