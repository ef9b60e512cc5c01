"""Who is at the page: the machine's owner, or one of many visitors to a shared host.

A visitor is known by a random secret. It is never in the address, so a link that they pass on opens
nothing of theirs. `visitor.js` keeps it in their browser, as a cookie and in local storage.
"""

import os
import re
import secrets
import threading
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from streamlit import config
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.serving import tuning
from core.storage import workspace
from core.storage.workspace import Workspace

_COOKIE = "showwork_visitor"
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
# Keys of the session state
_WORKSPACE = "visitor.workspace"
_SECRET = "visitor.secret"
_IS_WAITING = "visitor.is_waiting"  # for the browser to say which secret it holds
_BROWSER = "visitor.browser"  # what the browser said
_OWN_NAMES = {"localhost", "127.0.0.1", "::1"}  # a socket for both IP versions adds "::ffff:"
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-Ip", "Via")
_thread = threading.local()  # a thread that runs pages serves one session
_upload_limits: set[int] = set()  # of all the sessions so far, in megabytes


def greet() -> None:
    """In public mode, say what is kept, and agree on the visitor's secret with their browser.

    If no cookie brought the secret, the page is not drawn until the browser has answered.
    """
    if not workspace.current().is_shared:
        return
    tuning.prepare()
    is_waiting = st.session_state[_IS_WAITING]
    with st.sidebar:
        st.caption(
            ":material/group: **A shared app.** What you upload or note is yours alone, and is "
            "not kept for long. Download what you need."
        )
        keep_secret = st.components.v2.component("showwork_visitor", js=_SCRIPT)
        keep_secret(
            key=_BROWSER,
            data={
                "name": _COOKIE,
                "secret": st.session_state[_SECRET],
                "seconds": workspace.VISITOR_HOURS * 3600,
                "is_waiting": is_waiting,
            },
            on_secret_change=_take_browsers_secret,
        )
    if is_waiting:
        st.stop()


def _session_workspace() -> Workspace | None:
    """The workspace of the session that this thread serves, decided at its first request."""
    if get_script_run_ctx(suppress_warning=True) is None:
        return None
    # Streamlit may stop a page wherever it reads the session state, even halfway through storing
    # something. So each thread reads it only once.
    if not hasattr(_thread, "workspace"):
        if _WORKSPACE not in st.session_state:
            _begin_session()
        _thread.workspace = st.session_state[_WORKSPACE]
        if _thread.workspace.is_shared:
            workspace.note_visit(_thread.workspace)
    found: Workspace = _thread.workspace
    return found


def _begin_session() -> None:
    if _is_visitor():
        cookie = st.context.cookies.get(_COOKIE)
        has_browser = bool(st.context.headers)
        st.session_state[_IS_WAITING] = has_browser and not _is_secret(cookie)
        _admit(str(cookie) if _is_secret(cookie) else secrets.token_hex(16))
    else:
        st.session_state[_WORKSPACE] = workspace.of_owner()
    # A page's limit on uploads is held by the browser alone, and the server has one limit for all.
    # So that is a visitor's, until the owner comes.
    _upload_limits.add(st.session_state[_WORKSPACE].limits.upload_megabytes)
    config.set_option("server.maxUploadSize", max(_upload_limits))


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


def _take_browsers_secret() -> None:
    secret = st.session_state[_BROWSER].get("secret")
    if _is_secret(secret):
        _admit(secret)
    st.session_state[_IS_WAITING] = False


def _admit(secret: str) -> None:
    """Give this session the workspace of whoever holds `secret`."""
    visitor = workspace.of_visitor(secret)
    workspace.welcome(visitor)
    st.session_state[_SECRET] = secret
    st.session_state[_WORKSPACE] = _thread.workspace = visitor


def _is_secret(text: object) -> bool:
    return isinstance(text, str) and re.fullmatch("[0-9a-f]{32}", text) is not None


def _is_own(address: str) -> bool:
    try:
        return urlsplit(address).hostname in _OWN_NAMES
    except ValueError:
        return False


workspace.find_session = _session_workspace
