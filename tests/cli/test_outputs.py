"""No output costs the user a data file, a file's privacy, or the name of a folder."""

import csv
import os
import shutil
import stat
from pathlib import Path

import h5py
import numpy as np
import pytest
from library.support import FIXTURES, binary_rows

from tempered_rbm import train
from tempered_rbm.atomic import replacing
from tempered_rbm.cli import main

QUICK = "--sampler pcd --hidden 2 --updates 20 --no-check"
WRITERS = ["sample {} -n 5 --burn-in 5", "transform {} other.csv", "impute {} other.csv"]


def succeed(line):
    assert main(line.split()) == 0


def save(name, rows, header="a,b,c,d"):
    np.savetxt(name, rows, "%d", ",", header=header, comments="")


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(["t.csv", "v.csv", "other.csv"]):
        save(name, binary_rows(20, 4, seed))
    succeed(f"train t.csv --validation v.csv -o r.h5 {QUICK}")


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("name", ["t.csv", "v.csv"])
@pytest.mark.parametrize("fate", ["kept", "edited", "moved and edited", "renamed", "linked"])
def test_a_data_file_of_the_run_or_of_its_ancestors_is_never_replaced(writer, name, fate, refusal):
    save("later.csv", binary_rows(20, 4, 7))
    succeed("train later.csv --init r.h5 -o second.h5 --updates 5 --no-check")
    succeed("train later.csv --init second.h5 -o third.h5 --updates 5 --no-check")
    path = Path(name)
    if "edited" in fate:
        save(path, binary_rows(21, 4, 9))
    if "moved" in fate:
        Path("elsewhere").mkdir()
        path = path.rename(f"elsewhere/{name}")
    if fate == "renamed":
        path = path.rename("renamed.csv")
    if fate == "linked":
        (path := Path("link.csv")).symlink_to(name)
    before = path.read_bytes()
    for run in "r.h5", "third.h5":
        assert "data" in refusal(f"{writer.format(run)} -o {path}")
    assert path.read_bytes() == before and not list(Path().rglob("*.partial"))


def test_runs_of_earlier_versions_protect_what_they_knew_of(refusal):
    np.save("data.npy", binary_rows(5, 3))  # the name that the command line noted, with other rows
    np.save("rows.npy", binary_rows(12, 6))  # the rows of a run that was made from Python
    for run, name in ("format-1-bare-command.h5", "data.npy"), ("format-1.h5", "rows.npy"):
        shutil.copy(FIXTURES / run, "old.h5")
        np.save("later.npy", 1 - np.load(name))
        succeed(f"train later.npy --init old.h5 -o new-{run} --updates 5 --no-check")
        for each in "old.h5", f"new-{run}":
            assert "training data" in refusal(f"transform {each} later.npy -o {name}")


@pytest.mark.parametrize("writer", [*WRITERS, "impute {} t.csv"])
@pytest.mark.parametrize("output", ["out.csv", "results/t.csv"])
def test_a_command_can_be_repeated_over_its_own_output(writer, output):
    Path("results").mkdir()
    for _ in range(2):
        succeed(f"{writer.format('r.h5')} -o {output}")


def test_one_result_replaces_another():
    succeed("sample r.h5 -n 5 -o out.csv")
    succeed("sample r.h5 -n 7 -o out.csv")
    assert len(Path("out.csv").read_text().splitlines()) == 1 + 7


@pytest.mark.parametrize("writer", WRITERS)
def test_a_replaced_file_keeps_its_permissions_and_a_read_only_one_is_refused(writer, refusal):
    path, line = Path("out.csv"), f"{writer.format('r.h5')} -o out.csv"
    for kept in 0o600, 0o664:
        path.write_text("earlier")
        path.chmod(kept)
        succeed(line)
        assert mode(path) == kept and path.read_text() != "earlier"
    path.write_text("earlier")
    path.chmod(0o444)
    assert "read-only" in refusal(line)
    assert (mode(path), path.read_text()) == (0o444, "earlier")


def test_checkpoints_do_so_too():
    options = {"data": binary_rows(5, 4), "sampler": "pcd", "hidden": 2, "path": "own.h5"}
    train(**options, stop_after=5)
    os.chmod("own.h5", 0o640)
    train(**options, stop_after=10)
    assert mode("own.h5") == 0o640
    os.chmod("own.h5", 0o440)
    with pytest.raises(PermissionError, match="read-only"):
        train(**options)


def test_the_new_contents_are_never_open_to_more_people_and_have_their_own_time():
    Path("out").write_text("earlier")
    os.chmod("out", 0o600)
    os.utime("out", (0, 0))
    with replacing("out") as partial:
        partial.write_text("private")
        assert mode(partial) == 0o600
    assert os.stat("out").st_mtime > 0


@pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="only root can give files away")
def test_a_replaced_file_keeps_its_owner_and_group():
    Path("out").write_text("earlier")
    os.chown("out", 1234, 5678)
    with replacing("out") as partial:
        partial.write_text("later")
    assert (os.stat("out").st_uid, os.stat("out").st_gid) == (1234, 5678)


def test_a_run_file_and_a_report_name_no_folder(tmp_path):
    secret = tmp_path / "patient-records"
    secret.mkdir()
    data = shutil.copy("t.csv", secret)
    succeed(f"train {data} --validation {data} --init r.h5 -o {secret}/r.h5 {QUICK}")
    assert secret.name.encode() not in (secret / "r.h5").read_bytes()
    with h5py.File(secret / "r.h5") as file:
        assert "t.csv" in file.attrs["metadata"]
    train(binary_rows(5, 4), "pcd", hidden=2, path=secret / "unfinished.h5", stop_after=5)
    succeed(f"report {secret}/unfinished.h5 {data} -o report.html")
    page = Path("report.html").read_text()
    assert "not finished" in page and secret.name not in page


def test_names_that_look_like_formulas_are_written_as_text_and_matched_again():
    save("odd.csv", binary_rows(20, 4), '=1+1,@home,-a,"b,c"')
    succeed(f"train odd.csv -o odd.h5 {QUICK}")
    succeed("impute odd.h5 odd.csv -o filled.csv")
    with open("filled.csv") as file:
        assert next(csv.reader(file)) == ["'=1+1", "'@home", "'-a", "b,c"]
    succeed("impute odd.h5 filled.csv -o again.csv")
    assert Path("again.csv").read_text() == Path("filled.csv").read_text()
