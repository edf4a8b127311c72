"""Texts in, scores out: segmenting, counting and scoring fused over a batch, with no strings and no matrix."""

import threading
from typing import Any, NamedTuple

import numpy as np

from phanloai.features.corpus import Segmented, longest_and_total
from phanloai.features.terms import TermRule, Terms, count_known, find_terms, make_terms
from phanloai.features.vocabulary import Vocabulary
from phanloai.model.scorer import Scorer, rank, score_row, sharpness
from phanloai.text.analysis import analyse
from phanloai.text.batch import code_points
from phanloai.text.kernels import Array, kernel, shared_step, specialised
from phanloai.text.language import FOREIGN
from phanloai.text.lexicon import Lexicon, load_lexicon
from phanloai.text.spelling import bare
from phanloai.text.tokens import NOUN, make_tokens

NOTHING_KNOWN = FOREIGN + 1
"""A verdict beside those on language: the text has words, and the model knows none of them."""
HEADLINE_TOKENS = 24
"""A text this short whose words are all unknown, as "bão" joined to a new name is, is judged by its syllables."""
RANKED = 3
"""The topic and its runners-up."""


class Judgements(NamedTuple):
    """A row per text. Only the rows whose verdict is the judge's own `language` have scores."""

    verdicts: Array
    known: Array
    """How many distinct terms of the model the text has."""
    scores: Array
    """[text, topic], before calibration."""
    sharpness: Array
    """What calibration multiplies the text's scores by."""
    topics: Array
    """[text, RANKED], likeliest first."""
    probabilities: Array
    """[text, RANKED]"""


class Rows(NamedTuple):
    """The weighted terms of the texts: text i has the next known[i] columns and values."""

    columns: Array
    values: Array


class Reckoning(NamedTuple):
    """What kernels need in order to score the texts of one `language`: VIETNAMESE, or WITHOUT_DIACRITICS."""

    language: int
    rule: TermRule
    table: Array
    """A term's key → its column."""
    scorer: Scorer


class Judge:
    """A reckoning, and the terms of its columns. Threads may share it."""

    def __init__(self, vocabulary: Vocabulary, reckoning: Reckoning) -> None:
        self.vocabulary, self.reckoning, self._lexicon = vocabulary, reckoning, load_lexicon()
        self._local = threading.local()
        self._read: Any = None
        commonest = vocabulary.lines[:5000]
        self._strips = len(commonest.encode()) < 1.01 * len(commonest)  # it was trained on text without diacritics

    def read(self, texts: list[str], keep_rows: bool = False) -> tuple[Array, ...]:
        """Judge raw texts. Gives the fields of Judgements and then of Rows: named tuples would slow a short call."""
        characters, bounds = code_points([bare(text) for text in texts] if self._strips else texts)
        arguments = characters, bounds, self._lexicon, keep_rows, self.reckoning, self._seen()
        self._read = self._read or specialised(_read, *arguments)
        return self._read(*arguments)

    def read_segmented(self, corpus: Segmented) -> Judgements:
        """Judge texts that are already segmented, as `read` would."""
        return _read_segmented(*corpus.arrays, self.reckoning, self._seen())

    def _seen(self) -> Array:
        if not hasattr(self._local, "seen"):
            self._local.seen = np.zeros(len(self.vocabulary) + 1, np.int32)
        return self._local.seen


@kernel
def _make_judgements(texts: int, topics: int) -> Judgements:
    ranked = (texts, min(RANKED, topics))
    verdicts, known = np.zeros(texts, np.int64), np.zeros(texts, np.int64)
    scores, factors = np.zeros((texts, topics)), np.zeros(texts)
    return Judgements(verdicts, known, scores, factors, np.zeros(ranked, np.int64), np.zeros(ranked))


@kernel
def _read(
    characters: Array, bounds: Array, lexicon: Lexicon, keep_rows: bool, reckoning: Reckoning, seen: Array
) -> tuple[Array, ...]:
    results, tokens = _make_judgements(len(bounds) - 1, len(reckoning.scorer.bias)), make_tokens(bounds)
    terms, room = make_terms(len(tokens.key)), 2 * (len(characters) if keep_rows else len(tokens.key)) + 1
    columns, values, done = np.empty(room, np.int32), np.empty(room, np.float32), 0
    with_tags = reckoning.rule.required & NOUN != 0
    for text in range(len(bounds) - 1):
        count, results.verdicts[text] = analyse(characters[bounds[text] : bounds[text + 1]], lexicon, with_tags, tokens)
        row = Rows(columns[done:], values[done:])
        _judge(tokens.key[:count], tokens.flags[:count], reckoning, seen, terms, row, results, text)
        done += results.known[text] if keep_rows else 0
    verdicts, known, scores, factors, topics, probabilities = results
    return verdicts, known, scores, factors, topics, probabilities, columns[:done], values[:done]


@kernel
def _read_segmented(
    keys: Array, flags: Array, starts: Array, stops: Array, verdicts: Array, reckoning: Reckoning, seen: Array
) -> Judgements:
    results = _make_judgements(len(starts), len(reckoning.scorer.bias))
    terms = make_terms(longest_and_total(starts, stops)[0])
    row = Rows(np.empty(len(terms.key), np.int32), np.empty(len(terms.key), np.float32))
    for text in range(len(starts)):
        start, stop, results.verdicts[text] = starts[text], stops[text], verdicts[text]
        _judge(keys[start:stop], flags[start:stop], reckoning, seen, terms, row, results, text)
    return results


@shared_step
def _judge(
    keys: Array,
    flags: Array,
    reckoning: Reckoning,
    seen: Array,
    terms: Terms,
    row: Rows,
    results: Judgements,
    text: int,
) -> None:
    language, rule, table, scorer = reckoning
    if results.verdicts[text] != language:
        return
    count = find_terms(keys, flags, language, rule, terms)
    known = count_known(terms, count, rule.lead, table, seen, row.columns, row.values)
    if count and not known and len(keys) <= HEADLINE_TOKENS:
        syllables = TermRule(rule.stopwords, rule.bare_stopwords, rule.required, 0, rule.bigrams, rule.lead)
        count = find_terms(keys, flags, language, syllables, terms)
        known = count_known(terms, count, rule.lead, table, seen, row.columns, row.values)
    results.known[text] = known
    if known:
        score_row(scorer, row.columns[:known], row.values[:known], results.scores[text])
        results.sharpness[text] = sharpness(scorer.log_sharpness, known)
        rank(results.scores[text], results.sharpness[text], results.topics[text], results.probabilities[text])
    else:
        results.verdicts[text] = NOTHING_KNOWN
