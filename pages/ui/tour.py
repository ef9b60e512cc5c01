"""The cards of the home page. Tests hold each worked example to what is said of it."""

from dataclasses import dataclass, replace

import streamlit as st

from core.links import PageLink
from core.stories.datasets import public

from . import glossary, navigation

LIVE_EXAMPLE = "multistep-01"
VERIFIER_RESCUE = "remainder-07"
SPURIOUS_LABEL = "groups-09"
WRONG_GOLD = "examples-10"


@dataclass(frozen=True)
class Stop:
    """One card: a stop of the tour, or a way in."""

    subject: str  # in small type above the title, unless it is empty
    title: str
    text: str  # Markdown
    links: tuple[PageLink, ...]
    question: str = ""  # stands in for a text that gives an answer away

    def without_answer(self) -> "Stop":
        """The stop as it is shown while "Guess first" is on."""
        if not self.question:
            return self
        first, *others = self.links
        return replace(self, text=self.question, links=(replace(first, label="Try it"), *others))


WAYS_IN = (
    Stop(
        "",
        "I am a student",
        "Learn each method step by step, from the first baseline to the final score.",
        (
            PageLink("lessons", "Start a lesson: word problems"),
            PageLink("lessons", "Lesson: Nahuatl", {"lesson": "nahuatl"}),
            PageLink("lessons", "Lesson: MathQA", {"lesson": "mathqa"}),
            PageLink("practice", "Try a contest"),
        ),
    ),
    Stop(
        "",
        "I am a teacher",
        "**Guess first**, in the sidebar, hides the answers. Every view has a link to share.",
        (
            PageLink("solver", "Let the class guess first", {"guess": "true"}),
            PageLink("errors", "Make a worksheet"),
            PageLink("lessons", "Set a lesson as homework", {"homework": "true"}),
            PageLink("practice", "Set a contest as homework", {"tab": "Set it as homework"}),
        ),
    ),
    Stop(
        "",
        "I am a researcher",
        "Use your own problems, languages and models, and trace each error to its cause.",
        (
            PageLink("your_data", "Bring your data"),
            PageLink("your_data", "Inspect your own model", {"subject": "outside"}),
            PageLink("align", "Align words"),
            PageLink("corpus", "Check and grow a corpus"),
        ),
    ),
)


def card(stop: Stop) -> None:
    """Draw a card, with its links at the foot. The first link stands out."""
    with st.container(height="stretch", vertical_alignment="distribute"):
        with st.container(gap="xsmall"):
            if stop.subject:
                st.caption(stop.subject)
            st.subheader(stop.title, anchor=False)
            glossary.markdown(stop.text)
        with st.container(gap="xxsmall"):
            first, *others = stop.links
            navigation.link(first.page, f":primary[**{first.label}**]", **first.query)
            for link in others:
                navigation.link(link.page, link.label, **link.query)


def story(id: str) -> public.Problem:
    """The built-in story with this id."""
    return next(problem for problem in public.examples() if problem.id == id)


def stops() -> list[Stop]:
    """The stops of the tour, in order."""
    rescue = {"story": story(VERIFIER_RESCUE).text, "solver_model": "base"}
    return [
        Stop(
            "Word problems",
            "A check fixes a mistake",
            "The model's favourite equation buys two thirds of a comic. But a count must be a "
            "whole number. So the [[verifier]] moves it down, and the next equation is right.",
            (
                PageLink("solver", "See the check work", rescue),
                PageLink("weak_labels", "Learn from answers alone"),
            ),
            "The model proposes ten equations for a story about comics. Which one would you keep?",
        ),
        Stop(
            "MathQA",
            "A wrong gold program",
            "A [[gold program]] is the solution that a data set calls correct. Follow this one "
            "step by step: it does not reach its own answer.",
            (
                PageLink("programs", "See a wrong gold program", {"problem": WRONG_GOLD}),
                PageLink("workbench", "Write a better one", {"problem": WRONG_GOLD}),
            ),
        ),
        Stop(
            "Translations",
            "A dictionary from nothing",
            "[[IBM Model 1]] counts which words appear together in translated sentences. So it "
            "learns that Spanish *agua* (water) is *atl* in [[Nahuatl]].",
            (
                PageLink("lexicon", "See agua → atl", {"word": "agua"}),
                PageLink("retrieval", "Match a whole sentence"),
            ),
            "You get only translated sentences. Can you find the Nahuatl for *agua* (water)?",
        ),
        Stop(
            "Translations",
            "A failure, and its fix",
            "For *corazón* (heart), the model's first choice is the [[particle]] *in*. The right "
            "word has dozens of forms, and each is rare. [[Subwords|subword]] fix this.",
            (
                PageLink("lexicon", "See corazón fail, and the fix", {"word": "corazón"}),
                PageLink("search", "Search the corpus"),
            ),
            "The Nahuatl for *corazón* (heart) has dozens of forms. Can you find their [[root]]?",
        ),
        Stop(
            "All three",
            "Where the errors come from",
            "See at which step each wrong answer went wrong. Change the rule that picks the "
            "answer, and see which cases it fixes and which it breaks.",
            (PageLink("errors", "Inspect the errors"), PageLink("compare", "Compare two models")),
        ),
        Stop(
            "Your turn",
            "Bring your own data",
            "A worksheet, a contest's files, or sentences in any two languages: upload them, train "
            "a model, and every page works on them.",
            (
                PageLink("your_data", "Upload a file"),
                PageLink("behaviour", "Test a model's behaviour"),
            ),
        ),
    ]
