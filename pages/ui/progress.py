"""A progress bar on the page, for anything in `core` that takes a `Progress`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core.progress import Progress

from .text import literal

_PAUSE = 0.1  # seconds between redraws; each is a message to the browser


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar that appears at the first report and is gone when the block ends.

    Streamlit replays what a cached function draws, and fails if that was into a bar made outside
    it. So open this block inside the cached function, or keep the work out of `st.cache_*`.
    """
    slot = st.empty()
    drawn_task, drawn_at = "", 0.0

    def report(task: str, done: int, total: int) -> None:
        nonlocal drawn_task, drawn_at
        now = time.monotonic()
        if task == drawn_task and done < total and now - drawn_at < _PAUSE:
            return
        drawn_task, drawn_at = task, now
        share = min(max(done / total, 0.0), 1.0) if total > 0 else 0.0
        slot.progress(share, text=f"{literal(task)} · {share:.0%}")

    try:
        yield report
    finally:
        slot.empty()
