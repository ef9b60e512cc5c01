"""A stand-in for the Hugging Face hub, on loopback."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from core.data import hub


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        server = self.server
        *_, revision, name = self.path.split("/")
        content = server.files.get(name, b"")
        if content:
            server.revisions.append(revision)
        self.send_response(server.status if content else 404)
        self.send_header("X-Repo-Commit", revision)
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return content

    def do_GET(self):
        content, faults = self.do_HEAD(), self.server.faults
        fault = faults.pop(0) if faults and self.path.endswith(hub.WEIGHTS) else None
        half = len(content) // 2
        self.wfile.write(content[: {"cut": half, "stall": half, "empty": 0}.get(fault)])
        if fault == "stall":
            self.server.stalled.set()
            self.server.may_end.wait()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def local_hub(tmp_path, monkeypatch):
    """A server for this process and its children, whose hub cache is `tmp_path`.

    Every repository holds `files`. `faults` is what goes wrong with the next requests for weights.
    """

    def point_at(port):
        address = f"http://127.0.0.1:{port}"
        monkeypatch.setenv("HF_ENDPOINT", address)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.files, server.status, server.faults, server.revisions = {}, 200, [], []
    server.stalled, server.may_end, server.point_at = threading.Event(), threading.Event(), point_at
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    point_at(server.server_port)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    yield server
    server.may_end.set()
    server.shutdown()
    server.server_close()
