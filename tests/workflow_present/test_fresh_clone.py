"""Drawing and reporting where Snakemake has no records, and the outputs are the newest files."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

ROOT = Path(__file__).parents[2]
FIGURE, VERDICTS = "figures/published/fig1.png", "figures/published/claims.html"
MAGENTA = 255, 0, 255


def snakemake(folder, *arguments):
    command = [sys.executable, "-m", "snakemake", "--cores", "2", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def has_magenta(image):
    return MAGENTA in [colour for _, colour in Image.open(image).convert("RGB").getcolors(2**24)]


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A clone with an edited figure, and what Snakemake said when asked for it and a report."""
    folder = tmp_path_factory.mktemp("clone")
    shutil.copy(ROOT / "Snakefile", folder)
    for name in ("workflow", "src", "profiles", "data/published"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("*.nb?", "*.h5"))
    code = folder / "workflow/studies/paper/figures/fig1.py"
    code.write_text(code.read_text().replace('style.colour("ptee")', '"#FF00FF"'))
    shutil.copytree(
        ROOT / "figures/published", folder / "figures/published", copy_function=shutil.copy
    )
    said = snakemake(folder, FIGURE, VERDICTS, "--report", "report.html", "--report-after-run")
    return folder, said


def test_an_edited_figure_is_redrawn_once(clone):
    folder, _ = clone
    assert has_magenta(folder / FIGURE)
    assert not has_magenta(ROOT / FIGURE)
    other = "figures/published/fig3.png"
    plan = snakemake(folder, FIGURE, other, "--dry-run", "--config", "study=published")
    assert re.findall(r"wildcards: .*name=(\w+)", plan) == ["fig3"]


def test_the_report_opens_with_the_verdicts_and_lacks_no_metadata(clone):
    folder, said = clone
    assert "metadata" not in said.lower()
    opening = re.search("var workflow_desc = (.*)", (folder / "report.html").read_text("utf-8"))[1]
    shown = re.findall(r"<td>((?:not )?replicated|inconclusive)</td>", opening)
    assert shown == pd.read_csv(ROOT / "figures/published/claims.csv")["verdict"].tolist()
