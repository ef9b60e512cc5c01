"""Who is at the page: the machine's owner, or one of many visitors to a shared host.

A visitor is known by a random secret in a cookie, never in the address, so a link that they pass
on opens nothing of theirs. Where a host withholds cookies, their things last until they reload.
"""

import os
import re
import secrets
import threading
from urllib.parse import urlsplit

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.serving import tuning
from core.storage import workspace
from core.storage.workspace import Workspace

_COOKIE = "showwork_visitor"
_SECRET, _WORKSPACE = "visitor.secret", "visitor.workspace"
_OWN_NAMES = {"localhost", "127.0.0.1", "::1"}  # a socket for both IP versions adds "::ffff:"
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-Ip", "Via")
_thread = threading.local()  # a thread that runs pages serves one session


def greet() -> None:
    """In public mode, leave the visitor's secret with their browser, and say what is kept."""
    if not workspace.current().is_shared:
        return
    tuning.prepare()
    with st.sidebar:
        st.caption(
            ":material/group: **A shared app.** What you upload or note is yours alone, and is "
            "not kept for long. Download what you need."
        )
        secret = st.session_state[_SECRET]
        cookie = f"{_COOKIE}={secret}; path=/; max-age={workspace.VISITOR_HOURS * 3600}"
        secure = "(location.protocol == 'https:' ? '; Secure' : '')"
        st.html(
            f"<script>document.cookie = '{cookie}; SameSite=Lax' + {secure}</script>",
            unsafe_allow_javascript=True,
        )


def _session_workspace() -> Workspace | None:
    """The workspace of the session that this thread serves, decided at its first request."""
    if get_script_run_ctx(suppress_warning=True) is None:
        return None
    # Streamlit may stop a page wherever it reads the session state, even halfway through storing
    # something. So each thread reads it only once.
    if not hasattr(_thread, "workspace"):
        if _WORKSPACE not in st.session_state:
            st.session_state[_WORKSPACE] = _admit() if _is_visitor() else workspace.of_owner()
        _thread.workspace = st.session_state[_WORKSPACE]
    found: Workspace = _thread.workspace
    return found


def _is_visitor() -> bool:
    """`$SHOWWORK_PUBLIC`, or else True unless the browser is known to be on the app's machine."""
    setting = os.environ.get("SHOWWORK_PUBLIC", "").strip().lower()
    if setting:
        return setting not in ("0", "false", "no", "off")
    # Both are empty once the socket has closed. The address is read first, so that an empty one
    # beside headers that are still there can only mean this machine.
    ip_address = st.context.ip_address or "::1"
    headers = st.context.headers
    return (
        not headers
        or ip_address.removeprefix("::ffff:") not in _OWN_NAMES
        or any(name in headers for name in _PROXY_HEADERS)
        or not _is_own(f"//{headers.get('Host', '')}")
        or not _is_own(headers.get("Origin", "//localhost"))
    )


def _admit() -> Workspace:
    """The workspace of the secret that the browser brought, or of a new secret."""
    secret = str(st.context.cookies.get(_COOKIE, ""))
    if not re.fullmatch("[0-9a-f]{32}", secret):
        secret = secrets.token_hex(16)
    st.session_state[_SECRET] = secret
    visitor = workspace.of_visitor(secret)
    workspace.welcome(visitor)
    return visitor


def _is_own(address: str) -> bool:
    try:
        return urlsplit(address).hostname in _OWN_NAMES
    except ValueError:
        return False


workspace.find_session = _session_workspace
