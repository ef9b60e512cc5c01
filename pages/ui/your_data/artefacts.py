"""What a person has: models to download or load again, and sets and runs to open or delete."""

from functools import partial

import streamlit as st

from core import bundles
from core.errors import ShowWorkError
from core.storage import artefacts, store, workspace
from core.storage.artefacts import Belonging, Kind

from .. import navigation, text
from . import uploads

SUBJECTS = {"stories": "Word problems", "bitext": "Parallel text", "programs": "MathQA problems"}
_HEADINGS = {
    Kind.MODEL: "Models",
    Kind.DATA_SET: "Data sets",
    Kind.RUN: "Recorded runs",
    Kind.CHECKPOINT: "Checkpoints of unfinished training",
}
_LOADS = "yours.loads"  # counts the models loaded, so that each gets an empty file box


def draw() -> None:
    st.subheader("Load a model file", anchor=False)
    _loading()
    things = [thing for subject in SUBJECTS for thing in artefacts.listing(subject)]
    if not things:
        st.info("Nothing is saved yet. What you upload and train will be listed here.")
    for kind, heading in _HEADINGS.items():
        if of_kind := [thing for thing in things if thing.kind is kind]:
            st.subheader(heading, anchor=False)
            with st.container(border=True, gap="xsmall"):
                for thing in of_kind:
                    _row(thing)


def _loading() -> None:
    loads = st.session_state.get(_LOADS, 0)
    file = uploads.file_box(
        f"A `{bundles.SUFFIX}` file of any subject, downloaded from this page",
        key=f"yours.model.{loads}",
        help="It holds numbers and lists, and no code. It is tried out before it is kept.",
    )
    if loaded := st.session_state.pop(f"{_LOADS}.last", None):
        st.success(loaded)
    if file is None:
        return
    try:
        bundle = bundles.read(file)
        st.caption(f"A model for: {SUBJECTS[bundle.subject]}.")
        name = _name(bundle, uploads.digest(file))
        if (
            st.button("Load it", type="primary", icon=":material/upload:", disabled=not name)
            and name
        ):
            with st.spinner("Trying it out"):
                bundles.install(bundle, name, replace=True)
            use = "It can now be chosen on its subject's pages."
            use = "The commands use it with `--local`." if bundle.subject == "programs" else use
            said = f"Loaded {text.literal(name)}. {use}"
            st.session_state.update({_LOADS: loads + 1, f"{_LOADS}.last": said})
            st.rerun()
    except ShowWorkError as error:
        text.show_error(error)


def _name(bundle: bundles.Bundle, key: str) -> str | None:
    if bundle.subject != "programs":
        return uploads.name_box("Its name here", bundle.subject, bundle.name[:60], key=key)
    is_new = not store.exists(f"programs/{bundle.name}")
    return (
        bundle.name
        if is_new or uploads.agrees_to_replace("programs", bundle.name, key=key)
        else None
    )


def _row(thing: Belonging) -> None:
    size = f"{thing.size / 1e6:.1f} MB" if thing.size > 1e6 else f"{thing.size / 1e3:.0f} kB"
    dataset, _, model = thing.name.partition("/")
    name = text.literal(f"{model} on {dataset}" if thing.kind is Kind.RUN else thing.name)
    with st.container(horizontal=True, vertical_alignment="center", key=f"own-{thing.artefact}"):
        st.markdown(f"**{name}** :gray[· {SUBJECTS[thing.subject]} · {size}]", width="stretch")
        if thing.kind is Kind.MODEL:
            st.download_button(
                "Download",
                workspace.bound(partial(bundles.export, thing.subject, thing.name)),
                thing.name + bundles.SUFFIX,
                key=f"export.{thing.artefact}",
                on_click="ignore",
                icon=":material/download:",
            )
        elif thing.kind is Kind.RUN and model.endswith(artefacts.BEHAVIOUR):
            tested = artefacts.model_of(model)
            navigation.link("behaviour", "Behaviour", set=dataset, solver_model=tested)
        elif thing.kind is Kind.RUN:
            navigation.link("errors", "Errors", subject=thing.subject, set=dataset, run=model)
        if st.button("Delete", key=f"delete.{thing.artefact}", icon=":material/delete:"):
            _confirm(thing, name)


@st.dialog("Delete this?")
def _confirm(thing: Belonging, name: str) -> None:
    runs = len(artefacts.runs_of(thing))
    also = f", with its {runs} recorded run{'s' * (runs > 1)}" * bool(runs)
    st.markdown(f"The {thing.kind} **{name}** will be gone for good{also}.")
    with st.container(horizontal=True):
        if st.button("Delete it", type="primary"):
            artefacts.remove(thing)
            st.rerun()
        if st.button("Keep it"):
            st.rerun()
