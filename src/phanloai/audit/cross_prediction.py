"""Scoring each article of a corpus with a model that was trained without it and its reprints."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phanloai.audit.label_noise import fit_label_model
from phanloai.features.corpus import SegmentedCorpus
from phanloai.model.explanation import evidence
from phanloai.model.folds import stratified_folds
from phanloai.model.model import load
from phanloai.model.training import Trainer
from phanloai.settings import Settings
from phanloai.text.batch import batches
from phanloai.text.jit import Array
from phanloai.text.threads import in_parallel

_SETTINGS = Settings(select="df", calibrate=False)
"""The folds share their features, so these are chosen without the labels."""
_LARGE, _LARGE_SETTINGS = 10_000, replace(_SETTINGS, bigrams=False)
"""With this many articles, leaving out bigrams and the bundled model finds as much, in half the time."""
_FEWEST_FOLDS, _MOST_FOLDS, _ARTICLES_TIMES_FOLDS = 3, 10, 40_000


class CrossPrediction:
    """The arrays have a row for each of the trainer's articles, whose `texts` are given in its order."""

    def __init__(self, trainer: Trainer, texts: Sequence[str]) -> None:
        self._trainer, self._texts, labels = trainer, texts, trainer.labels
        folds = min(max(_ARTICLES_TIMES_FOLDS // len(labels), _FEWEST_FOLDS), _MOST_FOLDS)
        self._folds = stratified_folds(labels, folds, 0, trainer.copies)
        is_large = len(labels) > _LARGE and trainer.corpus.kind == "articles"
        parts = [self._folds != fold for fold in range(self._folds.max() + 1)]
        self._models = trainer.fit_parts(_LARGE_SETTINGS if is_large else _SETTINGS, parts)
        own, self.is_scored = self._scores()
        bundled = np.zeros((len(labels), 1)) if is_large else _bundled_scores(trainer.corpus, texts)
        self.probabilities, self.wrong, self.noise = fit_label_model(own, bundled, labels, self._folds)
        self.predicted = self.probabilities.argmax(axis=1)

    def deciding_words(self, rows: Array) -> dict[int, tuple[str, ...]]:
        """For each of these articles, the words that most favour its predicted topic over its label."""
        found: dict[int, tuple[str, ...]] = {}
        for fold, model in enumerate(self._models):
            for some in batches(rows[self._folds[rows] == fold].tolist(), lambda row: len(self._texts[row])):
                batch = model.predictor.score([self._texts[row] for row in some], keep_terms=True)
                batch.topics[:, 0], batch.topics[:, 1] = self.predicted[some], self._trainer.labels[some]
                words = evidence(model.predictor.kernel_model, batch, model.parameters.features.vocabulary)
                found |= {row: tuple(one.word for one in its) for row, its in zip(some, words, strict=True)}
        return found

    def _scores(self) -> tuple[Array, Array]:
        """Each article's scores, and whether its model knew any of its words."""
        scores, known = np.zeros((len(self._folds), len(self._trainer.topics))), np.zeros(len(self._folds), bool)
        for fold, model in enumerate(self._models):
            batch = model.predictor.score_segmented(self._trainer.corpus.take(self._folds == fold))
            scores[self._folds == fold], known[self._folds == fold] = batch.scores, batch.known > 0
        return scores, known


def _bundled_scores(corpus: SegmentedCorpus, texts: Sequence[str]) -> Array:
    predictor = load().predictor
    if corpus.kind == "articles" and not corpus.unaccented:
        return predictor.score_segmented(corpus).scores
    return np.concatenate([batch.scores for batch in in_parallel(predictor.score, batches(texts))])
