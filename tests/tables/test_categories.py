"""What each column is taken for: levels, ids, weights, and the cells that are none of these."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tempered_rbm.tables.reading import read_dataset

RANDOM = np.random.default_rng(0)
PETS = pd.DataFrame(
    {
        "owner": [f"K{number:03}" for number in range(40)],
        "pet": RANDOM.choice(["cat", "guinea pig", "none"], 40),
        "home": RANDOM.choice(["flat", "house"], 40),
        "walks": RANDOM.choice(["no", "yes"], 40),
    }
)
LEVELS = ("cat", "guinea pig", "none"), ("flat", "house"), ("no", "yes")
UNITS = np.column_stack([pd.get_dummies(PETS.pet), PETS.home == "house", PETS.walks == "yes"])
CSV = PETS.to_csv(index=False)
HEADER, BODY = CSV.split("\n", 1)
ARFF = "@relation r\n@attribute size numeric\n@attribute kind {u,v}\n@data\n"


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, columns=None, **options):
        path = tmp_path / "table"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_dataset(path, columns, **options)

    return save_and_read


def column(*cells):
    """Beside a column of bits."""
    return "q,b\n" + "".join(f"{cell},{row % 2}\n" for row, cell in enumerate(cells))


FORMS = {
    "plain": CSV,
    "no header": BODY,
    "no header or ids": PETS.iloc[:, 1:].to_csv(index=False, header=False),
    "no ids": PETS.iloc[:, 1:].to_csv(index=False),
    "semicolons": CSV.replace(",", ";"),
    "tabs": CSV.replace(",", "\t"),
    "blanks": CSV.replace(",", " , "),
    "case": CSV.replace("house", "HOUSE", 1).replace("yes", "Yes", 1),
    "title": "Our pets\n\n" + CSV,
    "padded titles": "Our pets,,,\nExported:,today,,\n,,,\n" + CSV,
    "empty rows": CSV.replace("\nK007", "\n,,,\n\nK007"),
    "footer": CSV + "Source: our own survey,,,\n",
    "trailing separators": CSV.replace("\n", ",\r\n"),
    "joined": CSV.replace("K020", f"{HEADER}\nK020"),
    "pandas": PETS.to_csv(),
    "R": PETS.set_index("owner").to_csv(sep=" ", index_label=False, quoting=1),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_of_a_table_of_words_gives_the_same_units(read, form):
    found = read(FORMS[form])
    assert found.columns.levels == LEVELS
    assert found.columns.names == (None if "no header" in form else ("pet", "home", "walks"))
    assert_array_equal(found.values[found.rows_to_learn()], UNITS)


@pytest.mark.parametrize("header", ["", HEADER + "\n"])
def test_a_later_file_may_have_a_single_row(read, header):
    found = read(header + "K777,none,,yes\n", read(CSV).columns)
    assert_array_equal(found.values, [[0, 0, 1, np.nan, 1]])
    assert found.ids == [0]


def test_the_notes_say_what_each_column_was_taken_for(read):
    assert read(PETS.assign(vet=[0, 1] * 20).to_csv(index=False)).notes[1:] == [
        "took column 1 for ids, which are only carried to the outputs: 'owner'",
        "took columns 2-4 for categories: 'pet' (cat/guinea pig/none), 'home' (flat/house), "
        "'walks' (no/yes)",
        "took column 5 for bits",
    ]


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        ("2 1 1 2 2 1", (1, 2)),
        ("10 9 3 3.0 9 10", (3, 9, 10)),
        ("AA Aa aa Aa AA aa", ("AA", "Aa", "aa")),
        ("Red red RED red blue blue", ("blue", "red")),
        ("t n f y f t n y", ("f", "n", "t", "y")),
        ("f n n f f n", ("f", "n")),
        ("YES YES YES", ("NO", "YES")),
        ("Na K NA K Na ?", ("K", "Na")),
        ("- + + - - +", ("+", "-")),
        ("ok✅ 👩\u200d🔬 ok✅ 👩\u200d🔬", ("ok✅", "👩\u200d🔬")),
        ("owl owl owl", ("owl",)),
        ("10 02 01 10 02 10", ("01", "02", "10")),
        ('"1,000" "5,000" "1,000" "5,000"', ("1,000", "5,000")),
        ("5' 5\" 5' 5\" 5'", ('5"', "5'")),
    ],
)
def test_levels(read, cells, levels):
    assert read(column(*cells.split())).columns.levels == (levels, ())


def test_codes_of_1_and_2_leave_the_words_beside_them_alone(read):
    found = read("hot,dry,sick\n1,2,YES\n2,2,NO\n2,1,YES\n1,1,NO\n")
    assert_array_equal(found.values, [[0, 1, 1], [1, 1, 0], [1, 0, 1], [0, 0, 0]])


@pytest.mark.parametrize(
    ("usual", "stray"),
    [("0 1", "oops"), ("0 1", "17"), ("0 1", "2"), ("no yes", "maybe"),
     ("1 2 3", "many"), ("red blue", "red."), ("red blue", "ｒｅｄ"), ("-1 1", "0")],
)  # fmt: skip
def test_a_stray_cell_is_a_level_only_if_asked_for(read, usual, stray):
    text = column(*usual.split() * 6, stray)
    place = rf"row {6 * len(usual.split()) + 1} \(line \d+\), column 1 \('q'\) is '?{stray}"
    with pytest.raises(ValueError, match=rf"{place}.*--categorical 1"):
        read(text)
    assert len(read(text, categorical=["q"]).columns.levels[0]) == len(usual.split()) + 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CSV.replace("flat", "#REF!", 1), r"column 3 \('home'\) is '#REF!'"),
        (CSV + "Total,,,\n", "row 41 .* is 'Total'"),
        (CSV + "K040,cat\n", "row 41 .* has 2 cells"),
        (CSV.replace("\nK000,", "\nK000;"), "row 1 .* has 3 cells"),
        ("nail,glue\nsaw\nglue,tape,saw\ntape\n", "has 1 cell where the table has"),
        ("##fileformat=VCFv4.3\n#CHROM\tPOS\n", "VCF.*plink2"),
        ("# STOCKHOLM 1.0\na ACGT\nb ACGA\n//\n", "Stockholm.*FASTA"),
        ("ACGT\nACGA\nTCGA\n", "no column is left.*FASTA"),
        (PETS.to_json(orient="records", lines=True), "JSON"),
        (ARFF + "1,u\n2,v\n3,u\n" * 3 + "big,v\n", "'size'.* is 'big'"),
        (">a\nACGT\n>b\nACG\n", "'b' has 3 letters.*align"),
        ("@relation r\n@attribute a {0,1}\n@data\n{0 1}\n", "sparse ARFF"),
    ],
    ids=range(12),
)
def test_refusals_name_the_cause(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_a_rare_genotype_is_no_stray(read):
    genotypes = RANDOM.integers(0, 3, (30, 5))
    genotypes[:, 2] = [2] + [0, 1] * 14 + [0]
    assert read(pd.DataFrame(genotypes, columns=[*"abcde"]).to_csv()).columns.widths == (3,) * 5


def test_an_unseen_level_is_unknown_to_the_model_with_a_warning(read):
    columns = read(CSV).columns
    with pytest.warns(UserWarning, match=r"'newt' in column 2 \('pet'\)"):
        found = read(f"{HEADER}\nK1,newt,flat,1\n", columns)
    assert_array_equal(found.values, [[np.nan] * 3 + [0, 1]])


def test_two_headers_make_up_the_names(read):
    found = read("owl,owl,bat,bat\nno,yes,no,yes\n1,0,0,1\n0,1,0,1\n1,0,1,0\n")
    assert found.columns.names == ("owl no", "owl yes", "bat no", "bat yes")
    assert len(found.values) == 3


def test_a_code_page_is_never_guessed(read):
    text = "a,b\n" + "x,1\ny,0\n" * 300_000 + "żółw,1\n" * 2
    with pytest.raises(ValueError, match=r"line 600002 is not Unicode.*--encoding cp1252"):
        read(text.encode("cp1250"))
    assert read(text.encode("cp1250"), encoding="cp1250").columns.levels[0] == ("x", "y", "żółw")


def test_transposing_swaps_the_names_and_the_ids(read):
    found = read("Gene\tE1\tE2\tE3\nlacZ\t1\t0\t0\nrecA\t1\t1\t0\n", transpose=True)
    assert_array_equal(found.values, [[1, 1], [0, 1], [0, 0]])
    assert found.columns.names == ("lacZ", "recA")
    assert found.table.cells[found.ids[0]].tally.texts == ["E1", "E2", "E3"]


def test_a_raster_gets_the_hint_to_transpose(read):
    raster = RANDOM.integers(0, 2, (4, 1500))
    text = pd.DataFrame(raster).to_csv(index=False, header=False)
    assert "--transpose" in read(text).notes[-1]
    assert_array_equal(read(text, transpose=True).values, raster.T)


def test_arff_is_matched_by_its_names(read):
    sky, wet = "@attribute 'the sky' {'deep blue', grey, red}\n", "@ATTRIBUTE wet numeric\n"
    found = read(f"% by us\n@relation r\n{sky}{wet}@data\n'deep blue', 0\ngrey,1\n%\n?,1\ngrey,0\n")
    assert (found.columns.names, found.columns.levels[0]) == (
        ("the sky", "wet"),
        ("deep blue", "grey", "red"),
    )
    later = read(f"@relation r\n{wet}{sky}@data\n0,grey\n1,?\n", found.columns)
    assert_array_equal(later.values, [[0, 1, 0, 0], [np.nan] * 3 + [1]])


def test_plink_gives_genotypes(read):
    rows = "FID IID PAT MAT SEX PHENOTYPE rs1_G rs2_T\nA a 0 0 2 -9 2 0\nA b 0 0 1 -9 NA 1\n"
    found = read(rows + "B c 0 0 1 -9 0 2\n")
    assert (found.columns.names, found.columns.levels) == (("rs1_G", "rs2_T"), ((0, 2), (0, 1, 2)))
    assert len(found.ids) == 6


def test_an_alignment_is_weighted_at_80_percent_identity(read):
    text = ">p one\nMKV\nLA\n>q\nMKVL-\n>r\nmkiL.\n>r\nMKVLA\n>s\nWYNTT\n"
    found = read(text)
    assert_allclose(found.training_weights(), [1 / 3, 1 / 4, 1 / 2, 1 / 3, 1])
    assert read(text, weights=False).training_weights() is None


def test_a_column_of_weights(read):
    found = read("a,n,b\n1,2.5,0\n0,300,1\n", weights="n")
    assert (found.columns.names, found.weights.tolist()) == (("a", "b"), [2.5, 300])
    with pytest.raises(ValueError, match=r"row 2 .*'n'.* is empty; a weight"):
        read("a,n,b\n1,2,0\n0,,1\n", weights="n").dataset()


def test_arff_may_have_comments_among_its_rows(read):
    found = read(ARFF + "1,u % checked\n  % 1,w\n0,v\n1,u\n")
    assert_array_equal(found.values, [[1, 0], [0, 1], [1, 0]])


def test_arff_may_use_both_kinds_of_quote(read):
    top = """@relation r\n@attribute pub {'the Oak', "Sam's, too", '6" Nail'}\n@data\n"""
    rows = ['"the Oak"', "'the Oak'", '"Sam\'s, too"', r"'Sam\'s, too'", r'"6\" Nail"']
    found = read(top + "\n".join(rows) + "\n")
    assert found.columns.levels == (("the Oak", "Sam's, too", '6" Nail'),)
    assert found.values.argmax(axis=1).tolist() == [0, 0, 1, 1, 2]


def test_an_alignment_s_first_sequence_may_have_an_unknown_letter(read):
    assert read(">a\nM?\n>b\nMK\n>c\nMR\n").gaps_by_row.tolist() == [1, 0, 0]


@pytest.mark.parametrize("tick", ["x", "1", "yes"])
def test_a_box_that_is_left_empty_for_no_is_noted(read, tick):
    assert "one value and gaps in column 1;" in read(column(*[tick, ""] * 4)).notes[-1]
    assert "one value" not in str(read(column(*[tick] * 8)).notes)


def test_a_nameless_column_of_gaps_is_left_out_with_a_note(read):
    assert read("NA,0,1\nNA,1,1\n").notes[0] == "left out what is empty: column 1"


@pytest.mark.parametrize("prefix", ["K", "10"])
def test_an_id_may_have_a_row_for_each_wave(read, prefix):
    waves = PETS.assign(owner=[f"{prefix}{row // 2}" for row in range(40)])
    found = read(waves.rename(columns={"owner": "owner_id"}).to_csv(index=False))
    assert (found.columns.ids, found.columns.levels) == (("owner_id",), LEVELS)


def test_a_measurement_is_no_id_whatever_its_name(read):
    found = read(PETS.assign(**{"mass index": np.linspace(18, 30, 40)}).to_csv(index=False))
    assert found.columns.kinds[-1] == "numbers"
