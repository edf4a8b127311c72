"""A day's articles as stories, ranked, and the main ones among them."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from datetime import date
from itertools import chain, islice

import numpy as np
from scipy.sparse import csr_matrix

from phanloai.briefing.content import Link, Story
from phanloai.briefing.events import find_events, unit
from phanloai.briefing.sentences import sentences
from phanloai.sources.article import Article
from phanloai.store.archive import Row
from phanloai.stories.columns import is_known_column
from phanloai.stories.linkage import cluster
from phanloai.stories.timing import Timing
from phanloai.stories.vectors import row_products, sums_by_group, vectorise
from phanloai.strings import shorten, tidy, web_link

MAIN_STORIES = 10

_SHOWN_AS_ONE = 0.22
"""Stories this similar are shown as one. The archive is stricter: there a wrong merge is permanent."""

_REPEAT_WEIGHT = 0.25
_COLUMN_SHARE, _COLUMN_WEIGHT = 0.4, 0.4
"""A story counts less if mostly regular columns, such as the gold price, carry it: outlets print those every day."""

_CANDIDATES = 150
_LATEST_BONUS, _FAULT_PENALTY = 0.1, 0.15
_LEAD_CHARACTERS = 220
_FEWEST_LEAD_CHARACTERS = 100
_FEWEST_SYLLABLES = 7
_CAPTION = re.compile(r"^.*\b(?:Ảnh|ẢNH|Ảnh minh họa|Video|Đồ họa) ?:.*", re.MULTILINE)
_TEASER = re.compile(
    r"\?|\b(?:vì sao|nói gì|ra sao|thế nào|video|clip|highlight|ảnh:|cận cảnh|khoảnh khắc|toàn văn|trực tiếp"
    r"|cập nhật|dự đoán|điểm tin|xem nhanh|\d+h:)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Covered:
    """A story with its articles of the day, in the order of its links."""

    story: Story
    articles: list[Row]

    @property
    def topic(self) -> str | None:
        """The most common topic of its articles."""
        topics = Counter(article["topic"] for article in self.articles if article["topic"])
        return max(topics, key=topics.__getitem__, default=None)


def rank_stories(articles: list[Row]) -> tuple[list[Covered], csr_matrix]:
    """The stories, the most widely covered first, and the sum of each one's vectors. `articles` come latest first.

    A story that has only reprints of an earlier day's article is no news, and is left out.
    """
    vectors = vectorise(Article("", one["text"], one["title"], one["lead"]).full_text for one in articles)
    timing = Timing.of((one["title"], date.min, "") for one in articles)  # as if they were all of one day
    stored = np.array([one["story"] for one in articles], np.int64)
    clusters = cluster(vectors, timing, stored, np.zeros(len(articles), bool), _SHOWN_AS_ONE)
    _, firsts, groups = np.unique(clusters, return_index=True, return_inverse=True)
    sums = sums_by_group(vectors, groups, len(firsts))
    lateness = np.linspace(_LATEST_BONUS, 0, len(articles))
    merits = list(map(_merit, articles, row_products(vectors, unit(sums)[groups]) + lateness))
    members: dict[int, list[Row]] = {group: [] for group in groups.tolist()}
    for place in sorted(range(len(articles)), key=merits.__getitem__, reverse=True):
        members[groups[place]].append(articles[place])
    stories = {group: Covered(story_of(some), some) for group, some in members.items() if not some[0]["copy_of"]}
    order = sorted(stories, key=lambda group: _coverage(stories[group]), reverse=True)
    return [stories[group] for group in order], sums[order]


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
    """A story with the first article's headline, and the first lead that is not empty."""
    links = tuple(
        Link(one["id"], one["outlet"], tidy(one["title"] or one["url"]), web_link(one["url"]), bool(one["copy_of"]))
        for one in articles
    )
    lead = next(filter(None, map(_lead, articles)), "")
    return Story(articles[0]["story"], links[0].title, lead, links, len({one.outlet for one in links}))


def _merit(article: Row, score: float) -> tuple[bool, bool, float]:
    """The best headline states the event, has a lead, and has a high `score` for being typical and late."""
    title = article["title"]
    faults = bool(_TEASER.search(title)) + (len(title.split()) < _FEWEST_SYLLABLES) + (not article["lead"])
    return not article["copy_of"], bool(title and (article["lead"] or article["text"])), score - _FAULT_PENALTY * faults


def _coverage(covered: Covered) -> float:
    """How widely a story is covered: 1 for each outlet, and a little more for an outlet with several articles."""
    issues = sum(is_known_column(article["title"]) for article in covered.articles)
    weight = _COLUMN_WEIGHT if issues > _COLUMN_SHARE * len(covered.articles) else 1
    articles = Counter(article["outlet"] for article in covered.articles)
    return weight * sum(1 + _REPEAT_WEIGHT * math.log(count) for count in articles.values())


def _lead(article: Row) -> str:
    """The article's lead, or else its first sentences."""
    lead = tidy(article["lead"])
    for sentence in () if lead else sentences(_CAPTION.sub("", article["text"])):
        if len(lead) < _FEWEST_LEAD_CHARACTERS and sentence != article["title"]:
            lead = f"{lead} {sentence}".lstrip()
    return shorten(lead, _LEAD_CHARACTERS)
