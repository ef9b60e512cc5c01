"""One visitor in Chromium: start-up, warm interactions and peak memory. Linux only.

The peer is a Streamlit app of one switch. Memory is the server's resident peak, after every page
has been used, and again after a typed story has loaded the default model. Two more servers show
only Home and Solver: the first has to prepare the model, and the second finds it prepared.
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from random import Random

import numpy as np
from playwright.async_api import Browser

from core.stories.models import catalogue

from .journeys import journeys, open_page, type_story
from .timing import print_table
from .visitor import Visitor, chromium, timed_server


async def start_up(browser: Browser, *, peer: bool) -> float:
    """Seconds from starting the app, or the peer, until its first page is drawn."""
    start = time.perf_counter()
    with timed_server(peer=peer) as server:
        visitor = await Visitor.arrive(browser, server)
        await visitor.page.locator("h1").wait_for()
        taken = time.perf_counter() - start
        await visitor.page.context.close()
    return taken


async def use_peer(browser: Browser) -> tuple[float, float]:
    """The peer's 95th percentile for a click in milliseconds, and its peak in megabytes."""
    with timed_server(peer=True) as server:
        visitor = await Visitor.arrive(browser, server)
        delays = [await visitor.do(lambda p: p.get_by_text("Switch").click()) for _ in range(20)]
        await visitor.page.context.close()
        return p95([delay.server for delay in delays]), server.megabytes(peak=True)


async def first_story(browser: Browser, prepared: str) -> tuple[float, float]:
    """On a new server: seconds for the first typed story, and then the peak in megabytes."""
    with timed_server(SHOWWORK_PREPARED=prepared) as server:
        visitor = await Visitor.arrive(browser, server)
        await visitor.do(open_page("Solver"))
        delay = await visitor.do(type_story(40, 3))
        await visitor.page.context.close()
        return delay.server, server.megabytes(peak=True)


def summary(first_stories: list[tuple[float, float]]) -> tuple[float, float, float]:
    """Of several starts: the median and the longest time, and the highest peak."""
    seconds, megabytes = zip(*first_stories, strict=True)
    return statistics.median(seconds), max(seconds), max(megabytes)


def p95(seconds: list[float]) -> float:
    """The 95th percentile, in milliseconds."""
    return 1000 * float(np.percentile(seconds, 95))


async def run(rounds: int, starts: int) -> None:
    """Start the app `starts` times, use every page `rounds` times, and print the tables."""
    async with chromium() as browser:
        ours, theirs = [
            statistics.median([await start_up(browser, peer=peer) for _ in range(starts)])
            for peer in (False, True)
        ]
        peer_delay, peer_memory = await use_peer(browser)
        preparing, later_start = [], []
        for _ in range(starts):
            with tempfile.TemporaryDirectory() as prepared:
                preparing.append(await first_story(browser, prepared))
                later_start.append(await first_story(browser, prepared))
        with timed_server() as server:
            visitor = await Visitor.arrive(browser, server)
            cold: dict[str, tuple[float, float]] = {}
            warm: dict[str, list[float]] = {}
            for turn in range(rounds + 1):
                for title, actions in journeys(Random(turn)).items():
                    taken = [(await visitor.do(act)).server for act in (open_page(title), *actions)]
                    if turn:
                        warm.setdefault(title, []).extend(taken)
                    else:
                        cold[title] = taken[0], server.megabytes(peak=True)
            if server.has_torch():
                raise SystemExit("A page loaded torch without being asked to.")
            light = server.megabytes(peak=True)
            await visitor.do(open_page("Solver"))
            stories = [(await visitor.do(type_story(40 + k, 3 + k))).server for k in range(6)]
            heavy = server.megabytes(peak=True)

    print_table(
        ("Page", "first visit, s", "peak so far, MB", "warm median, ms", "95th percentile"),
        (
            (title, *cold[title], 1000 * statistics.median(each), p95(each))
            for title, each in warm.items()
        ),
    )
    everything = [seconds for each in warm.values() for seconds in each]
    name = catalogue.default_model()
    rows = [
        ("Start of the server to the drawn home page, s", ours, theirs),
        (f"{len(everything)} warm interactions, 95th percentile, ms", p95(everything), peer_delay),
        ("Peak memory with no transformer, MB", light, peer_memory),
        (f"Peak memory with {name}, loading included, MB", heavy, peer_memory),
    ]
    print()
    print_table(("", "app", "peer", "times the peer"), ((*row, row[1] / row[2]) for row in rows))
    print()
    print_table(
        ("Home and Solver only", "first typed story, median s", "slowest", "peak memory, MB"),
        [
            ("The model must be prepared", *summary(preparing)),
            ("It is prepared", *summary(later_start)),
        ],
    )
    print(f"\nA later story takes {statistics.median(stories[1:]):.2f} s.")


def main() -> None:
    """Read the options, and run the benchmark."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=4, help="warm tours of every page")
    parser.add_argument("--starts", type=int, default=5)
    arguments = parser.parse_args()
    asyncio.run(run(arguments.rounds, arguments.starts))


if __name__ == "__main__":
    main()
