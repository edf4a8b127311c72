"""Matching queries against texts that have no index: for subjects, for new articles, and to mark what was found."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from phanloai.features.search_tokens import PhraseTokens, SearchTokens, phrase_tokens, text_tokens
from phanloai.query import Query
from phanloai.text.batch import to_string
from phanloai.text.jit import Array, kernel, step, unsigned

_SHIFT = np.uint64(52)
_BUCKETS = 1 << 12


class QueryMatcher:
    """One or more queries, which it matches in one pass over a text."""

    def __init__(self, queries: Sequence[Query]) -> None:
        self._queries = queries
        self._phrases = list(dict.fromkeys(chain.from_iterable((*one.sought, *one.excluded) for one in queries)))
        self._tokens = phrase_tokens(self._phrases)
        buckets = (self._tokens.keys[self._tokens.bounds[:-1]] >> _SHIFT).astype(np.int64)
        self._order = np.argsort(buckets, kind="stable")
        self._buckets = np.searchsorted(buckets[self._order], np.arange(_BUCKETS + 1))
        self._queries_needing: dict[str, list[int]] = {}
        for place, query in enumerate(queries):
            for phrase in query.required[0]:
                self._queries_needing.setdefault(phrase, []).append(place)

    def matches(self, texts: Sequence[str]) -> dict[int, list[int]]:
        """For each text that matches any query, the places of those queries."""
        held: dict[int, set[str]] = {}
        for text, phrase, _, _ in self._find(text_tokens(texts), once=True):
            held.setdefault(text, set()).add(self._phrases[phrase])
        found = {}
        for text, phrases in held.items():
            candidates = sorted({place for phrase in phrases for place in self._queries_needing.get(phrase, ())})
            if accepted := [place for place in candidates if self._queries[place].accepts(phrases)]:
                found[text] = accepted
        return found

    def marked(self, texts: Sequence[str]) -> list[tuple[str, list[tuple[int, int]]]]:
        """Each text in NFC, with the start and end of each run of the phrases in it."""
        tokens = text_tokens(texts)
        wholes = tokens.spans[tokens.bounds[:-1]].tolist()
        marks: list[list[tuple[int, int]]] = [[] for _ in texts]
        for text, _, first, last in self._find(tokens, once=False):
            start, end = tokens.spans.item(first, 0) - wholes[text][0], tokens.spans.item(last, 1) - wholes[text][0]
            if marks[text] and start <= marks[text][-1][1]:
                start, end = marks[text][-1][0], max(end, marks[text].pop()[1])
            marks[text].append((start, end))
        return [(to_string(tokens.characters[start:end]), own) for (start, end), own in zip(wholes, marks, strict=True)]

    def _find(self, tokens: SearchTokens, once: bool) -> list[tuple[int, int, int, int]]:
        return _find_phrases(tokens.keys, tokens.bounds, self._tokens, self._buckets, self._order, once)


@kernel
def _find_phrases(
    keys: Array, bounds: Array, phrases: PhraseTokens, buckets: Array, order: Array, once: bool
) -> list[tuple[int, int, int, int]]:
    """The text, the phrase, and the first and last token of each match, or of each phrase's first in a text.

    The phrases whose first key begins with the bits b are order[buckets[b]:buckets[b + 1]].
    """
    found, last_text = [], np.full(len(order), -1)
    for text in range(len(bounds) - 1):
        for first in range(bounds[text] + 1, bounds[text + 1]):
            bucket = keys[unsigned(first)] >> _SHIFT
            for entry in range(buckets[bucket], buckets[bucket + unsigned(1)]):
                phrase = order[entry]
                if not (once and last_text[phrase] == text):
                    end = _match_end(keys, first, phrases, phrase)
                    if end:
                        found.append((text, phrase, first, end - 1))
                        last_text[phrase] = text
    return found


@step
def _match_end(keys: Array, place: int, phrases: PhraseTokens, phrase: int) -> int:
    """The place after the phrase, if it begins at `place`. Otherwise 0."""
    for token in range(phrases.bounds[phrase], phrases.bounds[phrase + 1]):
        if place < len(keys) and keys[place] & phrases.masks[token] == phrases.keys[token]:
            place += 1
        elif not phrases.is_optional[token]:
            return 0
    return place
