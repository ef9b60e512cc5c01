"""The manual against the product."""

import doctest
import re
from importlib import import_module
from pathlib import Path

import click
import pytest

from core.cli.main import cli
from core.serving import limits
from pages.ui.navigation import ENTRIES

ROOT = Path(__file__).resolve().parent.parent
DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def read(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def commands(group, prefix=""):
    for name, command in group.commands.items():
        is_group = isinstance(command, click.Group)
        yield from commands(command, f"{name} ") if is_group else [prefix + name]


@pytest.mark.parametrize("file", ["docs/python.md", "tests/formats/python-1.md"])
def test_the_python_examples_print_what_they_show(file, no_datasets):
    """The second file is the page of the first release. It is never edited."""
    text = (ROOT / file).read_text(encoding="utf-8").replace("showwork.core", "core")
    examples = doctest.DocTestParser().get_doctest(text, {}, file, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


@pytest.mark.parametrize("package", ["stories", "programs", "bitext", "inspection"])
def test_every_public_name_is_documented(package):
    names = import_module(f"core.{package}").__all__
    assert [name for name in names if not re.search(rf"\b{name}\b", read("python.md"))] == []


RELEASED_NAMES = {
    "errors": "ShowWorkError",
    "stories": "Beam Solution Story load_model mask solve",
    "programs": "Program ProgramError Solution execute parse solve",
    "bitext": "Corpus Lexicon Pair Side Spelling "
    "align gap load rank read_corpus retrieve save train",
    "inspection": "Cases Working load_cases",
}


@pytest.mark.parametrize("package", RELEASED_NAMES)
def test_every_released_name_is_still_there(package):
    module = import_module(f"core.{package}")
    assert [name for name in RELEASED_NAMES[package].split() if not hasattr(module, name)] == []


def test_every_command_and_page_is_listed():
    assert [name for name in commands(cli) if f"`{name}`" not in read("command-line.md")] == []
    assert [name for name in ENTRIES if f"`/{name}`" not in read("pages.md")] == ["home"]


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_links_lead_somewhere(doc):
    for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", doc.read_text(encoding="utf-8")):
        target = doc.parent / file if file else doc
        assert target.is_file(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_reading_guide_names_what_its_files_define():
    rows = re.findall(r"\]\(([\w./]+\.py)\) \| `(\w+)`", read("reading-guide.md"))
    sources = {file: read(file) for file, _ in rows}
    missing = [
        name for file, name in rows if not re.search(rf"(def|class) {name}\b", sources[file])
    ]
    assert rows and missing == []


@pytest.mark.parametrize(
    ("row", "field"),
    [
        ("Yours at one time", "active_jobs"),
        ("Kept in your list", "kept_jobs"),
        ("Stories in one job", "stories"),
        ("Stories to solve with a T5 in one job", "transformer_stories"),
        ("Folds, on the page", "folds"),
        ("Problems imported into the Workbench", "annotations"),
        ("Pairs to train on", "pairs"),
        ("Characters in them", "characters"),
        ("Queries in a benchmark", "benchmark_queries"),
        ("Words in a typed text", "typed_words"),
    ],
)
def test_the_table_of_limits_has_those_in_force(row, field):
    values = [getattr(each, field) for each in (limits.OWNER, limits.VISITOR)]
    cells = ["no limit" if value == limits.UNLIMITED else f"{value:,}" for value in values]
    assert " | ".join([row, *cells]) in read("limits.md")
