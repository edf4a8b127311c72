"""Texts in, scores out: segmenting, counting and scoring fused over a batch, with no strings and no matrix."""

import threading
from typing import NamedTuple

import numpy as np

from phanloai.features.corpus import Segmented, longest_and_total
from phanloai.features.terms import TermRule, Terms, count_known, find_terms, make_terms
from phanloai.features.vocabulary import Vocabulary
from phanloai.model.scorer import Scorer, rank, score_row, sharpness
from phanloai.text.analysis import analyse
from phanloai.text.batch import code_points
from phanloai.text.kernels import Array, kernel, step
from phanloai.text.language import FOREIGN
from phanloai.text.lexicon import Lexicon, load_lexicon
from phanloai.text.tokens import NOUN, make_tokens

NOTHING_KNOWN = FOREIGN + 1
"""A verdict beside those on language: the text has words, and the model knows none of them."""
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


class Judge:
    """Scores the texts of one `language`: VIETNAMESE, or WITHOUT_DIACRITICS. Threads may share it."""

    def __init__(self, rule: TermRule, vocabulary: Vocabulary, table: Array, scorer: Scorer, language: int) -> None:
        self.rule, self.vocabulary, self.scorer, self.language = rule, vocabulary, scorer, language
        self._lexicon, self._table = load_lexicon(), table
        self._local = threading.local()

    def read(self, texts: list[str], *, keep_rows: bool = False) -> tuple[Judgements, Rows]:
        """Judge raw texts."""
        return _read(*code_points(texts), self._lexicon, keep_rows, *self._arguments())

    def read_segmented(self, corpus: Segmented) -> Judgements:
        """Judge texts that are already segmented, as `read` would."""
        return _read_segmented(*corpus.arrays, *self._arguments())

    def _arguments(self) -> tuple[TermRule, Array, Scorer, int, Array]:
        if not hasattr(self._local, "seen"):
            self._local.seen = np.zeros(len(self.vocabulary) + 1, np.int32)
        return self.rule, self._table, self.scorer, self.language, self._local.seen


@kernel
def _make_judgements(texts: int, topics: int) -> Judgements:
    ranked = (texts, min(RANKED, topics))
    verdicts, known = np.zeros(texts, np.int64), np.zeros(texts, np.int64)
    scores, factors = np.zeros((texts, topics)), np.zeros(texts)
    return Judgements(verdicts, known, scores, factors, np.zeros(ranked, np.int64), np.zeros(ranked))


@kernel
def _read(
    characters: Array,
    bounds: Array,
    lexicon: Lexicon,
    keep_rows: bool,
    rule: TermRule,
    table: Array,
    scorer: Scorer,
    language: int,
    seen: Array,
) -> tuple[Judgements, Rows]:
    results, tokens = _make_judgements(len(bounds) - 1, len(scorer.bias)), make_tokens(bounds)
    terms, room = make_terms(len(tokens.key)), 2 * (len(characters) if keep_rows else len(tokens.key)) + 1
    columns, values, done = np.empty(room, np.int32), np.empty(room, np.float32), 0
    for text in range(len(bounds) - 1):
        count, verdict = analyse(
            characters[bounds[text] : bounds[text + 1]], lexicon, rule.required & NOUN != 0, tokens
        )
        results.verdicts[text] = verdict
        if verdict == language:
            count = find_terms(tokens.key[:count], tokens.flags[:count], verdict, rule, terms)
            _judge(terms, count, rule.lead, table, scorer, seen, Rows(columns[done:], values[done:]), results, text)
            done += results.known[text] if keep_rows else 0
    return results, Rows(columns[:done], values[:done])


@kernel
def _read_segmented(
    keys: Array,
    flags: Array,
    starts: Array,
    stops: Array,
    verdicts: Array,
    rule: TermRule,
    table: Array,
    scorer: Scorer,
    language: int,
    seen: Array,
) -> Judgements:
    results, terms = _make_judgements(len(starts), len(scorer.bias)), make_terms(longest_and_total(starts, stops)[0])
    row = Rows(np.empty(len(terms.key), np.int32), np.empty(len(terms.key), np.float32))
    for text in range(len(starts)):
        results.verdicts[text] = verdict = np.int64(verdicts[text])
        if verdict == language:
            count = find_terms(
                keys[starts[text] : stops[text]], flags[starts[text] : stops[text]], verdict, rule, terms
            )
            _judge(terms, count, rule.lead, table, scorer, seen, row, results, text)
    return results


@step
def _judge(
    terms: Terms,
    count: int,
    lead: bool,
    table: Array,
    scorer: Scorer,
    seen: Array,
    row: Rows,
    out: Judgements,
    text: int,
) -> None:
    out.known[text] = known = count_known(terms, count, lead, table, seen, row.columns, row.values)
    if known:
        score_row(scorer, row.columns[:known], row.values[:known], out.scores[text])
        out.sharpness[text] = sharpness(scorer.log_sharpness, known)
        rank(out.scores[text], out.sharpness[text], out.topics[text], out.probabilities[text])
    else:
        out.verdicts[text] = NOTHING_KNOWN
