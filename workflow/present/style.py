"""The look that all figures share, and how they are written."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from workflow.results.summaries import NoResults, Results

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
COLOURS = {"cd": "#009E73", "pcd": "#CC79A7", "pt": "#0072B2", "ptee": "#D55E00"}
COLOURS["auto"] = "#882255"  # one of Tol's
MARKERS = {"cd": "^", "pcd": "v", "pt": "o", "ptee": "s"}
GREY = "#555555"
REFERENCE: dict[str, Any] = {"color": GREY, "linewidth": 0.8, "linestyle": (0, (1, 2))}
WIDTH = 7.2  # inches: two journal columns

SETTINGS: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.formatter.useoffset": False,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
}
PLAIN_NUMBERS = FuncFormatter(lambda value, _: f"{value:,.10g}".replace("-", "−"))


def colour(sampler: str) -> str:
    return COLOURS.get(sampler, "#000000")


def literal(text: str) -> str:
    """Keep matplotlib from reading a user's dollar signs as mathematics."""
    return text.replace("$", r"\$")


def panels(
    rows: int = 1, columns: int = 1, height: float = 2.9, width: float = WIDTH, **options: Any
) -> tuple[Figure, Any]:
    figure = Figure(figsize=(width, height))
    return figure, figure.subplots(rows, columns, **options)


def legend_below(figure: Figure, axes: Axes, columns: int = 4) -> None:
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns)


def band(axes: Axes, x: pd.Series, y: pd.Series, sampler: str, *, gid: str, **line: Any) -> None:
    """Draw the mean over seeds at each x as a line, and their range as a band."""
    spread = y.astype(float).groupby(x).agg(["mean", "min", "max"])
    shade = line.pop("color", None) or colour(sampler)
    axes.fill_between(
        spread.index, spread["min"], spread["max"], color=shade, alpha=0.15, lw=0, gid=gid
    )
    axes.plot(spread.index, spread["mean"], color=shade, gid=gid, **line)


def updates_axis(axes: Axes) -> None:
    axes.set_xlabel("Updates")
    axes.set_xlim(0, axes.dataLim.x1)
    axes.locator_params(axis="x", nbins=3, integer=True)
    axes.xaxis.set_major_formatter(PLAIN_NUMBERS)


def say_missing(axes: Axes) -> None:
    axes.set_axis_off()
    axes.text(0.5, 0.5, "No runs yet", ha="center", color=GREY, transform=axes.transAxes)


def draw_panel(axes: Axes, title: str, draw: Callable[..., None], *arguments: Any) -> None:
    """Call `draw(axes, *arguments)`, or say on the panel that its runs are missing."""
    axes.set_title(title)
    try:
        draw(axes, *arguments)
    except NoResults:
        say_missing(axes)


def render(draw: Callable[[Results], Figure], results: Results) -> Figure:
    """Draw a figure in the shared style, with the study's notice on its face."""
    # From matplotlib's defaults, so that a personal matplotlibrc cannot change a published figure.
    mpl.rcdefaults()
    mpl.rcParams.update(SETTINGS)
    try:
        figure = draw(results)
    except NoResults:
        figure, axes = panels(height=1.0)
        say_missing(axes)
    if results.notice:
        figure.suptitle(results.notice, color="#B00020", fontsize=8, fontweight="bold", wrap=True)
    return figure


def png(figure: Figure) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="png", metadata={"Software": None}, pil_kwargs={"optimize": True})
    return image.getvalue()


def save(figure: Figure, stem: Path) -> None:
    """Write a PNG and a PDF without dates or versions, so that a redraw gives the same bytes."""
    stem.with_suffix(".png").write_bytes(png(figure))
    undated = {"CreationDate": None, "Creator": None, "Producer": None}
    figure.savefig(stem.with_suffix(".pdf"), metadata=undated)
