"""Practice: enter a contest in the olympiad's file format, and see how you did."""

import streamlit as st

from core.inspection import catalogue
from core.practice.contests import CONTESTS
from pages.ui import controls, datasets, navigation, practice
from pages.ui.practice import PracticeView

navigation.open_page(
    "Practice",
    "Try an olympiad task as a contestant does. Download the files, make your predictions, and "
    "hand them in. You get your score at once, and you can try as often as you like.",
)
view = PracticeView.read()

titles = {name: contest.title for name, contest in CONTESTS.items()}
contest = CONTESTS[controls.segments(view, "contest", "Contest", titles)]
st.markdown(f"**The task.** {contest.task.goal} {contest.about}", width=820)

download = catalogue.download(contest.task.subject, contest.dataset)
purpose = "This contest needs it. The other two need no download."
if download and not datasets.offer_download(download, purpose):
    st.header("The scores to beat", anchor=False)
    practice.standings_table(contest, None)
    st.stop()

st.header("1. Get the files", anchor=False)
practice.downloads(contest)

st.header("2. Make your predictions", anchor=False)
practice.ways_to_start(contest)

st.header("3. Hand them in", anchor=False)
submission = practice.hand_in(view, contest)
if submission:
    practice.result(submission)
practice.standings_table(contest, submission)
datasets.credit_set(contest.task.subject, contest.dataset)
