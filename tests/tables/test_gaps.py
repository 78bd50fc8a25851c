"""Files with gaps, for `impute`. No gap may pass for a margin, a title or a header."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from tables.reading import read_data

from tempered_rbm.columns import Columns
from tempered_rbm.tables.reading import read_dataset

GAP = np.nan
TABLES = {
    "scattered": [[1, GAP, 0, 1], [0, 1, GAP, 0], [GAP, 0, 1, GAP]],
    "first column": [[GAP, 1, 0, 1], [GAP, 1, 1, 0], [GAP, 0, 1, 1]],
    "last columns": [[0, 1, GAP, GAP], [1, 1, GAP, GAP], [0, 0, GAP, GAP]],
    "first and last row": [[GAP] * 4, [0, 1, 1, 0], [1, 0, 0, 1], [GAP] * 4],
    "like a numbered header": [[GAP, 0, 1, GAP], [1, 1, 1, 0], [0, 0, 0, 1]],
    "one row": [[GAP, 0, 1, 1]],
    "fractions": [[0.5, 0.25, GAP, GAP]] * 9 + [[0.75, GAP, 0.5, GAP]],
}


@pytest.mark.parametrize("table", TABLES)
@pytest.mark.parametrize("gap", ["", "NA", "?", "NaN"])
@pytest.mark.parametrize("delimiter", [",", "\t", ";"])
@pytest.mark.parametrize("header", [False, True])
def test_gaps_stay_where_they_are(table, gap, delimiter, header, tmp_path):
    frame = pd.DataFrame(TABLES[table], columns=list("abcd"))
    options = {"sep": delimiter, "na_rep": gap, "header": header, "float_format": "%g"}
    frame.to_csv(tmp_path / "gaps.csv", index=False, **options)
    found = read_dataset(tmp_path / "gaps.csv", Columns.of_bits(4)).values
    assert_array_equal(found, TABLES[table])


@pytest.mark.parametrize("columns", [None, list("abcd")])
def test_pandas_index_is_no_gap(columns, tmp_path):
    pd.DataFrame(TABLES["scattered"], columns=columns).to_csv(tmp_path / "gaps.csv")
    assert_array_equal(read_data(tmp_path / "gaps.csv"), TABLES["scattered"])


def test_spins_and_grey_levels_keep_their_gaps(tmp_path):
    table = np.array(TABLES["scattered"])
    for values, options in (2 * table - 1, {}), (255 * table, {"binarize": "threshold"}):
        np.save(tmp_path / "gaps.npy", values)
        assert_array_equal(read_data(tmp_path / "gaps.npy", **options), table)


def test_other_words_are_no_gaps(tmp_path):
    (tmp_path / "gaps.csv").write_text("1,0,1\n1,,0\n0,?,x\n")
    with pytest.warns(UserWarning, match="'x' in column 3"):
        found = read_dataset(tmp_path / "gaps.csv", Columns.of_bits(3))
    assert (found.gaps_by_row.tolist(), found.unseen_by_row.tolist()) == ([0, 1, 1], [0, 0, 1])
