"""Runs the race, and writes its table of points and its picture."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

from benchmarks.peers import one_thread_torch
from benchmarks.race import legs
from benchmarks.race.course import TITLES, Course
from benchmarks.race.legs import OURS
from benchmarks.race.trainers import PEERS
from benchmarks.table import Row, duration

DOCS = Path(__file__).resolve().parents[2] / "docs"
_COLOURS = dict(zip([OURS, *PEERS], ["black", "#D55E00", "#0072B2", "#009E73"], strict=True))


def race() -> Iterator[Row]:
    if not one_thread_torch():
        yield Row("The race", "", "rbms or PyTorch: not installed", [], "")
        return
    with threadpool_limits(1):
        points = pd.concat(_points(Course.load(name)) for name in TITLES).reset_index(drop=True)
    points.to_csv(DOCS / "race.csv", index=False, float_format="%.6g")
    picture(points).savefig(DOCS / "race.png", dpi=110)
    for name, own in points.groupby("table", sort=False):
        yield from outcome(TITLES[str(name)], own)


def _points(course: Course) -> pd.DataFrame:
    peer = pd.DataFrame(legs.best_peer(course))
    own = pd.DataFrame(legs.ours(course, peers_best(peer).test.median()))
    return pd.concat([peer, own]).assign(table=course.name)


def peers_best(points: pd.DataFrame) -> pd.DataFrame:
    """Return the peer's points, one for each seed, at the length that validation rows prefer."""
    peers = points[points.entrant != OURS]
    length = peers.groupby("length").validation.median().idxmax()
    return peers[peers.length == length].set_index("seed")


def outcome(title: str, points: pd.DataFrame) -> list[Row]:
    """Compare seed with seed on the test rows: how much sooner we are, and how much better.

    We are there at the least effort from which on every run is as good, so that a lucky run does
    not count. A seed that never gets there has the ratio 0.
    """
    best, own = peers_best(points), points[points.entrant == OURS]
    beside = f"{best.entrant.iloc[0]}: {_reading(best)}"
    own = own.sort_values("length", ascending=False)
    stays_as_good = (own.test >= own.seed.map(best.test)).groupby(own.seed).cummin()
    first = own[stays_as_good].drop_duplicates("seed", keep="last").set_index("seed")
    ratios = (best.seconds / first.seconds).fillna(0)
    reached = "never as good" if first.empty else _reading(first)
    final = own[own.length == 1].set_index("seed")
    leads = final.test - best.test
    return [
        Row(f"{title}, as good a model", reached, beside, list(ratios), "{} × sooner"),
        Row(f"{title}, with no flags", _reading(final), beside, list(leads), "{} nats better"),
    ]


def _reading(points: pd.DataFrame) -> str:
    return f"{points.test.median():.1f} after {duration(list(points.seconds))}"


def picture(points: pd.DataFrame) -> Figure:
    """Draw every run as a dot, and join the medians of each entrant's lengths."""
    figure = Figure((9, 6.4), layout="constrained")
    tables = points.groupby("table", sort=False)
    for axes, (name, own) in zip(figure.subplots(2, 2).flat, tables, strict=False):
        for entrant, runs in own.groupby("entrant"):
            colour = _COLOURS[str(entrant)]
            middles = runs.groupby("length")[["seconds", "test"]].median()
            axes.plot(middles.seconds, middles.test, color=colour, label=entrant)
            axes.plot(runs.seconds, runs.test, "o", color=colour, markersize=3)
        axes.axhline(peers_best(own).test.median(), color="grey", linestyle=":", linewidth=1)
        axes.set(title=TITLES[str(name)], xscale="log")
        axes.set_xticks([1, 3, 10, 30, 100, 300], ["1", "3", "10", "30", "100", "300"])
        axes.spines[["top", "right"]].set_visible(False)
    lines = {line.get_label(): line for axes in figure.axes for line in axes.lines}
    names = [name for name in _COLOURS if name in lines]
    handles = [lines[name] for name in names]
    figure.legend(handles, names, loc="outside upper center", ncols=4, frameon=False)
    figure.supxlabel("Processor seconds", fontsize="medium")
    figure.supylabel("Test log-likelihood, nats a row", fontsize="medium")
    return figure
