"""What `run` and `crawl` share: their options, and the summary of a run."""

import sys
from collections.abc import Sequence
from dataclasses import replace

import click

from phanloai.cli import options
from phanloai.cli.archive_options import db_option
from phanloai.cli.console import SOME_FAILED, counted, listing, say
from phanloai.crawl.config import FeedList, read_feed_list
from phanloai.crawl.politeness import OWN_FAULTS
from phanloai.nightly.delivery import Delivery
from phanloai.nightly.run import Summary

_FEEDS_NAMED = 10
_FAILURE_SHARE = "Exit with 1 if more than this share of feeds, or of pages, fail.  [default: the feed list's, or 0.5]"

crawl_options = options.combined(
    options.path_option("--feeds", help="A feeds.toml or OPML file.  [default: the large outlets' sections]"),
    db_option,
    click.option("--max-failure-share", type=options.probability, metavar="SHARE", help=_FAILURE_SHARE),
    click.option("--quiet", "-q", is_flag=True, help="Say nothing unless a delivery, or too much else, fails."),
    click.option("--verbose", "-v", is_flag=True, help="List every page that failed."),
)


def feed_list(feeds: str | None, max_failure_share: float | None) -> FeedList:
    listed = read_feed_list(feeds)
    for message in listed.skipped:
        say(message)
    if max_failure_share is None:
        return listed
    return replace(listed, settings=replace(listed.settings, max_failure_share=max_failure_share))


def report(summary: Summary, quiet: bool, verbose: bool) -> None:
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


def describe_deliveries(deliveries: Sequence[Delivery]) -> None:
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


def _describe(summary: Summary, verbose: bool) -> None:
    notes = [counted(summary.copies, "copy", "copies")] if summary.copies else []
    notes += [f"{summary.without_body:,} without a body"] if summary.without_body else []
    articles = counted(summary.new_articles, "new article") + (f" ({', '.join(notes)})" if notes else "")
    say(f"Run {summary.run}: {articles} from {counted(summary.feeds, 'feed')}.")
    if summary.too_old:
        say(f"Skipped: {counted(summary.too_old, 'item')} older than max_age_days.")
    if summary.topics:
        say(f"{'Topics' if summary.digest else 'Sections'}: {listing(summary.topics)}")
    if summary.failures:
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
