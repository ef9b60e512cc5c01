"""The three tools of the Corpus page."""
