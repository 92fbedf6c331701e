"""Where long work runs: in this process, in local ones, or on a Dask cluster. The results are the same."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from itertools import islice
from typing import Any, Self, TypeVar

from hexanalog.basics.errors import InputError, SolverError, quoted, whole_number
from hexanalog.machines.batch import available_cores

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_JOBS = 256
_CONNECT_SECONDS, _WORKER_SECONDS = 4, 30


class Workers:
    """`jobs` local processes, one a core if None; or the workers of the Dask scheduler at an address."""

    def __init__(self, jobs: int | None = 1, scheduler: str | None = None) -> None:
        self._jobs = available_cores() if jobs is None else whole_number(jobs, "--jobs", 1, MAX_JOBS)
        self._client: Any = _connect(scheduler) if scheduler else None
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if self._client:
            self._client.close()
        if self._pool:
            # After an error or Ctrl-C, nobody wants the tasks that are still running.
            for process in list(self._pool._processes.values()) if error else []:
                process.terminate()
            self._pool.shutdown(cancel_futures=True)

    def map(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """The results in the tasks' order. Only a few tasks are handed out ahead, so memory stays flat."""
        if self._client:
            ahead = 4 * max(sum(self._client.nthreads().values()), 1)
            return _in_order(partial(self._client.submit, work, pure=False), tasks, ahead)
        if self._jobs == 1:
            return map(work, tasks)
        # A forked child would inherit locks that other threads hold, such as a progress bar's.
        self._pool = self._pool or ProcessPoolExecutor(
            self._jobs, multiprocessing.get_context("spawn"), _follow_parent
        )
        pool = self._pool
        return _in_order(lambda task: pool.submit(work, task), tasks, 4 * self._jobs)


def _in_order(submit: Callable[[Task], Any], tasks: Iterable[Task], ahead: int) -> Iterator[Any]:
    remaining = iter(tasks)
    try:
        waiting = deque(map(submit, islice(remaining, ahead)))
        while waiting:
            result = waiting.popleft().result()
            waiting.extend(map(submit, islice(remaining, 1)))
            yield result
    except BrokenExecutor:
        raise SolverError("A worker process died, perhaps for want of memory.") from None
    except Exception as error:
        if type(error).__module__.startswith("distributed"):
            raise SolverError(f"The cluster failed: {quoted(error, 300)}.") from None
        raise


def _follow_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and ends when the parent does, even if that is killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise SolverError(
            '--scheduler needs Dask. In hexanalog\'s folder, run: pip install ".[cluster]"'
        ) from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (ValueError, AssertionError):
        raise InputError(
            f"--scheduler must be an address such as tcp://127.0.0.1:8786, not {quoted(address)}."
        ) from None
    except (OSError, RuntimeError):
        raise SolverError(f"Can't reach a Dask scheduler at {quoted(address)}.") from None
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError:
        client.close()
        raise SolverError(f"The Dask scheduler at {quoted(address)} has no workers.") from None
    return client
