"""The numbers that a figure draws, read back from its artists so that the two cannot disagree.

Whatever draws data says where they come from: `axes.plot(x, y, gid=source("PT10", runs))`.
"""

import json
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.text import Annotation

GUIDE = "guide"  # the `gid` of what only helps the eye, such as a diagonal
VALUES = ["x", "x_low", "x_high", "y", "y_low", "y_high", "value"]
COLUMNS = ["panel", "series", *VALUES, "title", "x_axis", "y_axis", "runs"]


def source(series: str, *runs: pd.DataFrame | Iterable[str], one_a_point: bool = False) -> str:
    """A `gid` that names a series and its runs: ids, or rows with a column `run`.

    Artists of one panel with the same source, such as a line and its band, share their rows.
    """
    columns = [each["run"] if isinstance(each, pd.DataFrame) else each for each in runs]
    ids = [run for column in columns for run in column]
    return json.dumps([series, ids if one_a_point else [" ".join(dict.fromkeys(ids))]])


def drawn_in(figure: Figure) -> pd.DataFrame:
    """A table with a row for each point. A series' first row also has its labels and its runs."""
    tables = []
    panels = [axes for axes in figure.axes if axes.get_label() != "<colorbar>"]
    for panel, axes in enumerate(panels, start=1):
        title = _plain(axes.get_title("left") or axes.get_title())
        labels = {"title": title, "x_axis": axes.get_xlabel(), "y_axis": axes.get_ylabel()}
        for gid, points in _series_of(axes, f"panel {panel} ({title})").items():
            series, runs = json.loads(gid)
            if len(runs) not in (1, len(points)):
                raise ValueError(f"{series} has {len(points)} points for {len(runs)} runs")
            about = {name: pd.Series([_plain(text)]) for name, text in labels.items()}
            tables.append(points.assign(panel=panel, series=series, runs=pd.Series(runs), **about))
    rows = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    return rows.reindex(columns=[name for name in COLUMNS if name in rows or name not in VALUES])


def _plain(label: str) -> str:
    return " ".join(label.split())


def _series_of(axes: Axes, place: str) -> dict[str, pd.DataFrame]:
    parts: dict[str, list[pd.DataFrame]] = {}
    for artist in _data_artists(axes):
        gid, points = artist.get_gid(), _points(artist, axes)
        if gid is None and isinstance(artist, Line2D) and points.shape[1] == 1:
            label = str(artist.get_label())
            gid = source("Reference line" if label.startswith("_") else label)
        if points.empty:  # it only stands in the legend
            continue
        if gid is None:
            raise ValueError(
                f"{place} draws a {type(artist).__name__} with no source: "
                "give it gid=source(name, runs), or gid=GUIDE if it shows no result"
            )
        parts.setdefault(gid, []).append(points.astype(float))
    return {gid: _joined(own) for gid, own in parts.items()}


def _data_artists(axes: Axes) -> Iterator[Artist]:
    """The artists that show data: all but guides, text, and shading of whole rows or columns."""
    for artist in (*axes.lines, *axes.collections, *axes.images, *axes.patches, *axes.texts):
        if artist in axes.texts:
            shows_data = artist.get_gid() is not None
        elif isinstance(artist, Rectangle):
            shows_data = artist.get_data_transform() is axes.transData or bool(artist.get_gid())
        else:
            shows_data = True
        if shows_data and artist.get_gid() != GUIDE:
            yield artist


def _points(artist: Artist, axes: Axes) -> pd.DataFrame:
    match artist:
        case Line2D():
            points = pd.DataFrame(np.asarray(artist.get_xydata()), columns=["x", "y"])
        case PathCollection():
            return pd.DataFrame(np.ma.filled(artist.get_offsets(), np.nan), columns=["x", "y"])
        case Annotation():
            return pd.DataFrame([artist.xyann, artist.xy], columns=["x", "y"])
        case LineCollection():
            return _ranges([ends for ends in artist.get_segments() if len(ends)])
        case PolyCollection():  # of `fill_between`
            corners = [corner for path in artist.get_paths() for corner in path.vertices]  # type: ignore[union-attr]
            edges = pd.DataFrame(corners, columns=["x", "y"]).groupby("x", as_index=False)["y"]
            return edges.agg(y_low="min", y_high="max")
        case Rectangle():
            return _ranges([artist.get_bbox().get_points()])
        case AxesImage():
            values: np.ndarray = np.ma.filled(np.ma.asarray(artist.get_array(), float), np.nan)
            y, x = np.indices(values.shape)
            return pd.DataFrame({"x": x.ravel(), "y": y.ravel(), "value": values.ravel()})
        case _:
            raise ValueError(f"{__name__} cannot read the numbers of a {type(artist).__name__}")
    if artist.get_transform() is axes.get_yaxis_transform():  # `axhline`
        return points[["y"]].head(1)
    if artist.get_transform() is axes.get_xaxis_transform():
        return points[["x"]].head(1)
    return points


def _ranges(shapes: list[np.ndarray]) -> pd.DataFrame:
    """The low and high ends of intervals or bars. An axis with no extent gets a single column."""
    columns: dict[str, list[float]] = {}
    for at, axis in enumerate("xy"):
        low, high = ([end(shape[:, at]) for shape in shapes] for end in (min, max))
        columns |= {axis: low} if low == high else {f"{axis}_low": low, f"{axis}_high": high}
    return pd.DataFrame(columns)


def _joined(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """One table of a series' artists. An interval shares the rows of the points that it spans."""
    rows = parts[0]
    for part in parts[1:]:
        shared = rows.columns.intersection(part.columns)
        if len(shared) and rows[shared].equals(part[shared]):
            rows = rows.join(part.drop(columns=shared))
        else:
            rows = pd.concat([rows, part], ignore_index=True)
    return rows
