"""`spread`: a folder of partitions in, a result for each out."""

import os
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from phanloai.cluster.partitions import RESULT_FORMATS, find_partitions
from phanloai.cluster.results import Results
from phanloai.cluster.task import Draft, Receipt, Recipe, Task, version
from phanloai.errors import SettingsError
from phanloai.model.model import Model, load
from phanloai.progress import Progress, no_progress
from phanloai.sources.extras import import_extra
from phanloai.sources.reader import SkippedFiles

if TYPE_CHECKING:
    from distributed import Client


@dataclass
class Report:
    """What became of each partition, by its path."""

    written: dict[str, Receipt] = field(default_factory=dict)
    kept: dict[str, Receipt] = field(default_factory=dict)
    """Those whose results were current already."""
    failed: dict[str, str] = field(default_factory=dict)
    """The reason for each that has no result."""
    set_aside: list[Path] = field(default_factory=list)
    """The new paths of the outdated results that this run did not replace."""
    skipped: SkippedFiles = field(default_factory=SkippedFiles)


def spread(
    source: str | os.PathLike[str],
    output: str | os.PathLike[str],
    model: Model | None = None,
    *,
    scheduler: "str | Client | None" = None,
    workers: int | None = None,
    threads: int | None = None,
    output_format: str | None = None,
    text_column: str | None = None,
    explain: bool = False,
    min_confidence: float | None = None,
    progress: Progress = no_progress,
) -> Report:
    """Classify each partition under `source` into a file under `output`, unless its result there is current.

    `scheduler` is an address or a Dask client. Without one, `workers` processes of `threads` threads are started here.
    """
    _check(scheduler, workers, threads, output_format)
    data, results = find_partitions(source, output_format), Results(output, source)
    for module in ("distributed", *(["cryptography"] if scheduler is None else [])):
        import_extra(module, "dask")
    from phanloai.cluster.workers import answers, connected, holding

    model = model or load()
    recipe = Recipe(version(), model.fingerprint, text_column, explain, min_confidence)
    report = Report(failed=data.unreadable, skipped=data.skipped)
    with results.locked():
        tasks, outdated = [results.plan(partition, recipe) for partition in data.partitions], results.outdated()
        with connected(scheduler, workers, threads, len(tasks)) as client, holding(client, model) as holder:
            results.set_aside_all_but(tasks)
            with closing(answers(client, holder, tasks)) as finished:
                for task, answer in progress(finished, "Partitions", len(tasks)):
                    _settle(task, answer, results, report)
        report.set_aside = sorted(results.outdated() - outdated)
    return report


def _check(scheduler: object, workers: int | None, threads: int | None, output_format: str | None) -> None:
    counts = [count for count in (workers, threads) if count is not None]
    if scheduler == "":
        raise SettingsError("The scheduler's address is empty. Give it as tcp://HOST:PORT, or leave it out.")
    if counts and scheduler is not None:
        raise SettingsError("A scheduler has its own workers and threads. Give either the scheduler or their numbers.")
    if any(count < 1 for count in counts):
        raise SettingsError("The numbers of workers and threads must be 1 or more.")
    if output_format not in (None, *RESULT_FORMATS.values()):
        raise SettingsError(f"Unknown format {output_format!r}. Choose from: {', '.join(RESULT_FORMATS.values())}.")


def _settle(task: Task, answer: Draft | str | None, results: Results, report: Report) -> None:
    partition = task.partition
    if isinstance(answer, Draft):
        results.accept(partition.result, answer)
        report.written[partition.name] = answer.receipt
    elif task.earlier and (answer is None or task.is_done()):  # a worker's fault does not outdate a good result
        report.kept[partition.name] = task.earlier
    else:
        results.set_aside(partition.result)
        report.failed[partition.name] = str(answer)
