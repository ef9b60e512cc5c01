"""`corpus check`: each kind of fault is found, and no pair is judged by a model that saw it."""

import csv
import io

import numpy as np
import openpyxl
import pytest

from core.bitext import Corpus, Pair
from core.bitext.building import checking, faults, slips, spoiling
from core.bitext.building.cleaning import Cleaning, PairDecision, PairFilter
from core.bitext.building.faults import Fault
from core.bitext.corpus.pairs import distinct

COUNTS = {
    Fault.UNRELATED: 6,
    Fault.COPY: 2,
    Fault.CUT_SHORT: 2,
    Fault.SWAPPED: 2,
    Fault.DUPLICATE: 2,
    Fault.SLIPPED: 5,
}


@pytest.fixture(scope="module", autouse=True)
def few_folds():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(checking, "fold_count", lambda pairs: 3)
        yield


@pytest.fixture(scope="module")
def clean(invented):
    return [pair for pair in distinct(invented.pairs) if len(pair.translation.split()) > 2]


@pytest.fixture(scope="module")
def spoiled(clean):
    pairs, planted = spoiling.spoil(clean, COUNTS)
    numbered = [Pair(p.query, p.translation, line=k + 1) for k, p in enumerate(pairs)]
    return checking.check(Corpus(numbered, ("Invented", "English"))), planted


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_the_spoiled_pairs_get_the_lowest_scores(spoiled):
    checked, planted = spoiled
    assert len(set(checked.ranking[: len(planted)]) & set(planted)) >= len(planted) - 1
    assert all((each.score < 0) == bool(each.faults) for each in checked.findings)
    assert checked.count() <= len(planted) + 2 and not checked.notes


@pytest.mark.parametrize("fault", Fault)
def test_each_fault_is_named(spoiled, fault):
    checked, planted = spoiled
    places = [place for place in planted if planted[place] is fault]
    named = [place for place in places if fault in checked.findings[place].faults]
    assert len(named) >= max(len(places) - 1, 2)
    assert all(checked.reasons(place) for place in named)


def test_a_slip_and_a_duplicate_name_their_lines(spoiled):
    checked, planted = spoiled
    slipped = min(place for place in planted if planted[place] is Fault.SLIPPED)
    assert f"on line {slipped + 2}." in checked.reasons(slipped)[0]
    repeat = next(place for place in planted if planted[place] is Fault.DUPLICATE)
    original = checked.corpus.pairs[checked.findings[repeat].original]
    assert original.query == checked.corpus.pairs[repeat].query and original.line <= repeat
    assert not checked.findings[original.line - 1].faults


def test_a_sound_pair_shows_its_links(spoiled, roots):
    checked, _ = spoiled
    (first, second), links = checked.alignment(checked.ranking[-1])
    assert {second[j] for i, j in links if roots[second[j]] in first[i]} == set(second)


def test_no_model_measures_a_pair_that_it_learnt_from(clean, monkeypatch):
    measured = []

    class Watched(checking.Witnesses):
        def __init__(self, training, *rest):
            super().__init__(training, *rest)
            self.seen = {(pair.query, pair.translation) for pair in training.pairs}

        def with_links(self, pairs, *rest, **options):
            measured.extend((pair.query, pair.translation) in self.seen for pair in pairs)
            return super().with_links(pairs, *rest, **options)

    monkeypatch.setattr(checking, "Witnesses", Watched)
    checking.check(Corpus([*clean[:40], *clean[:10]]), more=clean[20:45])
    assert len(measured) > 75 and not any(measured)


def test_a_slip_through_most_of_a_file_is_found(clean):
    shifted = [Pair(a.query, b.translation) for a, b in zip(clean[11:], clean[10:], strict=False)]
    checked = checking.check(Corpus([*clean[:10], *shifted]))
    assert [each.offset for each in checked.findings[:8]] == [0] * 8
    assert {each.offset for each in checked.findings[12:-1]} == {1}


def test_a_corpus_of_unrelated_sentences_gets_a_warning(clean):
    assert "learnt too little" in checking.check(Corpus(spoiling.mismatched(clean))).notes[0]


def test_one_odd_line_is_no_slip():
    evidence = np.array([[3.0, -3, -3]] * 3 + [[-2.0, -3, 2]] + [[3.0, -3, -3]] * 3)
    assert not slips.likeliest_offsets(evidence, slips.CHANGE_BY_WORDS).any()


def test_a_near_copy_counts_unless_the_languages_are_close():
    near = ("the house is very old", "the house is very olde")
    assert faults.find_copies([near, ("dog", "perro"), ("water", "agua")]).tolist()[0]
    related = [("la casa es grande", "a casa é grande"), ("el gato come", "o gato come")]
    assert faults.find_copies([near, *related, ("sí", "sí")]).tolist() == [False] * 3 + [True]


def test_decisions_make_the_clean_corpus(spoiled):
    checked, planted = spoiled
    swapped = next(place for place in planted if planted[place] is Fault.SWAPPED)
    copy, sound = checked.ranking[0], checked.ranking[-1]
    decisions = {swapped: PairDecision.TURN, copy: PairDecision.KEEP, sound: PairDecision.DROP}
    cleaning = Cleaning(checked, decisions)
    assert cleaning.kept[swapped].query == checked.corpus.pairs[swapped].translation
    assert copy in cleaning.kept and sound not in cleaning.kept
    assert len(cleaning.kept) == len(checked.corpus) - checked.count() + 1
    assert len(Cleaning(checked, decisions, keeps_undecided=True).kept) == len(checked.corpus) - 1
    assert len(cleaning.listed(PairFilter.UNDECIDED)) == checked.count() - 2


def test_the_command_keeps_lines_and_the_order_of_columns(showwork, write, clean, tmp_path):
    lines = ["spanish\tnahuatl", *(f"{p.translation}\t{p.query}" for p in clean[:60])]
    lines[5:5] = ["", "only one side\t", "=same text\t=same text", "...\tin mikalu"]
    file = write("pairs.tsv", "\n".join(lines))
    done = showwork("corpus", "check", file, "--clean", tmp_path / "clean.csv")
    found = {int(row["line"]): row for row in rows(done.out)}
    assert list(found[2]) == ["line", "score", "flags", "spanish", "nahuatl"]
    assert list(found) == [2, 3, 4, 5, *range(8, 66)] and "line 7: skipped" in done.err
    assert found[10]["spanish"] == clean[4].translation
    assert (found[8]["flags"], found[8]["nahuatl"]) == ("copy", "'=same text")
    assert found[9]["flags"] == "not-a-translation"
    kept = [int(row["line"]) for row in rows((tmp_path / "clean.csv").read_text())]
    assert kept == [line for line, row in found.items() if not row["flags"]]


def test_a_few_pairs_are_checked_by_rules_alone(showwork, write):
    first = write("a.txt", "uno\n\ndos gatos\nhola\nuno\n1612\nsí\n")
    second = write("b.txt", f"one\n\ntwo cats\nhola\nOne.\n1612\n{'yes and much more ' * 5}\n")
    done = showwork("corpus", "check", first, second)
    flags = {row["line"]: row["flags"] for row in rows(done.out)}
    assert flags == {"1": "", "3": "", "4": "copy", "5": "duplicate", "6": "copy", "7": "cut-short"}
    assert "only copies, duplicates and lengths" in done.err
    assert showwork("corpus", "check", write("one.txt", "uno ||| one")).code == 0


def test_an_output_has_the_format_that_its_name_says(showwork, write, tmp_path):
    file = write("pairs.txt", "uno ||| one\n=dos ||| =dos")
    showwork("corpus", "check", file, "--out", tmp_path / "a.xlsx", "--clean", tmp_path / "b.tsv")
    *_, copy = openpyxl.load_workbook(tmp_path / "a.xlsx").active.values
    assert copy == (2, -12, "copy", "=dos", "=dos")
    assert (tmp_path / "b.tsv").read_text() == "line\tsource\ttarget\n1\tuno\tone\n"


def test_the_original_is_never_written_over(showwork, write):
    file = write("pairs.txt", "uno ||| one")
    for option in ("--out", "--clean"):
        done = showwork("corpus", "check", file, option, file)
        assert done.code == 2 and "never changed" in done.err
    assert file.read_text() == "uno ||| one"
