"""The stop-word and noun filter. Training and prediction both get a text's terms from here.

A term is a word that the filter keeps, or two such words side by side. Its key is that of its run of syllables, so a
compound is the same term whether the segmenter joined it or not. Likewise a stop word of several syllables is dropped
whether it is one word or a run of them.

With `unit="both"` the terms are words, syllables and pairs of syllables. Then three more kinds of pair say where a
syllable stands: `<start> nên` begins the text, `pin … yếu` has one token between, and `không … tốt` has "tốt" up to
three tokens after any negation. `không …` stands for each negation, however it is spelt. The first two tokens after one
count only in pairs that are not words.
"""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from phanloai.settings import Settings
from phanloai.text.hash_table import find, flag_keys
from phanloai.text.instructions import either
from phanloai.text.jit import Array, step, unsigned
from phanloai.text.keys import NOTHING, concatenate, extend, keys_of
from phanloai.text.language import UNACCENTED
from phanloai.text.lexicon import load_alphabet
from phanloai.text.negation import NEGATIONS, UNACCENTED_NEGATIONS
from phanloai.text.spelling import strip_diacritics
from phanloai.text.tokens import ACCENTED, COUNTED, JOINED, LEXICAL, NOUN
from phanloai.text.word_lists import LONGEST_PHRASE

LEAD_COUNTS = (5, *[4] * 5, *[3] * 10, *[2] * 30, 1)
"""The `position_counts` of a new model with `lead`."""
GAP = "…"
NEGATED = f"{NEGATIONS[0]} {GAP}"
MARKERS = ("<start>", GAP, NEGATIONS[0], UNACCENTED_NEGATIONS[0])
"""Parts of a pair's spelling that need not be in its text."""
_START, _GAP, _NOT, _UNACCENTED_NOT = range(4)
_NEGATED_TOKENS, _REVERSED_TOKENS = 3, 2
_IS_STOPWORD, _BEGINS_STOPWORD, _IS_NEGATION = 1, 2, 4


class TermRule(NamedTuple):
    """The settings that decide a text's terms, as kernels read them."""

    stopwords: Array
    """Table: the key of a run of syllables → any of _IS_STOPWORD, _BEGINS_STOPWORD and _IS_NEGATION."""
    unaccented_stopwords: Array
    required: int
    """The flags that a kept word's first token has."""
    joined: int
    """JOINED for words, 0 for single syllables."""
    bigrams: bool
    position_counts: Array
    """How many times a term counts, by the place of its first token. The last is for all later places."""
    both: bool
    """Syllables are terms beside the words, and make the pairs."""
    markers: tuple[Any, ...]
    """The keys of MARKERS."""


class Terms(NamedTuple):
    """Room for one text's terms. Term i covers the tokens start[i]:stop[i]."""

    key: Array
    start: Array
    stop: Array
    column: Array
    """Its column in a matrix, once that has been looked up."""


def term_rule(settings: Settings, lead_counts: Sequence[int] = LEAD_COUNTS, stop_phrases: bool = True) -> TermRule:
    """The rule for resolved settings, and a model's `Constants`."""
    required = LEXICAL | NOUN if settings.keep == "nouns" else COUNTED if settings.kind == "short" else LEXICAL
    joined, both = 0 if settings.unit == "syllables" else JOINED, settings.unit == "both"
    position_counts = np.array(lead_counts if settings.lead else [1], np.int32)
    accented, unaccented = _tables(settings.stopwords, stop_phrases, settings.kind == "short")
    return TermRule(
        accented, unaccented, required, joined, bool(settings.bigrams), position_counts, both, marker_keys()
    )


@functools.cache
def marker_keys() -> tuple[Any, ...]:
    return tuple(keys_of(MARKERS, load_alphabet("folded")))


@functools.lru_cache(maxsize=16)
def _tables(stopwords: tuple[str, ...], stop_phrases: bool, is_short: bool) -> tuple[Array, Array]:
    """For text with diacritics and without. A short text that is read without them may still have a few."""
    accented, unaccented = (_entries(stopwords, way, stop_phrases) for way in ("folded", "unaccented"))
    return flag_keys(accented), flag_keys(accented + unaccented if is_short else unaccented)


def _entries(stopwords: tuple[str, ...], way: str, stop_phrases: bool) -> list[tuple[int, Array]]:
    """Each flag of the table, with the keys that have it."""
    negations = UNACCENTED_NEGATIONS if way == "unaccented" else NEGATIONS
    if way == "unaccented" and stop_phrases:  # "chùa" in a list must not drop "chua", which may be "chưa"
        alike = set(map(strip_diacritics, NEGATIONS))
        stopwords = tuple(one for one in stopwords if one in (*NEGATIONS, *alike) or strip_diacritics(one) not in alike)
    phrases = [word.split("_") for word in stopwords if stop_phrases and word.count("_") < LONGEST_PHRASE]
    beginnings = ["_".join(phrase[:length]) for phrase in phrases for length in range(1, len(phrase))]
    words = {_IS_STOPWORD: stopwords, _BEGINS_STOPWORD: beginnings, _IS_NEGATION: negations}
    return [(kind, keys_of(its_words, load_alphabet(way), "_")) for kind, its_words in words.items()]


@step
def by_syllables(rule: TermRule) -> TermRule:
    """The same rule, with no syllables joined into words."""
    stopwords, unaccented, required, _, bigrams, position_counts, both, markers = rule
    return TermRule(stopwords, unaccented, required, 0, bigrams, position_counts, both, markers)


def most_terms(tokens: int, rule: TermRule) -> int:
    """More than the terms that this many tokens can give."""
    return (6 if rule.both else 2) * tokens + 2


def make_terms(size: int) -> Terms:
    """Room for this many terms."""
    empty = np.empty
    return Terms(empty(size, np.uint64), empty(size, np.int32), empty(size, np.int32), empty(size, np.int32))


@step
def find_terms(keys: Array, flags: Array, language: int, rule: TermRule, terms: Terms) -> int:
    """Fill in the terms of a text's tokens, words first and then pairs, and give their count."""
    stopwords = rule.unaccented_stopwords if language == UNACCENTED else rule.stopwords
    count = _kept_words(keys, flags, stopwords, rule.required, rule.joined, terms)
    if not rule.both:
        return _add_pairs(terms, count) if rule.bigrams else count
    rest = Terms(terms.key[count:], terms.start[count:], terms.stop[count:], terms.column[count:])
    syllables = _kept_words(keys, flags, stopwords, rule.required, 0, rest)
    if not rule.bigrams:
        return count + syllables
    distances = terms.column  # free until the terms are looked up
    _find_negations(keys, flags, stopwords, distances)
    total = count + _add_contexts(rest, syllables, _add_pairs(rest, syllables), distances, flags, language, rule)
    return _drop_negated(terms, count + syllables, total, distances, flags)


@step
def find_words(keys: Array, flags: Array, joined: int, terms: Terms) -> int:
    """Give the count of a text's words. Word i has terms.key[i], and the tokens terms.start[i]:terms.start[i + 1].

    Here and below a loop writes its candidate and then counts it or not, since a branch would often be mispredicted.
    """
    words, key, terms.start[0] = 0, NOTHING, 0
    for place in range(len(keys)):
        begins = (flags[place] & joined == 0) | (place == 0)
        words, key = words + begins, extend(either(begins, NOTHING, key), keys[place])
        terms.key[unsigned(words - 1)], terms.start[unsigned(words)] = key, place + 1
    return words


@step
def _kept_words(keys: Array, flags: Array, stopwords: Array, required: int, joined: int, terms: Terms) -> int:
    words, kept, phrase_end = find_words(keys, flags, joined, terms), 0, 0
    for candidate in range(words):
        key, start, word = terms.key[candidate], terms.start[candidate], unsigned(kept)
        kind = find(stopwords, key, 0)
        if kind & _BEGINS_STOPWORD:
            phrase_end = _phrase_end(stopwords, terms, candidate, words, phrase_end)
        is_content = (kind & _IS_STOPWORD == 0) & (candidate >= phrase_end)
        terms.key[word], terms.start[word], terms.stop[word] = key, start, terms.start[candidate + 1]
        kept += (flags[unsigned(start)] & required == required) & is_content
    return kept


@step
def _add_pairs(terms: Terms, kept: int) -> int:
    count = kept
    for second in range(1, kept):
        pair, first = unsigned(count), unsigned(second - 1)
        terms.key[pair] = concatenate(terms.key[first], terms.key[second], terms.stop[second] - terms.start[second])
        terms.start[pair], terms.stop[pair] = terms.start[first], terms.stop[second]
        count += terms.stop[first] == terms.start[second]
    return count


@step
def _add_contexts(
    terms: Terms, syllables: int, count: int, distances: Array, flags: Array, language: int, rule: TermRule
) -> int:
    """Add the pairs that say where each of the first terms, the `syllables`, stands. `context_keys` spells them."""
    for syllable in range(syllables):
        key, place = terms.key[syllable], terms.start[syllable]
        if place == 0:
            count = _add(terms, count, extend(rule.markers[_START], key), place, place)
        if syllable > 1 and distances[place] > 1:
            first = syllable - 2
            count = _add(terms, count, _across_gap(terms.key[first], key, rule), terms.start[first], place)
        if distances[place] <= _NEGATED_TOKENS:
            is_unaccented = language == UNACCENTED and not flags[place] & ACCENTED
            negation = rule.markers[_UNACCENTED_NOT] if is_unaccented else rule.markers[_NOT]
            if distances[place] == 1:
                count = _add(terms, count, extend(negation, rule.markers[_GAP]), place - 1, place - 1)
            count = _add(terms, count, _across_gap(negation, key, rule), place - distances[place], place)
    return count


@step
def _find_negations(keys: Array, flags: Array, stopwords: Array, distances: Array) -> None:
    """For each token, how far back in its clause the last negation is: over _NEGATED_TOKENS if there is none."""
    distance = _NEGATED_TOKENS
    for place in range(len(keys)):
        distances[place] = distance = distance + 1 if flags[place] & LEXICAL else _NEGATED_TOKENS + 1
        if find(stopwords, keys[place], 0) & (_IS_NEGATION | _IS_STOPWORD) == _IS_NEGATION:
            distance = 0


@step
def _drop_negated(terms: Terms, singles: int, count: int, distances: Array, flags: Array) -> int:
    """Drop the words just after a negation: "không tốt" must not count as "tốt".

    The first terms, the `singles`, are words. So is a pair of joined syllables, as "hài lòng" has the key of its word.
    """
    kept = 0
    for term in range(count):
        first, last = terms.start[term], terms.stop[term] - 1
        is_word = term < singles or (last == first + 1 and flags[last] & JOINED != 0)
        if not is_word or distances[first] > _REVERSED_TOKENS:
            kept = _add(terms, kept, terms.key[term], first, last)
    return kept


@step
def _add(terms: Terms, count: int, key: Any, first: int, last: int) -> int:
    terms.key[count], terms.start[count], terms.stop[count] = key, first, last + 1
    return count + 1


@step
def _across_gap(first: Any, last: Any, rule: TermRule) -> Any:
    return extend(extend(first, rule.markers[_GAP]), last)


@step
def context_keys(term: Any, covered: Array, rule: TermRule, parts: Array) -> int:
    """Write the keys that spell a pair of `_add_contexts`, from those that it covers, and give their count, or 0."""
    if not rule.both:
        return 0
    if term == extend(rule.markers[_START], covered[-1]):
        parts[0], parts[1] = rule.markers[_START], covered[-1]
        return 2
    for first in (covered[0], rule.markers[_NOT], rule.markers[_UNACCENTED_NOT]):
        parts[0], parts[1], parts[2] = first, rule.markers[_GAP], covered[-1]
        if term == extend(first, rule.markers[_GAP]):
            return 2
        if term == _across_gap(first, covered[-1], rule):
            return 3
    return 0


@step
def _phrase_end(stopwords: Array, terms: Terms, first: int, words: int, end: int) -> int:
    """The word after the longest stop word that spans several words from `first` on, if that is later than `end`."""
    key = terms.key[first]
    for last in range(first + 1, words):
        key = concatenate(key, terms.key[last], terms.start[last + 1] - terms.start[last])
        kind = find(stopwords, key, 0)
        end = last + 1 if kind & _IS_STOPWORD and last >= end else end
        if not kind & _BEGINS_STOPWORD:
            break
    return end
