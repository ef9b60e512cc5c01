"""Server time for a redraw of each step of the lessons, beside a page of one switch."""

import argparse
import os
import time

import numpy as np
from streamlit.testing.v1 import AppTest

from core.lessons import outline
from core.storage.store import ROOT
from pages.ui.lessons.views import answer_parameter

from .timing import print_table

TARGET = 300  # milliseconds


def plain_page() -> None:
    """The peer: a title and one switch."""
    import streamlit as st

    st.title("Lessons")
    st.toggle("A switch")


def redraws(app: AppTest, repeats: int) -> tuple[float, float, float]:
    """Milliseconds: the first draw, the slowest later one, and their median processor time."""
    wall, processor = [], []
    for _ in range(1 + repeats):
        started = time.perf_counter(), time.process_time()
        app.run()
        wall.append(1000 * (time.perf_counter() - started[0]))
        processor.append(1000 * (time.process_time() - started[1]))
        if app.exception or app.error:
            raise SystemExit(f"The page was not drawn for {app.query_params}.")
    return wall[0], max(wall[1:]), float(np.median(processor[1:]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=10)
    repeats = parser.parse_args().repeats
    os.environ["SHOWWORK_PUBLIC"] = "0"  # a session without a browser would be a visitor
    peer = redraws(AppTest.from_function(plain_page, default_timeout=300), repeats)
    rows: list[tuple[object, ...]] = [("Peer: one switch", *peer, "")]
    app = AppTest.from_file(ROOT / "app.py", default_timeout=300).switch_page("pages/lessons.py")
    for lesson in outline.LESSONS:
        # Every redraw marks all the answers so far, so a finished lesson is the slowest.
        answers = {answer_parameter(lesson, key) for key in outline.lesson(lesson).steps}
        for step in outline.lesson(lesson).steps:
            others = answers - {answer_parameter(lesson, step)}
            app.query_params = {"lesson": lesson, "step": step, **dict.fromkeys(others, "1")}
            times = redraws(app, repeats)
            rows.append((f"{lesson}: {step}", *times, "yes" if times[1] < TARGET else "no"))
    print_table(["Step", "First ms", "Slowest warm ms", "CPU ms", f"Under {TARGET} ms"], rows)


if __name__ == "__main__":
    main()
