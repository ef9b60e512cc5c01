"""Clock times, read as minutes after midnight and written back as a clock shows them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from . import words

HOUR = 60
HALF_DAY = 12 * HOUR
DAY = 24 * HOUR
_LONG_DAY = 11 * HOUR

_HOUR = rf"(?:1[0-2]|0?[1-9]|{'|'.join(words.SMALL[1:13])})"
_PERIOD = (
    r"(?:[ap]\.m\b\.?(?!\s+(?-i:[A-Z])|$)|[ap]\.?m\b"  # a last full stop may end the sentence too
    r"|in\s+the\s+(?:morning|afternoon|evening)|at\s+night)"
)
_MINUTES_IN_WORDS = {"half": 30, "quarter": 15, "a quarter": 15, "five": 5, "ten": 10, "twenty": 20}
_TIME = re.compile(
    rf"""(?<![\w$£€:.,/]) (?:
        (?P<offset>{"|".join(_MINUTES_IN_WORDS)}) [ -] (?P<direction>past|(?<=quarter[ -])to) [ -]
            (?P<near>{_HOUR})\b
      | (?P<hour>[01]?\d|2[0-4]) (?: : | \.(?=\d\d\s*[ap]\.?m\b) ) (?P<minute>[0-5]\d) (?![:,.]?\d)
      | (?P<full>{_HOUR}) (?: \s+o['’]?\s?clock | (?=\s*[ap]\.?m\b) )
      | (?<=from[ ]) (?P<opening>{_HOUR})  # the 9 of "from 9 to 5 pm"
            (?= \s+(?:to|until|till)\s+ \d\d? (?::[0-5]\d)? \s*[ap]\.?m\b )
      | (?:12\s+|twelve\s+)? (?P<named>noon|midday|midnight)\b
    ) (?: \s* (?P<period>{_PERIOD}|noon\b|midnight\b) )?""",
    re.IGNORECASE | re.VERBOSE,
)
_RATIO_WORDS = re.compile(
    r"\b(?:ratios?|scale|odds|proportion)\b|\b(?:mixed|diluted|drawn|built) (?:at |to )?1:\d"
    r"|\b1:\d+ (?:map|model|plan)\b",
    re.IGNORECASE,
)
_DONE_WITH_RATIOS = re.compile(
    r"\b(?:mix|dilut|blend|shar(?:e|ing)|split|divid|simplif|simplest form|lowest terms)",
    re.IGNORECASE,
)
_TIME_WORDS = re.compile(
    r"\b(?:at|from|until|till|by|before|after|since|is|was|it's) \d\d?:\d"
    r"|\b(?:time|when|minutes?|hours?|clock|how long)\b",
    re.IGNORECASE,
)
_AN_END = re.compile(
    r"\b(?:end|finish|clos|shut|arriv|until|till|bed|ready)[^.]{0,25}$", re.IGNORECASE
)
_ASKS_ABOUT_TIME = re.compile(
    r"\b(?:what time|when (?:do|did|will|is|was)|how long)", re.IGNORECASE
)


@dataclass(frozen=True)
class ClockTime:
    """A time of day, and its place in a text."""

    start: int
    end: int
    minutes: int  # after midnight
    is_certain: bool  # whether the text says which half of the day it is


def is_about_ratios(text: str) -> bool:
    """Whether `1:50` in this text is a ratio, and so no time of day."""
    if _RATIO_WORDS.search(text):
        return True
    hints_at_one = _DONE_WITH_RATIOS.search(text) and re.search(r"\d:\d\d", text)  # "mixed 3:17"
    return bool(hints_at_one) and not _TIME_WORDS.search(text)


def find_clock_times(text: str) -> list[ClockTime]:
    """The clock times of a text, in order."""
    matches = list(_TIME.finditer(text))
    if is_about_ratios(text):
        matches = [match for match in matches if match["period"] or not match["hour"]]
    if all(match["named"] for match in matches) and not _ASKS_ABOUT_TIME.search(text):
        return []  # "by noon she had sold 12" needs no clock
    times = [_read(match) for match in matches]
    return [_in_likelier_half(time, times, text) for time in times]


def read_clock_time(text: str, near: Sequence[Fraction]) -> Fraction | None:
    """The minutes after midnight of a text that is one time of day, or None for any other text.

    Without am or pm, it is in the half of the day that puts it closest to one of the times `near`.
    """
    match = _TIME.fullmatch(text.strip().removesuffix("."))
    if not match:
        return None
    time = _read(match)
    if time.is_certain:
        return Fraction(time.minutes)
    early = Fraction(time.minutes % HALF_DAY)
    return min(early, early + HALF_DAY, key=lambda half: min(abs(half - each) for each in near))


def clock_face(minutes: Fraction, story_text: str) -> str:
    """A time of day in the style of the story: `8:20 pm`, `20:20` or `8:20`."""
    hour, minute = divmod(round(minutes) % DAY, HOUR)
    matches = list(_TIME.finditer(story_text))
    if any(match["period"] or match["named"] for match in matches):
        return f"{hour % 12 or 12}:{minute:02} {'am' if hour < 12 else 'pm'}"
    if any(_read(match).is_certain for match in matches):
        return f"{hour:02}:{minute:02}"
    return f"{hour % 12 or 12}:{minute:02}"


def _read(match: re.Match[str]) -> ClockTime:
    if match["named"]:
        minutes = DAY if match["named"].lower() == "midnight" else HALF_DAY
        return ClockTime(*match.span(), minutes, is_certain=True)

    written = (match["near"] or match["hour"] or match["full"] or match["opening"]).lower()
    hour = int(written) if written.isdigit() else words.cardinal(written)
    period = (match["period"] or "").lower()
    if period and hour <= 12:
        is_early = re.match(r"a\.?m|midnight", period) or "morning" in period
        is_early = is_early or ("night" in period and (hour == 12 or hour < 5))
        hour = hour % 12 if is_early else hour % 12 + 12
    minute = int(match["minute"] or 0)
    if match["offset"]:
        minute = _MINUTES_IN_WORDS[match["offset"].lower()]
        if match["direction"].lower() == "to":
            minute = -minute
    is_certain = bool(period) or hour > 12 or written.startswith("0")
    return ClockTime(*match.span(), hour * HOUR + minute, is_certain)


def _in_likelier_half(time: ClockTime, times: list[ClockTime], text: str) -> ClockTime:
    """Without am or pm, 1:00 to 5:59 is the afternoon. 6:00 to 11:59 is the morning, unless the
    story's other times are nearer to the evening. A start never comes after its end."""
    if time.is_certain or time.minutes >= HALF_DAY:
        return time
    later = replace(time, minutes=time.minutes + HALF_DAY)
    if time.minutes < 6 * HOUR:
        return later
    for other in times:
        if other.is_certain or other.minutes < 6 * HOUR:
            known = other.minutes if other.is_certain else other.minutes + HALF_DAY
            is_a_start = time.start < other.start and not _AN_END.search(text, 0, time.start)
            is_within_a_working_day = 0 < known - time.minutes <= _LONG_DAY
            if is_a_start and is_within_a_working_day and known < later.minutes:  # "9:00 to 5:00"
                return time
            return later if abs(later.minutes - known) < abs(time.minutes - known) else time
    return time
