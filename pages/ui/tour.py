"""The worked examples that the home page links to. Tests hold each to what is said of it."""

from dataclasses import dataclass, replace

from core.links import PageLink
from core.stories.datasets import public

FILTER_RESCUE = "remainder-07"
SPURIOUS_LABEL = "groups-09"
WRONG_GOLD = "examples-10"


@dataclass(frozen=True)
class Stop:
    """One card of the tour."""

    subject: str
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


def story(id: str) -> public.Problem:
    """The built-in story with this id."""
    return next(problem for problem in public.examples() if problem.id == id)


def stops() -> list[Stop]:
    """The stops of the tour, in order."""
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
            "The model proposes ten equations for a story about comics. Which one would you keep?",
        ),
        Stop(
            "MathQA",
            "A wrong gold program",
            "A *gold program* is the solution that a data set calls correct. Run this one step by "
            "step, and it misses its own answer.",
            (
                PageLink("programs", "See a wrong gold program", {"problem": WRONG_GOLD}),
                PageLink("workbench", "Write a better one", {"problem": WRONG_GOLD}),
            ),
        ),
        Stop(
            "Translations",
            "A dictionary from nothing",
            "Given only translated sentences, a model works out that Spanish *agua* is Nahuatl "
            "*atl*, by counting which words appear together.",
            (
                PageLink("lexicon", "See agua → atl", {"word": "agua"}),
                PageLink("retrieval", "Match a whole sentence"),
            ),
            "Given only translated sentences, can you work out the Nahuatl for Spanish *agua*?",
        ),
        Stop(
            "Translations",
            "A failure, and its cure",
            "For *corazón*, whole words find only the particle *in*: the root for “heart” hides in "
            "dozens of forms. Pieces of words bring it out.",
            (
                PageLink("lexicon", "See corazón fail, and the fix", {"word": "corazón"}),
                PageLink("search", "Search the corpus"),
            ),
            "The Nahuatl for *corazón*, “heart”, hides in dozens of forms. Can you find its root?",
        ),
        Stop(
            "All three",
            "Where the errors come from",
            "Each wrong answer is traced to the step that lost it. Change the rule that picks the "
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
