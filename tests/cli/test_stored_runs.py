"""A stored run reads its table as the release that trained it did.

The scores are those that the release itself printed. Never write the files again: they stand for
those that users already have.
"""

import shutil
from pathlib import Path

import pytest
from cli.made_up import cells
from library.support import FIXTURES

NAMELESS = "".join(
    f"{at % 5},{at % 2},{at % 3 // 2},{at % 7 % 2},{1 + at % 4}\n" for at in range(40)
)
SPELLINGS = "Title\n\nid;a;b;c\n" + "".join(
    f"k{at};{['0,5', '0,25'][at % 2]};{['Yes', 'no', '1'][at % 3]};"
    f"{['Red.', 'red', 'blue', 'Blue'][at % 4]}\n"
    for at in range(40)
)
MIXED = "boat,water,length,sail\n" + "".join(
    f"B{at},{['sea', 'canal', 'lake'][at % 3]},{4 + at % 3 * 5 + at % 17 / 4},"
    f"{['yes', 'no', 'no', 'yes', 'no', ''][at % 6]}\n"
    for at in range(120)
)


@pytest.mark.parametrize(
    ("name", "table", "score"),
    [
        pytest.param("format-3-positions.h5", NAMELESS, -1.988214, id="dropped and weights"),
        pytest.param("format-3-spellings.h5", SPELLINGS, -1.997456, id="spellings"),
        pytest.param("format-4.h5", MIXED, -2.349381, id="measurements"),
    ],
)
def test_a_stored_run_scores_and_fills_its_table(command, name, table, score):
    shutil.copy(FIXTURES / name, "run.h5")
    Path("table.csv").write_text(table)
    assert command("evaluate run.h5 table.csv")["log_likelihood"] == pytest.approx(score, abs=1e-6)
    command("impute run.h5 table.csv -o filled.csv")
    assert all(map(all, cells("filled.csv")))
