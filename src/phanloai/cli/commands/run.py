"""`phanloai run`"""

import click

from phanloai.cli import archive_options as shared
from phanloai.cli.console import progress
from phanloai.cli.options import ANY_PATH, examples


@click.command("run", epilog=examples("phanloai run", "phanloai run --feeds feeds.toml --digest ~/public_html/tin -q"))
@shared.feeds_option
@shared.db_option
@shared.model_option
@click.option(
    "--digest", type=ANY_PATH, metavar="DIR", help="Where to write the digest.  [default: beside the archive]"
)
@shared.failure_share_option
@shared.quiet_option
@shared.verbose_option
def command(
    feeds: str | None,
    db: str | None,
    model_path: str | None,
    digest: str | None,
    max_failure_share: float | None,
    quiet: bool,
    verbose: bool,
) -> None:
    """Fetch the news, label it and write a digest.

    Made for cron: it needs no configuration, fetches each article once, and completes a run that was killed.
    """
    from phanloai.nightly.run import run

    shared.report(run(shared.feed_list(feeds, max_failure_share), db, model_path, digest, progress), quiet, verbose)
