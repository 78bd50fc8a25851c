"""No cell or row is changed, lost or leaked on its way through a command."""

import csv
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from cli.made_up import BRIEF, QUICK, boats, cells, save
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from tempered_rbm import load_run
from tempered_rbm.spreadsheets import as_text


def in_turn(*texts, rows=120):
    return np.resize(np.array(texts, object), rows)


def advice_in(message, flag):
    return re.findall(rf"{flag} (?:'[^']*'|\S+)", message)


@pytest.mark.parametrize("flag", ["--drop-columns", "--ids", "--categorical"])
def test_impute_changes_only_the_gaps_of_modelled_columns(command, flag):
    table = boats(120).assign(
        dial=in_turn("+49", "+1", "1"), share=in_turn("5%", "12.50%"), paid=in_turn("1.50", "1e3")
    )
    table.loc[::5, "water"] = ""
    table = table.assign(remark=in_turn("NA", "?", " padded ", 'a "b", c'))
    save("t.csv", table)
    command(f"train t.csv -o r.h5 {BRIEF} {flag} dial,share,paid")
    command("impute r.h5 t.csv -o out.csv")
    before, after = np.array(cells("t.csv")), np.array(cells("out.csv"))
    assert ((before != after) == (before == "")).all()
    assert {*after[1::5, 1]} <= {"sea", "canal", "lake"}


AWKWARD = [
    "007",
    "7",
    "7.0",
    "1,2",
    "3.10",
    "+44",
    "10%",
    "NA",
    "?",
    " x ",
    "a,b",
    'say "hi"',
    "5'",
]
AWKWARD += ["two\nlines", "cr\r\nlf", "=1+1", "-", "#7", "# no", "é", "é", "1e5", "a\tb", "a;b", ""]
AWKWARD += ["True", "9" * 20, "Total", "Source: us", "'quoted'", "0,5", "\\", "|"]
CELL = st.sampled_from(AWKWARD) | st.text('a1 ,;"\n#.-', max_size=5)


@settings(max_examples=120, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(CELL, st.sampled_from(["yacht", "canoe", "", "raft"]), CELL), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_every_known_cell_and_every_row_comes_back(command, rows, delimiter, end, quoting):
    if not Path("r.h5").exists():
        save("t.csv", boats(40).assign(a="x", b="y")[["a", "boat", "b", "water"]])
        command(f"train t.csv -o r.h5 {BRIEF} --ids a,b")
    table = [["a", "boat", "b", "water"], *([*row, "sea"] for row in rows)]
    with Path("in.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter, lineterminator=end, quoting=quoting).writerows(table)
    command("impute r.h5 in.csv -o out.csv")
    filled = cells("out.csv")
    assert len(filled) == len(table)
    for before, after in zip(table, filled, strict=True):
        expected = [*map(as_text, before)]
        expected[1] = before[1] or after[1]
        assert after == expected and after[1]


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.lists(CELL, min_size=1, max_size=5), min_size=1, max_size=3))
def test_awkward_levels_come_back_from_their_own_training_file(command, levels):
    for result in "r.h5", "out.csv":
        Path(result).unlink(missing_ok=True)
    table = boats(30).assign(**{f"q{n}": in_turn(*each, rows=30) for n, each in enumerate(levels)})
    save("t.csv", table, quoting=csv.QUOTE_ALL)
    named = ",".join(table.columns[3:])
    command(f"train t.csv -o r.h5 {BRIEF} --categorical {named} --gaps ''")
    command("impute r.h5 t.csv -o out.csv")
    for before, after in zip(cells("t.csv"), cells("out.csv"), strict=True):
        assert all(
            new == as_text(old) for old, new in zip(before, after, strict=True) if old.strip()
        )


@pytest.mark.parametrize("codes", [("EU", "NA", "OC"), ("EMEA", "NA", "APAC")])
def test_na_among_codes_is_asked_about_and_both_answers_work(command, refusal, codes):
    table = boats(120).assign(zone=in_turn(*codes))
    table.loc[3, "boat"] = "?"
    save("t.csv", table)
    as_gap, as_level = advice_in(refusal(f"train t.csv -o r.h5 {BRIEF}"), "--gaps")
    assert command(f"train t.csv -o gap.h5 {BRIEF} {as_gap}")["gaps"] == 41
    assert command(f"train t.csv -o r.h5 {BRIEF} {as_level}")["gaps"] == 1
    command("impute r.h5 t.csv -o out.csv")
    assert [row[3] for row in cells("out.csv")[1:]] == [*table.zone]


def test_na_is_a_gap_among_words_genotypes_and_numbers(command):
    table = boats(120).assign(snp=in_turn("AA", "AG", "NA"), kids=in_turn(1, 2, 3, "NA"))
    save("t.csv", table.assign(sex=in_turn("MALE", "FEMALE", "NA")))
    assert command(f"train t.csv -o r.h5 {BRIEF}")["gaps"] == 40 + 30 + 40


@pytest.mark.parametrize("codes", ["-", "-,-99", "-99,-"])
def test_codes_of_one_s_own_replace_the_usual_ones(command, codes):
    save("t.csv", boats(120).assign(mark=in_turn("A", "-", "?"), kids=in_turn(1, 2, -99, "")))
    assert command(f"train t.csv -o r.h5 {BRIEF} --gaps {codes}")["gaps"] == 70 + 30 * (
        codes != "-"
    )
    assert load_run("r.h5").columns.levels[3] == ("?", "A")
    command("impute r.h5 t.csv -o out.csv")
    assert {row[3] for row in cells("out.csv")[1:]} == {"A", "?"}


@pytest.mark.parametrize("flag", ["", "--categorical code"])
@pytest.mark.parametrize(
    "texts", [("0071", "071", "71"), ("2.1", "2.10", "2.5"), ("1", "1,2", "2,4"), ("+7", "7")]
)
def test_different_spellings_are_different_levels(command, texts, flag):
    save("t.csv", boats(120).assign(code=in_turn(*texts)))
    command(f"train t.csv -o r.h5 {BRIEF} {flag}")
    assert sorted(load_run("r.h5").columns.levels[3]) == sorted(texts)
    assert command("evaluate r.h5 t.csv")["warnings"] == []


def test_a_mark_that_may_group_thousands_is_asked_about(command, refusal):
    Path("t.csv").write_text('a,b,n\n1,1,"2,500"\n0,0,400\n')
    point, comma = advice_in(refusal(f"train t.csv -o r.h5 {BRIEF} --weights n"), "--decimal")
    for flag, weight in (point, 2500), (comma, 2.5):
        command(f"train t.csv -o {weight}.h5 {BRIEF} --weights n {flag}")
        assert load_run(f"{weight}.h5")._data.means[0] == pytest.approx(
            weight / (weight + 400), 1e-4
        )


@pytest.mark.parametrize("marked", [[0], [59], range(0, 60, 4), range(60)])
def test_an_id_may_start_with_a_hash(command, marked):
    table = boats(60)
    table.insert(0, "sale", [f"{'#' * (row in marked)}{700 + row}" for row in range(60)])
    save("t.csv", table)
    assert command(f"train t.csv -o r.h5 {BRIEF}")["rows"] == 60
    assert load_run("r.h5").columns.ids == ("sale",)


def test_a_blank_line_is_a_row_of_a_single_column(command):
    Path("t.csv").write_text("boat\nyacht\n\nbarge\nyacht\nbarge\n\n")
    command(f"train t.csv -o r.h5 {BRIEF}")
    assert command("impute r.h5 t.csv -o out.csv")["gaps"] == 2
    assert len(cells("out.csv")) == 7


@pytest.mark.parametrize("odd", [",,", "?,?,?", "ark,,", "ark,moat,oar"])
@pytest.mark.parametrize("at", [1, 9, 21])
def test_each_output_has_a_row_for_each_row_whatever_it_holds(command, odd, at):
    save("t.csv", boats(200))
    command(f"train t.csv -o r.h5 {BRIEF}")
    lines = boats(20).to_csv(index=False).splitlines()
    Path("odd.csv").write_text("\n".join([*lines[:at], odd, *lines[at:]]) + "\n")
    command("transform r.h5 odd.csv -o features.csv")
    command("impute r.h5 odd.csv -o filled.csv")
    command("evaluate r.h5 odd.csv --per-row scores.csv")
    assert [len(cells(f"{name}.csv")) for name in ("features", "filled", "scores")] == [21, 22, 22]
    scores = pd.read_csv("scores.csv")
    assert [*np.flatnonzero(scores.gaps + scores.unseen)] == [at - 1]


def test_no_address_id_or_lone_text_reaches_the_run_or_its_samples(command):
    table = boats(120).assign(
        contact=in_turn("ann@example.org", "bo@example.org"),
        reach=in_turn("phone", "post", "cy@example.org"),
        skipper_id=in_turn(*(f"SK{n}" for n in range(13))),
        crewId=in_turn(*range(5550, 5563)),
        reason=in_turn("repair", "refuel", ""),
    )
    table.loc[[4, 9], "reason"] = "moored at 3 Example Quay", "hull cracked"
    save("t.csv", table)
    command(f"train t.csv -o r.h5 {BRIEF}")
    assert load_run("r.h5").columns.ids == ("contact", "reach", "skipper_id", "crewId")
    assert load_run("r.h5").columns.levels[-1] == ("refuel", "repair", "(other)")
    assert not re.search(rb"example|Example|SK1|5551|cracked", Path("r.h5").read_bytes())
    assert command("impute r.h5 t.csv -o out.csv")["warnings"] == []
    assert cells("out.csv")[5][-1] == "moored at 3 Example Quay"
    command(f"train t.csv -o asked.h5 {BRIEF} --categorical reason")
    assert "hull cracked" in load_run("asked.h5").columns.levels[-1]


def test_impute_never_writes_other_even_where_that_is_likeliest(command):
    reasons = [f"reason {row}" for row in range(40)] + ["repair", "refuel"] * 10 + [""] * 10
    save("t.csv", boats(70).assign(reason=reasons))
    command(f"train t.csv -o r.h5 {QUICK}")
    command("impute r.h5 t.csv -o out.csv")
    assert {row[3] for row in cells("out.csv")[61:]} <= {"repair", "refuel"}


def test_an_unseen_level_scores_below_every_level_that_was_seen(command):
    save("t.csv", boats(600).assign(flag=in_turn(0, 1, rows=600), sea="north"))
    command(f"train t.csv -o r.h5 {QUICK}")
    seen = [f"yacht,{water},sail,{bit},north" for water in ("sea", "canal", "lake") for bit in "01"]
    new = ["yacht,moat,sail,1,north", "yacht,sea,sail,2,north", "yacht,sea,sail,1,south"]
    lines = ["boat,water,drive,flag,sea", *seen, *new, "ark,moat,,1,north"]
    Path("new.csv").write_text("\n".join(lines))
    found = command("evaluate r.h5 new.csv --per-row scores.csv")
    assert "'moat'" in found["warnings"][0]
    scores = pd.read_csv("scores.csv")
    assert scores.unseen.tolist() == [0] * 6 + [1, 1, 1, 2] and scores.gaps.sum() == 1
    assert scores.log_likelihood[6:].max() < scores.log_likelihood[:6].min()
    page = command("report r.h5 new.csv -o page.html")
    assert page["log_likelihood"] == pytest.approx(found["log_likelihood"])
    assert "moat" not in Path("page.html").read_text()


def test_the_report_shows_rows_of_the_data_only_when_asked(command, monkeypatch):
    save("t.csv", boats(60))
    command(f"train t.csv -o r.h5 {BRIEF}")
    from tempered_rbm import plots

    drawn, examples = [], plots.examples
    monkeypatch.setattr(
        plots, "examples", lambda *a, **k: drawn.append(examples(*a, **k)) or drawn[-1]
    )
    command("report r.h5 t.csv -o page.html")
    command("report r.h5 t.csv -o page.html --examples")
    titles = [[axes.get_title("left") for axes in figure.axes] for figure in drawn]
    assert titles == [["Samples"], ["Samples", "Data"]]


def test_a_result_in_unicode_is_read_although_the_training_file_was_not(command, refusal):
    save("t.csv", boats(60).replace("sea", "θάλασσα"), encoding="cp1253")
    assert "--encoding" in refusal(f"train t.csv -o r.h5 {BRIEF}")
    command(f"train t.csv -o r.h5 {BRIEF} --encoding cp1253")
    command("impute r.h5 t.csv -o out.csv")
    scores = [command(f"evaluate r.h5 {name}.csv")["log_likelihood"] for name in ("t", "out")]
    assert scores[0] == scores[1]


@pytest.mark.parametrize(
    ("between", "weight"), [(",", ""), ("\t", ""), (", ", ", {3}"), (" ", " {3}")]
)
def test_arff_has_the_levels_that_it_declares(command, between, weight):
    head = "@relation r\n@attribute zone {NA,'far east',EU}\n@attribute v {2.1,2.10}\n"
    head += "@attribute dose {0.2,0.4,0.8}\n@data\n"
    rows = [["NA", "2.1", "0.2"], ["'far east'", "2.10", "?"]]
    Path("t.arff").write_text(f"{head}{between.join(rows[0])}{weight}\n{between.join(rows[1])}\n")
    assert command(f"train t.arff -o r.h5 {BRIEF}")["gaps"] == 1
    run = load_run("r.h5")
    assert run.columns.levels == (("NA", "far east", "EU"), ("2.1", "2.10"), ("0.2", "0.4", "0.8"))
    assert run._data.means[0] == pytest.approx(0.75 if weight else 0.5)


@pytest.mark.parametrize("by_pandas", [True, False])
def test_parquet_keeps_its_large_ids_and_its_strings(command, by_pandas):
    ids = pd.array([2**61 + row for row in range(29)] + [None], "Int64")
    table = boats(30).assign(hull_id=ids, zone=in_turn("NA", "007", "7", rows=30))
    stored = pa.Table.from_pandas(table)
    parquet.write_table(stored if by_pandas else stored.replace_schema_metadata(), "t.parquet")
    assert command(f"train t.parquet -o r.h5 {BRIEF}")["gaps"] == 0
    command("impute r.h5 t.parquet -o out.csv")
    assert cells("out.csv") == [*csv.reader(table.to_csv(index=False).splitlines())]


@pytest.mark.parametrize("index", [pd.RangeIndex(50, 80), pd.RangeIndex(30, name="trip")])
def test_parquet_keeps_an_index_that_is_a_range(command, index):
    boats(30).set_axis(index).to_parquet("t.parquet")
    command(f"train t.parquet -o r.h5 {BRIEF}")
    command("impute r.h5 t.parquet -o out.csv")
    assert [row[0] for row in cells("out.csv")] == [index.name or "", *map(str, index)]


def test_a_column_of_lists_is_named_and_can_be_left_out(command, refusal):
    boats(30).assign(flags=[["a"], ["a", "b"]] * 15).to_parquet("t.parquet")
    message = refusal(f"train t.parquet -o r.h5 {BRIEF}")
    assert "'flags'" in message
    command(f"train t.parquet -o r.h5 {BRIEF} {advice_in(message, '--drop-columns')[0]}")
    assert command("impute r.h5 t.parquet -o out.csv")["rows"] == 30


@pytest.mark.parametrize("form", ["-{},5", "-{}%", "-{} °C", "-${}"])
def test_negative_numbers_with_units_are_not_taken_for_formulas(command, form):
    drops = [form.format(10 + row * 7 % 80) for row in range(120)]
    save("t.csv", boats(120).assign(drop=["", *drops[1:]]), sep=";")
    command(f"train t.csv -o r.h5 {BRIEF}")
    command("impute r.h5 t.csv -o out.csv")
    filled, *kept = (row[-1] for row in cells("out.csv")[1:])
    assert kept == drops[1:]
    assert re.sub(r"[\d,]+", "0", filled) == re.sub(r"[\d,]+", "0", drops[0])
