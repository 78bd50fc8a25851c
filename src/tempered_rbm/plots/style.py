"""The look that the figures share. It is set on each figure, never in matplotlib's settings."""

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#555555"
_WIDTH = 9.0  # inches
_CAPTION_LETTERS, _CAPTION_LINE = 125, 0.17

Panel = Callable[[Axes], None]


class _Figure(Figure):
    def _repr_png_(self) -> bytes:
        """Let a notebook show the figure even if pyplot has never been used."""
        return png(self, dpi=100)


def figure_of(
    panels: Sequence[Panel], notes: Sequence[str], height: float = 3.2, across: int = 3
) -> Figure:
    """Panels of the given height above a caption; with no panels, the caption alone."""
    lines, down = textwrap.wrap(" ".join(notes), _CAPTION_LETTERS), -(-len(panels) // across)
    size = _WIDTH, down * height + len(lines) * _CAPTION_LINE + 0.15
    figure = _Figure(figsize=size, layout="constrained")
    for index, draw in enumerate(panels):
        axes = figure.add_subplot(down, min(across, len(panels)), index + 1)
        axes.spines[["top", "right"]].set_visible(False)
        draw(axes)
    if lines:
        figure.supxlabel("\n".join(lines), x=0.01, ha="left", fontsize=9, color=GREY)
    return figure


def label(axes: Axes, title: str, x: str = "", y: str = "") -> None:
    axes.set_title(title, loc="left", fontsize=10.5)
    axes.set(xlabel=x, ylabel=y)


def whole_numbers(axes: Axes, most: int = 4) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(most, integer=True, min_n_ticks=1))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def png(figure: Figure, dpi: int = 150) -> bytes:
    image = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # of a column's name; a box is drawn
        figure.savefig(image, format="png", dpi=dpi, metadata={"Software": None})
    return image.getvalue()
