"""Columns of numbers, a column to predict, survey exports and alignments."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from cli.made_up import BRIEF, QUICK, boats, cells, fish, save

from tempered_rbm import load_run

RANDOM = np.random.default_rng(0)
FISH = fish(600)
LONG = "--sampler pcd --steps 3 --hidden 12 --updates 6000 --learning-rate 0.2 --no-check"


def kinds():
    columns = load_run("r.h5").columns
    return dict(zip(columns.labels, columns.kinds, strict=True))


def test_the_user_sees_numbers_and_never_bins(command):
    save("t.csv", FISH)
    notes = " ".join(command(f"train t.csv -o r.h5 {LONG}")["notes"])
    assert "column 5 for dates" in notes and "that of its bins" in notes
    assert "that of its bins" in " ".join(command("evaluate r.h5 t.csv")["notes"])

    command("sample r.h5 -o drawn.csv -n 2000 --burn-in 100")
    assert all(
        re.fullmatch(r"\d+\.\d,\d+,\d+\.\d\d", ",".join(r[1:])) for r in cells("drawn.csv")[1:]
    )
    drawn, shares = pd.read_csv("drawn.csv"), np.linspace(0.05, 0.95, 10)
    assert np.abs(drawn.length.quantile(shares) - FISH.length.quantile(shares)).max() < 1.5
    assert (drawn.fee == 0).mean() == pytest.approx((FISH.fee == 0).mean(), abs=0.06)
    assert drawn.length.corr(drawn.grams, "spearman") > 0.75 and drawn.grams.nunique() > 500

    command("sample r.h5 -o given.csv --burn-in 100 --given length=250.25")
    drawn = pd.read_csv("given.csv")
    assert {*drawn.length} == {250.25} and drawn.grams.median() > FISH.grams.quantile(0.75)

    test = fish(200, seed=1)
    save("gaps.csv", test.assign(length=np.nan))
    command("impute r.h5 gaps.csv -o filled.csv --probabilities")
    assert (pd.read_csv("filled.csv").length - test.length).std() < 0.5 * test.length.std()


@pytest.mark.parametrize(
    ("texts", "kind"),
    [
        (range(1990, 2002), "categories"),
        (range(1990, 2003), "numbers"),
        ([f"{n:03}" for n in range(20)], "categories"),
        ([0.5, 1.5, 4], "numbers"),
        ([f"${1000 + 77.5 * n:,.2f}" for n in range(20)], "numbers"),
        ([f"{n}%" for n in range(20)], "numbers"),
        ([f"{n},5 kg" for n in range(20)], "numbers"),
        ([f"2024-03-{n + 1:02}" for n in range(20)], None),
        ([f"{n + 1}/3/2024 9:05" for n in range(20)], None),
    ],
)
def test_what_numbers_are_taken_for(command, texts, kind):
    table = boats(120).assign(x=RANDOM.permutation(np.resize(np.array(texts, object), 120)))
    save("t.csv", table)
    command(f"train t.csv -o r.h5 {BRIEF}")
    assert kinds().get("x") == kind
    if isinstance(texts[-1], str) and kind:
        table.loc[0, "x"] = ""
        save("gaps.csv", table)
        command("impute r.h5 gaps.csv -o out.csv")
        shapes = [re.sub(r"\d[\d,]*", "9", text) for text in (cells("out.csv")[1][3], texts[-1])]
        assert shapes[0] == shapes[1]


@pytest.mark.parametrize("name", ["zip", "ZipCode", "product code"])
def test_codes_are_never_averaged_unless_asked(command, name):
    save(
        "t.csv", boats(120).assign(**{name: RANDOM.permutation(np.arange(120) % 20 * 37 + 10_000)})
    )
    command(f"train t.csv -o r.h5 {BRIEF}")
    assert kinds()[name] == "categories"
    Path("r.h5").unlink()
    command(f"train t.csv -o r.h5 {BRIEF} --numeric 4")
    assert kinds()[name] == "numbers"


def test_fractions_are_probabilities_only_where_nearly_all_columns_are(command):
    level = RANDOM.normal(0.5, 0.08, (200, 1))
    fractions = pd.DataFrame(level + RANDOM.normal(0, 0.02, (200, 12))).add_prefix("f").round(4)
    save("few.csv", fractions.iloc[:, :2].assign(boat=boats(200).boat))
    command(f"train few.csv -o r.h5 {BRIEF}")
    assert [*kinds().values()] == ["numbers", "numbers", "categories"]
    save("many.csv", fractions.assign(boat=boats(200).boat))
    advice = " ".join(command(f"train many.csv -o many.h5 {BRIEF}")["advice"])
    assert load_run("many.h5").columns.kinds[0] == "probabilities" and "--numeric 1-12" in advice
    assert "--numeric" not in str(
        command(f"train many.csv -o told.h5 {BRIEF} --numeric 1-12")["advice"]
    )
    assert load_run("told.h5").columns.kinds[0] == "numbers"


def test_only_images_ask_for_binarize(command, refusal):
    grey = RANDOM.integers(256, size=(50, 64))
    save("image.csv", pd.DataFrame(grey).add_prefix("pixel"))
    message = refusal(f"train image.csv -o r.h5 {BRIEF}")
    assert "--binarize" in message and "--numeric all" in message
    command(f"train image.csv -o all.h5 {BRIEF} --numeric all")
    save("t.csv", pd.DataFrame(grey[:, :10] * np.arange(1, 11) // 10, columns=[*"abcdefghij"]))
    command(f"train t.csv -o r.h5 {BRIEF}")
    assert {*kinds().values()} == {"numbers"}


def test_dosages_are_numbers(command):
    dosages = RANDOM.uniform(0, [2, 0.9], (80, 2)).round(3)
    rows = (f"f{n} p{n} 0 0 2 -9 {a} {b} {n % 3}\n" for n, (a, b) in enumerate(dosages))
    Path("t.raw").write_text("FID IID PAT MAT SEX PHENOTYPE a_T b_G c_C\n" + "".join(rows))
    command(f"train t.raw -o r.h5 {BRIEF}")
    assert kinds() == {"a_T": "numbers", "b_G": "numbers", "c_C": "categories"}


def test_a_stray_word_among_measurements_is_named_with_advice_that_works(command, refusal):
    table = FISH[:150].astype({"length": object})
    table.loc[[7, 90], "length"] = "not taken"
    save("t.csv", table)
    message = refusal(f"train t.csv -o r.h5 {BRIEF}")
    assert "row 8 (line 9), column 2 ('length') is 'not taken'" in message
    assert "--gaps 'not taken'" in message
    assert command(f"train t.csv -o r.h5 {BRIEF} --gaps 'not taken'")["gaps"] == 2


def test_impute_predicts_a_column_that_the_file_lacks(command, refusal):
    save("t.csv", boats(400))
    command(f"train t.csv -o r.h5 {QUICK}")
    Path("new.csv").write_text("drive,boat\nsail,yacht\nmotor,barge\n")
    command("impute r.h5 new.csv -o out.csv")
    assert [row[2] for row in cells("out.csv")] == ["water", "sea", "canal"]
    command("impute r.h5 new.csv -o out.csv --probabilities")
    assert pd.read_csv("out.csv")["water=sea"][0] > 0.7
    assert "it lacks 'water'" in refusal("evaluate r.h5 new.csv")
    Path("new.csv").write_text("drive,boat,watter\nsail,yacht,lake\n")
    message = refusal("impute r.h5 new.csv -o out.csv")
    assert "'watter'" in message and "--drop-columns 3" in message
    command("impute r.h5 new.csv -o out.csv --drop-columns 3")
    assert cells("out.csv")[1] == ["sail", "yacht", "lake", "sea"]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("no,Gear?,,\n,Rod,Net,Trap", ["Gear? Rod", "Gear? Net", "Gear? Trap"]),
        ("no,Gear?,Gear?,Gear?\n,Rod,Net,Trap", ["Gear? Rod", "Gear? Net", "Gear? Trap"]),
        ("no,Gear?,,Bait?\n,Rod,Net,Trap", ["Gear? Rod", "Gear? Net", "Bait? Trap"]),
        ("no,Rod,Net,Trap", ["Rod", "Net", "Trap"]),
    ],
)
@pytest.mark.parametrize("has_ids", [True, False])
def test_ticked_boxes_under_one_or_two_lines_of_header(command, header, names, has_ids):
    ticks = RANDOM.random((60, 3)) < 0.5
    lines = [
        f"P{n},{','.join(np.where(row, ['Rod', 'Net', 'Trap'], ''))}" for n, row in enumerate(ticks)
    ]
    lines = [line if has_ids else line.partition(",")[2] for line in [*header.split("\n"), *lines]]
    Path("t.csv").write_text("\n".join(lines) + "\n")
    found = command(f"train t.csv -o r.h5 {BRIEF}")
    assert (found["rows"], found["gaps"], kinds()) == (60, 0, dict.fromkeys(names, "ticks"))
    assert load_run("r.h5")._data.means == pytest.approx(ticks.mean(axis=0))
    command("impute r.h5 t.csv -o out.csv")
    assert Path("out.csv").read_text() == Path("t.csv").read_text()
    command(f"sample r.h5 -o drawn.csv --burn-in 5 --given '{names[0]}=Rod'")
    assert [{*column} for column in zip(*cells("drawn.csv")[1:], strict=True)][:2] == [
        {"Rod"},
        {"", "Net"},
    ]


def test_columns_of_annotation_are_not_taken_for_examples(command):
    genes = pd.DataFrame(RANDOM.integers(2, size=(40, 12))).add_prefix("strain")
    about = {
        "gene": [f"g{n}" for n in range(40)],
        "role": ["pump", "kinase"] * 20,
        "at": range(70, 4070, 100),
    }
    save("t.csv", pd.concat([pd.DataFrame(about), genes], axis=1))
    assert command(f"train t.csv -o r.h5 {BRIEF} --transpose")["rows"] == 12
    assert {*kinds().values()} == {"bits"}
    command("impute r.h5 t.csv -o out.csv")
    assert Path("out.csv").read_text() == Path("t.csv").read_text()


def fasta(name, sequences):
    Path(name).write_text("".join(f">s{n} a b\n{each}\n" for n, each in enumerate(sequences)))


@pytest.mark.parametrize(
    "sequences",
    [
        ["MKwyLXE", "MK..L-E", "MRa.IDE"],
        ["MKwyLXE", "MKL-E", "MRaIDE"],
        ["mklxe", "mkl.e", "mride"],
        ["MKLXE", "MKL.E", "MRIDE"],
    ],
    ids=["A2M", "A3M", "lower case", "dots"],
)
def test_an_alignment_has_its_positions_and_comes_back_with_its_insertions(command, sequences):
    fasta("t.fasta", sequences)
    found = command(f"train t.fasta -o r.h5 {BRIEF}")
    assert (found["visible"], found["gaps"]) == (5 * 21, 1)
    command("impute r.h5 t.fasta -o out.fasta")
    letter = "[ac-wy]" if sequences[0].islower() else "[AC-WY]"
    expected = re.sub("[xX]", letter, re.escape(Path("t.fasta").read_text()))
    assert re.fullmatch(expected, Path("out.fasta").read_text())


@pytest.mark.parametrize(
    ("sequences", "alphabet"), [(["ACNT", "AGGT"], "-ACGT"), (["ACNU", "AGGU"], "-ACGU")]
)
def test_nucleotides_have_their_alphabet_and_count_from_the_first(command, sequences, alphabet):
    fasta("t.fasta", sequences)
    assert command(f"train t.fasta -o r.h5 {BRIEF} --drop-columns 2")["gaps"] == 1
    columns = load_run("r.h5").columns
    assert (columns.names, columns.levels) == (("1", "3", "4"), (tuple(alphabet),) * 3)


def test_a_residue_that_a_position_never_shows_is_unlikely(command):
    family = np.where(RANDOM.random((200, 6)) < 0.3, RANDOM.choice([*"AGS"], (200, 6)), [*"MKLDEF"])
    fasta("t.fasta", map("".join, family))
    command(f"train t.fasta -o r.h5 {QUICK}")
    fasta(
        "mutants.fasta", ["MKLDEF", *("MKLDEF"[:at] + "W" + "MKLDEF"[at + 1 :] for at in range(6))]
    )
    assert command("evaluate r.h5 mutants.fasta --per-row scores.csv")["warnings"] == []
    scores = pd.read_csv("scores.csv").log_likelihood
    assert scores[1:].max() < scores[0] - 2
