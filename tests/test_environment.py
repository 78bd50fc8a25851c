"""The conda environment has the packages that `./run` installs, with the same bounds."""

import tomllib
from itertools import chain
from pathlib import Path

import yaml
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]


def bounds(lines):
    """Each package's bounds, by its name on PyPI. conda's matplotlib-base is matplotlib."""
    return {(each.name.removesuffix("-base"), each.specifier) for each in map(Requirement, lines)}


def test_environment_yml_lists_what_pyproject_asks_for():
    pyproject = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    project, groups = pyproject["project"], pyproject["dependency-groups"]
    wanted = chain(
        project["dependencies"],
        *project["optional-dependencies"].values(),
        *(groups[name] for name in pyproject["tool"]["uv"]["default-groups"]),
    )
    python, *from_conda, pip = yaml.safe_load((ROOT / "environment.yml").read_bytes())[
        "dependencies"
    ]
    *from_pip, itself = pip["pip"]
    assert python.startswith(f"python{project['requires-python']}")
    assert itself == "-e ."
    assert bounds(from_conda + from_pip) == bounds([*wanted, "pip"])
