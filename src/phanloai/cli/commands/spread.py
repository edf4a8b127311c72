from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import phanloai
from phanloai.cli import options
from phanloai.cli.console import NOTHING_DONE, SOME_FAILED, counted, progress, say
from phanloai.cluster.partitions import RESULT_FORMATS
from phanloai.cluster.results import OWN
from phanloai.cluster.spreading import Report, spread

_FORMATS = click.Choice(list(RESULT_FORMATS.values()), case_sensitive=False)


@options.command(
    "phanloai spread archive/ -o topics/",
    "phanloai spread archive/ -o topics/ --workers 4 --format parquet",
    "phanloai spread /mnt/archive -o /mnt/topics --scheduler tcp://HOST:8786",
)
@click.argument("source", type=click.Path(readable=False), metavar="FOLDER")
@options.path_option("--output", "-o", required=True, metavar="DIR", help="The folder for the results.")
@options.model_option
@click.option("--format", "-f", "output_format", type=_FORMATS, help="The results' format.  [default: the input's]")
@click.option("--scheduler", metavar="ADDRESS", help="A running Dask scheduler.  [default: a local cluster]")
@click.option("--workers", type=int, metavar="N", help="Local worker processes.  [default: enough for every core]")
@click.option("--threads", type=int, metavar="N", help="Threads per worker.  [default: 1]")
@options.explain_option
@options.min_confidence_option
@options.text_column_option
def command(source: str, output: str, model: str | None, **choices: Any) -> None:
    """Each Parquet, JSON Lines, CSV or Excel file in FOLDER gets a file of results in DIR, with the same records that
    `classify` writes. If you run it again, it does only the files whose results are missing or out of date.

    Install phanloai with the `dask` extra first.
    """
    report = spread(source, output, phanloai.load(model), progress=progress, **choices)
    say(*_faults(report), " ".join(_summary(report, output)))
    receipts = (report.written | report.kept).values()
    if report.failed or any(receipt.unread for receipt in receipts):
        some_done = any(receipt.labelled or receipt.no_topic for receipt in receipts)
        raise click.exceptions.Exit(SOME_FAILED if some_done else NOTHING_DONE)


def _faults(report: Report) -> Iterator[str]:
    for name, reason in sorted(report.failed.items()):
        yield f"Skipped {name}: {reason}"
    for name, receipt in sorted((report.written | report.kept).items()):
        if receipt.unread:
            yield f"Skipped {counted(receipt.unread, 'record')} of {name}, first {receipt.first_unread}"


def _summary(report: Report, output: str) -> Iterator[str]:
    written = report.written.values()
    yield f"Labelled {counted(sum(receipt.labelled for receipt in written), 'article')}."
    if no_topic := sum(receipt.no_topic for receipt in written):
        yield f"{no_topic:,} got no topic."
    yield f"Wrote {counted(len(written), 'result')} to {output}."
    if report.kept:
        yield f"{counted(len(report.kept), 'was', 'were')} already up to date."
    if report.failed:
        yield f"{counted(len(report.failed), 'partition')} failed."
    if report.set_aside:
        yield f"Moved {counted(len(report.set_aside), 'outdated result')} into {Path(output, OWN, 'outdated')}."
    if report.skipped.unsupported:
        yield f"Skipped {counted(report.skipped.unsupported, 'other file')}."
