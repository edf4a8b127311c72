"""The stories of some articles, from a folder or from the archive."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date

import numpy as np

from phanloai.crawl.dates import parse_date
from phanloai.sources.article import Article
from phanloai.stories.linkage import cluster
from phanloai.stories.timing import Timing
from phanloai.stories.vectors import vectorise
from phanloai.text.batch import as_string, is_null, many
from phanloai.times import VIETNAM


def group_stories(articles: Iterable[Article | str]) -> list[int]:
    """The story of each article or text. Stories are numbered from 1, in the order of their first articles.

    An article's `date` is used if it has one that can be read.
    """
    numbers: dict[int, int] = {}
    whole = (one if isinstance(one, Article) else Article("", as_string(one)) for one in many(articles))
    return [numbers.setdefault(found, len(numbers) + 1) for found in find_clusters(whole)]


def find_clusters(articles: Iterable[Article], groups: Sequence[int] = (), settled: int = 0) -> list[int]:
    """A number for each article, which is the same for those on one event.

    Those with one number in `groups` stay together. The first `settled` articles have their stories already: those
    may grow, but are never joined to each other.
    """
    headlines: list[str] = []
    days: list[date | None] = []

    def texts() -> Iterator[str]:
        for article in articles:
            headlines.append(article.headline)
            days.append(_day(article))
            yield article.full_text

    vectors, places = vectorise(texts()), np.arange(len(days))
    return cluster(vectors, Timing.of(headlines, days), np.array(groups or places), places < settled).tolist()


def _day(article: Article) -> date | None:
    moment = None if is_null(article.date) else parse_date(str(article.date))
    return moment.astimezone(VIETNAM).date() if moment and moment.year < date.max.year else None
