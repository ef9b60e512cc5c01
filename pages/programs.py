"""Programs: a MathQA problem, the programs proposed for it, and any one of them step by step."""

import streamlit as st

from core.charts.programs import candidate_table
from core.programs import Model, Problem, Solution, Split
from core.programs.solver import AQUA_BEAMS, BEAMS, shared_solver
from pages.ui import datasets, mathqa, navigation, text

navigation.open_page(
    "Programs",
    "The models answer an exam question by writing programs over its numbers. Every program is "
    "run, and its value is matched to an option. Pick any of them to follow it step by step.",
)

MODELS = {
    Model.COMBINED: "Ranks the programs of the other three, with weights fitted on dev.",
    Model.SEQ2PROG: "An LSTM that writes programs symbol by symbol (Amini et al., 2019).",
    Model.SEQ2PROG_CAT: "The same LSTM, with a decoder for each category.",
    Model.NEIGHBOURS: "Runs the programs of the most similar training problems.",
}


@st.cache_resource(max_entries=32, show_spinner="Writing and running programs…")
def solved(
    words: str, options: str | tuple[str, ...], model: Model, beams: int, training_set: bool
) -> Solution:
    return shared_solver().solve(Problem(words, options), model, beams)


def forget_rank() -> None:
    st.query_params.pop("rank", None)


left, right = st.columns([3, 1], gap="medium")
with right:
    names = [model.value for model in MODELS]
    default = names.index(mathqa.recalled("model", names))
    model = Model(
        st.selectbox("Model", names, default, key="programs.model", on_change=forget_rank)
    )
    mathqa.remember("model", model.value, Model.COMBINED)
    st.caption(MODELS[model])
with left:
    problem = mathqa.pick_problem("programs", forget_rank)

if model is Model.NEIGHBOURS and not Split.TRAIN.available:
    datasets.offer_download("mathqa", "This model needs its training problems.")
    st.stop()
mathqa.load_index()
with text.stop_on_error():
    beams = AQUA_BEAMS if problem.id.startswith("aqua") else BEAMS
    solution = solved(problem.text, problem.written_options, model, beams, Split.TRAIN.available)

reading, verdict = st.columns([3, 1], border=True)
with reading:
    st.caption("As the models read it. Programs name its numbers n0, n1, …")
    mathqa.draw_problem(problem)
    found = solution.categorisation
    hits = "; ".join(
        f"{category} {len(ngrams)} ({', '.join(f'“{ngram}”' for ngram in ngrams)})"
        for category, ngrams in found.hits.items()
    )
    why = f"N-gram hits: {hits}." if hits else "No category's n-grams occur in it."
    labelled = problem.category and problem.category is not found.category
    st.markdown(
        f"Category :blue-badge[{found.category}] :gray[{text.literal(why)}"
        + (f" The data set says {problem.category}.]" if labelled else "]"),
        help="The category with the most of its telling phrases wins. N stands for any number.",
    )
with verdict:
    st.caption("A guess" if solution.guess else "Answer")
    text.show(solution.answer, size=1.9)
    if solution.option and problem.correct:
        right_answer = solution.option.letter == problem.correct
        st.markdown(":green-badge[✓ right]" if right_answer else ":red-badge[✗ wrong]")
    st.caption(f"{solution.confidence:.0%} of the programs' weight leads here.")
for note in solution.notes:
    st.info(text.literal(note), icon=":material/info:")

if candidates := solution.candidates:
    st.header("Ranked programs", anchor=False)
    st.caption(f"{len(candidates)} distinct programs. Select a row to see its working below.")
    ranks = [str(rank) for rank in range(1, len(candidates) + 1)]
    chosen = candidates.index(solution.chosen) if solution.chosen else 0
    row = int(mathqa.recalled("rank", [ranks[chosen], *ranks])) - 1
    selection = st.dataframe(
        candidate_table(solution),
        hide_index=True,
        height=min(len(candidates), 6) * 35 + 38,
        column_config={
            "Rank": st.column_config.NumberColumn(width=55),
            "Share": st.column_config.ProgressColumn(
                format="%.1f%%",
                min_value=0,
                max_value=100,
                width=105,
                help="This program's part of the weight of all programs.",
            ),
            "Option": st.column_config.TextColumn(help="The option within 1% of the value."),
            "Proposed by": st.column_config.TextColumn(help="cat is seq2prog-cat."),
        },
        on_select="rerun",
        selection_mode="single-row-required",
        selection_default={"selection": {"rows": [row]}},
        key=f"programs.table.{hash((problem.text, problem.written_options, model))}",
    ).selection
    row = next((r for r in selection.rows if r < len(candidates)), row)
    mathqa.remember("rank", row + 1, chosen + 1)
    candidate = candidates[row]

    st.header("Step by step", anchor=False)
    mathqa.flag_gold(problem)
    mathqa.draw_working(solution.working(candidate), problem, f"Program {row + 1}")
    if candidate.signals:
        parts = ", ".join(f"{name} {part:+.1f}" for name, part in candidate.signals.items() if part)
        st.caption(f"Why it ranks here: its score of {candidate.score:.1f} is the sum of {parts}.")
    typed = {name: st.query_params[name] for name in ("text", "options") if name in st.query_params}
    navigation.link(
        "workbench",
        "Edit this program in the Workbench",
        problem=problem.id,
        steps=str(candidate.program),
        **typed,
    )
mathqa.credit(problem)

st.header("Nearest training problem", anchor=False)
if Split.TRAIN.available:
    nearest = shared_solver().index.search(problem.reading, 1)[0]
    other = nearest.problem
    likeness = (
        "The same wording" if nearest.same_wording else f"Similarity {nearest.similarity:.2f} of 1"
    )
    st.caption(f"{likeness}. Many MathQA problems differ only in their numbers.")
    wording, steps = st.columns(2, gap="large")
    with wording:
        mathqa.draw_problem(other)
        mathqa.flag_gold(other)
        mathqa.credit(other)
    with steps:
        if other.gold:
            mathqa.draw_steps(other.gold)
elif model is not Model.NEIGHBOURS:
    datasets.offer_download("mathqa", "It adds similar solved problems, and better answers.")
