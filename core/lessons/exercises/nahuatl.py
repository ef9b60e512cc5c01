"""The exercises of the Nahuatl lesson."""

from ...bitext import ibm1
from ...bitext.ibm1 import NULL
from ...bitext.models.classic import ROUNDS
from .. import examples, toy_corpus
from .. import nahuatl as lesson
from ..bitext_trials import TokenRule
from .kinds import LessonExercise, multiple_choice, numeric, predict_the_winner


def encoder_or_length() -> LessonExercise:
    """Whether a large pretrained network beats counting characters."""
    (encoder,) = lesson.model_scores(["minilm"], lesson.VALIDATION, "")
    return predict_the_winner(
        "The next step tries a neural network that knows 50 languages. Which will score more?",
        {
            "The neural network": encoder.accuracy,
            "Comparing the lengths": lesson.weighted_accuracy({"length": 1}),
        },
        hint="Is Nahuatl likely to be one of the 50?",
        why="The network has never learnt Nahuatl. Length works in any language.",
    )


def where_the_encoder_works() -> LessonExercise:
    """Why the encoder is better than chance."""
    right = "Names and borrowed Spanish words look the same in both languages."
    return multiple_choice(
        "MiniLM never learnt Nahuatl, but it still beats a random guess. What helps it most?",
        {
            "Nahuatl is closely related to Spanish.": "The two languages are not related.",
            right: "",
            "It learns Nahuatl while it is tested.": "A test never changes the model.",
        },
        right,
        hint="Think of the query *In Pedro oyah Puebla*. Which of its words can MiniLM read?",
        solution="It can match *Pedro* with *Pedro* and *Puebla* with *Puebla*. The baseline of "
        "shared words does the same, with no neural network.",
    )


def one_e_step() -> LessonExercise:
    """The student shares one word out."""
    pair = (["el", "agua"], ["atl"])
    t = {(NULL, "atl"): 0.1, ("el", "atl"): 0.1, ("agua", "atl"): 0.6}
    share = ibm1.e_step([pair], t)["agua", "atl"]
    return numeric(
        "**Compute this E step.** The pair is *atl = el agua* (water). The table has "
        "t(atl | NULL) = 0.1, t(atl | el) = 0.1 and t(atl | agua) = 0.6. What share of *atl* does "
        "*agua* get?",
        share,
        hint="The three shares must add up to 1. Divide *agua*'s number by the sum of all three.",
        solution=f"The sum is 0.1 + 0.1 + 0.6 = 0.8. So *agua* gets 0.6 ÷ 0.8 = {share:.2f}, and "
        "*el* and NULL share the rest.",
        slips=[
            (0.6, "That is t itself. Divide it by the sum of the three."),
            (0.6 / 0.7, "Do not forget NULL. It gets a share too."),
        ],
    )


def explain_a_word() -> LessonExercise:
    """The student works out how well a candidate explains one word."""
    t = {(NULL, "atl"): 0.1, ("el", "atl"): 0.2, ("agua", "atl"): 0.9}
    (probability,) = toy_corpus.worked_score(t, ["el", "agua"], ["atl"]).probabilities
    return numeric(
        "The query is *atl*, and a candidate is *el agua*. The table has t(atl | NULL) = 0.1, "
        "t(atl | el) = 0.2 and t(atl | agua) = 0.9. How well does the candidate explain *atl*? "
        "Give the number before the logarithm.",
        probability,
        hint="Take the mean of the three numbers.",
        solution=f"(0.1 + 0.2 + 0.9) ÷ 3 = {probability:.2f}. A longer candidate would divide by "
        "more, so extra words that explain nothing make the score lower.",
        slips=[
            (1.2, "That is the sum. Divide it by how many numbers there are."),
            (0.55, "Do not forget NULL. It counts as a word too."),
            (0.9, "That is only the best word. Every word of the candidate counts."),
        ],
    )


def one_m_step() -> LessonExercise:
    """The student turns counts into a probability."""
    counts = {("agua", "atl"): 1.6, ("agua", "in"): 0.3, ("agua", "cualli"): 0.1}
    t = ibm1.m_step(counts)["agua", "atl"]
    return numeric(
        "**Compute this M step.** After an E step, *agua* (water) has these counts: 1.6 for *atl*, "
        "0.3 for *in* and 0.1 for *cualli*. What is the new t(atl | agua)?",
        t,
        hint="A probability is one count divided by all the counts of *agua*.",
        solution=f"The counts of *agua* add up to 1.6 + 0.3 + 0.1 = 2. So t(atl | agua) = 1.6 ÷ 2 "
        f"= {t:.2f}.",
        slips=[(1.6, "That is the count. A probability is never more than 1.")],
    )


def turn_the_table() -> LessonExercise:
    """A probability of one direction does not give the other's."""
    pairs = toy_corpus.read_pairs(examples.DIRECTION_PAIRS)
    forward = ibm1.train(pairs, ROUNDS)["mi", "nocal"]
    reverse = ibm1.train(toy_corpus.swapped(pairs), ROUNDS)["nocal", "mi"]
    return numeric(
        f"In our toy corpus, t(nocal | mi) = {forward:.2f}. What is t(mi | nocal)?",
        reverse,
        hint="You cannot work it out from this number. Switch the direction, and find the row of "
        "*nocal*.",
        solution=f"It is {reverse:.2f}, in the reverse table. The forward table asks what *mi* "
        "becomes. The reverse table asks what *nocal* becomes, and *nocal* must explain both *mi* "
        "and *casa*.",
        slips=[(forward, "That is the forward table's number. The reverse table is another one.")],
    )


def add_the_signals() -> LessonExercise:
    """The student works out a weighted sum."""
    first, second = -4.0 + 0.5 * -3.0, -4.5 + 0.5 * -0.2
    return numeric(
        "Forward has weight 1, and length has weight 0.5. Candidate A has forward −4.0 and length "
        "−3.0. Candidate B has forward −4.5 and length −0.2. What is the winner's score?",
        max(first, second),
        hint="Multiply each signal by its weight, and add. The score that is nearer to zero wins.",
        solution=f"A has −4.0 + 0.5 × −3.0 = −{-first:g}. B has −4.5 + 0.5 × −0.2 = −{-second:g}. "
        "B wins: its words fit a little worse, but its length fits much better.",
        slips=[
            (first, "That is A's score. Is B's higher?"),
            (-second, "Check the sign: these scores are below zero."),
        ],
    )


def fix_the_leak() -> LessonExercise:
    """How to make a test that does not leak."""
    right = "Take the wrong candidates from held-out pairs too."
    return multiple_choice(
        "You are making a test for a contest. How do you stop this leak?",
        {
            "Use 99 wrong candidates from the training pairs, and not 9.": (
                "A cheat would drop all 99."
            ),
            "Shuffle the candidates.": "The cheat does not use their order.",
            right: "",
        },
        right,
        hint="The right candidate is the only one that is new. How could they all be new?",
        solution="The right and the wrong candidates must come from the same place. Then only "
        "their meaning tells them apart. The fair test of this lesson is made in that way.",
    )


def why_corazon_fails() -> LessonExercise:
    """The reason why a model of whole words takes a particle for "heart"."""
    right = "The counts of “heart” are split among many forms, and those of “in” are not."
    return multiple_choice(
        "First say it aloud, in your own words. Then choose: why does *corazón* get *in*?",
        {
            "“corazón” is in so few training pairs that the model learns nothing about it.": (
                "It is in many pairs. Look at how its counts are divided."
            ),
            "EM stopped too early. With many more rounds it would find the right word.": (
                "More rounds do not join the forms. They stay separate words."
            ),
            right: "",
            "“in” is another Nahuatl word for “heart”.": "It is a particle, a little like “the”.",
        },
        right,
        hint="Switch between the two kinds of Nahuatl. The meaning is the same. What changes?",
        solution="Nahuatl joins *my*, *your* and *her* to the noun, so *heart* is written in many "
        "ways. The model takes each way for a different word, and the counts are split among "
        "them. The particle *in* is always written the same, and it is in most of those sentences. "
        "So *in* collects more than any single form. *Water* is nearly always *atl*, so *agua* has "
        "no such problem.",
    )


def count_shared_pieces() -> LessonExercise:
    """The student cuts two words into pieces."""
    words = "nocal", "mocal"
    shared = sorted(lesson.common_tokens(words, TokenRule.PIECES))
    cuts = [f"- *{word}*: `{'`, `'.join(TokenRule.PIECES.cut(word))}`" for word in words]
    return numeric(
        "Cut `_nocal_` (my house) and `_mocal_` (your house) into all their pieces of four "
        "characters. The `_` counts as a character. How many pieces do the two words share?",
        len(shared),
        hint="The first piece is `_noc`, and the next is `noca`. Move on one character at a time.",
        solution="\n".join(cuts) + f"\n\nThey share {len(shared)}: `{'` and `'.join(shared)}`.",
    )


def shuffle_the_words() -> LessonExercise:
    """IBM Model 1 is blind to word order."""
    pairs = toy_corpus.read_pairs("in calli = la casa\nin xochitl = la flor")
    backwards = [(sources[::-1], targets) for sources, targets in pairs]
    before, after = (ibm1.train(each, 2)["casa", "calli"] for each in (pairs, backwards))
    return numeric(
        f"IBM Model 1 learns t(calli | casa) = {before:.2f} from some pairs. Now you write every "
        "Spanish sentence backwards, and train it again. What is t(calli | casa)?",
        after,
        hint="Look at the E step again. Does it ever use the place of a word?",
        solution=f"It is still {after:.2f}. Model 1 only asks which words are in a pair, and never "
        "where they stand. The HMM would notice the change.",
    )


def one_word_queries() -> LessonExercise:
    """Which model copes with the shortest queries."""
    return predict_the_winner(
        "A query has only one word, such as *noyollo*. Which model gets more such queries right?",
        {
            "IBM Model 1 (subwords)": lesson.by_query_length("subword", is_one_word=True),
            "IBM Model 1 (words)": lesson.by_query_length("classic", is_one_word=True),
        },
        hint="What can each model do if training never saw that exact word?",
        why="In a long query, other words make up for an unseen one. In a query of one word, "
        "nothing can. But the pieces of an unseen word have usually been seen.",
    )


EXERCISES = {
    "surface": encoder_or_length,
    "encoder": where_the_encoder_works,
    "ibm1": one_e_step,
    "scoring": explain_a_word,
    "rounds": one_m_step,
    "direction": turn_the_table,
    "signals": add_the_signals,
    "leak": fix_the_leak,
    "corazon": why_corazon_fails,
    "subwords": count_shared_pieces,
    "order": shuffle_the_words,
    "summary": one_word_queries,
}
