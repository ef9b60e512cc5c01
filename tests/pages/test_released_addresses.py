"""Links that were made with the first release. Their file is never edited."""

from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from pages.ui.address import View

ADDRESSES = Path(__file__).resolve().parents[1] / "formats" / "addresses-1.txt"


@pytest.mark.parametrize("address", ADDRESSES.read_text(encoding="utf-8").splitlines())
def test_a_released_address_is_followed(run_page, no_datasets, monkeypatch, address):
    views, read = [], View.read.__func__

    def read_and_keep(cls):
        views.append(read(cls))
        return views[-1]

    monkeypatch.setattr(View, "read", classmethod(read_and_keep))
    page, _, query = address.partition("?")
    parameters = dict(parse_qsl(query))
    app = run_page(page, **parameters)
    assert not app.exception
    assert not app.error
    assert [each.value for each in app.warning if "link_off" in each.icon] == []
    assert [name for name in parameters if views[0].value(name) is None] == []
