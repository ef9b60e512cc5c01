"""The rules that keep the code base in shape: who imports whom, and what may be shipped."""

import ast
import re
import subprocess
import sys
from collections import Counter, defaultdict
from importlib.metadata import packages_distributions
from importlib.util import resolve_name
from pathlib import Path

import pytest

from core.subjects import REGISTRY

ROOT = Path(__file__).resolve().parent.parent
SUBJECTS = set(REGISTRY)
# A part of `core` imports itself and lower layers. All that is not named here is layer 0.
LAYERS = {
    "serving": 1,
    "subjects": 1,
    "storage": 2,
    "data": 3,
    "jobs": 3,
    "inspection": 4,
    "bundles": 4,
    **dict.fromkeys(SUBJECTS, 5),
    "lessons": 6,
    "practice": 6,
    "charts": 7,
    "cli": 8,
    "__main__": 9,
}
MEGABYTE = 1_000_000
SOURCE_FOLDERS = ("core", "pages", "benchmarks")


def sources(*folders):
    return [path for folder in folders for path in sorted((ROOT / folder).rglob("*.py"))]


def nodes(path):
    return ast.walk(ast.parse(path.read_bytes()))


def imports(path):
    """The full dotted name of everything that a file imports, at any depth."""
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in nodes(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def importers(paths, banned):
    return [
        f"{path.relative_to(ROOT)} imports {name}"
        for path in paths
        for name in imports(path)
        if name.split(".")[0] in banned
    ]


def loaded_by(modules, watched):
    """Which of the `watched` modules a fresh Python has after it imports `modules`."""
    script = f"import sys, {modules}; print(*sorted(set({watched!r}) & set(sys.modules)))"
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.split()


def shipped_files():
    cache = ROOT / "cache"
    return [p for p in cache.rglob("*") if p.is_file() and not p.is_relative_to(cache / "local")]


def test_imports_go_one_way():
    upward = []
    for path in sources("core"):
        part = Path(path.relative_to(ROOT).parts[1]).stem
        for name in imports(path):
            top, other, *_ = [*name.split("."), ""]
            if top == "core" and other != part and LAYERS.get(other, -1) >= LAYERS.get(part, 0):
                upward.append(f"{path.relative_to(ROOT)} imports {name}")
    # The interface names the types of higher layers, but only for the type checker.
    assert [line for line in upward if not line.startswith("core/subjects.py")] == []


def test_the_registry_imports_no_subject_and_no_higher_layer():
    loaded = loaded_by("core.subjects", [f"core.{part}" for part in LAYERS])
    assert loaded == ["core.subjects"]


def test_the_home_pages_example_waits_for_nothing_that_it_does_not_use():
    slow = ["core.inspection", "onnxruntime", "scipy", "torch"]
    assert loaded_by("pages.ui.stories.live_example", slow) == []


def test_the_generic_parts_name_no_subject():
    generic = ["core/inspection", "core/storage", "core/jobs", "core/bundles", "core/serving"]
    named = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for path in sources(*generic)
        for node in nodes(path)
        if isinstance(node, ast.Constant) and node.value in SUBJECTS
    ]
    assert named == []


def test_no_algorithm_reads_the_workspace():
    """Only the code that lets work in, by loading, storing or starting it, asks for limits."""
    entrances = {"catalogue", "limits", "packing", "own_sets", "pipeline", "work"}
    readers = [
        f"{path.relative_to(ROOT)} imports {name}"
        for path in sources(*(f"core/{subject}" for subject in SUBJECTS))
        for name in imports(path)
        if {"workspace", "limits"} & set(name.split(".")) and path.stem not in entrances
    ]
    assert readers == []


def test_no_folder_holds_more_than_18_modules():
    modules = [path for path in sources(*SOURCE_FOLDERS, "tests") if path.name != "__init__.py"]
    sizes = Counter(str(path.parent.relative_to(ROOT)) for path in modules)
    assert {folder: size for folder, size in sizes.items() if size > 18} == {}


def test_each_class_name_is_used_once():
    places = defaultdict(list)
    for path in sources(*SOURCE_FOLDERS):
        for node in nodes(path):
            if isinstance(node, ast.ClassDef):
                places[node.name].append(str(path.relative_to(ROOT)))
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}


def test_core_knows_nothing_of_the_app():
    assert importers(sources("core"), {"streamlit", "pages", "benchmarks", "tests"}) == []


def test_the_requirements_list_every_package_that_the_app_imports():
    listed = set(re.findall(r"^[\w-]+", (ROOT / "requirements.txt").read_text(), re.MULTILINE))
    known = {"core", "pages", *sys.stdlib_module_names}
    for module, packages in packages_distributions().items():
        if any(package.lower().replace("_", "-") in listed for package in packages):
            known.add(module)
    paths = [ROOT / "app.py", *sources("core", "pages")]
    assert {name.split(".")[0] for path in paths for name in imports(path)} - known == set()


def test_core_imports_itself_relatively():
    """Installed, the same files are `showwork.core`."""
    absolute = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for path in sources("core")
        for node in nodes(path)
        if isinstance(node, ast.Import | ast.ImportFrom)
        and ast.unparse(node).split()[1].split(".")[0] in {"core", "showwork"}
    ]
    assert absolute == []


def test_pages_do_not_use_the_command_line():
    assert [n for p in sources("pages") for n in imports(p) if n.startswith("core.cli")] == []


def test_no_text_is_run_and_nothing_is_pickled():
    paths = [ROOT / "app.py", *sources("core", "pages", "benchmarks")]
    banned = {"eval", "exec", "torch.load", "torch.save", "pd.read_pickle", "pd.eval"}
    calls = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for path in paths
        for node in nodes(path)
        if isinstance(node, ast.Call)
        and (ast.unparse(node.func) in banned or "allow_pickle=True" in ast.unparse(node))
    ]
    assert calls == []
    assert importers(paths, {"pickle", "cloudpickle", "dill", "joblib", "shelve", "marshal"}) == []


def test_numba_is_not_imported_until_an_aligner_is_trained_or_loaded():
    modules = "core.cli.main, core.bitext.subject, core.bitext.models.hmm_scorer"
    assert loaded_by(f"{modules}, pages.ui.align.comparison", ["numba"]) == []


def test_torch_is_not_imported_until_a_neural_model_is_used():
    modules = ["core.cli.main", "pages.ui.datasets", "pages.ui.navigation"]
    modules += [f"core.{subject}.subject" for subject in SUBJECTS]
    assert loaded_by(", ".join(modules), ["torch", "transformers", "peft"]) == []


@pytest.mark.parametrize("path", sorted((ROOT / "pages").glob("*.py")), ids=lambda path: path.stem)
def test_a_page_is_in_the_menu_and_opens_with_the_shared_call(path):
    from pages.ui.navigation import ENTRIES

    assert path.stem in ENTRIES
    body = ast.parse(path.read_bytes()).body
    calls = [s.value for s in body if isinstance(s, ast.Expr) and isinstance(s.value, ast.Call)]
    assert ast.unparse(calls[0].func).endswith("open_page")


def test_the_shipped_cache_is_small_enough_for_plain_git():
    sizes = {path: path.stat().st_size for path in shipped_files()}
    assert [path for path, size in sizes.items() if size > 25 * MEGABYTE] == []
    assert sum(sizes.values()) < 70 * MEGABYTE


def test_the_shipped_cache_holds_only_data():
    formats = {".safetensors", ".npz", ".parquet", ".json", ".md"}
    assert [path for path in shipped_files() if path.suffix not in formats] == []
