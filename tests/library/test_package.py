"""The package as a whole: its docstrings' examples, its imports and its cache of kernels."""

import ast
import doctest
import importlib
import importlib.util
import re
import shutil
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from library.support import output_of, python

import tempered_rbm
from workflow.plan import digests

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


PAGE = (ROOT.parents[1] / "docs/architecture.md").read_text("utf-8")
TABLE = re.findall(r"^\| (`.*?) \|", PAGE.partition("## The workflow")[0], re.MULTILINE)
PARTS = re.findall(r"`(\w+)/?`", " ".join(TABLE))
# The package's own two files only name the others, and the page names the model's import.
GRAPH = {
    module: set(imports(module)) & set(MODULES) - {module, "tempered_rbm"}
    for module in set(MODULES) - {"tempered_rbm", "tempered_rbm.__main__"}
}
GRAPH["tempered_rbm.model"].remove("tempered_rbm.tables.frames")


def test_a_part_imports_only_those_that_the_architecture_page_lists_before_it():
    place = {module: PARTS.index(module.split(".")[1]) for module in GRAPH}
    assert len({*place.values()}) == len(PARTS)
    assert [(a, b) for a in GRAPH for b in GRAPH[a] if place[b] > place[a]] == []


def test_no_files_import_each_other_in_a_circle():
    assert "tempered_rbm.tables.kinds" in GRAPH["tempered_rbm.tables.coding"]
    TopologicalSorter(GRAPH).prepare()  # raises on a cycle


def test_the_workflow_has_the_core_of_the_architecture_page():
    assert {path.stem for path in digests.CORE} == {*PARTS[: PARTS.index("auto")]}


def test_a_run_with_given_settings_its_file_and_its_ais_load_only_the_core(tmp_path):
    script = (
        "import sys; from tempered_rbm import PTEE, ais, load_run, log_likelihood, train;"
        "rows = [[0, 1], [1, 0]]; path = sys.argv[1];"
        "train(rows, PTEE(4), hidden=2, updates=9, path=path, check=False);"
        "log_likelihood(load_run(path), rows, ais(load_run(path), steps=9).log_z);"
        "print(*sys.modules)"
    )
    loaded = output_of(python("-c", script, str(tmp_path / "run.h5"))).split()
    parts = {name.split(".")[1] for name in loaded if name.startswith("tempered_rbm.")}
    assert parts - {*PARTS[: PARTS.index("auto")]} == {"api", "fitting", "inference"}
    assert not {"pandas", "pyarrow", "matplotlib"} & {*loaded}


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
