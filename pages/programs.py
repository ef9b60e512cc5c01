"""Programs: a MathQA problem, the programs proposed for it, and any one of them step by step."""

import streamlit as st

from core.charts.programs import candidate_table
from core.programs.datasets.problems import MathQAProblem, ProblemSplit
from core.programs.solution import ProgramModel, ProgramSolution
from core.programs.solver import Solver, index
from pages.ui import datasets, guessing, navigation, text
from pages.ui import old_address as address
from pages.ui.programs import drawing, picker

navigation.open_page(
    "Programs",
    "The models answer an exam question by writing programs over its numbers. Every program is "
    "run, and its value is matched to an option. Pick any of them to follow it step by step.",
)


@st.cache_resource(max_entries=24, show_spinner="Writing and running programs…")
def solved(
    words: str, options: str | tuple[str, ...], model: ProgramModel, training_set: bool
) -> ProgramSolution:
    return Solver().solve(MathQAProblem(words, options), model)


left, right = st.columns([4, 1], gap="medium")
with right:
    model = address.select("Model", list(ProgramModel), name="model", resets=["rank"])
    st.caption(drawing.MODELS[model])
with left:
    problem = picker.pick()

if model is ProgramModel.NEIGHBOURS and not ProblemSplit.TRAIN.available:
    datasets.offer_download("mathqa", "This model needs its training problems.")
    st.stop()
drawing.load_index()
with text.stop_on_error():
    solution = solved(problem.text, problem.written_options, model, ProblemSplit.TRAIN.available)

unanswered = st.empty()
if guessing.hides(problem.key, "Work it out. Which steps would your program take?"):
    with unanswered.container(border=True):
        drawing.draw_problem(problem, reveal=False)
        drawing.credit(problem)
    st.stop()

reading, verdict = st.columns([4, 1], border=True)
with reading:
    st.caption("The models read the problem word by word, and name its numbers n0, n1, …")
    drawing.draw_problem(problem)
    found = solution.categorisation
    hits = "; ".join(
        f"{category} {len(ngrams)} ({', '.join(f'“{ngram}”' for ngram in ngrams)})"
        for category, ngrams in found.hits.items()
    )
    why = f"Telling phrases: {hits}." if hits else "It has no category's telling phrases."
    labelled = problem.category and problem.category is not found.category
    st.markdown(
        f"Category :blue-badge[{found.category}] :gray[{text.literal(why)}"
        + (f" The data set says {problem.category}.]" if labelled else "]"),
        help="The category with the most telling phrases (n-grams) wins. N stands for any number.",
    )
    drawing.credit(problem)
with verdict:
    st.caption("A guess" if solution.guess else "Answer")
    text.show(solution.answer, size=1.6)
    if problem.answer:
        right_answer = solution.solves(problem)
        st.markdown(":green-badge[✓ right]" if right_answer else ":red-badge[✗ wrong]")
    st.caption(
        f"Confidence {solution.confidence:.0%}",
        help="The shares of all the programs that lead to this answer, added up.",
    )
drawing.flag_gold(problem)
for note in solution.notes:
    st.info(text.literal(note), icon=":material/info:")

if candidates := solution.candidates:
    st.header("Ranked programs", anchor=False)
    st.caption(f"{len(candidates)} distinct programs. Select a row to see its working below.")
    chosen = candidates.index(solution.chosen) if solution.chosen else 0
    row = address.get("rank", range(1, len(candidates) + 1), chosen + 1) - 1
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
                help="How much of the model's belief goes to this program.",
            ),
            "Option": st.column_config.TextColumn(help="The option within 1% of the value."),
            "Verdict": st.column_config.TextColumn(
                help="Chosen: it gives the answer. Agrees: it reaches that answer too. "
                "Outranked: it leads to another. Failed: a step has no value."
            ),
            "Proposed by": st.column_config.TextColumn(help="cat is seq2prog-cat."),
        },
        on_select="rerun",
        selection_mode="single-row-required",
        selection_default={"selection": {"rows": [row]}},
        key=f"programs.table.{hash((problem.text, problem.written_options, model))}",
    ).selection
    row = next((r for r in selection.rows if r < len(candidates)), row)
    address.put(rank=None if row == chosen else row + 1)
    candidate = candidates[row]

    st.header("Step by step", anchor=False)
    st.caption(drawing.NOTATION)
    drawing.draw_working(solution.working(candidate), problem, f"Program {row + 1}")
    if candidate.signals:
        parts = ", ".join(f"{name} {part:+.1f}" for name, part in candidate.signals.items() if part)
        st.caption(
            f"Why it ranks here: its score of {candidate.score:.1f} is the sum of {parts}.",
            help="A model's name stands for its belief in the program. *Shape* is how the program "
            "and its value look, *match* how near it comes to an option, and *option* how that "
            "option looks beside the others.",
        )
    typed = {name: st.query_params[name] for name in ("text", "options") if name in st.query_params}
    navigation.link(
        "workbench",
        "Edit this program in the Workbench",
        problem=problem.id,
        steps=str(candidate.program),
        **typed,
    )

st.header("Nearest training problem", anchor=False)
if ProblemSplit.TRAIN.available:
    nearest = index().search(problem.reading, 1)[0]
    other = nearest.problem
    likeness = (
        "The same wording" if nearest.same_wording else f"Similarity {nearest.similarity:.2f} of 1"
    )
    st.caption(f"{likeness}. Many MathQA problems differ only in their numbers.")
    wording, steps = st.columns(2, gap="large")
    with wording:
        drawing.draw_problem(other)
        drawing.flag_gold(other)
        drawing.credit(other)
    with steps:
        if other.gold:
            drawing.draw_steps(other.gold)
elif model is not ProgramModel.NEIGHBOURS:
    datasets.offer_download("mathqa", "It adds similar solved problems, and better answers.")
