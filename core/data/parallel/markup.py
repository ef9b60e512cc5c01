"""What other programs leave in sentences, and a model would learn as words.

Anki and web pages leave HTML. The Moses tokeniser writes `'` as `&apos;`, and `-` as `@-@`.
"""

import html
import re

from ..decoding import tidy

_MAY_HAVE_MARKUP = re.compile(r"[<&@]|\[sound:|\{\{c")
# A linguist's `<a>` or `s<um>ulat` is no HTML, so a text must close a tag or have one of these.
_SURELY_HTML = re.compile(r"</[a-z]|<(?:br|div|hr|img)\b", re.IGNORECASE)
_BREAK = re.compile(r"</?(?:br|div|p|hr|img|ul|ol|li|h[1-6])(?:\s[^<>]*)?/?>", re.IGNORECASE)
_STYLE = re.compile(r"</?(?:[abiu]|em|strong|span|font|su[bp])(?:\s[^<>]*)?>", re.IGNORECASE)
_ANKI_SOUND = re.compile(r"\[sound:[^\[\]]*\]")
_ANKI_CLOZE = re.compile(r"\{\{c\d+::([^{}:]*)(?:::[^{}]*)?\}\}")
_ENTITY = re.compile(r"&(?:[A-Za-z]{2,8}\d{0,2}|#\d{1,7}|#x[0-9A-Fa-f]{1,6});")


def without_markup(text: str) -> str:
    """Return `text` without HTML tags and Anki's codes, and with entities as their characters."""
    if not _MAY_HAVE_MARKUP.search(text):
        return text
    plain = _ANKI_CLOZE.sub(r"\1", _ANKI_SOUND.sub(" ", text))
    if _SURELY_HTML.search(plain):
        plain = _STYLE.sub("", _BREAK.sub(" ", plain))
    plain = _ENTITY.sub(lambda entity: html.unescape(entity[0]), plain).replace("@-@", "-")
    return text if plain == text else " ".join(tidy(plain).split())
