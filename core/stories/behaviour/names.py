"""Changing the names of a story's people.

No list of names could hold everybody's, so a name is known by what it does: a capitalised word
that follows a title, owns something, or is the subject of a verb. A doubtful word is left alone.
The new names suit any pronoun, so nothing else in the story has to change.
"""

import random
import re
from collections.abc import Iterator
from enum import Enum, auto

from ..numbers import words
from .changes import NotApplicableError

_GIVEN = (
    "Alex Avery Casey Dana Jamie Jordan Kiran Morgan Quinn Remy Riley Rowan Sasha Taylor Tolu Yuval"
)
_FAMILY = "Adeyemi Bennett Costa Dubois Fischer Ito Kowalski Mendoza Nguyen Patel Rahman Silva"
_FORMAL = r"Mrs?|Ms|Mx|Miss|Dr|Professor|Coach|Captain|Principal|Officer"
_FAMILIAR = r"Aunt(?:ie|y)?|Uncle|Cousin|Grand(?:ma|pa|ad|dad)|Granny|Farmer|Chef|King|Queen|Sir"
_NOT_A_NAME = re.compile(
    rf"""{_FORMAL} | {_FAMILIAR} | {words.CARDINAL} | half | twice | m[ou]m(?:my)?
    | dad(?:dy)? | (?:grand)?(?:mother|father) | nana | [mp]a[mp]a | sister | brother | teacher
    | baby | santa | people | children | men | women | \w*day | tomorrow | tonight | january
    | february | march | april | may | june | july | august | september | october | november
    | december | christmas | easter | halloween | thanksgiving | spring | summer | autumn
    | winter | earth | english | math | maths | science | school | class | team | lunch | dinner
    | s?he | it | we | they | you | me | his | her | its | our | their | my | your | let
    | t?here | the | an | this | that | these | those | each | every\w* | some\w* | any\w*
    | no\w*(?:ne|dy|ing) | no | all | both | another | other | many | most | several | how
    | what | who | which | when | where | why | if | and | but | so | or | then | now | later
    | next | last | first | finally | after\w* | before | during | while | since | because | as
    | at | in | on | of | for | from | to | by | with | also | together | altogether | however
    | suppose | assuming | given | currently | did | does | do | is | was | are | were | has
    | have | be | being | can | not | find | calculate | help | only | just | machine | store
    | shop | train | bus | car | tank | box | bag | room
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ADVERB = r"(?:(?:also|then|just|only|now|already|still|\w+ly)\ )?"
_ACTS = re.compile(
    rf"""\ {_ADVERB} (?: \w{{2,}}ed | had | can | will | must | got | gave | made | ate | took
    | went | bought | sold | found | lost | read | ran | won | put | cut | spent | paid | saw
    | grew | drew | drove | rode | wrote | swam | caught | brought | built | did | left | kept
    | threw | drank | laid )\b""",
    re.VERBOSE,
)
_ONE_ACTS = re.compile(
    rf"""\ {_ADVERB} (?: has | (?:is|was)\ \w+ing
    | (?:buy|want|need|get|give|make|eat|read|earn|spend|pay|save|own|collect|like|practi[cs]e)s
    | (?!costs|weighs|takes|holds|contains|lasts)[a-z]{{3,}}s (?=\ (?:\d|an?\ |the\ |his\ |her\ ))
    )\b""",
    re.VERBOSE,
)
_IS_A_THING = re.compile(r"\b(?:the|an?|each|every|many|much|some) $", re.IGNORECASE)
_WORD = re.compile(r"(?<![\w'’-])[^\W\d_]{2,}(?:-[^\W\d_]+)?\b")


class _Role(Enum):
    """What one mention of a word suggests."""

    CAPITAL = auto()
    SMALL = auto()
    SURNAME = auto()
    ACTS = auto()
    ASKED_ABOUT = auto()
    THING = auto()


def rename(text: str, rng: random.Random) -> str:
    people = _people(text)
    if not people:
        raise NotApplicableError("no person's name was found in it")
    given, family = (_unused(names, text, rng) for names in (_GIVEN, _FAMILY))
    if len(people) > min(len(given), len(family)):
        raise NotApplicableError("it names too many people")
    new = {old: (family if formal else given).pop() for old, formal in people.items()}

    def replaced(found: re.Match[str]) -> str:
        if not (name := new.get(found[1].lower())):
            return found[0]
        name = name.lower() if found[1].islower() else name.upper() if found[1].isupper() else name
        return name + (f"{found[2]}s" if found[2] else "")  # James' becomes Riley's

    return re.sub(rf"({_WORD.pattern})((?<=s)['’](?= ))?", replaced, text)


def _unused(names: str, text: str, rng: random.Random) -> list[str]:
    free = [name for name in names.split() if name.lower() not in text.lower()]
    return rng.sample(free, len(free))


def _people(text: str) -> dict[str, bool]:
    """Each name in lower case, in order of appearance, and whether it is a family name."""
    roles: dict[str, set[_Role]] = {}
    for word in _WORD.finditer(text):
        if not _NOT_A_NAME.fullmatch(word[0]):
            roles.setdefault(word[0].lower(), set()).update(_roles(word, text))
    people = {word for word, seen in roles.items() if _is_a_name(seen)}
    for pair in re.findall(r"\b(?=(\w+) and (\w+))", text.lower()):
        if people & set(pair):
            people |= {word for word in pair if roles.get(word) == {_Role.CAPITAL}}
    return {word: _Role.SURNAME in seen for word, seen in roles.items() if word in people}


def _is_a_name(seen: set[_Role]) -> bool:
    if _Role.SMALL in seen:  # "amy has 3. how many does amy eat?"
        return {_Role.ACTS, _Role.ASKED_ABOUT} <= seen and _Role.THING not in seen
    return bool(seen - {_Role.CAPITAL, _Role.THING}) and _Role.THING not in seen


def _roles(word: re.Match[str], text: str) -> Iterator[_Role]:
    before, after = text[max(0, word.start() - 30) : word.start()], text[word.end() :]
    capital = word[0][0].isupper() and word[0][1].islower()
    yield _Role.CAPITAL if capital else _Role.SMALL
    if capital and (title := re.search(rf"\b(?:({_FORMAL}) ?\.?|{_FAMILIAR}) $", before)):
        yield _Role.SURNAME if title[1] else _Role.ACTS
        return
    previous = re.search(r"\b([A-Z]\w*) $", before)
    in_a_longer_name = re.match(r" [A-Z]", after) or (
        previous and (previous[1] in ("Team", "Class") or not _NOT_A_NAME.fullmatch(previous[1]))
    )
    owns = re.match(r" ?['’]s\b" + ("|['’] " if word[0].endswith("s") else ""), after)
    a_place = before.lower().endswith((" in ", "visited ")) and not owns
    if a_place or _IS_A_THING.search(before) or (capital and in_a_longer_name):
        yield _Role.THING
        return
    plural = word[0].endswith("s") and (not capital or re.search(r"(?:^|[.!?] +)$", before))
    personal = re.search(r"\b(?:s?he|his|her)\b", text, re.IGNORECASE)
    acts = owns or _ACTS.match(after)
    if _ONE_ACTS.match(after) or (acts and (personal or not plural)):
        yield _Role.ACTS
    if personal and re.match(r" (?:is \d|and h(?:is|er) )", after):
        yield _Role.ACTS
    asked = "did|does|will|would|should|must|can|than|named|gave" if capital else "did|does"
    if re.search(rf"\b(?:{asked}) $", before) and not plural:
        yield _Role.ASKED_ABOUT
