"""A text's sentences, and the one that shows why it has a subject."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise

import numpy as np

from phanloai.features.corpus import segment_corpus
from phanloai.features.counting import count_phrases
from phanloai.features.filtering import term_rule
from phanloai.features.query_matching import QueryMatcher
from phanloai.model.subject import Subject
from phanloai.query import Query, parse_queries
from phanloai.settings import Settings
from phanloai.sources.article import Article
from phanloai.strings import tidy
from phanloai.text.jit import Array

_END = re.compile(r"(?<=[.!?…])(?<!\b[A-ZĐ]\.)(?<!\b[A-ZĐ][A-Za-z]\.)(?<!\b(?:PGS|ThS|Mrs)\.) (?=[\W_]?(\w))")
_STRONGEST_TERMS = 30
_PHRASE_WEIGHT = 1e6
_HEADLINE_DISCOUNT = 0.5
"""The headline is shown anyway, so another sentence says more."""

_LONGEST = 320
_STEP = 40


def sentences(text: str) -> list[str]:
    """An initial or an abbreviation, as in `TP. HCM` or `TS. Lan`, does not end a sentence."""
    found = []
    for line in filter(None, map(tidy, text.splitlines())):
        ends = [end.end() for end in _END.finditer(line) if end[1].isupper()]
        found += [line[start:stop].rstrip() for start, stop in pairwise([0, *ends, len(line)])]
    return found


def matching_sentences(articles: Sequence[Article], scorers: Sequence[Subject]) -> list[str]:
    """For each article, the first sentence with one of a subject's phrases, or else the one with its strongest terms.

    It is empty where no sentence has either, as for an article that a user marked.
    """
    weights = _weights(scorers)
    choices = [[tidy(one.title), *sentences(f"{one.lead}\n{one.text}")] for one in articles]
    scores = iter(_scores([sentence for some in choices for sentence in some], weights))
    found = []
    for some in choices:
        own = np.fromiter(islice(scores, len(some)), float)
        own[0] *= _HEADLINE_DISCOUNT
        found.append(_cut_to_fit(some[own.argmax()], weights) if own.max() > 0 else "")
    return found


def _weights(scorers: Sequence[Subject]) -> dict[str, float]:
    weights: dict[str, float] = {}
    for scorer in scorers:
        strongest = islice(scorer.weights.items(), _STRONGEST_TERMS)
        weights |= {term.replace("_", " "): weight for term, weight in strongest if weight > 0}
    queries = parse_queries(phrase for scorer in scorers for phrase in scorer.phrases).values()
    return weights | {phrase: _PHRASE_WEIGHT for query in queries for phrase in query.sought}


def _scores(texts: list[str], weights: dict[str, float]) -> Array:
    scores, rule = np.zeros(len(texts)), term_rule(Settings(keep="all").resolved())
    if terms := [term for term, weight in weights.items() if weight != _PHRASE_WEIGHT]:
        counts = count_phrases(segment_corpus(texts, with_tags=False, unaccented=False), rule, terms)
        scores += (counts > 0) @ np.array([weights[term] for term in terms])
    if phrases := tuple(phrase for phrase, weight in weights.items() if weight == _PHRASE_WEIGHT):
        scores[list(QueryMatcher([Query((phrases,))]).matches(texts))] = _PHRASE_WEIGHT
    return scores


def _cut_to_fit(sentence: str, weights: dict[str, float]) -> str:
    """Of a long sentence, the part that scores best."""
    if len(sentence) <= _LONGEST:
        return sentence
    parts = []
    for start in range(0, len(sentence) - _LONGEST + _STEP, _STEP):
        part = sentence[start : start + _LONGEST]
        part = "…" + part.partition(" ")[2] if start else part
        parts.append(part.rpartition(" ")[0] + "…" if start + _LONGEST < len(sentence) else part)
    return parts[_scores(parts, weights).argmax()]
