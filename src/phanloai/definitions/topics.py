"""Sharing a pool out among topics that exclude each other, by expectation-maximisation (Nigam et al., 2000).

It starts from centroids in the latent space, which need few articles, and ends with multinomial naive Bayes.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import softmax
from sklearn.preprocessing import normalize

from phanloai.classifiers.naive_bayes.weighted import log_ratios
from phanloai.definitions.file import Definition
from phanloai.definitions.pool import Pool, Seeds
from phanloai.definitions.threads import on_one_thread
from phanloai.errors import InputError
from phanloai.features.corpus import SegmentedCorpus, segment_corpus
from phanloai.features.kind import Choice, choose_kind, report_choice
from phanloai.model.model import Model
from phanloai.model.training import Trainer
from phanloai.settings import Settings
from phanloai.strings import some_of
from phanloai.text.dictionary import lexicon_with
from phanloai.text.jit import Array

_FIRST_ARTICLES = 60
_CENTROID_ROUNDS, _NAIVE_BAYES_ROUNDS = 3, 2
_INVERSE_TEMPERATURE = 4.0
"""Scores are scaled to this standard deviation before the softmax: naive Bayes alone is far too sure."""
_WORD_BONUS, _EXAMPLE_BONUS = 2.0, 50.0
_SMOOTHING = 0.1
_PRIOR_POWER = 1.75
"""Above 1, so that a topic with vague words does not collect the articles that fit no other."""


def learn_topics(pool: Pool, topics: Sequence[Definition], settings: Settings) -> Model:
    """A model of just these topics, trained on the pool's articles as `share_out` labels them.

    A topic that finds no article is left out. Raises InputError if that leaves fewer than two.
    """
    if len(topics) == 1:
        raise InputError(
            f"{topics[0].name!r} is the only topic, so every article would get it. Make it a [[subject]],"
            " or add it to a model's topics with --update."
        )
    seeded = [pair for pair in zip(topics, pool.seeds(topics), strict=True) if pair[1].has_articles]
    if len(seeded) < 2:
        absent = some_of(one.name for one in topics if one not in dict(seeded))
        raise InputError(f"No article holds a word of these topics: {absent}. Give other words, or more articles.")
    shares = share_out(pool, [seeds for _, seeds in seeded])
    labels = np.array([one.label for one, _ in seeded])[shares.argmax(axis=1)]
    model = Trainer(_training_corpus(pool, settings), labels).fit(settings)
    names = {one.label: one.name for one in topics if one.label in model.topics}
    return Model(model.settings, replace(model.parameters, names=names))


def _training_corpus(pool: Pool, settings: Settings) -> SegmentedCorpus:
    """The pool's own, unless its texts are short: then they are read again, with their symbols."""
    corpus = pool.corpus
    chosen = (
        Choice(settings.kind, "") if settings.kind else choose_kind([corpus.keys], corpus.lengths, corpus.languages)
    )
    if chosen.kind == "short":
        with_tags, lexicon = settings.keep == "nouns", lexicon_with(settings.resolved().dictionary)
        corpus = segment_corpus(
            pool.texts, with_tags=with_tags, unaccented=corpus.unaccented, kind="short", lexicon=lexicon
        )
    report_choice(chosen, settings)
    return corpus


@on_one_thread
def share_out(pool: Pool, topics: Sequence[Seeds]) -> Array:
    """[article, topic]: probabilities. Each topic needs an example, or an article that holds one of its words."""
    matches, is_example = np.stack([one.matches for one in topics], axis=1), np.zeros((len(pool), len(topics)))
    for column, one in enumerate(topics):
        is_example[one.examples, column] = 1
    bonus = _WORD_BONUS * matches + _EXAMPLE_BONUS * is_example
    first = max(1, min(_FIRST_ARTICLES, len(pool) // (3 * len(topics))))
    strongest = matches * (matches >= np.partition(matches, -first, axis=0)[-first])
    shares = (normalize(strongest, "l1", axis=0) + normalize(is_example, "l1", axis=0)).astype(np.float32)
    for _ in range(_CENTROID_ROUNDS):
        shares = _posterior(pool.embedding @ normalize(shares.T @ pool.embedding).T, bonus + _log_prior(shares))
    for _ in range(_NAIVE_BAYES_ROUNDS):
        shares = _posterior(pool.tfidf @ log_ratios(pool.tfidf.T @ shares, _SMOOTHING), bonus + _log_prior(shares))
    return shares


def _log_prior(shares: Array) -> Array:
    return _PRIOR_POWER * np.log1p(shares.sum(axis=0))


def _posterior(scores: Array, bonus: Array) -> Array:
    scores = scores - scores.mean(axis=1, keepdims=True)
    return softmax(_INVERSE_TEMPERATURE * scores / max(scores.std(), 1e-9) + bonus, axis=1).astype(np.float32)
