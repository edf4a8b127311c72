"""Training and scoring many settings, which share each fold's term counts and rankings where they can."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, product
from time import perf_counter
from typing import NamedTuple

import numpy as np

from phanloai.classifiers.interface import Baseline
from phanloai.evaluation.first_use import when_warm
from phanloai.evaluation.grid import COUNTING_AXES, Setting, describe
from phanloai.evaluation.metrics import NO_TOPIC
from phanloai.evaluation.splits import Fold, Split
from phanloai.features.counting import count_terms, weigh
from phanloai.features.filtering import term_rule
from phanloai.model.training import Trainer
from phanloai.progress import log
from phanloai.settings import Settings
from phanloai.text.jit import Array
from phanloai.text.threads import in_parallel

WORDS_SHOWN = 25
MISTAKES_SHOWN = 15
_TOKENS_AT_ONCE = 40_000_000
"""Folds are held in memory together up to this size, so that each setting is finished before the next begins.

With bigrams a fold takes about 30 bytes for each token of the corpus.
"""

_Fitted = tuple[int, Callable[[], tuple[Array, Array]]]
"""The number of features, and a function that gives the held-out articles' scores and counts of known terms."""


class Trial(NamedTuple):
    """One setting on one fold."""

    predicted: Array
    """For each held-out article, a place in the split's topics, or NO_TOPIC."""
    mistakes: Sequence[tuple[float, int]] = ()
    """For the worst mistakes: the wrong topic's margin over the right one, and the article's row in the corpus."""
    features: int | None = None
    fit_seconds: float | None = None
    predict_seconds: float | None = None
    words: Sequence[str] = ()
    """The terms that the selection method ranks highest."""


def try_setting(setting: Setting, split: Split, fold: Fold, seed: int) -> Trial:
    """Run one setting on one fold, with its own term counts."""
    ((_, trial),) = _run_together(split, [fold], [setting], seed)
    return trial


def run_trials(split: Split, grid: Sequence[Setting], seed: int) -> Iterator[tuple[Setting, Trial]]:
    """Each setting's trial on each fold. A setting's folds come in order."""
    groups: dict[str, list[Setting]] = {}
    for setting in sorted(grid, key=lambda setting: not setting.spec.is_naive_bayes):
        groups.setdefault(describe(setting.values, COUNTING_AXES), []).append(setting)
    at_once = max(1, _TOKENS_AT_ONCE // len(split.training.corpus.keys))
    for name, group in groups.items():
        log.info("Trying %d of the %d settings: %s.", len(group), len(grid), name)
        for first in range(0, len(split.folds), at_once):
            yield from _run_together(split, split.folds[first : first + at_once], group, seed)


def _run_together(split: Split, folds: list[Fold], group: list[Setting], seed: int) -> Iterator[tuple[Setting, Trial]]:
    parts = [CountedFold(split, fold, group[0].settings, seed) for fold in folds]
    list(in_parallel(partial(CountedFold.rank, methods={setting.settings.select for setting in group}), parts))
    for is_naive_bayes, settings in groupby(group, lambda setting: setting.spec.is_naive_bayes):
        # The others run alone: liblinear has one random state for all threads, and Ctrl-C must not wait on a queue.
        yield from (in_parallel if is_naive_bayes else map)(_attempt, product(settings, parts))


def _attempt(job: tuple[Setting, "CountedFold"]) -> tuple[Setting, Trial]:
    setting, part = job
    return setting, part.attempt(setting)


class CountedFold:
    """One fold under one way of counting. All that is fitted comes from its `Trainer`, which sees no held-out text."""

    def __init__(self, split: Split, fold: Fold, settings: Settings, seed: int) -> None:
        self._rows, self._truth, self._seed = fold.held_out, split.truth[fold.held_out], seed
        self._trainer = Trainer(split.training.corpus.take(fold.training), split.training.labels[fold.training])
        self._places = np.array([split.topics.index(topic) for topic in self._trainer.topics], np.int16)
        self._topics = len(split.topics)
        self._counted, self._candidates = self._trainer.count(settings)
        self._terms = self._counted.vocabulary(self._candidates.columns)
        self._held_out = split.scored.corpus.take(fold.held_out)
        self._counts = count_terms(self._held_out.arrays, term_rule(settings), self._terms)
        self._words: dict[str, list[str]] = {}
        self._uncut: dict[Setting, Trial] = {}
        self._fitting_uncut = threading.Lock()

    def rank(self, methods: set[str]) -> None:
        """Score the terms, before any thread asks for them."""
        for method in methods:
            best = self._candidates.columns[self._candidates.ranking(method)[:WORDS_SHOWN]]
            self._words[method] = list(self._counted.vocabulary(best).terms)
        for table in ("document_frequency", "occurrences"):  # dense, and of no more use
            vars(self._candidates).pop(table, None)

    def attempt(self, setting: Setting) -> Trial:
        """Train and score. Where no feature is cut, every method of selection shares one trial."""
        settings = setting.settings
        if isinstance(settings.features, int) and settings.features < len(self._terms):
            return self._attempt(setting)
        uncut = Setting(setting.classifier, replace(settings, select=Settings.select, features="all"))
        with self._fitting_uncut:  # the largest fit: threads must not each make their own
            if uncut not in self._uncut:
                self._uncut[uncut] = self._attempt(setting)
        return self._uncut[uncut]._replace(words=self._words[settings.select])

    def _attempt(self, setting: Setting) -> Trial:
        setting.spec.load(setting.settings.kind)  # import it first, or `when_warm` would repeat a slow fit
        return when_warm(partial(self._timed_attempt, setting))

    def _timed_attempt(self, setting: Setting) -> Trial:
        started = perf_counter()
        features, score = (self._fit_baseline if setting.spec.is_baseline else self._fit_model)(setting)
        fitted = perf_counter()
        scores, known = score()
        predicted = np.where(known > 0, self._places[scores.argmax(axis=1)], NO_TOPIC)
        seconds, words = (fitted - started, perf_counter() - fitted), self._words[setting.settings.select]
        return Trial(predicted, self._mistakes(scores, predicted), features, *seconds, words)

    def _fit_model(self, setting: Setting) -> _Fitted:
        model = self._trainer.fit(setting.settings)

        def score() -> tuple[Array, Array]:
            batch = model.predictor.score_segmented(self._held_out, (self._counts, self._terms))
            return batch.scores, batch.known

        return len(model.parameters.weights), score

    def _fit_baseline(self, setting: Setting) -> _Fitted:
        chosen, terms, data = self._trainer.training_set(setting.settings)
        data.matrix.sort_indices()
        baseline: Baseline = setting.spec.load()
        scoring = baseline(data, self._seed)

        def score() -> tuple[Array, Array]:
            held_out = weigh(self._counts[:, chosen], setting.settings.weighting, terms.idf).sorted_indices()
            return scoring(held_out), np.diff(held_out.indptr) * self._held_out.is_vietnamese

        return len(chosen), score

    def _mistakes(self, scores: Array, predicted: Array) -> list[tuple[float, int]]:
        columns = np.full(self._topics, -1)
        columns[self._places] = np.arange(len(self._places))
        right = columns[self._truth]
        wrong = np.flatnonzero((predicted != self._truth) & (predicted != NO_TOPIC) & (right >= 0))
        gaps = scores[wrong].max(axis=1) - scores[wrong, right[wrong]]
        worst = np.argsort(-gaps, kind="stable")[:MISTAKES_SHOWN]
        return list(zip(gaps[worst].tolist(), self._rows[wrong[worst]].tolist(), strict=True))
