"""Copy a run file without its snapshots."""

import dataclasses
from pathlib import Path

from tempered_rbm import load_run
from tempered_rbm.runs.file import save_run


def main(output: Path, run_file: Path) -> None:
    save_run(dataclasses.replace(load_run(run_file), snapshots=()), output)
