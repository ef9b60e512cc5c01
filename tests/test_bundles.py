"""Model files: what goes out comes back, and nothing else comes in."""

import errno
import io
import os
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some
from safetensors.numpy import load, save

from core import bitext, bundles
from core.bundles.archive import pack
from core.errors import ArtefactError, InputError
from core.storage import artefacts, store, workspace
from core.stories import solve
from core.stories.models import catalogue

FILE = store.ROOT / "tests/formats/stories-model.showwork"
STORY = "Bo had 9 hats and lost 2 of them. How many hats are left?"
pytestmark = pytest.mark.usefixtures("cache")


def shipped(artefact, name="copy"):
    stored = store.load(artefact, rebuild="")
    return bundles.Bundle(artefact.split("/")[0], name, stored.manifest, stored.files)


def take(content, **options):
    content = content if isinstance(content, bytes) else pack(content)
    return bundles.install(bundles.read(("m.showwork", content), 40_000_000), **options)


def altered(bundle, files=(), **manifest):
    files = {**bundle.files, **dict(files)}
    return replace(bundle, files=files, manifest=replace(bundle.manifest, **manifest))


def zipped(members, start=b""):
    with zipfile.ZipFile(buffer := io.BytesIO(start), "a", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_a_file_of_format_1_is_imported_exported_and_removed(showwork, tmp_path):
    assert showwork("model", "import", FILE).code == 0
    assert "tiny" in catalogue.STORE.names() and solve(STORY, "tiny").answer == 7
    assert "--replace" in showwork("model", "import", FILE).err
    assert showwork("model", "export", "tiny", "--out", out := tmp_path / "m.showwork").code == 0
    assert bundles.read(out) == bundles.read(FILE)
    assert showwork("model", "import", out, "--replace").code == 0
    assert showwork("model", "list").out.split()[0] == "stories/tiny"
    assert showwork("model", "remove", "stories/tiny").code == 0
    assert showwork("model", "remove", "base").code == 2
    assert catalogue.STORE.names() == list(catalogue.SHIPPED)


@pytest.mark.parametrize(
    "artefact",
    [
        "stories/small",
        "stories/base",
        "programs/ranker",
        "programs/seq2prog",
        "programs/categories",
    ],
)
def test_each_kind_of_model_is_taken(artefact):
    subject, name = artefact.split("/")
    bundle = shipped(artefact, f"{name}.local" if subject == "programs" else "copy")
    bundles.install(bundle)
    assert store.load(f"{subject}/{bundle.name}", rebuild="").files == bundle.files


@pytest.mark.parametrize("kind", ["classic", "subword"])
def test_a_model_of_parallel_text_comes_back_with_its_pairs(kind, visitor_limits):
    words = {"bacu": "one", "deli": "two", "fomo": "red", "gasu": "dog", "hite": "sun"}
    pairs = [bitext.Pair(f"{a} {b}", f"{words[a]} {words[b]}") for a in words for b in words]
    corpus = bitext.Corpus(tuple(pairs), ("Toy", "English"), bitext.Spelling.PLAIN)
    bitext.save(bitext.train(kind, corpus), "toy", "train")
    visitor_limits(pairs=5)
    file = bundles.export("bitext", "toy")
    with workspace.using(workspace.of_visitor("ann")), pytest.raises(InputError, match="shared"):
        take(file)
    assert take(file, name="back") == "back"
    assert bitext.rank(bitext.load("back"), "gasu fomo", ["sun sea", "dog red"]).winner.index == 1
    with pytest.raises(InputError, match="do not fit together"):
        take(altered(shipped("bitext/toy"), {"pairs.json": b"[[1, 2]]"}))
    assert [thing.name for thing in artefacts.listing("bitext")] == ["back", "toy"]


@pytest.mark.parametrize(
    "name",
    ["base", "Base", "base-standard", "tfidf.local", "m.held-out", "../x", "a/b", "nul", "x."],
)
def test_a_model_cannot_pose_as_a_shipped_one_or_leave_its_folder(name):
    with pytest.raises(InputError, match="name"):
        take(replace(bundles.read(FILE), name=name), replace=True)
    with pytest.raises(InputError, match="MathQA model"):
        take(shipped("programs/ranker", name), replace=True)


def test_a_model_cannot_choose_what_is_loaded_beside_it(tmp_path):
    small = shipped("stories/small")
    (stage,) = small.manifest.settings["stages"]
    for base in (str(tmp_path), "someone/else"):
        stages = [{"recipe": stage["recipe"] | {"base_model": base}}]
        hidden = altered(small, settings={"stages": stages, "calibration": []})
        for bundle in (hidden, altered(hidden, base_model=base)):
            with pytest.raises(InputError, match=r"two different base models|does not load"):
                bundles.install(bundle)
    with pytest.raises(InputError, match="does not load"):
        bundles.install(altered(shipped("bitext/minilm"), base_model=str(tmp_path)))


def test_weights_that_do_not_fit_are_refused_at_once():
    small = shipped("stories/small")
    weights = load(small.files["weights.safetensors"])
    alone = {key: weights[key] for key in weights if "lora_B" not in key}
    for wrong in ({"head": weights["head"][:3]}, {"head": weights["head"] * np.nan}, alone):
        with pytest.raises(InputError, match="its weights"):
            bundles.install(altered(small, {"weights.safetensors": save(wrong)}))


def npz(shape, kind, body):
    header = {"descr": kind, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(buffer := io.BytesIO(), header)
    return zipped({"idf.npy": buffer.getvalue() + body})


def with_file(name, content):
    return pack(altered(bundles.read(FILE), {name: content}))


REFUSED = {
    "a table": (lambda: b"question,answer\n", "not a model file"),
    "cut short": (lambda: FILE.read_bytes()[:-30], "cut short"),
    "a path": (lambda: with_file("../../x.json", b"1"), "no part of a model"),
    "code": (lambda: zipped({"run.py": b""}, FILE.read_bytes()), "no part of a model"),
    "objects": (lambda: with_file("weights.npz", npz((1,), "|O", b"x" * 8)), "other than numbers"),
    "a false size": (lambda: with_file("weights.npz", npz((10**11,), "<f4", b"")), "damaged"),
    "too large": (lambda: with_file("x.json", b" " * 41_000_000), "more than 40 MB"),
    "too large inside": (
        lambda: with_file("x.npz", npz((41_000_000,), "|u1", bytes(41_000_000))),
        "more than 40 MB",
    ),
    "too many lists": (lambda: with_file("x.json", b"[]," * 3_000_000), "more than 40 MB"),
    "too many files": (lambda: zipped({f"{n}.json": b"" for n in range(500)}), "too many files"),
    "newer": (lambda: zipped({"bundle.json": b'{"format_version": 2}'}), "newer release"),
    "other labels": (lambda: with_file("labels.json", b'{"terms": []}'), "do not fit together"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_wrong_file_is_refused_with_the_cause_and_replaces_nothing(case, cache):
    make, cause = REFUSED[case]
    take(FILE.read_bytes())
    with pytest.raises(InputError, match=cause):
        take(make(), replace=True)
    assert catalogue.STORE.artefact("tiny").files == bundles.read(FILE).files
    assert list((cache / "trials").iterdir()) == []


@settings(max_examples=150)
@given(some.integers(0, 10**6), some.integers(1, 255))
def test_any_damaged_byte_gives_the_same_model_or_a_refusal(place, flip):
    content = bytearray(FILE.read_bytes())
    content[place % len(content)] ^= flip
    try:
        bundle = bundles.read(("m", bytes(content)))
    except InputError as error:
        assert str(error).startswith("m ")
    else:
        assert bundle == bundles.read(FILE)


@pytest.mark.parametrize("writes", range(7))  # four in the trial, then the real ones
def test_a_full_disk_during_an_import_leaves_the_earlier_model(writes, monkeypatch):
    take(shipped("stories/tfidf", "tiny"))
    allowed = iter(range(writes))

    def fsync(descriptor):
        if next(allowed, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(ArtefactError, match="No space left"):
        take(FILE.read_bytes(), replace=True)
    assert catalogue.STORE.artefact("tiny").files == shipped("stories/tfidf").files


def test_a_process_killed_during_an_import_leaves_the_earlier_model():
    take(shipped("stories/tfidf", "tiny"))
    script = f"""
import os
from core import bundles
writes = iter(range(7))  # all but the last, which is the manifest's
os.fsync = lambda descriptor: next(writes, None) is None and os._exit(9)
bundles.install(bundles.read({str(FILE)!r}), replace=True)
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=store.ROOT).returncode == 9
    assert catalogue.STORE.artefact("tiny").files == shipped("stories/tfidf").files


def test_a_visitor_has_their_model_to_themselves():
    with workspace.using(workspace.of_visitor("ann")):
        take(FILE.read_bytes())
        assert [thing.name for thing in artefacts.listing("stories")] == ["tiny"]
    with (
        workspace.using(workspace.of_visitor("bo")),
        pytest.raises(InputError, match="no model"),
    ):
        bundles.export("stories", "tiny")
