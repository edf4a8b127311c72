"""The subjects, names and phrases that take a larger share of the day's articles than of the past weeks'."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise

from phanloai.briefing.content import Rising
from phanloai.store.archive import Row
from phanloai.text.spelling import standard
from phanloai.text.stopwords import bundled_stopwords
from phanloai.text.words import segment

PAST_DAYS = 28
PAST_ARTICLES = 8_000
"""A sample of this many stands for the past weeks."""

_FEWEST_PAST_DAYS = 5
_FEWEST_ARTICLES = 4
_LEAST_SURPRISE = 6.0
_MOST_SUBJECTS, _MOST_PHRASES = 3, 6
_LEAST_SUBJECT_RATIO, _LEAST_PHRASE_RATIO = 1.5, 4.0


def find_rising(articles: list[Row], past: list[Row], subject_names: Mapping[str, str]) -> tuple[Rising, ...]:
    """Subjects, then what headlines name. Nothing, until the past has a few days and more articles than this one."""
    articles = [article for article in articles if not article["copy_of"]]
    if not articles or len({one["day"] for one in past}) < _FEWEST_PAST_DAYS or len(past) < 2 * len(articles):
        return ()
    scale = len(articles) / len(past)
    return *_subjects(articles, past, scale, subject_names), *_phrases(articles, past, scale)


def _subjects(articles: list[Row], past: list[Row], scale: float, names: Mapping[str, str]) -> list[Rising]:
    now, before = (Counter(label for one in some for label in one["subjects"]) for some in (articles, past))
    known = {label: count for label, count in now.items() if label in names and before[label]}  # else it may be new
    found = _most_surprising(known, before, scale, _LEAST_SUBJECT_RATIO)[:_MOST_SUBJECTS]
    return [Rising(names[label], now[label], scale * before[label]) for label in found]


def _phrases(articles: list[Row], past: list[Row], scale: float) -> list[Rising]:
    """Each is from several outlets, if the day has several, and mostly from stories that no earlier one is in."""
    holders: dict[str, list[Row]] = defaultdict(list)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for article, phrases in zip(articles, _headline_phrases(articles), strict=True):
        for phrase, spelling in phrases.items():
            holders[phrase].append(article)
            spellings[phrase][spelling] += 1
    fewest_outlets = min(2, len({article["outlet"] for article in articles}))
    now = {one: len(some) for one, some in holders.items() if len({each["outlet"] for each in some}) >= fewest_outlets}
    before = Counter(phrase for phrases in _headline_phrases(past) for phrase in phrases)
    found: list[Rising] = []
    told: set[int] = set()
    for phrase in _most_surprising(now, before, scale, _LEAST_PHRASE_RATIO):
        stories = [article["story"] for article in holders[phrase]]
        if len(found) < _MOST_PHRASES and sum(story in told for story in stories) < len(stories) / 2:
            found.append(Rising(spellings[phrase].most_common(1)[0][0], now[phrase], scale * before[phrase]))
            told.update(stories)
    return found


def _most_surprising(now: Mapping[str, int], before: Counter[str], scale: float, least_ratio: float) -> list[str]:
    """By the log-likelihood ratio of a Poisson count. Of two that tie, the longer says more."""
    surprises = {}
    for name, count in now.items():
        expected = scale * (before[name] + 1)
        if count >= max(_FEWEST_ARTICLES, least_ratio * expected):
            surprises[name] = count * math.log(count / expected) - count + expected
    rising = (name for name, surprise in surprises.items() if surprise >= _LEAST_SURPRISE)
    return sorted(rising, key=lambda name: (-surprises[name], -len(name), name))


def _headline_phrases(articles: list[Row]) -> Iterator[dict[str, str]]:
    """Each headline's words and pairs of words, by their standard spellings. A lone syllable counts only as a name."""
    stopwords = set(bundled_stopwords())
    known: dict[str, str] = {}
    for words in segment([article["title"] for article in articles]):
        for word in set(words) - known.keys():
            folded = "_".join(map(standard, word.split("_")))
            known[word] = folded if re.match(r"[^\W\d_]", word) and folded not in stopwords else ""
        phrases = {known[word]: word for word in words if known[word] and ("_" in word or not word.islower())}
        phrases |= {f"{known[a]}_{known[b]}": f"{a}_{b}" for a, b in pairwise(words) if known[a] and known[b]}
        yield {phrase: spelling.replace("_", " ") for phrase, spelling in phrases.items()}
