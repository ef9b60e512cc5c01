"""The practice contests. Each tests on a built-in set, so a submission is a run like any other."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from ..storage import store
from . import files
from .files import ContestFile

_NOTEBOOKS = store.ROOT / "docs" / "notebooks"


@dataclass(frozen=True)
class ContestTask:
    """What the contestant is asked to do. Two contests may set one task on different data."""

    subject: str
    goal: str  # Markdown, as are the next two
    submission_format: str
    without_code: str  # how to make a submission on the Your data page
    your_data_query: Mapping[str, str]  # the address of that page's right tab
    choices: int | None  # how many candidates a question has; None where the answer is any number
    lesson: str  # the key of the lesson on this task, and the name of its notebook

    @property
    def notebook_name(self) -> str:
        """The name of the notebook's file."""
        return f"{self.lesson}.ipynb"

    def notebook(self) -> bytes:
        """The notebook that builds this task's recipe from nothing."""
        return (_NOTEBOOKS / self.notebook_name).read_bytes()


@dataclass(frozen=True)
class PracticeContest:
    """A task with its data."""

    name: str  # in addresses and commands
    title: str
    task: ContestTask
    about: str  # its data, in a sentence or two
    dataset: str  # the subject's set that holds the test questions and their answers
    make_files: Callable[[], Sequence[ContestFile]]
    models: Sequence[str]  # those whose recorded runs a submission is ranked among
    notebook_advice: str = "It fetches the data by itself."  # Markdown

    def files(self) -> dict[str, ContestFile]:
        """What a contestant is given, by name: training data first, the sample submission last."""
        return {file.name: file for file in self.make_files()}


WORD_PROBLEMS = ContestTask(
    "stories",
    "Read a short story, and answer its question with a number. The training file gives you "
    "answers, but no equations.",
    "A CSV file with the columns `ID` and `answer`, and a row for each test story. If you add a "
    "column `equation`, the Errors page can tell you more.",
    "On the Your data page, upload `train.csv` and press *Train*. Then upload `test_ready.csv`, "
    "choose your new model and press *Solve*. Bring its `submission.csv` back here.",
    {"subject": "stories"},
    None,
    "word-problems",
)
NAHUATL = ContestTask(
    "bitext",
    "Read a sentence in Nahuatl, a language of Mexico, and pick its translation from ten Spanish "
    "sentences. You need not know either language: your program learns from translated pairs.",
    "A file with no header, and a line for each test row, in the same order. Each line has the "
    "position of the sentence that you pick, from 0 to 9.",
    "On the Your data page, upload the first four files together and press *Train*. Bring a "
    "model's `submission.csv` back here.",
    {"subject": "bitext", "from": "contest"},
    10,
    "nahuatl",
)

CONTESTS = {
    contest.name: contest
    for contest in (
        PracticeContest(
            "word-problems",
            "Word problems",
            WORD_PROBLEMS,
            "A program made these stories from model-written sentences, so a few sound odd.",
            "practice-contest",
            partial(files.story_files, "practice-contest"),
            (),
            "Then drag `train.csv` and `test_ready.csv` into Colab's folder, on the left.",
        ),
        PracticeContest(
            "svamp",
            "Word problems: SVAMP",
            WORD_PROBLEMS,
            "The real olympiad task used stories from SVAMP. People wrote them to trick programs. "
            "The flan-t5-base in the table learnt from many more stories than you get.",
            "svamp-held-out",
            partial(files.story_files, "svamp-held-out"),
            ("small", "base"),
        ),
        PracticeContest(
            "nahuatl",
            "Nahuatl",
            NAHUATL,
            "The sentences are from the Axolotl corpus, which the real olympiad task used too.",
            "test",
            files.nahuatl_files,
            ("minilm", "minilm-tuned", "classic", "subword"),
        ),
    )
}
