"""A text's characters: how many may come, and the plain forms of unusual ones."""

import re
import unicodedata

from ...errors import InputError

SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
SUPERSCRIPT = "[⁰¹²³⁴-⁹]"
_FULL_WIDTH = re.compile(r"[\uff01-\uff5e]")
_OTHER_DIGIT = re.compile(r"[^\D0-9]")
_FRACTION = re.compile(r"[¼-¾⅐-⅞]")


def check_length(text: str, limit: int, what: str) -> None:
    """Raise `InputError` if `text` has more than `limit` characters. `what` names the text."""
    if len(text) > limit:
        raise InputError(f"The {what} has {len(text):,} characters; {limit:,} fit.")


def in_ascii_digits(text: str) -> str:
    """The text with full-width forms, and the digits of other scripts, as plain ones."""
    if text.isascii():
        return text
    text = _FULL_WIDTH.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return _OTHER_DIGIT.sub(lambda match: str(int(match[0])), text)


def with_slashes(text: str, template: str) -> str:
    """The text with each fraction such as `½` written as `1/2`, and put into `template`."""
    text = _FRACTION.sub(
        lambda match: template.format(unicodedata.normalize("NFKC", match[0])), text
    )
    return text.replace("⁄", "/")
