"""The switches, working and score of each step of the Nahuatl lesson."""

import math
from collections.abc import Sequence
from html import escape
from itertools import islice

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.bitext import ibm1
from core.bitext.corpus.pairs import CREDIT
from core.bitext.ibm1 import SentencePair
from core.bitext.models.classic import ROUNDS, SIGNALS
from core.bitext.training.weights import GRID
from core.charts import palette, plotly_theme
from core.charts.em_animation import em_animation
from core.lessons import examples, toy_corpus
from core.lessons import nahuatl as lesson
from core.lessons.bitext_trials import (
    CORPUS_SIZES,
    CUT_CORPUS_SIZES,
    MEASURED_ROUNDS,
    BitextTrial,
    TableDirection,
    TokenRule,
)
from core.lessons.records import LessonScore

from .. import controls, text
from ..bitext.drawing import muted
from ..tables import table
from . import drawing, em_working
from .views import LessonView

QUERIES = f"queries, each with ten candidates. A random guess gets {lesson.CHANCE:.0%}."
VALIDATION = f"[[Accuracy]] on real [[validation|validation set]] {QUERIES}"
TEST = f"[[Accuracy]] on real [[test|test set]] {QUERIES}"
MODEL_WRITTEN = "The sentences and their English are model-written."
DIRECTIONS = {
    TableDirection.FORWARD: "Forward",
    TableDirection.REVERSE: "Reverse",
    TableDirection.BOTH: "Both, added",
}
TOKENS = {
    TokenRule.WORDS: "Whole words",
    TokenRule.PREFIXES: "The first four letters",
    TokenRule.PIECES: "Pieces of four",
}


def surface(view: LessonView, score: DeltaGenerator) -> None:
    """Four candidates, judged by their length or by the words that they share with the query."""
    signals = {"length": "Length", "shared": "Shared words"}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        query = controls.text(view, "text", "Nahuatl query", examples.QUERY)
        signal = controls.segments(view, "signal", "Signal", signals)
    found = [
        LessonScore(f"{label} alone", lesson.weighted_accuracy({key: 1}), key == signal)
        for key, label in signals.items()
    ]
    about = f"{VALIDATION} The real signals are a little finer than the counts shown here."
    drawing.scores(score, found, about)

    matches = lesson.surface_matches(query)
    winner = lesson.surface_winner(matches, signal)
    rows = [
        [
            f"{escape(each.candidate)}<br>{muted(examples.CANDIDATES[each.candidate])}",
            str(each.length_gap)
            if signal == "length"
            else escape(", ".join(each.shared) or "none"),
            "<b>wins</b>" if place == winner else "",
        ]
        for place, each in enumerate(matches)
    ]
    measure = "Characters longer or shorter" if signal == "length" else "Shared words"
    table(["Spanish candidate", measure, ""], rows, text={0, 1})
    if winner is None:
        st.markdown("It is a tie, so this signal cannot choose.")
    elif query == examples.QUERY:
        is_right = examples.CANDIDATES[matches[winner].candidate] == examples.QUERY_GLOSS
        drawing.verdict(is_right, f"The query means “{examples.QUERY_GLOSS}”")
    st.caption(MODEL_WRITTEN)


def encoder(view: LessonView, score: DeltaGenerator) -> None:
    """The encoder's similarities in a language that it knows, and in one that it does not."""
    language = controls.segments(
        view, "language", "Language of the queries", ["English", "Nahuatl"]
    )
    queries = lesson.encoded_queries(language)
    spanish = [meanings[-1] for meanings in examples.SAME_MEANINGS]
    drawing.shaded("Cosine", spanish, [q.query for q in queries], [q.cosines for q in queries])
    st.html(
        '<div style="line-height:2">The encoder reads: '
        + " &nbsp;·&nbsp; ".join(" ".join(map(text.mark, each.tokens)) for each in queries)
        + "</div>"
    )
    english = ", ".join(meanings[0] for meanings in examples.SAME_MEANINGS)
    st.caption(f"The rows, and the columns too, mean: {english}. {MODEL_WRITTEN}")
    found = [
        LessonScore("Length alone", lesson.weighted_accuracy({"length": 1})),
        *lesson.model_scores(["minilm", "minilm-tuned"], lesson.VALIDATION, "minilm"),
    ]
    drawing.scores(score, found, VALIDATION)


def one_round(view: LessonView, score: DeltaGenerator) -> None:
    """One E step and one M step, in numbers."""
    pairs = _pairs_box(view, examples.EM_PAIRS)
    with st.container(horizontal=True):
        word = _word_choice(view, pairs)
        number = controls.segments(view, "rounds", "Round", MEASURED_ROUNDS)
    worked = toy_corpus.worked_round(pairs, number)
    em_working.e_step(pairs, worked, word)
    em_working.m_step(pairs, worked, word)
    found = [
        LessonScore("Length alone", lesson.weighted_accuracy({"length": 1})),
        LessonScore(
            f"IBM Model 1 after {text.counted(number, 'round')}",
            lesson.trial_accuracy(BitextTrial(rounds=number)),
            is_chosen=True,
        ),
    ]
    drawing.scores(
        score, found, f"{VALIDATION} The model learnt from {CORPUS_SIZES[-1]:,} real pairs."
    )
    with score:
        st.markdown(f"**Your table before round {number}**")
        em_working.whole_table(pairs, worked.before, "t")
        st.markdown("**And after it**")
        em_working.whole_table(pairs, worked.after, "t")
        st.caption("Two words that are never in the same pair get no count, so we leave them at 0.")


def scoring(view: LessonView, score: DeltaGenerator) -> None:
    """The toy table, used to choose among four candidates."""
    pairs = toy_corpus.read_pairs(examples.EM_PAIRS)
    found = [
        LessonScore("Length alone", lesson.weighted_accuracy({"length": 1})),
        LessonScore(
            f"IBM Model 1 after {ROUNDS} rounds",
            lesson.trial_accuracy(BitextTrial()),
            is_chosen=True,
        ),
    ]
    about = (
        f"{VALIDATION} The model learnt from {CORPUS_SIZES[-1]:,} pairs. It scores a little less "
        "than after one round, and the next step shows why."
    )
    drawing.scores(score, found, about)
    with score:
        st.markdown(f"**The toy table after round {ROUNDS}**")
        em_working.whole_table(pairs, ibm1.train(pairs, ROUNDS), "t")
        _glosses(pairs)

    query = toy_corpus.read_query(
        controls.text(view, "text", "Nahuatl query", examples.SCORED_QUERY)
    )
    scored = {" ".join(each.candidate): each for each in lesson.scored_candidates(query)}
    best, second, *_ = scored.values()
    is_tie = math.isclose(best.score, second.score)
    rows = [
        [name, f"{each.score:.2f}", "<b>wins</b>" if each is best and not is_tie else ""]
        for name, each in scored.items()
    ]
    table(["Spanish candidate", "Score", ""], rows)
    if is_tie:
        st.markdown("It is a tie, so the table cannot choose.")
    shown = controls.segments(
        view, "candidate", "Show the working for", examples.SCORED_CANDIDATES, next(iter(scored))
    )
    em_working.candidate_score(query, scored[shown])
    if 0 in scored[shown].probabilities:
        st.caption("0 has no logarithm, so we add a tiny number to it first.")


def rounds(view: LessonView, score: DeltaGenerator) -> None:
    """EM as an animation, and the real score by rounds and by the size of the corpus."""
    with st.container(horizontal=True):
        done = controls.segments(view, "rounds", "EM rounds", MEASURED_ROUNDS, ROUNDS)
        size = drawing.size_choice(view, "Real training pairs", CORPUS_SIZES)
    found = [
        LessonScore(
            f"{size:,} pairs, {text.counted(each, 'round')}",
            lesson.trial_accuracy(BitextTrial(pairs=size, rounds=each)),
            each == done,
        )
        for each in MEASURED_ROUNDS
    ]
    drawing.scores(score, found, VALIDATION)

    pairs = _pairs_box(view, examples.EM_PAIRS)
    word = _word_choice(view, pairs)
    figure = em_animation(toy_corpus.history(pairs, word, ROUNDS), f"t(… | {word})", done)
    st.plotly_chart(figure, config=plotly_theme.CONFIG)


def direction(view: LessonView, score: DeltaGenerator) -> None:
    """The two tables of one toy corpus."""
    with st.container(horizontal=True):
        chosen = controls.segments(view, "direction", "Direction", DIRECTIONS)
        size = drawing.size_choice(view, "Real training pairs", CORPUS_SIZES)
    found = [
        LessonScore(
            label, lesson.trial_accuracy(BitextTrial(pairs=size, direction=each)), each == chosen
        )
        for each, label in DIRECTIONS.items()
    ]
    drawing.scores(score, found, f"{VALIDATION} The models learnt from {size:,} pairs.")

    pairs = _pairs_box(view, examples.DIRECTION_PAIRS)
    if chosen is not TableDirection.REVERSE:
        em_working.whole_table(pairs, ibm1.train(pairs, ROUNDS), "t(Nahuatl | Spanish)")
    if chosen is not TableDirection.FORWARD:
        swapped = toy_corpus.swapped(pairs)
        em_working.whole_table(swapped, ibm1.train(swapped, ROUNDS), "t(Spanish | Nahuatl)")
    st.caption("Each row adds up to 1.")


def signals(view: LessonView, score: DeltaGenerator) -> None:
    """A weight for each signal but the first."""
    weights, choices = {"forward": 1.0}, [f"{weight:g}" for weight in GRID]
    for signal in SIGNALS[1:]:
        label = f"**{signal.title}.** {signal.meaning}"
        weights[signal.key] = float(controls.segments(view, signal.key, label, choices))
    terms = (f"**{weights[each.key]:g}** × {each.title.lower()}" for each in SIGNALS)
    st.markdown(f"Score = {' + '.join(terms)}")
    recipe = lesson.recipe_weights()
    found = [
        LessonScore("Forward alone", lesson.weighted_accuracy({"forward": 1})),
        LessonScore("Your weights", lesson.weighted_accuracy(weights), is_chosen=True),
        LessonScore("The best weights", lesson.weighted_accuracy(recipe)),
    ]
    drawing.scores(score, found, VALIDATION)
    with score.expander("Show the best weights"):
        st.markdown(", ".join(f"{each.title}: {recipe[each.key]:g}" for each in SIGNALS))


def leak(view: LessonView, score: DeltaGenerator) -> None:
    """A cheat, on a test that leaks and on one that does not."""
    tests = {lesson.LEAK: "Leaky", lesson.VALIDATION: "Fair"}
    test = controls.segments(view, "test", "The test", tests)
    cheats = controls.toggle(view, "cheat", "Cheat: drop the candidates that were in training")
    rows = []
    for place, (candidate, gloss) in enumerate(examples.CANDIDATES.items()):
        is_right = gloss == examples.QUERY_GLOSS
        is_seen = test == lesson.LEAK and not is_right
        shown = f"<s>{escape(candidate)}</s>" if cheats and is_seen else escape(candidate)
        rows.append([str(place + 1), f"{shown}<br>{muted(gloss)}", "yes" if is_seen else "no"])
    table(["", "Spanish candidate", "In the training set?"], rows, text={1, 2})
    st.caption(f"An illustration, for the query “{examples.QUERY}” {MODEL_WRITTEN}")
    weights = {"length": 1}
    found = [LessonScore("Length alone", lesson.weighted_accuracy(weights, test), not cheats)]
    if cheats:
        with st.spinner("Reading the training pairs…"):
            accuracy = lesson.cheating_accuracy(weights, test)
        found.append(LessonScore("Length, with the cheat", accuracy, is_chosen=True))
    drawing.scores(score, found, VALIDATION)


def corazon(view: LessonView, score: DeltaGenerator) -> None:
    """The failure in five toy pairs, and then in the real corpus."""
    languages = {"many": "Real: “heart” has many forms", "one": "Made up: it has one form"}
    has_forms = controls.segments(view, "forms", "Nahuatl", languages) == "many"
    pairs = lesson.heart_pairs(has_forms=has_forms)
    rows = [
        [
            " ".join(map(_with_root, nahuatl)),
            escape(" ".join(spanish)),
            muted(" ".join(lesson.glosses(spanish, "Spanish").values())),
        ]
        for spanish, nahuatl in pairs
    ]
    table(["Nahuatl", "Spanish", "English"], rows)
    st.caption(MODEL_WRITTEN)
    beside = toy_corpus.neighbours(pairs, examples.HEART)
    times = ", ".join(f"*{word}* {text.counted(count, 'time')}" for word, count in beside.items())
    st.markdown(f"The pairs with *corazón* have {times}. From them, EM learns t(… | corazón):")
    learnt = lesson.heart_translations(has_forms=has_forms)
    drawing.probabilities(learnt, chosen=list(learnt)[:1])
    if not has_forms:
        st.markdown("*yollotl* wins: it appears only with *corazón*, while *in* is everywhere.")
    with score:
        _real_heart(view)


def subwords(view: LessonView, score: DeltaGenerator) -> None:
    """Three tokenisers on the forms of "heart", and their real scores."""
    with st.container(horizontal=True):
        tokens = controls.segments(view, "tokens", "Tokeniser", TOKENS, TokenRule.PIECES)
        size = drawing.size_choice(view, "Real training pairs", CUT_CORPUS_SIZES)
    forms = list(examples.HEART_FORMS.values())
    common, english = lesson.common_tokens(forms, tokens), lesson.glosses(forms, "Nahuatl")
    rows = [
        [
            f"<b>{form}</b><br>{muted(english[form])}",
            " ".join(
                text.mark(token, palette.ACCENT if token in common else palette.NEUTRAL)
                for token in tokens.cut(form)
            ),
        ]
        for form in forms
    ]
    table(["Word", "What the model reads"], rows, text={0, 1})
    shared = ", ".join(f"`{token}`" for token in sorted(common)) or "nothing"
    st.markdown(
        f"All four forms share: {shared}. From the last step's pairs, EM learns t(… | corazón):"
    )
    learnt = lesson.heart_translations(has_forms=True, tokens=tokens)
    drawing.probabilities(dict(islice(learnt.items(), 4)), chosen=common)
    st.caption(f"`_` marks the start or the end of a word. {MODEL_WRITTEN}")
    found = [
        LessonScore(label, lesson.trial_accuracy(BitextTrial(each, size)), each == tokens)
        for each, label in TOKENS.items()
    ]
    about = (
        f"{VALIDATION} Each model is forward IBM Model 1 on {size:,} pairs: only its tokens differ."
    )
    drawing.scores(score, found, about)


def order(view: LessonView, score: DeltaGenerator) -> None:
    """The links of one toy pair, without word order and with it."""
    models = {"classic": "IBM Model 1", "hmm": "HMM"}
    model = controls.segments(view, "model", "Aligner", models)
    pairs = _pairs_box(view, examples.ORDER_PAIRS)
    spanish, nahuatl = pairs[-1]
    st.markdown("How likely each link of the last pair is:")
    uses_order = {"classic": False, "hmm": True}
    links = toy_corpus.last_links(pairs, ROUNDS, with_order=uses_order[model])
    drawing.shaded("", spanish, nahuatl, links)

    with score, st.spinner("Reading the real pairs…"):
        measured = lesson.link_scores()
    found = []
    for key, (precision, recall) in measured.items():
        found.append(
            LessonScore(f"{models[key]}: its links that are right", precision, key == model)
        )
        found.append(LessonScore(f"{models[key]}: the true links it finds", recall, key == model))
    about = (
        "[[Precision]] and [[recall]] on a few real pairs of the Align page. Their true links are "
        "model-labelled, and no speaker has checked them."
    )
    drawing.scores(score, found, about)


def summary(view: LessonView, score: DeltaGenerator) -> None:
    """All the methods in one chart."""
    is_harder = controls.toggle(view, "harder", "The harder test: candidates of the same length")
    st.markdown(
        "| Step | What it gave us |\n|---|---|\n"
        "| Length and names | Clues that need no dictionary |\n"
        "| IBM Model 1 and EM | A dictionary, from sentences alone |\n"
        "| Both directions, and weights | Signals that correct each other |\n"
        "| A fair test | A score that we can believe |\n"
        "| Pieces of words | One count for all the forms of a root |\n"
        "| The HMM | The right links inside a pair |"
    )
    dataset = f"{lesson.TEST}-hard" if is_harder else lesson.TEST
    drawing.scores(score, lesson.ladder(dataset), TEST)


STEPS = {
    "surface": surface,
    "encoder": encoder,
    "ibm1": one_round,
    "scoring": scoring,
    "rounds": rounds,
    "direction": direction,
    "signals": signals,
    "leak": leak,
    "corazon": corazon,
    "subwords": subwords,
    "order": order,
    "summary": summary,
}


def _pairs_box(view: LessonView, default: str) -> list[SentencePair]:
    """A toy corpus to edit, with the English of its words."""
    label = f"Toy corpus: Nahuatl = Spanish, up to {toy_corpus.MOST_PAIRS} short pairs"
    typed = controls.text(
        view, "text", label, default, limit=toy_corpus.MOST_CHARACTERS, height=135
    )
    controls.button(view, "Use these sentences")
    pairs = toy_corpus.read_pairs(typed)
    _glosses(pairs)
    return pairs


def _glosses(pairs: Sequence[SentencePair]) -> None:
    """The English for the words of a toy corpus, as far as the lessons know it."""
    lines = []
    for language, words in (("Nahuatl", toy_corpus.swapped(pairs)), ("Spanish", pairs)):
        glosses = lesson.glosses(toy_corpus.source_words(words), language)
        if glosses:
            listed = ", ".join(f"*{word}* “{english}”" for word, english in glosses.items())
            lines.append(f"**{language}:** {listed}.")
    if lines:
        st.caption(" ".join([*lines, "Our sentences and their English are model-written."]))


def _word_choice(view: LessonView, pairs: Sequence[SentencePair]) -> str:
    words = toy_corpus.source_words(pairs)
    return controls.select(view, "word", "Follow the word", words, pairs[0][0][-1], width=160)


def _with_root(word: str) -> str:
    """HTML for a Nahuatl word, with the root of "heart" in bold. A highlight would split it."""
    before, root, after = word.partition(examples.HEART_ROOT)
    return f'{escape(before)}<b style="color:{palette.ACCENT}">{root}</b>{escape(after)}'


def _real_heart(view: LessonView) -> None:
    """The translations of "corazón" that the whole training set gives."""
    st.markdown(":material/leaderboard: **The same in the real corpus**")
    is_joined = controls.toggle(view, "joined", "Cut each word with *yollo* down to *yollo*")
    found, apart = (lesson.heart_in_corpus(is_joined=each) for each in (is_joined, False))
    english = lesson.glosses(found.best, "Nahuatl")
    rows = [
        [
            f"{_with_root(word)}<br>{muted(english.get(word, ''))}",
            f"{together} of {found.pairs}",
            drawing.shade(probability),
        ]
        for word, (probability, together) in found.best.items()
    ]
    table(["Nahuatl", "Pairs with<br>corazón", "t(… | corazón)"], rows)
    st.markdown(
        f"In those {apart.pairs} pairs, *yollo* has **{apart.forms} different forms**. "
        f"{apart.once} of them are there only once."
    )
    st.caption(f"{text.literal(CREDIT)} The English is model-written.")
