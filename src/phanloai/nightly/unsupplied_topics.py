"""An outlet's label is no evidence against a topic that the outlet does not supply.

An outlet with no motoring feed files its articles on cars under business, and its weather under current affairs. Where
an article may belong to such a topic, its label must not count against that topic, in learning or in scoring.

A model that came with the topic says which articles those are. For a topic that users filed a few articles under, it
is the articles like theirs. Such a topic is learnt afresh each time, and last, so that no label can wear it away.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

import numpy as np

from phanloai.definitions.added_topics import CLAIMED, add_claimed, claim_articles
from phanloai.definitions.file import Definition
from phanloai.definitions.pool import Pool
from phanloai.model.model import Model
from phanloai.nightly.split import FEWEST_FOR_NEW_TOPIC
from phanloai.store.archive import Database
from phanloai.store.training_examples import Example, texts_of

_LEAST_SUPPLY = 0.25
"""An outlet supplies a topic if it gives it to more than this share of as many articles as the model does."""
_MOST_PROBABILITY = 0.1
"""A label is doubted if an unsupplied topic is more likely than this."""
_MOST_PROBABILITY_AS_RIVAL = 0.03
"""The same for the likeliest topic other than the label, which learning the article would push down most."""
_POOL_ARTICLES = 10_000
_POOL_CORRECTIONS = 2_000


def filed_topics(examples: Sequence[Example], first_topics: Collection[str]) -> list[str]:
    """The topics that the first model lacked, and that users supply at least as much as outlets do."""
    sizes = Counter((example.topic, example.corrected is not None) for example in examples)
    return [
        topic
        for (topic, is_corrected), size in sizes.items()
        if topic and is_corrected and topic not in first_topics
        if size >= max(FEWEST_FOR_NEW_TOPIC, sizes[topic, False])
    ]


class Claims:
    """How far each filed topic claims the newest examples. `names` has those topics, by label.

    The `held_out` examples are read without their topics.
    """

    def __init__(
        self,
        database: Database,
        examples: Sequence[Example],
        held_out: Collection[Example],
        names: Mapping[str, str],
        in_use: Model,
    ) -> None:
        known = [example for example in examples if example not in held_out]
        others = [example for example in known if example.corrected and example.topic not in (*names, None)]
        self.taught = [example for example in known if example.topic in names] + others[-_POOL_CORRECTIONS:]
        """The examples that are for or against each topic."""
        pooled = list(dict.fromkeys([*examples[-_POOL_ARTICLES:], *self.taught, *held_out]))
        text_of = dict(zip(pooled, texts_of(database, pooled), strict=True))
        self._definitions = [
            Definition(
                label,
                name,
                examples=tuple(text_of[example] for example in self.taught if example.topic == label),
                counterexamples=tuple(text_of[example] for example in self.taught if example.topic != label),
            )
            for label, name in names.items()
        ]
        self._names, self._taught_texts = names, [text_of[example] for example in self.taught]
        self._pool = Pool(text_of.values())
        self._claims = claim_articles(self._pool, self._definitions, None if self.errors(in_use) else in_use)
        self._of = {example: self._claims[self._pool.row_of[text]] for example, text in text_of.items()}

    def errors(self, model: Model) -> int:
        """How many taught examples it wrongly gives to a filed topic, or withholds from one."""
        pairs = zip(self.taught, model.classify(self._taught_texts), strict=True)
        return sum(
            one.topic != given.topic and (one.topic in self._names or given.topic in self._names)
            for one, given in pairs
        )

    def doubted(self, examples: Iterable[Example]) -> dict[Example, str]:
        """Those whose topic is only an outlet's, and that may belong to a filed topic; and that topic."""
        return self._above(_MOST_PROBABILITY, (example for example in examples if example.corrected is None))

    def claimed(self, examples: Iterable[Example]) -> dict[Example, str]:
        return self._above(CLAIMED, examples)

    def added_to(self, model: Model) -> Model:
        return add_claimed(model, self._pool, self._definitions, self._claims)

    def _above(self, least: float, examples: Iterable[Example]) -> dict[Example, str]:
        pooled = ((example, self._of[example]) for example in examples if example in self._of)
        return {example: self._definitions[row.argmax()].label for example, row in pooled if row.max() > least}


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
    bounds = np.where(is_supplied[rows, probabilities.argmax(axis=1)], _MOST_PROBABILITY, _MOST_PROBABILITY_AS_RIVAL)
    probabilities[is_supplied] = 0
    for row in np.flatnonzero(probabilities.max(axis=1) > bounds):
        yield judged[row], model.topics[probabilities[row].argmax()]
