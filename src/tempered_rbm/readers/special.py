"""The text formats of two fields: Weka's ARFF, and alignments in FASTA."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..tables.wording import counted, quote
from .layout import Row
from .source import Request, optional_library
from .text import frame_of, line_reader, split

ARFF = re.compile(rb"(\xef\xbb\xbf)?(\s|%.*+)*+(@relation\s|(?<=.{16000})\Z)", re.IGNORECASE)
FASTA = re.compile(rb"(\xef\xbb\xbf)?\s*>[^\r\n]*[\r\n]+[-.*A-Za-z ]+([\r\n]|\Z)")
_ATTRIBUTE = re.compile(
    r"""\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(\{(?![ 01,]*\}))?""", re.IGNORECASE
)


def arff_frame(request: Request) -> pd.DataFrame:
    """SciPy's reader is not used, since it refuses strings and blanks before a level."""
    lines, attributes, start = line_reader(request), [], 0
    for start, line in enumerate(lines(), 1):  # noqa: B007
        if line.strip().lower().startswith("@data"):
            break
        attributes += [found] if (found := _ATTRIBUTE.match(line)) else []
    marks = (re.search("['\"]", line) for line in lines() if not line.startswith("%"))
    mark = next((found[0] for found in marks if found), "'")

    def rows() -> Iterator[Row]:
        texts = ("" if at < start or line[:1] == "%" else line for at, line in enumerate(lines()))
        for row in split(texts, ",", quotechar=mark, escapechar="\\"):
            if row.cells[0].startswith("{"):
                raise ValueError("it is sparse ARFF; convert it with Weka's SparseToNonSparse")
            if len(row.cells) != len(attributes):
                cells = counted(len(row.cells), "cell")
                raise ValueError(f"line {row.line} has {cells} for {len(attributes):,} attributes")
            yield row

    request.check_shape((1, len(attributes)))
    nominal = [at for at, found in enumerate(attributes) if found[4]]  # but for bits
    frame = frame_of(rows, len(attributes), request, nominal)
    return frame.set_axis([found[1] or found[2] or found[3] for found in attributes], axis=1)


def fasta_frame(request: Request) -> pd.DataFrame:
    """A column for each position. The alignment's gap, a dash or a dot, is a level like any."""
    fasta = optional_library("Bio.SeqIO.FastaIO", "fasta")
    names, letters, length = list[str](), bytearray(), 0
    for name, sequence in fasta.SimpleFastaParser(filter(str.strip, line_reader(request)())):
        length = length if names else len(sequence)
        names.append(name)
        if len(sequence) != length:
            raise ValueError(
                f"the sequence {quote(name)} has {len(sequence):,} letters and the first has "
                f"{length:,}; align them first, or remove the lower-case insertions of A3M"
            )
        if odd := re.search(r"[^-.*?A-Za-z]", sequence):
            raise ValueError(f"the sequence {quote(name)} holds {quote(odd[0])}")
        request.check_shape((len(names), length))
        letters += sequence.upper().replace(".", "-").encode()
    codes, alphabet = (
        np.frombuffer(letters, "i1").reshape(-1, length),
        pd.CategoricalDtype([*map(chr, range(96))]),
    )
    columns = {
        str(at + 1): pd.Categorical.from_codes(
            codes[:, at], dtype=alphabet
        ).remove_unused_categories()
        for at in range(length)
    }
    frame = pd.DataFrame({"id": names} | columns)
    frame.attrs = {"kind": "alignment", "ids": 1}
    return frame
