"""Numbering and counting every term of a corpus in one pass, with no list of all their occurrences."""

from typing import NamedTuple

import numpy as np

from phanloai.features.corpus import SegmentedCorpus
from phanloai.features.filtering import TermRule, Terms, find_terms, make_terms, most_terms
from phanloai.features.term_frequency import count_columns
from phanloai.text.hash_table import find, insert, number_keys
from phanloai.text.jit import Array, in_place_kernel, step, unsigned
from phanloai.text.tokens import JOINED, TextArrays

_DECIDED = 3


class _Numbering(NamedTuple):
    """The terms so far, in the order in which they first appeared, with room for more."""

    table: Array
    """A term's key → its column."""
    keys: Array
    spans: Array
    """[term, 2]: the tokens of one occurrence, from which the term is spelt."""
    votes: Array
    """A term may occur as one word or as two. The majority of its first few occurrences decides its spelling."""
    seen: Array


def count_every_term(corpus: SegmentedCorpus, rule: TermRule) -> tuple[Array, Array, tuple[Array, Array, Array]]:
    """Each term's key and span, and the values, columns and bounds of the CSR matrix [text, term]."""
    terms, most = make_terms(most_terms(corpus.longest, rule)), most_terms(int(corpus.lengths.sum()), rule)
    values, columns, rows = np.empty(most, np.float32), np.empty(most, np.int32), np.zeros(len(corpus) + 1, np.int64)
    keys, spans, votes = np.zeros(0, np.uint64), np.zeros((0, 2), np.int64), np.zeros(0, np.int8)
    text, room = 0, min(most, 100_000 + most // 24)
    while text < len(corpus):
        grown = [_with_room(part, room) for part in (keys, spans, votes)]
        numbering = _Numbering(number_keys(keys, room)[2], grown[0], grown[1], grown[2], np.zeros(room + 1, np.int32))
        text, width = _count(corpus.arrays, rule, terms, numbering, (values, columns, rows), text, len(keys))
        (keys, spans, votes), room = (part[:width] for part in grown), 2 * room
    return keys, spans, (values[: rows[-1]], columns[: rows[-1]], rows)


def _with_room(array: Array, length: int) -> Array:
    longer = np.zeros((length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


@in_place_kernel
def _count(
    texts: TextArrays,
    rule: TermRule,
    terms: Terms,
    numbering: _Numbering,
    matrix: tuple[Array, Array, Array],
    first: int,
    width: int,
) -> tuple[int, int]:
    """Count from the `first` text on, until the numbering is full. Gives the next text, and the count of terms."""
    (keys, flags, starts, stops, languages), (values, columns, rows) = texts, matrix
    for text in range(first, len(starts)):
        start, stop, done = starts[text], stops[text], rows[text]
        count = find_terms(keys[start:stop], flags[start:stop], languages[text], rule, terms)
        wider = _number(terms, count, numbering, width)
        if wider < 0:
            return text, width
        _vote(terms, count, flags, start, numbering)
        width = wider
        rows[text + 1] = done + count_columns(terms, count, rule, numbering.seen, columns[done:], values[done:])
    return len(starts), width


@step
def _number(terms: Terms, count: int, numbering: _Numbering, width: int) -> int:
    """Fill in the terms' columns, and give the new count of terms, or −1 if there is no room."""
    for term in range(count):  # a loop of its own, so that its reads from memory overlap
        terms.column[term] = find(numbering.table, terms.key[term], -1)
    for term in range(count):
        if terms.column[term] < 0:
            key = terms.key[term]
            terms.column[term] = find(numbering.table, key, width)
            if terms.column[term] == width:
                if width == len(numbering.keys) or not insert(numbering.table, key, width):
                    return -1
                numbering.keys[width] = key
                width += 1
    return width


@step
def _vote(terms: Terms, count: int, flags: Array, offset: int, numbering: _Numbering) -> None:
    for term in range(count):
        column = unsigned(terms.column[term])
        if abs(numbering.votes[column]) < _DECIDED:
            start, stop, vote = offset + terms.start[term], offset + terms.stop[term], 1
            for place in range(start + 1, stop):
                vote = vote if flags[place] & JOINED else -1
            if numbering.votes[column] == 0:
                numbering.spans[column, 0], numbering.spans[column, 1] = start, stop
            numbering.votes[column] += vote
