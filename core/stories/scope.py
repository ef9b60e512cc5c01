"""Signs that a text is not the kind of story that the models were taught."""

import re

from ..data.headerless import MARKS, NUMBERING
from .masking import Story

_ENGLISH = re.compile(
    r"\b(?:the|how|many|much|what|whats|and|of|is|are|was|were|has|have|had|to|in|each|for|if|does"
    r"|did|she|he|they|it|with|left|more|than|there|find|plus|minus|times|divided|by|total"
    r"|at|that|its|when|from|his|her|give|solve)\b"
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
_OPENS = r"(?:^|[.?!:] )"  # a sentence
_NAMED_BY_A_NUMBER = (  # "Which floor is it on?"
    "price|amount|total|number|integer|value|input|floor|level|page|square|year|temperature|time"
)
_BEYOND_THE_SYLLABUS = {
    "a median or a mode": rf"(?:{_OPENS}|\b(?:find|is|was|what's|out|calculate|give) "
    r"(?:\w+ ){1,2})(?:median|mode|modal|quartile|standard deviation)\b"
    r"|\b(?:which|what) (?:number|value|score) is in the middle\b",
    "an estimate": r"\bestimate:? (?:[$£€√(]?\d|the (?:sum|difference|product|quotient|answer)\b)"
    r"|\b(?:best|good|reasonable|give an|make an|find an) estimate\b"
    r"|\bby rounding\b|\buse (?:estimation|rounding)\b",
    "rounding a number": rf"{_OPENS}round (?:off )?\$?-?\d[\d.,]* |\bsignificant fig"
    r"|^what is \$?[\d.,]+ (?:rounded|to the nearest|correct to)",
    "primes or a list of factors": r"^(?!.*\b(?:gcf|hcf|lcm|greatest|least common|probability)\b)"
    r".*\b(?:prime (?:numbers?|factor)|factorial\b"
    r"|(?:list|all|are|many) (?:the )?(?:\w+ )?(?:factors|multiples)\b)",
    "digits and place value": r"\bplace value\b|\b(?:the|its|whose|which|what) (?:\w+ )?digits?\b"
    r"|-digit (?:\w+ )?numbers?\b|\bin (?:words(?! per| a )|expanded form|roman numerals)\b",
    "algebra with letters": r"\bsolve for [a-z]\b|\b\d*[xy] ?[-+*/] ?\d+ ?=|\b\d[xy] ?="
    r"|\b(?:derivative|integral|inequality)\b"
    r"|\bwrite an? (?:algebraic )?(?:expression|equation)\b(?!.*\b(?:solve|simplify|find|how))",
    "standard form": r"\b(?:in|to|into) (?:standard form|scientific notation)\b",
    "whether a statement is true": r"\btrue or false\b",
    "sequences": r"\b(?:next|nth|\d+th) (?:term|number)s?(?: in\b| of\b|[:?])|\bcomes next\b",
    "a day or a date": r"\b(?:what|which) (?:day|date|month)\b|\bwhat (?:is|was) the date\b",
    "an order": r"(?<!\ban )(?<!\bthe )\b(?:order|arrange|sort|put)\b[^.?]*"
    r"\b(?:(?:least|smallest|greatest|largest) (?:first|to \w+(?:est|ast))|(?:asc|desc)ending)\b",
    "a picture or a table": r"\b(?:figure|diagram|graph|chart|picture) (?:below|above|shown)\b"
    r"|\bshown in the (?:figure|diagram|graph)\b",
    "a name or a yes or no": rf"^(?!.*\b(?:consecutive|who am i)\b).*?{_OPENS}"
    rf"(?:who|which (?!{_NAMED_BY_A_NUMBER})|why|is|does|can (?!you|someone|anyone)|will)\b"
    r"(?![^.?!]*\b(?:how|what|number))[^.?!]*\?\s*$",
}
_FIND = "(?:find|calculate|work out)"
_MEASURE = r"(?:length|width|area|perimeter|circumference|volume|mean|range|quotient|remainder)"
_SEVERAL_QUESTIONS = (
    r"\bhow (?:many|much)\b[^.?]*,? and (?:how (?:many|much)|what)\b[^.]*\?"
    rf"|(?:{_OPENS}\(?a\)|ⓐ).*(?:\bb\)|ⓑ)|\(?\ba\) (?:the|how|what|find|in|as)\b.*\bb\)"
    r"|\b(?:find|what are) (?:the|its|both) (?:two |three )?(?:numbers|integers|dimensions)[.?]"
    rf"|\b(?:{_FIND}|give|what (?:are|is)) (?:the|its) {_MEASURE} and "
    rf"(?:the |its )?{_MEASURE}\b"
    rf"|{_OPENS}{_FIND} [^.?]*\. (?:then |also |now )?{_FIND} "
    r"|\bratio\b.*\bhow (?:many|much)\b(?: \w+)? (?:does|will|did) each(?: \w+)? (?:get|receive)\?"
    r"|^(?:share|divide|split) [^?]* in the ratio (?:of )?\d+(?: ?: ?\d+)+\.?$"
)
_ASKS_FOR_A_NUMBER = re.compile(  # and not "Did you know?" or "How can you check?"
    r"\b(?:how(?! (?:do|did|can|could|would) you| come| about)|what|when|which|find)\b[^.?]*\?"
    r"|\d[^.?]*\?"
)
_ANOTHER_FORM = re.compile(  # of one number, in the prompt: "write fraction n0 as a decimal"
    r"(?:write|rewrite|express|convert|change|turn|what is|simplify|reduce):? "
    r"(?:the |fraction |decimal |mixed number |improper )*n0"
    r"(?: (?:as|to|into|in) (?:an? |its )?"
    r"(?:decimal|(?:improper )?fraction|mixed number|simplest form|lowest terms))*[.?]?"
)
_GROWS_ON_ITSELF = re.compile(
    r"\bcompound interest\b|(?<!not )\bcompounded\b"
    r"|\b(?:grow|increas|decreas|ris|fall|los|depreciat|appreciat)\w* (?:in value )?(?:by )?"
    r"n\d+ percent (?:of its \w+ )?(?:each|every|per|a) (?:year|month|week|day|hour)\b"
    r".*\b(?:after|in) n\d+ (?:year|month|week|day|hour)s"
)
_GAP_IN_A_SUM = re.compile(r"[_□] ?[-+−×x*÷/] ?\d[^=]*=|\d ?[-+−×x*÷/] ?[_□]+ ?=")
_CLOSING_MARKS = re.compile(rf"{MARKS}\s*$", re.IGNORECASE)
_ESTIMATE = r"(?:^|[.?!:,]\s+)estimate\b(?! the (?:probability|chance))"
_TIME_WITH_A_DOT = re.compile(r"\b(?:at|from|until) ((?:[01]?\d|2[0-3])\.[0-5]\d)\b(?! ?[ap]\.?m)")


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
    if story.for_syllabus and _ANOTHER_FORM.fullmatch(story.prompt.lower()):
        return (
            "Writing a number in another form is outside what the model solves: it never sees the "
            "digits, and there is nothing to calculate."
        )
    if story.for_syllabus and _asks_several_questions(text):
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
        asks += r"|increase|decrease|reduce|translate|solve|state|estimate|approximate)\b|__"
        asks += r"|(?:^|[.:] )(?:give|take|complete|identify|count|predict|average|rename)\b"
    found = []
    if not re.search(asks, story.text, re.IGNORECASE):
        found.append("The story does not seem to ask a question, so the model has guessed one.")
    if len(re.findall(r"\w[^?]*\?", story.text)) > 1 and not story.for_syllabus:
        found.append("The story asks several questions, and the model answers only one.")
    if re.search(r"\d:\d\d\b", story.text) and not story.for_syllabus:
        found.append("A clock time was not read as a number.")
    if story.for_syllabus and re.search(_ESTIMATE, story.text, re.IGNORECASE):
        found.append(
            "The story asks for an estimate. The solver rounds no number before it starts."
        )
    if story.for_syllabus and _GROWS_ON_ITSELF.search(story.prompt.lower()):
        found.append(
            "Each percent in this story is taken of the new amount, as in compound interest. The "
            "model often takes it of the first amount, so check the working."
        )
    if _GAP_IN_A_SUM.search(story.text):
        found.append(
            "The gap is before the equals sign. The model often misreads that, so put its answer "
            "into the gap and check the sum."
        )
    found += _numbers_of_the_worksheet(story)
    time = _TIME_WITH_A_DOT.search(story.text)
    if time and re.search(r"\bwhat time\b|\bwhen (?:do|did|will)", story.text, re.IGNORECASE):
        found.append(
            f"“{time[1]}” was read as a decimal. If it is a time of day, write it as "
            f"{time[1].replace('.', ':')}."
        )
    for index, quantity in enumerate(story.quantities):
        typed = story.as_typed(index)
        if quantity.note and re.fullmatch(r"\d\d? (?!000)\d{3}", typed):
            found.append(
                f"“{typed}” was read as one number. If it is two, put a word between them."
            )
    return found


def _numbers_of_the_worksheet(story: Story) -> list[str]:
    """A doubt for the 4 and the 2 of "4. Ann has … [2 marks]", if they were read as numbers."""
    indent = len(story.text) - len(story.text.lstrip())
    labels = {
        "the question's own number": NUMBERING.match(story.text, indent),
        "the question's marks": _CLOSING_MARKS.search(story.text),
    }
    return [
        f"“{label[0].strip()}” looks like {what}, but it was read as part of the story. Delete it."
        for what, label in labels.items()
        if label and any(label.start() <= each.start < label.end() for each in story.quantities)
    ]


def _asks_several_questions(text: str) -> bool:
    """Whether more than one number is asked for. What a person in the story asks does not count."""
    unquoted = re.sub(r'["“][^"”]*["”]', "", text)
    questions = _ASKS_FOR_A_NUMBER.findall(unquoted)
    return len(questions) > 1 or bool(re.search(_SEVERAL_QUESTIONS, text))


def _reads_as_english(text: str) -> bool:
    words = re.findall(r"[^\W\d_]{2,}", text)
    if sum(not word.isascii() for word in words) > len(words) / 2:
        return False
    english, foreign = len(_ENGLISH.findall(text)), len(_FOREIGN.findall(text))
    return foreign <= max(1, english) and english >= len(words) // 12
