"""A trained model, and what it says about texts."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np

from phanloai.features.corpus import Segmented
from phanloai.features.terms import term_rule
from phanloai.model.bare import without_diacritics
from phanloai.model.explanation import evidence, strongest_terms
from phanloai.model.judge import NOTHING_KNOWN, Judge, Judgements, Reckoning, Rows
from phanloai.model.parameters import Parameters, log_ratios
from phanloai.model.prediction import Alternative, Prediction
from phanloai.model.scorer import Scorer
from phanloai.settings import CHOICES, Settings
from phanloai.sources.article import Article
from phanloai.text.batch import batches, in_parallel, many, map_batches
from phanloai.text.kernels import Array
from phanloai.text.language import REASONS, VIETNAMESE, WITHOUT_DIACRITICS

_UNJUDGED = {
    verdict: Prediction(None, None, (), reason)
    for verdict, reason in (REASONS | {NOTHING_KNOWN: "The model knows none of the text's words."}).items()
}
_new: Any = tuple.__new__  # a named tuple's own constructor takes twice as long


class Model:
    """Made by `phanloai.load` or `phanloai.train`. It never changes, and threads may share it."""

    def __init__(self, settings: Settings, parameters: Parameters) -> None:
        self.settings, self.parameters, self.topics = settings, parameters, parameters.topics

    def __repr__(self) -> str:
        features = len(self.parameters.weights)
        return f"<Model: {self.settings.classifier}, {len(self.topics)} topics, {features:,} features>"

    def __reduce__(self) -> tuple[type, tuple[Settings, Parameters]]:
        return Model, (self.settings, self.parameters)

    @property
    def terms(self) -> list[str]:
        """The features: syllables joined by "_", the two words of a pair by a space."""
        return self.parameters.features.vocabulary.terms

    @property
    def articles(self) -> dict[str, int]:
        """How many training articles each topic had."""
        return dict(zip(self.topics, self.parameters.sizes.tolist(), strict=True))

    @cached_property
    def fingerprint(self) -> str:
        """Twelve hexadecimal digits, the same only for models that predict alike."""
        parameters = self.parameters
        names = (self.topics, parameters.features.vocabulary.lines, self.settings.stopwords)
        path = (self.settings.keep, self.settings.unit, bool(self.settings.lead), self.settings.weighting)
        digest = hashlib.sha256(repr((names, path)).encode())
        for array in (parameters.weights, parameters.bias, parameters.log_sharpness):
            digest.update(array.tobytes())
        return digest.hexdigest()[:12]

    def classify(self, texts: Iterable[str], *, explain: bool = False) -> list[Prediction]:
        """A prediction for each text. With `explain`, each has the words that decided."""
        if isinstance(texts, list) and len(texts) == 1:
            return self._classify(texts, explain)
        return map_batches(partial(self._classify, explain=explain), texts)

    def classify_articles(
        self, articles: Iterable[Article], *, explain: bool = False
    ) -> Iterator[tuple[Article, Prediction]]:
        """Each article with its prediction, as a stream. One that could not be read has its error as the reason."""

        def work(batch: list[Article]) -> Iterable[tuple[Article, Prediction]]:
            predictions = self._classify([article.full_text for article in batch], explain)
            return [
                (article, Prediction(None, None, (), article.error) if article.error else prediction)
                for article, prediction in zip(batch, predictions, strict=True)
            ]

        for results in in_parallel(work, batches(articles, lambda one: len(one.title) + len(one.lead) + len(one.text))):
            yield from results

    def probabilities(self, texts: Iterable[str]) -> Array:
        """[text, topic], in the order of `topics`. A text with nothing to judge has a row of NaN."""
        return np.concatenate(
            [np.empty((0, len(self.topics))), *in_parallel(self._probabilities, batches(many(texts)))]
        )

    def judge_segmented(self, corpus: Segmented) -> Judgements:
        """The scores of texts that are already segmented. A text has a topic where `known` is above 0."""
        results = self.judge.read_segmented(corpus)
        if (bare := results.verdicts == WITHOUT_DIACRITICS).any():
            _fill(results, bare, self.bare_judge.read_segmented(corpus.take(bare)))
        return results

    def top_words(self, count: int = 20) -> dict[str, list[tuple[str, float]]]:
        """The terms that speak most for each topic, with their weights."""
        return dict(zip(self.topics, strongest_terms(self.parameters, max(count, 0)), strict=True))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file. An earlier file at `path` stays whole until the new one is."""
        from phanloai.model.file import save

        save(self, path)

    @cached_property
    def judge(self) -> Judge:
        """The model as kernels read it."""
        parameters, settings = self.parameters, self.settings
        vocabulary, is_weighted = parameters.features.vocabulary, settings.classifier == "weighted-nb"
        plain = log_ratios(parameters.features.sums, settings.smoothing) if is_weighted else parameters.weights[:0]
        weighting = CHOICES["weighting"].index(str(settings.weighting))
        scorer = Scorer(weighting, vocabulary.idf, parameters.weights, parameters.bias, plain, parameters.log_sharpness)
        return Judge(vocabulary, Reckoning(VIETNAMESE, term_rule(settings), vocabulary.table, scorer))

    @cached_property
    def bare_judge(self) -> Judge:
        """The same for text without diacritics, made when such a text first comes."""
        return without_diacritics(self.judge)

    def _classify(self, texts: list[str], explain: bool, judge: Judge | None = None) -> list[Prediction]:
        judge = judge or self.judge
        found, language = judge.read(texts, explain), judge.reckoning.language
        verdicts = found[0].tolist()
        predictions = _predictions(self.topics, language, verdicts, found[4], found[5])
        if explain:
            words = evidence(judge, Judgements(*found[:-2]), Rows(*found[-2:]))
            predictions = [
                one and _new(Prediction, (*one[:-1], its)) for one, its in zip(predictions, words, strict=True)
            ]
        if language == VIETNAMESE and WITHOUT_DIACRITICS in verdicts:
            bare = [place for place, verdict in enumerate(verdicts) if verdict == WITHOUT_DIACRITICS]
            again = self._classify([texts[place] for place in bare], explain, self.bare_judge)
            for place, prediction in zip(bare, again, strict=True):
                predictions[place] = prediction
        return predictions

    def _probabilities(self, texts: list[str]) -> Array:
        results = Judgements(*self.judge.read(texts)[:-2])
        if (bare := results.verdicts == WITHOUT_DIACRITICS).any():
            _fill(results, bare, self.bare_judge.read([texts[place] for place in np.flatnonzero(bare)])[:-2])
        odds = np.exp(results.sharpness[:, None] * (results.scores - results.scores.max(axis=1, keepdims=True)))
        return np.where(results.known[:, None] > 0, odds / odds.sum(axis=1, keepdims=True), np.nan)


def _fill(results: Judgements, rows: Array, others: tuple[Array, ...]) -> None:
    for whole, part in zip(results, others, strict=True):
        whole[rows] = part


def _predictions(names: tuple[str, ...], language: int, verdicts: list[int], topics: Array, shares: Array) -> list[Any]:
    """None for a text that the other judge must read."""
    predictions = []
    for verdict, ranked, share in zip(verdicts, topics.tolist(), shares.tolist(), strict=True):
        if verdict != language:
            predictions.append(_UNJUDGED.get(verdict))
            continue
        second = _new(Alternative, (names[ranked[1]], share[1]))
        others = (second, _new(Alternative, (names[ranked[2]], share[2]))) if len(names) > 2 else (second,)
        predictions.append(_new(Prediction, (names[ranked[0]], share[0], others, None, ())))
    return predictions
