"""The figures that show how the nightly work is going."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from phanloai.masking import mask
from phanloai.store.archive import Database, Row, column, mapping, rows
from phanloai.store.deliveries import latest_deliveries
from phanloai.store.queue import NO_BODY
from phanloai.store.topics import define_outlet_label
from phanloai.times import CLOCK_SLACK, stamp, time_between

STALE_DAYS = 7
"""A feed is stale when its newest item was this old at the last reading. Its own build date keeps moving regardless."""

OVERDUE_DAYS = 2
"""A run is overdue when none has finished for this long."""

_FEWEST_REFUSED = 3
_COUNTS = """SELECT (SELECT count(*) FROM articles) AS articles, (SELECT count(*) FROM queue) AS queued,
    (SELECT count(*) FROM articles WHERE model IS NULL) AS unlabelled"""
_CAUSES = "SELECT cause, count(*) FROM failures WHERE run = ? GROUP BY 1 ORDER BY 2 DESC, 1"
_FEEDS = "SELECT id, url, topic, succeeded, newest, failures, error FROM feeds WHERE listed ORDER BY failures DESC, url"
_LATEST_ARTICLES = """SELECT run, note FROM article_feeds JOIN articles ON id = article
    WHERE feed = ? AND source <> 'pending' ORDER BY article DESC"""
_AGREEMENT = """SELECT outlet_label(feed_topic, model) AS topic, sum(articles) AS articles,
        sum(articles * (predicted = outlet_label(feed_topic, model))) AS agreed
    FROM (SELECT feed_topic, model, predicted, count(*) AS articles FROM articles
        WHERE predicted IS NOT NULL AND feed_topic IS NOT NULL AND model IS NOT NULL GROUP BY 1, 2, 3)
    WHERE topic IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1"""


class Health(StrEnum):
    """What is known of a feed, worst first."""

    FAILING = "failing"
    REFUSED = "refused"
    """The feed is read, but none of its latest pages could be fetched."""
    STALE = "stale"
    OVERDUE = "overdue"
    """It was healthy when it was last read, which is too long ago to say."""
    UNREAD = "unread"
    HEALTHY = "healthy"


@dataclass(frozen=True)
class Status:
    """`agreement` is the share of predictions that match the outlet's own topic, where the model has that topic.

    `unlabelled` articles await a model, and `queued` pages a later try. `last_run` is when the last one finished.
    `feeds` are those of the last run's list, each with its `health`, worst first.
    `deliveries` has the latest briefing of each address, with the `error` if it did not arrive.
    """

    archive: str
    articles: int
    unlabelled: int
    queued: int
    last_run: str | None
    overdue: bool
    runs: list[Row]
    feeds: list[Row]
    failing_feeds: list[Row]
    refused_feeds: list[Row]
    stale_feeds: list[Row]
    agreement: float | None
    agreement_by_topic: list[Row]
    deliveries: list[Row]


def read_status(database: Database, archive: str, runs: int) -> Status:
    define_outlet_label(database)
    topics, last_runs = rows(database, _AGREEMENT), rows(database, "SELECT * FROM runs ORDER BY id DESC LIMIT ?", runs)
    finished = column(database, "SELECT finished FROM runs WHERE finished IS NOT NULL ORDER BY id DESC LIMIT 1")
    feeds = [_with_health(database, feed | {"url": mask(feed["url"])}) for feed in rows(database, _FEEDS)]
    feeds.sort(key=lambda feed: list(Health).index(feed["health"]))
    return Status(
        archive,
        **rows(database, _COUNTS)[0],
        last_run=next(iter(finished), None),
        overdue=any(map(_is_overdue, finished or [run["started"] for run in last_runs])),
        runs=[run | {"failures": mapping(database, _CAUSES, run["id"])} for run in last_runs],
        feeds=feeds,
        failing_feeds=[feed for feed in feeds if feed["health"] is Health.FAILING],
        refused_feeds=[feed for feed in feeds if feed["health"] is Health.REFUSED],
        stale_feeds=[feed for feed in feeds if feed["health"] is Health.STALE],
        agreement=sum(one["agreed"] for one in topics) / sum(one["articles"] for one in topics) if topics else None,
        agreement_by_topic=topics,
        deliveries=latest_deliveries(database),
    )


def _with_health(database: Database, feed: Row) -> Row:
    refusal = _refusal(database, feed.pop("id"))
    if feed["failures"]:
        return feed | {"health": Health.FAILING}
    if not feed["succeeded"]:
        return feed | {"health": Health.UNREAD}
    if not (feed["newest"] and -CLOCK_SLACK < time_between(feed["newest"], feed["succeeded"]) <= timedelta(STALE_DAYS)):
        return feed | {"health": Health.STALE}
    if refusal:
        return feed | {"health": Health.REFUSED, "error": refusal}
    return feed | {"health": Health.OVERDUE if _is_overdue(feed["succeeded"]) else Health.HEALTHY}


def _refusal(database: Database, feed: int) -> str | None:
    """Why the feed's pages fail, if all failed in its last run with articles, and among its last few articles."""
    latest: list[tuple[int, str]] = []
    for run, note in database.execute(_LATEST_ARTICLES, (feed,)):
        if len(latest) >= _FEWEST_REFUSED and run != latest[0][0]:
            break
        if note in (None, NO_BODY):
            return None
        latest.append((run, note))
    return min((note for _, note in latest), default=None)


def _is_overdue(last: str) -> bool:
    """A time in the future comes from a wrong clock, and proves nothing."""
    return not -CLOCK_SLACK < time_between(last, stamp()) < timedelta(OVERDUE_DAYS)
