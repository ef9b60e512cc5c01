import json

import pytest

from core import bitext
from core.bitext import Side
from core.data.exports import to_csv
from core.storage import runs


@pytest.fixture
def pairs(write, invented, roots):
    rows = [(pair.query, pair.translation) for pair in invented.pairs[:90]]
    rows += [(root, word) for word, root in roots.items()]
    return write("pairs.csv", to_csv(["nahuatl", "spanish"], rows))


def test_the_shipped_model_retrieves_and_looks_up(showwork, write):
    queries = write("q.csv", "nahuatl,spanish_0,spanish_1\nnoyollotzin,mi casa,mi corazón\n")
    assert showwork("retrieve", "--queries", queries).out == "1\n"
    found = json.loads(showwork("lexicon", "atl", "--reverse", "--json").out)
    assert found["translations"][0]["word"] == "agua"
    assert found["direction"] == "t(Spanish | Nahuatl)"


@pytest.mark.parametrize("kind", ["classic", "subword"])
@pytest.mark.parametrize("header", ["nahuatl,spanish_0,spanish_1", "Invented,English 0,English 1"])
def test_every_row_gets_a_line_and_doubts_are_noted(kind, header, showwork, write, pairs):
    rows = "mikalu,house,water\n,house,water\nparvik,,house\nmikalu,moon,moon\nparvik,house,moon\n"
    queries = write("q.csv", f"{header}\n{rows}")
    result = showwork("retrieve", "--queries", queries, "--train", pairs, "--model", kind)
    assert [result.out.split()[k] for k in (0, 2, 3, 4)] == ["1", "1", "0", "0"]
    assert "line 3: no evidence" in result.err and "line 5: a tie" in result.err


def test_a_table_or_a_header_is_not_silently_taken_for_a_list(showwork, write, pairs):
    def retrieve(queries):
        files = write("q.csv", queries), write("p.txt", "house\nwater\n")
        return showwork("retrieve", "--queries", files[0], "--pool", files[1], "--train", pairs)

    for header in ("nahuatl,spanish_0,spanish_1", "ID;Nahuatl"):
        refused = retrieve(f"{header}\n1,2,3\n")
        assert (refused.code, refused.out) == (2, "") and "q.csv is a table" in refused.err
    noted = retrieve("nahuatl\nmikalu\n")
    assert noted.out.split()[1:] == ["1"] and "counts as sentence 0" in noted.err


def test_a_word_of_the_other_language_is_pointed_out(showwork, pairs):
    asked = "--train", pairs, "--model", "classic"
    assert "is Nahuatl, add --reverse" in showwork("lexicon", "mikalu", *asked).err
    assert "--reverse" not in showwork("lexicon", "water", *asked).err


def test_a_pool_keeps_its_indices_past_blank_lines_and_inner_breaks(showwork, write, pairs):
    queries = write("q.txt", "mikalu\nparvik\u2028obzanu\nburgat\n")
    pool = write("p.txt", "house\rmoon\n\nstone\nwater\n")
    result = showwork("retrieve", "--queries", queries, "--pool", pool, "--train", pairs)
    assert result.out == "3\n0\n2\n"


@pytest.mark.parametrize("kind", ["classic", "subword"])
def test_nan_is_a_word_and_an_empty_side_is_reported(kind, showwork, write):
    pairs = write("p.csv", "nahuatl,spanish\nnan,madre\nNA,yo\nnull,nada\natl,\n")
    result = showwork("lexicon", "madre", "--train", pairs, "--model", kind, "--json")
    assert json.loads(result.out)["translations"][0]["word"] == "nan"
    assert "line 5: skipped" in result.err


def test_nahuatl_spelling_applies_only_when_asked(showwork, write):
    pairs = write("p.txt", "qualli||| bueno\nin atl||| el agua\n")
    assert showwork("lexicon", "kuali", "--reverse", "--train", pairs).code == 2
    folded = showwork("lexicon", "kuali", "--reverse", "--train", pairs, "--spelling", "nahuatl")
    assert "bueno" in folded.out


def test_a_trained_model_is_stored_and_used_by_name(showwork, write, invented, cache):
    files = [write(f"{side}.txt", "\n".join(invented.texts(side))) for side in Side]
    trained = showwork(
        "train", "subword", "--pairs", files[0], "--pairs", files[1], "--name", "own"
    )
    assert "Held out, 1 of 10: 1.000" in trained.out and "Source to Target" in trained.err
    assert "· 0 (Source–Target)" in showwork("evaluate", "bitext", "--model", "own").out
    assert "mikalu" in showwork("lexicon", "water", "--model", "own").out
    assert "water" in showwork("search", "mikalu", "--model", "own", "--top", "1").out
    assert "water\t" in showwork("lexicon", "--all", "--model", "own").out
    rows = write("a.txt", "mikalu parvik ||| house water\n ||| moon\nobzanu ||| moon\n")
    assert showwork("align", rows, "--model", "own").out == "0-1 1-0\n\n0-0\n"


def test_two_files_out_of_step_are_refused(showwork, write, invented, cache):
    left = write("a.txt", "\n".join(invented.texts(Side.QUERY)).replace("\n", "\n\n", 1))
    right = write("b.txt", "\n".join(invented.texts(Side.CANDIDATE)))
    result = showwork("train", "classic", "--pairs", left, "--pairs", right)
    assert result.code == 2 and all(part in result.err for part in ("201", "200", "line 2"))


def test_evaluate_prints_each_signal_and_records_the_run(showwork, cache, shipped, monkeypatch):
    monkeypatch.setattr(bitext, "load", lambda name, progress: shipped[name])
    result = showwork("evaluate", "bitext", "--model", "classic", "--on", "validation")
    again, first = (runs.load_run("bitext", "validation", n) for n in ("classic.local", "classic"))
    assert again.accuracy == first.accuracy and str(first.accuracy) in result.out
    assert "Length: alone" in result.out and "one-word queries" in result.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["lexicon"], "Give a WORD"),
        (["lexicon", "agua", "--model", "big"], "no model 'big'"),
        (["lexicon", "agua", "--model", "minilm"], "no lexicon"),
        (["lexicon", "agua", "--spelling", "nahuatl"], "goes with --train"),
        (["lexicon", "watre", "--train", "PAIRS"], "Try: water"),
        (["retrieve", "--queries", "PAIRS"], "numbered from 0"),
        (["train", "subword", "--name", "subword"], "is shipped"),
        (["train", "subword", "--pairs", "PAIRS", "--name", "classic"], "built in"),
        (["train", "classic", "--pairs", "PAIRS", "--set", "test"], "built in"),
        (["train", "classic", "--pairs", "PAIRS", "--held-out", "100"], "at most half"),
        (["train", "classic", "--pairs", "PAIRS", "--corpus", "otomi"], "Give one of"),
        (["train", "classic", "--set", "absent"], "no set"),
        (["evaluate", "bitext", "--on", "reserved"], "no benchmark"),
    ],
)
def test_bad_input_exits_with_one_line(arguments, cause, showwork, pairs):
    result = showwork(*(pairs if each == "PAIRS" else each for each in arguments))
    assert (result.code, result.out) == (2, "")
    assert cause in result.err and result.err.count("\n") == 1


def test_links_come_with_their_sentences_and_count_chinese_characters(showwork, write):
    pairs = write(
        "p.txt", "水猫 ||| water cat\n水狗 ||| water dog\n火猫 ||| fire cat\n火狗 ||| fire dog\n"
    )
    asked = "align", write("a.txt", "狗水 ||| water  dog\n"), "--train", pairs, "--model", "classic"
    table = showwork(*asked, "--sentences")
    assert table.out == "source\ttarget\tlinks\n狗 水\twater dog\t0-1 1-0\n"
    plain = showwork(*asked)
    assert plain.out == "0-0 0-1\n" and "--sentences" in plain.err


def test_what_search_finds_is_no_formula_in_a_spreadsheet(showwork, write):
    pairs = write("p.txt", "=SUM(atl) ||| @water\ncalli ||| house\n")
    found = showwork("search", "water", "--train", pairs, "--model", "classic", "--top", "1")
    assert found.out.rstrip("\n").split("\t")[1:] == ["'=SUM(atl)", "'@water"]
