"""Visitors to a shared app, behind a proxy that drops the app's cookie as Community Cloud does."""

import re
import socket
import socketserver
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import pytest

from benchmarks.serving import serving
from core.storage import notes, workspace
from core.storage.notes import CaseKey, Note

COOKIE = "showwork_visitor"
CASE = {"case": "rate-06"}


class CookieDropper(socketserver.BaseRequestHandler):
    def handle(self):
        with socket.create_connection(("127.0.0.1", self.server.app_port)) as app:
            threading.Thread(target=self.relay, args=(app, self.request), daemon=True).start()
            self.relay(self.request, app, drop=rb"showwork_visitor=\w+;? ?")

    def relay(self, source, target, drop=None):
        with suppress(OSError):
            while chunk := source.recv(65_536):
                target.sendall(re.sub(drop, b"", chunk) if drop else chunk)
            target.shutdown(socket.SHUT_RDWR)


@pytest.fixture(scope="module")
def shared(chromium, session_cache, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("shared"), environment={"SHOWWORK_PUBLIC": "1"}) as app:
        yield app.address


@pytest.fixture(scope="module")
def proxy(shared):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), CookieDropper) as server:
        server.app_port, server.daemon_threads = urlsplit(shared).port, True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_address[1]}"
        server.shutdown()


def note_box(tab):
    return tab.page.get_by_role("textbox", name="Your note")


def reload_and_find(tab, text):
    tab.page.reload()
    tab.page.wait_for_function(
        "([box, text]) => box.value == text", arg=[note_box(tab).element_handle(), text]
    )


def test_a_visitor_on_a_phone_keeps_their_things_and_their_address(visit, proxy):
    tab = visit("errors", CASE, server=proxy, width=390)
    assert tab.query == CASE
    note_box(tab).fill("Only mine")
    note_box(tab).blur()
    tab.page.get_by_text("Noted · 1").wait_for()
    reload_and_find(tab, "Only mine")
    tab.page.context.clear_cookies()  # so that local storage alone has the secret
    reload_and_find(tab, "Only mine")
    assert note_box(visit("errors", CASE, server=proxy)).input_value() == ""


@pytest.mark.parametrize("host", ["shared", "proxy"])
def test_a_visitor_who_holds_a_cookie_alone_keeps_their_things(visit, request, host):
    address, secret = request.getfixturevalue(host), "0123456789abcdef" * 2
    with workspace.using(workspace.of_visitor(secret)):
        notes.put(CaseKey("stories", "examples", CASE["case"]), Note(text="From before"))
    tab = visit("errors", CASE, server=address)
    tab.page.evaluate("localStorage.clear()")
    tab.page.context.add_cookies([{"name": COOKIE, "value": secret, "url": address}])
    reload_and_find(tab, "From before")
    tab.page.wait_for_function(f"localStorage.getItem('{COOKIE}') == '{secret}'")
