"""From a problem to its solution, in three steps.

1. One or more models propose programs (`Solver.propose`).
2. Every program is executed, and its value is matched to an option (`models/pool.py`).
3. A rule or a learnt ranker chooses among them (`models/ranking.py`).
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import cast

from ..errors import InputError
from ..serving import memory
from ..storage import store
from .datasets import sets
from .datasets.problems import MathQAProblem, ProblemSplit
from .models import catalogue, ranking
from .models.beam_search import beam_search
from .models.categories import CategoryExtractor
from .models.neighbours import NeighbourIndex
from .models.pool import PooledProgram, pool
from .models.ranking import ProgramRanking, Ranker, outcome
from .models.seq2prog import Seq2Prog
from .models.vocabulary import MAX_NUMBERS
from .options import TOLERANCE, Option
from .solution import (
    ProgramCandidate,
    ProgramModel,
    ProgramSolution,
    ProgramVerdict,
    Proposals,
    ProposedProgram,
)
from .text import Reading

BEAMS = 100
AQUA_BEAMS = 200
MAX_BEAMS = 1000
LOW_CONFIDENCE = 0.4
MAX_UNKNOWN_WORDS = 0.4  # as a share of a problem's words
NETWORKS = (ProgramModel.SEQ2PROG, ProgramModel.SEQ2PROG_CAT)
SHIPPED_ONLY = "MathQA's training set is not downloaded, so only the shipped models are used."


@dataclass(frozen=True)
class Solver:
    """Each part is loaded once for all solvers and threads, when it is first needed.

    With `local`, a part that was trained on this machine takes the place of the shipped one.
    """

    local: bool = False
    _parts: dict[str, catalogue.TrainedPart] = field(
        default_factory=dict, compare=False, repr=False
    )

    def _part(self, part: str) -> catalogue.TrainedPart:
        """A solver keeps the parts that it has used, even if one is replaced while it works."""
        if part not in self._parts:
            self._parts[part] = catalogue.STORE.load(self._name(part))
        return self._parts[part]

    def _name(self, part: str) -> str:
        if self.local and catalogue.STORE.exists(part + catalogue.LOCAL):
            return part + catalogue.LOCAL
        return str(part)

    def identity(self) -> tuple[str, ...]:
        """A key for caches of solutions. It differs between owners, and changes with a part."""
        return tuple(catalogue.STORE.identity(self._name(part)) for part in catalogue.PARTS)

    def artefact(self, part: str) -> store.Artefact:
        """The stored files of the part that this solver uses, such as "ranker"."""
        return catalogue.STORE.artefact(self._name(part))

    def fingerprint(self, model: ProgramModel) -> str:
        """A digest of all the trained parts that the model's choice depends on."""
        return store.fingerprint(
            self.artefact(part).fingerprint for part in catalogue.PARTS_OF[model]
        )

    @property
    def extractor(self) -> CategoryExtractor:
        """The part that finds a problem's category."""
        return cast(CategoryExtractor, self._part("categories"))

    @property
    def ranker(self) -> Ranker:
        """The part that weighs the candidates of `combined`."""
        return cast(Ranker, self._part("ranker"))

    def network(self, model: ProgramModel) -> Seq2Prog:
        """The network of `seq2prog` or of `seq2prog-cat`."""
        return cast(Seq2Prog, self._part(model))

    def solve(
        self,
        problem: MathQAProblem,
        model: ProgramModel = ProgramModel.COMBINED,
        beams: int | None = None,
    ) -> ProgramSolution:
        """Solve one problem with `model`. By default the beam is as wide as in the paper."""
        width = beams_for(problem) if beams is None else beams
        return self.decide(problem, model, self.propose(problem.reading, sources(model), width))

    def propose(
        self, reading: Reading, models: Sequence[ProgramModel], beams: int = BEAMS
    ) -> Proposals:
        """Up to `beams` programs from each of `models`, best first. Nothing is executed yet."""
        if not 1 <= beams <= MAX_BEAMS:
            raise InputError(f"The number of beams must be from 1 to {MAX_BEAMS}, not {beams}.")
        proposals: dict[ProgramModel, list[ProposedProgram]] = {}
        for model in models:
            if model is ProgramModel.NEIGHBOURS:
                found = index().search(reading, beams)
                proposals[model] = [ProposedProgram(n.program, n.similarity, n) for n in found]
            elif model is ProgramModel.SEQ2PROG_CAT:
                decoder = self.extractor.categorise(reading).category.position
                proposals[model] = beam_search(self.network(model), reading, beams, decoder)
            else:
                proposals[model] = beam_search(self.network(model), reading, beams)
        return proposals

    def decide(
        self, problem: MathQAProblem, model: ProgramModel, proposals: Proposals
    ) -> ProgramSolution:
        """Execute the proposals and choose among them. A single model takes only its own."""
        reading, options = problem.reading, problem.options
        if model is not ProgramModel.COMBINED:
            proposals = {model: proposals[model]}
        pooled = pool(proposals, reading, options)
        executed = [each for each in pooled if each.value is not None]
        candidates: list[ProgramCandidate] = []
        # If no program has a value, the answer stays a blind guess.
        option, confidence, guess = ranking.fallback(options), 0.0, bool(options)
        if executed:
            if model is ProgramModel.COMBINED:
                ranked = self.ranker.rank(executed, reading, options)
            else:
                ranked = ranking.by_rule(executed, model, options)
            candidates, option = _candidates(executed, ranked), ranked.option
            match = None if ranked.chosen is None else executed[ranked.chosen].match
            guess = bool(options) and not (match and match.close)
            confidence = min(1.0, float(ranked.confidence))
        candidates += [
            ProgramCandidate(each.program, tuple(each.proposals), ProgramVerdict.FAILED, each.error)
            for each in pooled
            if each.value is None
        ]

        warnings = (*self._doubts(reading, options, model), *_tie(option, options))
        notes = [*reading.notes, *warnings]
        if model is ProgramModel.COMBINED and ProgramModel.NEIGHBOURS not in proposals:
            notes.append(SHIPPED_ONLY)
        if not executed:
            notes.append("None of the programs can be run on these numbers.")
        if guess:
            notes.append(_guess_note(executed))
        elif executed and confidence < LOW_CONFIDENCE:
            notes.append("Low confidence: the programs disagree, so check the steps.")
        categorisation = self.extractor.categorise(reading)
        return ProgramSolution(
            model,
            reading,
            options,
            categorisation,
            tuple(candidates),
            option,
            guess,
            confidence,
            tuple(notes),
            warnings,
        )

    def _doubts(
        self, reading: Reading, options: Sequence[Option], model: ProgramModel
    ) -> Iterator[str]:
        """Plain warnings about a problem that is outside what the models solve."""
        if not reading.numbers:
            yield "The text has no numbers, so it is outside what these models solve."
        if len(reading.numbers) > MAX_NUMBERS and model is not ProgramModel.NEIGHBOURS:
            yield f"The networks can use only the first {MAX_NUMBERS} numbers of a text."
        known = self.network(ProgramModel.SEQ2PROG).vocabulary.word_ids
        words = [word for word in reading.masked if word.isalpha()]
        if sum(word not in known for word in words) > MAX_UNKNOWN_WORDS * len(words):
            yield "Many of these words are unknown to the models, which read English only."
        if options and all(option.value is None for option in options):
            yield "No option could be read as a number."


def index(name: str = ProblemSplit.TRAIN) -> NeighbourIndex:
    """A set's index. Raises `DataError` when the set is not downloaded."""
    problems = sets.problems(name)
    return memory.keep(
        ("index", sets.STORE.identity(name)), lambda: NeighbourIndex(problems), len(problems) / 1000
    )


def indexes(problem: MathQAProblem) -> list[NeighbourIndex]:
    """Where its near-duplicates may be: a person's set or the examples, and the training set."""
    home = sets.name_of(problem.id)
    near = index(home if home in sets.STORE.own_names() else ProblemSplit.EXAMPLES)
    return [near, index()] if ProblemSplit.TRAIN.available else [near]


def beams_for(problem: MathQAProblem) -> int:
    """As in the paper, a problem in AQuA's form, a list of `A)…`, `B)…`, gets a wider beam."""
    options = problem.written_options
    is_aqua = isinstance(options, tuple) and "".join(options).startswith("A)")
    return AQUA_BEAMS if is_aqua else BEAMS


def solve(
    text: str,
    options: str | Sequence[str] = "",
    model: str = ProgramModel.COMBINED,
    beams: int = BEAMS,
) -> ProgramSolution:
    """Solve a problem in ordinary English, with or without options, by the model of that name."""
    problem = MathQAProblem(text, options if isinstance(options, str) else tuple(options))
    solver, chosen = load(model)
    return solver.solve(problem, chosen, beams)


def load(name: str) -> tuple[Solver, ProgramModel]:
    """The solver and the model that a name stands for, such as `seq2prog` or `combined.local`.

    Raises `InputError` unless the name is one of `catalogue.STORE.model_names()`.
    """
    if name in list(ProgramModel):
        return Solver(), ProgramModel(name)
    names = catalogue.STORE.model_names()
    if name not in names:
        raise InputError(f"There is no model {name[:60]!r}; choose from {', '.join(names)}.")
    return Solver(local=True), ProgramModel(name.removesuffix(catalogue.LOCAL))


def sources(model: ProgramModel) -> tuple[ProgramModel, ...]:
    """The models that propose programs for `model` on this machine."""
    if model is not ProgramModel.COMBINED:
        return (model,)
    return (*NETWORKS, ProgramModel.NEIGHBOURS) if ProblemSplit.TRAIN.available else NETWORKS


def _candidates(pooled: Sequence[PooledProgram], ranked: ProgramRanking) -> list[ProgramCandidate]:
    """The executed programs, best first, each with its verdict."""
    answer = None if ranked.chosen is None else outcome(pooled[ranked.chosen])
    candidates = []
    for i in sorted(range(len(pooled)), key=lambda i: -ranked.scores[i]):
        each = pooled[i]
        if i == ranked.chosen:
            verdict = ProgramVerdict.CHOSEN
        elif each.match and not each.match.close:
            verdict = ProgramVerdict.NO_MATCH
        elif outcome(each) == answer:
            verdict = ProgramVerdict.AGREES
        else:
            verdict = ProgramVerdict.OUTRANKED
        candidates.append(
            ProgramCandidate(
                each.program,
                sources=tuple(each.proposals),
                verdict=verdict,
                score=float(ranked.scores[i]),
                share=float(ranked.shares[i]),
                value=each.value,
                match=each.match,
                signals=ranked.parts[i] if ranked.parts else {},
            )
        )
    return candidates


def _tie(picked: Option | None, options: Sequence[Option]) -> Iterator[str]:
    """A warning if other options have the same value as the one that was picked."""
    if picked and picked.value is not None:
        tied = [option.letter for option in options if option.value == picked.value]
        if len(tied) > 1:
            yield f"This is a tie: options {', '.join(tied)} are read as the same value."


def _guess_note(pooled: Sequence[PooledProgram]) -> str:
    matched = any(each.match and each.match.close for each in pooled)
    which = "Only unlikely programs come" if matched else "No program comes"
    return f"{which} within {TOLERANCE:.0%} of an option, so this pick is a guess."
