"""Tools to build a corpus: `checking.py` cleans one, `mining.py` finds pairs for one, and
`dictionary.py` lists its words.
"""
