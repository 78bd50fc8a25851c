"""Digests of just the code that a rule runs, so that an edit reruns the right jobs.

Source files as a rule's input would go by modification time, which every checkout resets.
"""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import takewhile
from pathlib import Path

from workflow.datasets.fetch import sha256_of

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = ROOT / "src" / "tempered_rbm"
WORKFLOW = ROOT / "workflow"
# Training imports these parts of the library, but they cannot change a bit of a model.
BYSTANDERS = ("progress", "interrupts", "cli")
JUDGES = ("annealing", "runs/advice")  # nor can these, unless scores steer the training


@cache
def code_digest(*modules: str) -> str:
    """A digest of these modules and of all that they import from this repository."""
    return _digest(files_run_by(*modules))


@cache
def training_digest(annealing: bool) -> str:
    """With `annealing`, for runs whose scores can steer their training."""
    bystanders = BYSTANDERS if annealing else BYSTANDERS + JUDGES
    return _digest(files_run_by("workflow.jobs.train", leave_out=bystanders))


@cache
def own_code_digest(file: Path) -> str:
    """The same for a user's file, with the modules beside it that it imports."""
    return _digest(_with_imports([file.resolve()], BYSTANDERS + JUDGES))


@cache
def own_files(file: Path) -> list[Path]:
    """A user's file, and those of theirs that it imports."""
    return sorted(path for path in _with_imports([file.resolve()], ()) if not _is_ours(path))


def content_digest(file: Path) -> str:
    """The SHA-256 of a user's file, read once in a process unless the file changes meanwhile."""
    return _content_digest(file, file.stat().st_ctime_ns)


@cache
def _content_digest(file: Path, changed: int) -> str:
    return sha256_of(file)


def files_digest(paths: Iterable[Path]) -> str:
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in paths)).hexdigest()[:16]


def files_run_by(*modules: str, leave_out: tuple[str, ...] = ()) -> set[Path]:
    files = [_find(module.split("."), [ROOT, LIBRARY.parent]) for module in modules]
    if None in files:
        raise ModuleNotFoundError(f"no module '{modules[files.index(None)]}' in {ROOT}")
    return _with_imports(filter(None, files), leave_out)


@cache
def imports_of(file: Path) -> list[Path]:
    """The files of this repository, or beside a user's file, that a file takes code from."""
    roots = [ROOT, LIBRARY.parent, *([] if _is_ours(file) else file.parents)]
    found: list[Path | None] = [] if _is_ours(file) else [*_package_files(file)]
    for node in _statements(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            found += [_find(alias.name.split("."), roots) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parts = node.module.split(".") if node.module else []
            places = [file.parents[node.level - 1]] if node.level else roots
            found += [_home(parts, alias.name, places) for alias in node.names]
    # The library's front page names every module but runs none of them.
    return [path for path in found if path and path != LIBRARY / "__init__.py"]


def _package_files(file: Path) -> Iterator[Path]:
    """Importing a file runs the `__init__.py` of each package around it."""
    return takewhile(Path.is_file, (folder / "__init__.py" for folder in file.parents))


def _with_imports(files: Iterable[Path], leave_out: tuple[str, ...]) -> set[Path]:
    found: set[Path] = set()
    pending = list(files)
    while pending:
        file = pending.pop()
        if file in found:
            continue
        found.add(file)
        skipped = leave_out if _is_ours(file) else ()  # a user's sampler may depend on anything
        pending += [path for path in imports_of(file) if _library_parts(path).isdisjoint(skipped)]
        if "samplers" in _library_parts(file):  # its registry imports them by name
            pending += (LIBRARY / "samplers").rglob("*.py")
    return found


def _digest(files: Iterable[Path]) -> str:
    return hashlib.sha256("".join(sorted(map(_file_digest, files))).encode()).hexdigest()[:16]


@cache
def _file_digest(file: Path) -> str:
    """A module of ours counts without its wording, and with the YAML file of its own name."""
    if not (file.is_relative_to(LIBRARY) or file.is_relative_to(WORKFLOW)):
        return files_digest([file])
    data = files_digest(filter(Path.is_file, [file.with_suffix(".yaml")]))
    code = f"{file.relative_to(ROOT).as_posix()}\0{bare_code(file.read_text('utf-8'))}\0{data}"
    return hashlib.sha256(code.encode()).hexdigest()


def bare_code(source: str) -> str:
    """Without its comments, layout and docstrings."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        documented = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        if documented and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    return ast.unparse(tree)


@cache
def _is_ours(file: Path) -> bool:
    """A study's folder is not, since it may hold a user's sampler with modules beside it."""
    return file.is_relative_to(LIBRARY) or (
        file.is_relative_to(WORKFLOW) and not file.is_relative_to(WORKFLOW / "studies")
    )


@cache
def _library_parts(file: Path) -> set[str]:
    """A file's package and module, such as "runs" and "runs/advice"."""
    if not file.is_relative_to(LIBRARY):
        return set()
    module = file.relative_to(LIBRARY).with_suffix("")
    return {module.parts[0], module.as_posix()}


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Every statement below a node, but for those that only a type checker reads."""
    for child in ast.iter_child_nodes(node):
        only_typed = isinstance(child, ast.If) and getattr(child.test, "id", "") == "TYPE_CHECKING"
        if not only_typed and not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


def _find(parts: list[str], roots: list[Path]) -> Path | None:
    for stem in (root.joinpath(*parts) for root in roots):
        for path in (stem / "__init__.py", stem.with_name(f"{stem.name}.py")):
            if path.is_file():
                return path
    return None


def _home(parts: list[str], name: str, roots: list[Path]) -> Path | None:
    """The file that `from PARTS import NAME` takes code from."""
    parent = _find(parts, roots)
    if parent == LIBRARY / "__init__.py" and name in _library_names():
        return _find(_library_names()[name].split("."), [LIBRARY])
    return _find([*parts, name], roots) or parent


@cache
def _library_names() -> dict[str, str]:
    """The module of each name on the library's front page."""
    for node in ast.parse((LIBRARY / "__init__.py").read_bytes()).body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "_MODULES":
            modules = ast.literal_eval(node.value)
            return {name: module for module, names in modules.items() for name in names}
    raise LookupError(f"{LIBRARY / '__init__.py'} does not assign _MODULES")
