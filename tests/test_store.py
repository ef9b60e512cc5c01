"""An artefact is whole, or its error names the file and how to restore it."""

import errno
import json
import os
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest

from core.errors import ArtefactError, InputError
from core.storage import store

NAME = "models/tiny"
MANIFEST = store.Manifest("train tiny", {"rank": 2}, seed=1, data={"stories": "abc"})
OLD, NEW = {"a.json": b"1", "b.json": b"2"}, {"a.json": b"3", "b.json": b"4"}


@pytest.fixture(autouse=True)
def shipped(cache, tmp_path, monkeypatch):
    monkeypatch.setattr(store, "SHIPPED", tmp_path / "shipped")


def load(**options):
    return store.load(NAME, rebuild="train tiny", **options)


def test_what_is_saved_is_loaded():
    table = pd.DataFrame({"word": ["nan", "ā"], "count": [1, 2]})
    files = {
        "words.json": store.pack_json(["ā"]),
        "weights.npz": store.pack_arrays({"w": np.eye(2, dtype=np.float16)}),
        "rows.parquet": store.pack_table(table),
    }
    store.save(NAME, MANIFEST, files)
    artefact = load(data={"stories": "abc"})
    assert artefact.manifest == MANIFEST == store.describe(NAME, rebuild="")
    assert artefact.json("words.json") == ["ā"]
    assert artefact.arrays("weights.npz")["w"].tolist() == [[1, 0], [0, 1]]
    pd.testing.assert_frame_equal(artefact.table("rows.parquet"), table)


def test_saving_again_leaves_only_the_new_files_and_removing_leaves_none():
    store.save(NAME, MANIFEST, OLD)
    before = load().fingerprint
    folder = store.save(NAME, MANIFEST, NEW)
    assert (load().files, len(list(folder.iterdir()))) == (NEW, 3)
    assert load().fingerprint != before
    assert store.names("models") == [NAME]
    store.remove(NAME)
    assert not store.exists(NAME)
    with pytest.raises(ArtefactError, match=r"is missing.*train tiny"):
        load()


def test_a_fingerprint_depends_on_order_and_boundaries():
    assert len({store.fingerprint(p) for p in (["ab", "c"], ["a", "bc"], ["c", "ab"])}) == 3


@pytest.mark.parametrize(("ship", "advice"), [(False, "train tiny"), (True, "git restore")])
@pytest.mark.parametrize("pattern", ["a.*", "manifest.json"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"[1, 2", "damaged"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "Git LFS pointer"),
    ],
)
def test_a_broken_file_is_named_with_its_cure(ship, advice, pattern, content, cause):
    (path,) = store.save(NAME, MANIFEST, {"a.json": b"[1, 2, 3]"}, ship=ship).glob(pattern)
    path.write_bytes(content)
    with pytest.raises(ArtefactError, match=f"{path.name} .*{cause}.*{advice}"):
        load()


def test_a_newer_or_stale_artefact_is_refused():
    path = store.save(NAME, MANIFEST, OLD) / store.MANIFEST
    with pytest.raises(ArtefactError, match="stale: stories"):
        load(data={"stories": "xyz"})
    newer = {**json.loads(path.read_text()), "format_version": store.FORMAT_VERSION + 1}
    path.write_text(json.dumps(newer))
    with pytest.raises(ArtefactError, match="newer release"):
        load()


def test_a_shipped_artefact_is_not_overwritten_or_removed():
    store.save(NAME, MANIFEST, OLD, ship=True)
    with pytest.raises(InputError, match="is shipped"):
        store.save(NAME, MANIFEST, NEW)
    store.remove(NAME)
    assert load().files == OLD


@pytest.mark.parametrize("name", ["../out", "models/../../out", "/out", "", "a b", "a\\b"])
def test_a_name_cannot_leave_the_cache(name, tmp_path):
    with pytest.raises(InputError):
        store.save(name, MANIFEST, OLD)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("survived", [0, 1, 2])
def test_a_full_disk_leaves_the_earlier_artefact(survived, monkeypatch):
    store.save(NAME, MANIFEST, OLD)
    room = iter(range(survived))

    def fsync(descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(ArtefactError, match="No space left"):
        store.save(NAME, MANIFEST, NEW)
    assert load().files == OLD


@pytest.mark.parametrize("survived", [0, 2])
def test_a_killed_write_leaves_the_earlier_artefact_and_no_lock(survived):
    store.save(NAME, MANIFEST, OLD)
    script = f"""
import os
from core.storage import store
writes = iter(range({survived}))
os.fsync = lambda descriptor: next(writes, None) is None and os._exit(9)
store.save({NAME!r}, store.Manifest("train tiny"), {NEW!r})
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=store.ROOT).returncode == 9
    assert load().files == OLD
    assert len(list(store.save(NAME, MANIFEST, NEW).iterdir())) == 3


def test_two_writers_never_mix_their_files():
    def write(files):
        for _ in range(5):
            store.save(NAME, MANIFEST, files)

    writers = [threading.Thread(target=write, args=(files,)) for files in (OLD, NEW)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert load().files in (OLD, NEW)
