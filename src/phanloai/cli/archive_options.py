"""What the commands that work on the archive share: their options, and the summary of a run."""

import re
import sys
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING, Any

import click

from phanloai.cli.console import SOME_FAILED, counted, say
from phanloai.cli.options import ANY_PATH, Probability, model_option_with
from phanloai.times import VIETNAM

if TYPE_CHECKING:
    from phanloai.crawl.config import FeedList
    from phanloai.nightly.run import Summary


class Day(click.ParamType):  # type: ignore[type-arg]  # generic only in newer click
    """A day in Vietnam: `2026-11-07`, `today`, `yesterday`, `7d` for seven days ago, or an unambiguous `25/11/2026`."""

    name = "day"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> date:
        text = str(value).strip().lower()
        text = {"today": "0d", "yesterday": "1d"}.get(text, text)
        try:
            if ago := re.fullmatch(r"(\d+) ?d(?:ays?)?", text):
                return datetime.now(VIETNAM).date() - timedelta(int(ago[1]))
            first, month, last = re.split("[-/.]", text)
            if len(first) == 4:
                return date(int(first), int(month), int(last))
            if len(last) == 4 and (int(first) > 12 or int(first) == int(month)):
                return date(int(last), int(month), int(first))
        except (ValueError, OverflowError):
            pass
        mend = "Write 2026-11-07, today, yesterday, or 7d for a week ago"
        raise click.BadParameter(f"{value!r} is not clearly one day. {mend}.", ctx, param)


db_option = click.option(
    "--db",
    type=ANY_PATH,
    metavar="FILE",
    help="The archive.  [default: $PHANLOAI_DB, or archive.db in your data folder]",
)
model_option = model_option_with("the one that `retrain` adopted, or the bundled one")
feeds_option = click.option(
    "--feeds", type=ANY_PATH, metavar="FILE", help="A feeds.toml or OPML file.  [default: the large outlets' sections]"
)
failure_share_option = click.option(
    "--max-failure-share",
    type=Probability(),
    metavar="SHARE",
    help="Exit with 1 if more than this share of feeds and pages fail.  [default: the feed list's, or 0.5]",
)
quiet_option = click.option("--quiet", "-q", is_flag=True, help="Say nothing unless too much fails.")
verbose_option = click.option("--verbose", "-v", is_flag=True, help="List every page that failed.")

_FEEDS_NAMED = 10


def feed_list(path: str | None, max_failure_share: float | None) -> "FeedList":
    from phanloai.crawl.config import read_feed_list

    listed = read_feed_list(path)
    if max_failure_share is None:
        return listed
    return replace(listed, settings=replace(listed.settings, max_failure_share=max_failure_share))


def report(summary: "Summary", quiet: bool, verbose: bool) -> None:
    """A few lines, however large the run; then the exit status."""
    if not (quiet and summary.ok):
        _describe(summary, verbose)
    if not summary.ok:
        shares = f"{summary.failure_share:.0%} of the feeds and pages failed, above the {summary.max_failure_share:.0%}"
        say(f"{shares} allowed. Check the network, and see `phanloai status`.")
        sys.exit(SOME_FAILED)


def listing(counts: dict[Any, int]) -> str:
    return ", ".join(f"{name or 'no topic'}: {count:,}" for name, count in counts.items())


def _describe(summary: "Summary", verbose: bool) -> None:
    notes = [counted(summary.copies, "copy", "copies")] if summary.copies else []
    notes += [f"{summary.without_body:,} without a body"] if summary.without_body else []
    articles = counted(summary.new_articles, "new article") + (f" ({', '.join(notes)})" if notes else "")
    say(f"Run {summary.run}: {articles} from {counted(summary.feeds, 'feed')}.")
    if summary.topics:
        say(f"{'Topics' if summary.digest else 'Sections'}: {listing(summary.topics)}")
    if summary.failures:
        feeds = [failure for failure in summary.failures if failure.kind == "feed"]
        pages = f"{len(summary.failures) - len(feeds):,} of {counted(summary.pages, 'page')}"
        say(f"Failed: {len(feeds):,} of {counted(summary.feeds, 'feed')}, {pages}. {listing(summary.causes)}")
        for failure in summary.failures if verbose else feeds[:_FEEDS_NAMED]:
            say(f"  {failure.url}: {failure.message}")
        if not verbose and len(feeds) > _FEEDS_NAMED:
            say(f"  and {len(feeds) - _FEEDS_NAMED:,} more, which `phanloai status` lists")
    say(f"Archive: {summary.archive}")
    if summary.digest:
        say(f"Digest: {summary.digest}")
