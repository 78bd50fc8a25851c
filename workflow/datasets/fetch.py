"""Get a data file that a study pins by its address and its SHA-256."""

import hashlib
import shutil
import string
from http.client import HTTPException
from pathlib import Path
from urllib.parse import quote, urlsplit
from urllib.request import urlopen

from tempered_rbm.atomic import replacing

LOCAL = Path(__file__).resolve().parents[2] / "data" / "local"
TIMEOUT_SECONDS = 60


def is_address(path: str) -> bool:
    return path.startswith(("https://", "http://"))


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check(path: Path, sha256: str) -> None:
    if (found := sha256_of(path)) != sha256:
        raise ValueError(f"{path} has the SHA-256 {found}, not {sha256}")


def local_copy(address: str, sha256: str) -> Path:
    """A copy that someone put in data/local, or else the place for a fetched one.

    The name of that begins with its digest, since many addresses end in the same name.
    """
    by_hand = LOCAL / _name(address)
    fetched = LOCAL / f"{sha256[:12]}-{_name(address)}"
    return by_hand if by_hand.is_file() and not fetched.is_file() else fetched


def obtain(address: str, sha256: str) -> Path:
    """The checked local copy, fetched first if there is none."""
    path = local_copy(address, sha256)
    if path.is_file():
        try:
            check(path, sha256)
        except ValueError as error:
            raise ValueError(f"{error}; move it away to fetch {address}") from None
        return path
    LOCAL.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        _download(address, draft)
        if (found := sha256_of(draft)) != sha256:
            raise ValueError(f"{address} sent a file with the SHA-256 {found}, not {sha256}")
    return path


def in_ascii(address: str) -> str:
    """As a browser sends it: other letters and spaces are encoded, and what is encoded stays."""
    parts = urlsplit(address)
    host, colon, port = parts.netloc.partition(":")
    parts = parts._replace(netloc=host.encode("idna").decode() + colon + port)
    return quote(parts.geturl(), safe=string.punctuation)


def _download(address: str, target: Path) -> None:
    try:
        with (
            urlopen(in_ascii(address), timeout=TIMEOUT_SECONDS) as response,
            target.open("wb") as file,
        ):
            shutil.copyfileobj(response, file)
            if response.length:  # reading in blocks does not notice
                raise ConnectionError(f"the connection was cut {response.length:,} bytes early")
    except (OSError, HTTPException, UnicodeError) as error:
        raise ValueError(
            f"cannot fetch {address}: {error}. Try again, or put a copy at {LOCAL / _name(address)}"
        ) from None


def _name(address: str) -> str:
    return urlsplit(address).path.rpartition("/")[2]
