"""Seq2prog (Amini et al., 2019): a bidirectional LSTM encoder and LSTM decoders with attention.

Two layers each, hidden size 100, embeddings from scratch. With categories there is one decoder
for each, and the category is a hard switch between them.

The decoder is told the number of the step that it is writing and a summary of the text, but is
not fed its last attention vector. So a whole known program passes through in one fused call,
which is what makes training on one processor core practical.
"""

import torch
from torch import Tensor, nn

from ..models.seq2prog import EMBEDDING_GAIN, Seq2Prog
from ..models.vocabulary import MAX_STEPS, ProgramVocabulary

HIDDEN = 100
LAYERS = 2
DROPOUT = 0.15


def _drop(x: Tensor, training: bool) -> Tensor:
    """Dropout with one mask for a whole sequence (Gal and Ghahramani, 2016)."""
    if not training:
        return x
    return x * nn.functional.dropout(x.new_ones(len(x), 1, x.shape[2]), DROPOUT)


class Seq2ProgEncoder(nn.Module):
    """Reads the text in both directions, and gives each word a vector."""

    def __init__(self, words: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, HIDDEN)
        self.lstm = nn.LSTM(HIDDEN, HIDDEN, LAYERS, batch_first=True, bidirectional=True)
        self.norm = nn.LayerNorm(2 * HIDDEN)
        nn.init.normal_(self.embedding.weight, std=0.3)

    def forward(self, words: Tensor) -> Tensor:
        """Texts of equal length, (texts, words), to their memory, (texts, words, 2 * hidden)."""
        states, _ = self.lstm(_drop(self.embedding(words) * EMBEDDING_GAIN, self.training))
        memory: Tensor = self.norm(states)
        return memory


class Seq2ProgDecoder(nn.Module):
    """Predicts a program's next symbol, while it attends to the text."""

    def __init__(self, vocabulary: ProgramVocabulary) -> None:
        super().__init__()
        symbols, operations = len(vocabulary.symbols), 1 + len(vocabulary.operations)
        self.embedding = nn.Embedding(symbols, HIDDEN)
        self.step = nn.Embedding(MAX_STEPS + 1, HIDDEN)
        self.summary = nn.Linear(2 * HIDDEN, HIDDEN)
        self.lstm = nn.LSTM(HIDDEN, HIDDEN, LAYERS, batch_first=True)
        self.query = nn.Linear(HIDDEN, 2 * HIDDEN, bias=False)
        self.mix = nn.Linear(3 * HIDDEN, 2 * HIDDEN)
        self.operation = nn.Linear(2 * HIDDEN, operations)
        self.argument = nn.Linear(2 * HIDDEN, symbols - operations)
        nn.init.normal_(self.embedding.weight, std=0.7)
        nn.init.normal_(self.step.weight, std=0.5)

    def forward(self, previous: Tensor, steps: Tensor, memory: Tensor, padding: Tensor) -> Tensor:
        """Logits of each next symbol, (programs, positions, symbols), before the grammar.

        `previous` and `steps` are (programs, positions). `padding` is (programs, words): 0 at a
        word, -inf after the text.
        """
        pooled = (memory + padding[:, :, None]).max(dim=1, keepdim=True).values
        summary = self.summary(pooled - pooled.mean(dim=2, keepdim=True))
        hidden, _ = self.lstm(self.embedding(previous) + self.step(steps) + summary)
        scores = self.query(hidden) @ memory.transpose(1, 2)  # (programs, positions, words)
        context = (scores + padding[:, None, :]).softmax(dim=2) @ memory
        mixed = _drop(self.mix(torch.cat([hidden, context], dim=2)).relu(), self.training)
        return torch.cat([self.operation(mixed), self.argument(mixed)], dim=2)


class Seq2ProgNetwork(nn.Module):
    """One encoder, with one decoder or with one for each category."""

    def __init__(self, vocabulary: ProgramVocabulary, decoders: int = 1) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.encoder = Seq2ProgEncoder(len(vocabulary.words))
        self.decoders = nn.ModuleList(Seq2ProgDecoder(vocabulary) for _ in range(decoders))

    def export(self) -> Seq2Prog:
        """The same weights for answering, which needs no torch."""
        return Seq2Prog(self.vocabulary, {k: w.numpy() for k, w in self.state_dict().items()})
