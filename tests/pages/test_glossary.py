"""The glossary, its copy in the manual, and the readable names of the models."""

import ast
import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from core import glossary, model_names, subjects
from pages.ui import glossary as ui
from pages.ui.text import literal, model_name

ROOT = Path(__file__).parents[2]


def test_the_manual_has_the_same_glossary():
    written = (ROOT / "docs" / "glossary.md").read_text(encoding="utf-8")
    assert written.strip() == glossary.document(), "python -m core.glossary > docs/glossary.md"


def test_a_term_is_explained_once_and_in_at_most_two_sentences():
    entries = [entry for terms in glossary.SECTIONS.values() for entry in terms.items()]
    assert len({term.lower() for term, _ in entries}) == len(entries)
    assert [term for term, text in entries if len(re.findall(r"\.( |$)", text)) not in (1, 2)] == []


def test_every_term_that_a_page_marks_is_in_the_glossary():
    marked = {
        found["term"].lower()
        for path in (ROOT / "pages").rglob("*.py")
        if path.name != "glossary.py"
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        for found in ui.MARK.finditer(node.value)
    }
    known = {term.lower() for terms in glossary.SECTIONS.values() for term in terms}
    assert marked and marked - known == set()


def test_a_mark_is_explained_and_a_persons_text_is_left_alone(monkeypatch):
    drawn = []
    monkeypatch.setattr(ui.st, "markdown", lambda body, **_: drawn.append(body))
    ui.markdown("Ten [[beams|beam]] for " + literal("[[nothing]] <b>"))
    html = MarkdownIt().renderInline(drawn[0])
    assert f'"{glossary.meaning("Beam")}">beams</span> for [[nothing]] &lt;b&gt;' in html


@pytest.mark.parametrize("subject", ["stories", "bitext"])
def test_every_shipped_model_has_a_readable_name(subject):
    assert set(subjects.get(subject).models.built_in) <= set(model_names.TITLES[subject])


def test_a_models_key_follows_its_name_and_a_persons_model_keeps_its_own():
    assert model_name("bitext", "classic") == "IBM Model 1 (words) `classic`"
    assert model_names.with_key("stories", "tfidf") == "TF-IDF · tfidf"
    assert model_name("bitext", "my_model") == literal("my_model")
    assert model_names.with_key("poems", "base") == "base"
