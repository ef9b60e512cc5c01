"""Show Your Work. Start it with `streamlit run app.py`."""

import streamlit as st

from pages.ui import guessing, navigation, visitor

st.set_page_config(page_icon=navigation.ICON, layout="wide")
page = navigation.current_page()
guessing.switch()
visitor.greet()
page.run()
