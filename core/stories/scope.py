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
_BEYOND_ARITHMETIC = {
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
_BEYOND_THE_SYLLABUS = {
    "a median or a mode": r"\b(?:find|is|was|what's|out|calculate|give) (?:\w+ ){1,2}"
    r"(?:median|mode|modal|quartile|standard deviation)\b",
    "an estimate": r"(?:^|[.?!:,] )estimate\b(?! the (?:probability|chance))"
    r"|\b(?:best|good|reasonable) estimate\b|\bby rounding\b",
    "rounding a number": r"(?:^|[.?!:] )round (?:off )?\$?-?\d[\d.,]* |\bsignificant fig"
    r"|^what is \$?[\d.,]+ (?:rounded|to the nearest|correct to)",
    "primes or a list of factors": r"\bprime (?:numbers?|factor)|\bfactorial\b"
    r"|\b(?:list|all|are|many) (?:the )?(?:\w+ )?(?:factors|multiples)\b",
    "digits and place value": r"\bplace value\b|\bdigits?\b"
    r"|\bin (?:words|expanded form|roman numerals)\b",
    "algebra with letters": r"\bsolve for\b|\b\d*[xy] ?[-+*/] ?\d+ ?=|\b\d[xy] ?="
    r"|\b(?:derivative|integral|inequality)\b"
    r"|\bwrite an? (?:algebraic )?(?:expression|equation)\b(?!.*\b(?:solve|simplify|find|how))",
    "sequences": r"\b(?:next|nth|\d+th) (?:term|number)s? (?:in|of)\b|\bcomes next\b",
    "a day or a date": r"\b(?:what|which) (?:day|date|month)\b|\bwhat (?:is|was) the date\b",
    "an order": r"\b(?:order|arrange|sort|put)\b.*"
    r"\b(?:(?:least|smallest|greatest|largest) (?:to|first)|(?:asc|desc)ending)\b",
    "a picture or a table": r"\b(?:figure|diagram|graph|chart|picture) (?:below|above|shown)\b"
    r"|\bshown in the (?:figure|diagram|graph)\b",
    "a name or a yes or no": _BEYOND_ARITHMETIC["a name or a yes or no"].replace(
        "price|", "price|number|"
    ),
}
_SEVERAL_QUESTIONS = (
    r"\w[^?]*\?.*\b(?:how|what|who|which|when|find)\b[^.]*\?"
    r"|\bhow (?:many|much)\b[^.?]*,? and (?:how (?:many|much)|what)\b[^.]*\?"
    r"|(?:\(a\)|\ba\)|ⓐ).*(?:\(b\)|\bb\)|ⓑ)"
    r"|\b(?:find|what are) (?:the|its|both) (?:two |three )?(?:numbers|integers|dimensions)[.?]"
    r"|\b(?:find|what (?:are|is)) (?:the|its) (?:length|width|area|perimeter|mean) and "
    r"(?:the |its )?(?:length|width|area|perimeter|range)\b"
)


def outside_scope(story: Story) -> str | None:
    """A plain statement of why the answer should not be trusted at all, if there is a reason."""
    text = " ".join(story.text.lower().split())
    if not _reads_as_english(text):
        return "This does not read as English, so it is outside what the model solves."
    if story.for_syllabus:
        topics, ability = _BEYOND_THE_SYLLABUS, "writes one equation, whose value is one number"
    else:
        topics = _BEYOND_ARITHMETIC
        ability = "adds, subtracts, multiplies and divides the numbers of a story"
    for topic, pattern in topics.items():
        if re.search(pattern, text):
            return (
                f"This seems to ask about {topic}, which is outside what the model solves: it "
                f"{ability}."
            )
    if story.for_syllabus and re.search(_SEVERAL_QUESTIONS, text):
        return (
            "The story asks several questions at once, which is outside what the model solves. "
            "Ask for one number at a time."
        )
    return None


def doubts(story: Story) -> list[str]:
    """Lesser reasons to check the answer."""
    asks = r"\?|\b(?:how|what|whats|find|calculate|work out|compute|determine|tell|give the)\b"
    asks += r"|\d ?[-+*/×÷x] ?\d"
    if story.for_syllabus:
        asks += r"|\b(?:convert|change|write|express|simplify|evaluate|add|subtract|multiply|divide"
        asks += r"|increase|decrease|reduce|translate|solve|state)\b"
    found = []
    if not re.search(asks, story.text, re.IGNORECASE):
        found.append("The story does not seem to ask a question, so the model has guessed one.")
    if len(re.findall(r"\w[^?]*\?", story.text)) > 1:
        found.append("The story asks several questions, and the model answers only one.")
    if re.search(r"\d:\d\d\b", story.text) and not story.for_syllabus:
        found.append("A clock time was not read as a number.")
    for index, quantity in enumerate(story.quantities):
        typed = story.as_typed(index)
        if quantity.note and re.fullmatch(r"\d\d? (?!000)\d{3}", typed):
            found.append(
                f"“{typed}” was read as one number. If it is two, put a word between them."
            )
    return found


def _reads_as_english(text: str) -> bool:
    words = re.findall(r"[^\W\d_]{2,}", text)
    if sum(not word.isascii() for word in words) > len(words) / 2:
        return False
    english, foreign = len(_ENGLISH.findall(text)), len(_FOREIGN.findall(text))
    return foreign <= max(1, english) and english >= len(words) // 12
