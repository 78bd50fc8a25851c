"""Checkpoints: an interrupted run ends as an unbroken one, and nothing else is ever overwritten."""

import errno
import os
import signal

import numpy as np
import pytest
from library.cases import CASES, assert_same_run
from library.support import binary_rows, python

from tempered_rbm import CD, PCD, PT, PTEE, load_run, train
from tempered_rbm.atomic import sole_writer

SMALL = {"data": binary_rows(9, 6), "sampler": PTEE(4, 3), "hidden": 3, "updates": 40}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.h5"


@pytest.mark.parametrize("name", CASES)
def test_a_resumed_run_is_the_unbroken_one(name, path):
    arguments = CASES[name] | {"snapshots": 3}
    # Odd and even sweeps; on, and between, the updates at which the ladder adapts.
    for stop in (41, 80) if name.endswith("tables") else (0, 333, 500):
        stopped = train(**arguments, path=path, stop_after=stop)
        assert (stopped.updates, stopped.finished) == (stop, False)
    assert_same_run(train(**arguments, path=path, threads=2), train(**arguments))


def test_a_finished_run_is_returned_and_not_written_again(path):
    first = train(**SMALL, path=path, metadata={"note": "é"})
    before = path.stat()
    again = train(**SMALL, path=path, stop_after=5)
    assert_same_run(first, again)
    assert (again.finished, again.seconds, again.metadata) == (True, first.seconds, {"note": "é"})
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def one_bit_flipped(data):
    flipped = data.copy()
    flipped[-1, -1] ^= 1
    return flipped


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"hidden": 4}, "hidden=3, not 4"),
        ({"updates": 41}, "updates=40, not 41"),
        ({"batch_size": 2}, "batch_size"),
        ({"learning_rate": 0.02}, "learning_rate"),
        ({"final_learning_rate": 0.01}, "final_learning_rate"),
        ({"seed": 1}, "seed"),
        ({"weight_scale": 0.1}, "weight_scale"),
        ({"centred": True}, "centred"),
        ({"snapshots": 2}, "snapshots"),
        ({"sampler": PT(4)}, "sampler='ptee', not 'pt'"),
        ({"sampler": PCD(1)}, "sampler"),
        ({"sampler": PTEE(5, 3)}, "chains"),
        ({"sampler": PTEE(4, 2)}, "rings"),
        ({"sampler": PTEE(4, 3, ladder=[1, 0.5, 0.1, 0])}, "ladder"),
        ({"sampler": PTEE(4, 3, pairing="all_pairs")}, "pairing"),
        ({"sampler": PTEE(4, 3, levels=[0, 1])}, "levels"),
        ({"sampler": PTEE(4, 3, weighted=True)}, "weighted"),
        ({"data": one_bit_flipped(SMALL["data"])}, "other data"),
        ({"data": SMALL["data"][::-1]}, "other data"),
        ({"data": SMALL["data"].reshape(6, 9)}, "other data"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_checkpoint_of_another_run_is_refused_and_kept(change, named, path):
    train(**SMALL, path=path, stop_after=20)
    before = path.read_bytes()
    with pytest.raises(ValueError, match=named):
        train(**SMALL | change, path=path)
    assert path.read_bytes() == before


def test_cd_does_not_resume_pcd(path):
    train(**SMALL | {"sampler": PCD(1)}, path=path, stop_after=1)
    with pytest.raises(ValueError, match="sampler='pcd', not 'cd'"):
        train(**SMALL | {"sampler": CD(1)}, path=path)


@pytest.mark.parametrize("content", [b"", b"my notes\n"])
def test_a_foreign_file_is_refused_and_kept(content, path):
    path.write_bytes(content)
    with pytest.raises(ValueError, match="not a run file"):
        train(**SMALL, path=path)
    assert path.read_bytes() == content


def test_a_second_writer_is_refused_but_a_reader_is_not(path):
    train(**SMALL, path=path, stop_after=20)
    with sole_writer(path):
        with pytest.raises(OSError, match="locked"):
            train(**SMALL, path=path)
        assert load_run(path).updates == 20
    assert train(**SMALL, path=path).finished


def test_an_unwritable_path_fails_before_any_training(path):
    path.write_text("a file, not a folder")
    with pytest.raises(OSError, match="cannot write"):
        train(**SMALL | {"updates": 10**12}, path=path / "run.h5")


def test_a_full_disk_leaves_the_last_checkpoint(path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    train(**SMALL, path=path, stop_after=20)
    files = {file: file.read_bytes() for file in path.parent.iterdir()}
    with monkeypatch.context() as patch, pytest.raises(OSError, match=r"run\.h5: No space"):
        patch.setattr(os, "fsync", full)
        train(**SMALL, path=path)
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == files
    assert_same_run(train(**SMALL, path=path), train(**SMALL))


def test_a_run_that_diverges_says_so_and_keeps_its_last_checkpoint(path):
    with pytest.raises(FloatingPointError, match=r"diverged.*lower the learning rate"):
        train(**SMALL, learning_rate=1e6, path=path)
    assert np.abs(load_run(path).model.weights).max() < 1


@pytest.mark.parametrize("sampler", [CD(1), PTEE(4, 3, weighted=True)], ids=["cd", "ptee"])
@pytest.mark.parametrize("rate", [1e6, 1e38])
def test_divergence_as_far_as_infinity_is_an_error(sampler, rate):
    with pytest.raises(FloatingPointError, match="diverged"):
        train(**SMALL | {"sampler": sampler}, learning_rate=rate, centred=True, snapshots=0)


def test_saturated_weights_get_a_warning():
    with pytest.warns(RuntimeWarning, match="probably diverged"):
        train(**SMALL, learning_rate=500)


# The signal comes at a known update, not after a time: as the third stretch of training starts.
_SIGNALLED = """
import os, signal, sys
from library.cases import CASES
from tempered_rbm import train
from tempered_rbm.engine.loop import Loop

def learn(loop, *arguments, learn=Loop.learn):
    if loop.updates == 140:
        os.kill(os.getpid(), int(sys.argv[2]))
    learn(loop, *arguments)

Loop.learn = learn
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits SIG_IGN
try:
    train(**CASES["ptee/rows"], path=sys.argv[1], checkpoint_seconds=float(sys.argv[3]))
except KeyboardInterrupt:
    sys.exit(130)
"""


@pytest.mark.skipif(os.name != "posix", reason="POSIX signals")
@pytest.mark.parametrize(
    ("name", "seconds", "status", "saved"),
    [("SIGINT", 1e9, 130, 210), ("SIGTERM", 1e9, -15, 210), ("SIGKILL", 0, -9, 140)],
)
def test_a_signalled_run_resumes_to_the_same_bits(name, seconds, status, saved, path):
    process = python("-c", _SIGNALLED, path, int(getattr(signal, name)), seconds)
    process.communicate()
    assert (process.returncode, load_run(path).updates) == (status, saved)
    assert_same_run(train(**CASES["ptee/rows"], path=path), train(**CASES["ptee/rows"]))


def test_training_puts_the_signal_handlers_back(path):
    before = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    train(**SMALL, path=path)
    assert [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)] == before
