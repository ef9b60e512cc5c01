"""The practice contests: their files, the marking of submissions, and the way on to the errors."""

import io
import json
from collections import Counter

import pandas as pd
import pytest

from core import inspection
from core.bitext.datasets import sets as sentence_sets
from core.bitext.datasets.contest import read_contest
from core.data.files import Upload
from core.errors import InputError
from core.practice import files, homework, standings, submissions
from core.practice.contests import CONTESTS
from core.scores import Accuracy
from core.stories.datasets.batches import read_questions
from core.stories.datasets.practice import practice_stories
from core.stories.equations import evaluate

pytestmark = pytest.mark.usefixtures("cache")
STORIES, NAHUATL = CONTESTS["word-problems"], CONTESTS["nahuatl"]
EVERY_CONTEST = [
    "word-problems",
    "nahuatl",
    pytest.param("svamp", marks=pytest.mark.datasets("stories/SVAMP.json")),
]


def answers():
    """(ID, answer) for the word problems. Every fourth is wrong, so 195 of 260 are right."""
    test = enumerate(practice_stories("test"))
    return [(story.id, int(story.answer) + (place % 4 == 0)) for place, story in test]


def positions():
    """Picks for Nahuatl. Every fourth is wrong, so 750 of 1,000 are right."""
    right = enumerate(sentence_sets.task("test").answers.tolist())
    return [(position + (place % 4 == 0)) % 10 for place, position in right]


def lines(pattern, rows, header=None):
    body = [pattern.format(*row) if isinstance(row, tuple) else pattern.format(row) for row in rows]
    return "\n".join([header, *body] if header else body) + "\n"


def mark(contest, content, name="mine.csv"):
    return submissions.mark(contest, (name, content.encode() if type(content) is str else content))


def frame(rows):
    return pd.DataFrame(rows, columns=["ID", "answer"])


def workbook(rows):
    buffer = io.BytesIO()
    frame(rows).astype(int).to_excel(buffer, index=False)
    return buffer.getvalue()


def test_the_practice_stories_are_sound_and_no_test_story_is_a_training_story():
    training, test = practice_stories("train"), practice_stories("test")
    assert (len(training), len(test)) == (740, 260)
    assert all(evaluate(story.equation, ()) == story.answer for story in training + test)
    assert len({story.text for story in training + test}) == 1000


def test_the_story_files_hold_no_equation_and_no_test_answer():
    given = {name: (name, file.content()) for name, file in STORIES.files().items()}
    headers = [content.partition(b"\n")[0] for _, content in given.values()]
    assert headers == [b"ID,question,answer", b"ID,question", b"ID,answer"]
    training = read_questions(given["train.csv"], answers=True)
    assert len(training.rows) == 740 and training.report.messages() == []
    assert {row.id for row in training.rows}.isdisjoint(id for id, _ in answers())


def test_the_nahuatl_files_are_a_contest_that_the_product_reads_and_hide_the_test_answers():
    given = [(name, f.content()) for name, f in NAHUATL.files().items() if name != files.SAMPLE]
    own = read_contest(given).own
    assert (len(own.training), len(own.submission.queries)) == (10_000, 1_000)
    assert own.benchmark.sentences[:500] == sentence_sets.task("validation").sentences[:500]
    assert (own.benchmark.answers == sentence_sets.task("test").answers).mean() < 0.13
    assert max(Counter(own.benchmark.answers.tolist()).values()) < 130
    assert "ground_truth_test.csv" not in NAHUATL.files()
    assert max(Counter(sentence_sets.task("test").answers.tolist()).values()) < 130
    # In the real task, the wrong candidates were those that the training file had too.
    offered = {row[place] for row in NAHUATL.files()["test_set.csv"].rows for place in range(2, 12)}
    assert offered.isdisjoint(row[1] for row in NAHUATL.files()["training_set.csv"].rows)


@pytest.mark.parametrize("name", EVERY_CONTEST)
def test_the_shipped_baselines_are_what_the_command_measures(name):
    contest = CONTESTS[name]
    shown = {row.title: row.accuracy for row in standings.standings(contest)}
    measured = standings.measure_baselines(contest)
    assert len(shown) == len(measured) + len(contest.models)
    for title, score in measured.items():  # another processor may round a close call otherwise
        assert shown[title].right == pytest.approx(score.right, abs=2)


STORY_FORMS = {
    "clean": lambda rows: lines("{},{}", rows, "ID,answer"),
    "another order": lambda rows: lines("{1},{0}", rows[::-1], " Prediction , Id"),
    "pandas' index": lambda rows: frame(rows).to_csv(),
    "floats": lambda rows: lines("{}.0,{}.0", rows, "ID,answer"),
    "Excel": lambda rows: lines("{};{},00\r", rows, "ID;answer\r").encode("utf-8-sig"),
    "UTF-16": lambda rows: lines("{}\t{}", rows, "ID\tanswer").encode("utf-16"),
    "workbook": workbook,
    "JSON": lambda rows: frame(rows).to_json(orient="records"),
    "no header": lambda rows: lines("{},{}", rows),
    "spaces": lambda rows: lines("{} {}", rows),
    "other headings": lambda rows: lines("{},{}", rows[::-1], "story no,my guess"),
    "units": lambda rows: lines("{},{} pens", rows, "ID,answer"),
    "a title and gaps": lambda rows: lines("{},{}\n", rows, "My answers\n\nID,answer"),
    "a row twice": lambda rows: lines("{},{}", rows + rows[:1], "ID,answer"),
    "answers alone": lambda rows: lines("{1}", rows),
    "bad equations": lambda rows: lines("{},{},what?", rows, "ID,answer,equation"),
}


@pytest.mark.parametrize("form", STORY_FORMS)
def test_word_problem_answers_score_the_same_however_they_are_saved(form):
    marked = mark(STORIES, STORY_FORMS[form](answers()))
    assert marked.run.accuracy == Accuracy(195, 260) and not marked.warning


NAHUATL_FORMS = {
    "clean": lambda picks: lines("{}", picks),
    "a header": lambda picks: lines("{}", picks, "correct_position"),
    "another header": lambda picks: lines("{}", picks, "best"),
    "ids": lambda picks: lines("{},{}", list(enumerate(picks))[::-1], "id,prediction"),
    "pandas' index": lambda picks: pd.Series(picks).to_csv(),
    "numpy": lambda picks: lines("{:.18e}", picks),
    "Windows": lambda picks: (lines(" {} \r", picks) + "\r\n\r\n").encode("utf-8-sig"),
    "a stray gap": lambda picks: lines("{}", picks[:5]) + "\n" + lines("{}", picks[5:]),
    "JSON": json.dumps,
}


@pytest.mark.parametrize("form", NAHUATL_FORMS)
def test_positions_score_the_same_however_they_are_saved(form):
    marked = mark(NAHUATL, NAHUATL_FORMS[form](positions()))
    assert marked.run.accuracy == Accuracy(750, 1000) and not marked.warning


def test_each_bad_line_gets_its_cause_and_the_rest_is_scored():
    rows = answers()
    rows[1:4] = [("741", "many"), ("742", ""), ("9743", 5)]
    rows[5] = ("745", "1,2,3")
    marked = mark(STORIES, lines("{},{}", [*rows[:-1], ("746", -1), ("", 4)], "ID,answer"))
    assert [(skip.line, skip.reason[:41]) for skip in marked.report.skipped] == [
        (3, "'many' is not a number"),
        (4, "it has no answer"),
        (5, "the test file has no ID '9743'"),
        (7, "it has 4 cells where the header has 2; a "),
        (8, "the ID 746 has 2 answers that do not agre"),
        (261, "the ID 746 has 2 answers that do not agre"),
        (262, "it has no ID"),
    ]
    assert marked.unanswered == ("741", "742", "743", "745", "746", "999")
    assert marked.run.accuracy == Accuracy(189, 260) and "6 of 260" in marked.warning


def test_a_bad_position_never_shifts_the_lines_after_it():
    picks = positions()
    picks[:4] = ["?", "", 12, 2.5]
    marked = mark(NAHUATL, lines("{}", picks))
    assert [(skip.line, skip.reason) for skip in marked.report.skipped] == [
        (1, "'?' is not a number"),
        (2, "it has no answer"),
        (3, "'12' is not a position from 0 to 9"),
        (4, "'2.5' is not a position from 0 to 9"),
    ]
    assert marked.run.accuracy == Accuracy(747, 1000)


@pytest.mark.parametrize(
    ("contest", "content", "cause"),
    [
        (NAHUATL, lambda: lines("{}", positions()[1:]), "has 999 answers.*1,000 questions"),
        (NAHUATL, lambda: pd.Series(positions()).to_csv(index=False), "0 on line 1 a header"),
        (NAHUATL, lambda: lines("{}", [p + 1 for p in positions()]), r"line \d+.*count from 1"),
        (NAHUATL, lambda: lines("{},{}", list(enumerate(positions(), 1))), "one too high"),
        (NAHUATL, lambda: ",".join(map(str, positions()[1:])), "line 1: it has 999 cells"),
        (NAHUATL, lambda: lines("{}", files.validation_positions()), "answer validation_set.csv"),
        (NAHUATL, lambda: NAHUATL.files()["test_set.csv"].content(), "has questions"),
        (STORIES, lambda: STORIES.files()["test_ready.csv"].content(), "has questions"),
        (STORIES, lambda: STORIES.files()["train.csv"].content(), "line 2: the ID '0' is not"),
        (STORIES, lambda: "ID,answer\nchal-1,4\n", "the right contest"),
        (STORIES, lambda: "ID,answer\n740,tensor(4)\n", r"Line 2: 'tensor\(4\)' is not a number"),
        (STORIES, lambda: 'ID,answer\n740,"1,250"\n', "line 2: '1,250' could be"),
        (STORIES, lambda: "ID,answer\n740,5\n740,6\n741,\n", "Line 2: .*agree.*Line 4: it has no"),
        (STORIES, lambda: "ID,answer\n" + "740,x\n" * 8, r"Line 6: 'x' [a-z ]+\. And 3 more"),
        (STORIES, lambda: "ID,answer\n", "no rows"),
        (STORIES, lambda: "", "empty|no rows"),
    ],
)
def test_a_file_that_cannot_be_scored_is_refused_with_the_cause(contest, content, cause):
    with pytest.raises(InputError, match=cause):
        mark(contest, content())


def test_a_kept_submission_opens_as_cases_and_replaces_nothing():
    first, second = (mark(NAHUATL, lines("{}", picks)) for picks in (positions(), [0] * 1000))
    names = [submissions.keep(each).model for each in (first, second, first)]
    assert names == ["mine", "mine-2", "mine"]
    assert inspection.load_cases("bitext", "test", "mine").table["correct"].sum() == 750
    yours = [row for row in standings.standings(NAHUATL, second) if row.is_yours]
    assert [(row.title, row.is_current) for row in yours] == [("mine", False), ("mine.csv", True)]
    named_as_a_model = mark(NAHUATL, lines("{}", positions()), "classic.csv")
    assert submissions.keep(named_as_a_model).model == "classic-2"


def test_a_class_is_marked_file_by_file():
    texts = {
        "Zoe.csv": lines("{},{}", answers(), "ID,answer"),
        "=bo.csv": "ID,answer\nchal-1,4\n",
        "ana.csv": lines("{},{}", [*answers()[:-1], (999, "many")], "ID,answer"),
    }
    given = [Upload(name, text.encode()) for name, text in texts.items()]
    sheet = pd.read_csv(io.BytesIO(homework.mark_sheet(homework.mark_class(STORIES, given))))
    assert sheet["file"].tolist() == ["'=bo.csv", "ana.csv", "Zoe.csv"]
    assert sheet["right"].fillna(-1).tolist() == [-1, 194, 195]
    assert "the right contest" in sheet["remark"][0] and "'many' is not" in sheet["remark"][1]
    with pytest.raises(InputError, match="up to 60"):
        homework.mark_class(STORIES, given * 21)


def test_the_commands_take_a_contest_from_its_files_to_its_errors(showwork, tmp_path, no_datasets):
    folder, submission = tmp_path / "contest", tmp_path / "mine.csv"
    assert showwork("practice", "files", "word-problems", folder).code == 0
    test = folder / "test_ready.csv"
    showwork("solve", "--file", test, "--model", "tfidf", "--submission", "--out", submission)
    scored = showwork("practice", "score", "word-problems", submission, "--keep")
    assert scored.code == 0 and "→  mine.csv" in scored.out and "TF-IDF" in scored.out
    assert "showwork inspect stories practice-contest mine" in scored.err
    assert showwork("inspect", "stories", "practice-contest", "mine").code == 0

    assert "is there already" in showwork("practice", "files", "nahuatl", folder).err
    assert "data fetch svamp" in showwork("practice", "files", "svamp", tmp_path / "svamp").err
    assert "Choose from word-problems" in showwork("practice", "score", "other", submission).err
