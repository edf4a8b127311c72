import sys
from datetime import date

import click

from phanloai.briefing.content import Language
from phanloai.cli import options
from phanloai.cli.archive_options import day, db_option
from phanloai.cli.console import SOME_FAILED, say
from phanloai.cli.crawling import describe_deliveries
from phanloai.crawl.config import own_list_path, read_feed_list
from phanloai.nightly.delivery import digest

_LANGUAGE = "The briefing's language.  [default: the feed list's, or else the digest's own]"


@options.command("phanloai digest --day yesterday --language en", "phanloai digest --send --feeds feeds.toml")
@db_option
@click.option("--day", type=day, help="2026-11-07, today, yesterday, or 7d for a week ago.  [default: the latest]")
@click.option("--language", type=click.Choice(["vi", "en"], case_sensitive=False), help=_LANGUAGE)
@options.path_option("--digest", "folder", metavar="DIR", help="Where to write it.  [default: where the last run did]")
@click.option("--send", is_flag=True, help="Send it to the addresses in [deliver] that have not had it.")
@options.path_option("--feeds", help="The feeds.toml with [deliver] and the language.  [default: your own list]")
def command(
    db: str | None, day: date | None, language: Language | None, folder: str | None, send: bool, feeds: str | None
) -> None:
    """It fetches nothing. In the folder that runs write to, --day writes DAY.html, and index.html stays the latest.
    The exit status is 1 if a delivery failed.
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
