"""One run with a wrong clock harms no later digest, list or pruning."""

from datetime import UTC, date, datetime, timedelta
from email.utils import format_datetime

import lxml.html
import pytest
import time_machine

from benchmarks.outlet import status
from phanloai.nightly.prune import prune
from phanloai.store.archive import open_archive

START = datetime(2026, 3, 1, 22, tzinfo=UTC)


@pytest.fixture
def run(night, outlet):
    """Run on a night that has three new stories, with the clock `error` days ahead. Gives the digest's size."""

    def run(number, error=0, dates=True):
        now = START + timedelta(number)
        feed = outlet.publish("/a.rss", range(3 * number, 3 * number + 3), date=format_datetime(now) if dates else "")
        with time_machine.travel(now + timedelta(error)):
            night.run(feed, retries=0)
        return len(set(lxml.html.parse(night.digest / "index.html").xpath("//article//@href")))

    return run


def days():
    with open_archive() as database:
        return [day for (day,) in database.execute("SELECT day FROM articles ORDER BY id")]


@pytest.mark.parametrize("error", [365, -365])
def test_each_digest_holds_its_own_night_and_each_article_its_own_day(run, error):
    assert [run(0), run(1, error), run(2), run(3)] == [3] * 4
    assert days() == [f"2026-03-0{day}" for day in (2, 3, 4, 5) for _ in range(3)]


def test_undated_articles_come_back_from_the_future(run):
    run(0, 365, dates=False)
    run(1)
    assert max(days()) == "2026-03-03"


@pytest.mark.parametrize(("earlier_runs", "dates"), [(0, True), (1, True), (1, False)])
def test_pruning_spares_what_only_the_clock_made_old(night, run, earlier_runs, dates):
    for number in range(earlier_runs):
        run(number)
    run(1, -365, dates)
    with time_machine.travel(START + timedelta(2)):
        assert prune(date(2026, 2, 1), night.db).deleted == 0
    with time_machine.travel(START + timedelta(60)):
        assert prune(date(2026, 4, 1), night.db).deleted == 3 + 3 * earlier_runs


def test_a_pause_does_not_last_as_long_as_the_clock_was_ahead(night, outlet):
    outlet.routes["/a.rss"] = status(429, {"Retry-After": 3600})
    with time_machine.travel(datetime.now(UTC) + timedelta(365)):
        night.crawl(outlet.url + "/a.rss")
    assert night.crawl(outlet.publish("/a.rss", [1])).new_articles == 1
