"""The subjects, names and phrases that take a larger share of the day's articles than of the past weeks'."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import pairwise

from phanloai.briefing.content import Rising
from phanloai.briefing.ranking import story_of
from phanloai.features.corpus import segment_corpus
from phanloai.features.counting import count_phrases
from phanloai.features.filtering import term_rule
from phanloai.settings import Settings
from phanloai.store.archive import Row
from phanloai.text.word_lists import bundled_stopwords
from phanloai.text.words import tag

PAST_DAYS = 28
PAST_ARTICLES = 8_000
"""The size of the sample from the past weeks."""

_FEWEST_PAST_DAYS = 5
_FEWEST_ARTICLES = 4
_FEWEST_IN_A_STORY = 3
"""A phrase that is not a name must be in this many headlines of one story. Otherwise it may be chance."""

_MOST_HEADLINES = 0.8
_LEAST_SURPRISE = 7.0
_MOST_SUBJECTS, _MOST_PHRASES = 3, 6
_LEAST_SUBJECT_RATIO, _LEAST_PHRASE_RATIO = 1.5, 4.0


def find_rising(articles: list[Row], past: list[Row], subject_names: Mapping[str, str]) -> tuple[Rising, ...]:
    """Rising subjects, then rising phrases of headlines. Empty until the past has a few days and enough articles."""
    articles = [article for article in articles if not article["copy_of"]]
    if not articles or len({one["day"] for one in past}) < _FEWEST_PAST_DAYS or len(past) < len(articles) / 2:
        return ()
    return *_subjects(articles, past, subject_names), *_phrases(articles, past, len(articles) / len(past))


def _subjects(articles: list[Row], past: list[Row], names: Mapping[str, str]) -> list[Rising]:
    """A subject's past begins on the first day that has it, as older articles may never have been scored for it."""
    sizes = Counter(one["day"] for one in past)
    days: dict[str, list[str]] = defaultdict(list)
    for article in past:
        for label in names.keys() & article["subjects"]:
            days[label].append(article["day"])
    scales = {}
    for label, first in zip(days, map(min, days.values()), strict=True):
        if len(since := [size for day, size in sizes.items() if day >= first]) >= _FEWEST_PAST_DAYS:
            scales[label] = len(articles) / sum(since)
    matches = {label: [one for one in articles if label in one["subjects"]] for label in scales}
    counts = {label: (len(matches[label]), scale * (len(days[label]) + 1)) for label, scale in scales.items()}
    found = _most_surprising(counts, _LEAST_SUBJECT_RATIO)[:_MOST_SUBJECTS]
    return [_rising(names[label], matches[label], scales[label] * len(days[label])) for label in found]


def _phrases(articles: list[Row], past: list[Row], scale: float) -> list[Rising]:
    """A phrase needs several outlets, if the day has several, and mostly stories that no earlier phrase covers."""
    now, before = (segment_corpus([one["title"] for one in some], with_tags=False) for some in (articles, past))
    rule = term_rule(Settings(keep="all").resolved())

    def look_up(phrases: list[str]) -> dict[str, tuple[list[Row], float]]:
        """The articles whose headlines have each phrase, and how many usually do."""
        if not phrases:
            return {}
        matches = count_phrases(now, rule, phrases).T.tolil().rows
        usual = scale * count_phrases(before, rule, phrases).getnnz(axis=0)
        return {one: ([articles[row] for row in matches[at]], float(usual[at])) for at, one in enumerate(phrases)}

    candidates = look_up(_common_phrases(articles))
    counts = {phrase: (len(matches), usual + scale) for phrase, (matches, usual) in candidates.items()}
    fewest_outlets = min(2, len({article["outlet"] for article in articles}))
    found: list[Rising] = []
    covered: set[int] = set()
    for phrase in _most_surprising(counts, _LEAST_PHRASE_RATIO):
        matches = candidates[phrase][0]
        stories = Counter(article["story"] for article in matches)
        is_new = sum(stories[story] for story in covered) < len(matches) / 2
        if len(found) < _MOST_PHRASES and is_new and len({one["outlet"] for one in matches}) >= fewest_outlets:
            name = _whole_name(phrase, [article["title"] for article in matches])
            if not name.islower() or max(stories.values()) >= max(_FEWEST_IN_A_STORY, len(matches) / 3):
                whole = look_up([name])[name]
                found.append(_rising(name, *whole) if whole[0] else _rising(phrase, *candidates[phrase]))
                covered.update(stories)
    return found


def _rising(name: str, articles: list[Row], usual: float) -> Rising:
    """Its example is the latest article of the story that has it most."""
    sizes = Counter(article["story"] for article in articles)
    example = max(articles, key=lambda article: sizes[article["story"]])
    return Rising(name, len(articles), usual, story_of([example]).links[0])


def _whole_name(name: str, headlines: list[str]) -> str:
    """Extend a name by the syllables beside it in most headlines. The segmenter splits some, such as G-Dragon."""
    for pattern in (r"\b{}[- ]\w+", r"\w+[- ]{}\b") * 3:
        longer = re.compile(pattern.format(re.escape(name)), re.IGNORECASE)
        spellings = [match[0] for match in map(longer.search, headlines) if match]
        for folded, count in Counter(map(_folded, spellings)).most_common(1):
            added = folded.replace(_folded(name), "", 1).strip()
            if count >= _MOST_HEADLINES * len(headlines) and added not in bundled_stopwords():
                name = Counter(one for one in spellings if _folded(one) == folded).most_common(1)[0][0]
    return name


def _folded(name: str) -> str:
    return name.lower().replace("-", " ")


def _most_surprising(counts: Mapping[str, tuple[int, float]], least_ratio: float) -> list[str]:
    """By the log-likelihood ratio of each Poisson count to the expected one. In a tie, the longer name wins."""
    surprises = {}
    for name, (count, expected) in counts.items():
        if count >= max(_FEWEST_ARTICLES, least_ratio * expected):
            surprises[name] = count * math.log(count / expected) - count + expected
    rising = (name for name, surprise in surprises.items() if surprise >= _LEAST_SURPRISE)
    return sorted(rising, key=lambda name: (-surprises[name], -len(name), name))


def _common_phrases(articles: list[Row]) -> list[str]:
    """The words and pairs of words that are in several headlines, each in its most common spelling.

    Each has a noun, as a verb alone says nothing. A lone syllable counts only as a name.
    """
    stopwords = set(bundled_stopwords())

    @cache
    def is_content(word: str) -> bool:
        return word[0].isalpha() and word.lower() not in stopwords

    spellings: Counter[str] = Counter()
    for tagged in tag([article["title"] for article in articles]):
        nouns = {word for word, part in tagged if part.startswith("N") or not word[1:].islower()}
        spellings.update(word for word in nouns if is_content(word) and ("_" in word or not word.islower()))
        pairs = (pair for pair in pairwise(word for word, _ in tagged) if nouns.intersection(pair))
        spellings.update("_".join(pair) for pair in pairs if all(map(is_content, pair)))
    counts: Counter[str] = Counter()
    usual_spelling: dict[str, str] = {}
    for spelling, count in spellings.most_common():
        counts[usual_spelling.setdefault(spelling.lower(), spelling)] += count
    return [phrase.replace("_", " ") for phrase, count in counts.items() if count >= _FEWEST_ARTICLES]
