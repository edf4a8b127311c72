"""Which articles a setting is trained on, and which it is judged on."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from phanloai.errors import InputError
from phanloai.evaluation.labels import matching_topic
from phanloai.excerpts import some_of
from phanloai.features.corpus import Segmented, segment_corpus
from phanloai.model.training import Trainer
from phanloai.output.records import first_line
from phanloai.sources.article import Article
from phanloai.sources.corpus import read_corpus
from phanloai.text.kernels import Array
from phanloai.text.language import NO_WORDS

log = logging.getLogger("phanloai")

Corpus = str | os.PathLike[str] | Iterable[Article] | Iterable[tuple[str, str]]


@dataclass(frozen=True)
class Labelled:
    """A segmented corpus, with what a report needs to name its articles."""

    corpus: Segmented
    labels: Array
    names: list[tuple[str | int, str]]
    """Each article's id and title."""


class Fold(NamedTuple):
    """Rows of the training corpus to learn from, and rows of the judged corpus to score."""

    training: Array
    held_out: Array


@dataclass(frozen=True)
class Split:
    """A plan of measurement. Under cross-validation `judged` is `training`, and each article is held out once."""

    training: Labelled
    judged: Labelled
    folds: list[Fold]
    topics: list[str]
    truth: Array
    """For each judged article, its place in `topics`."""
    originals: Array
    """For each judged article, a number that it shares with its copies alone."""
    overlap: Array
    """Whether each judged article has a copy among those that it is judged after learning."""
    unknown_labels: dict[str, int]


def read_labelled(source: Corpus, *, with_tags: bool) -> Labelled:
    """Read and segment a path, articles or (text, label) pairs."""
    labels: list[str] = []
    names: list[tuple[str | int, str]] = []

    def texts() -> Iterator[str]:
        items: Iterable[Any] = read_corpus([os.fspath(source)]) if isinstance(source, str | os.PathLike) else source
        for number, item in enumerate(items):
            article = item if isinstance(item, Article) else _from_pair(number, item)
            if article.error or article.label is None:
                log.warning("Skipped %s: %s", article.id, article.error or "It has no label.")
                continue
            labels.append(article.label)
            names.append((article.id, article.title or first_line(article.text)))
            yield article.full_text

    corpus = segment_corpus(texts(), with_tags=with_tags)
    if not labels:
        raise InputError("There is no labelled article. Give a folder per topic, or text and label columns.")
    return Labelled(corpus, np.array(labels, object), names)


def _from_pair(number: int, pair: Any) -> Article:
    """None and NaN, which stand for a data frame's empty cells, are no text and no label."""
    if isinstance(pair, str | bytes | os.PathLike | Mapping):
        raise InputError(
            f"A corpus is one path, or (text, label) pairs, but it holds {pair!r:.40}."
            " For a data frame, give zip(frame['text'], frame['label'])."
        )
    text, label = (None if isinstance(value, float) and np.isnan(value) else value for value in pair[:2])
    if not isinstance(text, str | None):
        raise InputError(f"Pair {number} has {text!r:.40} for its text. Give (text, label), with the text a string.")
    return Article(number, text or "", label=None if label is None else str(label))


def cross_validation(articles: Labelled, count: int, seed: int) -> Split:
    """Stratified folds that keep copies together, and do not depend on the order of the articles."""
    Trainer(articles.corpus, articles.labels)  # refuses what `train` would, such as a lone topic
    topics, truth = np.unique(articles.labels, return_inverse=True)
    originals = _originals(articles.corpus)
    rarest_first = np.lexsort((truth, np.bincount(truth)[truth]))
    topic_of = truth[rarest_first[np.unique(originals[rarest_first], return_index=True)[1]]]
    _check_sizes(dict(zip(topics, np.bincount(topic_of, minlength=len(topics)).tolist(), strict=True)), count)
    shuffled = np.random.RandomState(seed).permutation(len(topic_of))  # this stream is the same in every numpy
    dealt = np.empty(len(topic_of), np.int64)
    dealt[shuffled[np.argsort(topic_of[shuffled], kind="stable")]] = np.arange(len(dealt)) % count
    held_out = (dealt[originals] == fold for fold in range(count))
    folds = [Fold(np.flatnonzero(~held), np.flatnonzero(held)) for held in held_out]
    return Split(articles, articles, folds, topics.tolist(), truth, originals, np.zeros(len(truth), bool), {})


def fixed_split(training: Labelled, test: Labelled) -> Split:
    """One fold: learn from all of `training`, and judge all of `test`, whose labels are read as `evaluate` would."""
    learnt = Trainer(training.corpus, training.labels).topics
    sizes = Counter(test.labels)
    meant = {label: matching_topic(label, learnt) for label in sizes}
    if not any(meant.values()):
        raise InputError(
            f"None of the test labels ({some_of(sizes)}) is a topic of the corpus ({some_of(learnt)}). Rename them."
        )
    unknown = {label: sizes[label] for label in sorted(sizes) if meant[label] is None}
    topics = sorted([*learnt, *unknown])
    places = {label: topics.index(topic or label) for label, topic in meant.items()}
    truth = np.array([places[label] for label in test.labels])
    overlap = np.isin(test.corpus.digests, training.corpus.digests) & (test.corpus.verdicts != NO_WORDS)
    fold = Fold(np.arange(len(training.labels)), np.arange(len(truth)))
    return Split(training, test, [fold], topics, truth, _originals(test.corpus), overlap, unknown)


def _originals(corpus: Segmented) -> Array:
    """Texts without words are no copies of each other."""
    digests = np.where(corpus.verdicts == NO_WORDS, np.arange(len(corpus), dtype=np.uint64), corpus.digests)
    return np.unique(digests, return_inverse=True)[1]


def _check_sizes(sizes: dict[str, int], folds: int) -> None:
    if small := {topic: size for topic, size in sizes.items() if size < folds}:
        listed = some_of(f"{topic[:30]} has {size}" for topic, size in small.items())
        fewer = f"use --folds {min(small.values())}, " if min(small.values()) > 1 else ""
        raise InputError(
            f"{folds} folds need {folds} different articles in every topic, but {listed}."
            f" Add articles, {fewer}leave the topic out, or give --test."
        )
