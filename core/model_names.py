"""What the shipped models are called on pages and charts.

Addresses, commands and stored files use a model's key, such as `classic`, which never changes.
"""

TITLES = {
    "stories": {
        "base": "flan-t5-base",
        "base-standard": "flan-t5-base (without SVAMP)",
        "base.float32": "flan-t5-base (32-bit)",
        "small": "flan-t5-small",
        "tfidf": "TF-IDF",
    },
    "programs": {
        "combined": "Combined ranker",
        "seq2prog": "Seq2prog",
        "seq2prog-cat": "Seq2prog with categories",
        "neighbours": "Nearest neighbours",
    },
    "bitext": {
        "classic": "IBM Model 1 (words)",
        "subword": "IBM Model 1 (subwords)",
        "hmm": "HMM aligner",
        "minilm": "MiniLM",
        "minilm-tuned": "MiniLM (fine-tuned)",
    },
}


def title(subject: str, key: str) -> str:
    """The readable name of a model or its run. A person's own model keeps the name they gave it."""
    return TITLES.get(subject, {}).get(key, key)


def with_key(subject: str, key: str) -> str:
    """The readable name and then the key, in plain text: "IBM Model 1 (words) · classic"."""
    readable = title(subject, key)
    return key if readable == key else f"{readable} · {key}"
