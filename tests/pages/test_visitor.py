from types import SimpleNamespace

import pytest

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
