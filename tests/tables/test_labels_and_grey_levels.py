import numpy as np
import pandas as pd
import pytest
from tables.reading import read_data

from tempered_rbm.tables import table
from tempered_rbm.tables.reading import read_dataset

RANDOM = np.random.default_rng(1)
BITS = RANDOM.integers(0, 2, (40, 9))
GREY = RANDOM.integers(0, 256, (40, 9))
FRACTIONS = RANDOM.random((40, 9)).astype(np.float32)
CLASSES = RANDOM.integers(0, 10, 40)


@pytest.fixture
def saved(tmp_path):
    def save(values):
        np.save(tmp_path / "data.npy", values)
        return tmp_path / "data.npy"

    return save


@pytest.mark.parametrize("name", ["label", "Class", "y", "true_label", "targetValue", "ID"])
@pytest.mark.parametrize("position", [0, 4, 9])
def test_a_column_of_bits_named_like_a_label_is_never_taken_unasked(tmp_path, name, position):
    frame, path = pd.DataFrame(BITS), tmp_path / "data.csv"
    frame.insert(position, name, CLASSES % 2)
    frame.to_csv(path, index=False)
    with pytest.raises(ValueError, match=f"'{name}'.*--drop-columns {position + 1} "):
        read_data(path)
    np.testing.assert_array_equal(read_data(path, drop_columns=[name]), BITS)
    np.testing.assert_array_equal(read_data(path, keep_columns=[position + 1]), frame)


def test_a_column_that_the_header_leaves_out_is_asked_about(tmp_path):
    header = ",".join("abcdefgh")
    np.savetxt(tmp_path / "data.csv", BITS, "%d", ",", header=header, comments="")
    with pytest.raises(ValueError, match="column 9 has no name"):
        read_data(tmp_path / "data.csv")


def test_a_label_named_in_a_savetxt_comment_is_seen(tmp_path):
    np.savetxt(tmp_path / "data.txt", BITS[:, :3], "%d", header="a b label")
    with pytest.raises(ValueError, match="--drop-columns 3"):
        read_data(tmp_path / "data.txt")


@pytest.mark.parametrize(
    ("values", "labels", "binarize"),
    [
        (BITS, CLASSES, None),
        (BITS, CLASSES, "threshold"),
        (BITS, CLASSES * 20, "threshold"),
        (BITS, CLASSES % 2 * 2 - 1, None),
        (BITS * 2 - 1, CLASSES % 2, None),
        (FRACTIONS, CLASSES % 2, None),
        (GREY, CLASSES, "threshold"),
        (GREY, CLASSES % 2, "threshold"),
    ],
)
@pytest.mark.parametrize("position", [0, 9])
def test_an_unnamed_label_is_told_by_its_values(saved, values, labels, binarize, position):
    expected = read_data(saved(values), binarize=binarize)
    path = saved(np.insert(values, position, labels, axis=1))
    with pytest.raises(ValueError, match=rf"--drop-columns {position + 1}\b"):
        read_data(path, binarize=binarize)
    actual = read_data(path, binarize=binarize, drop_columns=[position + 1])
    np.testing.assert_array_equal(actual, expected)


def test_a_label_that_cannot_be_told_is_hinted_at(saved):
    assert "is one a label?" in read_dataset(saved(np.eye(5, 785))).notes[0]


def test_columns_are_dropped_by_range(saved):
    np.testing.assert_array_equal(read_data(saved(BITS), drop_columns=["2-8"]), BITS[:, [0, 8]])
    for columns, message in [(["0"], "numbered 1 to 9"), (["a"], "named"), (["1-9"], "is left")]:
        with pytest.raises(ValueError, match=message):
            read_data(saved(BITS), drop_columns=columns)


def test_grey_levels_need_binarize(saved):
    with pytest.raises(ValueError, match="--binarize threshold or --binarize sample"):
        read_data(saved(GREY))
    np.testing.assert_array_equal(read_data(saved(GREY), binarize="threshold"), GREY >= 128)
    np.testing.assert_array_equal(read_data(saved(GREY / 255), binarize="threshold"), GREY >= 128)


@pytest.mark.parametrize("white", [16, 65_535])
def test_another_scale_is_never_guessed(saved, white):
    levels = GREY * white // 255
    with pytest.raises(ValueError, match="--full-scale"):
        read_data(saved(levels), binarize="threshold")
    values = read_data(saved(levels), binarize="threshold", full_scale=white)
    np.testing.assert_array_equal(values, levels > white / 2)


def test_sampling_has_the_right_means_and_depends_on_the_seed_alone(saved, monkeypatch):
    path = saved(np.tile([0, 51, 204, 255], (4000, 1)))
    values = read_data(path, binarize="sample", seed=3)
    np.testing.assert_allclose(values.mean(axis=0)[1:3], [0.2, 0.8], atol=0.025)  # 4 sigma
    assert not values[:, 0].any() and values[:, 3].all()
    assert (read_data(path, binarize="sample", seed=4) != values).any()
    monkeypatch.setattr(table, "BLOCK_CELLS", 1000)
    np.testing.assert_array_equal(read_data(path, binarize="sample", seed=3), values)
