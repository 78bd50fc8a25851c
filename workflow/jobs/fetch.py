"""Fetch a pinned data file, or check the copy that is here."""

from workflow.datasets.fetch import obtain


def main(*, address: str, sha256: str) -> None:
    print(f"{obtain(address, sha256)} has the SHA-256 {sha256}")
