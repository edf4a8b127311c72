"""The kernels that score: counting terms and summing their weights, text by text, with no strings or matrix."""

from typing import Any, NamedTuple

import numpy as np

from phanloai.features.filtering import TermRule, Terms, by_syllables, find_terms
from phanloai.features.term_frequency import count_known
from phanloai.features.weighting import weigh_row
from phanloai.text.instructions import either, prefetch
from phanloai.text.jit import Array, in_place_kernel, step, unsigned
from phanloai.text.language import NO_WORDS, UNACCENTED, VIETNAMESE, short_text_language
from phanloai.text.tokens import TextArrays

RANKED = 3
"""The topic and its runners-up."""
_SENTENCE_TOKENS = 12
"""A model of short texts refuses a longer foreign text, if its known terms are fewer than its tokens."""


class KernelModel(NamedTuple):
    """A model as kernels read it. For a text of n known terms,

    score = bias + Σ value × (weights + short_text_shares[n] × short_text_weights)
    probabilities = softmax(inverse_temperatures[n] × score)

    `tables`, `idf` and both weights come in pairs, indexed by the text's language: VIETNAMESE or UNACCENTED.
    """

    rule: TermRule
    of_short_texts: bool
    headline_tokens: int
    tables: tuple[Array, Array]
    """A term's key → its column."""
    weighting: int
    idf: tuple[Array, Array]
    weights: tuple[Array, Array]
    """[term, topic]"""
    bias: Array
    short_text_weights: tuple[Array, Array]
    short_text_shares: Array
    """Past its end, the share is 0."""
    inverse_temperatures: Array
    """Past its end, the last one is used."""


class BatchScores(NamedTuple):
    """A row per text. Only the texts with a known term have scores."""

    languages: Array
    known: Array
    """How many distinct terms of the model the text has."""
    scores: Array
    """[text, topic], before calibration."""
    inverse_temperatures: Array
    topics: Array
    """[text, RANKED], likeliest first."""
    probabilities: Array
    """[text, RANKED]"""
    columns: Array
    values: Array
    """With `keep_terms`, text i has the next known[i] of `columns` and of these, their weighted counts."""


class SharedCounts(NamedTuple):
    """Texts counted once for several models, as a CSR matrix. `columns` is each term's column in this model, or −1."""

    bounds: Array
    terms: Array
    counts: Array
    columns: Array


def make_scores(languages: Array, topics: int, terms: int) -> BatchScores:
    """Room for the scores of texts in these detected languages, and for this many of their terms."""
    texts, zeros = len(languages), np.zeros
    ranked, kept = (texts, min(RANKED, topics)), (np.empty(terms, np.int32), np.empty(terms, np.float32))
    per_text = languages.copy(), zeros(texts, np.int64), zeros((texts, topics)), zeros(texts)
    return BatchScores(*per_text, zeros(ranked, np.int64), zeros(ranked), *kept)


@in_place_kernel
def score_texts(
    texts: TextArrays,
    shared: SharedCounts,
    keep_terms: bool,
    model: KernelModel,
    seen: Array,
    terms: Terms,
    batch: BatchScores,
) -> None:
    """Fill in `batch`. `shared` only saves time."""
    (keys, flags, starts, stops, _), done = texts, 0
    for text in range(len(starts)):
        start, stop = starts[text], stops[text]
        is_counted = len(shared.bounds) > 0 and batch.languages[text] == VIETNAMESE
        if is_counted:
            _score_counts(shared, model, batch, text)
        if not is_counted or (not batch.known[text] and stop - start <= model.headline_tokens):
            _score_tokens(keys[start:stop], flags[start:stop], model, seen, terms, batch, text, done)
        done += batch.known[text] * keep_terms


@step
def _score_tokens(
    keys: Array, flags: Array, model: KernelModel, seen: Array, terms: Terms, batch: BatchScores, text: int, done: Any
) -> None:
    """Score one text. Its terms go into the batch's `columns` and `values` from `done` on."""
    detected, rule, columns, values = batch.languages[text], model.rule, batch.columns[done:], batch.values[done:]
    language = short_text_language(detected, flags) if model.of_short_texts else detected
    if language > UNACCENTED:
        return
    count = find_terms(keys, flags, language, rule, terms)
    known = count_known(terms, count, rule, model.tables[language], seen, columns, values)
    if detected > NO_WORDS and len(keys) > _SENTENCE_TOKENS and _total(values[:known]) < len(keys):
        return
    batch.languages[text] = language
    if count and not known and len(keys) <= model.headline_tokens and language == detected:
        rule = by_syllables(rule)
        count = find_terms(keys, flags, language, rule, terms)
        known = count_known(terms, count, rule, model.tables[language], seen, columns, values)
    if known:
        _score_terms(columns[:known], values[:known], model, batch, text)


@step
def _total(values: Array) -> float:
    total = 0.0
    for value in values:
        total += value
    return total


@step
def _score_counts(shared: SharedCounts, model: KernelModel, batch: BatchScores, text: int) -> None:
    known = 0
    for place in range(shared.bounds[text], shared.bounds[text + 1]):
        column = shared.columns[unsigned(shared.terms[unsigned(place)])]
        batch.columns[unsigned(known)], batch.values[unsigned(known)] = column, shared.counts[unsigned(place)]
        known += column >= 0
    if known:
        _score_terms(batch.columns[:known], batch.values[:known], model, batch, text)


@step
def _score_terms(columns: Array, values: Array, model: KernelModel, batch: BatchScores, text: int) -> None:
    """Weigh a text's counts in place, and fill in its row of the batch."""
    language, known, scores = batch.languages[text], len(columns), batch.scores[text]
    is_short = known < len(model.short_text_shares)
    for column in columns:
        prefetch(model.weights[language][unsigned(column)])
        if is_short:
            prefetch(model.short_text_weights[language][unsigned(column)])
    weigh_row(columns, values, model.weighting, model.idf[language])
    for topic in range(len(scores)):
        scores[topic] = model.bias[topic]
    _accumulate(model.weights[language], columns, values, 1.0, scores)
    if is_short:
        _accumulate(model.short_text_weights[language], columns, values, model.short_text_shares[known], scores)
    factor = model.inverse_temperatures[min(known, len(model.inverse_temperatures) - 1)]
    batch.known[text], batch.inverse_temperatures[text] = known, factor
    _rank(scores, factor, batch.topics[text], batch.probabilities[text])


@step
def _accumulate(weights: Array, columns: Array, values: Array, share: float, scores: Array) -> None:
    """Five topics at a time, so that the sums stay in registers. Past the last topic, that one is summed again."""
    last = len(scores) - 1
    for topic in range(0, len(scores), 5):
        topics = (topic, min(topic + 1, last), min(topic + 2, last), min(topic + 3, last), min(topic + 4, last))
        first = second = third = fourth = fifth = np.float32(0)
        for place in range(len(columns)):
            row, value = weights[unsigned(columns[place])], values[place]
            first += value * row[unsigned(topics[0])]
            second += value * row[unsigned(topics[1])]
            third += value * row[unsigned(topics[2])]
            fourth += value * row[unsigned(topics[3])]
            fifth += value * row[unsigned(topics[4])]
        for offset, total in enumerate((first, second, third, fourth, fifth)):
            if topic + offset <= last:
                scores[topic + offset] += share * total


@step
def _rank(scores: Array, factor: float, topics: Array, probabilities: Array) -> None:
    """Write the likeliest topics and their probabilities, the softmax of factor × scores."""
    total, highest = 0.0, np.inf
    for place in range(len(topics)):
        ceiling, taken, best, highest = highest, topics[place - 1] if place else -1, 0, -np.inf
        for topic in range(len(scores)):
            is_left = (scores[topic] < ceiling) | (scores[topic] == ceiling) & (topic > taken)
            is_better = is_left & (scores[topic] > highest)
            best, highest = either(is_better, topic, best), either(is_better, scores[topic], highest)
        topics[place] = best
    for score in scores:
        total += np.exp(factor * (score - scores[topics[0]]))
    for place in range(len(topics)):
        probabilities[place] = np.exp(factor * (scores[topics[place]] - scores[topics[0]])) / total
