"""A day's articles as stories, ranked, and the main ones among them."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
from scipy.sparse import csr_matrix

from phanloai.briefing.content import Link, Story
from phanloai.briefing.events import find_events, unit
from phanloai.briefing.sentences import sentences
from phanloai.sources.article import Article
from phanloai.store.archive import Row
from phanloai.stories.vectors import row_products, sums_by_group, vectorise
from phanloai.strings import shorten, tidy

MAIN_STORIES = 10

_CANDIDATES = 60
_LEAD_CHARACTERS = 280
_FEWEST_LEAD_CHARACTERS = 100
_FEWEST_SYLLABLES = 7
_TEASER = re.compile(
    r"\?|\b(?:vì sao|nói gì|ra sao|thế nào|video|clip|highlight|ảnh:|cận cảnh|khoảnh khắc|toàn văn|trực tiếp"
    r"|dự đoán|điểm tin|xem nhanh|\d+h:)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Covered:
    """A story with its articles of the day, in the order of its links."""

    story: Story
    articles: list[Row]

    @property
    def topic(self) -> str | None:
        """That of most of its articles."""
        topics = Counter(article["topic"] for article in self.articles if article["topic"])
        return max(topics, key=topics.__getitem__, default=None)


def rank_stories(articles: list[Row]) -> tuple[list[Covered], csr_matrix]:
    """The stories, the most widely covered first, and the sum of each one's vectors. `articles` come latest first.

    A story that has only reprints of an earlier day's article is no news, and is left out.
    """
    places: dict[int, int] = {}
    groups = np.array([places.setdefault(article["story"], len(places)) for article in articles], np.int64)
    vectors = vectorise(Article("", one["text"], one["title"], one["lead"]).full_text for one in articles)
    sums = sums_by_group(vectors, groups, len(places))
    members: dict[int, list[Row]] = defaultdict(list)
    centralities = row_products(vectors, unit(sums)[groups])
    for article, _ in sorted(zip(articles, centralities, strict=True), key=lambda pair: _merit(*pair), reverse=True):
        members[article["story"]].append(article)
    stories = [Covered(story_of(members[one]), members[one]) for one in places if not members[one][0]["copy_of"]]
    stories.sort(key=_coverage, reverse=True)
    return stories, sums[[places[one.story.id] for one in stories]]


def main_stories(ranked: list[Covered], sums: csr_matrix) -> tuple[list[Story], list[Covered]]:
    """The most widely covered events, each with the articles of all its stories, and the stories that are left."""
    groups = np.repeat(np.arange(len(ranked)), [len(one.articles) for one in ranked])
    headlines = vectorise(article["title"] for one in ranked for article in one.articles)
    seeds = islice((place for place, one in enumerate(ranked) if len(one.articles) > 1), _CANDIDATES)
    outlets = np.array([one.story.outlets for one in ranked])
    events = {}
    for places, cosines in find_events(seeds, sums, sums_by_group(headlines, groups, len(ranked))):
        best_first = tuple(places[np.argsort(-(cosines**2) * outlets[places], kind="stable")].tolist())
        articles = [article for place in best_first for article in ranked[place].articles]
        events[best_first] = Covered(story_of(articles), articles)
    chosen = sorted(events, key=lambda places: _coverage(events[places]), reverse=True)[:MAIN_STORIES]
    shown = set(chain.from_iterable(chosen))
    return [events[places].story for places in chosen], [one for place, one in enumerate(ranked) if place not in shown]


def story_of(articles: list[Row]) -> Story:
    """Under the headline and lead of the first."""
    links = tuple(
        Link(one["id"], one["outlet"], tidy(one["title"] or one["url"]), _web_address(one["url"]), bool(one["copy_of"]))
        for one in articles
    )
    return Story(articles[0]["story"], links[0].title, _lead(articles[0]), links, len({one.outlet for one in links}))


def _merit(article: Row, centrality: float) -> tuple[bool, bool, float]:
    """The best headline states the event, is typical of its story and has a lead."""
    title = article["title"]
    faults = bool(_TEASER.search(title)) + (len(title.split()) < _FEWEST_SYLLABLES) + (not article["lead"]) / 2
    return not article["copy_of"], bool(title and (article["lead"] or article["text"])), centrality - 0.15 * faults


def _coverage(covered: Covered) -> tuple[int, float]:
    """Outlets count first. Then come their articles, of which each further one from an outlet adds less."""
    articles = Counter(article["outlet"] for article in covered.articles)
    return len(articles), sum(map(math.log, articles.values()))


def _lead(article: Row) -> str:
    """Its own, or else its first sentences."""
    lead = tidy(article["lead"])
    for sentence in () if lead else sentences(article["text"][: 2 * _LEAD_CHARACTERS]):
        if len(lead) < _FEWEST_LEAD_CHARACTERS and sentence != article["title"]:
            lead = f"{lead} {sentence}".lstrip()
    return shorten(lead, _LEAD_CHARACTERS)


def _web_address(url: str) -> str:
    return url if url.startswith(("http://", "https://")) else ""
