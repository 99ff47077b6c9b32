"""Spreading pure work over processes."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

_MAX_WORKERS = 8


def map_in_workers(work: Callable[[Job], Result], jobs: Iterable[Job], workers: int) -> Iterator[Result]:
    """Like `map`, over at most `workers` processes. Jobs are drawn only a little ahead of their results."""
    workers = min(workers, os.cpu_count() or 1, _MAX_WORKERS)
    # Forking is what makes workers cheap, and it is safe only on Linux, and only while there is one thread.
    if workers < 2 or sys.platform != "linux" or threading.active_count() > 1:
        yield from map(work, jobs)
        return

    from concurrent.futures import Future, ProcessPoolExecutor
    from multiprocessing import get_context

    try:
        pool = ProcessPoolExecutor(workers, get_context("fork"), initializer=_end_with_parent)
    except (OSError, NotImplementedError):  # a sandbox with no shared memory
        yield from map(work, jobs)
        return
    with pool:
        pending: deque[Future[Result]] = deque()
        for job in jobs:
            pending.append(pool.submit(work, job))
            if len(pending) > 4 * workers:
                yield pending.popleft().result()
        for future in pending:
            yield future.result()


def _end_with_parent() -> None:
    """A worker shares its parent's locks, so it must not outlive it, however the parent dies."""
    from multiprocessing import parent_process

    def wait() -> None:
        if parent := parent_process():
            parent.join()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
