"""A pasted story as a person sees it, so that its units can be read."""

import re
from dataclasses import replace

from ...data.markup import without_markup
from ..masking import Story

_GAP = "\0"  # stands for a quantity while the words around it are made plain


def plain_story(story: Story) -> Story:
    """Return `story` with the same numbers, and without markup, line breaks or unusual spaces.

    `&pound;5` becomes `£5`, and LaTeX's `$12$ m` becomes `12 m`, which is no money.
    """
    between = [part.text.replace(_GAP, " ") for part in story.segments() if part.index is None]
    plain = re.sub(r"\s+", " ", without_markup(_GAP.join(between)).text)
    text, *following = plain.split(_GAP)
    quantities = []
    for index, words in enumerate(following):
        start = len(text)
        text += without_markup(story.as_typed(index)).text
        quantities.append(replace(story.quantities[index], start=start, end=len(text)))
        text += words
    return replace(story, text=text, quantities=tuple(quantities))
