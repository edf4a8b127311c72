"""Training a model. `Trainer` keeps each stage's result, so that several settings share the work that they can."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TypeAlias

import numpy as np

from phanloai.classifiers.interface import TrainingSet, Weights
from phanloai.errors import InputError
from phanloai.features.corpus import SegmentedCorpus
from phanloai.features.counting import TermCounts, weigh
from phanloai.features.filtering import term_rule
from phanloai.features.kind import Choice, report_choice
from phanloai.features.reprints import group_reprints
from phanloai.features.selection import Candidates, min_document_frequency, sum_by_topic
from phanloai.features.vocabulary import Vocabulary
from phanloai.limits import MODEL_TOPICS
from phanloai.model import calibration
from phanloai.model.examples import Examples, read_examples
from phanloai.model.left_out import OnLeftOut
from phanloai.model.model import Model
from phanloai.model.parameters import Constants, Counts, Parameters, make_classifier, no_counts
from phanloai.model.training_hashes import training_hashes
from phanloai.progress import log
from phanloai.settings import Settings
from phanloai.text.jit import Array
from phanloai.text.threads import in_parallel, side_by_side, thread_count
from phanloai.text.tokens import COUNTED
from phanloai.topics import TopicRegistry

_MOST_TOPICS_AT_ONCE = 100
"""With more, the tables of weights are so large that calibrating beside the main fit would double the memory."""
_Names: TypeAlias = Sequence[str] | Array


def train(examples: Examples, settings: Settings | None = None, *, on_left_out: OnLeftOut = None) -> Model:
    """A model of (text, topic) pairs. The same pairs, in any order, give the same model.

    An example may name its group, such as its outlet, as a third item. Confidence is then fitted for groups that the
    model has not seen. `on_left_out` is called with a `LeftOut` for each example that cannot be learnt from.
    """
    settings = settings or Settings()
    trainer = Trainer(*read_examples(examples, settings, TopicRegistry(), on_left_out))
    report_choice(Choice(trainer.corpus.kind, trainer.corpus.kind_reason), settings)
    log.info("Learning %d topics from %s articles.", len(trainer.topics), f"{len(trainer.labels):,}")
    return trainer.fit(settings)


class Trainer:
    """A labelled corpus, without its unreadable articles, in an order that depends only on their words.

    The `known` topics are numbered too, with or without articles. `rows` has each article's place in the given corpus.
    """

    def __init__(self, corpus: SegmentedCorpus, labels: _Names, groups: _Names = (), known: Sequence[str] = ()) -> None:
        usable = np.flatnonzero(corpus.is_vietnamese)
        names = [str(labels[row]) for row in usable.tolist()]
        self.topics = _topics([*known, *names])
        numbers = {topic: number for number, topic in enumerate(self.topics)}
        numbered, digests = np.array([numbers[name] for name in names]), corpus.digests[usable]
        named = np.array(groups) if len(groups) else np.zeros(len(corpus))
        outlets = np.unique(named[usable], return_inverse=True)[1]
        details = corpus.digests_of(COUNTED) if corpus.kind == "short" else corpus.lengths
        order = np.lexsort((outlets, numbered, details[usable], digests))
        self.corpus, self.labels, self._digests = corpus.take(usable[order]), numbered[order], digests[order]
        self.groups, self.rows = outlets[order], usable[order]
        self.training_hashes = np.unique(training_hashes(digests, names))
        self._constants = Constants(unaccented=corpus.unaccented)
        self._counted: tuple[object, TermCounts, Candidates] | None = None

    @cached_property
    def copies(self) -> Array:
        """For each article, a number that it shares with just its reprints."""
        return group_reprints(self.corpus, digests=self._digests)

    def fit(self, settings: Settings) -> Model:
        """The model for these settings."""
        settings, constants = settings.resolved(self.corpus.kind), self._constants

        def fit_all() -> tuple[Vocabulary, TrainingSet, Weights]:
            _, vocabulary, data = self.training_set(settings)
            return vocabulary, data, make_classifier(settings, constants).fit(data)

        if settings.calibrate and len(self.topics) <= _MOST_TOPICS_AT_ONCE and thread_count() > 1:
            fitted, temperatures = side_by_side(fit_all, partial(self._calibrate, settings))
        else:
            temperatures, fitted = self._calibrate(settings), fit_all()
        vocabulary, data, (weights, bias) = fitted
        counts = data.class_counts, Counts(vocabulary, data.sums), self._rare_terms(settings)
        parameters = Parameters(self.topics, *counts, weights, bias, temperatures, self.training_hashes, constants)
        return Model(settings, parameters)

    def fit_parts(self, settings: Settings, parts: Sequence[Array]) -> list[Model]:
        """A model of each mask's articles, for scoring the others. It is not calibrated, and cannot be updated.

        The corpus is counted just once, so the models share its features and their IDF.
        """
        settings, constants, topics = settings.resolved(self.corpus.kind), self._constants, len(self.topics)
        _, vocabulary, whole = self.training_set(settings)

        def fit(part: Array) -> Model:
            matrix, labels = whole.matrix[part], self.labels[part]
            sums, sizes = sum_by_topic(matrix, labels, topics).astype(np.float32), np.bincount(labels, minlength=topics)
            data = TrainingSet(matrix, labels, self.groups[part], sums, np.maximum(sizes, 1))
            counts = sizes, Counts(vocabulary, sums), no_counts(topics, len(labels))
            weights, bias = make_classifier(settings, constants).fit(data)
            temperatures, hashes = np.zeros(len(constants.calibration_terms)), self.training_hashes[:0]
            return Model(settings, Parameters(self.topics, *counts, weights, bias, temperatures, hashes, constants))

        return list(in_parallel(fit, parts))

    def count(self, settings: Settings) -> tuple[TermCounts, Candidates]:
        """The corpus's terms under resolved settings. The last result is kept."""
        rule = settings.keep, settings.stopwords, settings.unit, settings.bigrams, settings.lead, settings.min_articles
        if self._counted is None or self._counted[0] != rule:
            self._counted = None
            counted = TermCounts(self.corpus, term_rule(settings, self._constants.lead_counts))
            self._counted = rule, counted, Candidates(counted, self.labels, settings)
        return self._counted[1:]

    def training_set(self, settings: Settings) -> tuple[Array, Vocabulary, TrainingSet]:
        """The selected features, as places among the candidates and as terms, and the articles weighted over them."""
        counted, candidates = self.count(settings)
        chosen = candidates.choose(settings.select, settings.features)
        vocabulary = counted.model_vocabulary(candidates.columns[chosen])
        matrix = weigh(candidates.counts[:, chosen], settings.weighting, vocabulary.idf)
        sums = sum_by_topic(matrix, self.labels, len(self.topics)).astype(np.float32)
        return chosen, vocabulary, TrainingSet(matrix, self.labels, self.groups, sums, np.bincount(self.labels))

    def _rare_terms(self, settings: Settings) -> Counts:
        if settings.features != "all" or settings.weighting == "tfidf":
            return no_counts(len(self.topics), len(self.labels))
        counted, candidates = self.count(settings)
        rare = counted.commonest_first(~candidates.is_allowed)
        presence = settings.weighting == "presence"
        sums = sum_by_topic(counted.counts[:, rare], self.labels, len(self.topics), presence=presence)
        return Counts(counted.model_vocabulary(rare), sums.astype(np.float32))

    def _calibrate(self, settings: Settings) -> Array:
        """Train without some articles, and see how sure that model may be of them, whole and cut short."""
        held_out = calibration.held_out_parts(self.copies, self.labels, self.groups) if settings.calibrate else []
        parts = [part for held in held_out for part in self._score_unseen(settings, held)]
        if not any(len(known) for _, known, _ in parts):
            return np.zeros(len(self._constants.calibration_terms))
        scores, known, truths = map(np.concatenate, zip(*parts, strict=True))
        return calibration.fit_log_inverse_temperatures(scores, known, truths, self._constants)

    def _score_unseen(self, settings: Settings, held: Array) -> Iterator[tuple[Array, Array, Array]]:
        """At each length, the scores, known terms and topics of the `held` articles, by a model of the others."""
        names, fewest = np.array(self.topics, object)[self.labels], min_document_frequency(settings, len(self.labels))
        try:
            model = Trainer(self.corpus.take(~held), names[~held], self.groups[~held]).fit(
                replace(settings, calibrate=False, min_articles=fewest if fewest > 1 else settings.min_articles)
            )
        except InputError:
            return  # too few articles are left
        columns = np.array([self.topics.index(topic) for topic in model.topics])
        held = np.flatnonzero(held & np.isin(self.labels, columns))[: calibration.MOST_HELD_OUT]
        lengths = calibration.view_lengths(self.corpus, self._constants.headline_tokens)
        for tokens in lengths[:1] if settings.kind == "short" else lengths:  # a review has no headline that sums it up
            batch = model.predictor.score_segmented(self.corpus.openings(tokens).take(held))
            scores = np.repeat(batch.scores.min(axis=1, keepdims=True), len(self.topics), axis=1)
            scores[:, columns] = batch.scores
            scored = batch.known > 0
            yield scores[scored], batch.known[scored], self.labels[held][scored]


def _topics(labels: list[str]) -> tuple[str, ...]:
    topics = tuple(sorted(set(labels)))
    if not topics:
        raise InputError(
            "The corpus has no article in Vietnamese. Give a folder per topic, or text and label columns.",
            vietnamese="Không có bài tiếng Việt nào để học. Hãy duyệt thêm bài ở trang “Duyệt”, rồi huấn luyện lại.",
            on_page="There is no article in Vietnamese to learn from. Review more articles under “Review”,"
            " and retrain.",
        )
    if len(topics) == 1:
        raise InputError(
            f"The corpus has only one topic, {topics[0]!r}. Add articles of another, in a folder of their own.",
            vietnamese="Các bài để học chỉ thuộc một chủ đề. Hãy duyệt thêm bài ở trang “Duyệt”, rồi huấn luyện lại.",
            on_page="The articles to learn from have only one topic. Review more articles under “Review”, and retrain.",
        )
    if len(topics) > MODEL_TOPICS:
        raise InputError(
            f"The corpus has {len(topics):,} topics, over the limit of {MODEL_TOPICS:,}. Check its label column.",
            vietnamese=f"Có {len(topics)} chủ đề, vượt quá giới hạn {MODEL_TOPICS}. Hãy gộp hoặc xóa bớt ở trang"
            " “Chủ đề”.",
            on_page=f"There are over {MODEL_TOPICS:,} topics. Merge or remove some under “Topics”.",
        )
    return topics
