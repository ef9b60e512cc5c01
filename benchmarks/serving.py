"""A real server on a loopback port, for the browser tests and the benchmarks alike."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
APP = (sys.executable, "-m", "core", "app")
PATIENCE = 180  # seconds; it bounds a hang, and measures nothing
DRAWN = """() =>
    document.querySelector('[data-testid=stApp][data-test-script-state=notRunning]')
    && document.querySelector('[data-testid=stMain] [data-testid=stElementContainer]')
    && !document.querySelector('[data-testid=stSkeleton], [data-stale=true]')
"""


@dataclass(frozen=True)
class Server:
    """A running server: where it listens, its process, and the file of its output."""

    address: str
    pid: int
    log: Path

    def megabytes(self, *, peak: bool = False) -> float:
        """Resident memory, in millions of bytes. Linux only."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.findall(rf"{'VmHWM' if peak else 'VmRSS'}:\s+(\d+)", status)[0]) * 1024 / 1e6

    def has_torch(self) -> bool:
        """Whether it has loaded torch. Linux only."""
        return "libtorch" in Path(f"/proc/{self.pid}/maps").read_text()


def find_chromium() -> str | None:
    """The path of Chromium or Chrome, if one is installed."""
    names = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def serving(
    folder: Path, command: Sequence[str] = APP, environment: Mapping[str, str] | None = None
) -> Iterator[Server]:
    """Run `command` from `folder`, with Streamlit's flags for a free port, until it listens."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    flags = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    log = folder / "server.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            [*command, *flags],
            cwd=folder,
            env={**os.environ, "PYTHONPATH": str(ROOT), **(environment or {})},
            stdout=output,
            stderr=subprocess.STDOUT,
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while not _listening(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start:\n{log.read_text()}")
            time.sleep(0.02)
        yield Server(f"http://127.0.0.1:{port}", process.pid, log)
    finally:
        process.kill()
        process.wait()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
