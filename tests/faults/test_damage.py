"""Damage to a run file is noticed, and a damaged cache of kernels is compiled again."""

import pickle
import re

import h5py
import numpy as np
import pytest
from library.support import binary_rows, output_of, python

from tempered_rbm import load_run, train


@pytest.fixture
def path(tmp_path):
    options = {"hidden": 2, "updates": 20, "snapshots": 1, "metadata": {"note": "mine"}}
    with pytest.warns(UserWarning):  # the check's, so that the file holds one
        train(binary_rows(5, 4), "pcd", path=tmp_path / "run.h5", **options)
    return tmp_path / "run.h5"


def test_a_flipped_bit_in_the_settings_or_notes_is_an_error_or_changes_nothing(path):
    whole, expected = path.read_bytes(), pickle.dumps(load_run(path))
    with h5py.File(path) as file:
        places = [file["data/rows"].id.get_offset()]
        for text in (value for value in file.attrs.values() if isinstance(value, str)):
            start = whole.index(text.encode())
            places += range(start - 16, start + len(text), 3)  # with its entry in HDF5's heap
    places += [found.start() + step for found in re.finditer(b"GCOL", whole) for step in range(16)]
    refused = 0
    for place in places:
        content = bytearray(whole)
        content[place] ^= 1 << place % 8
        path.write_bytes(content)
        try:
            assert pickle.dumps(load_run(path)) == expected
        except ValueError as error:
            refused += "damaged" in str(error)
    assert refused > 300


def flip_in_the_middle(content):
    flipped = np.frombuffer(content, np.uint8).copy()
    flipped[len(content) // 4] ^= 1
    return flipped.tobytes()


def test_a_damaged_cache_is_compiled_again_and_then_used(tmp_path):
    script = (
        "import numpy; from tempered_rbm.kernels.portable import _map_in_place, log;"
        "print(f'{log(numpy.array([4.0]))[0]:.3f}', sum(_map_in_place.stats.cache_hits.values()))"
    )

    def log_and_cache_hits():
        return output_of(python("-c", script, NUMBA_CACHE_DIR=str(tmp_path)))

    assert log_and_cache_hits() == "1.386 0"
    for pattern, spoil in (
        ("*.nbc", lambda _: b""),
        ("*.nbi", lambda content: content[:20]),
        ("*.nbc", flip_in_the_middle),
    ):
        for file in tmp_path.rglob(pattern):
            file.write_bytes(spoil(file.read_bytes()))
        assert [log_and_cache_hits(), log_and_cache_hits()] == ["1.386 0", "1.386 1"]
