"""Show Your Work. Start it with `streamlit run app.py`."""

import streamlit as st

from pages.ui import navigation

st.set_page_config(page_icon=navigation.ICON, layout="wide")
navigation.current_page().run()
