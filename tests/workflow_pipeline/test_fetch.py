"""Fetching a pinned file, from a server on the loopback interface."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from workflow.datasets import fetch
from workflow.datasets.kinds import file

CONTENT = b"0,1,1\n1,0,1\n" * 100
SHA256 = hashlib.sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        how = self.path.split("/")[1]
        body = CONTENT.replace(b"0,1", b"1,1") if how == "other" else CONTENT
        self.send_response(404 if how == "absent" else 200)
        if how == "chunked":
            self.send_header("Transfer-Encoding", "chunked")
            body = b"%x\r\n" % len(body) + body
        else:
            self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body[:600] if how in ("cut", "chunked") else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(fetch, "LOCAL", tmp_path)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.address = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_file_is_fetched_once_and_read(server):
    dataset = {"path": f"{server.address}/good/rows.csv", "sha256": SHA256}
    for _ in range(2):
        assert file.read(dataset)["train"].tolist() == [[0, 1, 1], [1, 0, 1]] * 100
    assert server.requests == ["/good/rows.csv"]


@pytest.mark.parametrize("name", ["données 1.csv?à=1", "donn%C3%A9es%201.csv?%C3%A0=1"])
def test_an_address_may_have_any_letters(server, name):
    assert fetch.obtain(f"{server.address}/good/{name}", SHA256).read_bytes() == CONTENT
    assert server.requests == ["/good/donn%C3%A9es%201.csv?%C3%A0=1"]


def test_a_host_may_have_any_letters():
    assert fetch.in_ascii("https://bücher.example:8/a") == "https://xn--bcher-kva.example:8/a"


def test_two_addresses_may_end_in_one_name(server):
    other = CONTENT.replace(b"0,1", b"1,1")
    first = fetch.obtain(f"{server.address}/good/rows.csv", SHA256)
    second = fetch.obtain(f"{server.address}/other/rows.csv", hashlib.sha256(other).hexdigest())
    assert (first.read_bytes(), second.read_bytes()) == (CONTENT, other)


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ("other", f"sent a file with the SHA-256 .*, not {SHA256}"),
        ("cut", "cut 600 bytes early. Try again, or put a copy at .*rows.csv"),
        ("chunked", "cannot fetch .*IncompleteRead"),
        ("absent", "cannot fetch .*404"),
    ],
)
def test_a_failed_fetch_is_named_and_leaves_nothing(server, tmp_path, how, message):
    with pytest.raises(ValueError, match=message):
        fetch.obtain(f"{server.address}/{how}/rows.csv", SHA256)
    assert list(tmp_path.iterdir()) == []


def test_a_local_copy_is_taken_if_it_is_right_and_kept_if_it_is_not(server, tmp_path):
    copy, address = tmp_path / "rows.csv", f"{server.address}/good/rows.csv"
    copy.write_bytes(CONTENT)
    assert fetch.obtain(address, SHA256) == copy
    copy.write_bytes(b"mine")
    with pytest.raises(ValueError, match=r"rows\.csv has the SHA-256 .*move it away"):
        fetch.obtain(address, SHA256)
    assert (copy.read_bytes(), server.requests) == (b"mine", [])
