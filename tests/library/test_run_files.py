"""The run file: what it holds, what is refused, and that files of format 1 stay readable."""

import dataclasses
import hashlib
import json
import shutil

import h5py
import numpy as np
import pandas as pd
import pytest
from library.cases import CASES, assert_same_run
from library.support import FIXTURES, binary_rows, clustered_rows
from numpy.testing import assert_array_equal

from tempered_rbm import CD, PT, PTEE, load_run, train
from tempered_rbm.atomic import replacing
from tempered_rbm.runs import schema
from tempered_rbm.runs.file import save_run
from tempered_rbm.runs.rounds import last_kept
from tempered_rbm.runs.run import Snapshot
from tempered_rbm.samplers import Exact

# Never write this file again: it stands for those that users already have.
KEPT = FIXTURES / "format-1.h5"
KEPT_RUN = {
    "data": binary_rows(12, 6),
    "sampler": PTEE(4, 3, reference="base_rate", adaptive=True, weighted=True),
    "hidden": 3,
    "updates": 200,
    "batch_size": 20,
    "learning_rate": 0.1,
    "seed": 5,
    "centred": True,
    "snapshots": 4,
    "metadata": {"image": [2, 3]},
}


@pytest.fixture
def path(tmp_path):
    return shutil.copy(KEPT, tmp_path / "run.h5")


def test_the_kept_file_loads_whole():
    run = load_run(KEPT)
    assert_same_run(run, train(**KEPT_RUN, stop_after=125))
    assert (run.sampler, run.metadata) == (KEPT_RUN["sampler"], KEPT_RUN["metadata"])
    assert [snapshot.update for snapshot in run.snapshots] == [0, 50, 100]
    assert run.versions["tempered-rbm"] == "1.0.0"
    assert 0 < run.snapshots[-1].seconds < run.seconds


def test_the_kept_file_resumes(path):
    assert_same_run(train(**KEPT_RUN, path=path), train(**KEPT_RUN))


@pytest.mark.parametrize("snapshots", [0, 2])
@pytest.mark.parametrize(
    "sampler",
    [CD(2), Exact(), PT(3, ladder=[1, 0.1, 0]), PTEE(3, 2, levels=[-0.1])],
    ids=lambda sampler: sampler.name,
)
def test_a_run_comes_back_as_it_was_saved(sampler, snapshots, tmp_path):
    path = tmp_path / "a rün.h5"
    settings = {"hidden": 2, "updates": 9, "seed": 2**64 - 1, "snapshots": snapshots}
    run = train(binary_rows(5, 4), sampler, path=path, **settings)
    loaded = load_run(str(path))
    assert_same_run(loaded, run)
    assert (loaded.sampler, loaded.seconds, loaded.versions) == (sampler, run.seconds, run.versions)


def test_h5py_alone_reads_the_model_and_checks_its_digest(path):
    run = train(**KEPT_RUN, path=path)
    with h5py.File(path) as file:
        assert file.attrs["format_version"] == 4
        parts = [file["model"][name][()] for name in ("weights", "visible_bias", "hidden_bias")]
    assert [part.shape for part in parts] == [(6, 3), (6,), (3,)]
    assert_array_equal(parts[0], run.model.weights)
    content = b"".join(part.astype("<f4").tobytes() for part in parts)
    assert hashlib.sha256(content).hexdigest() == run.digest


def test_a_run_saved_without_its_snapshots_still_resumes(path):
    save_run(dataclasses.replace(load_run(path), snapshots=()), path)
    assert load_run(path).snapshots == ()
    assert train(**KEPT_RUN, path=path).digest == train(**KEPT_RUN).digest


def change_a_weight(file):
    file["model/weights"][0, 0] += 1


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda file: file.attrs.modify("format_version", 5), "newer.*upgrade"),
        (lambda file: file.attrs.pop("format_version"), "not a run file"),
        (lambda file: file.attrs.create("format_version", "one"), "not a run file"),
        (lambda file: file.attrs.modify("sampler", '{"name": "other"}'), "damaged"),
        (lambda file: file.attrs.modify("settings", "{"), "damaged"),
        (lambda file: file.__delitem__("model/hidden_bias"), "damaged"),
        (lambda file: file.__delitem__("state"), "damaged"),
        (lambda file: file.__delitem__("state/rows"), "lacks state/rows"),
        (change_a_weight, "do not match their digest"),
    ],
)
def test_an_edited_file_is_refused(edit, message, path):
    with h5py.File(path, "r+") as file:
        edit(file)
    with pytest.raises(ValueError, match=message):
        load_run(path)


@pytest.mark.parametrize("kept", [0, 7, 100, 5000, -1])
def test_a_cut_file_is_refused(kept, path):
    path.write_bytes(KEPT.read_bytes()[:kept])
    with pytest.raises(ValueError, match="damaged or is not a run file"):
        load_run(path)


@pytest.mark.parametrize("name", ["state/hidden", "state/betas", "snapshots/weights"])
def test_a_flipped_bit_in_an_array_is_noticed(name, path):
    with h5py.File(path) as file:
        offset = file[name].id.get_chunk_info(0).byte_offset
    content = np.fromfile(path, np.uint8)
    content[offset] ^= 1
    content.tofile(path)
    with pytest.raises(ValueError, match="damaged"):
        load_run(path)


def test_a_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError):
        load_run(tmp_path / "absent.h5")


def names_in(path):
    with h5py.File(path) as file:
        names = {f"@{name}" for name in file.attrs}
        file.visit(names.add)
        for group in "settings", "sampler":
            names |= {f"{group}.{key}" for key in json.loads(file.attrs[group])}
    return names


def test_every_name_of_format_1_is_still_written(path):
    train(**KEPT_RUN, path=path)
    assert names_in(KEPT) <= names_in(path)


def test_a_snapshot_is_stored_with_all_its_fields():
    assert {"model", *schema.SNAPSHOTS} == {field.name for field in dataclasses.fields(Snapshot)}


def test_a_failed_write_leaves_the_old_file_and_nothing_else(path):
    with pytest.raises(KeyError), replacing(path) as partial:
        partial.write_text("half")
        raise KeyError
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == KEPT.read_bytes()


def arrays_in(path):
    found = {}
    with h5py.File(path) as file:
        file.visititems(
            lambda name, item: found.update({name: item[()]} if hasattr(item, "shape") else {})
        )
    return found


def test_the_kept_file_of_version_2_loads_whole(tmp_path):
    run = load_run(FIXTURES / "format-2.h5")
    assert (run.updates, run.settings.updates, run.settings.preset) == (50, 100, "auto")
    save_run(run, tmp_path / "again.h5")
    kept, again = arrays_in(FIXTURES / "format-2.h5"), arrays_in(tmp_path / "again.h5")
    assert len(kept) > 30
    np.testing.assert_equal({name: again[name] for name in kept}, kept)


def test_an_unfinished_auto_of_version_2_ends_in_one_stretch(tmp_path):
    arguments = CASES["auto/tables"] | {"hidden": 3, "snapshots": 1}
    one, other = (shutil.copy(FIXTURES / "format-2.h5", tmp_path / name) for name in "ab")
    kept, finished = load_run(one), train(**arguments, path=one)
    assert (finished.finished, finished.rounds, finished.settings) == (True, (), kept.settings)
    assert finished.validation[: len(kept.validation)] == kept.validation
    assert load_run(one)._check == finished._check is not None
    train(**arguments, path=other, stop_after=77)
    assert_same_run(train(arguments["data"], path=other), finished)


# The table and the call of the two files of version 3. Never write those again either.
PETS = pd.DataFrame(
    {
        "owner": [f"P{at}" for at in range(120)],
        "pet": ["dog", "cat", "fish", "dog", "cat", None] * 20,
        "walks": ["yes", "no", "no", "yes", None, "no"] * 20,
        "home": ["house", "flat", "boat", "house", "flat", "flat"] * 20,
    }
)
PETS_RUN = {"hidden": 3, "updates": 400, "batch_size": 16, "snapshots": 1}


@pytest.mark.parametrize("name", ["format-3.h5", "format-3-unfinished.h5"])
def test_the_kept_files_of_version_3_load_whole(name, tmp_path):
    run = load_run(FIXTURES / name)
    assert run.columns.levels[0] == ("cat", "dog", "fish") and run.columns.ids == ("owner",)
    assert [each.move for each in run.rounds[:2]] == ["independent", "first"]
    save_run(run, tmp_path / name)
    np.testing.assert_equal(arrays_in(tmp_path / name), arrays_in(FIXTURES / name))
    columns = load_run(tmp_path / name).columns
    assert (columns.names, columns.ids) == (("pet", "walks", "home"), ("owner",))
    assert columns.levels == (("cat", "dog", "fish"), ("no", "yes"), ("boat", "flat", "house"))
    with h5py.File(FIXTURES / name) as kept, h5py.File(tmp_path / name) as again:
        migrated = {"format_version", "checksum", "settings", "rounds", "columns"}
        for key in kept.attrs.keys() - migrated:
            assert again.attrs[key] == kept.attrs[key]
        old, new = (
            [json.loads(file.attrs["settings"]), *json.loads(file.attrs["rounds"])]
            for file in (kept, again)
        )
    renamed = {"gap": "overfit", "memory": "autocorrelation"}
    for one, other in zip(old, new, strict=True):
        assert {key: other[renamed.get(key, key)] for key in one} == one


@pytest.mark.parametrize(
    ("name", "data", "options"),
    [
        ("format-3-unfinished.h5", PETS, PETS_RUN),
        ("format-3-open-settings.h5", clustered_rows(units=6, rows=600, noise=0.1), {}),
    ],
)
def test_an_unfinished_auto_of_version_3_goes_on_from_its_best_model(name, data, options, tmp_path):
    one, other = (shutil.copy(FIXTURES / name, tmp_path / each) for each in "ab")
    kept, finished = load_run(one), train(data, **options, path=one, check=False)
    count = len(kept.rounds)
    assert finished.finished and not kept.finished
    assert finished.rounds[: count - 1] == kept.rounds[:-1]
    start, long, *_ = (each for each in finished.rounds[count:] if each.move != "clusters")
    assert (start.move, long.move) == ("init", "long") and long.updates > 0
    assert start.score == pytest.approx(kept.rounds[last_kept(kept.rounds)].score, abs=0.02)
    train(data, **options, path=other, stop_after=kept.updates + 5)
    assert_same_run(train(data, path=other, check=False), finished)


def test_a_finished_auto_of_version_3_is_returned_as_it_is(tmp_path):
    path = shutil.copy(FIXTURES / "format-3.h5", tmp_path)
    assert_same_run(train(PETS, **PETS_RUN, path=path), load_run(FIXTURES / "format-3.h5"))
