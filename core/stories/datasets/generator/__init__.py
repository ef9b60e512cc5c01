"""Seeded generators of stories, from model-written scenes.

`generate` tells stories of everyday arithmetic. `generate_syllabus` covers the whole syllabus.
"""

from .stories import generate
from .syllabus.stories import generate_syllabus

__all__ = ["generate", "generate_syllabus"]
