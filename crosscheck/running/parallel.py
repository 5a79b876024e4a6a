"""Runs jobs on every core, and hands back their outcomes in order."""

from __future__ import annotations

import os
import signal
import sys
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from importlib import import_module
from itertools import islice
from threading import Thread
from typing import Protocol, TypeVar

from crosscheck.findings.results import FailedFile
from crosscheck.running.jobs import Job, JobOutcome

# Workers pay for themselves once this many bytes can be checked beside the largest file.
MIN_SHARED_BYTES = 8_000
# Outcomes that may wait, for each worker, behind a slow file. This bounds the memory of a long run.
BACKLOG = 8

_Done = TypeVar("_Done", covariant=True)


class Task(Protocol[_Done]):
    @property
    def name(self) -> str: ...

    @property
    def size(self) -> int: ...

    def run(self) -> _Done: ...


def run_checks(jobs: Sequence[Job], workers: int | None = None) -> Generator[JobOutcome, None, None]:
    """No worker is started, and no checker imported, until a document is not in the cache."""
    for done, job in enumerate(jobs):
        if (outcome := job.recall()) is None:
            yield from run_jobs(jobs[done:], workers)
            return
        yield outcome


def run_jobs(jobs: Sequence[Task[_Done]], workers: int | None = None) -> Generator[_Done | JobOutcome, None, None]:
    sizes = [job.size for job in jobs]
    workers = min(workers or _cores(), len(jobs))
    if workers < 2 or sum(sizes) - max(sizes) < MIN_SHARED_BYTES:
        yield from (job.run() for job in jobs)
        return
    import_module("crosscheck.findings.checking")  # once, where workers are forked from this process
    done = 0
    while done < len(jobs):
        for outcome in _until_a_worker_dies(jobs[done:], workers):
            done += 1
            yield outcome
        if done < len(jobs):
            yield _alone(jobs[done])
            done += 1


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _alone(job: Task[_Done]) -> _Done | JobOutcome:
    """A worker that dies takes the whole pool with it; only alone does a file show that it is the cause."""
    failure = FailedFile(job.name, f"{job.name} could not be checked: the process was ended, perhaps for its memory")
    done = list(_until_a_worker_dies([job], 1))
    return done[0] if done else JobOutcome(failure)


def depend_on_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it however that is killed."""
    from multiprocessing import parent_process

    def follow() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=follow, daemon=True).start()


def _until_a_worker_dies(jobs: Sequence[Task[_Done]], workers: int) -> Iterator[_Done]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import active_children, get_context

    others = set(active_children())
    # From Python 3.14 the default is a server, whose workers import everything again and which outlives the run.
    context = get_context("fork" if sys.platform == "linux" else None)
    pool = ProcessPoolExecutor(workers, context, initializer=depend_on_parent)
    try:
        submitted = (pool.submit(job.run) for job in jobs)
        waiting = deque(islice(submitted, BACKLOG * workers))
        while waiting:
            yield waiting.popleft().result()
            waiting.extend(islice(submitted, 1))
    except BrokenProcessPool:
        return
    except BaseException:
        for worker in set(active_children()) - others:
            worker.terminate()
        raise
    finally:
        pool.shutdown()
