import sys
from datetime import date

import click

from phanloai.briefing.content import Language
from phanloai.cli import options
from phanloai.cli.archive_options import day, db_option, digest_option
from phanloai.cli.console import SOME_FAILED, say
from phanloai.cli.crawling import describe_deliveries
from phanloai.crawl.config import own_list_path, read_feed_list
from phanloai.nightly.delivery import digest


@options.command("phanloai digest --day yesterday --language en", "phanloai digest --send --feeds feeds.toml")
@db_option
@click.option("--day", type=day, help="2026-11-07, today, yesterday, or 7d for a week ago.  [default: the latest]")
@options.language_option("The briefing's language.  [default: as in the feed list, or else as before]", None)
@digest_option()
@click.option("--send", is_flag=True, help="Send it to each address under [deliver] that has not received it.")
@options.path_option("--feeds", help="The feed list that sets [deliver] and the language.  [default: your own list]")
def command(
    db: str | None, day: date | None, language: Language | None, folder: str | None, send: bool, feeds: str | None
) -> None:
    """It uses the articles in the archive, and fetches nothing. In the folder that `run` writes to, --day writes
    DAY.html, and index.html remains the latest briefing. The exit status is 1 if sending failed.
    """
    listed = read_feed_list(feeds, needs_feeds=False) if feeds or own_list_path().exists() else None
    if send and not (listed and listed.delivery.urls):
        raise click.UsageError('--send needs --feeds FILE, with a line [deliver] and under it urls = ["mailtos://…"].')
    language = language or (listed.language if listed else None)
    page, deliveries = digest(db, day, language, folder, listed.delivery if listed and send else None)
    say(f"Digest: {page}")
    describe_deliveries(deliveries)
    if any(one.error for one in deliveries):
        sys.exit(SOME_FAILED)
