"""Running jobs on Dask: on worker processes of this machine, or through an existing scheduler."""

import logging
import signal
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import dask.config
from dask.system import CPU_COUNT
from distributed import Client, KilledWorker, LocalCluster, as_completed
from distributed.client import FutureCancelledError
from distributed.comm import resolve_address
from distributed.utils import silence_logging_cmgr

from haithem.files.errors import InputError
from haithem.startup import collect_seldom, skip_numba_extensions

Job = TypeVar("Job")
Result = TypeVar("Result")

_log = logging.getLogger(__name__)


class Failure(NamedTuple):
    """Why a job gave no result."""

    message: str


@dataclass(frozen=True)
class Cluster:
    """The scheduler at an address, or else `workers` local processes, by default one a core."""

    address: str | None = None
    workers: int | None = None

    def __post_init__(self) -> None:
        if self.address is not None and self.workers is not None:
            raise InputError("A scheduler brings its own workers. Remove --workers.")

    @contextmanager
    def running(
        self, work: Callable[[Job], Result], jobs: Mapping[str, Job]
    ) -> Iterator[Iterator[tuple[str, Result | Failure]]]:
        """Yield an iterator over each job's name and result, in the order in which they finish.

        Jobs start in the order given. Dask gives a dead worker's job to another one.
        """
        with self.client(len(jobs)) as client:
            names, arriving = {}, as_completed(loop=client.loop)
            for place, (name, job) in enumerate(jobs.items()):
                future = client.submit(_guarded, work, job, pure=False, priority=-place)
                names[future.key] = name
                arriving.add(future)

            def results() -> Iterator[tuple[str, Result | Failure]]:
                for finished in arriving:
                    try:
                        result = finished.result()
                    except KilledWorker:
                        result = Failure("Every worker that tried it died, perhaps out of memory.")
                    except FutureCancelledError as error:
                        raise InputError(
                            "The scheduler was lost. What has finished is kept: repeat the command."
                        ) from error
                    finished.release()
                    yield names[finished.key], result

            yield results()

    @contextmanager
    def client(self, jobs: int) -> Iterator[Client]:
        """Yield a client of the cluster. A local one has no more workers than there are jobs."""
        with silence_logging_cmgr(logging.CRITICAL), ExitStack() as stack:
            if self.address is None:
                local = stack.enter_context(_local_cluster(min(self.workers or CPU_COUNT, jobs)))
                client = Client(local, set_as_default=False)
            else:
                client = _connect(self.address)
            yield stack.enter_context(client)


def dask_setup(worker: object) -> None:
    """Dask calls this in each local worker. Ctrl-C is for the client, which then closes them."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    skip_numba_extensions()


def _connect(address: str) -> Client:
    try:
        resolve_address(address)
        client = Client(address, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        raise InputError(
            f"--scheduler {address}: {error}. Give the address that `dask scheduler` prints, such "
            "as tcp://HOST:8786."
        ) from error
    if not client.nthreads():
        _log.info("The scheduler has no workers yet. Waiting for some")
    return client


@contextmanager
def _local_cluster(workers: int) -> Iterator[LocalCluster]:
    """A scheduler runs any code that it is sent, so ours takes only holders of a throwaway key."""
    quiet = {
        "distributed.scheduler.http.routes": [],
        "distributed.worker.http.routes": [],
        "distributed.worker.profile.enabled": False,
    }
    with (
        dask.config.set(quiet),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=0,  # a worker that paused at a share of the memory would never go on
            host="127.0.0.1",
            security=True,
            preload=[__name__],
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.CRITICAL,
        ) as cluster,
    ):
        yield cluster


def _guarded(work: Callable[[Job], Result], job: Job) -> Result | Failure:
    try:
        return work(job)
    except Exception as error:
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        return Failure(f"{kind}{error}")
