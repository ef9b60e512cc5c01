"""A seeded generator of arithmetic stories, from the model-written scenes in `scenes/`."""

from .stories import generate

__all__ = ["generate"]
