"""The stories of some articles, from a folder or from the archive."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import lru_cache
from typing import cast

import numpy as np

from phanloai.crawl.dates import parse_date
from phanloai.sources.article import Article
from phanloai.stories.linkage import cluster
from phanloai.stories.timing import Timing
from phanloai.stories.vectors import vectorise
from phanloai.text.batch import as_string, is_null, many
from phanloai.times import VIETNAM

_DATELINE_CHARACTERS = 400


def group_stories(articles: Iterable[Article | str]) -> list[int]:
    """The story of each article or text. Stories are numbered from 1, in the order of their first articles.

    An article's `date` is used if it has one that can be read.
    """
    numbers: dict[int, int] = {}
    whole = (
        one if isinstance(one, Article) else Article("", as_string(one)) for one in many(cast(Iterable[str], articles))
    )
    return [numbers.setdefault(found, len(numbers) + 1) for found in find_clusters(whole)]


def find_clusters(articles: Iterable[Article], groups: Sequence[int] = (), settled: int = 0) -> list[int]:
    """A number for each article, which is the same for those on one event.

    Those with one number in `groups` stay together. The first `settled` articles have their stories already: those
    may grow, but are never joined to each other.
    """
    dated: list[tuple[str, date | None, str]] = []

    def texts() -> Iterator[str]:
        for article in articles:
            day, text = None if is_null(article.date) else _day(str(article.date)), article.full_text
            dated.append((article.headline, day, "" if day else text[:_DATELINE_CHARACTERS]))
            yield text

    vectors, places = vectorise(texts()), np.arange(len(dated))
    return cluster(vectors, Timing.of(dated), np.array(groups or places), places < settled).tolist()


@lru_cache(maxsize=1024)
def _day(written: str) -> date | None:
    moment = parse_date(written)
    return moment.astimezone(VIETNAM).date() if moment and moment.year < date.max.year else None
