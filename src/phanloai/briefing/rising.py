"""The subjects, names and phrases that take a larger share of the day's articles than of the past weeks'."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise

from phanloai.briefing.content import Rising
from phanloai.briefing.ranking import story_of
from phanloai.store.archive import Row
from phanloai.text.spelling import standard
from phanloai.text.stopwords import bundled_stopwords
from phanloai.text.words import segment

PAST_DAYS = 28
PAST_ARTICLES = 8_000
"""A sample of this many stands for the past weeks."""

_FEWEST_PAST_DAYS = 5
_FEWEST_ARTICLES = 4
_FEWEST_IN_A_STORY = 3
"""Common words that only unrelated headlines share are chance."""

_MOST_HEADLINES = 0.8
_LEAST_SURPRISE = 7.0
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
    return [
        _rising(names[label], [one for one in articles if label in one["subjects"]], scale * before[label])
        for label in found
    ]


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
            name = _whole_name(spellings[phrase].most_common(1)[0][0], [one["title"] for one in holders[phrase]])
            if not name.islower() or max(Counter(stories).values()) >= max(_FEWEST_IN_A_STORY, len(stories) / 3):
                found.append(_rising(name, holders[phrase], scale * before[phrase]))
                told.update(stories)
    return found


def _rising(name: str, articles: list[Row], usual: float) -> Rising:
    """Its example is the latest article of the story that has it most."""
    sizes = Counter(article["story"] for article in articles)
    example = max(articles, key=lambda article: sizes[article["story"]])
    return Rising(name, len(articles), usual, story_of([example]).links[0])


def _whole_name(name: str, headlines: list[str]) -> str:
    """With the syllables that are beside it in most headlines: the segmenter may split a name, as it does G-Dragon."""
    for pattern in (r"\b{}[- ]\w+", r"\w+[- ]{}\b") * 3:
        longer = re.compile(pattern.format(re.escape(name)), re.IGNORECASE)
        spellings = [match[0] for match in map(longer.search, headlines) if match]
        for folded, count in Counter(map(str.lower, spellings)).most_common(1):
            added = folded.replace(name.lower(), "", 1).strip("- ")
            if count >= _MOST_HEADLINES * len(headlines) and added not in bundled_stopwords():
                name = Counter(one for one in spellings if one.lower() == folded).most_common(1)[0][0]
    return name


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

    @cache
    def fold(word: str) -> str:
        folded = "_".join(map(standard, word.split("_")))
        return folded if word[0].isalpha() and folded not in stopwords else ""

    for words in segment([article["title"] for article in articles]):
        phrases = {fold(word): word for word in words if fold(word) and ("_" in word or not word.islower())}
        phrases |= {f"{fold(a)}_{fold(b)}": f"{a}_{b}" for a, b in pairwise(words) if fold(a) and fold(b)}
        yield {phrase: spelling.replace("_", " ") for phrase, spelling in phrases.items()}
