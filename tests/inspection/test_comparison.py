"""Two runs compared, and the table of results."""

import io
import json
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, multinomial

from core import subjects
from core.errors import InputError
from core.inspection import catalogue, report, results
from core.inspection.calibration import calibrate
from core.inspection.catalogue import RunKey
from core.inspection.comparison import compare, groups, telling
from core.inspection.paired import PairedTest
from core.storage import store
from core.storage.runs import load_run


def examples(model):
    return catalogue.load(RunKey("stories", "examples", model))


@pytest.mark.parametrize(("first", "second"), [(12, 2), (0, 5), (7, 7), (167, 99), (1, 0)])
def test_the_p_value_is_the_exact_binomial_one(first, second):
    expected = binomtest(first, first + second).pvalue
    assert PairedTest(30, first, second, 9).p_value == pytest.approx(expected)


def test_the_interval_covers_the_true_difference_about_95_times_in_100():
    chances, size, covered = (0.5, 0.22, 0.08, 0.2), 30, 0
    tables = [(*c, size - sum(c)) for c in product(range(size + 1), repeat=3) if sum(c) <= size]
    for counts, chance in zip(tables, multinomial.pmf(tables, size, chances), strict=True):
        low, high = PairedTest(*counts).interval
        assert -1 - 1e-9 <= low <= PairedTest(*counts).difference <= high <= 1 + 1e-9
        covered += chance * (low <= chances[1] - chances[2] <= high)
    assert 0.94 < covered < 0.975


def test_the_verdict_in_words():
    assert PairedTest(5, 2, 12, 1).headline("A", "B") == "B is better than A on this set."
    assert PairedTest(5, 4, 2, 1).headline("A", "B") == "A is ahead of B, but that could be chance."
    assert (
        PairedTest(5, 0, 0, 1).headline("A", "B") == "A and B are right on exactly the same cases."
    )
    assert "in 69% of tries (exact McNemar test, p = 0.688)" in PairedTest(5, 4, 2, 1).explanation(
        "A", "B"
    )


def test_runs_are_paired_by_id_and_not_by_place():
    base, small = examples("base"), examples("small")
    right = [set(each.table.index[each.table["correct"]]) for each in (base, small)]
    pair = compare(base.run, replace(small.run, items=small.run.items[::-1]))
    table = pair.table(base, small)
    assert set(groups(table)["first"]["id"]) == right[0] - right[1]
    assert set(groups(table)["differ"]["id"]) == right[0] ^ right[1]
    assert (pair.paired.second, pair.notes) == (len(right[1] - right[0]), ())


def test_cases_that_one_run_lacks_are_reported():
    base, small = examples("base").run, examples("small").run
    pair = compare(base, replace(small, items=small.items[100:]))
    assert pair.paired.total == 50 and "base has 100 more" in pair.notes[0]
    with pytest.raises(InputError, match="no case in common"):
        compare(replace(base, items=base.items[:9]), replace(small, items=small.items[9:]))
    with pytest.raises(InputError, match="changed between"):
        compare(base, replace(small, manifest=replace(small.manifest, data={"examples": "old"})))


def test_a_planted_weakness_is_the_surest_slice_and_holm_clears_no_other():
    base = examples("base")
    items = base.run.items
    weak = items.assign(correct=items["correct"] & (items["kind"] != "groups"))
    gaps = compare(base.run, replace(base.run, model="weak", items=weak)).gaps(base, base)
    assert gaps[0].written == "kind:groups" and gaps[0].paired.second == 0
    assert all(
        gap.paired.p_value < 0.05 / (len(gaps) - k) for k, gap in enumerate(gaps) if gap.clear
    )
    assert gaps[0].clear and any(gap.paired.p_value < 0.05 and not gap.clear for gap in gaps)
    assert [gap.written for gap in telling(gaps) if gap.facet.key == "kind"] == ["kind:groups"]


def test_calibration_and_coverage_by_hand():
    confidence = [0.1, 0.1, 0.3, 0.3, 0.5, 0.5, 0.9, 0.9, 0.9, 0.9, np.nan]
    correct = np.array([0, 0, 0, 1, 1, 0, 1, 1, 1, 1, 1], bool)
    items = pd.DataFrame({"id": "", "prediction": "", "correct": correct, "confidence": confidence})
    run = replace(examples("base").run, items=items)
    found = calibrate(run)
    assert [group.accuracy.value for group in found.bins] == [0, 0.5, 0.5, 1]
    assert found.error == pytest.approx((0.1 + 0.2 + 0 + 0.1 + 0.1) / 5)
    steps = [(g.confidence, g.accuracy.right, g.accuracy.total) for g in found.coverage]
    assert steps == [(0.9, 4, 4), (0.5, 5, 6), (0.3, 6, 8), (0.1, 6, 10)]
    assert calibrate(replace(run, items=items.assign(confidence=np.nan))) is None


def test_the_order_of_equally_sure_cases_does_not_change_the_calibration():
    items = pd.DataFrame({"id": "", "prediction": "", "correct": [True] * 70 + [False] * 30})
    found = calibrate(replace(examples("base").run, items=items.assign(confidence=0.7)))
    assert len(found.bins) == 1 and found.error == pytest.approx(0)


def test_the_export_of_two_runs_has_numbers_that_a_spreadsheet_reads():
    first, second = examples("small"), examples("tfidf")
    pair = compare(first.run, second.run)
    exported = report.paired_csv(pair.table(first, second), pair.names)
    row = pd.read_csv(io.StringIO(exported), index_col="id", dtype=str).loc["change-15"]
    assert (row["answer"], row["small says"]) == ("-5", "11")


def test_results_come_from_every_run_with_nothing_downloaded(no_datasets, showwork):
    printed, listed = showwork("results", "--markdown").out, 0
    for subject in subjects.REGISTRY:
        for board in results.boards(subject):
            for line in board.lines:
                if line.accuracy:
                    listed += 1
                    assert line.accuracy == load_run(subject, board.dataset, line.name).accuracy
                    assert f"| `{line.name}` | {line.accuracy.value:.3f} |" in printed
    assert listed == len(store.names("runs"))
    assert "| 0.924 † |" in printed and "on another split: the contest's own" in printed
    assert "| 0.542 |" in printed and "(Amini et al., 2019), on the same split" in printed


def test_the_command_needs_no_download_for_the_test(no_datasets, showwork):
    done = showwork("compare", "programs", "test", "combined", "neighbours", "--json")
    result = json.loads(done.out)
    accuracies = [load_run("programs", "test", run["name"]).accuracy for run in result["runs"]]
    assert result["first"] - result["second"] == accuracies[0].right - accuracies[1].right
    assert result["slices"] is None and "data fetch mathqa" in done.err


def test_the_command_prints_what_the_page_shows(showwork):
    out = showwork("compare", "stories", "examples", "small", "base").out
    assert out.startswith("base is better than small") and "Holm" in out and "calibration" in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("stories examples base", "two runs"),
        ("stories examples base huge", "has runs of base, small, tfidf"),
        ("stories nowhere base small", "There are runs on examples"),
        ("stories examples base absent.csv", "Could not read absent.csv"),
        ("programs nowhere --template", "nowhere"),
        ("bitext nowhere --template", "nowhere"),
    ],
)
def test_bad_arguments_name_their_cause(showwork, arguments, cause):
    done = showwork("compare", *arguments.split())
    assert done.code == 2 and cause in done.err
