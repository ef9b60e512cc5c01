"""A person's own pairs: the benchmark, a contest's files, other scripts, limits and checkpoints."""

import pytest

from core import bitext
from core.bitext import Corpus, Pair, Side, Spelling, tasks
from core.bitext.corpus.files import table_corpus
from core.bitext.datasets import contest, elotl, own_sets, sets
from core.bitext.fast import em
from core.bitext.search import SearchIndex
from core.data.exports import to_csv
from core.data.files import Upload
from core.data.previews import relabel
from core.data.tables import read_table
from core.errors import InputError
from core.jobs import JobContext
from core.storage import runs, store, workspace

LATIN = "abcdefghijklmnopqrstuvwxyz"
SCRIPTS = {
    "Cyrillic": "абцдефгхижклмнопщрстувшчыз",
    "Devanagari": "ाबचदेफगहिजकलमनोपखरसतुवशषयझ",
    "Arabic": "ابتثجحخدذرزسشصضطظعغفقكلمنه",
}


def train(own, kind="subword", work_=None):
    name = own_sets.save(own, "mine")
    return tasks.train_on_set(work_ or JobContext(), dataset=name, kind=kind, name=f"mine-{kind}")


def test_the_benchmark_shares_no_sentence_with_training_and_no_pair_is_lost(invented):
    doubled = invented.with_pairs(
        [*invented.pairs, *(Pair(p.query.upper(), "x") for p in invented.pairs)]
    )
    own = own_sets.divide(doubled)
    for side in Side:
        seen = {text.lower() for text in own.training.texts(side)}
        assert seen.isdisjoint(text.lower() for text in own.benchmark.corpus.texts(side))
    assert own.left_out and len(own.training) + len(own.benchmark.corpus) + own.left_out == 400
    assert own_sets.divide(invented.with_pairs(invented.pairs[:49])).benchmark is None


def test_a_set_never_replaces_other_data(invented, unseen, cache):
    names = [own_sets.save(own_sets.divide(c), "mine") for c in (invented, unseen, invented)]
    assert names == ["mine", "mine-2", "mine"]


def test_a_model_of_other_pairs_keeps_its_name(small, unseen, cache):
    bitext.save(small["classic"], "mine-classic")
    own_sets.save(own_sets.divide(unseen), "mine")
    assert tasks.model_name("mine", "classic") == "mine-classic-2"


def test_training_records_a_run_and_reports_a_falling_loss(invented, cache):
    curves = []
    outcome = train(own_sets.divide(invented), "classic", JobContext(curve=curves.append))
    assert len(curves[-1]) == 8 and curves[-1] == sorted(curves[-1], reverse=True)
    run = runs.load_run("bitext", "mine", "mine-classic")
    assert outcome.scores["Held out, 1 of 10"] == str(run.accuracy)
    assert run.accuracy.total == len(sets.task("mine").corpus) and not sets.STORE.credit("mine")
    assert len(sets.whole(bitext.load("mine-classic").corpus)) > 190


def test_training_goes_on_from_the_tables_that_it_finished(invented, cache, monkeypatch):
    monkeypatch.setattr(tasks, "CHECKPOINTED_PAIRS", 1)
    train(own_sets.divide(invented))
    whole, fit, fitted = bitext.load("mine-subword").fingerprint, em.fit, []

    def dying(*arguments):
        fitted.append(1)
        if len(fitted) == 7:
            raise KeyboardInterrupt
        return fit(*arguments)

    monkeypatch.setattr(em, "fit", dying)
    with pytest.raises(KeyboardInterrupt):
        train(own_sets.divide(invented))
    train(own_sets.divide(invented))
    assert len(fitted) == 7 + 2 and bitext.load("mine-subword").fingerprint == whole
    assert not store.names("checkpoints")


@pytest.mark.parametrize("kind", ["classic", "subword"])
@pytest.mark.parametrize("script", [*SCRIPTS, "Chinese", "tones"])
def test_other_scripts_are_learnt_looked_up_and_searched(script, kind, invented, unseen, roots):
    if script == "tones" and kind == "classic":
        pytest.skip("classic's recipe removes accents")
    if script in SCRIPTS:
        words = {w: r.translate(str.maketrans(LATIN, SCRIPTS[script])) for w, r in roots.items()}
    elif script == "Chinese":
        words = dict(zip(roots, "水心家土花石河饼夜孩马云田烟牙蛇刀蜜草月", strict=True))
    else:  # only the marks tell these apart
        marked = [f"m{a}l{o}" for a in "aáàāǎ" for o in "oóòō"]
        words = dict(zip(roots, marked, strict=True))

    def written(corpus):
        space = "" if script == "Chinese" else " "
        texts = corpus.texts(Side.CANDIDATE)
        return [Pair(space.join(words[w] for w in text.split()), text) for text in texts]

    spelling = Spelling.ACCENTS if script == "tones" else Spelling.PLAIN
    model = bitext.train(kind, Corpus(written(invented)[:90], (script, "English"), spelling))
    pairs = written(unseen)[:10]
    picks = bitext.retrieve(model, [p.query for p in pairs], [[p.translation for p in pairs]] * 10)
    assert [pick.index for pick in picks] == list(range(10))
    assert bitext.Lexicon(model).look_up("house").translations[0].word == words["house"]
    found = SearchIndex(model, model.corpus).search(words["moon"])
    assert found.side is Side.QUERY and "moon" in found.matches[0].pair.translation


@pytest.mark.parametrize(
    ("text", "languages", "first"),
    [
        ("su ||| water\nev ||| house\n", ("Source", "Target"), "su"),
        ("Türkçe;English\nsu;water\nev;house\n", ("Türkçe", "English"), "su"),
        ("spanish ||| nahuatl\nagua ||| atl\n", ("Nahuatl", "Spanish"), "atl"),
        ("id,Spanish,Nahuatl,note\n1,agua,atl,a word\n", ("Nahuatl", "Spanish"), "atl"),
    ],
)
def test_languages_are_named_by_the_file_or_not_at_all(text, languages, first, write):
    corpus, report = bitext.read_corpus(write("pairs.txt", text))
    assert (corpus.languages, corpus.pairs[0].query) == (languages, first)
    assert "nahuatl" not in " ".join(report.messages())


@pytest.fixture
def contest_files(invented, unseen):
    files = {
        "training_set.csv": to_csv(
            ["english", "invented"], [(p.translation, p.query) for p in invented.pairs]
        )
    }
    for part, pairs in (("validation", unseen.pairs[:20]), ("test", unseen.pairs[20:])):
        rows = [
            [pair.query, *(pairs[(i + k - i % 10) % 20].translation for k in range(10))]
            for i, pair in enumerate(pairs)
        ]
        files[f"{part}_set.csv"] = to_csv(["invented", *(f"english_{k}" for k in range(10))], rows)
        files[f"ground_truth_{part}.csv"] = (
            "correct_position\n" + "0\n1\n2\n3\n4\n5\n6\n7\n8\n9\n" * 2
        )
    return files


def read(files):
    return contest.read_contest([(name, text.encode()) for name, text in files.items() if text])


def test_a_contest_folder_gives_its_submission(contest_files, showwork, write, cache):
    lines = contest_files["test_set.csv"].split("\n")
    lines[3] = "," + lines[3].partition(",")[2]  # a row without a query keeps its line
    contest_files |= {"test_set.csv": "\n".join(lines), "sample_test_submission.csv": "0\n"}
    (folder,) = {write(name, text).parent for name, text in contest_files.items()}
    result = showwork("train", "subword", "--contest", folder, "--set", "final")
    picks = result.out.split()
    assert len(picks) == 20 and picks[3:] == list("34567890123456789")
    assert "n=19" in result.err and "line 4: no evidence" in result.err
    assert sets.task("final").corpus.languages == ("Invented", "English")


def test_a_contest_pair_that_training_has_too_is_told_of(contest_files, unseen):
    assert not any("flatters" in note for r in read(contest_files).reports for note in r.notes)
    leaked = unseen.pairs[25]
    contest_files["training_set.csv"] += f'"{leaked.translation.upper()}","{leaked.query}"\n'
    *_, validation, test = read(contest_files).reports
    assert not validation.notes and "1 of its 20 right pairs are also in the" in test.notes[-1]


def test_a_model_opens_on_its_own_benchmark_and_not_on_what_fitted_it(contest_files, cache):
    early = read(contest_files | {"ground_truth_test.csv": ""}).own
    names = [own_sets.save(own, "final") for own in (early, read(contest_files).own)]
    assert [sets.held_out_from(early.training, f"{name}-subword")[0] for name in names] == names


def test_columns_that_are_chosen_by_hand_name_the_languages():
    file = Upload("notes.csv", b"Gloss,English,Welsh\nN,house,ty\nN,water,dwr\n")
    chosen = {"source": "welsh", "target": "english"}
    corpus, _ = table_corpus(relabel(read_table(file, required=()), chosen), file)
    assert (corpus.languages, corpus.pairs[1].query) == (("Welsh", "English"), "dwr")


def test_without_the_test_answers_the_validation_queries_fit_no_weights(contest_files, unseen):
    own = read(contest_files | {"ground_truth_test.csv": ""}).own
    assert own.validation is None and own.benchmark.corpus.pairs[0].query == unseen.pairs[0].query
    assert len(own.submission.queries) == 20


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"training_set.csv": ""}, "training_set.csv is missing"),
        ({"notes.csv": "a\nb"}, "Cannot tell what notes.csv holds"),
        ({"ground_truth_test.csv": "correct_position\n1\n"}, "1 answers.*20 queries"),
        ({"ground_truth_test.csv": "correct_position\n" + "1\n10\n" * 10}, "count from 1"),
    ],
)
def test_contest_files_that_do_not_fit_are_refused(change, cause, contest_files):
    with pytest.raises(InputError, match=cause):
        read(contest_files | change)


@pytest.mark.parametrize(
    ("pairs", "cause"),
    [([Pair("a", "b")] * 5_001, "5,000 pairs"), ([Pair("a " * 2000, "b " * 2000)], "of words")],
)
def test_a_visitor_is_told_the_limit(pairs, cause, cache):
    with workspace.using(workspace.of_visitor("guest")), pytest.raises(InputError, match=cause):
        bitext.train("classic", Corpus(pairs))


def test_untuned_subword_does_well_on_otomi(cache):
    own = own_sets.divide(elotl.other("otomi"))
    train(own)
    assert runs.load_run("bitext", "mine", "mine-subword").accuracy.value >= 0.95
    assert "Tsunkua" in sets.STORE.credit("mine")
