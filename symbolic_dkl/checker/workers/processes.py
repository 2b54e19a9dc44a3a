"""Worker processes that outlive a call, and that a clock can kill.

They are plain subprocesses: `multiprocessing` would either fork a program that has threads, or import the
user's script again. No library is imported here, so that a worker can start before anything else loads.
"""

import atexit
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple, Self, TypeVar

from symbolic_dkl.core.errors import ClaimError

DECIDE = "symbolic_dkl.checker.decide:decide"
REPLAY = "symbolic_dkl.checker.files.results:replay_task"
CHECK_STEP = "symbolic_dkl.drafts.worker:examine"
DEFAULT_TIMEOUT = 10.0
MAX_TIMEOUT = 1_000_000
# How far the work may run ahead of a slow item. It bounds memory.
LOOKAHEAD = 1000
# Caches grow by about 60 kB a claim, so a worker is replaced after this many tasks.
TASKS_PER_WORKER = 300
# Imports and searches make many objects and few cycles, so Python's 700 wastes time.
OBJECTS_PER_COLLECTION = 50_000
# A fixed hash seed makes SymPy give the same answers in every run. NumPy's idle threads would spin on the
# cores of the other workers.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}

Item = TypeVar("Item")
Answer = TypeVar("Answer")
_END: Any = object()


class Outcome(NamedTuple):
    # The last value that the task yielded, or None.
    value: Any
    seconds: float
    timed_out: bool = False
    # Why the task stopped early, if the clock did not stop it.
    failure: str | None = None


class _Worker:
    def __init__(self, expected_task: str) -> None:
        self.tasks_run = 0
        search_path = os.pathsep.join(entry or os.curdir for entry in sys.path if isinstance(entry, str))
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "symbolic_dkl.checker.workers.serve", expected_task],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **_ENVIRONMENT, "PYTHONPATH": search_path},
            # Ctrl-C is for the parent, which knows which workers to stop.
            start_new_session=True,
        )

    def run(self, task: str, args: tuple[Any, ...], seconds: float) -> Outcome:
        assert self.process.stdin and self.process.stdout
        self.tasks_run += 1
        clock = threading.Timer(seconds, self.process.kill)
        clock.daemon = True
        kind, content, last, started = "", None, None, None
        try:
            # Wrapped as bytes, so that a request that cannot be unpickled fails alone.
            self.process.stdin.write(pickle.dumps(pickle.dumps((task, args, seconds))))
            self.process.stdin.flush()
            while kind not in ("done", "failed"):
                kind, content = pickle.load(self.process.stdout)
                if kind == "started":
                    started = time.monotonic()
                    clock.start()
                elif kind == "value":
                    last = content
                elif kind == "refused":
                    raise content
        except (EOFError, OSError, pickle.UnpicklingError):
            kind, content = "failed", f"its process ended with status {self.stop()}"
        finally:
            clock.cancel()
        elapsed = 0.0 if started is None else time.monotonic() - started
        if elapsed >= seconds:
            return Outcome(last, elapsed, timed_out=True)
        return Outcome(last, elapsed, failure=content if kind == "failed" else None)

    def stop(self) -> int:
        self.process.kill()
        for pipe in filter(None, (self.process.stdin, self.process.stdout)):
            with suppress(OSError):
                pipe.close()
        return self.process.wait()


_idle_by_process: dict[int, list[_Worker]] = {}


def _idle() -> list[_Worker]:
    """A forked child must leave its parent's workers alone."""
    return _idle_by_process.setdefault(os.getpid(), [])


def start_early(task: str, workers: int = 1) -> None:
    """Have so many ready, so that they load while the caller does."""
    _idle()[:0] = [_Worker(task) for _ in range(workers - len(_idle()))]


@atexit.register
def stop_idle() -> None:
    with suppress(IndexError):
        while True:
            _idle().pop().stop()


def _take(task: str) -> _Worker:
    with suppress(IndexError):
        while (worker := _idle().pop()).process.poll() is not None:
            worker.stop()
        return worker
    return _Worker(task)


def _awaited(source: queue.SimpleQueue[Item]) -> Item:
    """Ctrl-C may reach another thread, and then it does not end a wait that has no limit."""
    while True:
        with suppress(queue.Empty):
            return source.get(timeout=0.2)


class Pool:
    """Runs tasks in workers under one timeout. Leaving its `with` block kills those still at work."""

    def __init__(self, timeout: float, jobs: int = 1) -> None:
        if not isinstance(timeout, int | float) or not 0 < timeout <= MAX_TIMEOUT:
            raise ClaimError(
                f"the timeout must be above 0 and at most {MAX_TIMEOUT} seconds, not {timeout!r}"
            )
        if not isinstance(jobs, int) or jobs < 1:
            raise ClaimError(f"jobs must be a whole number from 1 up, not {jobs!r}")
        self.timeout, self.jobs = timeout, jobs
        self._busy: set[_Worker] = set()
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.process.kill()
                worker.process.wait()

    def run(self, task: str, *args: Any) -> Outcome:
        """Run the generator function "module:function". The clock starts once the worker has imported it."""
        with self._lock:
            if self._closed:
                raise RuntimeError("the pool is closed")
            worker = _take(task)
            self._busy.add(worker)
        reusable = False
        try:
            outcome = worker.run(task, args, self.timeout)
            reusable = not (outcome.timed_out or outcome.failure) and worker.tasks_run < TASKS_PER_WORKER
            return outcome
        finally:
            with self._lock:
                self._busy.remove(worker)
                if reusable and not self._closed:
                    _idle().append(worker)
                else:
                    worker.stop()

    def map(
        self, function: Callable[[Item], Answer], items: Iterable[Item], *, in_order: bool = True
    ) -> Iterator[Answer]:
        """In `jobs` threads, apply a function that calls `run`. Answers come in order, or once ready.

        `Executor.map` would read every item first; here a thread reads one when it is free.
        """
        source, reading, room = iter(items), threading.Lock(), threading.Semaphore(LOOKAHEAD)
        slots: queue.SimpleQueue[queue.SimpleQueue[Any]] = queue.SimpleQueue()
        shared: queue.SimpleQueue[Any] = queue.SimpleQueue()

        def work() -> None:
            while room.acquire() and not self._closed:
                slot = queue.SimpleQueue() if in_order else shared
                try:
                    with reading:
                        slots.put(slot)
                        item = next(source, _END)
                    if item is _END:
                        slot.put(_END)
                        return
                    slot.put(function(item))
                except BaseException as error:
                    slot.put(error)
                    return

        for _ in range(self.jobs):
            threading.Thread(target=work, daemon=True).start()
        try:
            # Each thread tells of the end, and out of order another may still be at work.
            for _ in range(1 if in_order else self.jobs):
                while (answer := _awaited(_awaited(slots))) is not _END:
                    if isinstance(answer, BaseException):
                        raise answer
                    yield answer
                    room.release()
        finally:
            self._closed = True
            room.release(self.jobs)
