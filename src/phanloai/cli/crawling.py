"""What `run` and `crawl` share: their options, and the summary of a run."""

import shlex
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from phanloai.cli import options
from phanloai.cli.archive_options import db_option
from phanloai.cli.console import SOME_FAILED, counted, listing, say
from phanloai.crawl.config import FeedList, read_feed_list
from phanloai.crawl.politeness import OWN_FAULTS
from phanloai.store.archive import archive_path

if TYPE_CHECKING:  # they import the compiler, which `feeds` does not need
    from phanloai.nightly.backfill import BackfillSummary, CorpusRequest
    from phanloai.nightly.delivery import Delivery
    from phanloai.nightly.run import Summary

_FEEDS_NAMED = 10
_FAILURE_SHARE = "Exit with 1 if more than this share of feeds, or of pages, fail.  [default: the feed list's, or 0.5]"

feeds_option = options.path_option(
    "--feeds", help="A feeds.toml or OPML file.  [default: your own list from `feeds add`, or the bundled one]"
)
delay_option = click.option(
    "--delay",
    type=float,
    metavar="SECONDS",
    help="The wait between requests to a host.  [default: the feed list's, or 1]",
)
crawl_options = options.combined(
    feeds_option,
    db_option,
    delay_option,
    click.option("--max-failure-share", type=options.probability, metavar="SHARE", help=_FAILURE_SHARE),
    click.option("--quiet", "-q", is_flag=True, help="Print nothing unless the run or a delivery fails."),
    click.option("--verbose", "-v", is_flag=True, help="List every page that failed."),
)


def feed_list(feeds: str | None, **settings: float | None) -> FeedList:
    """Read the feed list. The `settings` that were given as options replace its own."""
    listed = read_feed_list(feeds)
    for message in listed.skipped:
        say(message)
    given: dict[str, Any] = {name: value for name, value in settings.items() if value is not None}
    return replace(listed, settings=replace(listed.settings, **given))


def report(summary: "Summary", quiet: bool, verbose: bool) -> None:
    """A few lines, however large the run; then the exit status."""
    if not (quiet and summary.ok):
        _describe(summary, verbose)
    for fault in summary.missing_variables[:_FEEDS_NAMED]:
        say(f"Error: Cannot read {fault.url}: {fault.message}.")
    if summary.failure_share > summary.max_failure_share:
        shares = f"More than {summary.max_failure_share:.0%} of the feeds, or of the pages, failed"
        say(f"{shares}. Check the network, and see `phanloai status`.")
    if not summary.ok:
        sys.exit(SOME_FAILED)


def describe_deliveries(deliveries: Sequence["Delivery"]) -> None:
    for day in sorted({one.day for one in deliveries}):
        of_day = [one for one in deliveries if one.day == day]
        if sent := [one.address for one in of_day if one.sent]:
            more = f" and {len(sent) - _FEEDS_NAMED:,} more" if len(sent) > _FEEDS_NAMED else ""
            say(f"Sent the briefing of {day} to {', '.join(sent[:_FEEDS_NAMED])}{more}.")
        if earlier := sum(not (one.sent or one.error) for one in of_day):
            say(f"Already sent to {counted(earlier, 'address', 'addresses')}. Later news goes with the next briefing.")
        say(*(f"Could not send the briefing of {day} to {one.address}: {one.error}." for one in of_day if one.error))
    if any(one.error for one in deliveries):
        say("The next run tries again, and so does `phanloai digest --send --feeds FILE`.")


def _describe(summary: "Summary", verbose: bool) -> None:
    notes = [counted(summary.copies, "copy", "copies")] if summary.copies else []
    notes += [f"{summary.without_body:,} without a body"] if summary.without_body else []
    articles = counted(summary.new_articles, "new article") + (f" ({', '.join(notes)})" if notes else "")
    say(f"Run {summary.run}: {articles} from {counted(summary.feeds, 'feed')}.")
    if summary.too_old:
        say(f"Skipped: {counted(summary.too_old, 'item')} older than max_age_days.")
    if summary.backfill:
        _describe_backfill(summary, summary.backfill)
    elif summary.topics:
        say(f"{'Topics' if summary.digest else 'Sections'}: {listing(summary.topics)}")
    if summary.failed("feed") or summary.failed("page"):
        feeds = [failure for failure in summary.failures if failure.kind == "feed"]
        pages = f"{summary.failed('page'):,} of {counted(summary.pages, 'page')}"
        say(f"Failed: {len(feeds):,} of {counted(summary.feeds, 'feed')}, {pages}. {listing(summary.causes)}")
        for failure in summary.failures if verbose else feeds[:_FEEDS_NAMED]:
            if failure not in summary.missing_variables:
                say(f"  {failure.url}: {failure.message}")
        pages_fault = (one for one in summary.failures if one.kind == "page" and one.cause in OWN_FAULTS)
        if not verbose and (example := next(pages_fault, None)):
            say(f"  {example.url}: {example.message}")
        if not verbose and len(feeds) > _FEEDS_NAMED:
            say(f"  and {len(feeds) - _FEEDS_NAMED:,} more, which `phanloai status` lists")
    say(f"Archive: {summary.archive}")
    if summary.digest:
        say(f"Digest: {summary.digest}")
    describe_deliveries(summary.deliveries)
    if summary.backfill and any(summary.backfill.topics):
        say("To write the corpus, type:", f"  {_export_command(summary, summary.backfill.request)}")


def _describe_backfill(summary: "Summary", done: "BackfillSummary") -> None:
    say(f"Older articles: {done.articles:,} of those, from {counted(done.sitemaps, 'sitemap')}.")
    if done.skipped:
        say(f"Skipped: {listing(done.skipped)}")
    faults = [one for one in summary.failures if one.kind == "sitemap"]
    say(*(f"Could not read the sitemap at {one.url}: {one.message}." for one in faults[:_FEEDS_NAMED]))
    if len(faults) > _FEEDS_NAMED:
        say(f"{len(faults) - _FEEDS_NAMED:,} more sitemaps failed.")
    if done.left:
        say(f"Not fetched: {counted(done.left, 'page')}, as a host needs a rest. Type the same command again later.")
    if done.topics:
        say(f"In the archive since {done.request.since}: {listing(done.topics)}")


def _export_command(summary: "Summary", request: "CorpusRequest") -> str:
    words = ["phanloai", "export", *(["--db", str(summary.archive)] if summary.archive != archive_path() else [])]
    words += ["--outlet-labels", "--no-copies", "--since", str(request.since)]
    words += [word for topic in request.topics for word in ("--topic", topic)]
    words += ["--per-topic", str(request.per_topic)] if request.per_topic else []
    return shlex.join([*words, "-o", "corpus.jsonl"])
