"""`transform` gives p(h = 1 | v) for the rows as they were trained on, and harms no file."""

import json
import shutil
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from tempered_rbm import load_run
from tempered_rbm.cli import main
from tempered_rbm.data import binarize

RANDOM = np.random.default_rng(0)
BITS = RANDOM.integers(0, 2, (40, 4))
QUICK = "--sampler cd --updates 50 --no-check --seed 3"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    np.savetxt("bits.csv", BITS, "%d", ",", header="a,b,c,d", comments="")
    assert main(f"train bits.csv -o run.h5 --hidden 3 {QUICK}".split()) == 0
    capsys.readouterr()


def features(rows, run="run.h5"):
    model = load_run(run).model
    return 1 / (1 + np.exp(-(np.asarray(rows, float) @ model.weights + model.hidden_bias)))


def test_both_formats_hold_the_features_and_columns_are_matched_by_name(capsys):
    np.savetxt("other.csv", BITS[:, [1, 2, 3, 0]], "%d", ",", header="b,c,d,a", comments="")
    assert main(["transform", "run.h5", "other.csv", "-o", "h.npy", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["rows"], result["hidden"], result["warnings"]) == (40, 3, [])
    np.testing.assert_allclose(np.load("h.npy"), features(BITS), rtol=1e-6)
    assert main(["transform", "run.h5", "bits.csv", "-o", "h.csv"]) == 0
    np.testing.assert_array_equal(np.loadtxt("h.csv", np.float32, delimiter=","), np.load("h.npy"))


def test_probabilities_stay_unless_training_drew_from_them():
    chances = RANDOM.random((20, 4), np.float32)
    np.save("chances.npy", chances)
    assert main(f"train chances.npy -o drawn.h5 --binarize sample {QUICK}".split()) == 0
    for run, rows in ("run.h5", chances), ("drawn.h5", binarize(chances, 3)):
        assert main(["transform", run, "chances.npy", "-o", "h.npy"]) == 0
        np.testing.assert_allclose(np.load("h.npy"), features(rows, run), rtol=1e-6)


@pytest.mark.parametrize(
    "data, output, cause",
    [
        ("bits.npy", "bits.npy", "is this command's input"),
        ("bits.npy", "bits.csv", "the run's training data"),
        ("bits.npy", "another-run.npy", "is no result of transform"),
        ("bits.npy", "h.txt", "must end in .csv or .npy"),
        ("narrow.npy", "bits.npy", "has 3 columns, but the model has 4"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_no_file(data, output, cause, capsys):
    np.save("bits.npy", BITS)
    np.save("narrow.npy", BITS[:, :3])
    shutil.copy("run.h5", "another-run.npy")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(["transform", "run.h5", data, "-o", output]) == 1
    assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_features_are_never_all_in_memory():
    assert main(f"train bits.csv -o wide.h5 --hidden 1000 {QUICK}".split()) == 0
    np.save("many.npy", np.tile(BITS.astype(np.uint8), (500, 1)))
    tracemalloc.start()
    assert main(["transform", "wide.h5", "many.npy", "-o", "h.npy"]) == 0
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    written = np.load("h.npy", mmap_mode="r")
    assert peak < written.nbytes
    np.testing.assert_allclose(written[-40:], features(BITS, "wide.h5"), rtol=1e-6)
