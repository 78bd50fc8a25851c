"""The text formats of two fields: Weka's ARFF, and alignments in FASTA."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..tables.wording import counted, quote
from .blocks import frame_of, gathered
from .layout import Row
from .source import Request, optional_library
from .text import lines_of, split, text_reader

ARFF = re.compile(rb"(\xef\xbb\xbf)?(\s|%.*+)*+(@relation\s|(?<=.{16000})\Z)", re.IGNORECASE)
FASTA = re.compile(rb"(\xef\xbb\xbf)?\s*>[^\r\n]*[\r\n]+[-.*?A-Za-z \t]+([\r\n]|\Z)")
_COMMENT = re.compile(r"""^\s*%.*|\s%[^'"]*$""")
_ATTRIBUTE = re.compile(
    r"""\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(\{(?![ 01,]*\}))?""", re.IGNORECASE
)


def arff_frame(request: Request) -> pd.DataFrame:
    """SciPy's reader is not used, since it refuses strings and blanks before a level."""
    pieces, attributes, start = text_reader(request), [], 0
    for start, line in enumerate(lines_of(pieces(0)), 1):  # noqa: B007
        if line.strip().lower().startswith("@data"):
            break
        attributes += [found] if (found := _ATTRIBUTE.match(line)) else []
    marks = (re.search("['\"]", line) for line in lines_of(pieces(start)) if line[0] != "%")
    mark = next((found[0] for found in marks if found), "'")

    def rows() -> Iterator[Row]:
        texts = (
            _COMMENT.sub("", line) if "%" in line else line for line in lines_of(pieces(start))
        )
        for row in split(texts, ",", start + 1, quotechar=mark, escapechar="\\"):
            if row.cells[0].startswith("{"):
                raise ValueError("it is sparse ARFF; convert it with Weka's SparseToNonSparse")
            if len(row.cells) != len(attributes):
                cells = counted(len(row.cells), "cell")
                raise ValueError(f"line {row.line} has {cells} for {len(attributes):,} attributes")
            yield row

    request.check_shape((1, width := len(attributes)))
    nominal = [at for at, found in enumerate(attributes) if found[4]]  # but for bits
    frame = frame_of(lambda: gathered(rows(), width), width, request, nominal)
    # Only a nominal attribute declares that its values are levels.
    undeclared = {*frame.select_dtypes("category")} - {*nominal}
    frame = frame.astype(dict.fromkeys(undeclared, object)) if undeclared else frame
    frame.attrs["kind"] = "arff"
    return frame.set_axis([found[1] or found[2] or found[3] for found in attributes], axis=1)


def fasta_frame(request: Request) -> pd.DataFrame:
    """A column for each position. The alignment's gap, a dash or a dot, is a level like any."""
    fasta = optional_library("Bio.SeqIO.FastaIO", "fasta")
    names, letters, length = list[str](), bytearray(), 0
    for name, sequence in fasta.SimpleFastaParser(
        filter(str.strip, lines_of(text_reader(request)(0)))
    ):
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
