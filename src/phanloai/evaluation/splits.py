"""Which articles a setting is trained on, and which it is scored on."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from phanloai.errors import InputError
from phanloai.features.corpus import SegmentedCorpus, segment_corpus
from phanloai.features.reprints import group_reprints
from phanloai.model.folds import labels_of_copies, stratified_folds
from phanloai.model.training import Trainer
from phanloai.progress import log
from phanloai.sources.article import Article
from phanloai.sources.corpus import read_corpus
from phanloai.sources.records import DEFAULT_COLUMNS, Columns
from phanloai.strings import some_of
from phanloai.text.dictionary import lexicon_with
from phanloai.text.jit import Array
from phanloai.topics import TopicRegistry

Corpus = str | os.PathLike[str] | Iterable[Article] | Iterable[tuple[str, str]]


@dataclass(frozen=True)
class Labelled:
    """A segmented corpus, with what a report needs to name its articles."""

    corpus: SegmentedCorpus
    labels: Array
    names: list[tuple[str | int, str]]
    """Each article's id and title."""
    texts: Sequence[str] = ()
    """Empty unless they were asked for."""


class Fold(NamedTuple):
    """Rows of the training corpus to learn from, and rows of the scored corpus to score."""

    training: Array
    held_out: Array


@dataclass(frozen=True)
class Split:
    """The folds to score. Under cross-validation `scored` is `training`, and each article is held out once."""

    training: Labelled
    scored: Labelled
    folds: list[Fold]
    topics: list[str]
    truth: Array
    """For each scored article, its place in `topics`."""
    copies: Array
    """For each scored article, the number of its group of copies and reprints."""
    overlap: Array
    """Whether each scored article has a copy or a reprint among its training articles."""
    unknown_labels: dict[str, int]

    @property
    def fold_numbers(self) -> Array:
        """For each scored article, the fold that holds it out, from 1."""
        numbers = np.empty(len(self.truth), np.int64)
        for number, fold in enumerate(self.folds, 1):
            numbers[fold.held_out] = number
        return numbers


def read_labelled(
    source: Corpus,
    *,
    with_tags: bool,
    kind: str | None = None,
    training: Labelled | None = None,
    with_texts: bool = False,
    dictionary: tuple[str, ...] = (),
) -> Labelled:
    """Read and segment a path, articles or (text, label) pairs. Test articles are read like their `training`."""
    labels: list[str] = []
    kept: list[str] = []
    names: list[tuple[str | int, str]] = []
    topics = TopicRegistry(dict.fromkeys(training.labels) if training else ())

    def texts() -> Iterator[str]:
        for article in as_articles(source):
            if article.error or article.label is None:
                log.warning("Skipped %s: %s", article.id, article.error or "It has no label.")
                continue
            labels.append(article.label)
            names.append((article.id, article.headline))
            if with_texts:
                kept.append(article.full_text)
            yield article.full_text

    unaccented, kind = (training.corpus.unaccented, training.corpus.kind) if training else (None, kind)
    corpus = segment_corpus(
        texts(), with_tags=with_tags, unaccented=unaccented, kind=kind, lexicon=lexicon_with(dictionary)
    )
    if not labels:
        raise InputError("There is no labelled article. Give a folder per topic, or text and label columns.")
    label_of = topics.add_all(labels)
    return Labelled(corpus, np.array([label_of[label] for label in labels], object), names, kept)


def as_articles(source: Corpus, columns: Columns = DEFAULT_COLUMNS) -> Iterator[Article]:
    """The articles of any kind of `Corpus`, including those without a label."""
    if isinstance(source, str | os.PathLike):
        return read_corpus([os.fspath(source)], columns)
    return (item if isinstance(item, Article) else _from_pair(number, item) for number, item in enumerate(source))


def _from_pair(number: int, pair: Any) -> Article:
    """None and NaN, which are a data frame's empty cells, are no text and no label."""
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
    """Stratified folds that keep reprints together, and do not depend on the order of the articles."""
    Trainer(articles.corpus, articles.labels)  # refuses what `train` would, such as a lone topic
    topics, truth = np.unique(articles.labels, return_inverse=True)
    copies = group_reprints(articles.corpus)
    sizes = np.bincount(labels_of_copies(truth, copies), minlength=len(topics))
    _check_sizes(dict(zip(topics, sizes.tolist(), strict=True)), count)
    fold_of = stratified_folds(truth, count, seed, copies)
    folds = [Fold(np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)) for fold in range(count)]
    return Split(articles, articles, folds, topics.tolist(), truth, copies, np.zeros(len(truth), bool), {})


def fixed_split(training: Labelled, test: Labelled) -> Split:
    """One fold: learn from all of `training`, and score all of `test`."""
    learnt = Trainer(training.corpus, training.labels).topics
    sizes = Counter(test.labels)
    if sizes.keys().isdisjoint(learnt):
        raise InputError(
            f"None of the test labels ({some_of(sizes)}) is a topic of the corpus ({some_of(learnt)}). Rename them."
        )
    unknown = {label: sizes[label] for label in sorted(sizes) if label not in learnt}
    topics = sorted([*learnt, *unknown])
    places = {label: place for place, label in enumerate(topics)}
    truth = np.array([places[label] for label in test.labels])
    learnt_copies, copies = np.split(group_reprints(training.corpus, test.corpus), [len(training.corpus)])
    fold = Fold(np.arange(len(training.labels)), np.arange(len(truth)))
    return Split(training, test, [fold], topics, truth, copies, np.isin(copies, learnt_copies), unknown)


def _check_sizes(sizes: dict[str, int], folds: int) -> None:
    if small := {topic: size for topic, size in sizes.items() if size < folds}:
        listed = some_of(f"{topic[:30]} has {size}" for topic, size in small.items())
        fewer = f"use --folds {min(small.values())}, " if min(small.values()) > 1 else ""
        raise InputError(
            f"{folds} folds need {folds} different articles in every topic, but {listed}."
            f" Add articles, {fewer}leave the topic out, or give --test."
        )
