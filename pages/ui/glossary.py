"""Text in which a term of the glossary explains itself when it is pointed at, tapped or tabbed to.

Mark a term where it first appears on a page. Its meaning comes from `core/glossary.py`:

    glossary.markdown("[[Beam search]] keeps ten [[beams|beam]].")

`[[beams|beam]]` shows "beams" and explains "beam". A page's summary in `navigation.open_page` takes
the same marks. A person's own text must go through `text.literal`, as in any other Markdown.
"""

import re
from html import escape
from typing import Any

import streamlit as st

from core import glossary

MARK = re.compile(r"\[\[(?:(?P<shown>[^\[\]|]+)\|)?(?P<term>[^\[\]|\\]+)\]\]")

_STYLE = """<style>
.term { border-bottom: 1.5px dotted; cursor: help }
.term { anchor-name: --term; anchor-scope: --term }
.term:is(:hover, :focus)::after {
    content: attr(aria-description);
    position: fixed; position-anchor: --term; position-area: bottom;
    position-try-fallbacks: flip-block; z-index: 999999; pointer-events: none;
    width: max-content; max-width: min(21rem, 86vw); margin: .3rem; padding: .55rem .75rem;
    border: 1px solid #868B98; border-radius: .5rem; background: #20242F; color: #F4F2EB;
    font-size: .9rem; font-weight: 400; font-style: normal; line-height: 1.4;
    text-align: left; white-space: normal;
}
/* Captions and table headings are translucent, and an explanation must not be. */
:is([data-testid=stCaptionContainer], th):has(.term:is(:hover, :focus)) { opacity: 1 !important }
</style>"""


def add_style() -> None:
    """Give the page the style that shows the explanations. `navigation.open_page` calls this."""
    st.html(_STYLE)


def term(name: str, shown: str | None = None) -> str:
    """HTML for the term `name`, as for a table's heading. It reads `shown`, if that is given."""
    return explained(shown or name, glossary.meaning(name))


def explained(shown: str, meaning: str) -> str:
    """HTML for the words `shown`, which explain themselves with the plain text `meaning`."""
    description = f'aria-description="{escape(meaning)}"'
    return f'<span class="term" tabindex="0" {description}>{escape(shown)}</span>'


def markdown(body: str, **style: Any) -> None:
    """Like `st.markdown`, with each `[[term]]` explained."""
    st.markdown(_with_terms(body), unsafe_allow_html=True, **style)


def caption(body: str, **style: Any) -> None:
    """Like `st.caption`, with each `[[term]]` explained."""
    st.caption(_with_terms(body), unsafe_allow_html=True, **style)


def _with_terms(body: str) -> str:
    return MARK.sub(lambda found: term(found["term"], found["shown"]), body)
