import shlex
import sys
from collections.abc import Sequence

import click

from phanloai.cli import options
from phanloai.cli.console import SOME_FAILED, counted, progress, say
from phanloai.cli.crawling import delay_option, feed_list, feeds_option
from phanloai.cli.output import Output
from phanloai.crawl.config import own_list_path
from phanloai.crawl.discovery import FoundFeed
from phanloai.crawl.outlets import ALL_OUTLETS
from phanloai.nightly.feed_check import check_feeds
from phanloai.nightly.feed_list import add_feeds
from phanloai.output.formats import RECORD_FORMATS, Field, write_records
from phanloai.output.terminal import Column, write_table
from phanloai.strings import well_formed
from phanloai.times import local_time

_FIELDS = (Field("url"), Field("topic"))
_CHECK_FIELDS = (*_FIELDS, Field("items", int), Field("newest"), Field("problem"))
_COLUMNS = (Column("Topic"), Column("Feed"))
_CHECK_COLUMNS = (Column("Result"), Column("Items", right=True), Column("Newest"), Column("Feed"))
_SKIPPED_NAMED = 10


@options.group('phanloai feeds add "Tuổi Trẻ"', "phanloai feeds list", "phanloai feeds check")
def command() -> None:
    """`run` and `crawl` read a list of feeds. Without --feeds they use your own list, which `feeds add` creates in your
    settings folder. Until then they use the bundled list of large outlets.
    """


@command.command(
    examples=[
        'phanloai feeds add "Tuổi Trẻ"',
        "phanloai feeds add https://baochinhphu.vn --feeds feeds.toml",
        'phanloai feeds add https://bao.example/rss/nong-nghiep.rss --topic "Nông nghiệp"',
    ]
)
@click.argument("address", type=well_formed, metavar="ADDRESS|OUTLET")
@options.path_option("--feeds", help="The feed list, which is created if needed.  [default: your own list]")
@options.name_option("--topic", metavar="TOPIC", help="Give the new feeds this topic, instead of their sections'.")
@delay_option
def add(address: str, feeds: str | None, topic: str | None, delay: float | None) -> None:
    """Find an outlet's feeds and add them, or add one feed.

    ADDRESS is the address of a feed, or of any page of an outlet. OUTLET is the name of an outlet in the bundled list,
    or `default` for all of them. Each feed gets the topic of its section. Feeds that are already listed do not change.
    """
    is_first = not (feeds or own_list_path().exists())
    done = add_feeds(address, feeds, topic, delay, progress)
    if done.added:
        _write_feeds(Output(None), done.added)
    say(*(f"Skipped {url}: {reason}." for url, reason in list(done.skipped.items())[:_SKIPPED_NAMED]))
    if len(done.skipped) > _SKIPPED_NAMED:
        say(f"Skipped {len(done.skipped) - _SKIPPED_NAMED:,} more.")
    known = f" It had {counted(len(done.known), 'feed')} already." if done.known else ""
    if done.site:
        say(f"{done.site} has sitemaps but no feed. It is listed in {done.path}, and only `crawl --since` reads it.")
    else:
        say(f"Added {counted(len(done.added), 'feed')} to {done.path}.{known}")
    if topic and done.known:
        say("To change the topic of a feed that is listed, edit that file.")
    if is_first and address.strip().lower() != ALL_OUTLETS:
        say("`run` and `crawl` now read this list, not the default one. For both, type: phanloai feeds add default")
    same_list = f" --feeds {shlex.quote(feeds)}" if feeds else ""
    if not done.site:
        say(f"To fetch and label the news, type: phanloai run{same_list}")
    say(f"To collect a corpus, type: phanloai crawl --since 90d{same_list}")


@command.command("list", examples=["phanloai feeds list", "phanloai feeds list --feeds feeds.toml -o feeds.xlsx"])
@feeds_option
@options.output_options("table", *RECORD_FORMATS)
def show(feeds: str | None, output: Output) -> None:
    """Show the feeds and their topics."""
    output.check(feeds)
    listed = feed_list(feeds)
    found = [FoundFeed(source.name, source.topic) for source in listed.feeds]
    if output.format == "table":
        _write_feeds(output, found)
    else:
        with output.open() as stream:
            write_records(stream, output.format, _FIELDS, (one._asdict() for one in found))
    say(*(f"For `crawl --since` only: the sitemaps of {site}" for site in listed.sites))
    say(f"{counted(len(found), 'feed')} in {listed.path}.", *output.note)


@command.command(examples=["phanloai feeds check", "phanloai feeds check --feeds feeds.toml -o checked.csv"])
@feeds_option
@delay_option
@options.output_options("table", *RECORD_FORMATS)
def check(feeds: str | None, delay: float | None, output: Output) -> None:
    """Check that each feed works.

    It fetches each feed and one of its articles, and stores nothing. The exit status is 1 if any feed has a problem.
    """
    output.check(feeds)
    checks = check_feeds(feed_list(feeds, delay=delay), progress)
    with output.open() as stream:
        if output.format == "table":
            rows = (
                (
                    "problem" if problem else "ok",
                    f"{items:,}",
                    local_time(newest, never=""),
                    url,
                    *filter(None, [problem]),
                )
                for url, _, items, newest, problem in checks
            )
            write_table(stream, _CHECK_COLUMNS, rows)
        else:
            write_records(stream, output.format, _CHECK_FIELDS, (one._asdict() for one in checks))
    bad = sum(bool(one.problem) for one in checks)
    say(f"Checked {counted(len(checks), 'feed')}: {len(checks) - bad:,} ok, {bad:,} with a problem.", *output.note)
    if bad:
        sys.exit(SOME_FAILED)


def _write_feeds(output: Output, feeds: Sequence[FoundFeed]) -> None:
    with output.open() as stream:
        write_table(stream, _COLUMNS, [(one.topic or "(none)", one.url) for one in feeds])
