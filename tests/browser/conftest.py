"""The real app in real Chromium: one browser for all the tests, and one server for each file."""

from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest

from benchmarks.serving import DRAWN, PATIENCE, find_chromium, serving

# Without a graphics card, spinners and pulsing placeholders take a third of the browser's time.
NO_ANIMATIONS = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`*, ::before, ::after {
        animation-duration: 1ms !important; animation-iteration-count: 1 !important }`);
    document.adoptedStyleSheets.push(sheet);
}"""


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.browser)
    # The longest file goes first, so that other workers do the rest while it runs.
    items.sort(key=lambda item: item.path.name != "test_addresses.py")


class Tab:
    """One visitor. `page` is Playwright's."""

    def __init__(self, page):
        self.page = page

    def settle(self):
        """Wait until the page is drawn, and fail on a traceback. Call it after each action."""
        while True:
            self.page.wait_for_function(DRAWN, polling=50)
            self.page.wait_for_timeout(400)  # a rerun starts a moment after the action
            if self.page.evaluate(f"Boolean(({DRAWN})())"):
                break
        assert self.page.get_by_test_id("stException").all_inner_texts() == []
        return self

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    @property
    def query(self):
        """The address's parameters. One that is repeated is a list."""
        found = parse_qs(urlsplit(self.page.url).query)
        return {name: values if values[1:] else values[0] for name, values in found.items()}

    def screenshot(self, path):
        """Save the whole page, however long. Streamlit scrolls inside the window, so stretch it."""
        size = self.page.viewport_size
        height = self.page.get_by_test_id("stMain").evaluate("main => main.scrollHeight")
        self.page.set_viewport_size({**size, "height": max(height, size["height"])})
        self.settle().page.screenshot(path=path)
        self.page.set_viewport_size(size)


@pytest.fixture(scope="session")
def chromium():
    executable = find_chromium()
    if executable is None:
        pytest.skip("needs Chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def new_visitor(chromium):
    """`new_visitor(width=390)` is a browser context, with cookies and storage of its own."""

    def create(*, theme="light", width=1360):
        context = chromium.new_context(color_scheme=theme, viewport={"width": width, "height": 900})
        context.set_default_timeout(PATIENCE * 1000)
        context.add_init_script(NO_ANIMATIONS)
        return context

    return create


@pytest.fixture(scope="module")
def server(chromium, module_cache, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as started:
        yield started.address


@pytest.fixture
def fresh_server(chromium, tmp_path):
    """A server that has had no request yet: `visit("solver", server=fresh_server)`."""
    with serving(tmp_path) as started:
        yield started.address


@pytest.fixture
def visit(new_visitor, request):
    """`visit("lexicon", {"word": "agua"}, theme="dark")` is a `Tab` with that page drawn."""
    contexts = []

    def open_tab(name="", query=None, *, theme="light", width=1360, server=None):
        address = server or request.getfixturevalue("server")
        context = new_visitor(theme=theme, width=width)
        contexts.append(context)
        page = context.new_page()
        page.goto(f"{address}/{name}" + (f"?{urlencode(query, doseq=True)}" if query else ""))
        return Tab(page).settle()

    yield open_tab
    for context in contexts:
        context.close()
