"""Downloads, from a server on loopback: through the registry, the command line and the button."""

import hashlib
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from core.data.registry import DATA_SETS, DataFile, DataSet, locate
from core.errors import DataError

CONTENT = b"hello\n"
GIT_BLOB = "ce013625030ba8dba906f756967f9e9ca394464a"  # git hash-object


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        status, body, length = self.server.reply
        self.send_response(status)
        self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def host(no_datasets, monkeypatch):
    """A server that holds the data set `tiny`, which replaces all others for the test."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.reply = [], (200, CONTENT, len(CONTENT))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    files = (
        DataFile("tiny/a.txt", f"{address}/a", f"sha256:{hashlib.sha256(CONTENT).hexdigest()}"),
        DataFile("tiny/b.txt", f"{address}/b", f"git-blob:{GIT_BLOB}"),
    )
    declared = dict(DATA_SETS)
    DATA_SETS.clear()
    DATA_SETS["tiny"] = DataSet("tiny", "Tiny", "CC0", "Written for this test", files)
    yield server
    DATA_SETS.clear()
    DATA_SETS.update(declared)
    server.shutdown()
    server.server_close()


def test_nothing_is_downloaded_until_asked_and_then_only_once(host):
    with pytest.raises(DataError, match="data fetch tiny"):
        locate("tiny/a.txt")
    assert host.requests == []
    reports = []
    DATA_SETS["tiny"].fetch(lambda task, done, total: reports.append(done / total))
    DATA_SETS["tiny"].fetch()
    assert host.requests == ["/a", "/b"]
    assert reports == sorted(reports)
    assert reports[-1] == 1
    assert locate("tiny/b.txt").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, b"other\n", 6), "wrong checksum"),
        ((200, b"hel", 6), "Could not download|wrong checksum"),
        ((404, b"", 0), "Could not download.*error 404"),
        ((429, b"", 0), "too many requests"),
    ],
)
def test_a_bad_download_is_not_kept(host, cache, reply, cause):
    host.reply = reply
    with pytest.raises(DataError, match=cause):
        DATA_SETS["tiny"].fetch()
    assert [path for path in cache.rglob("*") if path.is_file()] == []


def test_a_download_into_a_cache_that_cannot_be_written_says_so(host, cache):
    cache.write_text("a file where the folder should be")
    with pytest.raises(DataError, match="cannot be written to"):
        DATA_SETS["tiny"].fetch()


def test_the_given_folder_comes_first_and_is_taken_as_it_is(host, tmp_path, monkeypatch):
    (own := tmp_path / "given/tiny/a.txt").parent.mkdir(parents=True)
    own.write_text("edited")
    monkeypatch.setenv("SHOWWORK_DATA", str(tmp_path / "given"))
    DATA_SETS["tiny"].fetch()
    assert (locate("tiny/a.txt"), host.requests) == (own, ["/b"])


def test_the_command_line_fetches_and_reports(host, showwork):
    assert showwork("data", "status").out.splitlines()[1].split()[:3] == ["tiny", "missing", "CC0"]
    fetched = showwork("data", "fetch")
    assert (fetched.code, fetched.out) == (0, "")
    assert "Licence: CC0" in fetched.err
    assert json.loads(showwork("data", "status", "--json").out)[0]["available"]


@pytest.mark.parametrize(("name", "cause"), [("huge", "Choose from tiny"), ("tiny", "Could not")])
def test_a_failed_fetch_exits_with_one_line(host, showwork, name, cause):
    host.reply = (500, b"", 0)
    result = showwork("data", "fetch", name)
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert cause in result.err


def test_the_button_downloads_on_request_and_survives_a_failure(host):
    from streamlit.testing.v1 import AppTest

    def page():
        import streamlit as st

        from pages.ui.datasets import offer_download

        st.text(offer_download("tiny"))

    app = AppTest.from_function(page, default_timeout=120).run()
    assert (app.text[0].value, host.requests) == ("False", [])
    assert "CC0" in app.caption[0].value
    good, host.reply = host.reply, (500, b"", 0)
    assert "Could not download" in app.button[0].click().run().error[0].value
    host.reply = good
    assert app.button[0].click().run().text[0].value == "True"


@pytest.mark.datasets("stories/SVAMP.json", "mathqa/dev.json")
def test_the_declared_checksums_are_those_of_the_real_files():
    for path in ("stories/SVAMP.json", "mathqa/dev.json"):
        (file,) = (f for each in DATA_SETS.values() for f in each.files if f.path == path)
        assert file.matches(Path(os.environ["SHOWWORK_DATA"], path).read_bytes())
