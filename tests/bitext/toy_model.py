"""A whole kind of retrieval model: it knows which words ever appeared in a pair together."""

import numpy as np

from core.bitext import Side
from core.bitext.models.base import Scorer, Signal
from core.bitext.tokens import plain_tokens
from core.storage import store


class Together(Scorer):
    signals = (Signal("together", "Together", "How often the words of the two met in training."),)
    starting_weights = (1.0,)

    def __init__(self, counts):
        self.counts = counts  # for each query word, how often it met each candidate word

    @classmethod
    def train(cls, corpus, monitor):
        counts = {}
        for pair in corpus.pairs:
            for word in plain_tokens(pair.text(Side.QUERY)):
                met = counts.setdefault(word, {})
                for other in plain_tokens(pair.text(Side.CANDIDATE)):
                    met[other] = met.get(other, 0) + 1
        return cls(counts)

    def pack(self):
        return {"counts.json": store.pack_json(self.counts)}

    @classmethod
    def unpack(cls, artefact, corpus, progress):
        return cls(artefact.json("counts.json"))

    def read(self, texts, side):
        return [plain_tokens(text) for text in texts]

    def compare(self, queries, candidates):
        scores = [[[self.score(query, each)] for each in candidates] for query in queries]
        return np.array(scores, np.float32)

    def score(self, query, candidate):
        rows = [self.counts[word] for word in query if word in self.counts]
        shares = [row.get(other, 0) / max(row.values()) for row in rows for other in candidate]
        return sum(shares) / max(len(candidate), 1)
