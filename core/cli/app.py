"""`app`: start the web app."""

import os
import subprocess
import sys

import click

from ..storage.store import ROOT


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("flags", nargs=-1, type=click.UNPROCESSED)
def app(flags: tuple[str, ...]) -> None:
    """Start the web app.

    FLAGS go to `streamlit run`, as in `app --server.port 8600`.
    """
    # Streamlit reads the .streamlit/ beside app.py, so the theme holds in any working directory.
    command = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"), *flags]
    if os.name == "nt":  # where exec would hand the terminal back while the server runs
        sys.exit(subprocess.call(command))
    os.execv(sys.executable, command)


COMMANDS = [app]
