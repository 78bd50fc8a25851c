"""How kernels are compiled and cached."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import numba.extending

# Callers leave out an intrinsic's first parameter, which a type checker cannot know.
intrinsic: Callable[[Callable[..., Any]], Any] = numba.extending.intrinsic

_SOURCES = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
).hexdigest()[:12]

# Kernels never allocate, so they do without reference counting (`_nrt`), which would
# otherwise take longer than a small model's arithmetic.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def cached(compiler: Callable[..., Any], function: Callable[..., Any]) -> Any:
    """Apply a Numba decorator with a disk cache that any edit to any kernel invalidates."""
    # Numba names the cache file after the function, and checks only that function's own source.
    function.__qualname__ += f"_{_SOURCES}"
    try:
        compiled = compiler(cache=True)(function)
    except (RuntimeError, OSError):  # nowhere to write: compile in each process
        return compiler(cache=False)(function)
    save = compiled._cache.save_overload

    def save_if_there_is_room(*arguments: Any) -> None:
        with suppress(OSError):
            save(*arguments)

    compiled._cache.save_overload = save_if_there_is_room
    return compiled


def entry(function: Callable[..., Any], **options: Any) -> Any:
    """Compile a kernel that Python calls."""
    return cached(
        lambda cache: numba.njit(cache=cache, nogil=True, **_OPTIONS, **options), function
    )


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """Compile a kernel that only other kernels call."""
    options["no_cpython_wrapper"] = True
    return numba.njit(**_OPTIONS, **options)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """As `kernel`, for code so short that a call would cost more than its body."""
    return kernel(function, forceinline=True)
