"""An outlet's label is no evidence against a topic that the outlet does not supply.

An outlet with no motoring feed files its articles on cars under business, and its weather under current affairs. Where
an article may belong to such a topic, its label must not count against that topic, in learning or in scoring.

A model that came with the topic says which articles those are. For a topic that users filed a few articles under, it
is the articles like theirs. Such a topic is learnt afresh each time, and last, so that no label can wear it away.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from phanloai.model.model import Model
from phanloai.nightly.split import FEWEST_FOR_NEW_TOPIC
from phanloai.store.archive import Database
from phanloai.store.training_examples import Example, texts_of

_LEAST_SUPPLY = 0.25
"""An outlet supplies a topic if it gives it to more than this share of as many articles as the model does."""
MOST_PROBABILITY = 0.1
"""A label is doubted if an unsupplied topic is more likely than this."""
_MOST_PROBABILITY_AS_RIVAL = 0.03
"""The same for the likeliest topic other than the label, which learning the article would push down most."""


def filed_topics(examples: Sequence[Example], first_topics: Collection[str]) -> list[str]:
    """The topics that the first model lacked, and that users supply at least as much as outlets do."""
    sizes = Counter((example.topic, example.corrected is not None) for example in examples)
    return [
        topic
        for (topic, is_corrected), size in sizes.items()
        if topic and is_corrected and topic not in first_topics
        if size >= max(FEWEST_FOR_NEW_TOPIC, sizes[topic, False])
    ]


def doubted_by(database: Database, examples: Sequence[Example], models: Iterable[Model]) -> dict[Example, str]:
    """Each example that, by any of the `models`, may belong to a topic that its outlet does not supply; and that topic.

    A correction is never doubted, nor a label that is new to the model.
    """
    return {example: topic for model in models for example, topic in _doubted(database, examples, model)}


def _doubted(database: Database, examples: Sequence[Example], model: Model) -> Iterator[tuple[Example, str]]:
    columns = {topic: column for column, topic in enumerate(model.topics)}
    judged = [example for example in examples if example.corrected is None and example.topic in columns]
    rows, labels = np.arange(len(judged)), np.array([columns[str(example.topic)] for example in judged], np.intp)
    outlets = np.unique([example.outlet for example in judged], return_inverse=True)[1]
    probabilities = np.nan_to_num(model.probabilities(texts_of(database, judged)))
    given, expected = np.zeros((2, outlets.max(initial=0) + 1, len(columns)))
    np.add.at(given, (outlets, labels), 1)
    np.add.at(expected, outlets, probabilities)
    is_supplied = (given > _LEAST_SUPPLY * expected)[outlets]
    probabilities[rows, labels] = 0
    bounds = np.where(is_supplied[rows, probabilities.argmax(axis=1)], MOST_PROBABILITY, _MOST_PROBABILITY_AS_RIVAL)
    probabilities[is_supplied] = 0
    for row in np.flatnonzero(probabilities.max(axis=1) > bounds):
        yield judged[row], model.topics[probabilities[row].argmax()]
