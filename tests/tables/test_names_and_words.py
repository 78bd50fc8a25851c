"""Words in a table: names of rows and columns, spellings of bits, and columns of text."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from tables.reading import read_data

from tempered_rbm.tables.reading import read_dataset


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "data.csv").write_text(text)
        return tmp_path / "data.csv"

    return save


@pytest.mark.parametrize("names", ["p #q r", "#p q #r", "#p #q #r", "#1 #2 #3", "7 #q 9"])
@pytest.mark.parametrize("delimiter", ",\t")
def test_a_row_s_name_may_start_with_a_hash(saved, names, delimiter):
    text = "#made by us\n,u,v\n{},1,0\n# a comment\n{},0,0\n{},0,1\n".format(*names.split())
    assert_array_equal(read_data(saved(text.replace(",", delimiter))), [[1, 0], [0, 0], [0, 1]])


def test_a_line_that_may_be_a_row_taken_out_is_asked_about(saved):
    with pytest.raises(ValueError, match="row 5, column 1 is '#1'"):
        read_data(saved("1,0\n0,1\n" * 2 + "#1,1\n0,0\n"))


@pytest.mark.parametrize("header", ["no,yes", "True,False", "t,n", "f,yes", "x,y"])
def test_truth_words_above_digits_are_a_header(saved, header):
    found = read_dataset(saved(f"{header}\n1,1\n0,1\n"))
    assert_array_equal(found.values, [[1, 1], [0, 1]])
    assert list(found.columns.names) == header.split(",")


@pytest.mark.parametrize("header", ["", "u,v\n", "x,z\n"])
@pytest.mark.parametrize(("on", "off"), ["yn", "YN", "TF", ("yes", "no")])
def test_letters_spell_bits(saved, header, on, off):
    text = f"{header}{on},{off}\n{off},{off}\n{off},{on}\n"
    assert_array_equal(read_data(saved(text)), [[1, 0], [0, 0], [0, 1]])


@pytest.mark.parametrize(
    "header", ["u,drug_target,v", "u,v,stress_response", "split_ends,u,v", "u,middleClass,v"]
)
def test_a_noun_in_a_feature_s_name_makes_it_no_label(saved, header):
    assert_array_equal(read_data(saved(f"{header}\n1,0,1\n0,1,1\n")), [[1, 0, 1], [0, 1, 1]])


@pytest.mark.parametrize("header", ["u,response,v", "u,v,disease_class", "u,patient_id,v"])
def test_labels_are_still_asked_about(saved, header):
    with pytest.raises(ValueError, match="named like a label"):
        read_data(saved(f"{header}\n1,0,1\n0,1,1\n"))


@pytest.mark.parametrize("size", [1, 7, 40, 10_000])
def test_where_a_long_text_is_cut_into_blocks_changes_nothing(saved, monkeypatch, size):
    monkeypatch.setattr("tempered_rbm.tables.files.body.PIECE_LETTERS", size)
    part = 'u;v;notes\n0,5;1;ok\n0,25;0,75;"two\nlines"\n\n# pause\n1;1;\n'
    path = saved("skip\n1;2\n" + part * 3 + "The end\n")
    assert_array_equal(read_data(path, skip_lines=2), [[0.5, 1], [0.25, 0.75], [1, 1]] * 3)
    with pytest.raises(ValueError, match="row 7 has 2 cells"):
        read_data(saved("0,1,1\n" * 6 + "0,1\n1,0,1,1\n"))


def test_fractions_are_rounded_as_python_rounds_them(saved):
    values = np.random.default_rng(0).random((200, 8)) ** 20
    path = saved("\n".join(",".join(f"{value:.60f}" for value in row) for row in values))
    assert_array_equal(read_data(path), values.astype(np.float32), strict=True)


@pytest.mark.parametrize("comment", ["#a,b", "#run 1", '# the "odd one'])
def test_a_comment_does_not_choose_the_delimiter(saved, comment):
    assert_array_equal(read_data(saved(f"{comment}\nu\n1\n0\n0\n")), [[1], [0], [0]])
