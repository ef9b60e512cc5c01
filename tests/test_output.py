"""Where a command's result goes: a file that is never left half written, or standard output."""

import errno
import os
import subprocess
import sys

import pytest

from core.storage.workspace import ROOT

SOLVE = ("solve", "Xōchitl has 12 pens and gets 2 more. How many has she?", "--model", "tfidf")


@pytest.mark.parametrize(
    ("interruption", "code"),
    [(KeyboardInterrupt(), 130), (OSError(errno.ENOSPC, "No space left on device"), 2)],
)
def test_an_interrupted_out_keeps_the_file_that_was_there(
    showwork, tmp_path, monkeypatch, interruption, code
):
    def interrupt(descriptor):
        raise interruption

    out = tmp_path / "answer.txt"
    out.write_text("earlier")
    monkeypatch.setattr(os, "fsync", interrupt)
    assert showwork(*SOLVE, "--out", out).code == code
    assert (out.read_text(), list(tmp_path.iterdir())) == ("earlier", [out])


@pytest.mark.skipif(os.name == "nt", reason="needs links, pipes and file modes")
def test_out_follows_a_link_keeps_the_mode_and_writes_to_a_pipe(showwork, tmp_path):
    out, link, pipe = tmp_path / "answer.txt", tmp_path / "link", tmp_path / "pipe"
    out.touch(mode=0o600)
    link.symlink_to(out)
    showwork(*SOLVE, "--out", link)
    assert link.is_symlink() and out.stat().st_mode & 0o777 == 0o600
    assert out.read_text(encoding="utf-8") == showwork(*SOLVE).out

    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        showwork(*SOLVE, "--out", pipe)
        assert reader.read() == out.read_bytes()


def test_redirected_output_is_utf_8_under_the_default_encoding_of_windows(showwork):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    command = [sys.executable, "-m", "core", *SOLVE]
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True)
    assert result.returncode == 0
    assert result.stdout.decode().splitlines() == showwork(*SOLVE).out.splitlines()
    assert "Xōchitl".encode() in result.stdout


@pytest.mark.parametrize(
    "command",
    [
        "solve --model tfidf --file FILE",
        "program solve --file FILE",
        "evaluate programs --file FILE",
        "train classic --pairs FILE",
        "train subword --contest FOLDER",
    ],
)
def test_out_never_writes_over_a_file_that_the_command_reads(showwork, cache, tmp_path, command):
    content = "question,answer\nAl has 2 pens and gets 3. How many now?,5\n"
    file = tmp_path / "training_set.csv"
    file.write_text(content)
    paths = {"FILE": file, "FOLDER": tmp_path}
    outcome = showwork(*(paths.get(word, word) for word in command.split()), "--out", file)
    assert outcome.code == 2 and "is an input" in outcome.err
    assert file.read_text() == content
