"""`phanloai spread`"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from phanloai.cli import options

if TYPE_CHECKING:
    from phanloai.cluster.spreading import Report


@click.command(
    "spread",
    epilog=options.examples(
        "phanloai spread archive/ -o topics/",
        "phanloai spread archive/ -o topics/ --workers 4 --format parquet",
        "phanloai spread /mnt/archive -o /mnt/topics --scheduler tcp://HOST:8786",
    ),
)
@click.argument("source", type=click.Path(readable=False), metavar="FOLDER")
@click.option("--output", "-o", required=True, type=click.Path(readable=False), metavar="DIR", help="Where results go.")
@options.model_option
@click.option(
    "--format",
    "-f",
    "output_format",
    type=click.Choice(("parquet", "jsonl", "csv", "xlsx"), case_sensitive=False),
    help="How to write the results.  [default: as each partition is]",
)
@click.option("--scheduler", metavar="ADDRESS", help="A running Dask scheduler.  [default: start a cluster here]")
@click.option("--workers", type=int, metavar="N", help="Processes to start here.  [default: enough for every core]")
@click.option("--threads", type=int, metavar="N", help="Threads in each of them.  [default: 1]")
@click.option("--explain", is_flag=True, help="Add the words that decided each topic.")
@click.option(
    "--min-confidence", type=options.Probability(), metavar="P", help="Mark a topic less probable than P as doubtful."
)
@options.text_column_option
def command(source: str, output: str, model_path: str | None, **choices: Any) -> None:
    """Label a partitioned data set on a Dask cluster.

    Each Parquet, JSON Lines, CSV or Excel file in FOLDER gets a file in DIR with the records that `classify` gives for
    it. A rerun does only what is missing or outdated. Needs the extra `dask`.
    """
    from phanloai.cli.console import NOTHING_DONE, SOME_FAILED, progress, say
    from phanloai.cluster.spreading import spread

    report = spread(
        source,
        output,
        options.load_model(model_path),
        progress=progress,
        **choices,
    )
    for line in _faults(report):
        say(line)
    say(" ".join(_summary(report, output)))
    receipts = (report.written | report.kept).values()
    if report.failed or any(receipt.unread for receipt in receipts):
        some_done = any(receipt.labelled or receipt.no_topic for receipt in receipts)
        raise click.exceptions.Exit(SOME_FAILED if some_done else NOTHING_DONE)


def _faults(report: "Report") -> Iterator[str]:
    from phanloai.cli.console import counted

    for name, reason in sorted(report.failed.items()):
        yield f"Skipped {name}: {reason}"
    for name, receipt in sorted((report.written | report.kept).items()):
        if receipt.unread:
            yield f"Skipped {counted(receipt.unread, 'record')} of {name}, first {receipt.first_unread}"


def _summary(report: "Report", output: str) -> Iterator[str]:
    from pathlib import Path

    from phanloai.cli.console import counted
    from phanloai.cluster.results import OWN

    written = report.written.values()
    yield f"Labelled {counted(sum(receipt.labelled for receipt in written), 'article')}."
    if no_topic := sum(receipt.no_topic for receipt in written):
        yield f"{no_topic:,} got no topic."
    yield f"Wrote {counted(len(written), 'result')} to {output}."
    if report.kept:
        yield f"{counted(len(report.kept), 'was', 'were')} current already."
    if report.failed:
        yield f"{counted(len(report.failed), 'partition')} failed."
    if report.set_aside:
        yield f"Moved {counted(len(report.set_aside), 'outdated result')} into {Path(output, OWN, 'outdated')}."
    if report.skipped.unsupported:
        yield f"Skipped {counted(report.skipped.unsupported, 'other file')}."
