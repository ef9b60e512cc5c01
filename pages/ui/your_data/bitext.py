"""The tab for parallel text: bring pairs in any two languages, and train on them."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache, partial
from html import escape
from pathlib import Path

import streamlit as st

from core import bitext
from core.bitext import Corpus, Side, Spelling, tasks
from core.bitext.corpus import files
from core.bitext.datasets import contest, elotl, own_sets
from core.bitext.datasets.own_sets import PairSet
from core.bitext.models import catalogue
from core.data.files import Report, Upload
from core.data.tables import MissingColumnError
from core.errors import InputError
from core.serving import memory, typed_text
from core.storage import workspace

from .. import controls, glossary, tables, text
from ..bitext import choices, drawing
from . import jobs, uploads
from .uploads import Column
from .views import YourDataView

_KEY = "yours.bitext"
_SOURCES = {
    "file": "One file",
    "aligned": "Two aligned files",
    "contest": "A contest's files",
    **{name: language for name, (language, _) in elotl.OTHERS.items()},
}
_COLUMNS = (
    Column("source", "Query language", help="The language that you want to understand."),
    Column("target", "Translations", help="The language of the candidates."),
    Column("dialect", "Dialect", False, "Lets you narrow evidence and errors to one variety."),
)
_SPELLINGS = {
    Spelling.PLAIN: "Ignore case and accents",
    Spelling.ACCENTS: "Keep accents and tone marks",
    Spelling.NAHUATL: "Nahuatl's spelling rules",
}


def draw(view: YourDataView) -> None:
    """Bring parallel text from one of several sources, then train on it."""
    st.subheader("1. Bring translated sentences", anchor=False)
    saved = own_sets.STORE.own_names()
    sources = {**_SOURCES, "saved": "A saved set"} if saved else _SOURCES
    source = controls.segments(view, "from", "From", sources)
    if source == "saved":
        name = controls.select(view, "set", "Set", saved, width=280)
        read: tuple[PairSet, str] | None = own_sets.STORE.load(name), name
    elif source in elotl.OTHERS:
        read = _elotl(source), source
    else:
        read = {"file": _one_file, "aligned": _two_files, "contest": _contest}[source]()
    if read:
        st.subheader("2. Train on them", anchor=False)
        _train(*read)


def _train(own: PairSet, suggested: str) -> None:
    text.show(own.summary)
    glossary.caption(
        "Some pairs are [[held out]] as a [[benchmark]]. To test a model, it must find each of "
        "their translations among other sentences, the [[distractors|distractor]]."
        if own.benchmark
        else "A benchmark needs at least 50 distinct pairs, and good results some thousands."
    )
    drawing.credit(own.training)
    key = f"{_KEY}.{suggested}.{own.training.fingerprint}"
    with st.container(horizontal=True):
        first, second = (
            _line(label, typed_text.LANGUAGE, name, key=f"{key}.{label}.{name}", width=170)
            for label, name in zip(
                ("Query language", "Other language"), own.training.languages, strict=True
            )
        )
        spelling = st.selectbox(
            "Spelling, for subword",
            _SPELLINGS,
            index=list(_SPELLINGS).index(own.training.spelling),
            format_func=_SPELLINGS.__getitem__,
            key=f"{key}.spelling",
            help="Which written forms count as one word. Keep accents where they are written "
            "consistently and tell words apart. Nahuatl's rules also merge `qu/c/k`, `hu/w` and "
            "the like, in the query language. `classic` always ignores case and accents.",
            width=260,
        )
        name = _line("Name of this set", typed_text.NAME, suggested, key=f"{key}.name", width=200)
    kinds = st.pills(
        "Models",
        choices.LEXICAL,
        default=[kind for kind in choices.LEXICAL if kind in catalogue.MODELS],
        format_func=partial(text.model_name, "bitext"),
        selection_mode="multi",
        key=f"{_KEY}.kinds",
        help="`subword` learns from pieces of words, and `classic` from whole words. With both, "
        "the Lexicon and Compare pages show them side by side. `hmm` also learns word order, and "
        "gives the best word alignments.",
    )
    current = workspace.current()
    if current.is_shared:
        limits = current.limits
        st.caption(
            f":material/group: On this shared app this takes up to {limits.pairs:,} pairs "
            f"and {limits.characters:,} characters."
        )
    own.check_size()
    languages = files.check_languages((first, second))
    if st.button("Train", type="primary", icon=":material/model_training:", disabled=not kinds):
        name = own_sets.save(own.described(languages, spelling), name)
        for kind in kinds:
            model = tasks.model_name(name, kind)
            arguments = {"dataset": name, "kind": kind, "name": model}
            jobs.start(tasks.train_on_set, f"Train {model}", arguments)
    glossary.caption(
        "Each job draws its [[loss]] after each round of [[EM]]: minus the log [[likelihood]] for "
        "each token. It falls as the model explains the pairs better."
    )


def _line(label: str, limit: int, default: str, *, key: str, width: int) -> str:
    typed = controls.text_box(label, limit, value=default, key=key, width=width)
    typed_text.check(typed, limit)
    return typed.strip()


def _one_file() -> tuple[PairSet, str] | None:
    file = uploads.file_box(
        "A table with a column for each language, or lines of `source ||| target`",
        key=f"{_KEY}.file",
        sample=_sample(),
        help=f"{uploads.TABLES} TMX and plain text work too, in any script.",
    )
    assert file  # the sample, if nothing else

    def read() -> tuple[Corpus, Report]:
        return bitext.read_corpus(file)

    reason = ""
    try:
        uploads.remembered([file], ("read", "as found"), read)
    except MissingColumnError:
        st.caption("It is not plain which two columns hold the languages. Choose them below.")
    except InputError as error:
        reason = str(error)
    else:
        label = "Choose the columns or the encoding myself"
        if not st.toggle(label, key=f"{_KEY}.manual.{uploads.digest(file)}"):
            return _divided([file], "as found", read, preview=True)
    table = uploads.choose_columns(file, _COLUMNS, key=f"{_KEY}.columns", reason=reason)
    if table is None:
        return None
    return _divided([file], table.token, lambda: files.table_corpus(table, file))


def _two_files() -> tuple[PairSet, str] | None:
    left, right = st.columns(2)
    with left:
        first = uploads.file_box("The query language, one sentence a line", key=f"{_KEY}.first")
    with right:
        second = uploads.file_box("Their translations, line for line", key=f"{_KEY}.second")
    if not first or not second:
        return None
    return _divided(
        [first, second], "aligned", lambda: bitext.read_corpus(first, second), preview=True
    )


def _contest() -> tuple[PairSet, str] | None:
    brought = uploads.files_box(
        ", ".join(f"`{name}`" for name in contest.FILES.values()),
        key=f"{_KEY}.contest",
        help="Choose them all at once. Only the first is needed. With `test_set.csv`, training "
        "also writes `submission.csv`: the position of each query's translation, one a line.",
    )
    if not brought:
        return None
    read = uploads.remembered(brought, "contest", lambda: contest.read_contest(brought))
    for k, report in enumerate(read.reports):
        uploads.report(report, key=f"{_KEY}.{k}", summary=f"{report.name}.")
    return read.own, "contest"


def _divided(
    brought: Sequence[Upload],
    reading: Hashable,
    read: Callable[[], tuple[Corpus, Report]],
    *,
    preview: bool = False,
) -> tuple[PairSet, str]:
    key = f"{_KEY}.swap.{uploads.digest(*brought)}"
    swap = preview and st.toggle("Swap the two languages", key=key)
    corpus, report = uploads.remembered(brought, ("read", reading), read)
    corpus = uploads.remembered(brought, ("swapped", reading), corpus.swapped) if swap else corpus
    if preview:
        roles = zip(corpus.languages, ("queries", "translations"), strict=True)
        rows = [
            [str(pair.line), *(drawing.prose(escape(text.shorten(pair.text(s)))) for s in Side)]
            for pair in corpus.pairs[: uploads.SHOWN_ROWS]
        ]
        header = [report.unit.title(), *(text.mark(name, label=role) for name, role in roles)]
        tables.table(header, rows, text=[1, 2], stacked=True)
    uploads.report(report, key=_KEY, summary=f"Pairs: {len(corpus):,}.")
    own = uploads.remembered(brought, ("divided", reading, swap), lambda: own_sets.divide(corpus))
    return own, own_sets.STORE.suggest_name(Path(brought[0].name).stem)


def _elotl(name: str) -> PairSet:
    st.caption("It comes with the app, so there is nothing to upload.")
    return memory.keep(("elotl", name), lambda: own_sets.divide(elotl.other(name)), 3)


@cache
def _sample() -> Upload:
    return Upload("sample.csv", Path(own_sets.__file__).with_name("sample.csv").read_bytes())
