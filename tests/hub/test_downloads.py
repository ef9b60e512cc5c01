"""Pretrained weights, in downloads that succeed, fail and are cut short."""

import errno
import os
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock
from huggingface_hub import constants, file_download
from safetensors.numpy import save

from core.bitext.models.minilm import REPOSITORY as MINILM
from core.data import hub
from core.errors import ArtefactError, ModelUnavailableError
from core.storage.workspace import ROOT
from core.stories.training.curriculum import BASE, SMALL

CONTENTS = {name: f'["{name}"]'.encode() for name in hub.FILES}
CONTENTS[hub.WEIGHTS] = WEIGHTS = save({"w": np.ones(3_000_000, np.uint8)})
HALF = len(WEIGHTS) // 2


@pytest.fixture
def server(local_hub, monkeypatch):
    local_hub.files = CONTENTS
    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 500_000)
    monkeypatch.setattr(time, "sleep", lambda seconds: None)  # between the hub's attempts
    return local_hub


def parts(folder):
    return list(folder.rglob("*.incomplete"))


@pytest.mark.parametrize("repository", [SMALL, BASE, MINILM])
def test_the_pinned_revision_is_downloaded_once(server, repository):
    folder = hub.fetch(repository)
    assert {name: (folder / name).read_bytes() for name in hub.FILES} == CONTENTS
    assert set(server.revisions) == {hub.REVISIONS[repository]} == {folder.name}
    server.revisions.clear()
    assert hub.fetch(repository) == folder and server.revisions == []


def test_a_download_that_is_cut_short_is_tried_again_and_counted_once(server):
    server.faults, reports = ["cut", "cut"], []
    folder = hub.fetch(SMALL, lambda task, done, total: reports.append((done, total)))
    assert (folder / hub.WEIGHTS).read_bytes() == WEIGHTS
    assert max(reports) == reports[-1] == (3, 3)


@pytest.mark.parametrize(
    ("status", "faults", "cause"),
    [
        (429, [], "too many requests"),
        (503, [], "error 503"),
        (200, ["cut"] + ["empty"] * 20, "no connection to the server, or it broke"),
    ],
)
def test_a_failed_download_names_its_cause_and_leaves_nothing(
    server, tmp_path, status, faults, cause
):
    server.status, server.faults = status, faults
    with pytest.raises(ModelUnavailableError, match=f"{cause}.*tfidf needs no download"):
        hub.fetch(SMALL, instead="tfidf")
    assert parts(tmp_path) == [] and hub.local_folder(SMALL) is None


def test_no_network_has_its_own_message(server):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        server.point_at(deaf.getsockname()[1])
        with pytest.raises(ModelUnavailableError, match="Check the network"):
            hub.fetch(SMALL)


def test_a_full_disk_has_its_own_message(server, tmp_path, monkeypatch):
    def fill(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(file_download, "http_get", fill)
    with pytest.raises(ModelUnavailableError, match=f"disk that holds .*{tmp_path.name}.* is full"):
        hub.fetch(SMALL)
    assert parts(tmp_path) == []


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
@pytest.mark.parametrize(("stop", "code", "left"), [("SIGINT", 130, 0), ("SIGKILL", -9, 1)])
def test_a_stopped_download_ends_at_once_and_its_part_is_deleted(
    server, tmp_path, stop, code, left
):
    server.faults = ["stall"]
    script = (
        "import signal; from core.cli.main import main;"
        "signal.signal(signal.SIGINT, signal.default_int_handler); main()"  # a shell may ignore it
    )
    command = [sys.executable, "-c", script, "solve", "Add 2 and 5.", "--model", "small"]
    with subprocess.Popen(command, cwd=ROOT) as process:
        try:
            assert server.stalled.wait(180)  # this and the next bound a hang
            process.send_signal(getattr(signal, stop))
            assert process.wait(180) == code
        finally:
            process.kill()
    assert len(parts(tmp_path)) == left
    hub.fetch(SMALL)
    assert parts(tmp_path) == []


def test_the_part_of_a_download_that_is_still_going_is_left_alone(server, tmp_path):
    folder = "models--google--flan-t5-small"
    part = tmp_path / folder / "blobs/abc.123.incomplete"
    part.parent.mkdir(parents=True)
    part.touch()
    with FileLock(tmp_path / ".locks" / folder / "abc.lock"):
        hub.fetch(SMALL)
    assert part.exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [(WEIGHTS[:HALF], "cut short"), (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS")],
    ids=["cut", "pointer"],
)
def test_damaged_pretrained_weights_are_named_with_a_cure_that_works(server, content, cause):
    weights = hub.fetch(SMALL) / hub.WEIGHTS
    weights.write_bytes(content)
    with pytest.raises(ArtefactError, match=f"{hub.WEIGHTS} .*{cause}") as refusal:
        hub.fetch(SMALL)
    Path(re.search("Delete (.*) to have", str(refusal.value))[1]).unlink()
    assert (hub.fetch(SMALL) / hub.WEIGHTS).read_bytes() == WEIGHTS
