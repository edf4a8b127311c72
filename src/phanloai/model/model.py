"""A trained model, and what it says about texts."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np

from phanloai.errors import InputError
from phanloai.limits import SUBJECTS
from phanloai.model.explanation import strongest_terms
from phanloai.model.file import fingerprint, read_model, write_model
from phanloai.model.parameters import Parameters
from phanloai.model.prediction import Prediction
from phanloai.model.predictor import Predictor, probabilities
from phanloai.model.subject import Subject
from phanloai.settings import Settings
from phanloai.sources.article import Article
from phanloai.text.batch import batches, many, map_batches
from phanloai.text.jit import Array
from phanloai.text.threads import in_parallel
from phanloai.topics import TopicRegistry

BUNDLED = Path(__file__).with_name("news.phanloai")


@dataclass(frozen=True, eq=False)
class Model:
    """Made by `phanloai.load` or `phanloai.train`. It never changes, and threads may share it."""

    settings: Settings
    parameters: Parameters

    def __repr__(self) -> str:
        features = len(self.parameters.weights)
        return f"<Model: {self.settings.classifier}, {len(self.topics)} topics, {features:,} features>"

    def __reduce__(self) -> tuple[type, tuple[Settings, Parameters]]:
        return Model, (self.settings, self.parameters)

    @property
    def topics(self) -> tuple[str, ...]:
        """The labels."""
        return self.parameters.topics

    @property
    def subjects(self) -> dict[str, str]:
        """The name of each subject, by its label."""
        return {subject.label: subject.name for subject in self.parameters.subjects}

    @property
    def terms(self) -> list[str]:
        """A new list of the features: syllables joined by "_", the two words of a pair by a space.

        One that only one training text held is hidden, and appears as "#" and its place in the list.
        """
        return [term or f"#{place}" for place, term in enumerate(self.parameters.features.vocabulary.terms)]

    @property
    def articles(self) -> dict[str, int]:
        """How many training articles each topic had."""
        return dict(zip(self.topics, self.parameters.class_counts.tolist(), strict=True))

    @cached_property
    def fingerprint(self) -> str:
        """Twelve hexadecimal digits, the same only for models that predict alike."""
        return fingerprint(self.settings, self.parameters)

    @cached_property
    def predictor(self) -> Predictor:
        return Predictor(self.settings, self.parameters)

    def registry(self) -> TopicRegistry:
        """A new registry of the model's topics, with their names."""
        return TopicRegistry(self.topics, self.parameters.names)

    def with_subjects(self, subjects: Iterable[Subject]) -> "Model":
        """The same topics, with these subjects in place of its own. Of two with one label, the later one is kept."""
        unique = {subject.label: subject for subject in subjects}
        if len(unique) > SUBJECTS:
            raise InputError(
                f"A model can have {SUBJECTS:,} subjects, and this would have {len(unique):,}.",
                vietnamese=f"Một mô hình có tối đa {SUBJECTS} đề tài, mà ở đây có {len(unique)}. Hãy xóa bớt đề tài.",
            )
        return Model(self.settings, replace(self.parameters, subjects=tuple(unique.values())))

    def classify(self, texts: Iterable[str], *, explain: bool = False) -> list[Prediction]:
        """A prediction for each text. With `explain`, each has the words that decided."""
        if isinstance(texts, list) and len(texts) == 1:
            return self.predictor.predict([texts[0]], explain)
        return map_batches(partial(self.predictor.predict, explain=explain), texts)

    def classify_articles(
        self, articles: Iterable[Article], *, explain: bool = False
    ) -> Iterator[tuple[Article, Prediction]]:
        """Each article with its prediction, as a stream. One that could not be read has its error as the reason."""

        def work(batch: list[Article]) -> Iterable[tuple[Article, Prediction]]:
            predictions = self.predictor.predict([article.full_text for article in batch], explain)
            return [
                (article, Prediction(None, None, (), str(article.error)) if article.error else prediction)
                for article, prediction in zip(batch, predictions, strict=True)
            ]

        for results in in_parallel(work, article_batches(articles)):
            yield from results

    def probabilities(self, texts: Iterable[str]) -> Array:
        """[text, topic], in the order of `topics`. A text that gets no topic has a row of NaN."""
        parts = in_parallel(lambda batch: probabilities(self.predictor.score(batch)), batches(many(texts)))
        return np.concatenate([np.empty((0, len(self.topics))), *parts])

    def top_words(self, count: int = 20) -> dict[str, list[tuple[str, float]]]:
        """The terms that count most for each topic, with their weights."""
        return dict(zip(self.topics, strongest_terms(self.parameters, max(count, 0)), strict=True))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model file. An earlier file at `path` stays whole until the new one is."""
        write_model(path, self.settings, self.parameters)


def article_batches(articles: Iterable[Article]) -> Iterator[list[Article]]:
    """The articles in order, in the batches that a model reads."""
    return batches(articles, lambda article: len(article.title) + len(article.lead) + len(article.text))


def load(path: str | os.PathLike[str] | None = None) -> Model:
    """The model in a file, or the bundled one, which knows 13 topics of today's news."""
    return _bundled() if path is None else Model(*read_model(path))


@cache
def _bundled() -> Model:
    return load(BUNDLED)
