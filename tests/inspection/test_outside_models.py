"""Outside models with their equations, programs, rankings and prose."""

import csv
import io
from dataclasses import replace

import pytest

from core import inspection
from core.bitext import read_corpus
from core.bitext.datasets import own_sets
from core.bitext.datasets import sets as bitext
from core.data.exports import to_csv
from core.errors import InputError
from core.inspection import Reply, catalogue, columns
from core.inspection.outside.examining import SLICE_PREFIX
from core.inspection.outside.prose import final_number
from core.inspection.settings import read_rule
from core.programs.datasets import sets as programs
from core.programs.datasets.files import read_sheet
from core.stories.datasets import sets
from core.stories.datasets.batches import read_questions

PEARS = "Ana has 9 pears and 4 plums. She eats 2 pears. How many pears are left?"
BAGS = "Three friends have 12 pens and buy 6 more. How many pens do they have?"


@pytest.fixture
def mine(cache):
    """Six stories a to f with the answer 7, and the story g with the answer 18."""
    rows = [(id, PEARS, 7, "9 - 2", grade) for id, grade in zip("abcdef", "112233", strict=True)]
    text = to_csv(
        ("id", "question", "answer", "equation", "Grade"), [*rows, ("g", BAGS, 18, "", "")]
    )
    sets.STORE.save("mine", read_questions(("mine.csv", text.encode()), answers=True).rows)


def imported(text, subject="stories", dataset="mine", **options):
    options = {"only_listed": True, "replace": True} | options
    result = inspection.import_run(subject, dataset, ("p.csv", text.encode()), "theirs", **options)
    return inspection.load_cases(subject, dataset, "theirs"), "\n".join(result.messages)


@pytest.mark.parametrize(
    "written",
    [
        *("n0 - n2", "N_0-N_2", "number0 - number2", "NUM_0 − NUM_2", "9 - 2", "( 9.0 - 2.0 )"),
        *("- n0 n2", "- number0 number2", "- 9 2", "+ 9 -2", "['-', 'N0', 'N2']"),
        *("x = 9 - 2", "9 - 2 = 7", "X=[n0-const_2]", "14 * 50%", "- * n0 1 n2", "7"),
        *("n0 n2 -", "9 4 2 - -", "(- n0 (* 1 n2))", "= x - N_0 N_2", "* 14 50%", "- (2 - 9)"),
        *("<pad> 9 - 2</s><pad>", "<<9-2=7>>", "Equation: `9 - 2`", "9 - 2.", "(9 - 2) x 1 = 7"),
        *(r"$\frac{9 + 5}{2} \times 1$", "x + 2 = 9", "9 - X = 2", "n0 = 2 * (x - 2.5)", "14/x=2"),
    ],
)
def test_an_equation_is_read_in_every_usual_spelling(written, mine):
    cases, messages = imported(to_csv(("id", "equation"), [("a", written)]))
    assert cases.table["prediction"].tolist() == ["7"] and "parsed" not in messages
    assert cases.working("a").rows[0].cells[-1] == written


NBEST = """id,rank,equation,score
a,2,n0 - n2,-2.5
a,1,n0 + n2,-0.1
b,1,n2 - n0,-0.2
b,2,- N_0 N_2,-0.9
c,1,n0 -- ) <b>,-0.3
c,2,n0 * n2,-1
d,1,9 - 4,-0.1
d,1,9 - 4,-0.1
d,2,9 - 2,-3
e,1,n0 - n2,-1
e,1,n0 - n1,-2
z,1,n0,0
g,1,n7 + n1,high
"""


def test_an_n_best_list_gets_causes_verdicts_and_a_report_by_line(mine):
    cases, messages = imported(NBEST, only_listed=False)
    assert cases.table["cause"].to_dict() == {
        "a": "wrong-operation",
        "b": "",
        "c": "unparsable",
        "d": "wrong-numbers",
        "e": "no-prediction",
        "f": "no-prediction",
        "g": "unparsable",
    }
    assert messages.splitlines() == [
        "Missing ids, counted as wrong (1): f",
        "Ids that the set lacks, not counted (1): z (line 13)",
        "Ids repeated with the same prediction, counted once (1): d (line 8, 9)",
        "Ids repeated with different predictions, counted as wrong (1): e (line 11, 12)",
        "Candidates that cannot be parsed, kept as they are written (2): c (line 6), g (line 14)",
        "Scores that are not numbers, left empty (1): g (line 14)",
    ]
    assert [row.cells[-2] for row in cases.working("b").rows] == ["dropped: negative", "kept"]
    assert cases.working("c").rows[0].cells[0] == "n0 -- ) <b>"
    assert cases.table.at["g", "prediction"] == "n7 + n1" and "no n7" in cases.working("g").detail
    assert {cause.key for cause in cases.causes} >= set(cases.table["cause"]) - {""}


@pytest.mark.parametrize(
    "text",
    [
        '{"id": "a", "equations": ["n0 + n2", "n0 - n2"], "scores": [-0.1, -2.5]}',
        '{"id": "a", "equation": ["n0 + n2", "n0 - n2"], "score": [-0.1, -2.5]}',
        '{"id": "a", "beams": [{"equation": "n0 + n2", "score": -0.1},'
        ' {"text": ["-", "n0", "n2"], "Score": -2.5}]}',
        "id,predictions,scores\na,\"['n0 + n2', 'n0 - n2']\",\"[-0.1, -2.5]\"",
        '{"id": "a", "equations": ["n0 + n2", "n0 - n2"], "logprobs": [-0.1, -2.5]}',
        '{"id": "a", "beams": [{"expression": "n0 + n2", "logprob": -0.1},'
        ' {"generated_text": "n0 - n2", "log_prob": -2.5}]}',
        '{"id": "a", "beams": [["n0 + n2", -0.1], [["-", "n0", "n2"], -2.5]]}',
        '{"id": "a", "nbest": ["n0 + n2", "n0 - n2"], "log_probs": [-0.1, -2.5]}',
        '{"id": "a", "n_best": ["n0 + n2", "n0 - n2"], "scores": [-0.1, -2.5]}',
        '{"id": "a", "beams": [[-0.1, "n0 + n2"], [-2.5, "n0 - n2"]]}',
        "id,beams\na,\"[('n0 + n2', -0.1), ('n0 - n2', -2.5)]\"",
    ],
)
def test_an_n_best_list_may_stand_in_one_cell(text, mine):
    cases, _ = imported(text + '\n{"id": "b"}' if text.startswith("{") else text)
    beams = cases.run.candidates[["label", "score"]].to_numpy().tolist()
    assert beams == [["n0 + n2", -0.1], ["n0 - n2", -2.5]]
    assert cases.cause("a").key == "wrong-operation"


@pytest.mark.parametrize("heading", ["scores", "logprob", "Log prob", "probability"])
def test_a_score_under_another_heading_gives_the_order_and_is_no_slice(heading, mine):
    cases, messages = imported(f"id,equation,{heading}\na,n0 + n2,0.1\na,n0 - n2,0.8\n")
    assert cases.run.candidates["score"].tolist() == [0.8, 0.1] and cases.run.accuracy.right
    assert "repeated" not in messages
    assert not [name for name in cases.run.items if name.startswith(SLICE_PREFIX)]


def test_the_probabilities_of_tokens_do_not_make_each_token_a_candidate(mine):
    cases, _ = imported('{"id": "a", "equation": ["-", "n0", "n2"], "logprobs": [-1, -2, -1]}\n')
    assert cases.run.candidates["label"].tolist() == ["n0 - n2"]


def test_candidates_without_an_order_are_reported_with_the_remedy(mine):
    cases, messages = imported("id,equation\na,n0 + n2\na,n0 - n2\nb,n0 - n2\n")
    assert "Give each a 'rank' or a 'score' (1): a (line 2, 3)" in messages
    assert "Score" not in cases.working("b").header


def test_scores_that_do_not_fit_their_list_are_reported(mine):
    _, messages = imported('{"id": "a", "equations": ["n0 + n2", "n0 - n2"], "scores": [1]}\n')
    assert "Scores that are not numbers" in messages


def test_another_rule_is_tried_on_an_outside_run_and_can_be_its_own(mine):
    text = "id,rank,equation\na,1,n2 - n0\na,2,n0 - n2\nb,1,??\nb,2,n0 - n2\n"
    replay = imported(text)[0].replay
    rules = ({}, {"filter": "none"}, {"beams": "1"})
    marks = [replay.judge(read_rule(replay.settings, rule)).correct.tolist() for rule in rules]
    assert marks == [[True, True], [False, True], [False, False]]
    assert imported(text, rule={"filter": "none"})[0].table["correct"].tolist() == [False, True]


def test_placeholders_may_count_other_numbers_than_ours(mine):
    ours, messages = imported("id,equation\ng,n0 + n1\n")
    assert ours.table.at["g", "prediction"] == "15" and "placeholders=digits" in messages
    assert imported("id,equation\ng,n0 + n1\n", rule={"placeholders": "digits"})[
        0
    ].run.accuracy.right
    assert imported("id,equation,Numbers\ng,+ n0 n1,12.0 6.0\n")[0].run.accuracy.right
    listed = '{"id": "g", "equation": "n2 * n1 / n0", "number list": ["1/2", "25%", "36"]}'
    assert imported(listed)[0].run.accuracy.right


def test_a_stated_answer_is_marked_unless_it_is_the_answer_key(mine):
    cases, messages = imported("id,answer,equation\na,8,9 - 2\nb,7,9 - 2\n")
    assert cases.table[["prediction", "cause"]].values.tolist() == [
        ["8", "against-working"],
        ["7", ""],
    ]
    assert "For 1 of the ids" in messages and cases.working("a").prediction == "8"
    cases, messages = imported("id,answer,equation\na,7,9 + 2\nb,7,9 - 2\n")
    assert cases.table["correct"].tolist() == [False, True] and "set's own answers" in messages


@pytest.mark.parametrize(
    "text",
    [
        "id,equation,answer,pred_equation\na,9-2,7,9+2\nb,9-2,7,9-2",
        "id,equation,answer,pred_answer\na,9-2,7,11\nb,9-2,7,7",
        "ID,Equation,Answer,output\na,9-2,7 (pears),So 11 are left\nb,9-2,7 (pears),So 7 are left",
        "id,equation,output\na,9-2,So 11 are left\nb,9-2,So 7 are left",
        "id,equation,prediction\na,9-2,+ NUM_0 NUM_2\nb,9-2,- NUM_0 NUM_2",
        "idx,answer,prediction\na,9-2=7 #### 7,I make it 11.\nb,9-2=7 #### 7,I make it 7.",
        '{"a": 11, "b": 7}',
        '{"a": ["9 + 2", "9 - 2"], "b": ["9 - 2"]}',
        '{"doc_id": "a", "resps": [["#### 11\\n7"]]}\n{"doc_id": "b", "resps": [["It is 7"]]}',
        "a ||| 9 + 2 ||| lm= -1 ||| -0.1\na ||| 9 - 2 ||| lm= -3 ||| -2\nb ||| 9 - 2 ||| -0.3",
        ",id,beams,scores\n0,a,\"['9+2', '9-2']\",[-0.1  -2. ]\n1,b,['9-2'],[-1.5e-03]",
    ],
)
def test_the_models_own_words_are_found_in_files_as_scripts_write_them(text, mine):
    cases, messages = imported(text)
    assert cases.table["prediction"].to_dict() == {"a": "11", "b": "7"}
    assert "not numbers" not in messages and "column_1" not in cases.table


def test_a_models_equations_stay_its_own_beside_its_output_and_the_sets_answers(mine):
    cases, _ = imported("id,answer,equation,output\na,7,9+2,I add 2\nb,7,9-2,I take 2")
    assert cases.table["cause"].tolist() == ["not-proposed", ""]


def test_a_row_may_name_its_item_by_the_question(mine):
    cases, _ = imported(to_csv(("question", "prediction"), [(BAGS.replace(" ", "  "), 18)]))
    assert cases.table["correct"].to_dict() == {"g": True}


@pytest.mark.parametrize(
    ("output", "answer"),
    [
        ("9 - 2 = 7\n#### 1,207 pears\n", "1207"),
        (r"So \boxed{\$1{,}250.50}, since 3 is odd.", "1250.50"),
        (r"\boxed{2} or rather \boxed{-\frac{3}{4} \text{ m}}", "-3/4"),
        ("#### Step 1\nTake 2 from 9.\n#### Step 2\nThat leaves 7.", "7"),
        ("It fell by 9-2", "2"),
        ("It is −4 degrees.", "-4"),
        ("Son 3,5 euros", "3.5"),
        ("I cannot say.", ""),
    ],
)
def test_the_answer_is_taken_from_prose_by_the_stated_rule(output, answer):
    assert final_number(output).text == answer


def test_a_right_answer_that_the_rule_for_prose_misses_is_reported(mine):
    rows = [("a", "<answer>7</answer> Check: 7 + 2 = 9"), ("b", "The answer is 8, not 9.")]
    cases, messages = imported(to_csv(("id", "output"), rows))
    assert not cases.table["correct"].any() and "its answer (1): a (line 2)" in messages


def test_prose_that_begins_with_a_space_is_not_joined_to_its_id(mine):
    cases, messages = imported(to_csv(("id", "output"), [("a", " So 7 are left.")]))
    assert cases.table["correct"].to_dict() == {"a": True} and "lacks" not in messages


def test_prose_stays_beside_its_case(mine, showwork, tmp_path):
    rows = [("a", "9 - 2 = 7.\n#### 7"), ("b", "I <think> 11"), ("c", "No idea.")]
    cases, _ = imported(to_csv(("id", "response"), rows))
    assert cases.table["cause"].tolist() == ["", "prose", "unparsable"]
    assert cases.working("a").derivations[0].steps == ("9 - 2 = 7.", "#### 7")
    assert "the last number" in cases.working("b").derivations[0].title
    files = "--worksheet", tmp_path / "w.html", "--csv", tmp_path / "c.csv"
    assert showwork("inspect", "stories", "mine", "theirs", *files).code == 0
    assert "I &lt;think&gt; 11" in (tmp_path / "w.html").read_text("utf-8")
    assert "I <think> 11" in (tmp_path / "c.csv").read_text("utf-8")


def test_other_columns_of_the_set_and_the_run_become_slices(mine):
    text = "id,prediction,grade,Prompt style,correct\na,7,1,few,x\nc,1,2,zero,y\ng,18,,zero,y\n"
    cases, _ = imported(text)
    facets = {facet.key: facet.values for facet in cases.facets}
    assert facets["grade"] == ("1", "2", "not known") and "run-grade" not in facets
    assert facets["prompt_style"] == ("zero", "few") and facets["run-correct"] == ("y", "x")
    assert cases.table["correct"].tolist() == [True, False, True]


def test_other_columns_of_a_set_of_problems_become_slices(cache):
    rows = [(PEARS, 7, 3, "algebra"), (BAGS, 18, 4, "counting")]
    text = to_csv(("problem", "answer", "Grade", "category"), rows)
    programs.STORE.save("mine", read_sheet(("mine.csv", text.encode())))
    cases, _ = imported("id,prediction\nmine-0,7\nmine-1,5\n", "programs")
    assert cases.table["grade"].tolist() == ["3", "4"]
    assert cases.table["category"].tolist() == ["algebra", "counting"]


def test_other_columns_of_a_set_of_pairs_become_slices(cache):
    rows = [(f"house {k}", f"casa {k}", ("news", "tale")[k % 2]) for k in range(60)]
    corpus, _ = read_corpus(("p.csv", to_csv(("English", "Spanish", "Genre"), rows).encode()))
    own_sets.save(own_sets.divide(corpus), "mine")
    own_sets.save(own_sets.STORE.load("mine"), "mine")  # the columns outlast being saved again
    cases, _ = imported("id,prediction\n" + "".join(f"{k},0\n" for k in range(10)), "bitext")
    genres = {text: genre for text, _, genre in rows}
    assert cases.table["genre"].tolist() == [genres[text] for text in cases.table["text"]]
    assert own_sets.STORE.holds("mine", own_sets.divide(replace(corpus, further_columns={})))


def test_many_numbers_are_banded_and_free_text_is_no_slice():
    cells = {"seconds": [str(k) for k in range(1, 101)], "why": [f"text {k}" for k in range(100)]}
    kept, [unused] = columns.slice_columns(cells)
    assert sorted(set(kept["seconds"])) == ["1 to 25", "26 to 50", "51 to 75", "76 to 100"]
    assert "why" not in kept and "'why'" in unused


def test_a_set_is_the_same_set_with_or_without_its_further_columns(mine):
    bare = [replace(row, slices={}) for row in sets.STORE.load("mine")]
    assert sets.slices("mine") and sets.STORE.holds("mine", bare)


def test_programs_are_read_in_both_notations(cache):
    a, b, c, d = [p for p in programs.problems("examples") if p.correct and p.gold_is_sound][:4]
    rows = [
        (a.id, 0, "divide(n0,const_0)"),
        (a.id, 1, str(a.program).replace("n0", "N_0")),
        (b.id, 0, b.program.nested(b.reading.numbers)),
        (c.id, 0, "frobnicate(n0)"),
        (d.id, 0, "divide(n0,const_0)"),
    ]
    cases, _ = imported(to_csv(("id", "rank", "program"), rows), "programs", "examples")
    assert cases.table["cause"].tolist() == ["", "", "unparsable", "failed"]
    assert [row.cells[-2] for row in cases.working(a.id).rows] == ["failed", "chosen"]
    assert "no such operation" in cases.working(c.id).detail
    first_only = cases.replay.judge(read_rule(cases.replay.settings, {"beams": "1"}))
    assert first_only.correct.tolist() == [False, True, False, False]


@pytest.mark.parametrize(
    "written",
    [
        "add(n0, n1), divide(#0, const_2), EOF",
        "add ( n0 , n1 ) divide ( #0 , const_2 )</s>",
        "add n0 n1 divide #0 const_2",
        "divide(add(n0, n1), const_2)",
    ],
)
def test_the_steps_of_a_program_may_be_parted_in_any_usual_way(written, cache):
    id = programs.problems("examples")[0].id
    cases, _ = imported(to_csv(("id", "program"), [(id, written)]), "programs", "examples")
    assert cases.run.candidates["label"].tolist() == ["add(n0,n1)|divide(#0,const_2)"]


def test_a_trec_run_is_a_ranking(cache):
    right = bitext.task("test").answers[0]
    text = f"0 Q0 {right} 2 0.1 mine\n0 Q0 {(right + 1) % 10} 1 0.9 mine\nthe end\n"
    cases, messages = imported(text, "bitext", "test")
    assert cases.table["cause"].tolist() == ["outranked"]
    assert "line 3: skipped, it is not a line of a TREC run" in messages


def test_prose_picks_an_option_by_its_letter_or_its_value(cache):
    a, b, c, d = [p for p in programs.problems("examples") if p.correct and p.gold_is_sound][:4]
    rows = [
        (d.id, f"**{d.correct.upper()}**"),
        (a.id, rf"2 + 2 = 4, so \boxed{{\text{{({a.correct.upper()})}}}}"),
        (b.id, f"The answer is ({b.correct}) for 2 reasons"),
        (c.id, f"It comes to {float(c.answer.value)}."),
    ]
    cases, _ = imported(to_csv(("id", "output"), rows), "programs", "examples")
    assert cases.table["correct"].all()


def test_a_ranking_is_right_tied_outranked_or_without_the_answer(cache):
    task = bitext.task("test")
    right, wrong = task.answers, (task.answers + 1) % 10
    rows = [
        *[(0, 1, task.sentences[0], 0.9), (0, 2, wrong[0], 0.1)],
        *[(1, 1, right[1], 0.5), (1, 2, wrong[1], 0.5)],
        *[(2, 1, wrong[2], 0.7), (2, 2, right[2], 0.3)],
        *[(3, 1, wrong[3], 1), (4, 1, "No such sentence", 1)],
    ]
    cases, _ = imported(to_csv(("id", "rank", "prediction", "score"), rows), "bitext", "test")
    assert cases.table["cause"].tolist() == ["", "tie", "outranked", "not-proposed", "unparsable"]
    assert cases.replay.judge(cases.replay.recorded).reachable_at.sum(axis=0).tolist() == [2, 3]
    assert "number 2" in cases.working("2").detail and cases.working("4").rows


@pytest.mark.parametrize(
    "key",
    [
        ("stories", "examples", "base"),
        ("stories", "examples", "small"),
        ("bitext", "test-pool", "classic"),
        *(
            pytest.param(
                ("programs", "aqua-test", model),
                marks=pytest.mark.datasets("mathqa/aqua-test.jsonl"),
            )
            for model in ("combined", "seq2prog")
        ),
    ],
    ids="-".join,
)
def test_our_own_beams_come_back_with_the_same_causes(key, showwork, cache, tmp_path):
    file = tmp_path / "beams.csv"
    showwork("run", "export", *key, "--out", file)
    result = showwork("run", "import", *key[:2], file, "--name", "back")
    assert result.code == 0 and "Some candidate is right" in result.out
    ours, back = (catalogue.load(catalogue.RunKey(*key[:2], name)) for name in (key[2], "back"))
    for column in ("cause", "correct", "prediction"):
        assert back.table[column].tolist() == ours.table[column].tolist()
    assert next(csv.reader(io.StringIO(file.read_text("utf-8"))))[:2] == ["id", "rank"]


def test_the_command_refuses_what_it_cannot_use_and_replaces_only_on_request(
    mine, showwork, tmp_path
):
    file = tmp_path / "p.csv"

    def run(text, *flags, name="theirs"):
        file.write_text(text)
        return showwork("run", "import", "stories", "mine", file, "--name", name, *flags)

    refusals = {
        "No equation in p.csv can be read": run("id,equation\na,nine less two\n"),
        "No prediction in p.csv can be read": run("id,pred\na,??\n"),
        "several rows, with different": run("id,output\na,It is 7\na,It is 8\n"),
        "x must stand in it once": run("id,equation\na,x + x = 14\n"),
        "no column called 'id'": run("n0 - n1\nn0 + n1\n"),
        "name of a model": run("id,equation\na,7\n", name="base"),
        "filter cannot be 'odd'": run("id,equation\na,7\n", "--rule", "filter=odd"),
    }
    assert all(result.code == 2 and cause in result.err for cause, result in refusals.items())
    assert run("id,pred\na,9 - 2\n", "--column", "equation=pred").code == 0
    assert "--replace" in run("id,equation\na,8\n").err
    assert run("id,equation\na,8\n", "--replace", "--rule", "filter=none").code == 0
    assert [key.model for key in catalogue.runs("stories") if key.dataset == "mine"] == ["theirs"]
    assert "Both wrong" in showwork("compare", "stories", "mine", "theirs", file).out


class Subtracter:
    def predict(self, prompt):
        return Reply(
            candidates=["n2 - n0", "n0 - n2"], scores=[0.6, 0.4], columns={"Id 2": prompt.id}
        )


def test_a_model_object_is_evaluated_and_kept(mine):
    result = inspection.evaluate_model(Subtracter(), "stories", "mine", "object")
    assert (result.accuracy.right, result.accuracy.total) == (6, 7)
    assert "id_2" in inspection.load_cases("stories", "mine", "object").table

    class Bare:
        def predict(self, prompt):
            return 7

    with pytest.raises(InputError, match="must return a Reply"):
        inspection.evaluate_model(Bare(), "stories", "mine", "bare")
