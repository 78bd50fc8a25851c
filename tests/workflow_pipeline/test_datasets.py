import gzip
import itertools

import h5py
import numpy as np
import pandas as pd
import pytest

from tempered_rbm import RBM, log_likelihood, train
from workflow.datasets import kinds, synthetic
from workflow.datasets.kinds import file as own_data
from workflow.datasets.kinds import mnist
from workflow.datasets.rows import to_learn_from
from workflow.jobs import dataset
from workflow.jobs.evaluate import Rows, scored_rows
from workflow.studies.paper.measurements import landscape

ALL_IMAGES = np.array(list(itertools.product((0, 1), repeat=16)), dtype=np.uint8)


def test_the_toy_set_has_equal_modes_and_the_stated_noise():
    rows = synthetic.toy(0.01, 10_000, seed=0)
    distances = (rows[:, None] != synthetic.TOY_MODES).sum(axis=2)
    assert np.bincount(distances.argmin(axis=1)).tolist() == [2500] * 4
    assert distances.min(axis=1).sum() == pytest.approx(1600, abs=4 * 40)


@pytest.mark.parametrize(("flip", "expected"), [(0.001, -1.5128), (0.1, -6.5764)])
def test_the_toy_likelihood_is_the_mixtures(flip, expected):
    flips = (ALL_IMAGES[:, None] != synthetic.TOY_MODES).sum(axis=2)
    chances = (flip**flips * (1 - flip) ** (16 - flips)).mean(axis=1)
    assert chances @ np.log(chances) == pytest.approx(expected, abs=1e-4)
    assert synthetic.toy_log_likelihood(ALL_IMAGES, flip) == pytest.approx(np.log(chances).mean())


@pytest.mark.parametrize(
    ("kind", "shape", "best"),
    [("bars_and_stripes", (32, 16), -3.3791), ("shifter", (768, 19), -6.6438)],
)
def test_enumerated_sets_reach_their_known_best(kind, shape, best):
    arrays, likelihood = kinds.module(kind).generate({})
    assert arrays["train"].shape == shape
    assert kinds.module(kind).visible({}) == shape[1]
    assert likelihood == pytest.approx(best, abs=1e-4)


def test_the_mnist_subset_is_balanced_and_apart_from_the_validation_images():
    arrays, _ = mnist.generate({"per_class": 20, "validation": 10_000, "binarize": "threshold"})
    images = mnist.read("train-images-idx3-ubyte") > 127
    place = {row.tobytes(): index for index, row in enumerate(np.packbits(images, axis=1))}
    picked = [place[row.tobytes()] for row in np.packbits(arrays["train"], axis=1)]
    assert np.bincount(mnist.read("train-labels-idx1-ubyte")[picked]).tolist() == [20] * 10
    assert max(picked) < 50_000
    assert np.array_equal(arrays["test"], images[50_000:])


@pytest.mark.parametrize("content", [gzip.compress(b"other labels", mtime=0), b"not gzip"])
def test_a_changed_mnist_file_is_refused(tmp_path, content):
    (tmp_path / "t10k-labels-idx1-ubyte.gz").write_bytes(content)
    with pytest.raises(ValueError, match="fails its checksum"):
        mnist.read("t10k-labels-idx1-ubyte", tmp_path)


def test_a_users_validation_rows_are_held_out(tmp_path):
    np.save(tmp_path / "rows.npy", ALL_IMAGES[:50])
    arrays = own_data.read({"path": str(tmp_path / "rows.npy"), "validation": 10})
    assert (len(arrays["train"]), len(arrays["test"])) == (40, 10)
    joined = np.concatenate([arrays["train"], arrays["test"]])
    assert np.array_equal(np.unique(joined, axis=0), ALL_IMAGES[:50])


def test_the_columns_of_held_out_rows_are_matched_by_name(tmp_path):
    files = {"path": "a,b,c\n1,1,0\n1,0,0\n", "test_path": "c,b,a\n0,1,1\n0,0,1\n"}
    for key, text in files.items():
        (tmp_path / key).write_text(text)
    paths = {key: str(tmp_path / key) for key in files}
    assert own_data.read(paths)["test"].tolist() == [[1, 1, 0], [1, 0, 0]]
    (tmp_path / "test_path").write_text("a,b,d\n1,1,0\n")
    with pytest.raises(ValueError, match="test_path"):
        own_data.read(paths)


def test_probabilities_are_learnt_as_they_are_and_scored_on_one_draw(tmp_path):
    np.save(tmp_path / "rows.npy", np.tile([0.0, 0.25, 1.0], (4000, 1)))
    arrays = own_data.read({"path": str(tmp_path / "rows.npy")})
    assert arrays["probabilities"][0].tolist() == [0, 0.25, 1]
    assert set(np.unique(arrays["train"])) == {0, 1}
    assert arrays["train"].mean(axis=0) == pytest.approx([0, 0.25, 1], abs=0.03)


@pytest.mark.parametrize(
    ("extra", "message"),
    [({"options": {"delimeter": ";"}}, "'delimeter'"), ({"validation": 50}, "leaves none")],
)
def test_a_fault_in_a_users_data_set_is_named(tmp_path, extra, message):
    np.save(tmp_path / "rows.npy", ALL_IMAGES[:50])
    with pytest.raises(ValueError, match=message):
        own_data.read({"path": str(tmp_path / "rows.npy")} | extra)


@pytest.fixture
def model():
    random = np.random.default_rng(0)
    return RBM(random.normal(size=(16, 3)), random.normal(size=16), random.normal(size=3))


def test_scoring_each_distinct_row_once_gives_the_mean_over_all_rows(model):
    rows = synthetic.toy(0.02, 200, seed=0)
    assert len(Rows(rows).distinct) < 100
    assert Rows(rows).score(model, 2.0) == pytest.approx(-model.free_energy(rows).mean() - 2.0)


def test_the_landscape_is_the_lowest_energy_along_single_flips(model):
    states, modes = landscape.path_through_modes()
    assert (np.diff(states.astype(int), axis=0) != 0).sum(axis=1).tolist() == [1] * 24
    assert sorted(modes.values()) == [0, 1, 2, 3]
    assert np.array_equal(states[list(modes)], synthetic.TOY_MODES[list(modes.values())])
    hidden = itertools.product((0, 1), repeat=3)
    energies = [model.energy(states, np.tile(h, (len(states), 1))) for h in hidden]
    assert landscape.lowest_energy(model, states) == pytest.approx(
        np.min(energies, axis=0), abs=1e-4
    )


@pytest.mark.filterwarnings("ignore:a level that training never saw")
def test_a_table_s_levels_gaps_and_weights_reach_training_and_scores(tmp_path):
    (tmp_path / "t.csv").write_text("id,sky,n,wet\nA,red,2,1\nB,blue,1,0\nC,grey,1,\nD,red,3,0\n")
    (tmp_path / "test.csv").write_text("wet,sky,n\n1,,3\n0,green,1\n")
    keys = {"path": f"{tmp_path}/t.csv", "test_path": f"{tmp_path}/test.csv"}
    files = (tmp_path / name for name in ("d.h5", "sizes.csv", "examples.csv"))
    dataset.main(*files, kind="file", options=keys | {"options": {"weights": "n"}})
    how = {"sampler": "cd", "hidden": 2, "updates": 20, "check": False}
    with h5py.File(tmp_path / "d.h5") as file:
        run, rows = train(to_learn_from(file, "train"), **how), scored_rows(file)
    direct = train(pd.read_csv(tmp_path / "t.csv"), weights="n", **how)
    assert (run.digest, run.columns.unit_names) == (direct.digest, direct.columns.unit_names)
    scores = log_likelihood(run, pd.read_csv(tmp_path / "test.csv"), 1.0)
    assert rows["test"].score(run.model, 1.0) == pytest.approx(scores @ [0.75, 0.25])


def test_an_alignment_is_weighted_among_its_training_rows_alone(tmp_path):
    (tmp_path / "a.fasta").write_text("".join(f">s\nMKVL{letter}\n" for letter in "ACDEFG"))
    arrays = own_data.read({"path": f"{tmp_path}/a.fasta", "validation": 2})
    assert arrays["train_identity"].tolist() == [1 / 4] * 4
    assert scored_rows(arrays)["train"].counts is None  # so all count alike in a score
