"""Lines, numbers and names that a reader could take for something else."""

from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import tempered_rbm as tr
from tempered_rbm.tables.reading import read_dataset, read_table

ROWS = 60
SIZES = [100 + 37 * row % 800 for row in range(ROWS)]  # all differ, and are in no order


@pytest.fixture
def read(tmp_path):
    """Reads these lines as a training file or, with its `columns`, as a later one."""

    def run(lines, columns=None, **options):
        path = Path(tmp_path, "table")
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return read_dataset(path, columns, may_lack=True, **options)

    return run


def beside_soil(name, cells, delimiter=","):
    """The lines of a table that has this column and then one of words."""
    soils = np.resize(["clay", "sand", "peat"], ROWS)
    rows = [(name, "soil"), *zip(np.resize(cells, ROWS), soils, strict=True)]
    return [f'"{cell}"{delimiter}{soil}' for cell, soil in rows]


def numbers_of(table):
    return table.parsed.numbers(0).values.tolist()


@pytest.mark.parametrize(
    ("last", "rows"),
    [
        ("Rosa: the old white climber,", ROWS + 1),
        ("a very long name for a tree,", ROWS + 1),
        ("elm,", ROWS + 1),
        ("Source: the garden's own records,", ROWS),
        ("Counted in the spring of a wet year", ROWS),
    ],
)
def test_a_last_line_is_left_out_only_if_it_cannot_be_a_row(read, last, rows):
    assert read([*beside_soil("plant", ["oak", "ash"]), last]).table.rows == rows


@pytest.mark.parametrize("units", ["cm,kg", "(cm),(kg)", "[m],[g]"])
def test_a_line_of_units_belongs_to_the_header(read, units):
    found = read(["height,mass", units, *(f"{size},{size / 8}" for size in SIZES)])
    assert (found.table.rows, found.columns.names) == (ROWS, ("height", "mass"))


@pytest.mark.parametrize("first", ["T0,traces,traces", "T0,<1,<1"])
def test_a_first_row_of_odd_cells_is_not_taken_for_units(read, first):
    rows = [f"T{row + 1},{size},{size / 8}" for row, size in enumerate(SIZES)]
    with pytest.raises(ValueError, match=r"row 1 \(line 2\), column 2 \('iron'\)"):
        read(["tree,iron,tin", first, *rows])


@pytest.mark.parametrize("first", [",elm,loam", "?,elm,loam", ",elm,"])
@pytest.mark.parametrize("name", ["T{}", "{}"])
def test_a_first_row_without_an_id_may_hold_only_new_words(read, first, name):
    rows = beside_soil("plant", ["oak", "ash"])[1:]
    lines = [f"{name.format(at + 1)},{row}" for at, row in enumerate(rows)]
    table = read(["tree_id,plant,soil", first, *lines]).table
    assert (table.rows, table.names) == (ROWS + 1, ["tree_id", "plant", "soil"])


def test_a_first_row_of_new_words_is_no_line_of_units_above_yes_and_no(read):
    rows = [f"T{at},{line}" for at, line in enumerate(beside_soil("x", ["yes", "no"])[1:])]
    assert (
        read(["tree,ripe,soil", ",maybe,loam", *rows], categorical=["ripe"]).table.rows == ROWS + 1
    )


TREES = [f"T{at},{line}" for at, line in enumerate(beside_soil("plant", ["oak", "ash"])[1:])]


@pytest.mark.parametrize(
    "lines",
    [
        ["tree,plant,soil", ",Response,Open-Ended Response", *TREES],
        ["tree,plant,soil", "Its tag,What grows there?,In what?", *TREES],
        ["#tree,plant,soil", "#q2:types,categorical,categorical", *TREES],
        ["tree,plant,soil", ":--,:--,--:", *TREES],
        ["# Leeds, York, Hull", "tree,plant,soil", *TREES],
        ["tree,plant,soil", *TREES, ",,", "All were counted in May,,"],
        ["tree,plant,soil", *TREES[:9], TREES[9] + ",", *TREES[10:]],
    ],
)
def test_words_as_people_save_them_read_like_clean_ones(read, lines):
    clean, found = read(["tree,plant,soil", *TREES]), read(lines)
    assert found.columns == clean.columns and found.table.texts(0) == clean.table.texts(0)
    np.testing.assert_array_equal(found.values, clean.values)


@pytest.mark.parametrize(
    "top", [["Leeds, York, Hull"], ["Scale,X200,", "Operator,Jo,", ",,"], ["By,Jo,in May", ""]]
)
def test_a_title_that_could_be_the_header_is_asked_about(read, top):
    lines = [*top, "tree,plant,soil", *TREES]
    with pytest.raises(ValueError, match=f"use --skip-lines {len(top)} if"):
        read(lines)
    assert read(lines, skip_lines=len(top)).columns == read(lines[len(top) :]).columns


def test_a_first_row_that_could_be_the_header_is_kept_on_request(read):
    names, *rows = beside_soil("plant", ["oak", "ash"])
    with pytest.raises(ValueError, match="--header if it is a row"):
        read([names, "elm,loam", *rows])
    assert read([names, "elm,loam", *rows], header=True).table.rows == ROWS + 1


@pytest.mark.parametrize("years", [1, 2, 4])
def test_years_for_names_are_asked_about(read, years):
    rows = [["land", *range(2020, 2020 + years)]]
    rows += [[chr(97 + at) * 3, *range(5000 + 9 * at, 5000 + 9 * at + years)] for at in range(26)]
    lines = [",".join(map(str, row)) for row in rows]
    with pytest.raises(ValueError, match="use --header"):
        read(lines)
    assert read(lines, header=True).table.rows == 26


@pytest.mark.parametrize("delimiter", [" ", ","])
def test_a_short_table_of_words_keeps_its_commented_header(tmp_path, delimiter):
    rows, path = [["cat", "flat"], ["dog", "house"], ["dog", "house"]], tmp_path / "pets"
    np.savetxt(path, rows, "%s", delimiter, header=f"pet{delimiter}home")
    assert read_table(path).to_dict("split", index=False) == {
        "columns": ["pet", "home"],
        "data": rows,
    }


@pytest.mark.parametrize("name", ["# of trees", "#trees"])
def test_a_name_may_start_like_a_comment(read, name):
    table = read([f"{name},soil", *beside_soil("x", [1, 2, 4, 5])[1:]]).table
    assert table.header == [[name, "soil"]] and table.names[0] in ("# of trees", "trees")


def test_a_header_may_have_a_line_break_in_each_of_many_names(read):
    names = ",".join(f'"plot\n{at}"' for at in range(200))
    table = read([names, ",".join("01" * 100), ",".join("10" * 100)]).table
    assert (table.rows, table.width) == (2, 200)


def fasta(*sequences):
    return [line for at, sequence in enumerate(sequences) for line in (f">s{at}", sequence)]


@pytest.mark.parametrize("mutant", ["HEQW", "HEQWYF"])
def test_an_alignment_of_another_length_is_refused(read, mutant):
    family = read(fasta("HEQWY", "HDQWY", "HEQ-F")).columns
    with pytest.raises(ValueError, match=f"it has {len(mutant)} positions, but the run has 5"):
        read(fasta(mutant), family)


def test_insertions_are_left_out_even_if_all_sequences_have_as_many(read):
    assert read(fasta("HgEQW", "HDQsW", "HEkQF")).columns.labels == ("1", "2", "3", "4")


@pytest.mark.parametrize(
    ("form", "factor"),
    [
        ("{}g", 1),
        ("{} weeks", 1),
        ("{} m³", 1),
        ("EUR {}", 1),
        ("-{} °C", -1),
        ("-£{}", -1),
        ("-{}%", -0.01),
        ("${},000", 1000),
        ("{}e-18", 1e-18),
    ],
)
def test_numbers_are_read_with_their_signs_and_units(read, form, factor):
    found = read(beside_soil("x", [form.format(size) for size in SIZES]))
    assert found.columns.kinds[0] == "numbers"
    assert numbers_of(found) == pytest.approx([factor * size for size in SIZES], rel=1e-12, abs=0)


@pytest.mark.parametrize(
    ("form", "delimiter", "decimal", "first"),
    [
        (",{}5", ";", None, 0.1005),
        ("{},25", ";", None, 100.25),
        ("{}.125", ",", None, 100.125),
        ("1.{},5", ";", None, 1100.5),
        ("1,{}.5", "\t", None, 1100.5),
        ("7.{}", ";", ",", 7100),
        ("7,{}", "\t", ".", 7100),
        ("7,{}", "\t", ",", 7.1),
    ],
)
def test_decimal_marks(read, form, delimiter, decimal, first):
    lines = beside_soil("x", [form.format(size) for size in SIZES], delimiter)
    assert numbers_of(read(lines, decimal=decimal))[0] == first
    if decimal:
        with pytest.raises(ValueError, match="could be thousands or a fraction"):
            read(lines)


@pytest.mark.parametrize(
    ("trained", "later", "message"),
    [
        ("{} kg", ["5 lb"], "is in lb, but was in kg in training"),
        ("{}%", ["15"], "is in no unit, but was in % in training"),
        ("{} kg", ["5 kg", "5 lb", "6 kg"], "'5 lb', where numbers of one unit"),
        ("{}", ["5", "lost"], "add --gaps lost if it means unknown"),
    ],
)
def test_later_measurements_must_have_the_unit_of_training(read, trained, later, message):
    columns = read(beside_soil("x", [trained.format(size) for size in SIZES])).columns
    with pytest.raises(ValueError, match=message):
        read(beside_soil("x", later), columns)


def test_lists_of_answers_are_no_decimals(read):
    found = read(beside_soil("x", ["1,4", "2", "2,3", "4"], ";"))
    assert {*found.columns.levels[0]} == {"1,4", "2", "2,3", "4"}


def test_a_trailing_zero_does_not_change_a_measurement(read):
    clean = read(beside_soil("x", ["4.5", "4.5", "3.25", "7.2"]))
    found = read(beside_soil("x", ["4.5", "4.50", "3.25", "7.2"]))
    assert found.columns == clean.columns and found.columns.kinds[0] == "numbers"
    assert (found.values == clean.values).all()


def test_versions_stay_as_they_are_written(read):
    assert read(beside_soil("x", ["3.1", "3.10", "3.9"])).columns.levels[0] == (
        "3.1",
        "3.10",
        "3.9",
    )


@pytest.mark.parametrize(
    ("name", "cells", "taken_for"),
    [
        ("customerid", SIZES[:20], "ids"),
        ("StudentNumber", SIZES[:20], "ids"),
        ("subject_no", SIZES[:20], "ids"),
        ("memberid", [f"M{size}z" for size in SIZES[:20]], "ids"),
        ("sown", [20190301 + day for day in range(20)], "dates"),
        ("start_date", [44000 + size for size in SIZES], "dates"),
        ("sown", [f"{day}mar2019" for day in range(10, 30)], "dates"),
        ("sown", [f"2019/03/{day} 9:15:00 AM GMT+2" for day in range(10, 30)], "dates"),
        ("tariff_code", ["101.21", "204.5", "309.9"], "categories"),
        ("idée", SIZES, "numbers"),
        ("index", SIZES, "ids"),
        ("patient_code", SIZES[:20], "ids"),
        ("MRN", SIZES[:20], "ids"),
        ("price index", SIZES, "numbers"),
        ("phone_calls", SIZES, "numbers"),
        ("years_of_code", SIZES, "numbers"),
        ("turnover", [size * 1_000_003 for size in SIZES], "numbers"),
    ],
)
def test_ids_dates_and_codes_are_told_from_measurements(read, name, cells, taken_for):
    notes = read(beside_soil(name, cells)).notes
    assert any(
        note.startswith("took column") and f"for {taken_for}" in note and name in note
        for note in notes
    )


@pytest.mark.parametrize(
    ("later", "positions"),
    [
        (["Kind of tree", "red oak", "red oak", "grey ash"], [0, None]),
        (["Kind of tree", '""', '""', '""'], [0, None]),
        (["soil;Kind of tree", "clay;red oak", "sand;", ";grey ash"], [1, 0]),
        (['"Kind of tree" "soil"', *(f'"{n}" "red oak" "clay"' for n in (1, 2, 3))], [1, 2]),
    ],
)
def test_a_later_file_is_known_by_its_names(read, later, positions):
    columns = read(beside_soil("Kind of tree", ["red oak", "grey ash"])).columns
    found = read(later, columns)
    assert (found.table.rows, found.positions, found.unseen) == (3, positions, {})


def test_a_later_file_may_lack_the_titles_that_training_skipped(read):
    lines = beside_soil("plant", ["oak", "ash"])
    columns = read(["Survey", "Spring", *lines], skip_lines=2).columns
    found = read(lines, columns, remembered={"format": "text", "skip_lines": 2})
    assert found.table.rows == ROWS


@pytest.mark.parametrize(
    ("names", "annotation"),
    [
        ("marker\tchrom\tpos", "m{0}\t2\t{0}500"),
        ("CHR\tSNP\t(C)M\tPOS\tCOUNTED\tALT", "2\tm{0}\t0\t{0}500\tC\tT"),
        ("gene\tStart\tEnd\tStrand\tLength", "m{0}\t{0}100\t{0}900\t-\t80{0}"),
    ],
)
def test_transposing_leaves_out_the_annotation(read, names, annotation):
    doses = np.random.default_rng(0).integers(3, size=(4, 16))
    lines = ["\t".join([names, *(f"plant{at}" for at in range(16))])]
    lines += [
        "\t".join([annotation.format(at + 1), *map(str, row)]) for at, row in enumerate(doses)
    ]
    found = read(lines, transpose=True)
    assert found.columns.names == ("m1", "m2", "m3", "m4")
    assert (found.values.reshape(16, 4, 3).argmax(axis=2) == doses.T).all()


def trained(table):
    return tr.train(table, "cd", hidden=2, updates=2, check=False)


@pytest.mark.parametrize(
    ("cells", "dtype", "kind"),
    [
        ([Decimal(size) / 4 for size in SIZES], pd.ArrowDtype(pa.decimal128(7, 2)), "numbers"),
        (SIZES, pd.ArrowDtype(pa.int32()), "numbers"),
        ([True, False] * 30, pd.ArrowDtype(pa.bool_()), "categories"),
        ([2**61, 2**61 + 1] * 30, "Int64", "categories"),
    ],
)
def test_arrow_and_nullable_types_come_back(cells, dtype, kind):
    frame = pd.DataFrame({"x": pd.array(cells, dtype), "soil": ["clay", "sand", "peat"] * 20})
    frame.loc[0, "x"] = None
    run = trained(frame)
    filled = tr.impute(run, frame)["x"]
    assert run.columns.kinds[0] == kind
    assert filled[1:].tolist() == cells[1:]
    assert min(cells) <= filled[0] <= max(cells)
    assert filled.dtype == dtype


def test_an_arrow_table_is_taken_as_a_frame():
    table = pa.table({"plant": ["oak", "ash"] * 6, "soil": ["clay", "sand", "peat"] * 4})
    assert trained(table).columns.levels == (("ash", "oak"), ("clay", "peat", "sand"))
