"""Sets of problems by name: MathQA's and AQuA's splits, the examples, and a person's own."""

from .problems import Problem, Split, load_split

_TITLES = {
    Split.EXAMPLES: "Examples",
    Split.TRAIN: "MathQA train",
    Split.DEV: "MathQA dev",
    Split.TEST: "MathQA test",
    Split.CHALLENGE: "MathQA challenge",
    Split.AQUA_DEV: "AQuA dev",
    Split.AQUA_TEST: "AQuA test",
}


def problems(name: str) -> tuple[Problem, ...]:
    """A set's problems, each with an id such as `dev-17`. Nothing is downloaded."""
    return load_split(Split(name))


def title(name: str) -> str:
    return _TITLES[Split(name)] if name in _TITLES else name


def download(name: str) -> str | None:
    """The key in `DATA_SETS` of what must be downloaded first, if anything."""
    if name not in _TITLES or name == Split.EXAMPLES:
        return None
    return "aqua" if Split(name).is_aqua else "mathqa"
