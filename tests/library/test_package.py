"""The package as a whole: its docstrings' examples, its imports and its cache of kernels."""

import ast
import doctest
import importlib
import importlib.util
import shutil
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from library.support import output_of, python

import tempered_rbm

ROOT = Path(tempered_rbm.__file__).parent
MODULES = {
    ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted(ROOT.rglob("*.py"))
}


def imports(module):
    """The full names that a module imports, anywhere in its text."""
    path = MODULES[module]
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            names = (f"{source}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else source for name in names)


def test_no_two_packages_import_each_other():
    graph = defaultdict(set)
    for module in set(MODULES) - {"tempered_rbm"}:
        for other in set(imports(module)) & set(MODULES) - {"tempered_rbm"}:
            ours, theirs = module.split(".")[1], other.split(".")[1]
            graph[ours] |= {theirs} - {ours}
    assert "engine" in graph["training"]
    TopologicalSorter(graph).prepare()  # raises on a cycle


def test_a_run_with_given_settings_and_its_ais_load_nothing_of_auto(tmp_path):
    script = (
        "import sys; from tempered_rbm import *;"
        "train([[0, 1], [1, 0]], PCD(1), hidden=2, updates=2, check=False, path=sys.argv[1]);"
        "ais(load_run(sys.argv[1]), steps=2); print('tempered_rbm.auto' in sys.modules)"
    )
    assert output_of(python("-c", script, tmp_path / "run.h5")) == "False"


def test_the_library_knows_nothing_of_the_workflow_or_the_tests():
    packages = {name.partition(".")[0] for module in MODULES for name in imports(module)}
    assert "numba" in packages
    assert not packages & {"workflow", "snakemake", "oracle", "benchmarks"}
    drawing = {module for module in MODULES if "matplotlib" in " ".join(imports(module))}
    assert all(module.startswith("tempered_rbm.plots") for module in drawing)


@pytest.mark.parametrize(
    "module", [name for name, path in MODULES.items() if b">>> " in path.read_bytes()]
)
def test_docstring_examples(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testmod(importlib.import_module(module))
    assert result.attempted and not result.failed


def test_every_public_name_exists_and_is_documented():
    assert all(getattr(tempered_rbm, name).__doc__ for name in tempered_rbm.__all__)
    assert not hasattr(tempered_rbm, "Loop")


def test_importing_the_package_loads_nothing_heavy():
    script = "import sys, tempered_rbm; print({'numpy', 'numba', 'h5py'} & set(sys.modules))"
    assert output_of(python("-c", script)) == "set()"


def test_an_edit_to_one_kernel_file_recompiles_its_callers_in_another(tmp_path):
    copy = tmp_path / "tempered_rbm"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns("__pycache__"))
    script = (
        "import numpy; from tempered_rbm.kernels.portable import _map_in_place, log;"
        "print(f'{log(numpy.array([4.0]))[0]:.3f}', sum(_map_in_place.stats.cache_hits.values()))"
    )

    def log_and_cache_hits():
        cache = str(tmp_path / "cache")
        return output_of(python("-c", script, source=tmp_path, NUMBA_CACHE_DIR=cache))

    assert [log_and_cache_hits(), log_and_cache_hits()] == ["1.386 0", "1.386 1"]
    elementary = copy / "kernels" / "elementary.py"
    elementary.write_bytes(elementary.read_bytes().replace(b"0.6931471805599453", b"1.0"))
    assert log_and_cache_hits() == "2.000 0"
