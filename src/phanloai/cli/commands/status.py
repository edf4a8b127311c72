import sys
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from phanloai.cli import options
from phanloai.cli.archive_options import db_option
from phanloai.cli.console import counted, listing
from phanloai.json_text import to_json
from phanloai.nightly.status import status
from phanloai.output.terminal import Column, printable, write_table
from phanloai.store.status import Status
from phanloai.times import local_time


@options.command("phanloai status", "phanloai status --db news.db --format json")
@db_option
@options.format_option("table", "json")
def command(db: str | None, output_format: str) -> None:
    """It shows the last runs and deliveries, the feeds that fail or have nothing new, and how often the model's topic
    agrees with the outlet's own section.
    """
    found = status(db)
    if output_format == "json":
        sys.stdout.buffer.write(to_json(asdict(found), indent=True))
    else:
        _show(found)


def _show(found: Status) -> None:
    waiting = f"{found.unlabelled:,} unlabelled, {counted(found.queued, 'page')} still to fetch"
    _line(f"{printable(found.archive)}: {counted(found.articles, 'article')}, {waiting}")
    if found.overdue:
        last = local_time(found.last_run)
        _line(f"No run has finished lately; the last: {last}. Check the schedule, and this machine's clock.")
    _section(
        "Last runs, in Vietnam's time",
        [Column("Run", True), Column("Started"), Column("Command"), Column("New", True), Column("Failures", cut="end")],
        [_run_row(run) for run in found.runs],
    )
    if found.deliveries:
        _section(
            "Deliveries",
            [Column("To", cut="end"), Column("Briefing"), Column("Tries", True), Column("Outcome", cut="end")],
            list(map(_delivery_row, found.deliveries)),
        )
    _section(
        "Failing feeds",
        [Column("Feed", cut="start"), Column("Runs", True), Column("Last read"), Column("Cause", cut="end")],
        [
            (feed["url"], str(feed["failures"]), local_time(feed["succeeded"]), feed["error"])
            for feed in found.failing_feeds
        ],
    )
    _section(
        "Feeds whose pages cannot be fetched",
        [Column("Feed", cut="start"), Column("Cause", cut="end")],
        [(feed["url"], feed["error"]) for feed in found.refused_feeds],
    )
    _section(
        "Stale feeds",
        [Column("Feed", cut="start"), Column("Newest item")],
        [(feed["url"], local_time(feed["newest"])) for feed in found.stale_feeds],
    )
    _section(
        "Agreement with the outlets' own sections" + ("" if found.agreement is None else f": {found.agreement:.0%}"),
        [Column("Section"), Column("Articles", True), Column("Agreed", True)],
        [
            (topic["topic"], f"{topic['articles']:,}", f"{topic['agreed'] / topic['articles']:.0%}")
            for topic in found.agreement_by_topic
        ],
        "nothing to compare",
    )


def _run_row(run: dict[str, Any]) -> Sequence[str]:
    if run["finished"]:
        outcome = (f"{run['new_articles']:,}", listing(run["failures"]) or "none")
    else:
        outcome = ("", "unfinished: in progress, or stopped")
    notes = [f"resumed after {counted(run['interruptions'], 'interruption')}"] if run["interruptions"] else []
    return (str(run["id"]), local_time(run["started"]), run["command"], *outcome, *notes)


def _delivery_row(delivery: dict[str, Any]) -> Sequence[str]:
    outcome = f"failed: {delivery['error']}" if delivery["error"] else f"sent {local_time(delivery['sent'])}"
    return delivery["name"], delivery["day"], str(delivery["tries"]), outcome


def _section(heading: str, columns: list[Column], rows: list[Sequence[str]], empty: str = "none") -> None:
    _line(f"\n{heading}" if rows else f"\n{heading}: {empty}")
    write_table(sys.stdout.buffer, columns, rows)


def _line(text: str) -> None:
    sys.stdout.buffer.write(f"{text}\n".encode())
