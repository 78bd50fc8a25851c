"""Run files: plain HDF5, written atomically. docs/run-file.md describes the format."""

import io
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import filelock
import h5py
import numpy as np

from .model import RBM
from .run import Run, Settings, Snapshot
from .samplers import SAMPLERS, checked, describe

FORMAT_VERSION = 1

PathLike = str | os.PathLike[str]

_PARAMETERS = "weights", "visible_bias", "hidden_bias"
_RECORDS = [field.name for field in fields(Snapshot) if field.name != "model"]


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
                if np.array_equal(version, FORMAT_VERSION):
                    return _read(file)
        except (OSError, KeyError, TypeError, ValueError, RuntimeError, IndexError) as error:
            raise ValueError(f"{path} is damaged or is not a run file: {error}") from None
    if isinstance(version, np.integer) and version > FORMAT_VERSION:
        raise ValueError(
            f"{path} has format_version {version}, newer than the {FORMAT_VERSION} that this "
            "release reads; upgrade tempered-rbm"
        )
    raise ValueError(f"{path} is HDF5 but not a run file: it has no valid format_version")


def save_run(run: Run, path: PathLike) -> None:
    """Write a run file. Whatever happens, `path` holds the old file or the whole new one."""
    image = io.BytesIO()  # HDF5 does not survive a failed write, so it never sees the disk
    with h5py.File(image, "w", libver=("v110", "v110")) as file:  # checksums its own structure
        _write(file, run)
    target = Path(path).resolve()
    partial = target.with_name(f".{target.name}.partial")
    try:
        with open(partial, "wb") as stream:
            stream.write(image.getbuffer())
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(partial, target)
    except OSError as error:
        raise OSError(error.errno, f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            partial.unlink()


@contextmanager
def sole_writer(path: PathLike) -> Iterator[None]:
    """Refuse a second writer of `path`. The system frees the lock however the process ends."""
    target = Path(path).resolve()
    lock = filelock.FileLock(target.with_name(f".{target.name}.lock"), blocking=False)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise BlockingIOError(f"{path} is locked: another process is training it") from None
    except OSError as error:
        raise OSError(error.errno, f"cannot write {path}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


def _write(file: h5py.File, run: Run) -> None:
    file.attrs.update(
        format_version=FORMAT_VERSION,
        updates=run.updates,
        seconds=run.seconds,
        digest=run.digest,
        data_digest=run.data_digest,
        sampler=json.dumps(describe(run.sampler)),
        settings=json.dumps(asdict(run.settings)),
        versions=json.dumps(run.versions),
        metadata=json.dumps(run.metadata),
    )
    arrays = {f"state/{name}": array for name, array in run._state.items()}
    for name in _PARAMETERS:
        arrays[f"model/{name}"] = getattr(run.model, name)
        arrays[f"snapshots/{name}"] = np.array([getattr(s.model, name) for s in run.snapshots])
    for name in _RECORDS:
        arrays[f"snapshots/{name}"] = np.array([getattr(s, name) for s in run.snapshots])
    for name, array in arrays.items():
        file.create_dataset(name, data=array, fletcher32=array.size > 0)


def _read(file: h5py.File) -> Run:
    def group(name: str) -> dict[str, Any]:
        return {key: dataset[()] for key, dataset in file[name].items()}

    model, history = RBM(**group("model")), group("snapshots")
    if model.digest != file.attrs["digest"]:
        raise ValueError("its parameters do not match their digest")
    sampler, settings = json.loads(file.attrs["sampler"]), json.loads(file.attrs["settings"])
    return Run(
        model=model,
        sampler=checked(SAMPLERS[sampler.pop("name")](**sampler)),
        settings=Settings(**settings | {"snapshots": tuple(settings["snapshots"])}),
        updates=int(file.attrs["updates"]),
        seconds=float(file.attrs["seconds"]),
        data_digest=file.attrs["data_digest"],
        versions=json.loads(file.attrs["versions"]),
        metadata=json.loads(file.attrs["metadata"]),
        snapshots=tuple(_snapshot(history, i) for i in range(len(history["update"]))),
        _state=group("state"),
    )


def _snapshot(history: dict[str, Any], index: int) -> Snapshot:
    records = {name: history[name][index] for name in _RECORDS}
    return Snapshot(
        model=RBM(*(history[name][index] for name in _PARAMETERS)),
        **{name: value if value.ndim else value.item() for name, value in records.items()},
    )
