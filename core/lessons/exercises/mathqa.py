"""The exercises of the MathQA lesson."""

from ...programs import execute, parse
from ...programs.arithmetic import show
from ...programs.solution import ProgramModel
from .. import mathqa as lesson
from .kinds import Feedback, LessonExercise, multiple_choice, numeric, predict_the_winner


def run_a_program() -> LessonExercise:
    """The student acts as the executor."""
    program = parse("subtract(n0,n2)|divide(#0,n1)|multiply(#1,const_2)")
    value = execute(program, [50, 4, 10])
    return numeric(
        f"n0 is 50, n1 is 4 and n2 is 10. What is the value of `{program}`?",
        float(value),
        hint="#0 is the value of the first step, and #1 the value of the second.",
        solution=f"#0 is 50 − 10 = 40. #1 is 40 ÷ 4 = 10. The last step is 10 × 2 = {show(value)}.",
        slips=[(10, "That is #1. There is one more step.")],
    )


def write_a_program() -> LessonExercise:
    """The student's program must work for other numbers too."""
    true = parse("add(n0,n1)|divide(#0,n2)")
    own, others = [70, 50, 3], [31, 46, 7]

    def check(typed: str) -> Feedback:
        program = parse(typed)
        value = execute(program, own)
        if value != execute(true, own):
            return Feedback(False, f"Its value is {show(value)}.")
        if execute(program, others) != execute(true, others):
            return Feedback(False, "It gives this answer, but it would fail with other numbers.")
        return Feedback(True)

    return LessonExercise(
        "**Write a program.** *A bus drives 70 km, and then 50 km more. The whole trip takes 3 "
        "hours. What is its average speed?* Use n0, n1 and n2, and put | between the steps.",
        "You need two steps: `add` for the whole distance, and then `divide`.",
        f"The distance is n0 + n1 = 120, which is now #0. The speed is #0 ÷ n2 = 40: `{true}`.",
        str(true),
        check,
    )


def why_beams_help() -> LessonExercise:
    """Why many programs are better than one."""
    right = "The options act as a filter: most wrong programs match none of them."
    return multiple_choice(
        "The first program is the likeliest one. So why do 100 programs score more?",
        {
            right: "",
            "The answer is the mean of the 100 values.": "One program is chosen. None are mixed.",
            "The network learns from each program that it writes.": "Its training has ended.",
        },
        right,
        hint="What happens to a program whose value is near no option?",
        solution="A wrong program seldom lands on an option, so the solver can pass over it and "
        "try the next. This is the idea of the word problems' [[filter]], but much stronger. "
        "Without options, this help is gone.",
    )


def copy_or_learn() -> LessonExercise:
    """Whether a neural network beats copying."""
    return predict_the_winner(
        "The next step tries a method with no neural network. It copies the programs of the most "
        "similar training problems. Which scores more on the test set?",
        {
            "Seq2prog with categories": lesson.accuracy(ProgramModel.SEQ2PROG_CAT),
            "Copying": lesson.accuracy(ProgramModel.NEIGHBOURS),
        },
        hint="Exam questions are often used again, with other numbers.",
        why="Most test problems are training problems with other numbers, so a copy just works.",
    )


def an_honest_score() -> LessonExercise:
    """Which figure tells how a model will do on a new problem."""
    right = "The score on new wordings"
    return multiple_choice(
        "Your teacher writes a new exam, in her own words. Which score tells you best how a model "
        "will do on it?",
        {
            "The score on the whole test set": "Most of those problems were seen in training.",
            "The score on seen wordings": "Her problems are not in the training set.",
            right: "",
        },
        right,
        hint="Will the model find her problems among its training problems?",
        solution="Her wordings are new, so the score on new wordings is the fair guess. Before you "
        "trust any test score, look for its [[near-duplicates|near-duplicate]] in training.",
    )


EXERCISES = {
    "programs": run_a_program,
    "executor": write_a_program,
    "seq2prog": why_beams_help,
    "categories": copy_or_learn,
    "neighbours": an_honest_score,
}
