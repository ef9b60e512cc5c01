from core.data.registry import DATA_SETS


def test_home_introduces_each_part_and_credits_every_data_set(run_page, no_datasets):
    app = run_page("home")
    assert not app.exception
    assert [h.value for h in app.header][:3] == ["Word problems", "MathQA", "Nahuatl"]
    credits = app.table[0].value.to_csv().replace("\\", "")
    for data_set in DATA_SETS.values():
        assert data_set.title in credits
        assert data_set.licence in credits
