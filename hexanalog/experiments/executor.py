"""Where long work runs: in this process, in local ones, or on a Dask cluster. The results are the same."""

import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, Self, TypeVar, cast

from hexanalog.basics.caller import for_this_caller, setting
from hexanalog.basics.cores import available_cores
from hexanalog.basics.errors import InputError, SolverError, whole_number
from hexanalog.basics.extras import missing_extra
from hexanalog.basics.phrases import quoted

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_JOBS = 256
_CONNECT_SECONDS, _WORKER_SECONDS = 4, 30
# A worker leaves Ctrl-C to its parent, and finds modules where its parent does.
_WORKER = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path[:] = sys.argv[1:]; "
    f"from {__name__} import _serve; _serve()"
)


class Workers:
    """`jobs` local processes, one a core if None; or the workers of the Dask scheduler at an address."""

    def __init__(self, jobs: int | None = 1, scheduler: str | None = None) -> None:
        self._jobs = available_cores() if jobs is None else whole_number(jobs, setting("jobs"), 1, MAX_JOBS)
        self._client: Any = _connect(scheduler) if scheduler else None
        self._pool = _Processes(self._jobs)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._client:
            self._client.close()
        self._pool.close()

    def map(self, work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """The results in the tasks' order. Only a few tasks are handed out ahead, so memory stays flat."""
        work = for_this_caller(work)
        if self._client:
            ahead = 4 * max(sum(self._client.nthreads().values()), 1)
            return _in_order(partial(self._client.submit, work, pure=False), tasks, ahead)
        if self._jobs == 1:
            return map(work, tasks)
        return _in_order(partial(self._pool.submit, work), tasks, 4 * self._jobs)


class _Processes:
    """Fresh interpreters, each served by a thread.

    multiprocessing would either fork, with locks that other threads hold, or run the caller's script again.
    """

    def __init__(self, jobs: int) -> None:
        self._threads, self._own = ThreadPoolExecutor(jobs), threading.local()
        self._started: list[subprocess.Popen[bytes]] = []
        self._lock, self._closed = threading.Lock(), False

    def submit(self, work: Callable[[Task], Any], task: Task) -> Any:
        return self._threads.submit(self._run, _packed(partial(work, task)))

    def close(self) -> None:
        """Nobody wants the tasks that are still running."""
        with self._lock:
            self._closed = True
            for process in self._started:
                process.terminate()
        self._threads.shutdown(cancel_futures=True)
        for process in self._started:
            with suppress(OSError), process:
                process.kill()

    def _run(self, call: bytes) -> Any:
        with self._lock:
            if self._closed:
                raise CancelledError
            if not hasattr(self._own, "process"):
                self._own.process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _WORKER, *map(str, sys.path)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                )
                self._started.append(self._own.process)
        process = self._own.process
        try:
            pickle.dump(call, process.stdin)
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise SolverError("A worker process died, perhaps for want of memory.") from None
        result, error = pickle.loads(answer)
        if error:
            raise error
        return result


def _packed(value: object) -> bytes:
    with suppress(pickle.PicklingError, AttributeError, TypeError):
        if b"__main__" not in (data := pickle.dumps(value)):
            return data
    # A class from a script or a notebook can't be imported over there, so it goes whole.
    from numba import cloudpickle

    try:
        return bytes(cast(Any, cloudpickle).dumps(value))
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(f"This work can't go to another process, so use one job: {error}.") from None


def _serve() -> None:
    """A worker's life. It ends with its input, so also when its parent is killed."""
    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever the work reads or prints must stay clear of those two pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr

    def listen() -> None:
        try:
            while True:
                calls.put(pickle.load(requests))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            answer = _packed((pickle.loads(calls.get())(), None))
        except Exception as error:
            error.add_note(f"In a worker:\n{traceback.format_exc()}")
            answer = _packed((None, error))
        try:
            pickle.dump(answer, answers)
            answers.flush()
        except OSError:
            os._exit(0)


def _in_order(submit: Callable[[Task], Any], tasks: Iterable[Task], ahead: int) -> Iterator[Any]:
    remaining = iter(tasks)
    try:
        waiting = deque(map(submit, islice(remaining, ahead)))
        while waiting:
            result = waiting.popleft().result()
            waiting.extend(map(submit, islice(remaining, 1)))
            yield result
    except Exception as error:
        if type(error).__module__.startswith("distributed"):
            raise SolverError(f"The cluster failed: {quoted(error, 300)}.") from None
        raise


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise missing_extra(setting("scheduler"), "cluster") from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (ValueError, AssertionError):
        raise InputError(
            f"{setting('scheduler')} must be an address such as tcp://127.0.0.1:8786, not {quoted(address)}."
        ) from None
    except (OSError, RuntimeError):
        raise SolverError(f"Can't reach a Dask scheduler at {quoted(address)}.") from None
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError:
        client.close()
        raise SolverError(f"The Dask scheduler at {quoted(address)} has no workers.") from None
    return client
