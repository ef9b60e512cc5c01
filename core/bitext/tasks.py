"""The long work on a person's own text, as jobs: training, and the tools of the Corpus page."""

from .. import jobs
from ..jobs import JobContext, JobResult
from ..links import PageLink, to_errors
from ..storage import artefacts, runs, store
from ..storage.names import numbered
from . import evaluation
from .building import catalogue as building
from .corpus.pairs import Corpus
from .datasets import own_sets
from .models import catalogue
from .models.kinds import Capability
from .retrieval import doubts, retrieve
from .training.monitor import TrainingMonitor
from .training.pipeline import fit

SUBMISSION = "submission.csv"
MINING_KIND = "subword"  # the kind of model that is trained to mine with
CHECKPOINTED_PAIRS = 10_000  # fewer are trained again in less time than a checkpoint is worth


def command_for(dataset: str, kind: str, name: str) -> str:
    """The command that trains the model `name` on a stored set."""
    return f"train {kind} --set {dataset} --name {name}"


def model_name(dataset: str, kind: str, training: Corpus | None = None) -> str:
    """`SET-KIND`, with a number if that would replace another model than this training makes.

    `training` gives the set's training pairs, if the set is not stored yet.
    """
    training = training or own_sets.STORE.load(dataset).training
    taken = {name.lower() for name in catalogue.STORE.names()}
    return next(
        name
        for name in numbered(f"{dataset}-{kind}")
        if name.lower() not in taken
        or catalogue.repeated(name, command_for(dataset, kind, name), training)
    )


@jobs.task("bitext.work:train_on_set")
def train_on_set(
    work: JobContext, *, dataset: str, kind: str, name: str, replace: bool = False
) -> JobResult:
    """Train and store the model `name`, score it on the benchmark, and write any submission.

    Another model of that name is replaced, and its runs deleted, only with `replace`.
    """
    catalogue.STORE.check_writable(name)
    with catalogue.STORE.claim(name):
        if not replace:
            training = own_sets.STORE.load(dataset).training
            repeated = catalogue.repeated(name, command_for(dataset, kind, name), training)
            catalogue.STORE.check_free(name, repeated)
        return _train(work, dataset, kind, name)


def _train(work: JobContext, dataset: str, kind: str, name: str) -> JobResult:
    check_set_is_unchanged = artefacts.watch(own_sets.STORE.path(dataset))
    own, checkpoint = own_sets.STORE.load(dataset), f"checkpoints/bitext/{name}"
    own.check_size()
    is_long = len(own.training) >= CHECKPOINTED_PAIRS
    monitor = TrainingMonitor(work.progress, work.curve, checkpoint=checkpoint if is_long else "")
    trained = fit(kind, own.training, own.validation, monitor)
    work.progress("Storing the model", 0, 1)
    catalogue.save(trained, name, command_for(dataset, kind, name))
    store.remove(checkpoint)
    notes = trained.corpus.notes_on_signs + trained.scorer.training_notes
    if trained.held_out is None:
        notes.append("There are too few pairs to fit the signal weights, so they are the defaults.")
    del trained
    model = catalogue.load(name, work.progress)

    pages = ["retrieval", "lexicon", "search"] if model.can(Capability.LEXICON) else ["retrieval"]
    links = [PageLink(page, page.title(), {"model": name}) for page in pages]
    if model.can(Capability.WORD_ORDER):
        links.insert(0, PageLink("align", "Align", {"corpus": dataset}))
    scores, files = {}, {}
    if own.benchmark:
        (result,) = evaluation.evaluate(model, name, [(dataset, own.benchmark)], work.progress)
        check_set_is_unchanged()
        label = runs.save_run(result.run).name
        scores[f"Held out, 1 of {own.benchmark.options.shape[1]}"] = str(result.run.accuracy)
        links.append(to_errors("bitext", dataset, label, "Errors"))
    weights = zip(model.signals, model.weights, strict=True)
    scores["Signal weights"] = "; ".join(f"{signal.key} {weight:g}" for signal, weight in weights)
    asked = own.submission
    if asked:
        picks = retrieve(model, asked.queries, asked.candidates, work.progress)
        files[SUBMISSION] = "".join(f"{pick.index}\n" for pick in picks).encode()
        notes += doubts("The test queries", asked.lines, picks)
    languages = " to ".join(own.training.languages)
    return JobResult(f"Trained {name}, {languages}: {own.summary}", scores, notes, files, links)


@jobs.task("bitext.tasks:check_corpus")
def check_corpus(work: JobContext, *, name: str) -> JobResult:
    """Check the pairs of the set `name`, and store the result for the Corpus page."""
    checked = building.make_check(name, work.progress)
    summary = f"Checked {name}. Flagged: {checked.count():,} of {len(checked.corpus):,} pairs."
    link = PageLink("corpus", "Corpus", {"corpus": name})
    return JobResult(summary, notes=checked.notes, links=[link])


@jobs.task("bitext.tasks:make_dictionary")
def make_dictionary(work: JobContext, *, name: str) -> JobResult:
    """Make the dictionary of the set `name`, and store it for the Corpus page."""
    link = PageLink("corpus", "Dictionary", {"tool": "dictionary", "corpus": name})
    return JobResult(building.make_dictionary(name, work.progress).summary, links=[link])


@jobs.task("bitext.tasks:mine_lists")
def mine_lists(work: JobContext, *, name: str, model: str, dataset: str = "") -> JobResult:
    """Mine the two stored lists `name`, and store the result for the Corpus page.

    With `dataset`, the `model` is first trained on that set.
    """
    if dataset:
        train_on_set(work, dataset=dataset, kind=MINING_KIND, name=model)
    mined = building.make_matches(name, model, work.progress)
    link = PageLink("corpus", "Corpus", {"tool": "mine", "lists": name})
    summary = f"Mined {name}. Pairs found: {len(mined.accepted()):,}."
    return JobResult(summary, notes=[*mined.notes, *mined.notes_on_threshold], links=[link])
