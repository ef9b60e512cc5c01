"""What a person has: models to download or load again, and sets and runs to open or delete."""

from functools import partial

import streamlit as st

from core import bundles, subjects
from core.errors import ShowWorkError
from core.storage import artefacts, workspace
from core.storage.artefacts import ArtefactKind, OwnArtefact

from .. import navigation, text
from . import uploads

_HEADINGS = {
    ArtefactKind.MODEL: "Models",
    ArtefactKind.DATA_SET: "Data sets",
    ArtefactKind.RUN: "Recorded runs",
    ArtefactKind.CHECKPOINT: "Checkpoints of unfinished training",
}
_LOADS = "yours.loads"  # counts the models loaded, so that each gets an empty file box


def draw() -> None:
    """The Saved tab: a box for a model file, and everything that the person has stored."""
    st.subheader("Load a model file", anchor=False)
    _loading()
    things = [thing for subject in subjects.REGISTRY for thing in artefacts.listing(subject)]
    if not things:
        st.info("Nothing is saved yet. What you upload and train will be listed here.")
    for kind, heading in _HEADINGS.items():
        of_kind = [thing for thing in things if thing.kind is kind]
        if of_kind:
            st.subheader(heading, anchor=False)
            with st.container(border=True):
                for thing in of_kind:
                    _row(thing)


def _loading() -> None:
    loads = st.session_state.get(_LOADS, 0)
    file = uploads.file_box(
        f"A `{bundles.SUFFIX}` file of any subject, downloaded from this page",
        key=f"yours.model.{loads}",
        help="It holds numbers and lists, and no code. It is tried out before it is kept.",
    )
    loaded = st.session_state.pop(f"{_LOADS}.last", None)
    if loaded:
        st.success(loaded)
    if file is None:
        return
    try:
        bundle = bundles.read(file)
        st.caption(f"A model for: {subjects.REGISTRY[bundle.subject].data_title}.")
        name = _name(bundle, uploads.digest(file))
        pressed = st.button("Load it", type="primary", icon=":material/upload:", disabled=not name)
        if pressed and name:
            with st.spinner("Trying it out"):
                bundles.install(bundle, name, replace=True)
            use = subjects.get(bundle.subject).models.how_to_use
            said = f"Loaded {text.literal(name)}. {use}"
            st.session_state.update({_LOADS: loads + 1, f"{_LOADS}.last": said})
            st.rerun()
    except ShowWorkError as error:
        text.show_error(error)


def _name(bundle: bundles.Bundle, key: str) -> str | None:
    models = subjects.get(bundle.subject).models
    if models.can_rename:
        return uploads.name_box("Its name here", models, bundle.name[:60], key=key)
    if not models.exists(bundle.name) or uploads.agrees_to_replace(models, bundle.name, key=key):
        return bundle.name
    return None


def _row(thing: OwnArtefact) -> None:
    size = f"{thing.size / 1e6:.1f} MB" if thing.size > 1e6 else f"{thing.size / 1e3:.0f} kB"
    title = subjects.REGISTRY[thing.subject].data_title
    name = text.literal(
        f"{thing.label} on {thing.dataset}" if thing.kind is ArtefactKind.RUN else thing.name
    )
    key = f"own-{thing.path}"
    with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", key=key):
        st.markdown(f"**{name}** :gray[· {title} · {size}]", width="stretch")
        # In a container of their own, the buttons stay together on a narrow screen.
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            _buttons(thing, name)


def _buttons(thing: OwnArtefact, name: str) -> None:
    if thing.kind is ArtefactKind.MODEL:
        st.download_button(
            "Download",
            workspace.bound(partial(bundles.export, thing.subject, thing.name)),
            thing.name + bundles.SUFFIX,
            key=f"export.{thing.path}",
            on_click="ignore",
            icon=":material/download:",
        )
    elif thing.kind is ArtefactKind.RUN:
        target = subjects.get(thing.subject).run_link(thing.dataset, thing.label)
        navigation.link(target.page, target.label, **target.query)
    if st.button("Delete", key=f"delete.{thing.path}", icon=":material/delete:"):
        _confirm(thing, name)


@st.dialog("Delete this?")
def _confirm(thing: OwnArtefact, name: str) -> None:
    st.markdown(f"The {thing.kind} **{name}** will be gone for good.")
    runs = [f"{run.label} on {run.dataset}" for run in artefacts.runs_of(thing)]
    if runs:
        st.markdown(f"So will its recorded runs: {text.literal(', '.join(runs))}.")
    with st.container(horizontal=True):
        if st.button("Delete it", type="primary"):
            with text.stop_on_error():
                artefacts.remove(thing)
            st.rerun()
        if st.button("Keep it"):
            st.rerun()
