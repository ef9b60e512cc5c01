"""What a person may do: one set of limits for the machine's owner, and one for a visitor.

The limits of a `Workspace` are checked where work enters the product: in a page, a job, or the code
that reads or stores something. Algorithms never read them.
"""

import sys
from dataclasses import dataclass

from ..errors import InputError

UNLIMITED = sys.maxsize


@dataclass(frozen=True)
class Limits:
    """The most of each thing that is allowed. The defaults are those of the machine's owner."""

    # Files
    stored_bytes: int = UNLIMITED
    all_visitors_bytes: int = UNLIMITED
    upload_megabytes: int = 100
    model_file_bytes: int = 1_000_000_000  # packed, and unpacked
    # Jobs
    active_jobs: int = 3
    kept_jobs: int = UNLIMITED
    job_seconds: int = UNLIMITED
    # Models
    heavy_models: bool = True  # fine-tuning, `minilm`, and any model larger than the default one
    # Word problems, in one job
    stories: int = UNLIMITED
    transformer_stories: int = UNLIMITED
    folds: int = 20
    # MathQA
    problems: int = UNLIMITED  # in one job
    annotations: int = 10_000
    # Parallel text
    pairs: int = UNLIMITED
    characters: int = UNLIMITED
    word_pairs: int = UNLIMITED  # a word of one side with a word of the other, in the same pair
    benchmark_queries: int = UNLIMITED
    typed_words: int = UNLIMITED
    table_bytes: int = UNLIMITED  # of one stored translation table, unpacked
    training_memory_share: float = 1 / 3  # of the machine's memory, for EM to keep its links in


OWNER = Limits()
VISITOR = Limits(
    stored_bytes=50_000_000,
    all_visitors_bytes=2_000_000_000,
    upload_megabytes=5,
    model_file_bytes=40_000_000,
    active_jobs=2,
    kept_jobs=30,
    job_seconds=300,
    heavy_models=False,
    stories=2_000,
    transformer_stories=300,
    folds=5,
    problems=500,  # so that a job takes no more than a minute
    annotations=500,
    pairs=5_000,  # this and the next two keep training within about 100 MB
    characters=700_000,
    word_pairs=3_000_000,
    benchmark_queries=1_000,
    typed_words=2_500,
    table_bytes=8_000_000,
    training_memory_share=0,
)


def require_within(count: int, limit: int, what: str) -> None:
    """Raise `InputError` if `count` is over a visitor's `limit`. `what` names what is counted."""
    if count > limit:
        raise InputError(
            f"A shared app takes up to {limit:,} {what}, and this has {count:,}. "
            "Bring less, or run the app on your own machine."
        )
