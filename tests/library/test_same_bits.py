"""A seed fixes every bit, whatever the CPU, the threads, the data's container or the records."""

import hashlib
import json

import llvmlite.binding
import numpy as np
import pytest
from library.cases import CASES, assert_same_run
from library.support import FIXTURES, binary_rows, output_of, probability_rows, python
from scipy import sparse

from tempered_rbm import PCD, PTEE, train
from tempered_rbm.data import binarize, permutation

# A change to these is a change to every published digest.
PINNED = json.loads((FIXTURES / "digests.json").read_text())
PINNED |= json.loads((FIXTURES / "digests-beyond-the-paper.json").read_text())


@pytest.mark.parametrize("name", CASES)
def test_pinned_digests_on_one_thread_and_on_three(name):
    alone = train(**CASES[name])
    assert alone.digest == PINNED[name]
    assert_same_run(alone, train(**CASES[name], threads=3))


def test_no_option_is_ignored():
    assert len(set(PINNED.values())) == len(CASES)


# Compiling takes most of the time, so each CPU gets a few cases that between them use its kernels.
@pytest.mark.parametrize(
    ("cpu", "names"),
    [("generic", ["ptee", "auto", "exact", "student"]), ("haswell", ["ptee", "columns"])],
)
def test_pinned_digests_when_compiled_for_another_cpu(cpu, names, pytestconfig, tmp_path):
    if cpu == "haswell" and not llvmlite.binding.get_host_cpu_features().get("avx2"):
        pytest.skip("this machine cannot run AVX2")
    cache = getattr(pytestconfig, "cache", None)  # compile once, not in every run of the tests
    variables = {
        "NUMBA_CPU_NAME": cpu,
        "NUMBA_CPU_FEATURES": "",  # or Numba adds the host's
        "NUMBA_CACHE_DIR": str(cache.mkdir(f"numba-{cpu}") if cache else tmp_path),
        "NPY_DISABLE_CPU_FEATURES": " ".join(numpy_features()),
    }
    pinned = {name: digest for name, digest in PINNED.items() if name.split("/")[0] in names}
    found = json.loads(output_of(python("-m", "library.cases", *pinned, **variables)))
    assert found == {"cpu": cpu, "features": "", "digests": pinned}


def numpy_features():
    """The vector extensions that NumPy has chosen for itself on this machine."""
    return np.show_config("dicts")["SIMD Extensions"].get("found", [])


def test_pinned_data():
    assert permutation(10, seed=1).tolist() == [5, 3, 2, 1, 9, 8, 6, 4, 7, 0]
    drawn = binarize(probability_rows(50, 70), seed=1)
    assert hashlib.sha256(drawn.tobytes()).hexdigest()[:16] == "25461bc89f1203ea"


@pytest.mark.parametrize("name", ["ptee/rows", "adaptive/rows", "matched/tables"])
def test_recording_never_changes_a_trajectory(name, tmp_path):
    runs = (
        train(**CASES[name], snapshots=0),
        train(**CASES[name], snapshots=[1, 2, 41, 97], path=tmp_path / "a", checkpoint_seconds=0),
    )
    assert {run.digest for run in runs} == {PINNED[name]}


def test_a_snapshot_is_the_model_at_its_update():
    arguments = CASES["pt/rows"]
    snapshots = train(**arguments, snapshots=[0, 123, 700]).snapshots
    assert [snapshot.update for snapshot in snapshots] == [0, 123, 700]
    for snapshot in snapshots:
        assert snapshot.model.digest == train(**arguments, stop_after=snapshot.update).digest


@pytest.mark.parametrize("rows", [binary_rows(9, 20), probability_rows(9, 20)], ids=["0/1", "p"])
def test_only_the_values_of_the_data_matter(rows, tmp_path):
    np.save(tmp_path / "rows.npy", rows)
    forms = [
        rows.tolist(),
        rows.astype(np.float32),
        rows.astype(">f8"),
        np.asfortranarray(rows),
        np.repeat(rows, 2, axis=1)[:, ::2],
        np.where(rows == 0, -0.0, rows),
        np.load(tmp_path / "rows.npy", mmap_mode="r"),
        sparse.csc_array(rows),
        *([rows.astype(bool), rows.astype(np.int64)] if rows.dtype == np.uint8 else []),
    ]
    sampler = PTEE(3, 2, reference="base_rate")
    runs = [train(form, sampler, hidden=3, updates=5, centred=True) for form in forms]
    assert len({(run.digest, run.data_digest) for run in runs}) == 1


def test_each_seed_gives_another_run():
    seeds = 0, 1, 2**32, 2**63, 2**64 - 1
    runs = [train([[0, 1]], PCD(1), hidden=2, updates=3, seed=seed) for seed in seeds]
    assert len({run.digest for run in runs}) == len(seeds)
