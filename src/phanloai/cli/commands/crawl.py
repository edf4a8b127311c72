"""`phanloai crawl`"""

import click

from phanloai.cli import archive_options as shared
from phanloai.cli.console import progress
from phanloai.cli.options import examples


@click.command("crawl", epilog=examples("phanloai crawl", "phanloai crawl --feeds subscriptions.opml --db news.db"))
@shared.feeds_option
@shared.db_option
@shared.failure_share_option
@shared.quiet_option
@shared.verbose_option
def command(feeds: str | None, db: str | None, max_failure_share: float | None, quiet: bool, verbose: bool) -> None:
    """Fetch the news into the archive, unlabelled.

    The next `phanloai run` labels it.
    """
    from phanloai.nightly.run import crawl

    shared.report(crawl(shared.feed_list(feeds, max_failure_share), db, progress), quiet, verbose)
