import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.errors import BusyError, InputError
from core.serving import memory, model_queue


class Thing:
    pass


@pytest.fixture(autouse=True)
def small_budget(monkeypatch):
    monkeypatch.setenv("SHOWWORK_MEMORY", "100")
    memory.clear()
    yield
    memory.clear()


def test_a_thing_is_loaded_once_however_many_ask():
    made, together = [], threading.Barrier(8)

    def ask(_):
        together.wait()
        return memory.keep("a", lambda: made.append(Thing()) or made[-1], 1)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, range(8))) == made * 8


def test_the_thing_used_longest_ago_is_freed_before_the_next_is_loaded():
    memory.keep("a", Thing, 40)
    second = weakref.ref(memory.keep("b", Thing, 40))
    memory.keep("a", Thing, 40)
    assert memory.keep("c", lambda: [second()], 40) == [None]
    assert [memory.holds(key) for key in "abc"] == [True, False, True]


def test_an_evicted_thing_that_is_still_in_use_is_not_loaded_again():
    in_use = memory.keep("a", Thing, 80)
    memory.keep("b", Thing, 80)
    assert not memory.holds("a")
    assert memory.keep("a", Thing, 80) is in_use


def test_a_thing_larger_than_the_budget_is_kept_alone():
    memory.keep("a", Thing, 10)
    memory.keep("b", Thing, 500)
    assert [memory.holds(key) for key in "ab"] == [False, True]


def test_a_failed_load_is_tried_again():
    with pytest.raises(ZeroDivisionError):
        memory.keep("a", lambda: 1 / 0, 1)
    assert memory.keep("a", lambda: 2, 1) == 2


def test_a_budget_that_is_no_number_is_named(monkeypatch):
    monkeypatch.setenv("SHOWWORK_MEMORY", "lots")
    with pytest.raises(InputError, match=r"SHOWWORK_MEMORY.*'lots'"):
        memory.keep("a", Thing, 1)


def test_a_full_queue_refuses_and_then_recovers(monkeypatch):
    monkeypatch.setattr(model_queue, "_places", threading.BoundedSemaphore(1))
    begun, may_end = threading.Event(), threading.Event()

    @model_queue.in_turn
    def work(value):
        begun.set()
        may_end.wait()
        return value

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(work, 1)
        begun.wait()
        with pytest.raises(BusyError):
            work(2)
        may_end.set()
    assert (first.result(), work(3)) == (1, 3)


def test_a_frozen_thing_in_a_cycle_is_still_freed_when_it_is_evicted():
    thing = memory.keep("a", Thing, 80)
    thing.itself, alive = thing, weakref.ref(thing)
    del thing
    gc.freeze()
    memory.keep("b", Thing, 80)
    assert alive() is None
