"""Aligned sequences in FASTA, A2M or A3M: a column of ids, and then a column for each position."""

import re

import numpy as np
import pyarrow as pa

from ..cells import Cells, Letters, Text
from ..table import Table
from ..wording import counted, quote
from .source import Request, optional_library
from .text import pieces

START = re.compile(rb"(\xef\xbb\xbf)?(\s|#.*+)*+>[^\r\n]*[\r\n]+[-.*?A-Za-z \t]+([\r\n]|\Z)")
INSERTION = re.compile(r"[a-z.]+")  # in A2M and A3M, what lies between the model's positions
_ANNOTATION = re.compile(r"(ss|sa)_(dssp|pred|conf)\b")  # HH-suite's lines of structure in A3M


def fasta_table(request: Request) -> Table:
    fasta = optional_library("Bio.SeqIO.FastaIO", "fasta")
    lines = (line for line in pieces(request) if line.strip() and line[0] != "#")
    records = [*fasta.SimpleFastaParser(lines)]
    if annotations := sum(bool(_ANNOTATION.match(name)) for name, _ in records):
        request.notes.append(f"skipped {counted(annotations, 'record')} of secondary structure")
    records = [record for record in records if not _ANNOTATION.match(record[0])]
    request.check_shape((len(records), 1))
    names, sequences = map(list, zip(*records, strict=True))
    aligned = _aligned(sequences, request)
    for name, sequence, letters in zip(names, sequences, aligned, strict=True):
        if odd := re.search(r"[^-.*?A-Za-z]", sequence):
            raise ValueError(f"the sequence {quote(name)} holds {quote(odd[0])}")
        if len(letters) != len(aligned[0]):
            raise ValueError(
                f"the sequence {quote(name)} has {len(letters):,} letters and the first has "
                f"{len(aligned[0]):,}; align them first"
            )
    length = len(aligned[0])
    request.check_shape((len(names), length))
    text = "".join(aligned).upper().replace(".", "-").encode()
    positions = np.frombuffer(text, np.uint8).reshape(-1, length).T.copy()
    cells: list[Cells] = [Text(pa.chunked_array([names])), *map(Letters, positions)]
    header = ["id", *(str(at + 1) for at in range(length))]
    return Table(cells, len(names), "alignment", header, [header], ids={0}, sequences=sequences)


def _aligned(sequences: list[str], request: Request) -> list[str]:
    """The sequences without insertions if the file is A2M or A3M, and otherwise as they are.

    In those formats all have as many capitals and dashes, and A2M has them in the same places.
    """
    matches = [INSERTION.sub("", sequence) for sequence in sequences]
    lengths, full_lengths = {*map(len, matches)}, {*map(len, sequences)}
    if lengths == full_lengths or not re.search("[A-Z]", "".join(matches)):
        return sequences
    if len(full_lengths) == 1:
        places = {tuple(part.span() for part in INSERTION.finditer(each)) for each in sequences}
        positions = request.known.all_names if request.known else ()  # a run may have them all
        are_deletions = len(places) > 1 and not any(re.search("[a-z]", each) for each in sequences)
        if are_deletions or len(lengths) > 1 or str(len(sequences[0])) in positions:
            return sequences
    request.notes.append("left out the insertions, which lower case and dots mark")
    return matches
