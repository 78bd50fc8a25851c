"""Join the parts of a measurement that was split over jobs."""

from pathlib import Path

from workflow.results.files import read_table, write_table


def main(output: Path, origin_file: Path, *parts: Path, origin: str) -> None:
    """By its `origin`, `publish` tells whether the table is still the study's."""
    origin_file.write_text(origin)
    write_table(output.stem, read_table(output.stem, parts), output)
