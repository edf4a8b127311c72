"""The kernel that finds a text's subjects, and the tables that it reads."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from phanloai.features.filtering import TermRule, Terms, find_words, make_terms, term_rule
from phanloai.features.term_frequency import Tally, count_columns
from phanloai.features.weighting import weigh_by_length
from phanloai.model.prediction import Evidence, SubjectEvidence
from phanloai.model.subject import Subject
from phanloai.settings import Settings
from phanloai.text.analysis import no_tokens
from phanloai.text.hash_table import find, number_keys
from phanloai.text.jit import Array, in_place_kernel, specialised, step, unsigned
from phanloai.text.keys import NO_WORD, concatenate, keys_of_lines
from phanloai.text.language import UNACCENTED
from phanloai.text.lexicon import load_alphabet
from phanloai.text.tokens import CAPITALS, JOINED, TokenBatch

TERM_SETTINGS = Settings(keep="all", bigrams=True, lead=True)
LEAD_COUNTS = (5, *[4] * 5, *[3] * 10, *[2] * 30, 1)
"""With `weigh_by_length`, these say what a stored subject's weights mean. They never change."""

MOST_SHOWN_WEIGHT = 10.0
SHOWN_TERMS = 5
_BLOOM_SHIFT, _BIT = np.uint64(50), np.uint64(63)
_ENTRY = np.dtype([("subject", np.int32), ("weight", np.float32)])


class SubjectTables(NamedTuple):
    """Subjects as the kernel reads them. A term has a column with its diacritics and one without."""

    rule: TermRule
    terms: tuple[Array, Array]
    """A term's key → its column, by the text's language: VIETNAMESE or UNACCENTED. An acronym's key is inverted."""
    bloom_filters: Array
    """For each of those tables, a Bloom filter with one hash, small enough to stay in the processor's cache."""
    bounds: Array
    entries: Array
    """Column c adds to the scores of the subjects in entries[bounds[c]:bounds[c + 1]], by their weights."""
    biases: Array


class SubjectScores(NamedTuple):
    scores: Array
    """[text, subject], in log-odds."""
    found: Array
    """The number of scores that are above 0, and then their places in the flattened `scores`."""
    bounds: Array
    columns: Array
    values: Array
    """If the terms are kept, text i has bounds[i]:bounds[i + 1] of `columns` and of these, their weighted counts."""


class SubjectScorer:
    """A model's subjects, by their learnt terms. `SubjectPhrases` adds what their phrases find."""

    def __init__(self, subjects: Sequence[Subject]) -> None:
        self.labels = [subject.label for subject in subjects]
        self._alone = [(label,) for label in self.labels]
        terms = list(chain.from_iterable(subject.weights for subject in subjects))
        entries = np.empty(len(terms), _ENTRY)
        entries["subject"] = np.repeat(np.arange(len(subjects)), [len(subject.weights) for subject in subjects])
        entries["weight"] = np.fromiter(chain.from_iterable(one.weights.values() for one in subjects), np.float32)
        term_tables, term_columns, self.width = _term_tables(terms)
        self._spellings = [*terms, *terms]
        columns = np.concatenate(term_columns)
        entries = np.concatenate([entries, _without_diacritics(entries, terms)])
        bounds, self._spelling_of_entry = _by_column(columns, entries["subject"], self.width)
        self.tables = SubjectTables(
            term_rule(TERM_SETTINGS.resolved(), LEAD_COUNTS),
            term_tables,
            np.array([_bloom_filter(table) for table in term_tables]),
            bounds,
            entries.take(self._spelling_of_entry),
            np.array([subject.bias for subject in subjects], np.float32),
        )

        self._seen = Tally(self.width)
        if subjects:
            self._kernel = specialised(score_subjects, *self._arguments(no_tokens(), False))

    def score(self, tokens: TokenBatch, keep_terms: bool) -> SubjectScores:
        """The tokens must not have had their symbols joined, since the subjects were learnt without that."""
        arguments = self._arguments(tokens, bool(keep_terms))
        self._kernel(*arguments)
        return arguments[-1]

    def _arguments(self, tokens: TokenBatch, keep_terms: bool) -> tuple[Any, ...]:
        texts, size = len(tokens.languages), 3 * tokens.room(keep_terms) + 2
        scores, ends = np.empty((texts, len(self.labels)), np.float32), np.zeros(texts + 1, np.int64)
        found, columns = np.zeros(scores.size + 1, np.int32), np.empty(size, np.int32)
        batch = SubjectScores(scores, found, ends, columns, np.empty(size, np.float32))
        return tokens, keep_terms, self.tables, self._seen.counts, make_terms(size), batch

    def found(self, batch: SubjectScores) -> list[tuple[str, ...]]:
        """The labels of each text's subjects."""
        found: list[tuple[str, ...]] = [()] * len(batch.scores)
        alone, subjects = self._alone, len(self.labels)
        for place in batch.found[1 : batch.found.item(0) + 1].tolist():
            found[place // subjects] += alone[place % subjects]
        return found

    def evidence(self, batch: SubjectScores, text: int) -> tuple[SubjectEvidence, ...]:
        """For each of a text's subjects. The batch must have kept its terms."""
        own, bounds = slice(*batch.bounds[text : text + 2]), self.tables.bounds
        starts, sizes = bounds[batch.columns[own]], bounds[batch.columns[own] + 1] - bounds[batch.columns[own]]
        places = np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
        entries = self.tables.entries[places]
        gains, explained = np.repeat(batch.values[own], sizes) * entries["weight"], []
        for subject in np.flatnonzero(batch.scores[text] > 0).tolist():
            held = np.flatnonzero((entries["subject"] == subject) & (gains > 0))
            best = held[np.argsort(-gains[held], kind="stable")[:SHOWN_TERMS]]
            pairs = zip(self._spelling_of_entry[places[best]].tolist(), gains[best].tolist(), strict=True)
            words = tuple(Evidence(self._spellings[one], min(gain, MOST_SHOWN_WEIGHT)) for one, gain in pairs)
            confidence = 1 / (1 + math.exp(-batch.scores[text, subject]))
            explained.append(SubjectEvidence(self.labels[subject], confidence, words))
        return tuple(explained)


def _term_tables(terms: list[str]) -> tuple[tuple[Array, Array], list[Array], int]:
    """With diacritics and without: the table, and each term's column. Then the number of columns."""
    lines, is_acronym = "\n".join([*terms, ""]), np.fromiter(map(str.isupper, terms), bool)
    tables, columns, width = [], [], 0
    for way in ("folded", "unaccented"):
        keys = keys_of_lines(lines, load_alphabet(way))
        numbers, firsts, table = number_keys(np.where(is_acronym, ~keys, keys), len(keys) // 2)
        table["value"] += width
        tables.append(table)
        columns.append(numbers + width)
        width += len(firsts)
    return (tables[0], tables[1]), columns, width


def _without_diacritics(entries: Array, terms: list[str]) -> Array:
    """A lone syllable that has lost its diacritics may be another word, as "pho" is "phở" or "phố": it counts half."""
    entries = entries.copy()
    entries["weight"][np.fromiter(map(str.isalpha, terms), bool) & ~np.fromiter(map(str.isascii, terms), bool)] /= 2
    return entries


def _bloom_filter(table: Array) -> Array:
    keys, bits = table["key"][table["key"] != 0], np.zeros((1 << 64 - int(_BLOOM_SHIFT), 64), bool)
    bits[keys >> _BLOOM_SHIFT, keys & _BIT] = True
    return np.packbits(bits, bitorder="little").view("<u8")


def _by_column(columns: Array, subjects: Array, width: int) -> tuple[Array, Array]:
    """The columns' bounds, and the order of the entries. Of one subject's entries in a column, the first counts."""
    ordered = np.sort(columns.astype(np.int64) << 32 | np.arange(len(columns)))
    columns, order = ordered >> 32, ordered & 0xFFFFFFFF
    is_first = (np.diff(columns, prepend=-1) != 0) | (np.diff(subjects[order], prepend=-1) != 0)
    return np.cumsum(np.bincount(columns[is_first] + 1, minlength=width + 1), dtype=np.int32), order[is_first]


@in_place_kernel
def score_subjects(
    tokens: TokenBatch, keep_terms: bool, tables: SubjectTables, seen: Array, terms: Terms, batch: SubjectScores
) -> None:
    """Fill in `batch`."""
    for text in range(len(tokens.languages)):
        first, stop, language, count = tokens.bounds[text], tokens.bounds[text + 1], tokens.languages[text], 0
        if len(tables.entries) and language <= UNACCENTED:
            keys, flags = tokens.key[first:stop], tokens.flags[first:stop]
            count = _find_learnt_terms(keys, flags, tables.terms[language], tables.bloom_filters[language], terms)
        columns, values = batch.columns[batch.bounds[text] :], batch.values[batch.bounds[text] :]
        known = count_columns(terms, count, tables.rule, seen, columns, values)
        weigh_by_length(values[:known], stop - first)
        _add_up(columns[:known], values, tables, batch, text)
        batch.bounds[text + 1] = batch.bounds[text] + known * keep_terms


@step
def _find_learnt_terms(keys: Array, flags: Array, table: Array, bloom_filter: Array, terms: Terms) -> int:
    """Fill in the starts and columns of the words, pairs of words and acronyms that the table holds."""
    after = len(keys) + 1
    words = Terms(terms.key[-after:], terms.start[-after:], terms.stop, terms.column)
    offered, previous, previous_start = 0, NO_WORD, np.int32(0)
    for word in range(find_words(keys, flags, JOINED, words)):
        key, start = words.key[word], words.start[word]
        pair = concatenate(previous, key, words.start[word + 1] - start)
        offered = _offer(pair, previous_start, bloom_filter, terms, _offer(key, start, bloom_filter, terms, offered))
        previous, previous_start = key, start
    for place in range(len(keys)):
        if flags[place] & CAPITALS:
            offered = _offer(~keys[place], np.int32(place), bloom_filter, terms, offered)
    count = 0
    for term in range(offered):
        column = find(table, terms.key[term], -1)
        terms.start[unsigned(count)], terms.column[unsigned(count)] = terms.start[term], column
        count += column >= 0
    return count


@step
def _offer(key: Any, start: Any, bloom_filter: Array, terms: Terms, count: int) -> int:
    """Write a term, and count it if it passes the Bloom filter."""
    terms.key[unsigned(count)], terms.start[unsigned(count)] = key, start
    bits: Any = np.int64(bloom_filter[key >> _BLOOM_SHIFT] >> (key & _BIT))
    return count + (bits & 1)


@step
def _add_up(columns: Array, values: Array, tables: SubjectTables, batch: SubjectScores, text: int) -> None:
    scores, found = batch.scores[text], batch.found[0] if text else 0
    for subject in range(len(scores)):
        scores[subject] = tables.biases[subject]
    for place in range(len(columns)):  # nearly every column has one entry or two, which are added without a branch
        column, value = unsigned(columns[place]), values[place]
        first, stop = tables.bounds[column], tables.bounds[column + unsigned(1)]
        has_second = stop > first + 1
        one, other = tables.entries[unsigned(first)], tables.entries[unsigned(first + has_second)]
        scores[unsigned(one.subject)] += value * one.weight
        scores[unsigned(other.subject)] += value * other.weight * np.float32(has_second)
        for entry in range(first + 2, stop):
            scores[unsigned(tables.entries[entry].subject)] += value * tables.entries[entry].weight
    for subject in range(len(scores)):
        if scores[subject] > 0:
            found += 1
            batch.found[found] = text * len(scores) + subject
    batch.found[0] = found
