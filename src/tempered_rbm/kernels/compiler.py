"""How kernels are compiled and cached."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache as memoised
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numba.extending

from .linking import InnerCompiler

# Callers leave out an intrinsic's first parameter, which a type checker cannot know.
intrinsic: Callable[[Callable[..., Any]], Any] = numba.extending.intrinsic

_TEXTS = map(Path.read_bytes, sorted(Path(__file__).parents[1].rglob("*.py")))
# A hash of every file that holds compiled code, and so imports this file or the pairing rules.
_SOURCE_HASH = hashlib.sha256(
    b"".join(text for text in _TEXTS if b"compiler import" in text or b".rules import" in text)
).hexdigest()[:12]

# Kernels never allocate, so they do without reference counting (`_nrt`), which would
# otherwise take longer than a small model's arithmetic.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": InnerCompiler}


def cached(compiler: Callable[..., Any], function: Callable[..., Any]) -> Any:
    """Apply a Numba decorator with a disk cache that any edit to any kernel invalidates."""
    # Numba names the cache file after the function, and checks only that function's own source.
    function.__qualname__ += f"_{_SOURCE_HASH}"
    try:
        compiled = compiler(cache=True)(function)
    except (RuntimeError, OSError):  # nowhere to write: compile in each process
        return compiler(cache=False)(function)
    # This uses private parts of Numba. If they change, the cache still works, without the guards.
    with suppress(AttributeError):
        _survive_faults(compiled._cache._cache_file)
    return compiled


def _survive_faults(files: Any) -> None:
    """Make a kernel's cache ignore a failure to write, and treat a damaged file as missing."""
    save, load_index, load_data, dump = files.save, files._load_index, files._load_data, files._dump
    path_of = files._data_path

    def try_to_save(*arguments: Any) -> None:
        with suppress(OSError):
            save(*arguments)

    def index_if_whole() -> Any:
        try:
            return load_index()
        except Exception:  # a damaged pickle may raise anything
            return {}

    def dump_with_checksum(value: Any) -> bytes:
        content = dump(value)
        return content + hashlib.sha256(content).digest()  # unpickling ignores what follows

    def data_if_whole(name: str) -> Any:
        """Verify the checksum, since damaged machine code would unpickle and then misbehave."""
        content = Path(path_of(name)).read_bytes()
        return load_data(name) if hashlib.sha256(content[:-32]).digest() == content[-32:] else None

    files.save, files._dump = try_to_save, dump_with_checksum
    files._load_index, files._load_data = index_if_whole, data_if_whole


def entry(function: Callable[..., Any], **options: Any) -> Any:
    """Compile a kernel that Python calls."""
    return cached(
        lambda cache: numba.njit(cache=cache, nogil=True, **_OPTIONS, **options), function
    )


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compile a kernel that only other kernels call."""
    return numba.njit(**_INNER, **options)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """Compile a `kernel` into its callers, for code so short that a call would cost more."""
    return kernel(function, forceinline=True)


def implements(generic: Callable[..., Any], kind: type) -> Callable[..., Any]:
    """Make a function the body of `generic` wherever its first argument is the named tuple `kind`.

    The choice is made while compiling, so it costs nothing in the loop.
    """

    def register(function: Callable[..., Any]) -> Callable[..., Any]:
        options: Any = _INNER | {"forceinline": True}

        @numba.extending.overload(generic, jit_options=options, strict=False)
        def choose(*arguments: Any) -> Any:
            return function if getattr(arguments[0], "instance_class", None) is kind else None

        return function

    return register


@memoised
def entry_for(function: Callable[..., Any], kinds: tuple[type, ...]) -> Any:
    """Compile an `entry` kernel with a cache file of its own for these types of argument.

    Two processes that add different signatures to one file at once can mix up their code.
    """
    copy = FunctionType(function.__code__, function.__globals__)
    copy.__qualname__ = "_".join([function.__name__, *(kind.__name__ for kind in kinds)])
    return entry(copy)
