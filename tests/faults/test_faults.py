"""Real processes meet real faults; no checkpoint is lost, and a resumed run has the same bits.

Most runs here are too long to finish, so that no test depends on the machine's speed.
"""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

import tempered_rbm
from tempered_rbm import load_run, train
from tempered_rbm.cli import main

DATA = np.random.default_rng(0).integers(0, 2, (50, 16), dtype=np.uint8)
ENDLESS = 10**12
PATIENCE = 300  # seconds; reached only if something hangs


def library_run(updates=ENDLESS, sampler="auto", **options):
    settings = {"hidden": 8, "batch_size": 4, "learning_rate": 0.01}
    return train(DATA, sampler, updates=updates, **settings, **options)


def train_words(updates=ENDLESS, checkpoint_seconds=0.001, output="run.h5"):
    return (
        f"train data.npy -o {output} --hidden 8 --batch-size 4 --learning-rate 0.01 "
        f"--updates {updates} --checkpoint-seconds {checkpoint_seconds}"
    ).split()


def updates_saved():
    return load_run("run.h5").updates if Path("run.h5").exists() else -1


def wait_until(condition, process, pause=0.005):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(pause)


def ended(process):
    """The exit status and the one line on stderr."""
    error = process.communicate(timeout=PATIENCE)[1]
    assert error.count("\n") == 1, error
    return process.returncode, error


def assert_resumes_as_if_unbroken():
    goal = updates_saved() + 200
    resumed, unbroken = library_run(path="run.h5", stop_after=goal), library_run(stop_after=goal)
    assert resumed.digest == unbroken.digest
    np.testing.assert_array_equal(resumed.swaps_accepted, unbroken.swaps_accepted)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("data.npy", DATA)
    library_run(1)  # fills the compiler's cache for the processes


@pytest.fixture
def start():
    processes = []

    def start(words, wrapper=(), limit=None, env=None):
        def prepare():
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background shell job ignores it
            if limit:
                resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

        line = [*wrapper, sys.executable, "-m", "tempered_rbm", *words]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        processes.append(subprocess.Popen(line, preexec_fn=prepare, env=env, **pipes))
        return processes[-1]

    yield start
    for process in processes:
        with process:
            process.kill()


def test_kills_at_random_moments_lose_no_checkpoint(start):
    moments = random.Random(0)
    for _ in range(4):
        before = max(0, updates_saved())
        process = start(train_words())
        wait_until(lambda before=before: updates_saved() > before, process)
        time.sleep(moments.uniform(0, 0.1))
        seen = updates_saved()
        process.kill()
        assert process.wait() == -signal.SIGKILL
        assert updates_saved() >= seen
    assert_resumes_as_if_unbroken()


KILLED_IN_MID_FILE = """
import os, pathlib, signal, sys
from tempered_rbm.cli import main

def write_half(path, content, write=pathlib.Path.write_bytes):
    write(path, content[: len(content) // 2])
    os.kill(os.getpid(), signal.SIGKILL)

pathlib.Path.write_bytes = write_half
main(sys.argv[1:])
"""


def test_a_kill_during_a_write_leaves_the_checkpoint_before_it():
    library_run(path="run.h5", stop_after=100)
    partial, before = Path(".run.h5.partial"), Path("run.h5").read_bytes()
    line = [sys.executable, "-c", KILLED_IN_MID_FILE, *train_words()]
    assert subprocess.run(line, timeout=PATIENCE).returncode == -signal.SIGKILL
    assert 0 < partial.stat().st_size < len(before)
    assert Path("run.h5").read_bytes() == before
    assert_resumes_as_if_unbroken()
    assert not partial.exists()


def test_the_same_command_finishes_a_killed_run_with_the_same_digest(start):
    words = [*train_words(updates=40_000), "--json"]
    process = start(words)
    wait_until(lambda: updates_saved() >= 0, process, pause=0.001)
    process.kill()
    process.wait()
    assert not load_run("run.h5").finished
    out = start(words).communicate(timeout=PATIENCE)[0]
    assert json.loads(out)["digest"] == library_run(40_000).digest


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_writes_a_checkpoint_and_then_ends_the_command(start, number):
    process = start(train_words(checkpoint_seconds=10_000))
    wait_until(lambda: updates_saved() == 0, process)
    time.sleep(0.3)  # into the training loop
    process.send_signal(number)
    status, error = ended(process)
    assert status == -number and updates_saved() > 0
    assert f"holds update {updates_saved():,} " in error
    assert_resumes_as_if_unbroken()


def test_a_signal_is_heard_while_the_kernels_compile(start, tmp_path):
    process = start(train_words(), env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")})
    assert "compiling for this machine" in process.stderr.readline()
    process.terminate()
    assert ended(process) == (
        -signal.SIGTERM,
        "tempered-rbm: interrupted before the first update\n",
    )


def test_a_file_size_limit_keeps_the_last_checkpoint(start):
    library_run(path="run.h5", stop_after=100)
    status, error = ended(start(train_words(), limit=2000))
    assert status == 1 and "cannot write run.h5: File too large" in error
    assert updates_saved() == 100 and not list(Path().glob(".*partial"))
    assert_resumes_as_if_unbroken()


def test_a_failed_write_of_samples_keeps_the_old_ones(start):
    library_run(10, path="run.h5")
    assert main(["sample", "run.h5", "-o", "out.csv", "-n", "2"]) == 0
    before, files = Path("out.csv").read_bytes(), sorted(os.listdir())
    status, error = ended(start(["sample", "run.h5", "-o", "out.csv"], limit=2000))
    assert status == 1 and "cannot write out.csv" in error
    assert (Path("out.csv").read_bytes(), sorted(os.listdir())) == (before, files)


def test_a_full_disk_keeps_the_last_checkpoint(start):
    library_run(path="run.h5", stop_after=100)
    Path("disk").mkdir()
    room = Path("run.h5").stat().st_size * 3 // 2  # for one checkpoint, but not for the next
    mount = f"mount -t tmpfs -o size={room} none disk"
    private = ["unshare", "--mount", *(["--map-root-user"] if os.geteuid() else []), "sh", "-c"]
    if not shutil.which("unshare") or subprocess.run([*private, mount]).returncode:
        pytest.skip("a private file system cannot be mounted here")
    script = f'{mount} && mv run.h5 disk; "$@"; status=$?; mv disk/run.h5 .; exit $status'
    status, error = ended(start(train_words(output="disk/run.h5"), [*private, script, "sh"]))
    assert status == 1 and "No space left on device" in error
    assert updates_saved() == 100
    assert_resumes_as_if_unbroken()


def truncate(path):
    path.write_bytes(path.read_bytes()[:-1000])


def flip_a_weight(path):
    content = bytearray(path.read_bytes())
    with h5py.File(path) as file:
        content[file["model/weights"].id.get_chunk_info(0).byte_offset] ^= 1
    path.write_bytes(content)


def replace_with_foreign(path):
    with h5py.File(path, "w") as file:
        file["measurements"] = np.arange(5)


def raise_version(path):
    with h5py.File(path, "r+") as file:
        file.attrs["format_version"] += 1


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (truncate, "damaged"),
        (flip_a_weight, "damaged"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (replace_with_foreign, "not a run file"),
        (raise_version, "upgrade"),
    ],
)
def test_an_unusable_run_file_is_refused_and_left_alone(start, capsys, spoil, message):
    path = Path("run.h5")
    library_run(path=path, stop_after=100)
    spoil(path)
    before = path.read_bytes()
    status, error = ended(start(train_words()))
    assert status == 1 and message in error
    for line in "info run.h5", "evaluate run.h5 data.npy", "sample run.h5 -o out.npy":
        assert main(line.split()) == 1
        assert capsys.readouterr().err == error
    assert path.read_bytes() == before


def test_a_second_writer_is_refused_under_any_name(start):
    first = start(train_words())
    wait_until(lambda: updates_saved() > 0, first)
    first.send_signal(signal.SIGSTOP)  # it keeps its lock, and leaves the processor to the second
    Path("link.h5").symlink_to("run.h5")
    status, error = ended(start(train_words(output="link.h5")))
    assert status == 1 and "another process is training it" in error
    with pytest.raises(OSError, match="locked"):
        library_run(path="run.h5")
    seen = updates_saved()
    first.send_signal(signal.SIGCONT)
    wait_until(lambda: updates_saved() > seen, first)
    first.terminate()
    first.wait()
    assert_resumes_as_if_unbroken()


def test_a_notebook_can_read_and_even_hold_a_run_that_trains(start):
    process = start(train_words())
    wait_until(lambda: updates_saved() > 0, process)
    seen = {}

    def has_seen_enough():
        run = load_run("run.h5")
        seen[run.updates] = run.digest
        return len(seen) > 4

    with h5py.File("run.h5", "r") as held:
        wait_until(has_seen_enough, process, pause=0)
        process.kill()
        update, weights = int(held.attrs["updates"]), held["model/weights"][()]
    assert list(seen) == sorted(seen) and update < max(seen)
    np.testing.assert_array_equal(weights, library_run(stop_after=update).model.weights)
    assert seen[max(seen)] == library_run(stop_after=max(seen)).digest


def test_a_read_only_install_trains(start, tmp_path):
    site = tmp_path / "site"
    package = Path(tempered_rbm.__file__).parent
    shutil.copytree(package, site / package.name, ignore=shutil.ignore_patterns("__pycache__"))
    installed = sorted(site.rglob("*"))
    for path in site, *installed:
        path.chmod(0o555)
    # Root writes anywhere, until it gives up the capability to.
    wrapper = [] if os.geteuid() else ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]
    if wrapper and not (
        shutil.which("setpriv") and subprocess.run([*wrapper, "true"]).returncode == 0
    ):
        pytest.skip("root cannot give up its capabilities here")
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    env |= dict.fromkeys(("PYTHONPATH", "HOME", "XDG_CACHE_HOME"), str(site))
    probe = "import os, tempered_rbm as t; print(t.__file__, os.access(t.__path__[0], os.W_OK))"
    found = subprocess.check_output([*wrapper, sys.executable, "-c", probe], env=env, text=True)
    assert found.startswith(str(site)) and found.endswith("False\n")

    quick = "--sampler", "pcd", "--no-check"  # it compiles everything that it uses
    process = start([*train_words(updates=100), *quick], wrapper, env=env)
    (said,) = process.communicate(timeout=PATIENCE)[1].splitlines()
    assert "compiling" in said and process.returncode == 0
    assert load_run("run.h5").digest == library_run(100, "pcd").digest
    assert sorted(site.rglob("*")) == installed
