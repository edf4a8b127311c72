"""Dask: reaching or starting a cluster, handing it the model, and collecting what its workers make."""

import logging
import os
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import dask
from distributed import Client, KilledWorker, LocalCluster, WorkerPlugin, as_completed, get_worker

from phanloai.cluster.task import Draft, Task, perform
from phanloai.errors import InputError, PhanloaiError
from phanloai.model.model import Model
from phanloai.progress import log
from phanloai.text.threads import thread_count

Answer = Draft | str | None
"""A new result, the reason why there is none, or None if the earlier one is current."""

LOOPBACK = "127.0.0.1"
DELIVERY_ATTEMPTS = 3
# A terminal sends Ctrl-C to the workers too. It is the run that must end them, in order.
_IGNORE_INTERRUPTS = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)"
_LOCAL_CONFIGURATION: dict[str, Any] = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    # With Dask's own value, each batch's arrays go back to the system and are paged in afresh.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 64 << 20,
    "distributed.nanny.pre-spawn-environ.MALLOC_MMAP_THRESHOLD_": 32 << 20,
}


class ModelHolder(WorkerPlugin):
    """The scheduler hands a plugin to each worker once, and to one that restarts or joins before its first task."""

    def __init__(self, model: Model) -> None:
        self.model = model


@contextmanager
def connected(scheduler: str | Client | None, workers: int | None, threads: int | None, tasks: int) -> Iterator[Client]:
    """The caller's own client, one for an address, or one for a local cluster that ends with the block."""
    if isinstance(scheduler, Client):
        yield scheduler
        return
    with ExitStack() as stack:
        for logger in map(logging.getLogger, ("distributed", "distributed.client")):  # we report each failure
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        if scheduler is None:
            stack.enter_context(dask.config.set(_LOCAL_CONFIGURATION))
            count = min(tasks, workers or max(1, thread_count() // (threads or 1)))
            cluster = stack.enter_context(_local_cluster(count, threads or 1))
            yield stack.enter_context(Client(cluster, set_as_default=False))
        else:
            yield stack.enter_context(_reach(scheduler))


def _local_cluster(workers: int, threads: int) -> LocalCluster:
    """With keys made for this run: whoever can reach a scheduler can run code as its user."""
    return LocalCluster(
        n_workers=workers,
        threads_per_worker=threads,
        host=LOOPBACK,
        security=True,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"},
        silence_logs=logging.CRITICAL,
        preload=[_IGNORE_INTERRUPTS],
    )


def _reach(address: str) -> Client:
    try:
        return Client(address, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            f"Cannot reach a Dask scheduler at {address}. Check that it runs, and give its address as tcp://HOST:PORT."
        ) from error


@contextmanager
def holding(client: Client, model: Model) -> Iterator[str]:
    """The name under which every worker holds the model until the block ends."""
    name = f"phanloai-{os.urandom(8).hex()}"
    try:
        _deliver(client, ModelHolder(model), name)
        if not client.nthreads():
            log.info("The scheduler has no workers. Waiting for one to join.")
        yield name
    finally:
        if client.status == "running":
            with suppress(Exception):  # a worker that is gone has let go of it already
                client.unregister_worker_plugin(name)


def _deliver(client: Client, holder: ModelHolder, name: str) -> None:
    for attempt in range(1, DELIVERY_ATTEMPTS + 1):
        try:
            client.register_plugin(holder, name=name)
            return
        except Exception as error:  # whatever a worker raised; an OSError if one died meanwhile
            if attempt == DELIVERY_ATTEMPTS or not isinstance(error, OSError):
                raise InputError(
                    f"The workers cannot take the model ({error!r}). Install the same phanloai on every machine."
                ) from error


def answers(client: Client, holder: str, tasks: Sequence[Task]) -> Generator[tuple[Task, Answer], None, None]:
    """Each task's answer, as it comes."""
    keys = [f"classify-{os.urandom(16).hex()}" for _ in tasks]
    futures = client.map(_work, tasks, key=keys, holder=holder)
    by_key, suspects = dict(zip(keys, tasks, strict=True)), []
    try:
        for future in as_completed(futures, loop=client.loop):
            task = by_key[future.key]
            try:
                answer = future.result()
            except KilledWorker:
                if len(tasks) > 1:
                    suspects.append(task)
                    continue
                answer = "Each worker that tried it died. Give the workers more memory, or split it."
            except CancelledError:
                answer = "The scheduler was lost, or cancelled the work. Run again."
            except Exception as error:
                answer = str(error) if isinstance(error, PhanloaiError) else f"The worker failed with {error!r}."
            future.release()  # or Dask would make it again when its worker dies
            yield task, answer
    finally:
        for future in futures:
            future.release()
    for task in suspects:  # Dask blames every task that a dying worker held, so each gets a turn alone.
        yield from answers(client, holder, [task])


def _work(task: Task, holder: str) -> Draft | None:
    plugin: Any = get_worker().plugins[holder]
    return perform(task, plugin.model)
