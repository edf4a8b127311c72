"""Training and judging many settings, with each fold counted and ranked once for all that can share it."""

import logging
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, product
from time import perf_counter
from typing import NamedTuple

import numpy as np

from phanloai.evaluation.baselines import Scoring, fit_baseline
from phanloai.evaluation.folds import Fold, Split
from phanloai.evaluation.grid import BASELINES, COUNTING_AXES, Setting, describe
from phanloai.evaluation.metrics import NO_TOPIC
from phanloai.features.index import count_terms, weigh
from phanloai.features.terms import term_rule
from phanloai.model.judge import HEADLINE_TOKENS
from phanloai.model.model import Model
from phanloai.model.scorer import Scorer, score_row
from phanloai.model.training import Trainer
from phanloai.settings import Settings
from phanloai.text.batch import in_parallel
from phanloai.text.kernels import Array, kernel, unsigned
from phanloai.text.language import VIETNAMESE, WITHOUT_DIACRITICS
from phanloai.text.table import look_up

log = logging.getLogger("phanloai")

WORDS_SHOWN = 25
MISTAKES_SHOWN = 15
_TOKENS_AT_ONCE = 40_000_000
"""Folds are held in memory together up to this size, so that each setting is finished before the next begins.

With bigrams a fold takes about 30 bytes for each token of the corpus.
"""


class Trial(NamedTuple):
    """One setting on one fold."""

    predicted: Array
    """For each held-out article, a place in the split's topics, or NO_TOPIC."""
    mistakes: list[tuple[float, int]]
    """The worst: by how much the wrong topic outscored the right one, and the article's row in the judged corpus."""
    features: int
    fit_seconds: float
    predict_seconds: float
    words: list[str]
    """What the method of selection ranks first."""


def run_trials(split: Split, grid: Sequence[Setting], seed: int) -> Iterator[tuple[Setting, Trial]]:
    """Each setting's trial on each fold. A setting's folds come in order."""
    groups: dict[str, list[Setting]] = {}
    for setting in sorted(grid, key=lambda setting: not setting.is_bayes):
        groups.setdefault(describe(setting.values, COUNTING_AXES), []).append(setting)
    at_once = max(1, _TOKENS_AT_ONCE // len(split.training.corpus.keys))
    for name, group in groups.items():
        log.info("Trying %d of the %d settings: %s.", len(group), len(grid), name)
        for first in range(0, len(split.folds), at_once):
            yield from _run_together(split, split.folds[first : first + at_once], group, seed)


def _run_together(split: Split, folds: list[Fold], group: list[Setting], seed: int) -> Iterator[tuple[Setting, Trial]]:
    parts = [Part(split, fold, group[0].settings, seed) for fold in folds]
    list(in_parallel(partial(Part.rank, methods={setting.settings.select for setting in group}), parts))
    for is_bayes, settings in groupby(group, lambda setting: setting.is_bayes):
        # The others run alone: liblinear has one random state for all threads, and Ctrl-C must not wait on a queue.
        yield from (in_parallel if is_bayes else map)(_attempt, product(settings, parts))


def _attempt(job: tuple[Setting, "Part"]) -> tuple[Setting, Trial]:
    setting, part = job
    return setting, part.attempt(setting)


class Part:
    """One fold under one way of counting. All that is fitted comes from its `Trainer`, which sees no held-out text."""

    def __init__(self, split: Split, fold: Fold, settings: Settings, seed: int) -> None:
        self._rows, self._truth, self._seed = fold.held_out, split.truth[fold.held_out], seed
        self._trainer = Trainer(split.training.corpus.take(fold.training), split.training.labels[fold.training])
        self._places = np.array([split.topics.index(topic) for topic in self._trainer.topics], np.int16)
        self._topics = len(split.topics)
        self._index, self._candidates = self._trainer.count(settings)
        self._terms = self._index.vocabulary(self._candidates.columns)
        self._held_out = split.judged.corpus.take(fold.held_out)
        self._counts = count_terms(self._held_out, term_rule(settings), self._terms)
        self._words: dict[str, list[str]] = {}
        self._uncut: dict[Setting, Trial] = {}
        self._fitting_uncut = threading.Lock()

    def rank(self, methods: set[str]) -> None:
        """Score the terms, before any thread asks for them."""
        for method in methods:
            best = self._candidates.columns[self._candidates.ranking(method)[:WORDS_SHOWN]]
            self._words[method] = self._index.vocabulary(best).terms
        for table in ("holders", "occurrences"):  # dense [term, topic], and of no use once the rankings are kept
            vars(self._candidates).pop(table, None)

    def attempt(self, setting: Setting) -> Trial:
        """Train and judge. Where no feature is cut, every method of selection shares one trial."""
        settings = setting.settings
        if isinstance(settings.features, int) and settings.features < len(self._terms):
            return self._attempt(setting)
        uncut = Setting(setting.classifier, replace(settings, select=Settings.select, features="all"))
        with self._fitting_uncut:  # the largest fit: threads must not each make their own
            if uncut not in self._uncut:
                self._uncut[uncut] = self._attempt(setting)
        return self._uncut[uncut]._replace(words=self._words[settings.select])

    def _attempt(self, setting: Setting) -> Trial:
        settings, started = setting.settings, perf_counter()
        if setting.classifier in BASELINES:
            features, judge = self._fit_baseline(setting)
        else:
            model = self._trainer.fit(settings)
            features, judge = len(model.parameters.weights), partial(self._judge, model)
        fitted = perf_counter()
        scores, known = judge()
        predicted = np.where(known > 0, self._places[scores.argmax(axis=1)], NO_TOPIC)
        seconds = fitted - started, perf_counter() - fitted
        return Trial(predicted, self._mistakes(scores, predicted), features, *seconds, self._words[settings.select])

    def _judge(self, model: Model) -> tuple[Array, Array]:
        """What `judge_segmented` gives, from the counts that all settings share."""
        reckoning, counts, verdicts = model.judge.reckoning, self._counts, self._held_out.verdicts
        columns = look_up(reckoning.table, self._terms.keys, -1)
        scores, known = _score_rows(counts.indptr, counts.indices, counts.data, columns, reckoning.scorer)
        known[verdicts != VIETNAMESE] = 0
        is_headline = self._held_out.stops - self._held_out.starts <= HEADLINE_TOKENS
        if (again := (verdicts == WITHOUT_DIACRITICS) | (is_headline & (known == 0))).any():
            results = model.judge_segmented(self._held_out.take(again))
            scores[again], known[again] = results.scores, results.known
        return scores, known

    def _fit_baseline(self, setting: Setting) -> tuple[int, partial[tuple[Array, Array]]]:
        settings = setting.settings
        chosen = self._candidates.choose(settings.select, settings.features)
        idf = self._terms.idf[chosen]
        matrix = weigh(self._candidates.counts[:, chosen], settings.weighting, idf).sorted_indices()

        def judge(scoring: Scoring) -> tuple[Array, Array]:
            held_out = weigh(self._counts[:, chosen], settings.weighting, idf).sorted_indices()
            readable = np.isin(self._held_out.verdicts, (VIETNAMESE, WITHOUT_DIACRITICS))
            return scoring(held_out), np.diff(held_out.indptr) * readable

        return len(chosen), partial(judge, fit_baseline(setting.classifier, matrix, self._trainer.labels, self._seed))

    def _mistakes(self, scores: Array, predicted: Array) -> list[tuple[float, int]]:
        columns = np.full(self._topics, -1)
        columns[self._places] = np.arange(len(self._places))
        right = columns[self._truth]
        wrong = np.flatnonzero((predicted != self._truth) & (predicted != NO_TOPIC) & (right >= 0))
        gaps = scores[wrong].max(axis=1) - scores[wrong, right[wrong]]
        worst = np.argsort(-gaps, kind="stable")[:MISTAKES_SHOWN]
        return list(zip(gaps[worst].tolist(), self._rows[wrong[worst]].tolist(), strict=True))


@kernel
def _score_rows(bounds: Array, terms: Array, counts: Array, columns: Array, scorer: Scorer) -> tuple[Array, Array]:
    """Scores [row, topic] and known terms of a CSR matrix. `columns` is each term's column in the model, or −1."""
    scores, known = np.zeros((len(bounds) - 1, len(scorer.bias))), np.zeros(len(bounds) - 1, np.int64)
    kept, values = np.empty(len(columns) + 1, np.int32), np.empty(len(columns) + 1, np.float32)
    for row in range(len(known)):
        count = 0
        for place in range(bounds[row], bounds[row + 1]):
            column = columns[unsigned(terms[unsigned(place)])]
            kept[unsigned(count)], values[unsigned(count)] = column, counts[unsigned(place)]
            count += column >= 0
        known[row] = count
        if count:
            score_row(scorer, kept[:count], values[:count], scores[row])
    return scores, known
