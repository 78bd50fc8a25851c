"""The MNIST files in data/mnist, checked against the originals and made binary."""

import gzip
import hashlib
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from tempered_rbm.data import binarize, permutation

FOLDER = Path(__file__).resolve().parents[3] / "data" / "mnist"
SHA256 = {
    "train-images-idx3-ubyte": "ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db",
    "train-labels-idx1-ubyte": "65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5",
    "t10k-images-idx3-ubyte": "0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7",
    "t10k-labels-idx1-ubyte": "ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2",
}
TRAINING_IMAGES = 60_000
CHUNK = 2_000


def read(name: str, folder: Path = FOLDER) -> np.ndarray:
    """One file's labels, or its images as rows. The checksum vouches for the header."""
    path = folder / f"{name}.gz"
    try:
        content = gzip.decompress(path.read_bytes())
    except (gzip.BadGzipFile, EOFError, zlib.error):
        content = b""
    if hashlib.sha256(content).hexdigest() != SHA256[name]:
        raise ValueError(f"{path} fails its checksum; restore it with git")
    if "labels" in name:
        return np.frombuffer(content, np.uint8, offset=8)
    return np.frombuffer(content, np.uint8, offset=16).reshape(-1, 784)


def visible(options: dict[str, Any]) -> int:
    return 784


def megabytes(options: dict[str, Any]) -> int:
    return 500 if options.get("binarize") == "resample" else 0


def generate(options: dict[str, Any]) -> tuple[dict[str, np.ndarray], float]:
    """Training rows and held-out rows: the last `validation` images, or else the test set."""
    per_class, validation = options.get("per_class"), options.get("validation", 0)
    how, seed = options.get("binarize", "sample"), options.get("seed", 0)
    grey = read("train-images-idx3-ubyte")
    binary = _binary(grey, how, seed, first_row=0)
    available = TRAINING_IMAGES - validation
    rows = permutation(available, seed)
    if per_class:
        labels = read("train-labels-idx1-ubyte")[rows]
        places = [np.flatnonzero(labels == digit)[:per_class] for digit in range(10)]
        if min(map(len, places)) < per_class:
            raise ValueError(f"validation: {validation} leaves fewer than {per_class} of a class")
        rows = rows[np.sort(np.concatenate(places))]
    if validation:
        test = binary[available:]
    else:
        test = _binary(read("t10k-images-idx3-ubyte"), how, seed, first_row=TRAINING_IMAGES)
    arrays = {"train": binary[rows], "test": test}
    if how == "resample":
        arrays["probabilities"] = grey[rows] / np.float32(255)
    return arrays, np.nan


def _binary(grey: np.ndarray, how: str, seed: int, first_row: int) -> np.ndarray:
    if how == "threshold":
        return (grey > 127).astype(np.uint8)
    starts = range(0, len(grey), CHUNK)
    return np.concatenate(
        [binarize(grey[at : at + CHUNK] / 255, seed, first_row=first_row + at) for at in starts]
    )
