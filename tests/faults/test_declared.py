"""What the code needs is declared, and what `run` installs exists."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
import yaml
from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.tags import compatible_tags, cpython_tags
from packaging.utils import canonicalize_name, parse_wheel_filename

ROOT = Path(__file__).parents[2]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
LIBRARY = PYPROJECT["project"]["dependencies"]
EXTRAS = [
    line for extra in PYPROJECT["project"]["optional-dependencies"].values() for line in extra
]
WORKFLOW = PYPROJECT["dependency-groups"]["workflow"]
CONDA_FILES = "environment.yml", "workflow/envs/workflow.yaml"


def bounds(lines):
    parsed = [Requirement(line) for line in lines if not line.startswith("-")]
    return {canonicalize_name(each.name).removesuffix("-base"): each.specifier for each in parsed}


def conda(name):
    entries = yaml.safe_load((ROOT / name).read_text())["dependencies"]
    return bounds(
        line for entry in entries for line in (entry["pip"] if isinstance(entry, dict) else [entry])
    )


def imported_names(path):
    if path.suffix != ".py":  # rules are not Python
        yield from re.findall(r"^\s*(?:import|from(?= \S+ import)) (\w+)", path.read_text(), re.M)
        return
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "optional_library":
            yield node.args[0].value


@pytest.fixture(scope="module")
def needs():
    """The distributions that the library and the workflow import, anywhere in their text."""
    providers = packages_distributions()

    def distributions(*patterns):
        paths = [path for pattern in patterns for path in ROOT.glob(pattern)]
        names = {name.partition(".")[0] for path in paths for name in imported_names(path)}
        names -= {*sys.stdlib_module_names, "tempered_rbm", "workflow"}
        return {canonicalize_name(providers.get(name, [name])[0]) for name in names}

    workflow = distributions("workflow/**/*.py", "workflow/**/*.smk", "Snakefile")
    # `snakemake --report` imports pygments, which Snakemake does not declare.
    return distributions("src/**/*.py"), workflow | {"pygments"}


def test_every_import_is_declared_in_pyproject(needs):
    library, workflow = needs
    assert {"numba", "pillow"} < library and {"snakemake", "pyyaml"} < workflow
    assert not library - bounds(LIBRARY + EXTRAS).keys()
    assert not (library | workflow) - bounds(LIBRARY + WORKFLOW).keys()


@pytest.mark.parametrize("name", CONDA_FILES)
def test_every_import_is_declared_for_conda_with_the_same_bounds(needs, name):
    wanted = set().union(*needs)
    if name.startswith("workflow"):
        wanted.remove("snakemake")  # it starts the jobs from outside their environment
    declared, pinned = conda(name), bounds(LIBRARY + EXTRAS + WORKFLOW)
    assert not wanted - declared.keys()
    assert {each: declared[each] for each in wanted} == {each: pinned[each] for each in wanted}


def test_numba_is_bounded_by_the_series_in_the_lock():
    bound = bounds(LIBRARY)["numba"]
    (version,) = {package["version"] for package in locked() if package["name"] == "numba"}
    major, minor, *_ = version.split(".")
    assert version in bound and f"{major}.{int(minor) + 1}" not in bound


def locked():
    return tomllib.loads((ROOT / "uv.lock").read_text())["package"]


def run_with_uv(folder, script, **variables):
    for name in "run", "uv.lock", "pyproject.toml":
        shutil.copy(ROOT / name, folder)
    (folder / ".venv").mkdir()
    (folder / "uv").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "uv").chmod(0o755)
    variables["PATH"] = f"{folder}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run([folder / "run", "true"], env=variables, text=True, capture_output=True)


def asked_of_uv(folder, **variables):
    """The Pythons that `run` lets uv choose from."""
    return run_with_uv(folder, 'echo "$UV_PYTHON"', **variables).stdout.strip()


def lacking_wheels(packages, minor):
    """Of the packages that have wheels at all, those with none for this Python on any system."""
    tags = [*cpython_tags((3, minor), [f"cp3{minor}"], ["any"]), *compatible_tags((3, minor))]
    usable = {(tag.interpreter, tag.abi) for tag in tags}
    for package in packages:
        forks = [Marker(marker) for marker in package.get("resolution-markers", [])]
        if forks and not any(f.evaluate({"python_full_version": f"3.{minor}.9"}) for f in forks):
            continue
        names = [wheel["url"].rpartition("/")[2] for wheel in package.get("wheels", [])]
        built = {(t.interpreter, t.abi) for name in names for t in parse_wheel_filename(name)[3]}
        if built and not built & usable:
            yield package["name"]


def test_run_allows_only_pythons_for_which_the_lock_has_wheels(tmp_path):
    allowed, packages = SpecifierSet(asked_of_uv(tmp_path)), locked()
    minors = [minor for minor in range(30) if f"3.{minor}.9" in allowed]
    assert 11 in minors
    assert not {(name, minor) for minor in minors for name in lacking_wheels(packages, minor)}
    assert "numba" in lacking_wheels(packages, 29)


def test_run_keeps_a_python_that_the_user_chose(tmp_path):
    assert asked_of_uv(tmp_path, UV_PYTHON="/opt/python") == "/opt/python"


@pytest.mark.parametrize(
    ("platform", "works"),
    [
        ("x86_64-apple-darwin", False),
        ("x86_64-manylinux_2_17", False),
        ("x86_64-manylinux_2_28", True),
        ("aarch64-apple-darwin", True),
    ],
)
def test_run_says_at_once_what_to_do_where_the_lock_has_no_wheels(tmp_path, platform, works):
    if not (uv := shutil.which("uv") or shutil.which(ROOT / ".uv/bin/uv")):
        pytest.skip("uv is not installed")
    pretending = f'"{uv}" "$@" --dry-run --offline --python-platform {platform}'
    done = run_with_uv(tmp_path, pretending, UV_PYTHON=sys.executable)
    assert (done.returncode == 0, "environment.yml" not in done.stderr) == (works, works), done
