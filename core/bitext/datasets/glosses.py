"""English for the Spanish and Nahuatl that the pages open with. All of it is model-written.

A sentence of the corpus is known here by its checksum, so that the corpus's text is not copied.
No model reads these glosses.
"""

import re
from zlib import crc32

NOTE = "The English is model-written."

WORDS = {
    # Spanish
    "agua": "water",
    "alegra": "gladdens",
    "cantos": "songs",
    "casa": "house",
    "cáscara": "peel",
    "chupa": "sucks",
    "come": "eats",
    "corazón": "heart",
    "dios": "god",
    "flores": "flowers",
    "mucho": "a lot",
    "quiere": "wants",
    "quita": "takes off",
    "tierra": "earth",
    # Nahuatl
    "atl": "water",
    "atzintli": "water, said with respect",
    "cal": "house",
    "calli": "house",
    "cenca": "very",
    "chan": "home",
    "ical": "his or her house",
    "ichan": "his or her home",
    "in": "the, that",
    "noyollo": "my heart",
    "paqui": "is glad",
    "teo": "god",
    "tlal": "earth",
    "tlalli": "earth",
    "tlalticpac": "on the earth",
    "totecuiyo": "our lord",
    "ye": "already",
    "yn": "the, that",
    "yol": "heart, life",
    "yollo": "heart",
    "zan": "only",
}

_OWN_SENTENCES = {
    "Mi casa es muy grande.": "My house is very big.",
    "Mi corazón se alegra mucho.": "My heart is very glad.",
    "Tu corazón está triste.": "Your heart is sad.",
    "El agua está muy fría.": "The water is very cold.",
    "Mi corazón quiere flores y cantos.": "My heart wants flowers and songs.",
}

_CORPUS_SENTENCES = {
    # The candidates of the first query of the validation benchmark
    1650737878: "It is eaten: you take off the peel and suck it.",
    3271027161: "It flowers as it grows, depending on when it is sown.",
    2302768485: "It is not true that you will gather any, not even a little.",
    102590882: "Later that year Huehueteuctli, another son of Atonaltzin, became lord.",
    295114847: "And take the dog with you!",
    1384955278: "So he named that place, after a snake that lived there and after its spring.",
    3170464507: "[The water] reached the hill.",
    1856053545: "I, the one from Chalman: the sandal of a penitent… (a hymn)",
    2902926339: "Coffee plant",
    2477985010: "Dialogue",
    # What Search finds for its example
    2493941: "Let my heart try, let it want the flowers of the shield and of the Giver of Life.",
    381010220: "Scatter flowers, make the song glad.",
    1067135710: "My heart rejoices.",
    619423324: "My heart wants only this: death in war.",
    4074420810: "At last my heart understands: I hear a song, I see a flower. May they not fade!",
    3830845146: "I will take the beautiful flowers and the beautiful songs with me.",
    3380737090: "If my heart tasted it, my life would be drunk.",
    3423949682: "The flowers and the songs",
    2499967404: "I do not want to die. I want to enjoy the people's new songs of flowers.",
    1626464112: "They want, they all want maize to sow.",
}


def of_sentence(spanish: str) -> str | None:
    """The English for a Spanish sentence of the opening examples, or None for any other."""
    return _OWN_SENTENCES.get(spanish) or _CORPUS_SENTENCES.get(crc32(spanish.encode()))


def of_words(text: str) -> dict[str, str]:
    """The English for each word of `text` that has a gloss, in the order of the text."""
    return {word: WORDS[word] for word in re.findall(r"\w+", text.lower()) if word in WORDS}
