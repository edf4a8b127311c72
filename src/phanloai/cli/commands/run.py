from typing import Any

from phanloai.cli import options
from phanloai.cli.archive_options import digest_option, model_option
from phanloai.cli.console import progress
from phanloai.cli.crawling import crawl_options, feed_list, report
from phanloai.nightly.run import run


@options.command("phanloai run", "phanloai run --feeds feeds.toml --digest ~/public_html/tin -q")
@crawl_options
@model_option
@digest_option("beside the archive")
def command(db: str | None, model: str | None, folder: str | None, quiet: bool, verbose: bool, **listed: Any) -> None:
    """It reads RSS feeds and stores the new articles in the archive, an SQLite file. The briefing is a web page in a
    folder called the digest.

    You can schedule it with cron: it needs no configuration, fetches each article once, and finishes the work of a run
    that was interrupted.
    """
    report(run(feed_list(**listed), db, model, folder, progress), quiet, verbose)
