"""Text files as people save them give the values of a clean one, or a message with the cause."""

import gzip
import io
import os

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tables.reading import read_data

from tempered_rbm.tables.files import splitting
from tempered_rbm.tables.reading import read_dataset

BITS = np.array([[0, 1, 1, 0], [1, 0, 0, 1], [1, 1, 0, 0], [0, 0, 0, 1], [0, 1, 0, 1]], np.uint8)
FRACTIONS = (np.arange(20).reshape(5, 4) * 7 % 19 / 20).astype(np.float32)
NAMES = ["north", "east", "south", "west"]


def table(values=BITS, delimiter=",", cell=str, end="\n", names=None):
    rows = [[*map(cell, row)] for row in values]
    return "".join(delimiter.join(row) + end for row in ([names] if names else []) + rows)


def savetxt(values, **options):
    text = io.StringIO()
    np.savetxt(text, values, **options)
    return text.getvalue()


def with_row_names(values, delimiter, names):
    rows = table(values, delimiter).splitlines(keepends=True)
    return "".join(f"{name}{delimiter}{row}" for name, row in zip(names, rows, strict=True))


def forms(values):
    plain, headed = table(values), table(values, names=NAMES)
    frame, unnamed = pd.DataFrame(values, columns=NAMES), pd.DataFrame(values)
    r_names, r_rows = [f'"V{i}"' for i in range(1, 5)], [f'"{i}"' for i in range(1, 6)]

    def comma(value):
        return str(value).replace(".", ",")

    return {
        "plain": plain,
        "header": headed,
        "no final newline": plain.rstrip(),
        "crlf": table(values, end="\r\n", names=NAMES),
        "cr": table(values, end="\r"),
        "doubled cr": table(values, end="\r\r\n"),
        "bom": plain.encode("utf-8-sig"),
        "bom and header": headed.encode("utf-8-sig"),
        "excel unicode text": table(values, "\t", end="\r\n", names=NAMES).encode("utf-16"),
        "utf-16 without mark": plain.encode("utf-16-be"),
        "utf-32": plain.encode("utf-32"),
        "gzip": gzip.compress(headed.encode()),
        "tabs": table(values, "\t"),
        "bars": table(values, "|"),
        "spaces": table(values, " ", names=NAMES),
        "aligned": table(values, "", lambda value: f"{value!s:>9}"),
        "space after comma": table(values, ", ", names=NAMES),
        "decimal comma": table(values, ";", comma, names=NAMES),
        "decimal comma, spaces": table(values, " ", comma),
        "decimal comma, quoted": table(values, ",", lambda value: f'"{comma(value)}"'),
        "percent": table(values, ";", lambda value: f"{value * 100:.0f}%"),
        "sep line": "sep=;\r\n" + table(values, ";", names=NAMES),
        "trailing delimiter": table(values, end=",\n"),
        "trailing delimiter, header": table(values, ";", end=";\n", names=NAMES),
        "stray delimiters": table(values[:1], end=",, \n", names=NAMES) + table(values[1:]),
        "a row without the margin": table(values[:1], names=NAMES) + table(values[1:], end=",\n"),
        "padded footer": headed + ",,,\n,,,\nSource: our survey of 2024,,,\n",
        "comment as wide as a row": "# by Jo, Al, Bo, 2024\n# version 2\n" + headed,
        "left margin": "".join(f",{line}\n" for line in headed.splitlines()),
        "empty rows": "\n" + table(values, end="\n\n,,,\n  \n"),
        "title": "Survey of 2024, wave 1 of 3\n\n" + headed,
        "year for a title": "2024\n" + headed,
        "title, no header": "My data\n" + plain,
        "title of three words": "My own data\n" + table(values, " "),
        "padded title": "Survey,,,\n,,,\nRows:,5,,\n" + headed,
        "units": ",".join(NAMES) + "\n-,-,-,-\n" + plain,
        "header over two lines": '"far\nnorth",east,"south, by sea",west\n' + plain,
        "remarks": frame.assign(Notes=["", "odd, but kept", "", "ok", ""]).to_csv(index=False),
        "footer": headed + "\nSource: our survey of 2024\n",
        "joined files": table(values[:2], names=NAMES) + table(values[2:], names=NAMES),
        "markdown": "```csv\n" + headed + "```\n",
        "savetxt": savetxt(values),
        "savetxt comments": savetxt(values, delimiter=",", header="run 1\na,b,c,d", footer="end"),
        "pandas": frame.to_csv(),
        "pandas twice": pd.read_csv(io.StringIO(frame.to_csv())).to_csv(),
        "pandas numbered": unnamed.to_csv(),
        "pandas numbered, no index": unnamed.to_csv(index=False),
        "pandas numbered, title": "Title\n" + unnamed.to_csv(index=False),
        "pandas index, no header": frame.to_csv(header=False),
        "pandas shuffled index": frame.set_axis([7, 3, 9, 0, 3]).to_csv(),
        "pandas text index": unnamed.set_axis(list("abcde")).to_csv(sep="\t"),
        "pandas reset_index": frame.reset_index().to_csv(index=False),
        "pandas to_string": frame.to_string(),
        "counter headed No": "No," + ",".join(NAMES) + "\n" + with_row_names(values, ",", "12345"),
        "R write.csv": ",".join(['""', *r_names]) + "\n" + with_row_names(values, ",", r_rows),
        "R write.table": " ".join(r_names) + "\n" + with_row_names(values, " ", r_rows),
    }


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "my data.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize("values", [BITS, FRACTIONS], ids=["bits", "fractions"])
@pytest.mark.parametrize("form", forms(BITS))
def test_each_form_gives_the_clean_values(saved, form, values):
    found = read_data(saved(forms(values)[form]))
    np.testing.assert_array_equal(found, values, strict=form != "empty rows")


@pytest.mark.parametrize(
    "words",
    [("False", "True"), ("false", "TRUE"), ("no", "yes"), ("FALSCH", "WAHR"), ("-1", "+1"),
     ("−1.0", "1.0"), ('"0"', '"1"'), ("0.0e0", "1."), ("０", "１")],
)  # fmt: skip
@pytest.mark.parametrize("names", [None, NAMES, list("0123")])
def test_spellings_of_bits(saved, words, names):
    path = saved(table(cell=words.__getitem__, names=names))
    np.testing.assert_array_equal(read_data(path), BITS, strict=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0,1,1\n", [[0, 1, 1]]),
        ("a,b,c\n0,1,1\n", [[0, 1, 1]]),
        ("on or off\n0\n1\n1\n", [[0], [1], [1]]),
        ("0,1\n1,1\n0,0\n1,0\n", [[0, 1], [1, 1], [0, 0], [1, 0]]),
        (",0,1\n0,1,1\n1,0,0\n2,1,0\n", [[1, 1], [0, 0], [1, 0]]),
        (",0,1,2\n0,1,1,0\n", [[1, 1, 0]]),
        ("0,1\nTrue,True\nFalse,False\nTrue,False\n", [[1, 1], [0, 0], [1, 0]]),
        (" a b\n0 1 1\n1 0 1\n", [[1, 1], [0, 1]]),
        ("a,note\n0,1\n", [[0, 1]]),
        (table(delimiter=""), BITS),
        ("x,y,z\n0,1,1\n", [[0, 1, 1]]),
        ("digit_1,digit_2\n0,1\n", [[0, 1]]),
    ],
)
def test_narrow_and_short_tables(saved, text, expected):
    np.testing.assert_array_equal(read_data(saved(text)), expected)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_names_are_decoded(saved, encoding):
    names = ["café", "größe", "año", "°C"]
    assert read_dataset(saved(table(names=names).encode(encoding))).table.names == names


def test_all_that_is_left_out_is_noted(saved):
    dataset = read_dataset(saved("Title\n,a,b\n0,1,0\n,,\n# pause\n1,0,0\n2,1,1\nThe end\n"))
    assert list(dataset.columns.names) == ["a", "b"]
    assert dataset.notes == [
        "line 2 is the header",
        "skipped 1 line of text from line 1",
        "skipped 1 comment line",
        "skipped 1 closing line",
        "took column 1 for ids, which are only carried to the outputs",
        "took columns 2,3 for bits",
    ]


@pytest.mark.parametrize("bad", ["inf", "#N/A", "#DIV/0!", "x", "1_0", "7", "-2"])
@pytest.mark.parametrize("names", [None, NAMES])
def test_a_bad_cell_anywhere_is_reported_with_its_place(saved, bad, names):
    for row, column in np.ndindex(BITS.shape):
        cells = BITS.astype(object)
        cells[row, column] = bad
        line = rf" \(line {row + 2}\)" if names else ""
        with pytest.raises(ValueError, match=rf"row {row + 1}{line}, column {column + 1}\b"):
            read_data(saved(table(cells, names=names)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no rows"),
        (bytes(range(200))[::-1], "unknown binary format"),
        ("a,b,c\n", "a header but no rows"),
        ("1,x,x,x\n" + table(), "line 1 could be a header or a row"),
        ("1,1,x,\n" + table(), "row 1, column 3 is 'x'"),
        ("0,1,1\n" + table(), "row 1 has 3 cells where the table has 4"),
        (table() + "0,1", "row 6 has 2 cells"),
        (table() + "0,1,1,0,1\n", "row 6 has 5 cells"),
        (table() + "0,1,1,0,1,\n", "row 6 has 6 cells"),
        (table() + '0,1,1,0,","\n', "row 6 has 5 cells"),
        (table() + "second part\n" + table(), "row 6 has 1 cell"),
        (table() + "2,3,1,3\n", "row 6, column 1 is '2'"),
        (table() + '0,"1,1,0\n0,1,1,0\n', "line 6 opens a quote"),
        (table() + "0,1,\x1b[31m,1\n", r"'\\x1b\[31m'"),
        ('a,b\n"x,1\ny,0\n"z",1\ny,0\n', "line 2 opens a quote"),
        ("kind of tree\nred oak\n" + "grey ash\nred oak\n" * 9, "or name a single column"),
        ("a,b,c\n" + "0,1,\n1,0,1\n" * 9 + "0,1,1,\n", "row 19 .* has 4 cells"),
        ("size\n1,5\n2,5\n1,5\n", "could be a title, or name a single column"),
    ],
)
def test_broken_tables_are_refused(saved, text, message):
    with pytest.raises(ValueError, match=message):
        read_data(saved(text))


@pytest.mark.parametrize(
    ("text", "option", "options"),
    [
        ("2019,2020,2021,2022\n" + table(), "--header", {"header": True}),
        ("0.1,0.2,0.3,0.4\n" + table(), "--header", {"header": True}),
        ("a,b,1,d\n" + table(), "--header", {"header": True}),
        ("5 4\n" + table(delimiter=" "), "--skip-lines 1", {"skip_lines": 1}),
        (table(delimiter=":"), "--delimiter", {"delimiter": ":"}),
        (",b,c,d\n" + table(), "--keep-columns 1", {"keep_columns": [1]}),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(saved, text, option, options):
    with pytest.raises(ValueError, match=option):
        read_data(saved(text))
    np.testing.assert_array_equal(read_data(saved(text), **options), BITS)


def test_no_header_keeps_a_row_that_counts_up(saved):
    path = saved("0,1,2\n255,255,0\n")
    values = read_data(path, header=False, binarize="threshold")
    np.testing.assert_array_equal(values, [[0, 0, 0], [1, 1, 0]])


def test_line_numbers_hold_across_blocks(saved):
    with pytest.raises(ValueError, match=r"row 25001 \(line 25002\), column 2 \('b'\) is '3'"):
        read_data(saved("a,b,c\n" + "0,1,1\n" * 25_000 + "1,3,0\n"))


def test_a_pipe_can_be_read():
    reader, writer = os.pipe()
    os.write(writer, table().encode())
    os.close(writer)
    np.testing.assert_array_equal(read_data(f"/dev/fd/{reader}"), BITS)
    os.close(reader)


def test_a_gzip_bomb_is_refused(saved):
    with pytest.raises(ValueError, match="500 times its packed size"):
        read_data(saved(gzip.compress(b"0,0\n" * 2**22) * 5))


@pytest.mark.parametrize("delimiter", [",", "\t", " "])
def test_too_many_columns_are_refused_before_they_are_parsed(saved, monkeypatch, delimiter):
    split = splitting.split
    monkeypatch.setattr(splitting, "split", lambda *given: given[2] < 10_000 and split(*given))
    with pytest.raises(ValueError, match="1,000,001 columns are past the limit"):
        read_data(saved((delimiter.join("0" * 1_000_001) + "\n") * 2))


def test_an_endless_line_is_refused(saved, monkeypatch):
    monkeypatch.setattr("tempered_rbm.tables.files.text.MAX_LINE_CHARACTERS", 100)
    with pytest.raises(ValueError, match="a line is past the limit of 100 characters"):
        read_data(saved("0,1\n" + "0," * 1_000_000))


PIECES = [*'0011,,,;\t \n\n\n"#-.2', "a", "NA", "0.5", "\r", "sep=", "\ufeff", "label"]


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from([None, True, False]))
def test_any_text_gives_valid_values_or_a_one_line_message(tmp_path_factory, pieces, header):
    path = tmp_path_factory.getbasetemp() / "fuzz.csv"
    path.write_bytes("".join(pieces).encode())
    try:
        values = read_data(path, header=header)
    except ValueError as error:
        assert str(error).startswith(str(path)) and "\n" not in str(error)
    else:
        assert values.ndim == 2 and not ((values < 0) | (values > 1)).any()
