"""The terms of all three subjects, each explained in one or two plain sentences.

The pages explain their terms from here, and `docs/glossary.md` is made from here. After you add a
term, write that file again:

    python -m core.glossary > docs/glossary.md

A meaning is plain text, with no Markdown. Its examples give away no answer of the pages' own.
"""

SECTIONS = {
    "Models and scores": {
        "accuracy": "The share of the questions that a model gets right. 0.75 means 75 of 100.",
        "attention": "The weights with which a neural network looks at each input word while it "
        "writes one output symbol.",
        "baseline": "A simple method that a better one has to beat.",
        "beam": "One of the candidates that beam search keeps.",
        "beam search": "A way to write an output one symbol at a time. After each symbol, only "
        "the few most likely beginnings are kept.",
        "benchmark": "A fixed set of test questions, on which models are compared.",
        "candidate": "One of the possible answers that a model scores.",
        "confidence": "The model's own estimate of the chance that its answer is right.",
        "confidence interval": "The range in which a score would probably lie on many more "
        "questions of the same kind. A small test gives a wide range.",
        "data leak": "Information about the test answers that reaches a model by accident. It "
        "raises the score, but the model is no better.",
        "decision rule": "The rule that picks one answer from the model's candidates.",
        "decoder": "The part of a neural network that writes the output, one symbol at a time.",
        "encoder": "The part of a neural network that reads a text and turns it into numbers.",
        "epoch": "One pass of training through all the training examples.",
        "fine-tuning": "Training a pretrained model a little more, on examples of your own task.",
        "grid search": "Trying every combination of a few values for each setting, and keeping "
        "the best.",
        "held out": "Kept away from training, so that it can test the model fairly.",
        "language model": "A model that has learnt from a lot of text which words are likely.",
        "logarithm": "Here, the ln key of a calculator. It turns a probability into a number "
        "below zero: 1 gives 0, 0.1 gives −2.3, and 0.01 gives −4.6.",
        "loss": "A number that says how wrong a model is on its examples. Training lowers it.",
        "model": "A program that learns from examples, and is not told the rules.",
        "n-gram": "A row of n words or letters. “per hour” is an n-gram with n = 2.",
        "neural network": "A model made of layers of simple sums, with many weights to learn.",
        "overfitting": "Learning the training examples by heart, and then failing on new ones.",
        "pretrained": "Already trained by someone else, on a lot of general text.",
        "probability": "A number from 0 to 1, or 0% to 100%, that says how likely something is.",
        "run": "The saved answers of one model to all the questions of one data set.",
        "slice": "A group of questions with something in common, such as all the short ones.",
        "test set": "The examples that measure a finished model. It never learns from them.",
        "token": "One unit of text as a model reads it: a word, a piece of a word or a sign.",
        "tokeniser": "The code that cuts a text into tokens.",
        "training example": "One input with its right output, from which a model learns.",
        "training set": "All the examples from which a model learns.",
        "validation set": "Held-out examples that you use to choose a model's settings.",
    },
    "Word problems": {
        "behaviour test": "A test that changes the input in a known way, and checks that the "
        "answer stays or changes as it should.",
        "filter": "A rule that drops the values which cannot be the answer, such as half a person.",
        "flan-t5": "A pretrained language model from Google, with an encoder and a decoder. It "
        "comes in several sizes, and base is larger than small.",
        "implied constant": "A number that a story needs but does not state, such as the 7 days "
        "of a week.",
        "logistic regression": "A simple model that adds up a learnt weight for each feature of "
        "its input, and turns the sums into probabilities.",
        "marginal likelihood": "The sum of the probabilities of all the equations that reach the "
        "answer. Training can raise this sum without knowing which equation is the true one.",
        "masking": "Replacing a story's numbers by the names n0, n1, and so on. The model then "
        "learns what to do with any numbers.",
        "placeholder": "A name that stands for one of a story's numbers. n0 is the first.",
        "pruning": "Giving up an unlikely branch of a search, to save time.",
        "spurious": "Right only by accident. A spurious equation reaches the answer, but does not "
        "describe the story.",
        "SVAMP": "A public data set of 1,000 short word problems.",
        "template": "An equation with placeholders, such as n0 + n1. Many stories share one.",
        "TF-IDF": "A way to turn a text into numbers by counting its words. A word counts for "
        "more if few other texts have it.",
        "verifier": "A second model that checks the candidates of the first one, and scores them "
        "again.",
        "weak label": "A training label that a program guessed, so it can be wrong. Here it is an "
        "equation that reaches the known answer.",
        "word problem": "A short story with numbers in it, and a question to work out.",
    },
    "MathQA": {
        "annotation": "Adding the right output to an example, so that a model can learn from it.",
        "argument": "A value that an operation works on.",
        "category": "The topic of a problem: general, gain, physics, geometry, probability or "
        "other.",
        "executor": "The code that runs a program step by step, and gives its value.",
        "gold program": "The program that a data set gives as the solution. It can be wrong.",
        "LSTM": "A neural network that reads one word at a time, and keeps a memory of the words "
        "before.",
        "MathQA": "A public data set of exam questions. Each has five options and a program.",
        "near-duplicate": "A problem with almost the same words as another one.",
        "nearest neighbour": "The training example that is most like the new input.",
        "operation": "One named calculation, such as add or circle_area.",
        "program": "A list of steps that solves a problem. Each step is one operation, and the "
        "last step gives the answer.",
        "Seq2prog": "A small neural network that reads a problem and writes a program, one symbol "
        "at a time.",
    },
    "Translations": {
        "AER": "Alignment error rate: how far a model's links are from the links that people "
        "made. 0 is perfect, and 1 is the worst.",
        "alignment": "The links between the words of a sentence and the words of its translation.",
        "contrastive learning": "Training an encoder to put a sentence near its translation, and "
        "far from other sentences.",
        "corpus": "A collection of texts. A parallel corpus has each sentence in two languages.",
        "cosine similarity": "How closely two lists of numbers point the same way. 1 is the most.",
        "dialect": "The form of a language that is used in one region or at one time.",
        "direction": "Which language a model explains from the other. Forward explains the "
        "query's words from the candidate's, and reverse does the opposite.",
        "distractor": "A wrong candidate, which is there to make the choice harder.",
        "E step": "The first half of an EM round. It shares each word among the words that may "
        "have produced it, by the current probabilities.",
        "EM": "Expectation maximisation: a way to learn when the links between words are unknown. "
        "It guesses the links, learns from its guesses, and repeats.",
        "embedding": "A list of numbers that stands for a text. Similar texts get similar lists.",
        "expected count": "How often two words are linked in training, where an unsure link "
        "counts as only a part of one.",
        "heatmap": "A table that shows its numbers as colours. A stronger colour is a larger "
        "number.",
        "HMM": "Hidden Markov model. As a word aligner it also learns word order: words that "
        "stand together are usually translated together.",
        "IBM Model 1": "A model that learns which word translates which, from translated "
        "sentences alone. It pays no attention to word order.",
        "in-batch negatives": "Using the other sentences of a training batch as the wrong "
        "candidates of each sentence.",
        "lexicon": "A dictionary: each word with its translations.",
        "likelihood": "The probability that a model gives to its training data. Higher means that "
        "the model explains the data better.",
        "M step": "The second half of an EM round. It turns the expected counts into new "
        "probabilities.",
        "margin": "The score of the right candidate minus the score of the best wrong one. Below "
        "zero, the model is wrong.",
        "mining": "Finding the sentences that translate each other in two separate texts.",
        "MiniLM": "A small pretrained encoder for about 50 languages. Nahuatl is not one of them.",
        "Nahuatl": "The language of the Aztecs. More than a million people in Mexico speak it "
        "today.",
        "NULL": "An empty word that is added to each sentence. A word with no translation is "
        "linked to it.",
        "particle": "A short word that is there for the grammar, and has little meaning alone.",
        "Pharaoh format": "A way to write an alignment. 0-2 links the first word of one sentence "
        "to the third word of the other.",
        "precision": "Of the things that a model found, the share that are right.",
        "query": "The sentence whose translation you are looking for.",
        "recall": "Of the things that are right, the share that a model found.",
        "retrieval": "Finding the best match for a query among texts that already exist.",
        "root": "The part of a word that carries its meaning, like “play” in “replayed”.",
        "sentence pair": "A sentence together with its translation.",
        "signal": "One kind of evidence, as a number: how well two lengths fit, for example.",
        "subword": "A piece of a word. Different forms of a word share pieces, so a model can "
        "learn from all of them together.",
        "translation probability": "Written t(f | e): the chance that the word e is translated by "
        "the word f.",
        "weight": "The number by which a signal is multiplied. It says how much the signal counts.",
    },
}

_MEANINGS = {term.lower(): text for terms in SECTIONS.values() for term, text in terms.items()}


def meaning(term: str) -> str:
    """What `term` means, whatever its letter case. Raises `KeyError` if it is not a term."""
    return _MEANINGS[term.lower()]


def in_order(section: str) -> list[tuple[str, str]]:
    """The terms of a section with their meanings, in alphabetical order."""
    return sorted(SECTIONS[section].items(), key=lambda entry: entry[0].lower())


def document() -> str:
    """The whole glossary, as the Markdown of `docs/glossary.md`."""
    lines = [
        "# Glossary",
        "",
        "On the pages, these terms have a dotted line under them. Point at one, or tap it, to read",
        "what it means. To add a term, edit `core/glossary.py`, from which this file is made.",
    ]
    for section in SECTIONS:
        lines += ["", f"## {section}", ""]
        lines += [f"- **{term}.** {text}" for term, text in in_order(section)]
    return "\n".join(lines)


if __name__ == "__main__":
    print(document())
