"""Changing the names of a story's people.

No list of names could hold everybody's, so a name is known by what it does: a capitalised word
that follows a title, owns something, is given something, or is the subject of a verb. A doubtful
word is left alone. The new names suit any pronoun, so nothing else in the story has to change.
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
    | february | march | july | september | october | november
    | december | christmas | easter | halloween | thanksgiving | spring
    | winter | earth | english | math | maths | science | school | class | team | lunch | dinner
    | s?he | it | we | they | you | me | his | her | its | our | their | my | your | let
    | t?here | the | an | this | that | these | those | each
    | (?:every|some|any)(?:one|body|thing|times)?
    | no\w*(?:ne|dy|ing) | no | all | both | another | other | many | most | several | how
    | what | who | which | when | where | why | if | and | but | so | or | then | now | later
    | next | last | first | finally | after(?:wards?)? | before | during | while | since
    | because | as
    | at | in | on | of | for | from | to | by | with | also | together | altogether | however
    | suppose | assuming | given | currently | did | does | do | is | was | are | were | has
    | have | be | being | can | not | find | calculate | help | only | just | machine | store
    | shop | train | bus | car | tank | box | bag | room
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ALSO_A_TIME = re.compile("april|may|june|august|summer|autumn", re.IGNORECASE)
_ADVERB = r"(?:(?:also|then|just|only|now|already|still|\w+ly)\ )?"
_PAST = r"""got | gave | made | ate | took | went | bought | sold | found | lost | read | ran | won
    | put | cut | spent | paid | saw | grew | drew | drove | rode | wrote | swam | caught | brought
    | built | did | left | kept | threw | drank | laid | lent | sent | slept | flew | began"""
_PRESENT = r"""buy | want | need | get | give | make | eat | read | earn | spend | pay | save | own
    | collect | like | practi[cs]e | walk | cycle | drive | swim | ride | jog | learn | sell | bake
    | share | owe | borrow | write | think | lose | find | receive | decide"""
_ACTS = re.compile(
    rf"\ {_ADVERB} (?: \w{{2,}}ed | had | can | could | will | would | should | must | {_PAST} )\b",
    re.VERBOSE,
)
_ONE_ACTS = re.compile(
    rf"""\ {_ADVERB} (?: has | (?:is|was)\ \w+ing | (?:is|was)\ \d+\ years | (?:{_PRESENT})s
    | (?!costs|weighs|takes|holds|contains|lasts)[a-z]{{3,}}s (?=\ (?:\d|an?\ |the\ |his\ |her\ ))
    )\b""",
    re.VERBOSE,
)
_SEVERAL_ACT = re.compile(rf"\ (?:(?:each|both|together)\ )? (?:have|{_PRESENT})\b", re.VERBOSE)
_ONLY_PEOPLE_DO = re.compile(r" (?:buys|bought|wants|spends|spent|reads|ate|eats|gave|gives)\b")
_HANDS_OVER = re.compile(
    r"""\b (?: (?:g[ai]ves?|len[dt]s?|sells?|sold|pays?|paid|owe[sd]?) \  (?:[^.?!]*\ to\ )?
    | (?:borrow|receive|share|split)\w* \  [^.?!]*\b (?:from|with)\  ) $""",
    re.VERBOSE,
)
_IS_A_THING = re.compile(r"\b(?:the|an?|each|every|many|much|some) $", re.IGNORECASE)
_PRONOUN = re.compile(r"\b(?:s?he|his|her)\b", re.IGNORECASE)
_NO_PLURAL = re.compile(r"\w*[aiosu]s|James|Charles|Miles|Moses|Agnes|Frances|Ines|Andres|Lars")
_WORD = re.compile(r"(?<![\w'’-])[^\W\d_]{2,}(?:-[^\W\d_]+)?\b")


class _Role(Enum):
    """What one mention of a word suggests."""

    CAPITAL = auto()
    SMALL = auto()
    PROPER = auto()  # it has a capital in the middle of a sentence
    SURNAME = auto()
    ACTS = auto()
    ASKED_ABOUT = auto()
    THING = auto()


_Mentions = list[set[_Role]]
_OF_A_PERSON = {_Role.SURNAME, _Role.ACTS, _Role.ASKED_ABOUT}


def rename(text: str, rng: random.Random) -> str:
    """The story with another name for each person. Raises `NotApplicableError` if it has none."""
    people = _people(text)
    if not people:
        raise NotApplicableError("no person's name was found in it")
    given, family = (_unused(names, text, rng) for names in (_GIVEN, _FAMILY))
    if len(people) > min(len(given), len(family)):
        raise NotApplicableError("it names too many people")
    new = {old: (family if is_surname else given).pop() for old, is_surname in people.items()}
    capitalised = {word.lower() for word in _WORD.findall(text) if _has_capital(word)}

    def replaced(found: re.Match[str]) -> str:
        old, apostrophe = found[1], found[2]
        name = new.get(old.lower())
        if name is None:
            return found[0]
        if old.islower():
            if old in capitalised and _is_an_ordinary_word(found, text):
                return found[0]
            name = name.lower()
        elif old.isupper():
            name = name.upper()
        return f"{name}{apostrophe}s" if apostrophe else name  # James' becomes Riley's

    return re.sub(rf"({_WORD.pattern})((?<=s)['’](?= ))?", replaced, text)


def _is_an_ordinary_word(word: re.Match[str], text: str) -> bool:
    """Whether a name in small letters is another word, as in "Bill pays the bill"."""
    if word[1] in ("will", "may"):
        return True
    is_named = re.search(r"\b(?:than|would|will|to) $", text[: word.start()])
    return not (is_named or _OF_A_PERSON & set(_roles(word, text)))


def _unused(names: str, text: str, rng: random.Random) -> list[str]:
    free = [name for name in names.split() if name.lower() not in text.lower()]
    return rng.sample(free, len(free))


def _people(text: str) -> dict[str, bool]:
    """Each name in lower case, in order of appearance, and whether it is a family name."""
    mentions: dict[str, _Mentions] = {}
    for word in _WORD.finditer(text):
        if not _NOT_A_NAME.fullmatch(word[0]):
            mentions.setdefault(word[0].lower(), []).append(set(_roles(word, text)))
    roles = {word: set().union(*seen) for word, seen in mentions.items()}
    has_pronoun = bool(_PRONOUN.search(text))
    people = {word for word, seen in mentions.items() if _is_a_name(seen, has_pronoun)}
    # In a list such as "Ana, Ben and Cy", one person makes people of the rest.
    for listed in re.findall(r"(?:\w+, )*\w+,? and \w+", text.lower()):
        members = set(re.findall(r"\w+", listed)) & roles.keys()
        if people & members:
            people |= {word for word in members if roles[word] <= {_Role.CAPITAL, _Role.PROPER}}
    return {word: _Role.SURNAME in seen for word, seen in roles.items() if word in people}


def _is_a_name(mentions: _Mentions, has_pronoun: bool) -> bool:
    capital = set().union(*(roles for roles in mentions if _Role.CAPITAL in roles))
    small = set().union(*(roles for roles in mentions if _Role.SMALL in roles))
    if _Role.THING in capital:
        return False
    if not small:
        return bool(capital & _OF_A_PERSON)
    # It is also written in small letters, so it may be an ordinary word.
    if _Role.ACTS in capital and (has_pronoun or _Role.PROPER in capital):
        return _Role.PROPER in capital or _Role.THING not in small
    both = capital | small  # "amy has 3. how many does amy eat?"
    return {_Role.ACTS, _Role.ASKED_ABOUT} <= both and _Role.THING not in both


def _has_capital(word: str) -> bool:
    return word[0].isupper() and word[1].islower()


def _roles(word: re.Match[str], text: str) -> Iterator[_Role]:
    """What one mention suggests, from the words before it and after it."""
    name = word[0].rstrip("'’")
    before, after = text[max(0, word.start() - 60) : word.start()], text[word.start() + len(name) :]
    has_capital, begins_sentence = _has_capital(name), re.search(r"(?:^|[.!?] +)$", before)
    yield _Role.CAPITAL if has_capital else _Role.SMALL
    if has_capital and not begins_sentence:
        yield _Role.PROPER

    title = re.search(rf"\b(?:({_FORMAL}) ?\.?|{_FAMILIAR}) $", before)
    if has_capital and title:
        yield _Role.SURNAME if title[1] else _Role.ACTS
        return
    owns = re.match(r" ?['’]s\b", after) or (name.endswith("s") and re.match(r" ?['’] ", after))
    if (_is_a_place_or_time(name, before, after) and not owns) or _IS_A_THING.search(before):
        yield _Role.THING
        return
    if has_capital:
        part = _part_of_longer_name(before, after)
        if part:
            yield part
            return

    has_pronoun = _PRONOUN.search(text)
    could_be_plural = name.endswith("s") and not (has_capital and _NO_PLURAL.fullmatch(name))
    is_plural = could_be_plural and (not has_capital or begins_sentence)
    acts = owns or _ACTS.match(after)
    if _ONE_ACTS.match(after) or (acts and (has_pronoun or not is_plural)):
        yield _Role.ACTS
    if has_pronoun and re.match(r" (?:is \d|and h(?:is|er) |(?:\w+ly )?weighs )", after):
        yield _Role.ACTS
    if has_capital and re.search(r"\b[A-Z]\w+,? and $", before) and _SEVERAL_ACT.match(after):
        yield _Role.ACTS
    asks = "did|does|will|would|should|must|can|than|named|gave" if has_capital else "did|does"
    if re.search(rf"\b(?:{asks}) $", before) and not is_plural:
        yield _Role.ASKED_ABOUT
    if has_capital and _HANDS_OVER.search(before) and not re.match(r" \d+(?:[.,]|$)", after):
        yield _Role.ASKED_ABOUT


def _is_a_place_or_time(name: str, before: str, after: str) -> bool:
    if re.search(r"\b(?:in|visited) $", before, re.IGNORECASE):
        return True
    follows_a_time = re.search(r"\b(?:of|on|during|by|until|last|this|next|\d\w*) $", before, re.I)
    has_days = re.match(r" (?:\d|ha[sd] \d+ days)", after)
    return bool(_ALSO_A_TIME.fullmatch(name) and (follows_a_time or has_days))


def _part_of_longer_name(before: str, after: str) -> _Role | None:
    """The role of a word beside another capitalised one, as in "Team Red" or "Ana Silva buys"."""
    following, previous = re.match(r" [A-Z]\w*", after), re.search(r"\b([A-Z]\w*) $", before)
    if previous and previous[1] in ("Team", "Class"):
        return _Role.THING
    if following:
        return _Role.ACTS if _ONLY_PEOPLE_DO.match(after, following.end()) else _Role.THING
    if previous and not _NOT_A_NAME.fullmatch(previous[1]):
        return _Role.SURNAME if _ONLY_PEOPLE_DO.match(after) else _Role.THING
    return None
