"""Long work that runs apart from the page, and outlives it."""

from .records import Job, JobState
from .running import ahead_of, cancel, listing, remove, resume, submit
from .work import JobContext, JobResult, task

__all__ = [
    "Job",
    "JobContext",
    "JobResult",
    "JobState",
    "ahead_of",
    "cancel",
    "listing",
    "remove",
    "resume",
    "submit",
    "task",
]
