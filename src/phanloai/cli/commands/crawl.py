import logging
from datetime import date
from typing import Any

import click

from phanloai.cli import options
from phanloai.cli.archive_options import day
from phanloai.cli.console import progress
from phanloai.cli.crawling import crawl_options, feed_list, report
from phanloai.nightly.backfill import CorpusRequest
from phanloai.nightly.run import crawl
from phanloai.progress import log


@options.command(
    "phanloai crawl",
    "phanloai crawl --feeds subscriptions.opml --db news.db",
    "phanloai crawl --since 90d --per-topic 500 --db corpus.db",
)
@crawl_options
@click.option("--since", type=day, help="Also fetch older articles, from this day on: 2026-11-07, or 90d for 90 days.")
@click.option("--per-topic", type=click.IntRange(1), metavar="COUNT", help="With --since: the most articles per topic.")
@options.name_option(
    "--topic", "topics", multiple=True, metavar="TOPIC", help="With --since: only this topic. May be repeated."
)
def command(
    db: str | None,
    quiet: bool,
    verbose: bool,
    since: date | None,
    per_topic: int | None,
    topics: list[str],
    **listed: Any,
) -> None:
    """With --since it collects a corpus: it finds older articles in the outlets' sitemaps, and gives each the topic of
    its section. Those articles never appear in a briefing. If you stop it, the same command continues where it stopped.
    Then save the corpus with `phanloai export --outlet-labels`.

    Without --since it only stores the feeds' new articles. The next `phanloai run` labels them.
    """
    if (per_topic or topics) and not since:
        raise click.UsageError("--per-topic and --topic choose among older articles. Add --since, such as --since 90d.")
    if quiet:
        log.setLevel(logging.WARNING)
    corpus = CorpusRequest(since, per_topic, topics) if since else None
    report(crawl(feed_list(**listed), db, progress, corpus), quiet, verbose)
