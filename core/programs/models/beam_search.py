"""Beam search under the grammar, so that every program is well formed.

All beams advance in one batch. A finished program keeps its place in the beam, which therefore
narrows until `width` programs have ended.
"""

import numpy as np

from ..language import from_symbols
from ..solution import ProposedProgram
from ..text import Reading
from .seq2prog import Decoding, Seq2Prog
from .vocabulary import END_ID, MAX_NUMBERS


def beam_search(
    model: Seq2Prog, reading: Reading, width: int, decoder: int = 0
) -> list[ProposedProgram]:
    """The `width` best programs that were found, with their log probabilities, best first."""
    vocabulary, decoding = model.vocabulary, Decoding(model, reading.masked, decoder)
    allowed = vocabulary.allowed[min(len(reading.numbers), MAX_NUMBERS)]
    penalty = np.where(allowed, np.float32(0), np.float32(-np.inf))  # (steps, wanted?, symbols)

    written = np.zeros((1, 1), dtype=np.int64)  # (beams, symbols so far), from the start symbol
    scores = np.zeros(1, dtype=np.float32)
    steps = np.zeros(1, dtype=np.int64)  # how many each beam has finished
    wanted = np.zeros(1, dtype=np.int64)  # arguments that the open step still needs
    state = decoding.start
    ended: list[ProposedProgram] = []
    while len(written):
        # 1. Score every next symbol of every beam. The grammar rules some of them out.
        logits, state = decoding.advance(written[:, -1], steps, state)  # (beams, symbols)
        logits += penalty[steps, np.minimum(wanted, 1)]

        # 2. Add each symbol's log probability (a log softmax) to the score of its beam.
        logits -= logits.max(axis=1, keepdims=True)
        log_sums = np.log(np.exp(logits).sum(axis=1))
        totals = (logits + (scores - log_sums)[:, None]).ravel()

        # 3. Keep as many of the best continuations as there are places left in the beam.
        room = width - len(ended)
        best = np.flatnonzero(np.isfinite(totals))
        if len(best) > room:
            best = best[np.argpartition(-totals[best], room - 1)[:room]]
        parent, symbol = np.divmod(best, logits.shape[1])

        # 4. Those that wrote the end symbol are finished programs.
        for i in np.flatnonzero(symbol == END_ID):
            symbols = [vocabulary.symbols[s] for s in written[parent[i], 1:].tolist()]
            ended.append(ProposedProgram(from_symbols(symbols), float(totals[best[i]])))

        # 5. The others go on. A step is finished when its last argument is written.
        going = symbol != END_ID
        parent, symbol, scores = parent[going], symbol[going], totals[best[going]]
        written, state = np.column_stack([written[parent], symbol]), state[parent]
        steps = steps[parent] + (wanted[parent] == 1)
        wanted = np.where(wanted[parent] > 0, wanted[parent] - 1, vocabulary.arities[symbol])
    return sorted(ended, key=lambda proposal: -proposal.score)
