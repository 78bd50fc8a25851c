"""Mocks of a file system without locks, and of Windows, which cannot replace an open file."""

import errno
import fcntl
import os
import time
from pathlib import Path

import numpy as np
import pytest

from tempered_rbm import load_run, train
from tempered_rbm.atomic import replacing, sole_writer

DATA = np.random.default_rng(0).integers(0, 2, (50, 16), dtype=np.uint8)


def run(**options):
    return train(DATA, "pcd", hidden=8, updates=40, snapshots=4, check=False, **options)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fail_flock(monkeypatch, number):
    def flock(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(fcntl, "flock", flock)


@pytest.mark.parametrize("number", [errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP])
@pytest.mark.parametrize("left_behind", ["", "4242\nanother-node\n"], ids=["empty", "marker"])
def test_without_locks_a_killed_run_resumes_with_a_warning(monkeypatch, number, left_behind):
    run(path="run.h5", stop_after=10)
    Path(".run.h5.lock").write_text(left_behind)
    fail_flock(monkeypatch, number)
    with pytest.warns(UserWarning, match="run.h5 has no locks") as caught:
        run(path="run.h5")
    assert [warning.filename for warning in caught] == [__file__]
    assert load_run("run.h5").digest == run().digest


@pytest.mark.filterwarnings("ignore:.* has no locks")
def test_without_locks_two_writers_never_mix_their_bytes(monkeypatch):
    fail_flock(monkeypatch, errno.ENOSYS)
    with sole_writer("out"), replacing("out", locked=True) as slow, slow.open("w", 1) as stream:
        stream.write("the slow\n")
        with sole_writer("out"), replacing("out", locked=True) as quick:
            quick.write_text("the quick writer\n")
        stream.write("writer\n")
        assert Path("out").read_text() == "the quick writer\n"
    assert Path("out").read_text() == "the slow\nwriter\n"


def test_a_lock_that_fails_for_another_reason_is_an_error(monkeypatch):
    fail_flock(monkeypatch, errno.EIO)
    with pytest.raises(OSError, match=r"cannot write run\.h5: Input/output error"):
        run(path="run.h5")


@pytest.fixture
def reader(monkeypatch):
    """Call it to have the file open for so many seconds of the writer's sleep."""
    replace, state = os.replace, {"seconds": 0, "winerror": None}

    def replace_unless_open(source, target):
        if state["seconds"] > 0 and Path(target).parent == Path.cwd():
            error = PermissionError(errno.EACCES, "Access is denied", str(source))
            error.winerror = state["winerror"]
            raise error
        replace(source, target)

    monkeypatch.setattr(os, "replace", replace_unless_open)
    monkeypatch.setattr(time, "sleep", lambda pause: state.update(seconds=state["seconds"] - pause))
    return lambda seconds, winerror=5: state.update(seconds=seconds, winerror=winerror)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("winerror", [5, 32])
def test_on_windows_a_checkpoint_waits_for_a_reader(reader, winerror):
    run(path="run.h5", stop_after=10)
    reader(3, winerror)
    run(path="run.h5")
    assert load_run("run.h5").digest == run().digest
    assert not list(Path().glob(".*partial"))


def test_on_windows_training_goes_on_while_a_notebook_holds_the_file(reader):
    run(path="run.h5", stop_after=10)
    reader(5)  # for longer than one checkpoint waits
    with pytest.warns(UserWarning, match="has it open.* Training goes on"):
        run(path="run.h5", checkpoint_seconds=0)
    assert load_run("run.h5").digest == run().digest
    assert not list(Path().glob(".*partial"))


def test_on_windows_a_file_held_to_the_end_loses_no_training(reader):
    run(path="run.h5", stop_after=10)
    reader(np.inf)
    with pytest.raises(PermissionError, match=r"has it open.* are in .*\.run\.h5\.partial"):
        run(path="run.h5")
    assert load_run("run.h5").updates == 10
    assert load_run(".run.h5.partial").digest == run().digest


def test_a_refusal_that_is_not_of_windows_is_final(reader):
    reader(0.001, winerror=None)
    with pytest.raises(PermissionError, match=r"cannot write run\.h5: Access is denied"):
        run(path="run.h5")
    assert not list(Path().glob(".*partial"))
