"""The table `readings` as a forest plot."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from workflow.present import style
from workflow.present.numbers import source
from workflow.results.summaries import NoResults, Results
from workflow.studies.paper.claims import load_rules, reading_verdicts
from workflow.studies.paper.criteria import INCONCLUSIVE, NOT_REPLICATED, REPLICATED
from workflow.studies.paper.quotations import swap_mismatch
from workflow.studies.paper.readings import Reading, readings

FACES = {REPLICATED: "#000000", INCONCLUSIVE: "#AAAAAA", NOT_REPLICATED: "white"}


def draw(results: Results) -> Figure:
    found = readings(results)
    if not found:
        raise NoResults
    height = 1.5 + 0.19 * len(found)
    figure, panels = style.panels(1, 3, height, sharey=True, width_ratios=[2, 2, 1.1])
    sooner, higher, counts = panels
    style.draw_panel(sooner, "a  Over training (C1)", _draw_effects, found, "C1")
    style.draw_panel(higher, "b  At the end (C2)", _draw_effects, found, "C2")
    style.draw_panel(counts, "c  Swap counts", _draw_mismatches, found, results)

    sooner.set_yticks(range(len(found)), [style.literal(reading.name) for reading in found])
    sooner.set_ylim(len(found) - 0.5, -0.5)
    if variants := [row for row, reading in enumerate(found) if reading.kind == "variant"]:
        shading = {"color": "#F0E442", "alpha": 0.25, "lw": 0, "zorder": 0}
        for axes in panels:
            axes.axhspan(variants[0] - 0.5, len(found), label="Against the text", **shading)
    counts.plot([], [], label="Smallest effect that matters", **style.REFERENCE)
    for verdict, face in FACES.items():
        counts.plot([], [], "o", color="#000000", mfc=face, label=verdict.capitalize())
    style.legend_below(figure, counts)
    return figure


def _draw_effects(axes: Axes, found: list[Reading], claim: str) -> None:
    rules = load_rules()
    rule, verdicts = rules["claims"][claim], reading_verdicts(rules, claim, found)
    for row, reading in enumerate(found):
        effect, verdict = reading.effect(rule["measure"], rules["level"]), verdicts[reading.name]
        gid = source(f"{reading.name}: {verdict}", reading.pt, reading.ptee)
        axes.hlines(row, effect.low, effect.high, "#000000", lw=0.9, gid=gid)
        axes.plot(effect.value, row, "o", color="#000000", mfc=FACES[verdict], mew=0.9, gid=gid)
    axes.axvline(0, color=style.GREY, lw=0.6, zorder=1)
    axes.axvline(rule["smallest"], gid=source("Smallest effect that matters"), **style.REFERENCE)
    axes.locator_params(axis="x", nbins=4)
    axes.set_xlabel("PTEE − PT (nats per image)")


def _draw_mismatches(axes: Axes, found: list[Reading], results: Results) -> None:
    for table, sampler in enumerate(("pt", "ptee"), start=1):
        name = f"Table {table} ({sampler.upper()})"
        marker, shade = style.MARKERS[sampler], style.colour(sampler)
        for row, reading in enumerate(found):
            swaps = results.swaps_of(getattr(reading, sampler))
            gid = source(f"{reading.name}: {name}", swaps)
            axes.plot(swap_mismatch(swaps, f"table{table}"), row, marker, color=shade, gid=gid)
        axes.plot([], [], marker, color=shade, label=name)
    axes.set(xlabel="Mismatch", xlim=(0, None))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
