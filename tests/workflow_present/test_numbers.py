"""The CSV beside each figure, and the tables' LaTeX."""

import shutil
import subprocess

import pandas as pd
import pytest

from workflow.present import latex, style
from workflow.present.numbers import GUIDE, drawn_in, source
from workflow.studies.paper.figures import fig3


def test_a_curve_is_written_with_its_band_and_its_runs(tables, load):
    rows = drawn_in(style.render(fig3.draw, load(tables)))
    whole, shortfall = (
        panel for _, panel in rows[rows["series"].str.startswith("PTEE10")].groupby("panel")
    )
    assert set(whole["series"]) == {"PTEE10, 5 rings, rate 0.01 (n = 4)"}
    assert whole["y"].tolist() == pytest.approx([-11, -3, -2, -1.53])
    assert whole["x"].tolist() == [0, 100, 500, 1000]
    assert whole[["y_low", "y", "y_high"]].iloc[-1].tolist() == pytest.approx(
        [-1.5303, -1.53, -1.5297]
    )
    assert shortfall["y"].iloc[-1] == pytest.approx(0.03)
    assert whole["runs"].iloc[0].split() == [f"toy-0.001.toy-0.001..ptee10.s{n}" for n in range(4)]
    assert rows.loc[rows["series"] == "Generating distribution", "y"].tolist() == [-1.5]


def test_each_kind_of_mark_is_read_back():
    figure, axes = style.panels()
    axes.errorbar([1, 2], [3, 4], yerr=[0.5, 1], gid=source("errors", ["a", "b", "a"]))
    axes.scatter([5, 6], [7, 8], gid=source("dots", ["c", "d"], one_a_point=True))
    axes.bar([1], [9], width=0.5, gid=source("bar"))
    figure.colorbar(axes.imshow([[10, 11]], gid=source("image")))
    axes.axvline(12)
    axes.axhspan(0, 1)
    axes.plot([0, 1], [0, 1], gid=GUIDE)
    axes.plot([], [], label="only in the legend")
    rows = drawn_in(figure).drop(columns=["panel", "title", "x_axis", "y_axis"])
    assert [row.dropna().to_dict() for _, row in rows.iterrows()] == [
        {"series": "errors", "x": 1, "y": 3, "y_low": 2.5, "y_high": 3.5, "runs": "a b"},
        {"series": "errors", "x": 2, "y": 4, "y_low": 3, "y_high": 5},
        {"series": "Reference line", "x": 12, "runs": ""},
        {"series": "dots", "x": 5, "y": 7, "runs": "c"},
        {"series": "dots", "x": 6, "y": 8, "runs": "d"},
        {"series": "image", "x": 0, "y": 0, "value": 10, "runs": ""},
        {"series": "image", "x": 1, "y": 0, "value": 11},
        {"series": "bar", "x_low": 0.75, "x_high": 1.25, "y_low": 0, "y_high": 9, "runs": ""},
    ]


@pytest.mark.parametrize("mark", ["plot", "scatter", "bar", "fill_between"])
def test_data_drawn_without_a_source_are_refused(mark):
    figure, axes = style.panels()
    getattr(axes, mark)([1, 2], [3, 4])
    with pytest.raises(ValueError, match=r"panel 1 .* no source"):
        drawn_in(figure)


USERS_TEXT = r"[a] \input{x} 5% $y^2$ #1 a_b & ~ -- β ≤ é 中"


def test_users_text_stays_text_in_latex():
    assert latex.escape(USERS_TEXT) == (
        r"{}[a] \textbackslash{}input\{x\} 5\% \$y\textasciicircum{}2\$ \#1 a\_b \& "
        r"\textasciitilde{} -{}- $\beta$ $\leq$ é [U+4E2D]"
    )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_whatever_the_cells_hold(tmp_path):
    signs = ["".join(map(chr, range(at, at + 32))) for at in range(0, 0x2300, 32)]
    cells = pd.DataFrame({USERS_TEXT: [USERS_TEXT, "*", "[1]", *signs], "": ""})
    (tmp_path / "table.tex").write_text(latex.document(USERS_TEXT, [USERS_TEXT, cells]), "utf-8")
    command = ["pdflatex", "-halt-on-error", "-draftmode", "table.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-1000:]
