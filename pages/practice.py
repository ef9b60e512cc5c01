"""Practice: enter a contest in the olympiad's file format, and see how you did."""

import streamlit as st

from core.inspection import catalogue
from pages.ui import controls, datasets, navigation, practice
from pages.ui.practice import PracticeView

navigation.open_page(
    "Practice",
    "Try an olympiad task as a contestant does. Download the files, make your predictions, and "
    "hand them in. You get your score at once, and you can try as often as you like.",
)
view = PracticeView.read()

ENTER, HOMEWORK = "Enter the contest", "Set it as homework"

contest = practice.contest_choice(view)
st.markdown(f"**The task.** {contest.task.goal} {contest.about}", width=practice.WIDTH)

download = catalogue.download(contest.task.subject, contest.dataset)
purpose = "This contest needs it. The other two need no download."
if download and not datasets.offer_download(download, purpose):
    practice.standings_table(contest, None)
    st.stop()

tab, container = controls.tabs(view, "tab", [ENTER, HOMEWORK])
with container:
    submission = None
    if tab == HOMEWORK:
        st.header("1. Give the class this link", anchor=False)
        practice.homework_link(contest)

        st.header("2. Mark their files", anchor=False)
        practice.class_marks(contest)
    else:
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
