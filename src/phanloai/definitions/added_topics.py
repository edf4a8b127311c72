"""Adding topics beside a model's own, from their definitions and unlabelled articles.

Each is first learnt as a subject, which says how far it claims each article. Its weights are then fitted to the claims.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import logit, softmax

from phanloai.definitions.file import Definition
from phanloai.definitions.pool import Pool
from phanloai.definitions.subjects import learn_subjects
from phanloai.definitions.topic_weights import fit_topic_weights
from phanloai.model.model import Model
from phanloai.model.updating import check_updatable, update
from phanloai.text.hash_table import look_up
from phanloai.text.jit import Array
from phanloai.topics import TopicRegistry

CLAIMED = 0.5
"""An article belongs to the topic whose claim on it is above this."""
_INVERSE_TEMPERATURE = 3.0
"""A topic competes with several others, so even a weak claim would often be the largest share of an article."""
_EXAMPLE_WEIGHT = 5.0
_EARLIER_SHARE = 0.8


def add_topics(model: Model, pool: Pool, topics: Sequence[Definition]) -> Model:
    """A new model that also has these topics. The definitions' examples must be among the pool's texts.

    A definition that means one of the model's topics extends it. One that finds no article is left out.
    """
    check_updatable(model)
    known = model.registry()
    topics = [replace(one, label=known.find(one.label) or known.find(one.name) or one.label) for one in topics]
    return add_claimed(model, pool, topics, claim_articles(pool, topics))


def claim_articles(pool: Pool, topics: Sequence[Definition], earlier: Model | None = None) -> Array:
    """[article, topic]: probabilities. A row may sum to less than 1: the rest is for the other topics.

    An `earlier` model of the same topics has the larger weight, which keeps them steady from one pool to the next.
    """
    claims = _competing(np.stack([learnt.probabilities for learnt in learn_subjects(pool, topics)], axis=1))
    if earlier:
        columns = [earlier.topics.index(one.label) for one in topics]
        claims += _EARLIER_SHARE * (_competing(np.nan_to_num(earlier.probabilities(pool.texts))[:, columns]) - claims)
    for column, one in enumerate(topics):
        claims[[pool.row_of[text] for text in one.counterexamples], column] = 0
        claims[[pool.row_of[text] for text in one.examples]] = np.arange(len(topics)) == column
    return claims * (pool.lengths > 0)[:, None]


def add_claimed(model: Model, pool: Pool, topics: Sequence[Definition], claims: Array) -> Model:
    """The model in which these topics take the articles that they claim, and the others rank as they did."""
    claimed = np.argwhere(claims > CLAIMED).tolist()
    if not claimed:
        return model
    names = {one.label: one.name for one in topics if one.label not in model.topics}
    examples = [(pool.texts[row], topics[column].label) for row, column in claimed]
    counted = update(model, examples, topics=TopicRegistry(model.topics, model.parameters.names | names))
    found = sorted({column for _, column in claimed})
    labels = np.array(counted.topics, object)
    is_old = np.array(model.topics, object)[:, None] == labels
    shares = claims[:, found] @ (np.array([topics[column].label for column in found], object)[:, None] == labels)
    before = np.nan_to_num(model.probabilities(pool.texts))
    parents = np.where(is_old.any(axis=0), is_old, (before + 1e-9).T @ (shares * (shares > CLAIMED)))
    start = _with_mixed_weights(counted, model, parents / parents.sum(axis=0))
    targets = shares + (1 - shares.sum(axis=1, keepdims=True)) * (before @ is_old)
    weights = np.ones(len(pool))
    weights[[pool.row_of[text] for one in topics for text in (*one.examples, *one.counterexamples)]] = _EXAMPLE_WEIGHT
    return fit_topic_weights(start, np.flatnonzero(shares.any(axis=0)), pool.texts, targets, weights)


def _competing(alone: Array) -> Array:
    """From each topic's probability by itself to its share among all of them and none."""
    log_odds = _INVERSE_TEMPERATURE * logit(alone.clip(1e-6, 1 - 1e-6))
    return softmax(np.pad(log_odds, ((0, 0), (0, 1))), axis=1)[:, :-1]


def _with_mixed_weights(counted: Model, old: Model, mix: Array) -> Model:
    """`counted`, with each topic's weights a `mix` [old topic, topic] of the `old` ones.

    So a new topic starts level with the topics that its articles had, and need only learn how it differs from them.
    """
    before, now = old.parameters, counted.parameters
    rows = look_up(before.features.vocabulary.table, now.features.vocabulary.keys, -1)
    weights = (before.weights @ mix.astype(np.float32))[rows] * (rows >= 0)[:, None]
    return Model(old.settings, replace(now, weights=weights, bias=before.bias @ mix))
