"""What every test gets: a cache of its own, and ways to run the command line and the pages."""

import os
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).resolve().parent.parent

# Property tests draw the same examples on every run, and none of them is timed.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    """`@pytest.mark.datasets("stories/SVAMP.json")` skips unless `$SHOWWORK_DATA` has the file."""
    folder = os.environ.get("SHOWWORK_DATA")
    for marker in item.iter_markers("datasets"):
        if not folder:
            pytest.skip("needs the public data sets; set SHOWWORK_DATA")
        if missing := [file for file in marker.args if not Path(folder, file).exists()]:
            pytest.skip(f"needs {', '.join(missing)} under SHOWWORK_DATA")


@pytest.fixture(scope="session", autouse=True)
def session_cache(tmp_path_factory):
    """No test reads or writes the person's own cache."""
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHOWWORK_CACHE", str(folder))
        # Preparing a T5 takes seconds, so all runs of the tests share one folder for that.
        patch.setenv("SHOWWORK_PREPARED", str(Path(tempfile.gettempdir(), "showwork-tests")))
        yield folder


@pytest.fixture(scope="module", autouse=True)
def module_cache(session_cache, tmp_path_factory):
    """What one test file stores is not seen by the next, so the files can run in any order."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHOWWORK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty writable cache for this test alone."""
    monkeypatch.setenv("SHOWWORK_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def visitor_limits(monkeypatch):
    """`visitor_limits(pairs=5)` changes the limits of the visitors who come after it."""
    from core.serving import limits

    def change(**changed):
        monkeypatch.setattr(limits, "VISITOR", replace(limits.VISITOR, **changed))

    return change


@pytest.fixture
def no_datasets(cache, monkeypatch):
    """A machine on which nothing has been downloaded."""
    monkeypatch.delenv("SHOWWORK_DATA", raising=False)


@pytest.fixture(scope="session")
def flan_t5():
    """The pretrained weights, downloaded if need be; skips where the hub is out of reach."""
    from core.data import hub
    from core.errors import ModelUnavailableError
    from core.stories.training import curriculum

    try:
        return [hub.fetch(name) for name in (curriculum.SMALL, curriculum.BASE)]
    except ModelUnavailableError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    """The folder of a tiny T5 with random weights."""
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import T5Config, T5ForConditionalGeneration

    from core.stories.grammar import SYLLABUS_LANGUAGE
    from core.stories.models.vocabulary import symbols_for

    folder = tmp_path_factory.mktemp("t5")
    words = ["▁had", "▁gets", "▁loses", "▁each"]
    symbols = symbols_for(SYLLABUS_LANGUAGE).values()
    tokens = dict.fromkeys(["<pad>", "</s>", "<unk>", "▁", *symbols, *words])
    tokenizer = Tokenizer(models.WordLevel({t: i for i, t in enumerate(tokens)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    config = T5Config(
        vocab_size=len(tokens),
        d_model=32,
        d_kv=8,
        d_ff=64,
        num_layers=2,
        num_heads=4,
        feed_forward_proj="gated-gelu",
        tie_word_embeddings=False,
        decoder_start_token_id=0,
    )
    model = T5ForConditionalGeneration(config)
    model.lm_head.weight.data *= 0.2
    model.save_pretrained(folder)
    return folder


@dataclass(frozen=True)
class Outcome:
    code: int
    out: str
    err: str


@pytest.fixture
def showwork(monkeypatch, capsys):
    """`showwork("data", "status")` runs the command line in this process."""
    from core.cli.main import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["showwork", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def run_page(monkeypatch):
    """`run_page("lexicon", word="agua")` is the `AppTest` of that page, after its first run."""
    from streamlit.testing.v1 import AppTest

    monkeypatch.setenv("SHOWWORK_PUBLIC", "0")  # a session without a browser would be a visitor

    def run(name, **query):
        app = AppTest.from_file(ROOT / "app.py", default_timeout=300)
        app.query_params.update(query)
        return app.switch_page(f"pages/{name}.py").run()

    return run
