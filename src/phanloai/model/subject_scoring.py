"""The step of the scoring kernel that finds a text's subjects, and the tables that it reads."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from phanloai.features.filtering import TermRule, Terms, term_rule
from phanloai.features.term_frequency import count_columns
from phanloai.features.weighting import weigh_by_length
from phanloai.model.prediction import Evidence, SubjectEvidence
from phanloai.model.subject import Subject
from phanloai.settings import Settings
from phanloai.text.hash_table import find, number_keys
from phanloai.text.jit import Array, shared_step, step, unsigned
from phanloai.text.keys import extend, keys_of_lines
from phanloai.text.language import UNACCENTED
from phanloai.text.lexicon import load_alphabet
from phanloai.text.tokens import CAPITALS, JOINED, Tokens

TERM_SETTINGS = Settings(keep="all", bigrams=True, lead=True)
LEAD_COUNTS = (5, *[4] * 5, *[3] * 10, *[2] * 30, 1)
"""With `weigh_by_length`, these say what a stored subject's weights mean. They never change."""

MOST_SHOWN_WEIGHT = 10.0
SHOWN_TERMS = 5
_NO_WORD, _SIEVE_SHIFT, _BIT = np.uint64(1), np.uint64(52), np.uint64(63)
_ENTRY = np.dtype([("subject", np.int32), ("weight", np.float32)])


class SubjectTables(NamedTuple):
    """Subjects as the kernel reads them. A term has a column with its diacritics and one without."""

    rule: TermRule
    terms: tuple[Array, Array]
    """A term's key → its column, by the text's language: VIETNAMESE or UNACCENTED. An acronym's key is inverted."""
    sieves: Array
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
            np.array([_sieve(table) for table in term_tables]),
            bounds,
            entries.take(self._spelling_of_entry),
            np.array([subject.bias for subject in subjects], np.float32),
        )

    def room(self, bounds: Array | None = None, keep_terms: bool = False) -> SubjectScores:
        """For any one text, or for the batch whose texts have these `bounds`."""
        texts, size = 1, self.width
        if bounds is not None:
            texts, longest = len(bounds) - 1, int(np.diff(bounds).max(initial=0))
            size = min(self.width, 4 * (longest + 2)) * (texts if keep_terms else 1)
        scores, ends = np.empty((texts, len(self.labels)), np.float32), np.zeros(texts + 1, np.int64)
        found, columns = np.zeros(scores.size + 1, np.int32), np.empty(size + 1, np.int32)
        return SubjectScores(scores, found, ends, columns, np.empty(size + 1, np.float32))

    def found(self, batch: SubjectScores) -> dict[int, tuple[str, ...]]:
        """For each text that has subjects, their labels."""
        found: dict[int, tuple[str, ...]] = {}
        if count := batch.found.item(0):
            labels, subjects = self.labels, len(self.labels)
            for place in batch.found[1 : count + 1].tolist():
                text = place // subjects
                found[text] = (*found.get(text, ()), labels[place % subjects])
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


def _sieve(table: Array) -> Array:
    keys, bits = table["key"][table["key"] != 0], np.zeros((1 << 64 - int(_SIEVE_SHIFT), 64), bool)
    bits[keys >> _SIEVE_SHIFT, keys & _BIT] = True
    return np.packbits(bits, bitorder="little").view("<u8")


def _by_column(columns: Array, subjects: Array, width: int) -> tuple[Array, Array]:
    """The columns' bounds, and the order of the entries. Of one subject's entries in a column, the first counts."""
    ordered = np.sort(columns.astype(np.int64) << 32 | np.arange(len(columns)))
    columns, order = ordered >> 32, ordered & 0xFFFFFFFF
    is_first = (np.diff(columns, prepend=-1) != 0) | (np.diff(subjects[order], prepend=-1) != 0)
    return np.cumsum(np.bincount(columns[is_first] + 1, minlength=width + 1), dtype=np.int32), order[is_first]


@shared_step
def score_subjects(
    tokens: Tokens,
    length: int,
    language: int,
    tables: SubjectTables,
    seen: Array,
    terms: Terms,
    batch: SubjectScores,
    text: int,
) -> int:
    """Score one text, and give how many terms it put into the batch from `batch.bounds[text]` on."""
    keys, count = tokens.key[:length], 0
    if len(tables.entries) and language <= UNACCENTED:
        count = _find_learnt_terms(keys, tokens.flags[:length], tables.terms[language], tables.sieves[language], terms)
    columns, values = batch.columns[batch.bounds[text] :], batch.values[batch.bounds[text] :]
    known = count_columns(terms, count, tables.rule, seen, columns, values)
    weigh_by_length(values[:known], length)
    _add_up(columns[:known], values, tables, batch, text)
    return known


@step
def _find_learnt_terms(keys: Array, flags: Array, table: Array, sieve: Array, terms: Terms) -> int:
    """Fill in the starts and columns of the words, pairs of words and acronyms that the table holds."""
    count = 0
    for term in range(_sift_terms(keys, flags, sieve, terms)):
        column = find(table, terms.key[term], -1)
        terms.start[unsigned(count)], terms.column[unsigned(count)] = terms.start[term], column
        count += column >= 0
    return count


@step
def _sift_terms(keys: Array, flags: Array, sieve: Array, terms: Terms) -> int:
    """The terms that pass the sieve, in one loop: with no stop list to apply, this is twice as fast as `find_terms`.

    Each word is offered when the next one begins, alone and with the word before it.
    """
    word, pair, start, pair_start, count = _NO_WORD, _NO_WORD, 0, 0, 0
    for place in range(len(keys)):
        begins = (flags[place] & JOINED == 0) | (place == 0)
        count = _offer(pair, pair_start, begins, sieve, terms, _offer(word, start, begins, sieve, terms, count))
        if flags[place] & CAPITALS:
            count = _offer(~keys[place], place, True, sieve, terms, count)
        ended = unsigned(-np.int64(begins))
        pair, word = extend(word & ended | pair & ~ended, keys[place]), extend(word & ~ended, keys[place])
        pair_start, start = pair_start + (start - pair_start) * begins, start + (place - start) * begins
    return _offer(pair, pair_start, True, sieve, terms, _offer(word, start, True, sieve, terms, count))


@step
def _offer(key: Any, start: int, is_whole: bool, sieve: Array, terms: Terms, count: int) -> int:
    """Write a term, and count it if it passes."""
    terms.key[unsigned(count)], terms.start[unsigned(count)] = key, start
    bits: Any = np.int64(sieve[key >> _SIEVE_SHIFT] >> (key & _BIT))
    return count + (bits & is_whole)


@step
def _add_up(columns: Array, values: Array, tables: SubjectTables, batch: SubjectScores, text: int) -> None:
    scores, found = batch.scores[text], batch.found[0] if text else 0
    for subject in range(len(scores)):
        scores[subject] = tables.biases[subject]
    for place in range(len(columns)):
        column = unsigned(columns[place])
        for entry in tables.entries[tables.bounds[column] : tables.bounds[column + unsigned(1)]]:
            scores[unsigned(entry.subject)] += values[place] * entry.weight
    for subject in range(len(scores)):
        if scores[subject] > 0:
            found += 1
            batch.found[found] = text * len(scores) + subject
    batch.found[0] = found
