"""Join the parts of a measurement that was split over jobs."""

from pathlib import Path

from workflow.results.files import read_table, write_table


def main(output: Path, *parts: Path) -> None:
    write_table(output.stem, read_table(output.stem, parts), output)
