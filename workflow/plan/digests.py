"""Digests of the code that a rule names, so that an edit reruns the right jobs.

Source files as a rule's input would go by modification time, which every checkout resets.
"""

import ast
import hashlib
import os
import re
import sys
import warnings
from collections.abc import Iterable
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ROOT / "src" / "tempered_rbm"
WORKFLOW = ROOT / "workflow"

# The library's folders and modules that are built on its core. All the others are the core, so a
# new one retrains the studies when it is edited, unless it is listed here.
BUILT_ON_CORE = ["auto", "tables", "plots", "cli", "estimator", "spreadsheets"]
BUILT_ON_CORE += ["api", "fitting", "inference", "__init__", "__main__"]

_PARTS = sorted(
    path for path in LIBRARY.iterdir() if (path / "__init__.py").is_file() or path.suffix == ".py"
)
CORE = [path for path in _PARTS if path.stem not in BUILT_ON_CORE]
AUTO = [path for path in _PARTS if path.stem in ("auto", "fitting")]  # with the closing check
TABLES = [path for path in _PARTS if path.stem == "tables"]
INFERENCE = [path for path in _PARTS if path.stem == "inference"]
SPREADSHEETS = [path for path in _PARTS if path.stem == "spreadsheets"]
# What tells a job about its runs and their rows. The rest of workflow/plan only plans them.
RUNS = [f"workflow/plan/{name}.py" for name in ("runs", "samplers", "own_code", "origin")]
RUNS += ["workflow/datasets/rows.py"]


@cache
def code_digest(*places: Path | str, without: tuple[str, ...] = ()) -> str:
    """A digest of these files, and of the Python files in these folders of the repository.

    Subfolders with a name in `without` are left out.
    """
    return _digest(files_in(*places, without=without))


@cache
def drawing_digest(module: str) -> str:
    """A digest of the workflow's code, without the figures and tables that this one cannot use."""
    files = {*files_in(WORKFLOW), *WORKFLOW.glob("studies/*/*.yaml"), *SPREADSHEETS}
    own = ROOT.joinpath(*module.split(".")).with_suffix(".py")
    return _digest(files - _unshared_drawings() | {own})


def files_in(*places: Path | str, without: tuple[str, ...] = ()) -> set[Path]:
    """The files that `code_digest` reads."""
    found: set[Path] = set()
    for place in map(ROOT.joinpath, places):
        files = place.rglob("*.py") if place.is_dir() else [place]
        found |= {file for file in files if set(file.relative_to(place).parts).isdisjoint(without)}
    return found


def files_beside(file: Path) -> list[Path]:
    """The Python files that a user's module may take code from: those in its folder and packages.

    An installed module has only the files of its own package, and one of the library's has none.
    """
    if file.is_relative_to(LIBRARY):
        return []
    folder = file.parent.resolve()
    while (folder / "__init__.py").exists() and (folder.parent / "__init__.py").exists():
        folder = folder.parent
    if folder.name in ("site-packages", "dist-packages"):
        return [file]
    packages = [each for each in folder.iterdir() if each != WORKFLOW and _is_package(each)]
    files = [*folder.glob("*.py"), *(file for each in packages for file in each.rglob("*.py"))]
    return sorted(filter(Path.is_file, files))


def _is_package(folder: Path) -> bool:
    """Whether it has an `__init__.py`, or has been imported without one."""
    imported = getattr(sys.modules.get(folder.name), "__path__", ())
    return os.path.isfile(folder / "__init__.py") or folder in (Path(p).resolve() for p in imported)


def file_digest(file: Path) -> str:
    """A file's SHA-256. That of Python code leaves out its comments, docstrings and layout."""
    return _file_digest(file, file.stat().st_ctime_ns)


@cache
def _file_digest(file: Path, changed: int) -> str:
    """`changed` is part of the cache's key, so that an edited file is read again."""
    if file.suffix == ".py":
        return hashlib.sha256(bare_code(file.read_bytes()).encode()).hexdigest()
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@cache
def bare_code(source: bytes) -> str:
    """Python source without its comments, docstrings and layout; if it is invalid, as it is."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError):  # an unfinished script may lie beside a user's sampler
        return repr(source)
    _drop_docstrings(tree)
    return ast.unparse(tree)


def _drop_docstrings(node: ast.AST) -> None:
    documented = ast.Module, ast.ClassDef, ast.FunctionDef
    if isinstance(node, documented) and ast.get_docstring(node, clean=False) is not None:
        del node.body[0]
    for child in getattr(node, "body", ()):
        _drop_docstrings(child)


@cache
def _unshared_drawings() -> set[Path]:
    """The modules of figures and tables whose name no other module mentions, so none imports."""
    words = {
        file: set(re.findall(r"\w+", bare_code(file.read_bytes()))) for file in files_in(WORKFLOW)
    }
    return {
        file
        for file in words
        if file.parent.name in ("figures", "tables")
        and not any(file.stem in words[other] for other in words if other != file)
    }


def _digest(files: Iterable[Path]) -> str:
    lines = sorted(f"{file.relative_to(ROOT).as_posix()} {file_digest(file)}" for file in files)
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]
