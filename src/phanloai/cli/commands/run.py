from typing import Any

from phanloai.cli import options
from phanloai.cli.archive_options import model_option
from phanloai.cli.console import progress
from phanloai.cli.crawling import crawl_options, feed_list, report
from phanloai.nightly.run import run


@options.command("phanloai run", "phanloai run --feeds feeds.toml --digest ~/public_html/tin -q")
@crawl_options
@model_option
@options.path_option("--digest", metavar="DIR", help="Where to write the digest.  [default: beside the archive]")
def command(db: str | None, model: str | None, digest: str | None, quiet: bool, verbose: bool, **listed: Any) -> None:
    """Made for cron: it needs no configuration, fetches each article once, and completes a run that was killed."""
    report(run(feed_list(**listed), db, model, digest, progress), quiet, verbose)
