"""Spreading work over threads. The hot loops release the GIL, so no processes are needed."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from typing import Any, TypeVar

import cv2
from threadpoolctl import ThreadpoolController

from .errors import as_count, require_whole

Item = TypeVar("Item")
Result = TypeVar("Result")

_worker = threading.local()


def thread_count(threads: int | None = None) -> int:
    """`threads` if it is given, else one for each core that this process may use."""
    if threads is not None:
        require_whole("threads", threads := as_count(threads), 1)
        return int(threads)
    return cv2.getNumberOfCPUs()  # unlike os.cpu_count, it heeds affinity and a container's limit


def in_threads(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> Iterator[Result]:
    """Yield ``function(item)`` for each item, in order.

    Only a few items run ahead of the consumer, so memory does not grow with their number. If the
    consumer is interrupted, those stop at their next `checkpoint`.
    """
    threads = thread_count(threads)
    if threads == 1:
        for item in items:
            checkpoint()
            yield function(item)
        return
    abandoned = threading.Event()
    signals = (*getattr(_worker, "signals", ()), abandoned)  # our own caller may be abandoned too
    pool = ThreadPoolExecutor(threads, initializer=setattr, initargs=(_worker, "signals", signals))
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            checkpoint()
            running.append(pool.submit(function, item))
            if len(running) > 4 * threads:
                yield running.popleft().result()
        while running:
            checkpoint()
            yield running.popleft().result()
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def on_a_worker() -> bool:
    """Whether this is one of the threads of `in_threads`."""
    return hasattr(_worker, "signals")


def checkpoint() -> None:
    """End this thread's work if nobody waits for it. Ctrl-C itself reaches only the main one."""
    if any(signal.is_set() for signal in getattr(_worker, "signals", ())):
        raise CancelledError


class _LibrariesOnOneThread:
    """A context in which BLAS and OpenCV start no threads of their own.

    Theirs would fight ours for the cores, and make ``threads=1`` untrue. The settings belong to
    the whole process, so the first thread to enter changes them and the last to leave restores
    them.
    """

    def __init__(self) -> None:
        self._lock, self._inside, self._restore = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if self._inside == 0:
                self._restore.callback(cv2.setNumThreads, cv2.getNumThreads())
                cv2.setNumThreads(1)
                self._restore.enter_context(_thread_pools().limit(limits=1, user_api="blas"))
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if self._inside == 0:
                self._restore.close()


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


libraries_on_one_thread = _LibrariesOnOneThread()
