"""What the benchmarks share: a stopwatch, a plain table, and a line that names the machine."""

import os
import platform
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Timing:
    """Median seconds for one call."""

    wall: float
    cpu: float


def measure(work: Callable[[], object], *, repeats: int = 5, warm_up: int = 1) -> Timing:
    """Time `work`, after `warm_up` calls that do not count. `cpu` includes child processes."""
    for _ in range(warm_up):
        work()
    walls, cpus = [], []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), _cpu_seconds()
        work()
        walls.append(time.perf_counter() - wall)
        cpus.append(_cpu_seconds() - cpu)
    return Timing(statistics.median(walls), statistics.median(cpus))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table that also lines up in a terminal, and the machine under it."""
    cells = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    for first, *rest in cells:
        figures = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))
        print("|", " | ".join([first.ljust(widths[0]), *figures]), "|")
    print(f"\n{machine()}")


def machine() -> str:
    """The platform, and the cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return (
        f"{platform.system()} {platform.machine()}, {cores} core(s), "
        f"Python {platform.python_version()}"
    )


def _cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return str(value)
