"""Notices damage in the parts of a run file that HDF5 keeps no checksum of."""

import hashlib
import json
import mmap
import re
import struct
from typing import IO, Any

import h5py
import numpy as np

_HEAP = re.compile(rb"GCOL\x01\0\0\0(.{8})", re.DOTALL)  # its signature, version and size
_ENTRY = struct.Struct("<H6xQ")  # a text's number in the heap, or 0 for free space, and its size


def checksum(file: h5py.File) -> str:
    """Return the SHA-256 of the root's attributes and of the scalar datasets."""
    values = {name: file.attrs[name] for name in file.attrs if name not in ("checksum", "digest")}

    def add_if_single(name: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset) and item.shape == ():
            values[name] = item[()]

    file.visititems(add_if_single)
    text = json.dumps({name: np.asarray(values[name]).tolist() for name in sorted(values)})
    return hashlib.sha256(text.encode()).hexdigest()


def check_text_heaps(stream: IO[bytes]) -> None:
    """Refuse a heap of strings with a wrong entry size, on which HDF5 would loop for ever."""
    with mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content:
        heaps = [(found.start(), found[1]) for found in _HEAP.finditer(content)]
        for start, size in heaps:
            at, end = start + _ENTRY.size, start + int.from_bytes(size, "little")
            while at + _ENTRY.size <= min(end, len(content)):
                number, length = _ENTRY.unpack_from(content, at)
                step = _ENTRY.size + -(-length // 8) * 8 if number else length
                if not _ENTRY.size <= step <= end - at:
                    raise ValueError("the sizes of its texts do not add up")
                at += step
