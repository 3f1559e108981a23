"""Running several notebooks at once."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Event
from typing import TypeVar

import psutil

from ..._support.threads import thread_count

Result = TypeVar("Result")

#: The bytes that two chapters may take at their peaks, with some to spare.
TWO_CHAPTERS = 5e9

#: Where Linux states a container's limit, which psutil does not heed.
LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def default_jobs() -> int:
    """Two chapters at once where there are the cores and the memory, and else one."""
    room = psutil.virtual_memory().available
    for limit in LIMITS:
        with suppress(OSError, ValueError):  # there is no such file, or it says "max"
            room = min(room, int(Path(limit).read_bytes()))
    return 2 if thread_count() > 1 and room >= TWO_CHAPTERS else 1


@contextmanager
def side_by_side(
    work: Callable[[Path, Event], Result], notebooks: Iterable[Path], jobs: int
) -> Iterator[Callable[[Path], Result]]:
    """Start ``work(notebook, stop)`` on each in turn, `jobs` at a time.

    This gives a function that waits for a notebook's result. Leaving the block sets `stop`.
    """

    def result_of(notebook: Path) -> Result:
        while wait([started[notebook]], timeout=0.1).not_done:  # Windows interrupts no long wait
            pass
        return started[notebook].result()

    stop, pool = Event(), ThreadPoolExecutor(jobs)
    try:
        started = {one: pool.submit(work, one, stop) for one in dict.fromkeys(notebooks)}
        yield result_of
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
