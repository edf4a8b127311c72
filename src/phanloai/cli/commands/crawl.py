from typing import Any

from phanloai.cli import options
from phanloai.cli.console import progress
from phanloai.cli.crawling import crawl_options, feed_list, report
from phanloai.nightly.run import crawl


@options.command("phanloai crawl", "phanloai crawl --feeds subscriptions.opml --db news.db")
@crawl_options
def command(db: str | None, quiet: bool, verbose: bool, **listed: Any) -> None:
    """The next `phanloai run` labels it."""
    report(crawl(feed_list(**listed), db, progress), quiet, verbose)
