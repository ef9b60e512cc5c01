"""A class of visitors in Chromium, in public mode, on all pages and typing stories. Linux only.

Each types stories with numbers that no other has, and must get the answer to those. The peer is
one visitor alone on the same server. The browsers run on this machine too, when the server is idle.
`--minutes 30` shows whether the server's memory levels off.
"""

import argparse
import asyncio
import os
import statistics
import time
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count
from random import Random

import numpy as np

from .journeys import journeys, open_page, type_story
from .serving import Server
from .timing import print_table
from .visitor import Action, Delay, Visitor, chromium, timed_server

STORY_SHARE = 0.25  # of page visits
STORY, OTHER = "A typed story", "Anything else"
_numbers = count(1000, 7)


@dataclass
class ClassSession:
    """What a group of visitors does until the time `end`, and what they meet."""

    pause: float = 0.0  # mean seconds between two actions of one visitor
    end: float = float("inf")
    delays: defaultdict[str, list[Delay]] = field(default_factory=lambda: defaultdict(list))
    errors: list[str] = field(default_factory=list)
    wrong_answers: int = 0

    async def act(self, visitor: Visitor, action: Action, kind: str, rng: Random) -> bool:
        """Pause, and then time one action. Returns False if the session ended before it."""
        await asyncio.sleep(rng.uniform(0, 2 * self.pause))
        if time.monotonic() >= self.end:
            return False
        self.delays[kind].append(await visitor.do(action))
        return True

    async def solve(self, visitor: Visitor, rng: Random) -> None:
        """Type two stories into the Solver, and check their answers."""
        await self.act(visitor, open_page("Solver"), OTHER, rng)
        for _ in range(2):
            had, lost = next(_numbers), rng.randint(2, 900)
            if await self.act(visitor, type_story(had, lost), STORY, rng):
                shown = await visitor.page.get_by_test_id("stMain").inner_text()
                if f"{had} − {lost} = {had - lost}" not in shown.replace(",", ""):
                    self.wrong_answers += 1

    async def browse(self, visitor: Visitor, title: str, rng: Random) -> None:
        """Open the page `title`, and use its controls."""
        for action in (open_page(title), *journeys(rng)[title]):
            await self.act(visitor, action, OTHER, rng)

    async def attend(self, visitor: Visitor, rng: Random) -> None:
        """Go from page to page at random, until the session ends."""
        last = "Home"
        while time.monotonic() < self.end:
            title = rng.choice([title for title in journeys(rng) if title != last])
            try:
                if last != "Solver" and rng.random() < STORY_SHARE:
                    title = "Solver"
                    await self.solve(visitor, rng)
                else:
                    await self.browse(visitor, title, rng)
            except Exception as error:  # whatever it is, it is counted and printed
                self.errors.append(f"{title}: {error}")
            last = title

    async def alone(self, visitor: Visitor) -> "ClassSession":
        """Use every page once, with no pauses. Returns this session."""
        for _ in range(3):
            await self.solve(visitor, Random(0))
            await visitor.do(open_page("Home"))
        for title in journeys(Random(0)):
            await self.browse(visitor, title, Random(0))
        return self


async def watch_memory(server: Server, end: float) -> list[float]:
    """The median of each minute, in megabytes."""
    samples = []
    while time.monotonic() < end:
        samples.append((int((end - time.monotonic()) // 60), server.megabytes()))
        await asyncio.sleep(1)
    minutes = dict.fromkeys(minute for minute, _ in samples)
    return [statistics.median(size for at, size in samples if at == minute) for minute in minutes]


def growth(sizes: list[float]) -> str:
    """How fast memory grew in each half of the minutes, by a straight line through their sizes."""
    middle = len(sizes) // 2
    if middle < 2:
        return "too few minutes to tell"
    first, second = (
        statistics.linear_regression(range(len(half)), half).slope
        for half in (sizes[:middle], sizes[middle:])
    )
    return f"{first:+.1f} in the first half, {second:+.1f} in the second"


async def run(size: int, minutes: int, warm_up: int, pause: float) -> bool:
    """Serve `size` visitors and print the results. Returns whether nothing went wrong."""
    with timed_server(SHOWWORK_PUBLIC="1") as server:
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))  # for the browsers to inherit
        async with chromium() as browser:
            visitors = [await Visitor.arrive(browser, server)]
            await ClassSession().alone(visitors[0])
            peer = await ClassSession().alone(visitors[0])
            visitors += [await Visitor.arrive(browser, server) for _ in range(size - 1)]
            session = ClassSession(pause, time.monotonic() + 60 * (warm_up + minutes))
            attending = asyncio.gather(*map(session.attend, visitors, map(Random, range(size))))
            sizes = await watch_memory(server, session.end)
            await attending
            peak, log = server.megabytes(peak=True), server.log.read_text()

    rows = []
    for kind in (STORY, OTHER):
        taken = [(1000 * delay.server, 1000 * delay.seen) for delay in session.delays[kind]]
        (median, seen), (slow, slow_seen) = np.percentile(taken, [50, 95], axis=0).tolist()
        alone = 1000 * statistics.median(delay.server for delay in peer.delays[kind])
        rows.append((kind, len(taken), median, slow, median / alone, seen, slow_seen))
    header = ("count", "server median, ms", "95th", "times one visitor", "drawn median, ms", "95th")
    print_table((f"{size} visitors", *header), rows)
    for label, part in (("Warm-up", sizes[:warm_up]), ("After it", sizes[warm_up:])):
        print(f"{label}, MB by minute:", ", ".join(f"{each:,.0f}" for each in part))
    print(f"Growth after the warm-up, MB a minute: {growth(sizes[warm_up:])}.")
    errors = [*session.errors, log] if "Traceback" in log else session.errors
    print(f"Peak: {peak:,.0f} MB. Errors: {len(errors)}. Wrong answers: {session.wrong_answers}.")
    print(*errors, sep="\n")
    return not errors and not session.wrong_answers


def main() -> None:
    """Run the class, and exit with 1 if there was an error or a wrong answer."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--minutes", type=int, default=5)
    parser.add_argument("--warm-up", type=int, default=2, help="minutes before those")
    parser.add_argument("--pause", type=float, default=10, help="mean seconds between actions")
    given = parser.parse_args()
    passed = asyncio.run(run(given.visitors, given.minutes, given.warm_up, given.pause))
    raise SystemExit(0 if passed else 1)


if __name__ == "__main__":
    main()
