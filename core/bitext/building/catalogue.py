"""What the corpus tools store. Each function takes a name, which may be `EXAMPLE`.

A corpus is one of a person's sets. Its check, their decisions and its dictionary lie in
`corpora/SET`, and are deleted with the set. Two lists to mine lie in `mining/NAME`.
"""

import threading
from collections.abc import Callable, Mapping
from dataclasses import asdict, astuple, replace
from typing import Any, TypeVar

from ...progress import Progress
from ...serving import memory
from ...storage import artefacts, store
from ...storage.names import ArtefactGroup, numbered
from ..aligner.pharaoh import without_spaces
from ..corpus.pairs import Corpus
from ..correcting import corrections
from ..datasets import limits, own_sets
from ..datasets.elotl import axolotl
from ..models import catalogue as models
from . import dictionary, examples, mining
from .cleaning import Cleaning, PairDecision
from .dictionary import Dictionary, DictionaryEntry
from .faults import Fault
from .findings import CheckedCorpus, Finding
from .mining import Mined, MinedPair, SentenceList

T = TypeVar("T")
TwoLists = tuple[SentenceList, SentenceList]

EXAMPLE = "_example"  # nothing of a person's can have this name
LISTS = ArtefactGroup("mining/lists")

_SHIPPED = "corpus-examples"
_PAIRS_PER_MEGABYTE = 2_000
_deciding = threading.Lock()


def corpus_of(name: str) -> Corpus:
    """Return the pairs that are checked under this name. Each has a line number."""
    if name == EXAMPLE:
        return examples.spoiled_corpus()[0]
    corpus = own_sets.STORE.load(name).training
    if corpus.pairs[0].line:
        return corpus
    return corpus.with_pairs(replace(p, line=line) for line, p in enumerate(corpus.pairs, start=1))


def make_check(name: str, progress: Progress) -> CheckedCorpus:
    """Check a corpus, and store the result."""
    from .checking import check  # it loads the aligner's compiler

    corpus, check_unchanged = corpus_of(name), _watch(name)
    limits.check_corpus(corpus)
    checked = check(corpus, progress=progress)
    check_unchanged()
    record = {"findings": [astuple(each) for each in checked.findings], "notes": checked.notes}
    _save(name, "check", record, corpus.fingerprint)
    return checked


def load_check(name: str) -> CheckedCorpus | None:
    """Return the stored check of a corpus, or None if it has none."""
    corpus = corpus_of(name)

    def unpack(record: Any) -> CheckedCorpus:
        findings = [
            Finding(score, tuple(map(Fault, faults)), *rest)
            for score, faults, *rest in record["findings"]
        ]
        return CheckedCorpus(corpus, findings, record["notes"])

    return _load(name, "check", corpus.fingerprint, unpack, len(corpus))


def load_decisions(name: str) -> dict[int, PairDecision]:
    """Return the person's decisions on a corpus, by the places of the pairs."""
    path = _path(name, "decisions")
    if not store.exists(path):
        return {}
    stored = store.load(path, data={"text": corpus_of(name).fingerprint}).json("decisions.json")
    return {place: PairDecision(decision) for place, decision in stored}


def decide(name: str, changes: Mapping[int, PairDecision | None]) -> None:
    """Store decisions on the pairs at these places. None takes a decision back."""
    with _deciding:
        merged = {**load_decisions(name), **changes}
        decided = sorted((place, each) for place, each in merged.items() if each is not None)
        manifest = store.Manifest("", data={"text": corpus_of(name).fingerprint})
        store.save(_path(name, "decisions"), manifest, {"decisions.json": store.pack_json(decided)})


def for_dictionary(name: str) -> tuple[Corpus, Corpus]:
    """Return a corpus, and what its dictionary learns from: the clean corpus, if it is checked."""
    if name == EXAMPLE:
        return axolotl().training, axolotl().training
    corpus, checked = corpus_of(name), load_check(name)
    return corpus, Cleaning(checked, load_decisions(name)).with_gaps() if checked else corpus


def make_dictionary(name: str, progress: Progress) -> Dictionary:
    """Make the dictionary of a corpus, with the person's corrected links, and store it."""
    (corpus, clean), check_unchanged = for_dictionary(name), _watch(name)
    limits.check_corpus(corpus)
    corrected = _corrections_to(name, clean)
    made = dictionary.build(
        corpus, dictionary.with_accents(clean), progress=progress, corrected=corrected
    )
    check_unchanged()
    record = {"entries": [astuple(each) for each in made.entries], "pairs": made.learnt_from}
    _save(name, "dictionary", record, corpus.fingerprint, clean=_learnt_from(clean, corrected))
    return made


def load_dictionary(name: str) -> Dictionary | None:
    """Return the stored dictionary of a corpus, or None if it has none."""
    corpus = axolotl().training if name == EXAMPLE else corpus_of(name)

    def unpack(record: Any) -> Dictionary:
        entries = [
            DictionaryEntry(tuple(words), links, pairs, tuple(occurrences), example)
            for words, links, pairs, occurrences, example in record["entries"]
        ]
        return Dictionary(corpus, entries, record["pairs"])

    return _load(name, "dictionary", corpus.fingerprint, unpack, len(corpus))


def dictionary_is_current(name: str) -> bool:
    """Whether the stored dictionary learnt from the pairs and the corrections as they are now."""
    settings = store.describe(_path(name, "dictionary")).settings
    clean = for_dictionary(name)[1]
    return bool(settings["clean"] == _learnt_from(clean, _corrections_to(name, clean)))


def _corrections_to(name: str, clean: Corpus) -> corrections.ByText:
    """The person's corrections that apply to a clean corpus. The shipped example takes none."""
    if name == EXAMPLE:
        return {}
    return {without_spaces(each.pair): each for each in corrections.stored_for(clean).values()}


def _learnt_from(clean: Corpus, corrected: corrections.ByText) -> str:
    """A fingerprint of all that a dictionary depends on."""
    if not corrected:
        return clean.fingerprint
    cells = (cell for each in corrected.values() for cell in each.row)
    return store.fingerprint([clean.fingerprint, *cells])


def save_lists(lists: TwoLists, label: str) -> str:
    """Store two lists, and return their name. It is made from `label`, and replaces no others."""
    for each in lists:
        limits.check_list(each.texts)
    data = {"text": _fingerprint(lists)}
    names = numbered(LISTS.suggest_name(label))
    name = next(n for n in names if not LISTS.exists(n) or LISTS.manifest(n).data == data)
    files = {"lists.json": store.pack_json([asdict(each) for each in lists])}
    store.save(LISTS.path(name), store.Manifest("", data=data), files)
    return name


def load_lists(name: str) -> TwoLists:
    """Return the two lists that are stored under this name."""
    if name == EXAMPLE:
        return examples.loose_lists()[0]

    def load() -> TwoLists:
        first, second = LISTS.artefact(name).json("lists.json")
        return SentenceList(**first), SentenceList(**second)

    return memory.keep(LISTS.identity(name), load, megabytes=10)


def remove_lists(name: str) -> None:
    """Delete two lists, and what was mined from them."""
    store.remove(_path(name, "matches"))
    store.remove(LISTS.path(name))


def make_matches(name: str, model: str, progress: Progress) -> Mined:
    """Mine two stored lists with a stored model, and store the result."""
    lists = load_lists(name)
    mined = mining.mine(models.STORE.load(model, progress), *lists, progress)
    if name != EXAMPLE:
        LISTS.check_known(name)  # they may have been deleted in the meantime
    record = {**vars(mined), "matches": [astuple(each) for each in mined.matches]}
    del record["lists"]
    _save(name, "matches", record, _fingerprint(lists), model=model)
    return mined


def load_matches(name: str) -> Mined | None:
    """Return what was mined from two lists, or None if nothing was."""
    lists = load_lists(name)

    def unpack(record: Any) -> Mined:
        matches = [MinedPair(tuple(lines), *rest) for lines, *rest in record["matches"]]
        fields = {**record, "matches": matches, "languages": tuple(record["languages"])}
        return Mined(lists, **fields)

    return _load(name, "matches", _fingerprint(lists), unpack, len(lists[0].texts))


def mined_with(name: str) -> str:
    """Return the name of the model that mined two lists."""
    return str(store.describe(_path(name, "matches")).settings["model"])


def make_examples(progress: Progress) -> None:
    """Work the three examples out again, and write them into `cache/`."""
    store.check_writable(_path(EXAMPLE, "check"), ship=True)
    make_matches(EXAMPLE, models.MODELS[0], progress)
    make_check(EXAMPLE, progress)
    make_dictionary(EXAMPLE, progress)


def _path(name: str, part: str) -> str:
    if name == EXAMPLE:
        return f"{_SHIPPED}/{part}"
    return f"mining/matches/{name}" if part == "matches" else f"corpora/{name}/{part}"


def _watch(name: str) -> Callable[[], None]:
    return artefacts.watch() if name == EXAMPLE else artefacts.watch(own_sets.STORE.path(name))


def _fingerprint(lists: TwoLists) -> str:
    return store.fingerprint(store.fingerprint(each.texts) for each in lists)


def _save(name: str, part: str, record: object, text: str, **settings: str) -> None:
    """`text` is the fingerprint of what the result was made from."""
    is_example = name == EXAMPLE
    manifest = store.Manifest("corpus examples" if is_example else "", settings, 0, {"text": text})
    files = {f"{part}.json": store.pack_json(record)}
    store.save(_path(name, part), manifest, files, ship=is_example)


def _load(name: str, part: str, text: str, unpack: Callable[[Any], T], pairs: int) -> T | None:
    path = _path(name, part)
    if name != EXAMPLE and not store.exists(path):
        return None

    def load() -> T:
        return unpack(store.load(path, data={"text": text}).json(f"{part}.json"))

    return memory.keep(store.identity(path), load, 1 + pairs / _PAIRS_PER_MEGABYTE)
