"""The commands agree with the library, and fail in one line without harming a file."""

import itertools
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from tables.reading import read_data

from tempered_rbm import CD, PCD, PT, PTEE, load_run, train
from tempered_rbm.cli import main
from tempered_rbm.tables.pictures import draw

RANDOM = np.random.default_rng(0)
MODES = np.array([[1, 1, 1, 0, 0, 0], [0, 0, 1, 1, 1, 0]], np.uint8)
BITS = MODES[RANDOM.integers(0, 2, 60)] ^ (RANDOM.random((60, 6)) < 0.05)
GREY = RANDOM.integers(0, 256, (60, 2, 3), dtype=np.uint8)
STATES = np.array(list(itertools.product([0, 1], repeat=6)))
SMALL = "--hidden 3 --updates 600 --batch-size 5"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder of data files; gives its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    np.savetxt("bits.csv", BITS, "%d", ",", header="a,b,c,d,e,f", comments="")
    np.save("grey.npy", GREY)

    def run(line, *words):
        try:
            status = main([*line.split(), *words])
        except SystemExit as exit:
            status = exit.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def result(command):
    def run(line, *words):
        status, out, error = command(line, *words, "--json")
        assert status == 0, error
        return json.loads(out, parse_constant=pytest.fail)

    return run


@pytest.fixture
def trained(result):
    result(f"train bits.csv -o run.h5 {SMALL}")
    return load_run("run.h5")


def log_probabilities(model, rows):
    def unnormalised(v):
        inputs = v.astype(float) @ model.weights + model.hidden_bias
        return v.astype(float) @ model.visible_bias + np.logaddexp(0, inputs).sum(axis=1)

    return unnormalised(rows) - np.logaddexp.reduce(unnormalised(STATES))


@pytest.mark.parametrize(
    ("flags", "sampler"),
    [
        ("--sampler cd --steps 2", CD(2)),
        ("--sampler pcd", PCD(10)),
        ("--sampler pt --chains 4", PT(4)),
        ("--sampler ptee --chains 6 --rings 4 --threads 2", PTEE(6, 4)),
    ],
)
def test_train_gives_the_model_that_the_library_gives(result, flags, sampler):
    fields = result(f"train bits.csv -o run.h5 {SMALL} --learning-rate 5e-2 --seed 7 {flags}")
    settings = {"hidden": 3, "updates": 600, "batch_size": 5, "learning_rate": 0.05, "seed": 7}
    assert fields["digest"] == train(BITS, sampler, **settings).digest == load_run("run.h5").digest


def test_a_file_of_probabilities_trains_as_the_array_does(result):
    probabilities = GREY.reshape(60, 6) / 255
    np.savetxt("p.txt", probabilities)
    fields = result(f"train p.txt -o run.h5 {SMALL} --sampler pcd --learning-rate 0.1")
    run = train(probabilities, PCD(), hidden=3, updates=600, batch_size=5, learning_rate=0.1)
    assert fields["digest"] == run.digest


def test_the_defaults_learn_what_independent_units_cannot(result):
    result("train bits.csv -o run.h5 --effort 0.05")
    means = BITS.mean(axis=0)
    independent = np.log(np.where(BITS, means, 1 - means)).sum(axis=1).mean()
    assert result("evaluate run.h5 bits.csv")["log_likelihood"] > independent + 1


def test_evaluate_is_exact_where_it_can_be(trained, result, command):
    fields = result("evaluate run.h5 bits.csv")
    expected = log_probabilities(trained.model, BITS).mean()
    assert fields["method"] == "exact"
    assert fields["log_likelihood"] == pytest.approx(expected, abs=1e-6)
    assert f"{expected:.4f} nats" in command("evaluate run.h5 bits.csv")[1]


def test_both_directions_of_ais_agree_with_enumeration(trained, result):
    exact = result("evaluate run.h5 bits.csv")
    fields = result("evaluate run.h5 bits.csv --method ais --ais-steps 1000 --reverse")
    assert fields["method"] == "ais" and fields["effective_sample_size"] > 50
    for estimate in fields, fields["reverse"]:
        for name in "log_z", "log_likelihood":
            assert estimate[f"{name}_low"] < estimate[name] < estimate[f"{name}_high"]
            assert estimate[name] == pytest.approx(exact[name], abs=0.05)


def test_a_large_model_gets_ais_and_a_poor_estimate_gets_warnings(command):
    np.save("wide.npy", np.tile(BITS, 10))
    command("train wide.npy -o run.h5 --hidden 40 --updates 300 --sampler cd")
    status, out, error = command(
        "evaluate run.h5 wide.npy --ais-steps 1 --reverse --reference base_rate"
    )
    assert status == 0 and "AIS: 100 runs" in out and "95% interval" in out
    assert "reverse AIS differ" in error
    assert all(line.startswith("tempered-rbm: warning: ") for line in error.splitlines())


@pytest.mark.parametrize("method", ["threshold", "sample"])
def test_evaluate_binarizes_as_training_did(result, method):
    result(f"train grey.npy -o run.h5 {SMALL} --binarize {method} --seed 5")
    fields = result("evaluate run.h5 grey.npy")
    rows = read_data("grey.npy", binarize=method, seed=5)
    run = load_run("run.h5")
    assert train(rows, CD(), updates=1).data_digest == run.data_digest
    assert fields["log_likelihood"] == pytest.approx(log_probabilities(run.model, rows).mean())
    assert f"--binarize {method}, as in training" in fields["notes"]


def test_evaluate_draws_from_probabilities_and_says_so(trained, result):
    np.save("half.npy", np.full((5000, 6), 0.5))
    fields = result("evaluate run.h5 half.npy")
    everything = log_probabilities(trained.model, STATES)
    margin = 4 * everything.std() / 5000**0.5
    assert fields["log_likelihood"] == pytest.approx(everything.mean(), abs=margin)
    assert "drawn once" in fields["notes"][-1]


def test_evaluate_matches_columns_by_name(trained, result):
    np.savetxt("turned.csv", np.roll(BITS, 1, 1), "%d", ",", header="f,a,b,c,d,e", comments="")
    expected = result("evaluate run.h5 bits.csv")["log_likelihood"]
    assert result("evaluate run.h5 turned.csv")["log_likelihood"] == expected


def test_a_run_made_by_the_library_serves_every_command(result):
    sampler = PT(3, reference="base_rate")
    run = train(BITS, sampler, hidden=2, updates=50, stop_after=20, path="run.h5")
    fields = result("info run.h5")
    assert (fields["updates_done"], fields["updates"], fields["finished"]) == (20, 50, False)
    assert fields["digest"] == run.digest
    for line in "evaluate run.h5 bits.csv", "sample run.h5 -o out.png":
        assert "update 20 of 50" in result(line)["warnings"][0]


def test_info_shows_the_ladder(result, command):
    result(f"train bits.csv -o run.h5 --sampler pt {SMALL}")
    trained = load_run("run.h5")
    fields, text = result("info run.h5"), command("info run.h5")[1]
    assert fields["rejection_rates"] == trained.rejection_rates.tolist()
    assert (fields["barrier"], fields["round_trips"]) == (trained.barrier, trained.round_trips)
    assert trained.digest in text and "600 of 600 updates" in text
    shown = [line.split()[-1] for line in text.splitlines()[1 - len(trained.betas) :]]
    assert shown == [f"{rate:.1%}" for rate in trained.rejection_rates]


def test_info_passes_on_advice(command):
    np.save("wide.npy", np.tile(MODES, 40))
    command("train wide.npy -o run.h5 --sampler pt --chains 2 --hidden 4 --updates 1000")
    assert "The ladder is broken" in command("info run.h5")[1]


def test_samples_follow_the_model_in_every_format(trained, result):
    for name in "out.npy", "out.CSV":
        result(f"sample run.h5 -n 4000 -o {name}")
    rows = np.load("out.npy")
    np.testing.assert_array_equal(np.loadtxt("out.CSV", delimiter=",", skiprows=1), rows)
    frequencies = np.bincount(rows @ 2 ** np.arange(5, -1, -1), minlength=64) / 4000
    exact = np.exp(log_probabilities(trained.model, STATES))
    np.testing.assert_allclose(frequencies, exact, atol=0.03)
    result("sample run.h5 -n 4000 -o out.png")
    np.testing.assert_array_equal(np.array(Image.open("out.png"))[1:-1, 1:-1], rows * 255)


@pytest.mark.parametrize(("shape", "axis"), [((400, 2, 3), 2), ((3, 400, 2), 0)])
def test_a_picture_keeps_the_shape_of_the_images(shape, axis):
    images = np.random.default_rng(0).integers(0, 2, (4, *shape), dtype=np.uint8)
    picture = np.array(draw(images.reshape(4, -1), shape))
    np.testing.assert_array_equal(picture[402:-1, 1:3], np.moveaxis(images[2], axis, 2) * 255)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "required"),
        ("train bits.csv", "-o"),
        ("train bits.csv -o new.h5 --sampler pte", "invalid choice"),
        ("train bits.csv -o new.h5 --updates 1.5", "--updates"),
        ("train bits.csv -o new.h5 --learning-rate nan", "--learning-rate"),
        ("train bits.csv -o new.h5 --learning-rate 0", "above 0"),
        ("train bits.csv -o new.h5 --settling 1", "at most 0.9"),
        ("train bits.csv -o new.h5 --hidden 1e12", "limit"),
        ("train bits.csv -o new.h5 --drop-columns z", "no column is named 'z'"),
        ("train absent.csv -o new.h5", "absent.csv: No such file"),
        ("train . -o new.h5", "directory"),
        ("train grey.npy -o new.h5", "--binarize"),
        ("train run.h5 -o new.h5", "a training run, not data"),
        ("train bits.csv -o bits.csv", "input"),
        ("train bits.csv -o grey.npy", "not a run file"),
        ("train bits.csv -o run.h5 --sampler cd --chains 3", "other settings"),
        ("train bits.csv -o absent/new.h5", "folder does not exist"),
        ("evaluate bits.csv run.h5", "not a run file"),
        ("evaluate run.h5 bits.csv --drop-columns a", "it lacks 'a'"),
        ("sample run.h5 -o run.h5", "input"),
        ("sample run.h5 -o link.npy", "input"),
        ("sample run.h5 -o bits.csv", "training data"),
        ("sample run.h5 -o out.jpg", ".png, .csv, .npy, .fasta, .fa"),
        ("sample run.h5 -o out.png -n 1e9", "at most"),
        ("sample run.h5 -o out.npy -n 1e12", "limit"),
        ("info absent.h5", "No such file"),
    ],
)
def test_an_error_is_one_line_and_changes_no_file(trained, command, line, cause):
    def files():
        return {path: path.read_bytes() for path in Path().iterdir() if path.suffix != ".lock"}

    Path("link.npy").symlink_to("run.h5")
    before = files()
    status, _, error = command(line)
    assert status != 0 and error.count("\n") == 1
    assert error.startswith("tempered-rbm: error: ") and cause in error
    assert files() == before


def test_a_diverging_run_says_so(command):
    status, _, error = command("train bits.csv -o run.h5 --learning-rate 1e9")
    assert status == 1 and "diverged" in error and error.count("\n") == 1


def test_odd_names_stay_text(command):
    name = "$(a) b\n\x1b[2J.csv"
    assert command("train -o run.h5", name)[2].count("\n") == 1
    Path("bits.csv").rename(name)
    status, out, _ = command(f"train -o run.h5 {SMALL}", name)
    assert status == 0 and r"$(a) b\n\x1b[2J.csv" in out


def test_a_flag_for_another_sampler_is_a_warning(command):
    status, _, error = command(f"train bits.csv -o run.h5 {SMALL} --sampler pt --rings 3")
    assert status == 0 and "--rings does not apply" in error


def test_the_progress_bar_shows_the_time_left(command):
    error = command(f"train bits.csv -o run.h5 {SMALL} --progress")[2]
    assert "100%" in error and "<00:00" in error and "round" in error


def test_help_loads_no_heavy_library():
    line = [sys.executable, "-X", "importtime", "-m", "tempered_rbm", "train", "--help"]
    process = subprocess.run(line, capture_output=True, text=True, check=True)
    assert "--binarize" in process.stdout and "argparse" in process.stderr
    assert not any(name in process.stderr for name in ("numpy", "numba", "h5py"))
