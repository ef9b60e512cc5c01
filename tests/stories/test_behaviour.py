"""The behaviour tests: each change, the verdicts, the recordings and the commands."""

import json
import random
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.inspection import Reply
from core.storage import store
from core.stories import load_model, mask
from core.stories.algebra.binding import bind
from core.stories.algebra.parsing import parse
from core.stories.behaviour import check_behaviour, names, recordings
from core.stories.behaviour.changes import Change, NotApplicableError, edits
from core.stories.behaviour.checks import (
    Attempt,
    BehaviourCheck,
    CheckOutcome,
    changed,
    check_story,
)
from core.stories.datasets import public
from core.stories.equations import evaluate, operations
from core.stories.models import catalogue
from core.stories.models.proposals import ModelProfile, Proposal, Search

STORY = "Ana has 24 pens. She shares them among 6 friends. How many does each friend get?"


def after(text, change, equation=None):
    story = mask(text)
    return changed(story, change, equation and bind(parse(equation), story.numbers))


class InOrder(random.Random):
    def sample(self, population, k):
        return list(reversed(population))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Zbigniew has 3. He gave Ngozi 2.", "Alex has 3. He gave Avery 2."),
        ("If Mrs. Oduya and Élodie's dog ran 3 km", "If Mrs. Adeyemi and Alex's dog ran 3 km"),
        ("Tom and Ike picked 4 in Paris on Friday.", "Alex and Avery picked 4 in Paris on Friday."),
        ("James' mum paid $3. James has 2.", "Alex's mum paid $3. Alex has 2."),
        ("amy had 3. how many did amy eat?", "alex had 3. how many did alex eat?"),
        ("Alex has 3 more than Mark. Find the mark.", "Avery has 3 more than Mark. Find the mark."),
        ("Femi cycles at 12 km an hour.", "Alex cycles at 12 km an hour."),
        ("Anya could fit 3. Carlos bought 2.", "Alex could fit 3. Avery bought 2."),
        ("May had 3 in June. She may eat 2.", "Alex had 3 in June. She may eat 2."),
        (
            "Bill has 9. How much of the bill does Bill pay?",
            "Alex has 9. How much of the bill does Alex pay?",
        ),
        ("Ed has 3. He gives 2 pens to Jeff.", "Alex has 3. He gives 2 pens to Avery."),
        ("Ana, Ben and Cy have 9 pens.", "Alex, Avery and Casey have 9 pens."),
        ("Maria Lopez buys 3. Maria eats 2.", "Alex Adeyemi buys 3. Alex eats 2."),
        ("Zac did his 4. Al did 2 more than zac.", "Alex did his 4. Avery did 2 more than alex."),
    ],
)
def test_names_are_found_by_what_they_do(text, expected):
    assert names.rename(text, InOrder()) == expected


@pytest.mark.parametrize(
    ("text", "change", "why"),
    [
        ("Apples cost $2. Milk costs $3. Team Red won 4.", Change.NAMES, "no person"),
        ("April has 30 days. Central Park has 9 gates.", Change.NAMES, "no person"),
        ("There are 9 seats. How many can be filled?", Change.NAMES, "no person"),
        ("How many is 3 and 4?", Change.QUESTION_FIRST, "first already"),
        ("It lasts 6 weeks. How many days is that?", Change.QUESTION_FIRST, "points back"),
        ("Al has 3. How many? And 2 more?", Change.QUESTION_FIRST, "more than one"),
        ("Al has 3 and gets 2.", Change.NO_QUESTION, "no question"),
        ("A pen is $2. What do 7 pens cost?", Change.NO_QUESTION, "holds a number"),
        ("Add " + ", ".join(map(str, range(101, 113))) + ".", Change.ASIDE, "too long"),
    ],
)
def test_a_change_that_would_spoil_a_story_says_why(text, change, why):
    with pytest.raises(NotApplicableError, match=why):
        after(text, change)


@pytest.mark.parametrize(
    ("text", "first", "without"),
    [
        (
            "Mr. Li paid $2.50 and $4. What did he spend?",
            "What did he spend? Mr. Li paid $2.50 and $4.",
            "Mr. Li paid $2.50 and $4.",
        ),
        (
            "If Al has 8 and eats 3, how many are left?",
            "How many are left, if Al has 8 and eats 3?",
            "Al has 8 and eats 3.",
        ),
        (
            "Al has 8. If he eats 3. How many are left?",
            "How many are left? Al has 8. He eats 3.",
            "Al has 8. He eats 3.",
        ),
        (
            "i have 8 and eat 3 How many are left",
            "How many are left? i have 8 and eat 3.",
            "i have 8 and eat 3.",
        ),
    ],
)
def test_the_question_is_moved_and_removed(text, first, without):
    assert after(text, Change.QUESTION_FIRST).text == first
    assert after(text, Change.NO_QUESTION).text == without


def test_an_aside_never_parts_a_pronoun_from_what_it_means():
    told = "A plant was 8 cm tall and grew 3 cm."
    assert after(f"{told} How tall is it?", Change.ASIDE).text.endswith(f"{told} How tall is it?")
    other = after(f"{told} How tall is the plant?", Change.ASIDE)
    assert other.text.startswith(told) and other.text.endswith(". How tall is the plant?")
    assert other.numbers[:2] == (8, 3) and other.numbers[2] not in (8, 3)


def test_new_numbers_keep_their_form_and_leave_the_rest_alone():
    text = "Bo, who is 9, has 1,250 stamps worth $0.35 each and sells half. What does he get?"
    other = after(text, Change.NUMBERS, "1250 * 0.35 * 0.5")
    age, stamps, price, half = other.numbers
    assert (age, half) == (9, Fraction(1, 2)) and (stamps, price) != (1250, Fraction("0.35"))
    assert f"has {int(stamps):,} stamps worth ${float(price):.2f} each and sells half" in other.text


def keeps_its_sense(problem):
    story = mask(problem.text)
    gold = bind(problem.equation, story.numbers)
    try:
        other = changed(story, Change.NUMBERS, gold)
    except NotApplicableError:
        return False
    assert other.prompt == story.prompt
    assert evaluate(gold, other.numbers) != evaluate(gold, story.numbers)
    for step in operations(gold):
        old, new = evaluate(step, story.numbers), evaluate(step, other.numbers)
        assert (old > 0, old.denominator == 1) == (new > 0, new.denominator == 1), other.text
    return True


def test_new_numbers_keep_divisions_exact_and_differences_positive():
    assert sum(map(keeps_its_sense, public.examples())) >= 140


@pytest.mark.datasets("stories/SVAMP.json")
def test_the_changes_apply_to_other_writers():
    problems = public.svamp("validation")[:60]
    assert sum(map(keeps_its_sense, problems)) >= 50
    for change, least in {Change.NAMES: 35, Change.ASIDE: 60, Change.NO_QUESTION: 45}.items():
        made = 0
        for problem in problems:
            try:
                made += after(problem.text, change).text != problem.text
            except NotApplicableError:
                continue
        assert made >= least, change


WORDS = "Ana|Mr.|If|how|many|3|0|-4|1,000|2.50|half|,|.|?|'s|\n|é|7%|５|twelve|has|and"


@settings(max_examples=100)
@given(st.lists(st.sampled_from(WORDS.split("|")), max_size=14).map(" ".join))
def test_any_text_gives_checks_or_a_plain_error(text):
    try:
        checks = check_story(text, Scripted(lambda story: "n0"))
    except InputError:
        return
    assert [check.change for check in checks] == list(Change)
    assert all(bool(check.after) != bool(check.reason) for check in checks)


class Scripted:
    profile = ModelProfile("scripted")

    def __init__(self, write):
        self.write = write

    def search(self, story):
        return Search((Proposal(parse(self.write(story)), 0.9),))


def outcomes(write):
    checks = check_story(STORY, Scripted(write), answer=Fraction(4), equation=parse("24 / 6"))
    return {check.change: check for check in checks}


def test_a_model_that_ignores_the_words_fails_only_without_the_question():
    faults = [c.outcome for c in outcomes(lambda story: "n0 / n1").values() if c.outcome.is_fault]
    assert faults == [CheckOutcome.STAYED]


def test_a_model_that_reads_the_wrong_things_is_caught():
    names = outcomes(lambda story: "n0 / n1" if "Ana" in story.text else "n0")[Change.NAMES]
    assert (names.outcome, names.broke, names.mended) == (CheckOutcome.CHANGED, True, False)
    numbers = outcomes(lambda story: "n0" if story.text == STORY else "n0 / n1")[Change.NUMBERS]
    assert (numbers.outcome, numbers.mended) == (CheckOutcome.SWITCHED, True)
    assert numbers.expected == numbers.after.story.numbers[0]
    assert outcomes(lambda story: "4")[Change.NUMBERS].outcome is CheckOutcome.STAYED
    asked = outcomes(lambda story: "n0 / n1" if "?" in story.text else "n0")[Change.NO_QUESTION]
    assert asked.outcome is CheckOutcome.AS_EXPECTED and not asked.broke


def test_an_answer_that_stays_by_coincidence_is_no_fault():
    before, other = (
        Attempt(text, parse("n0 + n1"), Fraction(11), 0.9) for text in ("3 and 8", "4 and 7")
    )
    assert BehaviourCheck(Change.NUMBERS, before, other).outcome is CheckOutcome.AS_EXPECTED


def test_edits_are_whole_words_and_numbers():
    assert edits("Bo has 1,250 pens.", "Al has 1,300 pens.") == [(0, 2), (7, 12)]


@pytest.mark.parametrize(("name", "step"), [("tfidf", 3), ("small", 150), ("base", 150)])
def test_a_sample_of_each_recording_is_recomputed(name, step, request):
    recording = recordings.load("examples", name)
    assert recording.manifest.data["model"] == catalogue.STORE.artefact(name).fingerprint
    for problem in public.examples()[::10]:  # the wording does not depend on the model
        for change, check in zip(Change, recording.stories[problem.id], strict=True):
            twin = recordings.load("examples", "tfidf").checks(change)[problem.id]
            assert (check.after and check.after.text) == (twin.after and twin.after.text)
    if name != "tfidf":
        request.getfixturevalue("flan_t5")
    for problem in public.examples()[::step]:
        again = check_story(
            problem.text, load_model(name), answer=problem.answer, equation=problem.equation
        )
        for new, old in zip(again, recording.stories[problem.id], strict=True):
            assert (new.reason, new.after and new.after.text) == (
                old.reason,
                old.after and old.after.text,
            )
            # Arithmetic in int8 differs a little between processors, which can tip a close call.
            if old.after and (name == "tfidf" or old.after.confidence > 0.8):
                assert new.after.answer == old.after.answer
                assert new.after.confidence == pytest.approx(old.after.confidence, abs=0.1)


def test_a_story_that_a_change_does_not_apply_to_is_not_counted():
    recording = recordings.load("examples", "tfidf")
    skipped = [c for c in recording.checks(Change.NAMES).values() if c.reason]
    tally = recording.tally(Change.NAMES)
    assert 0 < tally.not_applicable == len(skipped) == 150 - tally.faults.total


def test_the_commands(showwork, cache):
    result = json.loads(showwork("behaviour", STORY, "--model", "tfidf", "--json").out)
    assert [each["change"] for each in result["changes"]] == list(Change)
    assert result["changes"][0]["expected"] == result["answer"]
    assert "does not apply, since" in showwork("behaviour", "Add 3 and 4.", "--model", "tfidf").out
    assert showwork("behaviour", "No numbers here.").code == 2
    assert showwork("evaluate", "behaviour", "--set", "svamp-all", "--ship").code == 2
    runs = store.names("runs")
    fresh = showwork("evaluate", "behaviour", "--model", "tfidf")
    assert fresh.out == showwork("behaviour", "--model", "tfidf").out
    assert store.exists("behaviour/examples/tfidf.local") and store.names("runs") == runs


def test_a_recording_of_format_1_opens(cache):
    sample = Path(__file__).parents[1] / "formats" / "behaviour-1"
    shutil.copytree(sample, cache / "behaviour" / "sample" / "tfidf")
    checks = recordings.load("sample", "tfidf").stories["change-01"]
    assert checks[0].before.truth == 73 and checks[1].after.story.numbers == (36, 20)
    assert recordings.recorded()["sample"] == ["tfidf"]


@pytest.mark.parametrize("in_prose", [False, True])
def test_a_model_object_is_put_through_the_changes(in_prose, cache):
    class Adder:
        """It adds the first two numbers, so an irrelevant one before them upsets it."""

        def predict(self, prompt):
            first, second = mask(prompt.text).numbers[:2]
            if in_prose:
                return Reply(output=f"{first} and {second} make {first + second}.")
            return Reply(candidates=[f"{first} + {second}"])

    recording = check_behaviour(Adder(), "examples", "adder", limit=6)
    numbers = recording.tally(Change.NUMBERS)
    assert numbers.faults.right == 0 < numbers.faults.total
    assert bool(numbers.not_applicable) == in_prose  # a wrong bare answer has nothing to follow
    assert recording.tally(Change.NO_QUESTION).faults.value == 1
    assert recordings.load("examples", "adder").summary() == recording.summary()
    with pytest.raises(InputError, match="replace=True"):
        check_behaviour(Adder(), "examples", "adder")


def test_new_numbers_are_expected_to_give_a_rounded_answer_where_the_story_asks_for_one():
    text, equation = "Share {} m among 7. Round to the nearest tenth.", parse("n0 / n1")
    before = Attempt(text.format(10), equation, Fraction("1.4"), 0.9)
    after = Attempt(text.format(12), equation, Fraction("1.7"), 0.9)
    assert BehaviourCheck(Change.NUMBERS, before, after).outcome is CheckOutcome.AS_EXPECTED


def test_a_check_shows_the_numbers_that_its_model_read():
    checks = check_story("At 7:30 Ana had 12 pens and lost 5. How many now?", load_model("tfidf"))
    assert checks[0].before.story.numbers == (12, 5)
