"""Every example in the docs runs, and every link between pages leads somewhere."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ENV = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


def succeed(command, folder):
    done = subprocess.run(command, cwd=folder, env=ENV, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", pages_with("python"))
def test_python_examples_run(page, tmp_path):
    (tmp_path / "examples.py").write_text("\n".join(blocks(page, "python")), "utf-8")
    succeed([sys.executable, "examples.py"], tmp_path)


@pytest.mark.parametrize("page", pages_with("sh"))
def test_shell_examples_run(page, tmp_path):
    succeed(["bash", "-euo", "pipefail", "-c", "\n".join(blocks(page, "sh"))], tmp_path)
    if page.name == "README.md":
        the_example_has_learnt_the_penguins(tmp_path)


def the_example_has_learnt_the_penguins(folder):
    filled, drawn = (pd.read_csv(folder / f"{name}.csv") for name in ("filled", "synthetic"))
    assert filled.species.tolist() == ["Adelie", "Gentoo"]
    assert filled.body_mass_g[0] < 4000 and filled.body_mass_g[1] > 4900
    assert (
        drawn.island == "Biscoe"
    ).mean() > 0.9  # where all Gentoos live, but half of all penguins


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def documented_commands():
    lines = [
        line for page in PAGES for block in blocks(page, "console") for line in block.split("\n")
    ]
    return sorted({line[8:] for line in lines if line.startswith("$ ./run snakemake")})


# The Slurm profile needs a cluster even to plan; scripts/slurm-check runs it on one.
# A report is written even in a dry run; test_fresh_clone.py makes one.
@pytest.mark.parametrize(
    "command", [c for c in documented_commands() if not re.search("slurm|--report", c)]
)
def test_workflow_examples_can_be_planned(command):
    succeed([sys.executable, "-m", "snakemake", "--dry-run", *shlex.split(command)[1:]], ROOT)
