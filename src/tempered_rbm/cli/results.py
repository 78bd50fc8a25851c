"""The files that commands write, and what keeps them from replacing anyone's work."""

import argparse
import errno
import filecmp
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import h5py

from ..atomic import refuse_read_only, replacing
from ..runs.run import Run
from .files import data_record, file_names, read_like

FASTA_SUFFIXES = (".fasta", ".fa", ".a2m", ".a3m")


def check_output(output: str, *sources: str | None, flag: str = "-o") -> None:
    """Refuse, before any work is done, an output that cannot be written or is an input."""
    path = Path(output)
    if path.is_dir():
        raise OSError(errno.EISDIR, f"is a folder; {flag} needs a file name", output)
    if not path.parent.is_dir():
        raise OSError(errno.ENOENT, "its folder does not exist", output)
    if path.exists() and any(path.samefile(source) for source in sources if source):
        raise ValueError(f"{output} is this command's input; choose another name for {flag}")


def check_result_file(
    options: argparse.Namespace, suffixes: Sequence[str], flag: str = "-o"
) -> Path:
    """Return the output's path, after checking its suffix and that it replaces no run file."""
    check_output(options.output, options.run, getattr(options, "data", None), flag=flag)
    path = Path(options.output)
    if path.suffix.lower() not in suffixes:
        choices = " or ".join(filter(None, [", ".join(suffixes[:-1]), suffixes[-1]]))
        raise ValueError(f"{flag} must end in {choices}, unlike {path}")
    if path.exists() and (not path.is_file() or h5py.is_hdf5(path)):
        raise ValueError(
            f"{path} exists and is no result of {options.command}; choose another name for {flag}"
        )
    refuse_read_only(path)
    return path


@contextmanager
def writing(path: Path, saved: Run) -> Iterator[IO[bytes]]:
    """Yield a stream whose contents then replace `path`, unless that file is the run's data.

    An earlier result may have the name or the rows of a data file. The same command gives the same
    bytes, though, and those can replace any file without loss.
    """
    with replacing(path) as partial:
        with partial.open("wb") as stream:
            yield stream
        changes = path.exists() and not filecmp.cmp(path, partial, shallow=False)
        if changes and (sign := _sign_of_data(path, saved)):
            raise ValueError(
                f"{path} has the {sign} of the run's training data or validation data; "
                "choose another name, or delete the file if it is only a result"
            )


def _sign_of_data(path: Path, saved: Run) -> str | None:
    """Return "name" or "rows" if the file shares that with the run's data, and otherwise None.

    The name identifies a file that was edited or moved, and the rows one that was renamed.
    """
    sources, record, seed = saved._sources, data_record(saved), saved.settings.seed
    if {*map(str.casefold, file_names(path))} & {*map(str.casefold, sources.files)}:
        return "name"
    draws = (seed, seed + 1) if record.get("binarize") == "sample" else (seed,)
    # A file that cannot be read as data is not the run's data.
    with suppress(ValueError, OSError), warnings.catch_warnings(action="ignore"):
        for draw in draws:
            data, _ = read_like(path, {}, record, draw, saved.model.table_columns)
            if data.dataset().digest in sources.digests:
                return "rows"
    return None
