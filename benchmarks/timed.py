"""`streamlit run`, with the server's seconds for each run of a page appended to `runs.log`."""

import sys
import time
from pathlib import Path

from streamlit.runtime.scriptrunner import RerunData, ScriptRunner
from streamlit.web import cli

LOG = "runs.log"


def main() -> None:
    """Put a stopwatch around Streamlit's runs of a page, and start the server."""
    run_script = ScriptRunner._run_script

    def timed(self: ScriptRunner, rerun_data: RerunData) -> None:
        start = time.perf_counter()
        try:
            run_script(self, rerun_data)
        finally:
            with Path(LOG).open("a") as log:
                print(self._session_id, time.perf_counter() - start, file=log)

    ScriptRunner._run_script = timed  # type: ignore[method-assign]
    cli.main(["run", *sys.argv[1:]], prog_name="streamlit")


if __name__ == "__main__":
    main()
