"""Bans, outages and missed nights: nothing is lost, hosts are spared, and the user is told."""

import json
import time
from datetime import UTC, datetime, timedelta
from email.utils import formatdate

import pytest
import time_machine

from benchmarks import nights
from benchmarks.outlet import item, page, redirect, rss, status, story, story_page, story_path
from phanloai.crawl import politeness
from phanloai.nightly.status import status as read_status

BANS = {**nights.BANS, "429": status(429), "500": status(500), "home": redirect("/"), "loop": redirect("")}


def days_later(days):
    return time_machine.travel(datetime.now(UTC) + timedelta(days))


def refuse(outlet, numbers, route):
    outlet.routes.update({"/": "<h1>Báo Thử</h1>", **{story_path(number): route for number in numbers}})


def bodies(night):
    return sum(bool(record["text"]) for record in night.records())


def pages_asked(outlet):
    return len({request.path for request in outlet.requests if request.path.startswith("/tin")})


@pytest.mark.parametrize("ban", BANS)
def test_a_ban_spares_the_host_and_loses_no_body(night, outlet, ban):
    feed = outlet.publish("/a.rss", range(40))
    refuse(outlet, range(40), BANS[ban])
    first = night.crawl(feed, retries=0)
    assert (first.without_body, first.ok, pages_asked(outlet)) == (40, False, politeness.MAX_CONSECUTIVE_FAILURES)
    night.crawl(feed, retries=0)
    assert pages_asked(outlet) == 2 * politeness.MAX_CONSECUTIVE_FAILURES
    outlet.routes.update({story_path(number): story_page(number) for number in range(40)})
    assert night.crawl(feed).causes == {} and bodies(night) == 40


@pytest.mark.parametrize("route", [status(404), redirect("/"), BANS["notice"]], ids=["404", "home", "notice"])
def test_pages_that_are_missing_for_one_night_are_fetched_on_the_next(night, outlet, route):
    feed = outlet.publish("/a.rss", range(20))
    refuse(outlet, range(0, 20, 2), route)
    night.crawl(feed)
    outlet.routes.update({story_path(number): story_page(number) for number in range(20)})
    with days_later(1):
        night.crawl(feed)
    assert bodies(night) == 20


def test_pages_behind_a_paywall_do_not_hold_up_the_others(night, outlet):
    feed = outlet.publish("/a.rss", range(200))
    refuse(outlet, range(100), status(403))
    night.crawl(feed)
    assert bodies(night) == 100


def test_a_page_is_given_up_after_both_many_tries_and_many_days(night, outlet):
    feed = outlet.publish("/a.rss", [1])
    refuse(outlet, [1], status(403))
    for _ in range(12):
        night.crawl(feed)
    assert read_status(night.db).queued == 1
    with days_later(8):
        night.crawl(feed)
    assert read_status(night.db).queued == 0


@pytest.mark.parametrize("route", [status(403), status(404), page(*story(1)[:2], [])], ids=["ban", "gone", "no body"])
def test_the_feeds_full_text_stands_in_for_a_page(night, outlet, route):
    title, lead, paragraphs = story(1)
    content = "".join(f"<p>{one}</p>" for one in [lead, *paragraphs[:3]]) + "<script>x()</script>"
    outlet.routes.update({"/a.rss": rss(item("/bai", title, lead, content=content)), "/bai": route})
    assert night.crawl(outlet.url + "/a.rss").without_body == 0
    assert [(one["text"], one["source"]) for one in night.records()] == [("\n".join(paragraphs[:3]), "feed")]


def test_the_page_replaces_the_feeds_full_text_once_it_can_be_had(night, outlet):
    outlet.routes.update({"/a.rss": rss(item("/bai", *story(1)[:2], content="<p>Đoạn đầu.</p>")), "/bai": status(403)})
    night.crawl(outlet.url + "/a.rss")
    outlet.routes["/bai"] = story_page(1)
    night.crawl(outlet.url + "/a.rss")
    assert [(one["text"], one["note"]) for one in night.records()] == [("\n".join(story(1)[2]), None)]


def test_the_last_good_robots_txt_serves_while_it_is_down(night, outlet):
    outlet.routes["/robots.txt"] = f"User-agent: *\nDisallow: {story_path(2)}"
    night.crawl(outlet.publish("/a.rss", [0]))
    outlet.routes["/robots.txt"] = status(503)
    assert night.crawl(outlet.publish("/a.rss", range(3)), retries=0).causes == {"forbidden by robots.txt": 1}
    assert bodies(night) == 2


def test_dead_feeds_are_reported_however_many_pages_succeed(night, outlet):
    listed = night.feed_list(outlet.publish("/a.rss", range(30)), *(f"{outlet.url}/{n}.rss" for n in range(4)))
    result = night.cli("crawl", "--feeds", listed, "-q")
    assert result.exit_code == 1 and "4 of 5 feeds, 0 of 30 pages" in result.stderr


def test_failed_pages_are_reported_however_many_feeds_succeed(night, outlet):
    feeds = [outlet.publish(f"/{n}.rss", range(3)) for n in range(9)]
    refuse(outlet, range(2), status(404))
    assert night.cli("crawl", "--feeds", night.feed_list(*feeds), "-q").exit_code == 1


def dated(outlet, *ages):
    """A feed with a story for each age, in days before now."""
    outlet.routes.update({story_path(abs(age)): story_page(abs(age)) for age in ages})
    items = (item(story_path(abs(age)), *story(abs(age))[:2], formatdate(time.time() - age * 86400)) for age in ages)
    outlet.routes["/a.rss"] = rss(*items)
    return outlet.url + "/a.rss"


@pytest.mark.parametrize("failing_runs", [(), (-9, -6, -1)], ids=["no runs", "the feed failed"])
def test_after_missed_nights_a_run_goes_back_to_the_last(night, outlet, failing_runs):
    with days_later(-10):
        night.crawl(dated(outlet, 0))
    outlet.routes["/a.rss"] = status(503)
    for day in failing_runs:
        with days_later(day):
            night.crawl(outlet.url + "/a.rss", retries=0)
    result = night.cli("crawl", "--feeds", night.feed_list(dated(outlet, 1, 5, 9, 20, 30)))
    assert "3 new articles" in result.stderr and "Skipped: 2 items older than max_age_days" in result.stderr


def health(night):
    return [feed["health"] for feed in json.loads(night.cli("status", "--format", "json").stdout)["feeds"]]


@pytest.mark.parametrize("days", [20, -365])
def test_nothing_is_healthy_without_a_recent_run(night, outlet, days):
    night.crawl(dated(outlet, 0))
    assert health(night) == ["healthy"] and "No run" not in night.cli("status").stdout
    with days_later(days):
        assert health(night) == ["overdue"] and "No run has finished lately" in night.cli("status").stdout


def test_a_feed_whose_pages_are_all_refused_is_not_healthy(night, outlet):
    night.crawl(outlet.publish("/a.rss", range(20)))
    feed = outlet.publish("/a.rss", range(30))
    refuse(outlet, range(20, 30), status(403))
    night.crawl(feed)
    assert [feed["error"] for feed in read_status(night.db).refused_feeds] == ["HTTP 403"]
    assert "/a.rss  HTTP 403" in night.cli("status").stdout
    night.crawl(outlet.publish("/a.rss", range(30)))
    assert health(night) == ["healthy"]


@pytest.mark.parametrize("ages", [(-400, 90, 100), (-400,)])
def test_an_item_from_the_future_does_not_revive_a_dead_feed(night, outlet, ages):
    night.crawl(dated(outlet, *ages))
    assert health(night) == ["stale"]


def test_two_weeks_of_faults(tmp_path):
    events, states, _ = nights.simulate(tmp_path, 16, seed=1)
    assert len(events) >= 7 and list(states) == ["stored once, with the body"]
