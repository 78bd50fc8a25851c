"""Weights and rows as pictures: a grid of images if they are images, and otherwise a table."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from numpy.typing import ArrayLike, NDArray

from .. import checks
from ..runs.rounds import last_kept
from ..runs.run import Run
from ..tables.pictures import as_images, grid, image_shape, likely_shape
from .inputs import Data, checked_data, model_rows
from .style import figure_of, label, whole_numbers

_MOST_FILTERS, _MOST_IMAGES, _MOST_ROWS = 96, 49, 100
_MOST_COLUMNS = 400  # so that each has a pixel of its own
_MOST_NAMES, _NAME_LETTERS = 40, 20
_GUTTER = "#999999"


def filters(run: Run, *, shape: Sequence[int] | None = None) -> Figure:
    """The weights of the strongest hidden units.

    Parameters
    ----------
    shape : of one row, if it is an image; `(visible,)` draws a table. By default it is the shape
        that the command `train` recorded, or a square if the columns make one.
    """
    checked_data(run, None)
    image, weights = _shape(run, shape), run.model.weights.T
    if run.rounds and last_kept(run.rounds) == 0:
        return figure_of([], ["The model is one of independent units, so it has no filters."])
    order = np.argsort(-np.linalg.norm(weights, axis=1), kind="stable")[:_MOST_FILTERS]
    shown = weights[order]
    limit = float(np.quantile(np.abs(shown), 0.995)) or 1.0  # a few weights dwarf the rest

    def draw(axes: Axes) -> None:
        colours = {"cmap": "RdBu_r", "vmin": -limit, "vmax": limit}
        picture = _show(axes, run, shown, image, colours, "Hidden unit, by strength", wide=1.5)
        axes.figure.colorbar(picture, ax=axes, label="Weight", extend="both", shrink=0.8)

    which = "The" if len(order) == len(weights) else f"{len(order)} of the"
    note = f"{which} {len(weights):,} hidden units, with the largest weights first."
    height = 4.5 if image or len(order) > 32 else 3.2
    return figure_of([draw], [note, *_layout_notes(run, image)], height)


def examples(
    run: Run,
    data: Data = None,
    *,
    samples: ArrayLike | None = None,
    shape: Sequence[int] | None = None,
) -> Figure:
    """Samples from the model, beside random rows of `data`.

    Parameters
    ----------
    samples : (rows, visible) array of 0/1. By default they are drawn as by `sample` with "auto".
    shape : as for `filters`.
    """
    dataset = checked_data(run, data)
    image = _shape(run, shape)
    groups = {"Samples": model_rows(run, dataset, samples)}
    if dataset:
        groups["Data"] = dataset.some_rows(gaps=True)

    def draw(title: str, rows: NDArray[np.uint8], axes: Axes) -> None:
        rows = rows[: _MOST_IMAGES if image else _MOST_ROWS]
        if not image:
            rows = rows[np.argsort(np.nan_to_num(rows) @ direction, kind="stable")]
        _show(axes, run, rows, image, {"cmap": "gray", "vmin": 0, "vmax": 1}, "Row")
        axes.set_title(title, loc="left", fontsize=10.5)

    some = np.nan_to_num(groups.get("Data", groups["Samples"])[:_MOST_ROWS])
    direction = np.linalg.svd(some - some.mean(axis=0), full_matrices=False)[2][0]
    gaps = ", and grey is a gap" if dataset and dataset.gap_steps else ""
    notes = [f"White is 1{gaps}.", *_layout_notes(run, image)]
    if not image:
        notes.append("The rows are sorted along the first principal component.")
    return figure_of([partial(draw, *group) for group in groups.items()], notes, height=4.2)


def _shape(run: Run, given: Sequence[int] | None) -> tuple[int, ...] | None:
    """Return the shape of a row as an image, or None if the rows are to be drawn as a table."""
    units = run.model.visible
    if given is not None:
        sizes = tuple(checks.whole("a size in shape", size) for size in given)
        if math.prod(sizes) != units:
            raise ValueError(f"shape {sizes} does not hold the model's {units:,} units")
        return image_shape(sizes)
    record = run.metadata.get("command_line")  # only the command `train` records a shape
    recorded = record.get("row_shape") if isinstance(record, dict) else None
    return None if run.model.has_groups else likely_shape(units, recorded or ())


def _layout_notes(run: Run, image: tuple[int, ...] | None) -> list[str]:
    if image:
        channels = ", with the channels side by side" if len(image) == 3 else ""
        return [f"The columns are laid out as {' × '.join(map(str, image))} images{channels}."]
    notes = ["A categorical column has a unit for each level."] * run.model.has_groups
    if run.model.visible > _MOST_COLUMNS:
        what = "units" if notes else "columns"
        notes.append(f"The first {_MOST_COLUMNS} of the {run.model.visible:,} {what} are shown.")
    return notes


def _show(
    axes: Axes,
    run: Run,
    rows: NDArray[Any],
    image: tuple[int, ...] | None,
    colours: dict[str, Any],
    row_name: str,
    wide: float = 1.0,
) -> AxesImage:
    """Draw the rows as a table, or as a grid of images about `wide` times as wide as high."""
    colours = colours | {"cmap": colormaps[colours["cmap"]].with_extremes(bad=_GUTTER)}
    if image:
        axes.set_axis_off()
        images = as_images(rows.astype(np.float32), image)
        images = np.concatenate(np.split(images, images.shape[3], axis=3), axis=2)
        count, height, width, _ = images.shape
        across = min(count, math.ceil(math.sqrt(wide * count * height / width)))
        return axes.imshow(grid(images, across, np.nan)[..., 0], **colours)
    rows = rows[:, :_MOST_COLUMNS]
    extent = 0.5, rows.shape[1] + 0.5, len(rows) + 0.5, 0.5
    picture = axes.imshow(rows, aspect="auto", extent=extent, interpolation="nearest", **colours)
    label(axes, "", "Unit" if run.model.has_groups else "Column", row_name)
    axes.spines[:].set_visible(True)
    axes.locator_params(axis="y", integer=True, min_n_ticks=1)
    whole_numbers(axes, 8)
    if (names := run._unit_names) and len(names) <= _MOST_NAMES:
        # A name is the user's text, so matplotlib must not read its dollar signs as mathematics.
        as_text: dict[str, Any] = {"parse_math": False, "usetex": False}
        places, labels = range(1, len(names) + 1), [*map(_short, names)]
        axes.set_xticks(places, labels, rotation=90, fontsize=8, **as_text)
    return picture


def _short(name: str) -> str:
    name = "".join(char if char.isprintable() else " " for char in name)
    return name if len(name) <= _NAME_LETTERS else name[: _NAME_LETTERS - 1] + "…"
