"""A visitor in real Chromium, and the server's time for each thing that they do."""

import re
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.async_api import Browser, Page, WebSocket, async_playwright
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from .serving import DRAWN, PATIENCE, ROOT, Server, find_chromium, serving
from .timed import LOG

Action = Callable[[Page], Awaitable[object]]

PEER = "import streamlit as st\n\nst.title(f\"{st.toggle('Switch')}\")\n"
"""The least that a Streamlit app can be."""


@dataclass(frozen=True)
class Delay:
    """How long one action took."""

    server: float  # seconds in the page's script
    seen: float  # seconds from the action to the drawn page


class Visitor:
    """One browser session on a server."""

    def __init__(self, page: Page, server: Server) -> None:
        self.page, self.server = page, server
        self._session, self._runs = "", 0
        page.on("websocket", self._listen)

    @classmethod
    async def arrive(cls, browser: Browser, server: Server) -> "Visitor":
        """A new visitor, with a browser profile of their own, on the drawn home page."""
        context = await browser.new_context(viewport={"width": 1360, "height": 900})
        context.set_default_timeout(PATIENCE * 1000)
        visitor = cls(await context.new_page(), server)
        await visitor.do(lambda page: page.goto(server.address, wait_until="commit"))
        return visitor

    async def do(self, action: Action) -> Delay:
        """Act, and wait for the page that this causes. A traceback or an error on it is raised."""
        runs, spent, start = self._runs, self._spent(), time.perf_counter()
        await action(self.page)
        while self._runs == runs:
            if time.perf_counter() - start > PATIENCE:
                raise RuntimeError(f"The server did not answer at {self.page.url}")
            await self.page.wait_for_timeout(25)
        await self.page.wait_for_function(DRAWN, polling=50)
        seen = time.perf_counter() - start
        faults = self.page.get_by_test_id(re.compile("stException$|stAlertContentError"))
        found = await faults.all_inner_texts()
        if found:
            raise RuntimeError(f"{self.page.url}: {found[0]}")
        await self.page.wait_for_timeout(100)
        while self._spent() == spent:  # the server notes its time after it has answered
            await self.page.wait_for_timeout(100)
        return Delay(self._spent() - spent, seen)

    def _listen(self, socket: WebSocket) -> None:
        def read(frame: str | bytes) -> None:
            message = ForwardMsg.FromString(frame if isinstance(frame, bytes) else b"")
            self._session = message.new_session.initialize.session_id or self._session
            is_over = message.WhichOneof("type") == "script_finished"
            if is_over and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                self._runs += 1

        socket.on("framereceived", read)

    def _spent(self) -> float:
        log = self.server.log.with_name(LOG)
        lines = log.read_text().splitlines() if log.exists() else []
        runs = (line.partition(" ") for line in lines)
        return sum(float(taken) for session, _, taken in runs if taken and session == self._session)


@asynccontextmanager
async def chromium() -> AsyncIterator[Browser]:
    """A headless browser, for the length of an `async with` block."""
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=find_chromium())


@contextmanager
def timed_server(*, peer: bool = False, **environment: str) -> Iterator[Server]:
    """The app, or the peer, with an empty cache."""
    with tempfile.TemporaryDirectory() as name:
        script = Path(name, "peer.py") if peer else ROOT / "app.py"
        if peer:
            script.write_text(PEER)
        command = [sys.executable, "-m", "benchmarks.timed", str(script)]
        quiet = {"STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false", "SHOWWORK_CACHE": f"{name}/cache"}
        with serving(Path(name), command, quiet | environment) as server:
            yield server
