from datetime import date

import click

from phanloai.cli import options
from phanloai.cli.archive_options import day, db_option
from phanloai.cli.console import counted, say
from phanloai.nightly.prune import prune


@options.command("phanloai prune --before 365d --dry-run", "phanloai prune --before 2026-01-01")
@db_option
@click.option("--before", type=day, required=True, help="The first day to keep: 2026-01-01, or 365d for a year ago.")
@click.option("--corrected", is_flag=True, help="Also delete articles that someone corrected, marked or pasted.")
@click.option("--dry-run", is_flag=True, help="Only count what would be deleted.")
def command(db: str | None, before: date, corrected: bool, dry_run: bool) -> None:
    """This cannot be undone, so try --dry-run first. Articles that someone corrected, marked or pasted are kept, unless
    you add --corrected.
    """
    done = prune(before, db, corrected=corrected, dry_run=dry_run)
    kept = f" Kept {done.kept:,} that someone corrected, marked or pasted." if done.kept else ""
    say(f"{'Would delete' if dry_run else 'Deleted'} {counted(done.deleted, 'article')} from before {before}.{kept}")
