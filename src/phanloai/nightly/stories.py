"""Giving the archive's articles their stories. This needs no lock, so a page may do it for the articles it shows."""

from collections.abc import Iterable
from datetime import date, timedelta

from phanloai.store import stories as stored
from phanloai.store.archive import Database, if_writable
from phanloai.stories.grouping import find_clusters
from phanloai.stories.timing import SPAN_DAYS
from phanloai.stories.vectors import OPENING_CHARACTERS

_SPAN = timedelta(SPAN_DAYS)


def give_stories(database: Database, articles: Iterable[int]) -> None:
    """Group those that have no story, together with the rest of their days. Every few days are committed."""
    days = stored.days_to_group(database, articles)
    while days:
        near = [day for day in days if day - days[0] <= _SPAN]
        _group(database, near[0], near[-1])
        days = days[len(near) :]


def complete_stories(database: Database, days: set[str]) -> bool:
    """Group all that may belong to a story that ends on one of these days. Whether that changed anything."""
    if not (articles := stored.ungrouped_near(database, days, SPAN_DAYS)):
        return False
    with if_writable(database):
        give_stories(database, articles)
    return stored.ungrouped_near(database, days, SPAN_DAYS) != articles


def _group(database: Database, first: date, last: date) -> None:
    new = stored.ungrouped(database, first, last, OPENING_CHARACTERS)
    settled = stored.grouped(database, first - _SPAN, last + _SPAN, OPENING_CHARACTERS)
    members = settled + new
    clusters = find_clusters((one.article for one in members), [one.group for one in members], len(settled))
    story_of: dict[int, int] = {}
    stories = [story_of.setdefault(found, abs(one.group)) for found, one in zip(clusters, members, strict=True)]
    found = zip(new, stories[len(settled) :], strict=True)
    stored.store_stories(database, {int(one.article.id): story for one, story in found})
