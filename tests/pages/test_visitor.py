import os
import tomllib
from types import SimpleNamespace

import pytest
from streamlit.testing.v1 import AppTest

from core.serving import limits
from core.storage.workspace import ROOT
from pages.ui import visitor

OWN = {"Host": "localhost:8501", "Origin": "http://localhost:8501"}


@pytest.mark.parametrize(
    ("setting", "ip", "headers", "public"),
    [
        ("", None, OWN, False),
        ("", None, {"Host": "[::1]:8501"}, False),
        ("", "::ffff:127.0.0.1", OWN, False),
        ("", "::ffff:192.0.2.7", OWN, True),
        ("", "192.0.2.7", OWN, True),
        ("", None, OWN | {"Host": "class.example.org"}, True),
        ("", None, OWN | {"Origin": "https://class.example.org"}, True),
        ("", None, OWN | {"X-Forwarded-For": "192.0.2.7"}, True),
        ("", None, {}, True),  # the socket has closed
        ("1", None, OWN, True),
        ("flase", None, OWN, True),
        ("0", "192.0.2.7", OWN, False),
    ],
)
def test_the_app_is_public_unless_the_browser_is_on_its_machine(
    monkeypatch, setting, ip, headers, public
):
    monkeypatch.setenv("SHOWWORK_PUBLIC", setting)
    monkeypatch.setattr(visitor.st, "context", SimpleNamespace(headers=headers, ip_address=ip))
    assert visitor._is_visitor() is public


def is_shared(app):
    assert not app.exception
    return any("limit on this shared app" in caption.value for caption in app.caption)


def test_a_session_is_decided_once_and_one_in_doubt_is_a_visitor(run_page, monkeypatch, cache):
    owner = run_page("your_data")
    monkeypatch.delenv("SHOWWORK_PUBLIC")  # and these sessions have no headers
    unknown = run_page("your_data")
    assert is_shared(unknown) and not is_shared(owner.run())
    monkeypatch.setenv("SHOWWORK_PUBLIC", "0")
    assert is_shared(unknown.run())


def test_a_socket_that_closes_while_it_is_examined_belongs_to_a_visitor(monkeypatch):
    class Closing:
        """A visitor whose proxy hides all but their address. Their socket closes after one look."""

        is_open = True

        def __getattr__(self, name):
            was_open, self.is_open = self.is_open, False
            values = {"ip_address": ("192.0.2.7", None), "headers": (OWN, {})}[name]
            return values[0] if was_open else values[1]

    monkeypatch.delenv("SHOWWORK_PUBLIC", raising=False)
    monkeypatch.setattr(visitor.st, "context", Closing())
    assert visitor._is_visitor() and visitor._is_visitor()


def storing_page():
    from core.storage import store
    from pages.ui import visitor

    visitor.greet()
    if not store.exists("notes/mine"):
        store.save("notes/mine", store.Manifest(""), {})


def arrive():
    """A session without headers, as one is whose socket has closed."""
    return AppTest.from_function(storing_page, default_timeout=120).run()


def test_a_visitor_whose_socket_has_closed_stores_nothing_with_the_owner(monkeypatch, cache):
    monkeypatch.delenv("SHOWWORK_PUBLIC", raising=False)
    app = arrive()
    assert [path.name for path in cache.iterdir()] == ["visitors"]
    assert list(app.session_state["visitor.workspace"].folder.rglob("manifest.json"))


def test_a_visitor_who_stays_keeps_their_things_and_one_who_has_gone_does_not(monkeypatch, cache):
    monkeypatch.setenv("SHOWWORK_PUBLIC", "1")
    staying, gone = arrive(), arrive()
    folders = [app.session_state["visitor.workspace"].folder for app in (staying, gone)]
    for folder in folders:
        os.utime(folder, (0, 0))
    staying.run()
    arrive()
    assert [folder.exists() for folder in folders] == [True, False]
    assert not gone.run().exception


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("stored_bytes", "A visitor to a shared app can keep"),
        ("all_visitors_bytes", "no room left"),
    ],
)
def test_a_visitor_over_a_quota_is_told_so_on_the_page(
    run_page, monkeypatch, cache, visitor_limits, limit, message
):
    monkeypatch.setenv("SHOWWORK_PUBLIC", "1")
    visitor_limits(**{limit: 100})
    app = run_page("your_data")
    next(each for each in app.button if each.label == "Train").click().run()
    assert not app.exception and message in app.error[0].value
    assert list(cache.rglob("*.json")) == []


def test_the_server_holds_a_visitors_limit_on_uploads_until_the_owner_comes(monkeypatch, cache):
    settings = tomllib.loads((ROOT / ".streamlit/config.toml").read_text(encoding="utf-8"))
    assert settings["server"]["maxUploadSize"] == limits.OWNER.upload_megabytes
    monkeypatch.setattr(visitor, "_upload_limits", set())
    for public, limit in (("1", limits.VISITOR), ("0", limits.OWNER), ("1", limits.OWNER)):
        monkeypatch.setenv("SHOWWORK_PUBLIC", public)
        run_once = AppTest.from_function(asking_page, default_timeout=120).run()
        assert run_once.text[0].value == str(limit.upload_megabytes)


def asking_page():
    import streamlit as st

    from pages.ui import visitor

    visitor.greet()
    st.text(st.get_option("server.maxUploadSize"))
