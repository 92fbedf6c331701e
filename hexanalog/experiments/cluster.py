"""A Dask cluster, whose workers and scheduler may be lost at any time."""

import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from typing import Any

from hexanalog.basics.errors import InputError, Notice, SolverError
from hexanalog.basics.extras import missing_extra
from hexanalog.basics.phrases import printable, quoted

_CONNECT_SECONDS = 4
_WORKER_SECONDS = 30
_POLL_SECONDS = 0.5


class Cluster:
    """A connection to the scheduler at an address. No wait on it is endless, or silent for long."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._client = _connect(address)

    def close(self) -> None:
        self._let_it_reconnect()
        self._client.close()

    def submit(self, work: Callable[[Any], Any], task: Any) -> Any:
        """Returns Dask's future, to give to `result`."""
        self._check_connected()
        return self._client.submit(work, task, pure=False)

    def result(self, remote: Any) -> Any:
        """Dask waits for ever once the last worker is gone, and its time-out doesn't cover the fetching.

        So another thread does that waiting, while this one watches the cluster.
        """
        fetched: Future[Any] = Future()
        threading.Thread(target=_fetch, args=(remote, fetched), daemon=True).start()
        while not wait([fetched], timeout=_POLL_SECONDS).done:
            self.wait_for_workers()
        return fetched.result()

    def wait_for_workers(self) -> int:
        """Give a cluster that has no workers some time to get one. Returns the number of their threads."""
        deadline = time.monotonic() + _WORKER_SECONDS
        threads = self._count_threads()
        if not threads:
            # Not notify(), whose notices a caller may hold back until the work is over.
            news = f"{self._name} has no workers. Waiting {_WORKER_SECONDS} seconds for one."
            warnings.warn(news, Notice, stacklevel=2)
        while not threads:
            if time.monotonic() > deadline:
                raise SolverError(
                    f"{self._name} has no workers. Start one with `dask worker {printable(self._address)}`, "
                    "or leave out `scheduler`."
                )
            time.sleep(_POLL_SECONDS)
            threads = self._count_threads()
        return threads

    def _count_threads(self) -> int:
        self._check_connected()
        try:
            threads_by_worker = self._client.sync(
                self._client.scheduler.ncores, callback_timeout=_WORKER_SECONDS
            )
        except OSError:
            raise self._scheduler_lost() from None
        return int(sum(threads_by_worker.values()))

    def _check_connected(self) -> None:
        self._let_it_reconnect()
        if self._client.status != "running":
            raise self._scheduler_lost()

    def _let_it_reconnect(self) -> None:
        """A client that has lost its scheduler tries again for a while, and logs a traceback if cut short."""
        deadline = time.monotonic() + 2 * _CONNECT_SECONDS
        while self._client.status == "connecting" and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)

    def _scheduler_lost(self) -> SolverError:
        return SolverError(f"{self._name} stopped answering. Start it again, or leave out `scheduler`.")

    @property
    def _name(self) -> str:
        return f"The Dask scheduler at {quoted(self._address)}"


def is_cluster_failure(error: Exception) -> bool:
    """Whether Dask gave up on a task, as against the task's own error."""
    return isinstance(error, CancelledError) or type(error).__module__.startswith("distributed")


def _fetch(remote: Any, fetched: Future[Any]) -> None:
    try:
        fetched.set_result(remote.result())
    except BaseException as error:  # it is raised again in the thread that wants the result
        fetched.set_exception(error)


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise missing_extra("`scheduler`", "cluster") from None
    dask: Any = distributed
    try:
        return dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (ValueError, AssertionError):
        raise InputError(
            f"`scheduler` must be an address such as tcp://127.0.0.1:8786, not {quoted(address)}."
        ) from None
    except (OSError, RuntimeError):
        raise SolverError(f"Can't reach a Dask scheduler at {quoted(address)}.") from None
