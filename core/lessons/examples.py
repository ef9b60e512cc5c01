"""The lessons' own stories, sentences and glosses. All of them are model-written."""

# Word problems

EGG_STORY = "A farm has {} eggs. It sells {} of them. How many eggs are left?"
EGG_NUMBERS = ((5, 2), (46, 27), (834, 569), (7_352, 4_869))

MASKED_STORY = "Lena has 12 stamps. She gives five of them to Omar. How many stamps are left?"
LABELLED_STORY = "Kofi has 6 bags. Each bag holds 3 limes. He eats 2 limes. How many are left?"
LABELLED_ANSWER = "16"

SHELL_STORY = "Ana has {} shells. She finds {} more, and gives {} away. How many has she now?"
SHELL_EQUATION = "n0 + n1 - n2"
SHELL_NUMBERS = (10, 4, 8)  # with these, other equations reach the answer too
OTHER_SHELL_NUMBERS = (15, 7, 3)

COUNTED_STORY = "A class shares 48 pencils equally among 6 tables. How many does each table get?"
FILTERED_STORY = "4 friends share 52 cherries equally. How many cherries does each friend get?"

RECORDED_STORIES = ("groups-04", "change-12", "change-11", "sharing-07", "sharing-05")
"""Some of the built-in examples, whose beams the shipped runs hold."""

# Nahuatl

GLOSSES = {
    "Nahuatl": {
        "atl": "water",
        "calli": "house",
        "cihuatl": "woman",
        "cualli": "good",
        "in": "the (a particle)",
        "iyollo": "her heart",
        "ma": "let (a particle)",
        "mocal": "your house",
        "moyollo": "your heart",
        "nocal": "my house",
        "noyollo": "my heart",
        "noyolo": "my heart",
        "noxochiuh": "my flower",
        "oc": "still (a particle)",
        "quitta": "she sees it",
        "toyollo": "our heart",
        "xochitl": "flower",
        "yollo": "heart (the root)",
        "yollotl": "heart",
        "zan": "only (a particle)",
    },
    "Spanish": {
        "agua": "water",
        "buena": "good",
        "casa": "house",
        "corazón": "heart",
        "el": "the",
        "flor": "flower",
        "la": "the",
        "mi": "my",
        "mujer": "woman",
        "nuestro": "our",
        "su": "her",
        "tu": "your",
        "ve": "sees",
    },
}

QUERY, QUERY_GLOSS = "In Pedro oyah Puebla.", "Pedro went to Puebla."
CANDIDATES = {
    "Sí.": "Yes.",
    "La mujer ve una flor.": "The woman sees a flower.",
    "Pedro se fue a Puebla.": "Pedro went to Puebla.",
    "Pedro compra maíz y frijoles en el mercado cada mañana.": (
        "Pedro buys maize and beans at the market every morning."
    ),
}
"""Spanish sentences, each with its gloss."""

SAME_MEANINGS = (
    ("water", "atl", "el agua"),
    ("house", "calli", "la casa"),
    ("flower", "xochitl", "la flor"),
    ("woman", "cihuatl", "la mujer"),
    ("my heart", "noyollo", "mi corazón"),
)
"""English, Nahuatl and Spanish."""

EM_PAIRS = "in calli = la casa\nin xochitl = la flor\ncualli xochitl = buena flor"
SCORED_QUERY = "cualli calli"
SCORED_CANDIDATES = ("la casa", "la flor", "buena flor", "buena casa")
DIRECTION_PAIRS = "nocal = mi casa\nmocal = tu casa\nnoxochiuh = mi flor\ncalli = casa"
ORDER_PAIRS = (
    "in cihuatl = la mujer\nin calli = la casa\nquitta = ve\n"
    "in cihuatl quitta in calli = la mujer ve la casa"
)

HEART, HEART_ROOT, PLAIN_HEART = "corazón", "yollo", "yollotl"
HEART_FORMS = {"mi": "noyollo", "tu": "moyollo", "su": "iyollo", "nuestro": "toyollo"}
WATER_PAIR = "in atl = el agua"

# MathQA

PROBLEMS = ("examples-0", "examples-1", "examples-6", "examples-8", "examples-3")
"""Some of the built-in examples."""

COPIED_PROBLEM = (
    "A baker buys an oven for $500 and later sells it for $600. What is her gain percent?"
)
FAULTY_PROBLEM = "examples-1"
FAULTY_PROGRAM = "subtract(n1,n0) | divide(#0,n1) | multiply(#1,const_100)"
