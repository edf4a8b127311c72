"""Keeping the topics that no feed supplies.

An archive with no motoring feed still holds articles on cars, filed under business. Their label is no evidence against
motoring, as the outlet's feeds had no such choice, yet learning them would wipe the topic out.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from phanloai.model.model import Model
from phanloai.store.archive import Database
from phanloai.store.training_examples import Example, as_articles

_LEAST_SUPPLY = 0.25
"""A topic is supplied if the outlets give it to more than this share of as many articles as the model does."""
_MOST_PROBABILITY = 0.1
"""An article is set aside if an unsupplied topic is more likely than this."""
_MOST_PROBABILITY_AS_RIVAL = 0.03
"""The same for the likeliest topic other than the label, which learning the article would push down most."""


def set_aside(
    database: Database, examples: Sequence[Example], models: Iterable[Model]
) -> tuple[list[Example], dict[str, int]]:
    """The examples that are safe to learn, and how many of the others resemble each unsupplied topic.

    A correction is always safe. An outlet's label is safe if none of the `models` doubts it.
    """
    doubted = {example.articles[0]: topic for model in models for example, topic in _doubted(database, examples, model)}
    safe = [example for example in examples if example.articles[0] not in doubted]
    return safe, dict(Counter(doubted.values()).most_common())


def _doubted(database: Database, examples: Sequence[Example], model: Model) -> Iterator[tuple[Example, str]]:
    """Each example that may belong to an unsupplied topic, with that topic. A label new to the model is not judged."""
    columns = {topic: column for column, topic in enumerate(model.topics)}
    judged = [example for example in examples if example.corrected is None and example.topic in columns]
    labels = np.array([columns[str(example.topic)] for example in judged], np.intp)
    probabilities = np.nan_to_num(model.probabilities(each.full_text for each in as_articles(database, judged)))
    is_supplied = np.bincount(labels, minlength=len(columns)) > _LEAST_SUPPLY * probabilities.sum(axis=0)
    probabilities[np.arange(len(judged)), labels] = 0
    bounds = np.where(is_supplied[probabilities.argmax(axis=1)], _MOST_PROBABILITY, _MOST_PROBABILITY_AS_RIVAL)
    probabilities[:, is_supplied] = 0
    for row in np.flatnonzero(probabilities.max(axis=1) > bounds):
        yield judged[row], model.topics[probabilities[row].argmax()]
