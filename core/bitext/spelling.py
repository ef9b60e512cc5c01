"""Folding: writing the variants of a word alike, so that they share their counts.

Five centuries of Nahuatl spell one sound in many ways: `qualli`, `cualli` and `kuali` all fold to
`koali`. A folded word is a key to compare by, and not a spelling that anyone uses.
"""

import re
import unicodedata
from enum import StrEnum
from functools import lru_cache

APOSTROPHES = "'’ʼ‘ʻꞌꞋ"

_ONE_APOSTROPHE = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))
# Accents, and the optional points of Hebrew and Arabic; not the vowel signs of Indic scripts.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u0652]")
_MARKED_LETTERS = str.maketrans({"ç": "s", "č": "ch", "š": "x"})
_SOUNDS = (  # at each place in a word, the first rule that fits
    ("ch", "č"),
    ("t[zs]", "ʦ"),
    ("sh", "x"),
    ("qu(?=[ao])|cuh|[ck]u(?=[aei])|kw", "ko"),
    ("qu", "k"),
    ("c(?=[eiy])|z", "s"),
    ("c", "k"),
    ("hu|uh|[wuv]", "o"),
    ("y", "i"),
    ("[hj']", ""),  # the glottal stop, which many texts leave out
)
_SOUND = re.compile("(?=[chjkqstuvwyz'])(?:" + "|".join(f"({old})" for old, _ in _SOUNDS) + ")")
_DOUBLED = re.compile(r"(\D)(?=\1)")


class Spelling(StrEnum):
    """Which written forms of a word count as the same word."""

    PLAIN = "plain"  # any language: only case, accents and the shape of apostrophes are folded
    ACCENTS = "accents"  # the same, but accents and tone marks tell words apart
    NAHUATL = "nahuatl"

    @property
    def of_translations(self) -> "Spelling":
        """Nahuatl's rules are for the query language alone."""
        return Spelling.PLAIN if self is Spelling.NAHUATL else self


@lru_cache(maxsize=1 << 12)
def fold(word: str, spelling: Spelling) -> str:
    """The key under which `word` is counted. It is never empty unless the word is."""
    return _folded(word, spelling) or word.casefold().translate(_ONE_APOSTROPHE)


def locate(root: str, word: str, spelling: Spelling) -> tuple[int, int]:
    """Where a folded `root` stands in `word` as that is written. Failing that, the whole word."""
    # Folding changes lengths, so fold each prefix and see which ones end before and after the root.
    prefixes = [_folded(word[:end], spelling) for end in range(len(word) + 1)]
    before, found, _ = prefixes[-1].partition(root)
    if not found:
        return 0, len(word)
    start, end = 0, len(word)
    if before:
        start = max((i for i, prefix in enumerate(prefixes) if prefix == before), default=0)
    if before + root in prefixes:
        end = prefixes.index(before + root)
    if _folded(word[start], spelling) and _folded(word[start + 1 : end], spelling) == root:
        start += 1  # folding merged a prefix into the root, as in `iyollo`
    return start, end


def _folded(word: str, spelling: Spelling) -> str:
    if not word.isascii():
        word = unicodedata.normalize("NFKC", word.translate(_ONE_APOSTROPHE)).casefold()
        if spelling is Spelling.NAHUATL:  # before the accents go, or ç would be read as c
            word = word.translate(_MARKED_LETTERS)
        if spelling is not Spelling.ACCENTS:
            word = _ACCENTS.sub("", unicodedata.normalize("NFD", word))
        word = unicodedata.normalize("NFC", word)
    word = word.lower()
    if spelling is not Spelling.NAHUATL:
        return word.strip("'")
    return _DOUBLED.sub("", _SOUND.sub(_folded_sound, word))


def _folded_sound(match: re.Match[str]) -> str:
    assert match.lastindex  # each rule is one group, and groups count from 1
    return _SOUNDS[match.lastindex - 1][1]
