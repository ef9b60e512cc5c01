"""Long work that runs apart from the page, and outlives it."""

from .records import Job, State
from .running import ahead_of, cancel, listing, remove, resume, submit
from .work import Outcome, Work, task

__all__ = [
    "Job", "Outcome", "State", "Work",
    "ahead_of", "cancel", "listing", "remove", "resume", "submit", "task",
]  # fmt: skip
