import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.errors import InputError
from core.storage import store, workspace


def save(name, size=1):
    store.save(name, store.Manifest("test"), {"a.json": b"1" * size})


def visitor(secret):
    return workspace.using(workspace.of_visitor(secret))


def test_visitors_see_neither_each_other_nor_the_host(cache):
    save("notes/hosts")
    with visitor("one"):
        save("notes/mine")
        first = store.identity("notes/mine")
    with visitor("two"):
        assert store.names("notes") == []
        assert store.exists("stories/tfidf")
        save("notes/mine")
        assert store.identity("notes/mine") != first
    assert store.names("notes") == ["notes/hosts"]


def test_an_identity_changes_with_the_content(cache):
    save("notes/mine")
    before = store.identity("notes/mine")
    save("notes/mine", 2)
    assert store.identity("notes/mine") != before


def test_visitors_have_limited_room_and_the_host_has_not(cache, visitor_limits):
    visitor_limits(stored_bytes=5_000, all_visitors_bytes=6_000)
    save("notes/large", 10_000)
    with visitor("one"):
        save("notes/a", 3_000)
        save("notes/a", 3_001)
        with pytest.raises(InputError, match="A visitor to a shared app can keep"):
            save("notes/b", 3_000)
        assert store.names("notes") == ["notes/a"]
    with visitor("two"), pytest.raises(InputError, match="no room left"):
        save("notes/a", 3_000)


def test_the_folder_of_a_visitor_who_has_long_gone_is_removed(cache):
    for secret in ("gone", "back", "recent"):
        with visitor(secret):
            save("notes/a")
    for secret in ("gone", "back"):
        os.utime(workspace.of_visitor(secret).folder, (0, 0))
    workspace.welcome(workspace.of_visitor("back"))
    left = [workspace.of_visitor(secret).folder.exists() for secret in ("gone", "back", "recent")]
    assert left == [False, True, True]


def test_a_bound_function_keeps_its_workspace_on_another_thread(cache):
    with visitor("one"):
        later = workspace.bound(workspace.current)
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(later).result() == workspace.of_visitor("one")
        assert thread.submit(workspace.current).result() == workspace.of_owner()
