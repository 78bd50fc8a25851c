"""Digests of just the code that a rule runs, so that an edit reruns the right jobs.

Source files as a rule's input would go by modification time, which every checkout resets.
"""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = {"workflow": ROOT, "tempered_rbm": ROOT / "src"}


@cache
def code_digest(*modules: str) -> str:
    """A digest of these modules and of all that they import from this repository."""
    digest = hashlib.sha256()
    for module in sorted(imported_by(*modules)):
        digest.update(module.encode() + b"\0" + _source(module).encode() + b"\0")
    return digest.hexdigest()[:16]


def imported_by(*modules: str) -> set[str]:
    found: set[str] = set()
    pending = list(modules)
    while pending:
        module = pending.pop()
        if module not in found:
            found.add(module)
            pending += _imports(module)
    return found


@cache
def _file(module: str) -> Path | None:
    parts = module.split(".")
    if parts[0] not in PACKAGES:
        return None
    stem = PACKAGES[parts[0]].joinpath(*parts)
    return next((p for p in (stem.with_suffix(".py"), stem / "__init__.py") if p.is_file()), None)


def _source(module: str) -> str:
    file = _file(module)
    if file is None:
        raise ModuleNotFoundError(f"no module '{module}' in {ROOT}")
    return file.read_text(encoding="utf-8")


@cache
def _imports(module: str) -> list[str]:
    names: list[str] = []
    for node in ast.walk(ast.parse(_source(module))):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parent = _absolute(node, module)
            for alias in node.names:
                names += _homes(parent, alias.name)
    # The library's front page names every module but runs none of them.
    return [name for name in names if name != "tempered_rbm" and _file(name)]


def _absolute(node: ast.ImportFrom, importer: str) -> str:
    if not node.level:
        return node.module or ""
    file = _file(importer)
    parts = importer.split(".") + (["__init__"] if file and file.stem == "__init__" else [])
    return ".".join(parts[: -node.level] + ([node.module] if node.module else []))


def _homes(parent: str, name: str) -> Iterator[str]:
    """The modules that `from parent import name` takes code from."""
    if _file(f"{parent}.{name}"):
        yield f"{parent}.{name}"
    elif parent == "tempered_rbm":
        yield from (module for module, names in _library_names().items() if name in names)
    else:
        yield parent


@cache
def _library_names() -> dict[str, set[str]]:
    modules = [f"tempered_rbm.{f.stem}" for f in (ROOT / "src" / "tempered_rbm").glob("[!_]*.py")]
    return {m: {getattr(node, "name", "") for node in ast.parse(_source(m)).body} for m in modules}
