"""The worked examples that the home page links to. Tests hold each to what is said of it."""

from dataclasses import dataclass

from core.links import PageLink
from core.stories.datasets import public

FILTER_RESCUE = "remainder-07"
SPURIOUS_LABEL = "groups-09"
WRONG_GOLD = "examples-10"


@dataclass(frozen=True)
class Stop:
    subject: str
    title: str
    text: str  # Markdown
    links: tuple[PageLink, ...]


def story(id: str) -> public.Problem:
    return next(problem for problem in public.examples() if problem.id == id)


def stops() -> list[Stop]:
    rescue = {"story": story(FILTER_RESCUE).text, "solver_model": "base"}
    return [
        Stop(
            "Word problems",
            "A filter to the rescue",
            "The model's favourite equation buys two thirds of a comic. A one-line rule, *a count "
            "is a whole number*, drops it, and the next equation is right.",
            (
                PageLink("solver", "Watch the rescue", rescue),
                PageLink("weak_labels", "Learn from answers alone"),
            ),
        ),
        Stop(
            "MathQA",
            "A wrong gold program",
            "A *gold program* is the solution that a data set calls correct. Run this one step by "
            "step, and it misses its own answer.",
            (
                PageLink("programs", "Catch the gold program out", {"problem": WRONG_GOLD}),
                PageLink("workbench", "Write a better one", {"problem": WRONG_GOLD}),
            ),
        ),
        Stop(
            "Nahuatl",
            "A dictionary from nothing",
            "Given only translated sentences, a model works out that Spanish *agua* is Nahuatl "
            "*atl*, by counting which words keep company.",
            (
                PageLink("lexicon", "See agua → atl", {"word": "agua"}),
                PageLink("retrieval", "Match a whole sentence"),
            ),
        ),
        Stop(
            "Nahuatl",
            "A failure, and its cure",
            "For *corazón*, whole words find only the particle *in*: the root for “heart” hides in "
            "dozens of forms. Pieces of words bring it out.",
            (
                PageLink("lexicon", "See corazón fail, then mend", {"word": "corazón"}),
                PageLink("search", "Search the corpus"),
            ),
        ),
        Stop(
            "All three",
            "Where the errors come from",
            "Each wrong answer is traced to the step that lost it. Change the rule that picks the "
            "answer, and see which cases it mends and which it breaks.",
            (PageLink("errors", "Inspect the errors"), PageLink("compare", "Compare two models")),
        ),
        Stop(
            "Your turn",
            "Bring your own data",
            "A worksheet, a contest's files, or sentences in any two languages: upload them, train "
            "a model, and every page works on them.",
            (
                PageLink("your_data", "Upload a file"),
                PageLink("behaviour", "Try to trip a model up"),
            ),
        ),
    ]
