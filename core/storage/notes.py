"""A person's tags and notes on cases, kept in the store and exchanged as a JSON file.

A note belongs to a case of a set, not to a run, so it shows beside every model's answer. When the
set is replaced or deleted, the note follows its question: see `following_their_questions`.
"""

import json
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from .. import subjects
from ..errors import ArtefactError, InputError, ShowWorkError
from . import store

FORMAT = "showwork-notes"
FORMAT_VERSION = 1
MAX_BYTES = 5_000_000  # of all notes together, so that every export can be imported
_ARTEFACT, _FILE = "notes/cases", "notes.json"
_writing = threading.Lock()


class CaseKey(NamedTuple):
    """The case that a note is on."""

    subject: str
    set: str
    id: str


@dataclass(frozen=True)
class Note:
    """What a person wrote on one case. It is false if it is empty."""

    tags: tuple[str, ...] = ()
    text: str = ""

    @classmethod
    def tidy(cls, tags: Iterable[str], text: str) -> "Note":
        """A note without spare white space, empty tags or repeated tags."""
        names = (" ".join(tag.split()) for tag in tags)
        return cls(tuple(dict.fromkeys(filter(None, names))), text.strip())

    def __bool__(self) -> bool:
        return bool(self.tags or self.text)

    def merged(self, other: "Note") -> "Note":
        """All the tags of both, and both texts unless one already holds the other's lines."""
        if f"\n{other.text}\n" in f"\n{self.text}\n":
            text = self.text
        elif f"\n{self.text}\n" in f"\n{other.text}\n":
            text = other.text
        else:
            text = f"{self.text}\n\n{other.text}"
        return Note.tidy(self.tags + other.tags, text)


Notes = Mapping[CaseKey, Note]


@dataclass(frozen=True)
class NotesImport:
    """How many of the notes in a file were new, were merged, or were there already."""

    added: int
    merged: int
    unchanged: int


def load() -> dict[CaseKey, Note]:
    """All the person's notes."""
    if not store.exists(_ARTEFACT):
        return {}
    return read(store.load(_ARTEFACT).files[_FILE], "The stored notes")


def on_set(notes: Notes, subject: str, dataset: str) -> dict[str, Note]:
    """The notes on one set, by the id of their case."""
    return {
        place.id: note
        for place, note in notes.items()
        if place.subject == subject and place.set == dataset
    }


def put(place: CaseKey, note: Note) -> None:
    """Set a case's note. An empty one removes it."""
    with _writing:
        _save(load() | {place: note})


def merge(incoming: Notes) -> NotesImport:
    """Add notes to the person's own. Nothing is lost, and doing it again changes nothing."""
    with _writing:
        own = load()
        joined = {place: own.get(place, Note()).merged(note) for place, note in incoming.items()}
        _save(own | joined)
    added = sum(place not in own for place in joined)
    unchanged = sum(own.get(place) == note for place, note in joined.items())
    return NotesImport(added, len(joined) - added - unchanged, unchanged)


def count_on_set(subject: str, dataset: str) -> int:
    """How many cases of a set have a note."""
    return len(on_set(_load_if_readable(), subject, dataset))


@contextmanager
def following_their_questions(subject: str, dataset: str) -> Iterator[None]:
    """Keep each note with its question while a `with` block saves or deletes a set.

    Ids such as row numbers mean other questions in the new set. So a note moves to the case that
    has its question. If there is none, it is set aside with the question as its id: it is still
    exported, and it returns when a set of this name has that question again.
    """
    aside = f"{dataset} (set aside)"

    def is_affected(place: CaseKey) -> bool:
        return place.subject == subject and place.set in (dataset, aside)

    if not any(map(is_affected, _load_if_readable())):
        yield
        return
    before = _questions(subject, dataset)
    is_new = not subjects.get(subject).sets.exists(dataset)  # its notes were imported ahead of it
    yield
    after = _questions(subject, dataset)
    id_of_question = {question: id for id, question in after.items()}

    def new_place(place: CaseKey) -> CaseKey:
        if place.set == aside:
            question = place.id
        else:
            question = before.get(place.id, place.id)
            if is_new or after.get(place.id) == question:
                return place
        if question in id_of_question:
            return CaseKey(subject, dataset, id_of_question[question])
        return CaseKey(subject, aside, question)

    with _writing:
        moved: dict[CaseKey, Note] = {}
        for place, note in load().items():
            target = new_place(place) if is_affected(place) else place
            moved[target] = moved.get(target, Note()).merged(note)
        _save(moved)


def write(notes: Notes) -> bytes:
    """Notes as the JSON file that is stored and exported."""
    listed = [
        place._asdict() | {"tags": note.tags, "text": note.text}
        for place, note in sorted(notes.items())
        if note
    ]
    record = {"format": FORMAT, "format_version": FORMAT_VERSION, "notes": listed}
    return f"{json.dumps(record, ensure_ascii=False, indent=1)}\n".encode(errors="replace")


def read(content: bytes, name: str) -> dict[CaseKey, Note]:
    """The notes in a file that `write` made. Errors call the file `name`."""
    if len(content) > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES // 1_000_000} MB, the limit for notes.")
    try:
        record = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not a notes file: it is not JSON, or is cut short.") from error
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise InputError(f"{name} is not a notes file: it lacks the format {FORMAT!r}.")
    version = record.get("format_version")
    if version != FORMAT_VERSION:
        raise InputError(
            f"{name} has format {str(version)[:20]}, and this release reads {FORMAT_VERSION}."
        )
    if not isinstance(record.get("notes"), list):
        raise InputError(f"{name} has no list of notes.")
    notes: dict[CaseKey, Note] = {}
    for number, entry in enumerate(record["notes"], 1):
        place, note = _entry(entry, f"Note {number} of {name}")
        if note:
            notes[place] = notes.get(place, Note()).merged(note)
    return notes


def _load_if_readable() -> dict[CaseKey, Note]:
    try:
        return load()
    except ArtefactError:  # damaged notes must not stop a person from working with their sets
        return {}


def _questions(subject: str, dataset: str) -> dict[str, str]:
    """The question of each case by its id, or nothing if the set cannot be read."""
    try:
        questions = subjects.get(subject).answer_key(dataset).questions
    except ShowWorkError:
        return {}
    return {id: cells[0] for id, cells in questions.items()}


def _entry(entry: Any, name: str) -> tuple[CaseKey, Note]:
    fields = entry if isinstance(entry, dict) else {}
    place = [fields.get(part) for part in CaseKey._fields]
    tags, text = fields.get("tags", []), fields.get("text", "")
    if not isinstance(tags, list) or not all(isinstance(x, str) for x in (*place, *tags, text)):
        raise InputError(
            f"{name} needs subject, set, id and text as strings, and tags as a list of strings. "
            "Nothing was imported."
        )
    return CaseKey(*map(str, place)), Note.tidy(tags, text)


def _save(notes: Notes) -> None:
    content = write(notes)
    if len(content) > MAX_BYTES:
        raise InputError(f"Not saved: your notes would pass {MAX_BYTES // 1_000_000} MB in all.")
    store.save(_ARTEFACT, store.Manifest("app"), {_FILE: content})
