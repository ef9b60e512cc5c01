"""Signs that a text is not the kind of story that the models were taught."""

import re

from .masking import Story

_ENGLISH = re.compile(
    r"\b(?:the|how|many|much|what|whats|and|of|is|are|was|were|has|have|had|to|in|each|for|if|does"
    r"|did|she|he|they|it|with|left|more|than|there|find|plus|minus|times|divided|by|total)\b"
)
_FOREIGN = re.compile(  # common words of Spanish, Portuguese, French, Italian, German, Indonesian
    r"\b(?:el|la|las|los|y|de|en|que|una?|tienen?|cu[aá]nt[oa]s?|más|com|tem|quant[oaie]s?|les?|et"
    r"|des|elle|il|combien|di|che|und|der|das|sie|wie|viele|ist|yang|berapa|ada|dari|memiliki)\b"
)
_TOPICS = {
    "rounding": r"\bround(?:ed)?\b.*\b(?:nearest|decimal|significant)\b",
    "powers and roots": r"\b(?:square|cube) root|\bto the power|√|\d ?\^ ?\d|\d (?:squared|cubed)",
    "factors and primes": r"\bprime (?:number|factor)|\bcommon (?:factor|divisor|multiple)"
    r"|\b(?:gcd|gcf|hcf|lcm|factors of|factorial)\b",
    "probability": r"\bprobability\b|\b(?:chance|odds) (?:of|that)\b",
    "algebra": r"\bsolve for\b|\b\d*[xy] ?[-+*/] ?\d+ ?=|\b\d[xy] ?=|\b(?:derivative|integral)\b",
    "ratios": r"\bratio\b",
    "circles and angles": r"\b(?:radius|diameter|circumference|hypotenuse|angles?)\b",
    "sequences": r"\b(?:sequence|consecutive (?:\w+ )?(?:numbers|integers))\b|\bcomes next\b",
    "clock times and dates": r"\bwhat (?:time|day|date)\b|\d:\d\d.*\d:\d\d",
    "a name or a yes or no": r"(?:^|[.?!] )(?:who|which (?!price|amount|total)"
    r"|why|is|does|can (?!you)|will)\b"
    r"(?![^.?!]*\b(?:how|what|number))[^.?!]*\?\s*$",
}


def outside_scope(story: Story) -> str | None:
    """A plain statement of why the answer should not be trusted at all, if there is a reason."""
    text = " ".join(story.text.lower().split())
    words = re.findall(r"[^\W\d_]{2,}", text)
    foreign_script = sum(not word.isascii() for word in words) > len(words) / 2
    english, foreign = len(_ENGLISH.findall(text)), len(_FOREIGN.findall(text))
    if foreign_script or foreign > max(1, english) or english < len(words) // 12:
        return "This does not read as English, so it is outside what the model solves."
    for topic, pattern in _TOPICS.items():
        if re.search(pattern, text):
            return (
                f"This seems to ask about {topic}, which is outside what the model solves: it "
                "adds, subtracts, multiplies and divides the numbers of a story."
            )
    return None


def doubts(story: Story) -> list[str]:
    """Lesser reasons to check the answer."""
    asks = r"\?|\b(?:how|what|whats|find|calculate|work out|compute|determine|tell|give the)\b"
    asks += r"|\d ?[-+*/×÷x] ?\d"
    found = []
    if not re.search(asks, story.text, re.IGNORECASE):
        found.append("The story does not seem to ask a question, so the model has guessed one.")
    if len(re.findall(r"\w[^?]*\?", story.text)) > 1:
        found.append("The story asks several questions, and the model answers only one.")
    if re.search(r"\d:\d\d\b", story.text):
        found.append("A clock time was not read as a number.")
    return found
