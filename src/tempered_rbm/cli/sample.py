"""``tempered-rbm sample``."""

import argparse
import re
from typing import Any

import numpy as np

from ..annealing.samples import sample_units
from ..columns import Columns
from ..interrupts import deferred_signals
from ..tables.decoding import given_row
from ..tables.pictures import MAX_PICTURE_CELLS, draw
from ..tables.wording import counted, quote
from ..tables.writing import sampled_columns, sequences_of, write_csv, write_fasta
from .files import data_record, load_model_run
from .output import Report
from .results import FASTA_SUFFIXES, check_result_file, writing

SUFFIXES = (".png", ".csv", ".npy", *FASTA_SUFFIXES)
_MIXING = "{round_trips:,} round trips in {ladders} ladders of {chains} chains"


def run(options: argparse.Namespace, report: Report) -> None:
    saved = load_model_run(options.run, report)
    path = check_result_file(options, SUFFIXES)
    suffix = path.suffix.lower()
    if suffix == ".png" and options.n * saved.model.visible > MAX_PICTURE_CELLS:
        most = MAX_PICTURE_CELLS // saved.model.visible
        raise ValueError(f"a picture holds at most {most:,} of these examples; write .npy or .csv")
    columns = saved.model.table_columns
    if suffix in FASTA_SUFFIXES and not all(map(_are_letters, columns.levels)):
        raise ValueError("FASTA needs a single letter for each level; write .csv")
    conditions = _conditions(options.given, columns)
    given, held = given_row(columns, conditions) if conditions else (None, {})
    mixing: dict[str, Any] = {}
    how = options.n, options.seed, options.burn_in, options.thin, options.threads
    rows = sample_units(saved.model, saved._data, "auto", *how, given, mixing, options.chains)
    with deferred_signals(), writing(path, saved) as stream:
        if suffix == ".npy":
            np.save(stream, rows)
        elif suffix == ".png":
            draw(rows, data_record(saved).get("row_shape", ())).save(stream, "PNG")
        elif suffix == ".csv":
            header = [columns.names] if columns.names else []
            write_csv(stream, header, sampled_columns(columns, rows, options.seed, held))
        else:
            names = (f"sample_{number + 1}" for number in range(len(rows)))
            letters = sampled_columns(columns, rows, options.seed, held)
            write_fasta(stream, names, sequences_of(letters))
    report.say(
        f"Wrote {counted(len(rows), 'example')} of {len(columns.levels):,} columns to {path}"
    )
    report.record(output=str(path), rows=len(rows), visible=rows.shape[1])
    if mixing:  # it is empty if every column was given
        found = _MIXING.format(**mixing) + f", barrier {mixing['barrier']:.2f}"
        report.row("Mixing", f"{'good' if mixing['mixed'] else 'poor'}: {found}")
        report.record(**mixing)


def _are_letters(levels: tuple[object, ...]) -> bool:
    return bool(levels) and all(re.fullmatch(r"[-.*A-Za-z]", str(level)) for level in levels)


def _conditions(pairs: list[str], columns: Columns) -> dict[str, str]:
    """Parse the flags `--given NAME=VALUE`. Only a column of ticked boxes takes an empty value."""
    given: dict[str, str] = {}
    for pair in pairs:  # a name or a level may hold an equals sign too
        fitting = [name for name in columns.labels if pair.startswith(f"{name}=")]
        name = max(fitting, key=len, default=pair.partition("=")[0])
        value = pair[len(name) + 1 :]
        is_box = bool(fitting) and "" in columns.levels[columns.labels.index(name)]
        if not (value or is_box):
            raise ValueError(f"--given needs NAME=VALUE, not {quote(pair)}")
        if given.setdefault(name, value) != value:
            raise ValueError(f"--given has two values for {quote(name)}")
    return given
