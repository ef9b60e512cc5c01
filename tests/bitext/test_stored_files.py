"""Files that people keep: those of format 1 still open, and malformed ones are refused."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from core import bitext
from core.bitext import evaluation
from core.bitext.datasets import own_sets, sets
from core.errors import ArtefactError
from core.storage import store

FORMAT_1 = Path(__file__).parents[1] / "formats" / "bitext-1"
JUNK = [None, "x", -1, float("nan"), [], {}, [[1, 2]], 1e300]


@pytest.fixture
def kept(cache):
    shutil.copytree(FORMAT_1, cache)


@pytest.mark.parametrize("kind", ["classic", "subword"])
def test_format_1_opens_and_scores_as_it_did(kind, kept):
    model, task = bitext.load(f"sample-{kind}"), sets.task("sample")
    assert model.corpus.pairs == own_sets.STORE.load("sample").training.pairs
    assert bitext.Lexicon(model).look_up("small").translations[0].word == "küçük"
    (again,) = evaluation.evaluate(model, "again", [("sample", task)])
    first = evaluation.recorded(model, f"sample-{kind}", "sample")
    assert first.manifest.command.endswith(f"sample-{kind} --on sample")
    assert np.allclose(again.run.items["margin"], first.items["margin"], atol=2e-3)


def variants(value, depth=3):
    """`value` with each part in turn left out or made junk."""
    yield from JUNK
    if depth and isinstance(value, dict):
        for key in list(value)[:4]:
            yield {k: v for k, v in value.items() if k != key}
            yield from (value | {key: each} for each in variants(value[key], depth - 1))
    elif depth and isinstance(value, list) and value:
        yield value[1:]
        yield from ([each, *value[1:]] for each in variants(value[0], depth - 1))


def spoilt(artefact):
    manifest, files = artefact.manifest, artefact.files
    for settings in variants(manifest.settings, 2):
        yield replace(manifest, settings=settings), files
    for file in files:
        yield manifest, {name: content for name, content in files.items() if name != file}
        contents = [b"", b"PK\x03\x04", b"[" * 5000]
        if file.endswith(".json"):
            contents += map(store.pack_json, variants(artefact.json(file)))
        elif file.startswith(("scales", "pieces-forward")):
            arrays = artefact.arrays(file)
            for key, a in arrays.items():
                for b in (a[1:], a[..., None], a * 0, a + 200, a * 1e30, a * np.nan, a.astype(str)):
                    contents.append(store.pack_arrays(arrays | {key: b}))
        yield from ((manifest, {**files, file: content}) for content in contents)


@pytest.mark.parametrize("kind", ["classic", "subword"])
def test_a_malformed_model_is_refused_or_else_works(kind, kept, monkeypatch):
    artefact, refused = store.load(f"bitext/sample-{kind}", rebuild=""), 0
    for manifest, files in spoilt(artefact):
        forged = store.Artefact(artefact.name, manifest, files)
        monkeypatch.setattr(store, "describe", lambda *_, m=manifest, **__: m)
        monkeypatch.setattr(store, "load", lambda *_, a=forged, **__: a)
        try:
            model = bitext.load(f"sample-{kind}")
        except ArtefactError:
            refused += 1
        else:
            ranking = bitext.rank(model, "Evim çok küçük.", ["My house is small.", "Cold!"])
            assert sum(each.probability for each in ranking.candidates) == pytest.approx(1)
    assert refused > 100
