"""Training a model. `Trainer` keeps each stage's result, so that several settings share the work that they can."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from numbers import Real

import numpy as np

from phanloai.errors import InputError
from phanloai.features.corpus import Segmented, segment_corpus
from phanloai.features.index import Index, weigh
from phanloai.features.selection import Candidates, fewest_articles, sum_by_topic
from phanloai.features.terms import term_rule
from phanloai.limits import MODEL_TOPICS
from phanloai.model import calibration
from phanloai.model.learning import learn
from phanloai.model.marks import marks
from phanloai.model.model import Model
from phanloai.model.parameters import Counts, Parameters, no_counts
from phanloai.model.scorer import KNOTS
from phanloai.settings import Settings
from phanloai.text.kernels import Array
from phanloai.text.language import VIETNAMESE, WITHOUT_DIACRITICS

log = logging.getLogger("phanloai")


def train(examples: Iterable[tuple[str, str] | tuple[str, str, str | None]], settings: Settings | None = None) -> Model:
    """A model of (text, topic) pairs. The same pairs, in any order, give the same model.

    An example may name its group, such as its outlet, as a third item. Confidence is then fitted for groups that the
    model has not seen.
    """
    settings = (settings or Settings()).resolved()
    trainer = read_examples(examples, settings)
    log.info("Learning %d topics from %s articles.", len(trainer.topics), f"{len(trainer.labels):,}")
    return trainer.fit(settings)


def read_examples(
    examples: Iterable[tuple[str, str] | tuple[str, str, str | None]], settings: Settings, known: Sequence[str] = ()
) -> "Trainer":
    """Segment a stream of examples. The `known` topics are numbered too, with or without articles."""
    labels: list[str] = []
    groups: list[str] = []

    def texts() -> Iterator[str]:
        for example in examples:
            if isinstance(example, str):
                raise InputError("Each example must be a (text, topic) pair, as from zip(texts, labels).")
            text, label, *group = example
            if not (isinstance(label, str | Real) and label == label and str(label).strip()):  # NaN differs from itself
                raise InputError(
                    f"Example {len(labels) + 1} has {label!r} for its topic. Give it one, or leave it out."
                )
            labels.append(label)
            groups.append(str(group[0] or "") if group else "")
            yield text

    corpus = segment_corpus(texts(), with_tags=settings.keep == "nouns")
    trainer = Trainer(corpus, labels, groups, known)
    if unusable := len(labels) - len(trainer.labels):
        log.warning("Left out %d of the articles, which have no words, or are not Vietnamese in Unicode.", unusable)
    return trainer


class Trainer:
    """A labelled corpus, without its unreadable articles, in an order that depends only on their words."""

    def __init__(
        self,
        corpus: Segmented,
        labels: Sequence[str] | Array,
        groups: Sequence[str] | Array | None = None,
        known: Sequence[str] = (),
    ) -> None:
        usable = np.flatnonzero(np.isin(corpus.verdicts, (VIETNAMESE, WITHOUT_DIACRITICS)))
        names = [str(labels[row]) for row in usable.tolist()]
        self.topics = _topics([*known, *names])
        numbers = {topic: number for number, topic in enumerate(self.topics)}
        numbered, digests = np.array([numbers[name] for name in names]), corpus.digests[usable]
        named = np.zeros(len(corpus)) if groups is None else np.array(groups)
        outlets = np.unique(named[usable], return_inverse=True)[1]
        order = np.lexsort((outlets, numbered, (corpus.stops - corpus.starts)[usable], digests))
        self.corpus, self.labels, self._digests = corpus.take(usable[order]), numbered[order], digests[order]
        self.groups = outlets[order]
        self.marks = np.unique(marks(digests, names))
        self._counted: tuple[object, Index, Candidates] | None = None

    def fit(self, settings: Settings) -> Model:
        """The model for these settings."""
        settings = settings.resolved()
        log_sharpness = self._calibrate(settings) if settings.calibrate else np.zeros(KNOTS)
        index, candidates = self.count(settings)
        chosen, sizes = candidates.choose(settings.select, settings.features), np.bincount(self.labels)
        vocabulary = index.vocabulary(candidates.columns[chosen])
        matrix = weigh(candidates.counts[:, chosen], settings.weighting, vocabulary.idf)
        sums, weights, bias = learn(matrix, self.labels, self.groups, settings)
        spare = self._spare(index, settings)
        return Model(
            settings,
            Parameters(self.topics, sizes, Counts(vocabulary, sums), spare, weights, bias, log_sharpness, self.marks),
        )

    def count(self, settings: Settings) -> tuple[Index, Candidates]:
        """The corpus's terms under resolved settings. The last result is kept."""
        fewest = fewest_articles(settings, len(self.labels))
        rule = (settings.keep, settings.stopwords, settings.unit, settings.bigrams, settings.lead, fewest)
        if self._counted is None or self._counted[0] != rule:
            self._counted = None
            index = Index(self.corpus, term_rule(settings))
            self._counted = rule, index, Candidates(index, self.labels, fewest)
        return self._counted[1:]

    def _spare(self, index: Index, settings: Settings) -> Counts:
        if settings.features != "all" or settings.weighting == "tfidf":
            return no_counts(len(self.topics), len(self.labels))
        rare = index.commonest_first(1)
        rare = rare[index.holders[rare] < fewest_articles(settings, len(self.labels))]
        presence = settings.weighting == "presence"
        sums = sum_by_topic(index.counts[:, rare], self.labels, len(self.topics), presence=presence)
        return Counts(index.vocabulary(rare), sums.astype(np.float32))

    def _calibrate(self, settings: Settings) -> Array:
        """Train without some articles, and see how sure that model may be of them, whole and cut short."""
        judged, lengths = [], calibration.view_lengths(self.corpus)
        names = np.array(self.topics, object)[self.labels]
        fewest = fewest_articles(settings, len(self.labels))
        for held in calibration.held_out_parts(self._digests, self.labels, self.groups):
            try:
                model = Trainer(self.corpus.take(~held), names[~held], self.groups[~held]).fit(
                    replace(settings, calibrate=False, min_articles=fewest)
                )
            except InputError:
                continue  # too few articles are left
            columns = np.array([self.topics.index(topic) for topic in model.topics])
            held = np.flatnonzero(held & np.isin(self.labels, columns))[: calibration.MOST_HELD_OUT]
            for tokens in lengths:
                results = model.judge_segmented(self.corpus.openings(tokens).take(held))
                scores = np.repeat(results.scores.min(axis=1, keepdims=True), len(self.topics), axis=1)
                scores[:, columns] = results.scores
                scored = results.known > 0
                judged.append((scores[scored], results.known[scored], self.labels[held][scored]))
        if not any(len(known) for _, known, _ in judged):
            return np.zeros(KNOTS)
        return calibration.fit_sharpness(*map(np.concatenate, zip(*judged, strict=True)))


def _topics(labels: list[str]) -> tuple[str, ...]:
    topics = tuple(sorted(set(labels)))
    if not topics:
        raise InputError("The corpus has no article in Vietnamese. Give a folder per topic, or text and label columns.")
    if len(topics) == 1:
        raise InputError(
            f"The corpus has only one topic, {topics[0]!r}. Add articles of another, in a folder of their own."
        )
    if len(topics) > MODEL_TOPICS:
        raise InputError(
            f"The corpus has {len(topics):,} topics, over the limit of {MODEL_TOPICS:,}. Check its label column."
        )
    return topics
