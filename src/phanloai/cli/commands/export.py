import os
import shlex
from itertools import count
from pathlib import Path
from typing import Any

import click

from phanloai.cli import options
from phanloai.cli.archive_options import day, db_option
from phanloai.cli.console import counted, say
from phanloai.cli.output import Output
from phanloai.nightly.export import FIELDS, Selection, export, write_folders
from phanloai.nightly.workbook import write_workbook
from phanloai.output.formats import RECORD_FORMATS, format_of, write_records
from phanloai.store.archive import archive_path


def _run(_context: click.Context, _parameter: click.Parameter, value: str | None) -> int | str | None:
    if value is None or value.lower() == "last":
        return value and "last"
    if not value.isdecimal() or len(value) > 18:
        raise click.BadParameter(f"{value!r} is not a run. Give its number, or `last`.")
    return int(value)


def _is_part_of(archive: Path, target: Path) -> bool:
    """Whether `target` is the archive, its lock, or SQLite's write-ahead log, which has its newest articles."""
    if target.exists() and target.samefile(archive):
        return True
    return os.path.realpath(target) in (f"{archive.resolve()}{end}" for end in ("-wal", "-shm", ".lock"))


@options.command(
    "phanloai export --topic the-thao --since 7d > sport.jsonl",
    "phanloai export --run last -o last-night.csv",
    "phanloai export --outlet-labels --format folders -o corpus",
)
@db_option
@options.format_option(*RECORD_FORMATS, "folders")
@options.path_option("--output", "-o", metavar="PATH", help="A file, or a new folder.  [default: standard output]")
@options.name_option("--topic", "topics", multiple=True, metavar="TOPIC", help="Only this topic. May be repeated.")
@click.option("--also", is_flag=True, help="With --topic: include the articles whose second topic it is.")
@options.name_option("--subject", "subjects", multiple=True, help="Only this subject. May be repeated.")
@options.name_option("--search", metavar="QUERY", help="Only what this search finds, such as: bão OR lũ, Huế -dự báo")
@options.name_option("--outlet", "outlets", multiple=True, metavar="OUTLET", help="Only this outlet. May be repeated.")
@click.option("--since", type=day, help="From this day on: 2026-11-07, today, yesterday, or 7d for a week ago.")
@click.option("--until", type=day, help="Up to and including this day.")
@click.option("--run", callback=_run, metavar="NUMBER|last", help="Only what this run stored.")
@click.option("--copies/--no-copies", default=True, help="Whether to include reprints.  [default: copies]")
@click.option("--outlet-labels", is_flag=True, help="Label by outlets' sections and your corrections, for a corpus.")
@click.option("--per-topic", type=click.IntRange(1), metavar="COUNT", help="At most this many articles of each topic.")
def command(db: str | None, output_format: str, output: str | None, **chosen: Any) -> None:
    """Without filters it writes every article. --output writes .jsonl, .csv, .xlsx or .parquet, or fills a folder. An
    Excel file also gets sheets with counts of articles.
    """
    selection = Selection(**chosen)
    target = None if output in (None, "-") else Path(str(output))
    if selection.since and selection.until and selection.since > selection.until:
        raise click.UsageError(f"--since {selection.since} is after --until {selection.until}. Swap them.")
    is_folder = target and (str(output).endswith(("/", os.sep)) or target.is_dir())
    written = Output.chosen(
        output, output_format, lambda path: "folders" if is_folder else format_of(path, RECORD_FORMATS, "jsonl")
    )
    if written.format == "folders":
        if target is None:
            raise click.UsageError("--format folders needs a folder to write to. Add -o FOLDER.")
        counts = write_folders(target, db, selection)
        left_out = f" Left out {counted(none, 'article')} with no topic." if (none := counts.pop(None, 0)) else ""
        say(f"Wrote {counted(counts.total(), 'article')} in {counted(len(counts), 'topic')} to {target}.{left_out}")
        _suggest_next(selection, target)
        return
    places = count()  # zip advances it once per record, so its next value is the number of records
    records = (record for record, _ in zip(export(db, selection), places, strict=False))
    if target and _is_part_of(archive_path(db), target):
        raise click.UsageError(f"{target} is the archive itself. Give another file to -o.")
    with written.open() as stream:
        if written.format == "xlsx":
            write_workbook(stream, db, records)
        else:
            write_records(stream, written.format, FIELDS, records)
    if target:
        say(f"Wrote {counted(next(places), 'article')} to {target}.")
    _suggest_next(selection, target)


def _suggest_next(selection: Selection, target: Path | None) -> None:
    if selection.outlet_labels and target:
        corpus = shlex.quote(str(target))
        say("To find wrong labels, and then to compare settings, type:")
        say(f"  phanloai audit {corpus}", f"  phanloai compare {corpus} -o comparison")
