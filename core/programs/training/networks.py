"""Training `seq2prog` from scratch, and `seq2prog-cat` from it."""

from collections.abc import Sequence

import torch

from ...progress import Progress, silent
from ...storage import store
from ..datasets.problems import MathQAProblem
from ..models.categories import CategoryExtractor
from ..models.seq2prog import Seq2Prog
from ..models.vocabulary import END, MAX_NUMBERS, MAX_STEPS, ProgramVocabulary, frequent_words
from ..operations import OPERATIONS, Category
from . import teacher_forcing
from .network import HIDDEN, LAYERS, Seq2ProgNetwork
from .teacher_forcing import ProgramExample

SETTINGS = {
    "hidden": HIDDEN,
    "layers": LAYERS,
    "batch": teacher_forcing.BATCH,
    "learning_rate": teacher_forcing.LEARNING_RATE,
}


def fresh_network(problems: Sequence[MathQAProblem], seed: int = 0) -> Seq2ProgNetwork:
    """An untrained network, whose vocabulary is that of the `problems` and their gold programs."""
    symbols = sorted({symbol for p in problems if p.program for symbol in p.program.symbols})
    vocabulary = ProgramVocabulary(
        frequent_words(p.reading.masked for p in problems),
        {name: len(OPERATIONS[name].arguments) for name in symbols if name in OPERATIONS},
        tuple(symbol for symbol in symbols if symbol.startswith("const_")),
    )
    torch.manual_seed(seed)
    return Seq2ProgNetwork(vocabulary)


def with_categories(trained: Seq2Prog) -> Seq2ProgNetwork:
    """The same network, with a copy of its decoder for each category."""
    network = Seq2ProgNetwork(trained.vocabulary, len(Category))
    parts = [(network.encoder, "encoder."), *((d, "decoders.0.") for d in network.decoders)]
    for module, prefix in parts:
        module.load_state_dict({k: torch.tensor(w) for k, w in trained.part(prefix).items()})
    return network


def make_examples(
    problems: Sequence[MathQAProblem],
    vocabulary: ProgramVocabulary,
    extractor: CategoryExtractor | None = None,
) -> list[ProgramExample]:
    """An example for each gold program that the grammar can write.

    It goes to the decoder of the extractor's category, not the file's, as it will in use.
    """
    examples = []
    for problem in problems:
        reading, program = problem.reading, problem.program
        if program is None or len(program.steps) > MAX_STEPS:
            continue
        numbers = min(len(reading.numbers), MAX_NUMBERS)
        absent = {f"n{k}" for k in range(numbers, MAX_NUMBERS)}
        if all(s in vocabulary.symbol_ids and s not in absent for s in program.symbols):
            symbols = tuple(vocabulary.symbol_ids[s] for s in (*program.symbols, END))
            words = tuple(vocabulary.encode(reading.masked))
            decoder = extractor.categorise(reading).category.position if extractor else 0
            examples.append(ProgramExample(words, numbers, symbols, decoder))
    return examples


def fit_network(
    network: Seq2ProgNetwork,
    examples: Sequence[ProgramExample],
    epochs: int,
    seed: int = 0,
    restart: bool = False,
    progress: Progress = silent,
) -> str:
    """Train in place, and return the checkpoint's name. A stopped run goes on from there."""
    start = b"".join(p.detach().numpy().tobytes() for p in network.parameters())
    run = store.fingerprint([start, repr(examples), repr((epochs, seed, SETTINGS))])
    checkpoint = f"checkpoints/programs-{run}"
    if restart:
        store.remove(checkpoint)
    examples = teacher_forcing.subsample(examples)
    teacher_forcing.train(network, examples, epochs, checkpoint, seed, progress)
    return checkpoint
