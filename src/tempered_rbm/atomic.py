"""Writing a file so that no reader, crash or second writer ever meets half of it."""

import errno
import os
import secrets
import shutil
import stat
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

PathLike = str | os.PathLike[str]

_NO_LOCKS = errno.ENOSYS, errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP
_OPEN_ELSEWHERE = 5, 32  # Windows' "access denied" and "sharing violation"
_PAUSES = 0.01, 0.03, 0.1, 0.3, 1, 1, 1, 0  # seconds for a reader to finish, after each attempt
_held: set[Path] = set()  # the files whose lock this process has


class InUseError(PermissionError):
    """Windows refused to replace a file that is open. The new contents are kept beside it."""


@contextmanager
def replacing(path: PathLike, *, locked: bool = False) -> Iterator[Path]:
    """Yield a temporary path to write to, which then replaces `path` unless the writing failed.

    The new file gets the permissions of the old one, and a read-only file is refused.

    Pass `locked=True` inside `sole_writer`. If that got its lock, the temporary file has a fixed
    name, so one that a killed process left behind is cleared away.
    """
    target = Path(path).resolve()
    own = "" if locked and target in _held else f".{secrets.token_hex(4)}"
    partial, in_use = target.with_name(f".{target.name}{own}.partial"), False
    refuse_read_only(path)
    try:
        partial.unlink(missing_ok=True)
        if target.exists():
            partial.touch(0o600, exist_ok=False)  # private until it has the old file's permissions
        yield partial
        with open(partial, "r+b") as stream:
            if target.exists():
                _copy_permissions(target, partial)
            os.fsync(stream.fileno())
        in_use = not _replaced(partial, target)
    except OSError as error:
        if error.filename not in (None, partial, str(partial)):  # met while reading another file
            raise
        raise _unwritable(path, error) from None
    finally:
        if not in_use:
            with suppress(OSError):
                partial.unlink()
    if in_use:
        raise InUseError(
            errno.EACCES,
            f"cannot write {path}: a program has it open. The new contents are in {partial}",
        )


def refuse_read_only(path: PathLike) -> None:
    """Raise an error if `path` is read-only, since a rename would replace it regardless."""
    if os.path.exists(path) and not (
        os.stat(path).st_mode & stat.S_IWUSR and os.access(path, os.W_OK)
    ):
        raise PermissionError(errno.EACCES, f"cannot write {path}: it is read-only")


def _copy_permissions(old: Path, new: Path) -> None:
    """Give `new` the owner and permissions of `old`, or narrower ones where that is not allowed."""
    wanted = old.stat()
    if hasattr(os, "chown"):
        for owner in (-1, wanted.st_gid), (wanted.st_uid, -1):
            with suppress(OSError):
                os.chown(new, *owner)
    with suppress(OSError):
        if new.stat().st_gid == wanted.st_gid:
            shutil.copystat(old, new)  # with the access control list, on Linux
        else:  # the file has another group now, which must not get the old group's rights
            new.chmod(stat.S_IMODE(wanted.st_mode) & ~stat.S_IRWXG)
    os.utime(new)


def _replaced(partial: Path, target: Path) -> bool:
    """Try to rename `partial` to `target` for a few seconds, and return whether it worked.

    Windows refuses for as long as any program, even a virus scanner, has either file open.
    """
    for pause in _PAUSES:
        try:
            os.replace(partial, target)
            return True
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _OPEN_ELSEWHERE:
                raise
        time.sleep(pause)
    return False


@contextmanager
def sole_writer(path: PathLike) -> Iterator[None]:
    """Refuse a second writer of `path`. The system frees the lock however the process ends."""
    target = Path(path).resolve()
    # filelock's fallback is a marker file, which a job killed on another host leaves for ever.
    lock = filelock.FileLock(
        target.with_name(f".{target.name}.lock"), blocking=False, fallback_to_soft=False
    )
    try:
        lock.acquire()
        _held.add(target)
    except filelock.Timeout:
        raise BlockingIOError(f"{path} is locked: another process is training it") from None
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise _unwritable(path, error) from None
        warnings.warn(
            f"the file system of {path} has no locks, so a second process that trains it would "
            "not be refused, and the last to write would win",
            stacklevel=5,
        )
    try:
        yield
    finally:
        _held.discard(target)
        lock.release()


def _unwritable(path: PathLike, error: OSError) -> OSError:
    return OSError(error.errno, f"cannot write {path}: {error.strerror or error}")
