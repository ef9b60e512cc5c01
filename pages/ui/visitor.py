"""Who is at the page: the machine's owner, or one of many visitors to a shared host.

A visitor is known by a random secret in a cookie, never in the address, so a link that they pass
on opens nothing of theirs. Where a host withholds cookies, their things last until they reload.
"""

import os
import re
import secrets
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.data.files import MAX_BYTES
from core.serving import tuning
from core.storage import workspace

PUBLIC_UPLOAD_MEGABYTES = 5
_COOKIE = "showwork_visitor"
_SECRET = "visitor.secret"
_OWN_NAMES = {"localhost", "127.0.0.1", "::1"}  # a socket for both IP versions adds "::ffff:"
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-Ip", "Via")


def is_public() -> bool:
    """`$SHOWWORK_PUBLIC`, or else whether the browser is on another machine than the app."""
    if setting := os.environ.get("SHOWWORK_PUBLIC", "").strip().lower():
        return setting not in ("0", "false", "no", "off")
    headers = st.context.headers
    if not headers:  # no browser at all, as in a test
        return False
    return (
        (st.context.ip_address or "::1").removeprefix("::ffff:") not in _OWN_NAMES
        or any(name in headers for name in _PROXY_HEADERS)
        or not _is_own(f"//{headers.get('Host', '')}")
        or not _is_own(headers.get("Origin", "//localhost"))
    )


def upload_megabytes() -> int:
    return PUBLIC_UPLOAD_MEGABYTES if is_public() else MAX_BYTES // 1_000_000


def greet() -> None:
    """In public mode, leave the visitor's secret with their browser, and say what is kept."""
    if not is_public():
        return
    tuning.prepare()
    with st.sidebar:
        st.caption(
            ":material/group: **A shared app.** What you upload or note is yours alone, and is "
            "not kept for long. Download what you need."
        )
        cookie = f"{_COOKIE}={_secret()}; path=/; max-age={workspace.VISITOR_HOURS * 3600}"
        secure = "(location.protocol == 'https:' ? '; Secure' : '')"
        st.html(
            f"<script>document.cookie = '{cookie}; SameSite=Lax' + {secure}</script>",
            unsafe_allow_javascript=True,
        )


def _is_own(address: str) -> bool:
    try:
        return urlsplit(address).hostname in _OWN_NAMES
    except ValueError:
        return False


def _secret() -> str:
    if _SECRET not in st.session_state:
        brought = str(st.context.cookies.get(_COOKIE, ""))
        secret = brought if re.fullmatch("[0-9a-f]{32}", brought) else secrets.token_hex(16)
        st.session_state[_SECRET] = secret
        workspace.welcome(workspace.visitor_folder(secret))
    return str(st.session_state[_SECRET])


def _folder() -> Path | None:
    serving = get_script_run_ctx(suppress_warning=True) is not None
    return workspace.visitor_folder(_secret()) if serving and is_public() else None


workspace.find_owner = _folder
