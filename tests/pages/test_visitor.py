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
    assert visitor.is_public() is public
