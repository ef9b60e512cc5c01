"""The widgets of the Retrieval, Lexicon and Search pages."""

from .drawing import case_link

__all__ = ["case_link"]
