"""Learning the topics that users have filed articles under, from the archive's newest articles."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from phanloai.definitions.added_topics import CLAIMED, add_claimed, claim_articles
from phanloai.definitions.file import Definition
from phanloai.definitions.pool import Pool
from phanloai.model.model import Model
from phanloai.nightly.unsupplied_topics import MOST_PROBABILITY
from phanloai.store.archive import Database
from phanloai.store.training_examples import Example, texts_of

_POOL_ARTICLES = 10_000
_POOL_CORRECTIONS = 2_000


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
        return self._above(MOST_PROBABILITY, (example for example in examples if example.corrected is None))

    def claimed(self, examples: Iterable[Example]) -> dict[Example, str]:
        return self._above(CLAIMED, examples)

    def added_to(self, model: Model) -> Model:
        return add_claimed(model, self._pool, self._definitions, self._claims)

    def _above(self, least: float, examples: Iterable[Example]) -> dict[Example, str]:
        pooled = ((example, self._of[example]) for example in examples if example in self._of)
        return {example: self._definitions[row.argmax()].label for example, row in pooled if row.max() > least}
