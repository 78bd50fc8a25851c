"""Reads and writes run files: plain HDF5, with the names of schema.py."""

import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

import h5py
import numpy as np

from ..atomic import PathLike, replacing
from ..clusters import Clusters
from ..columns import Columns
from ..data.summary import Summary
from ..model import RBM
from ..samplers.identity import describe, from_description
from . import migrations, schema
from .advice import FitCheck, Statistic
from .damage import check_text_heaps, checksum
from .options import Settings
from .rounds import Recipe, Round
from .run import Run, Score, Snapshot, Sources
from .schema import FORMAT_VERSION


def load_run(path: PathLike) -> Run:
    """Read a run file, finished or not. It is safe to do so while the run trains.

    Raises
    ------
    ValueError
        If the file is damaged, is not a run file, or comes from a newer release.
    """
    with open(path, "rb") as stream:  # one handle: a checkpoint may replace the file meanwhile
        try:
            with h5py.File(stream, "r") as file:
                version = file.attrs.get("format_version")
                if any(np.array_equal(version, known) for known in schema.READABLE_VERSIONS):
                    check_text_heaps(stream)
                    return _read(file)
        except (OSError, KeyError, TypeError, ValueError, RuntimeError, IndexError) as error:
            raise ValueError(f"{path} is damaged or is not a run file: {error}") from None
    if isinstance(version, np.integer) and version > FORMAT_VERSION:
        raise ValueError(
            f"{path} has format_version {version}, newer than the {FORMAT_VERSION} that this "
            "release reads; upgrade tempered-rbm"
        )
    raise ValueError(f"{path} is HDF5 but not a run file: it has no valid format_version")


def save_run(run: Run, path: PathLike, *, locked: bool = False) -> None:
    """Write a run file. Whatever happens, `path` holds the old file or the whole new one."""
    image = io.BytesIO()  # HDF5 does not survive a failed write, so it never sees the disk
    with h5py.File(image, "w", libver=("v110", "v110")) as file:  # checksums its own structure
        _write(file, run)
    with replacing(path, locked=locked) as partial:
        partial.write_bytes(image.getbuffer())


def _write(file: h5py.File, run: Run) -> None:
    as_json = _stored(run, schema.JSON_ATTRIBUTES) | {
        "sampler": describe(run.sampler),
        "settings": asdict(run.settings),
        "sources": asdict(run._sources),
    }
    if run.rounds:
        as_json |= {"rounds": [*map(asdict, run.rounds)], "fixed": run._fixed}
    if run._recipe:
        as_json["recipe"] = vars(run._recipe) | {"ladder": describe(run._recipe.ladder)}
    if run.grouped:
        as_json["grouped"] = [[units.start, units.stop] for units in run.grouped]
    if run.columns:
        file.attrs["columns"] = run.columns.as_json()
    if run._check:
        as_json["check"] = asdict(run._check)
    file.attrs.update(_stored(run, schema.ATTRIBUTES), format_version=FORMAT_VERSION)
    file.attrs.update({name: json.dumps(value) for name, value in as_json.items()})
    file.attrs["digest"] = run.digest
    history = [
        _stored(snapshot, schema.SNAPSHOTS)
        | _stored(snapshot.model, schema.MODEL)
        | {"hidden": snapshot.model.hidden, "chains": len(snapshot.betas)}
        for snapshot in run.snapshots
    ]
    groups = {
        "model": _stored(run.model, schema.MODEL),
        "state": run._state,
        "snapshots": _columns(history, [*schema.SNAPSHOTS, *schema.MODEL, *schema.SIZES]),
    }
    if run._latest:
        groups["latest"] = _stored(run._latest, schema.MODEL)
    if run.validation:
        scores = [*map(asdict, run.validation)]
        groups["validation"] = _columns(scores, scores[0])
    if run._data:
        groups["data"] = _stored(run._data, schema.DATA)
    if run._data and run._data.modes is not None:
        groups["modes"] = {"hidden": run._data.modes}
    if run._data and run._data.clusters:
        groups["clusters"] = _stored(run._data.clusters, schema.CLUSTERS)
    for group, arrays in groups.items():
        for name, array in zip(arrays, map(np.asarray, arrays.values()), strict=True):
            checked = array.size > 0 and array.ndim > 0  # HDF5 cannot checksum empty or scalar data
            file.create_dataset(f"{group}/{name}", data=array, fletcher32=checked)
    if run.model.has_groups:
        file.create_dataset(schema.WIDTHS, data=np.array(run.model.widths), fletcher32=True)
    file.attrs["checksum"] = checksum(file)


def _read(file: h5py.File) -> Run:
    if file.attrs["format_version"] >= 3 and file.attrs["checksum"] != checksum(file):
        raise ValueError("its settings and notes do not match their checksum")
    widths = file[schema.WIDTHS][...] if schema.WIDTHS in file else None
    model, state = _model(_arrays(file["model"]), widths), _arrays(file["state"])
    if model.digest != file.attrs["digest"]:
        raise ValueError("its parameters do not match their digest")
    if missing := set(schema.STATE) - state.keys():
        raise ValueError(f"it lacks state/{min(missing)}")
    rows = int(file["data/rows"][()]) if "data" in file else 0
    attributes = migrations.attributes(dict(file.attrs), model.visible, rows)
    as_json = {name: json.loads(attributes[name]) for name in schema.JSON_ATTRIBUTES}
    settings = json.loads(attributes["settings"])
    check = json.loads(attributes.get("check", "null"))
    rounds = json.loads(attributes.get("rounds", "[]"))
    scores = _rows(file["validation"]) if "validation" in file else []
    return Run(
        model=model,
        sampler=from_description(json.loads(attributes["sampler"])),
        settings=Settings(**_loaded(settings)),
        snapshots=tuple(_snapshot(each, widths) for each in _rows(file["snapshots"])),
        validation=tuple(Score(**_loaded(score)) for score in scores),
        _latest=_model(_arrays(file["latest"]), widths) if "latest" in file else None,
        rounds=tuple(Round(**_loaded(each)) for each in rounds),
        _fixed=tuple(json.loads(attributes.get("fixed", "[]"))),
        _recipe=_recipe(json.loads(attributes["recipe"])) if "recipe" in attributes else None,
        grouped=tuple(range(*ends) for ends in json.loads(attributes.get("grouped", "[]"))),
        columns=Columns.from_json(attributes["columns"]) if "columns" in attributes else None,
        _state=state,
        _data=_summary(file, model.widths),
        _sources=Sources(**_loaded(json.loads(attributes["sources"]))),
        _check=_check(check) if check else None,
        **_loaded(attributes, schema.ATTRIBUTES),
        **as_json,
    )


def _check(stored: dict[str, Any]) -> FitCheck:
    found = _loaded(stored)
    statistics = (_loaded(each) for each in found.pop("statistics", ()))
    return FitCheck(**found, statistics=tuple(Statistic(**each) for each in statistics))


def _recipe(stored: dict[str, Any]) -> Recipe:
    return Recipe(**_loaded(stored | {"ladder": from_description(stored["ladder"])}))


def _summary(file: h5py.File, widths: tuple[int, ...]) -> Summary | None:
    if "data" not in file:
        return None
    clusters = None
    if "clusters" in file:
        clusters = Clusters(**_loaded(_arrays(file["clusters"]), schema.CLUSTERS), widths=widths)
    modes = file["modes/hidden"][...] if "modes" in file else None
    return Summary(
        **_loaded(_arrays(file["data"]), schema.DATA), clusters=clusters, modes=modes, widths=widths
    )


def _stored(source: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names}


def _loaded(stored: Mapping[str, Any], names: Iterable[str] | None = None) -> dict[str, Any]:
    """Return the named entries, or all, with Python's own numbers and with tuples for lists."""

    def plain(value: Any) -> Any:
        if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
            return value.item()
        return tuple(value) if isinstance(value, list) else value

    return {name: plain(stored[name]) for name in names or stored}


def _arrays(group: h5py.Group) -> dict[str, Any]:
    arrays: dict[str, Any] = {}
    for name, item in group.items():
        if isinstance(item, h5py.Group):
            arrays |= {f"{name}/{inner}": array for inner, array in _arrays(item).items()}
        else:
            arrays[name] = item[...]
    return arrays


def _columns(rows: list[dict[str, Any]], names: Iterable[str]) -> dict[str, Any]:
    return {name: _stacked([np.asarray(row[name]) for row in rows]) for name in names}


def _stacked(arrays: list[np.ndarray]) -> np.ndarray:
    """Stack the arrays, padded with zeros, since rounds differ in hidden units and chains."""
    if not arrays or arrays[0].ndim == 0:
        return np.array(arrays)
    out = np.zeros(
        (len(arrays), *np.max([a.shape for a in arrays], axis=0)), np.result_type(*arrays)
    )
    for row, array in zip(out, arrays, strict=True):
        row[..., : array.shape[-1]] = array
    return out


def _rows(group: h5py.Group) -> list[dict[str, Any]]:
    """The reverse of `_columns`."""
    columns = _arrays(group)
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _model(stored: dict[str, Any], widths: np.ndarray | None) -> RBM:
    return RBM(**_loaded(stored, schema.MODEL), widths=widths)


def _snapshot(stored: dict[str, Any], widths: np.ndarray | None) -> Snapshot:
    for size, names in schema.SIZES.items():
        for name, fewer in names.items() if size in stored else ():
            stored[name] = stored[name][..., : stored[size] - fewer]
    return Snapshot(model=_model(stored, widths), **_loaded(stored, schema.SNAPSHOTS))
