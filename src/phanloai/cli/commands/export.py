"""`phanloai export`"""

import os
import sys
from pathlib import Path
from typing import Any

import click

from phanloai.cli.archive_options import Day, db_option
from phanloai.cli.console import counted, say
from phanloai.cli.options import ANY_PATH, examples, format_option


def _run(_context: click.Context, _parameter: click.Parameter, value: str | None) -> int | str | None:
    if value is None or value.lower() == "last":
        return value and "last"
    if not value.isdecimal() or len(value) > 18:
        raise click.BadParameter(f"{value!r} is no run. Give its number, or `last`.")
    return int(value)


def _format_named_by(output: str) -> str:
    suffix = Path(output).suffix.lower()
    if suffix in (".xlsx", ".xls"):
        raise click.UsageError(f"Cannot write {suffix} files. End the name in .csv, which Excel opens.")
    if output.endswith(("/", os.sep)) or Path(output).is_dir():
        return "folders"
    return "csv" if suffix == ".csv" else "jsonl"


def _is_part_of(archive: Path, target: Path) -> bool:
    """The write-ahead log beside an archive holds its newest articles."""
    if target.exists() and target.samefile(archive):
        return True
    return os.path.realpath(target) in (f"{archive.resolve()}{end}" for end in ("-wal", "-shm", ".lock"))


@click.command(
    "export",
    epilog=examples(
        "phanloai export --topic the-thao --since 7d > sport.jsonl",
        "phanloai export --run last -o last-night.csv",
        "phanloai export --outlet-labels --format folders -o corpus",
    ),
)
@db_option
@format_option("jsonl", "csv", "folders")
@click.option(
    "--output", "-o", type=ANY_PATH, metavar="PATH", help="A file, or a new folder.  [default: standard output]"
)
@click.option("--topic", "topics", multiple=True, metavar="TOPIC", help="Only this topic. May be repeated.")
@click.option("--outlet", "outlets", multiple=True, metavar="OUTLET", help="Only this outlet. May be repeated.")
@click.option("--since", type=Day(), help="From this day on: 2026-11-07, today, yesterday, or 7d for a week ago.")
@click.option("--until", type=Day(), help="Up to and including this day.")
@click.option("--run", callback=_run, metavar="NUMBER|last", help="Only what this run stored.")
@click.option("--copies/--no-copies", default=True, help="Whether to include reprints.  [default: copies]")
@click.option("--outlet-labels", is_flag=True, help="Go by the outlets' own topics and corrections, to make a corpus.")
def command(db: str | None, output_format: str, output: str | None, **chosen: Any) -> None:
    """Write the archive's articles as JSON Lines, CSV or a folder per topic."""
    from phanloai.atomic import replacing
    from phanloai.nightly.export import Selection, export, write_folders, write_records
    from phanloai.store.archive import archive_path

    selection = Selection(**chosen)
    target = None if output in (None, "-") else Path(str(output))
    if selection.since and selection.until and selection.since > selection.until:
        raise click.UsageError(f"--since {selection.since} is after --until {selection.until}. Swap them.")
    records = export(db, selection)
    if click.get_current_context().get_parameter_source("output_format") is click.core.ParameterSource.DEFAULT:
        output_format = _format_named_by(str(output)) if target else output_format
    if output_format == "folders":
        if target is None:
            raise click.UsageError("--format folders needs a place. Add -o FOLDER.")
        counts = write_folders(target, records, selection.outlet_labels)
        left_out = (
            f" Left out {counted(unlabelled, 'article')} with no topic." if (unlabelled := counts.pop(None, 0)) else ""
        )
        say(f"Wrote {counted(counts.total(), 'article')} in {counted(len(counts), 'topic')} to {target}.{left_out}")
    elif target is None:
        write_records(sys.stdout.buffer, records, output_format)
    elif _is_part_of(archive_path(db), target):
        raise click.UsageError(f"{target} is the archive itself. Give another file to -o.")
    else:
        with replacing(target) as file:
            write_records(file, records, output_format)
