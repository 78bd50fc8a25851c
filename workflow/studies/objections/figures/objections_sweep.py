"""What keeping a sweep's starting energies does to PT and to PTEE."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from workflow.present import style
from workflow.present.effects import Effect, mean_effect
from workflow.present.numbers import GUIDE, source
from workflow.results.summaries import Results, require
from workflow.studies.objections.trials import seeds_text, sweeps, trial
from workflow.studies.paper.claims import load_rules


def draw(results: Results) -> Figure:
    figure, (final, gain, bias) = style.panels(1, 3, height=2.7)
    found = sweeps(results)
    for row, ((ladder, sweep), verdicts) in enumerate(found.items()):
        name = f"{sweep}, {ladder} ladder"
        for shift, sampler in ((-0.12, "PT"), (0.12, "PTEE")):
            runs = trial(results, name, sampler)
            series = f"{name}: {sampler}, {seeds_text(runs)} of trials.csv"
            _interval(final, row + shift, mean_effect(runs["log_likelihood"]), series, sampler)
        _interval(gain, row, verdicts["C2"].effect, f"{name}: {verdicts['C2'].verdict}", "")
    for sampler in ("pt", "ptee"):
        look = {"color": style.colour(sampler), "label": sampler.upper()}
        gain.plot([], [], style.MARKERS[sampler], **look)
    name, smallest = "Smallest effect that matters", load_rules()["claims"]["C2"]["smallest"]
    gain.axvline(smallest, label=name, gid=source(name), **style.REFERENCE)
    gain.axvline(0, color=style.GREY, lw=0.6, gid=GUIDE)
    for axes in (final, gain):
        axes.set(yticks=range(len(found)), yticklabels=[], ylim=(len(found) - 0.5, -0.5))
        axes.locator_params(axis="x", nbins=3)
    final.set_yticklabels([f"{sweep.capitalize()},\n{ladder} ladder" for ladder, sweep in found])
    final.set(title="a  At the end", xlabel="Log-likelihood (nats)")
    gain.set(title="b  PTEE's gain (C2)", xlabel="PTEE − PT (nats)")
    _draw_bias(bias, results)
    style.legend_below(figure, gain)
    return figure


def _interval(axes: Axes, row: float, effect: Effect, series: str, sampler: str) -> None:
    shade, marker = style.colour(sampler.lower()), style.MARKERS.get(sampler.lower(), "D")
    axes.hlines(row, effect.low, effect.high, shade, lw=0.9, gid=source(series))
    axes.plot(effect.value, row, marker, color=shade, gid=source(series))


def _draw_bias(axes: Axes, results: Results) -> None:
    rows = require(results.measured["sampler_bias"].query("method == 'transition matrix'"))
    distance = rows.pivot(index="seed", columns="sampler", values="distance")
    pt, ptee = distance["PT, energies kept"], distance["PTEE, energies kept"]
    gid = source("A model of each seed of sampler_bias.csv")
    axes.plot(pt, ptee, "o", color="#000000", mfc="none", mew=0.8, gid=gid)
    end = 1.05 * max(pt.max(), ptee.max())
    axes.plot([0, end], [0, end], color=style.GREY, lw=0.6, gid=GUIDE)
    axes.set(title="c  Bias with energies kept", xlim=(0, end), ylim=(0, end))
    axes.set(xlabel="PT (total variation)", ylabel="PTEE (total variation)")
    axes.locator_params(nbins=4)
