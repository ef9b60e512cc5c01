"""How many characters a text box takes. Stories and problems have limits of their own."""

from ..errors import InputError

LANGUAGE = 40
NAME = 60  # of a person, a tag, a set or a model
LINE = 200  # a word, a number or a search
EQUATION = 500
SENTENCE = 2_000
NOTE = 20_000
CANDIDATES = 20_000  # all the sentences that a query chooses from


def check(text: str, limit: int) -> None:
    """Raise `InputError` if `text` has more than `limit` characters."""
    if len(text) > limit:
        raise InputError(
            f"This text is too long: {len(text):,} characters, and the limit is {limit:,}. "
            "Nothing was cut; shorten it."
        )
