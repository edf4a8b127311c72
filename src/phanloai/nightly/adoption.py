"""Whether a retrained model should replace the one in use."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

from phanloai.evaluation.significance import LEVEL, sign_test
from phanloai.model.model import Model
from phanloai.store.archive import Database
from phanloai.store.training_examples import Example, texts_of

_TOLERATED_LOSS = 0.02
"""What a new topic may cost in accuracy, however many articles show the cost."""
_LOST_SHARE, _FEWEST_LOST = 0.25, 3
"""An own topic is lost with more than this share of its articles, if they are at least this many."""


@dataclass(frozen=True)
class OwnTopic:
    """How many of its `articles` the old and the new model give to a topic of the users' own.

    Those are the articles filed under it, and unlearnt ones that belong to it whatever their outlet says.
    """

    name: str
    articles: int
    before: int
    after: int

    @property
    def is_lost(self) -> bool:
        return self.before - self.after >= _FEWEST_LOST and self.after < (1 - _LOST_SHARE) * self.before


@dataclass(frozen=True)
class Comparison:
    """Two models on the same articles. `before` and `after` count, by topic, those that each gets right."""

    articles: int
    before: Counter[str | None]
    after: Counter[str | None]
    wins: int
    """How many only the new model gets right."""

    def __add__(self, other: "Comparison") -> "Comparison":
        before, after = self.before + other.before, self.after + other.after
        return Comparison(self.articles + other.articles, before, after, self.wins + other.wins)

    @property
    def gain(self) -> int:
        return self.after.total() - self.before.total()

    @property
    def is_better(self) -> bool:
        return sign_test(self.wins, self.wins - self.gain) <= LEVEL

    @property
    def is_worse(self) -> bool:
        return sign_test(self.wins - self.gain, self.wins) <= LEVEL and -self.gain > _TOLERATED_LOSS * self.articles

    def accuracies(self) -> tuple[float, float] | tuple[None, None]:
        if not self.articles:
            return None, None
        return self.before.total() / self.articles, self.after.total() / self.articles


def compare(database: Database, old: Model, new: Model, truth: Mapping[Example, str | None]) -> Comparison:
    """Both models on these examples, each with its right topic."""
    before, after = (
        {example for example, topic in topics_by(database, model, truth).items() if topic == truth[example]}
        for model in (old, new)
    )
    return Comparison(len(truth), Counter(map(truth.get, before)), Counter(map(truth.get, after)), len(after - before))


def topics_by(database: Database, model: Model, examples: Collection[Example]) -> dict[Example, str | None]:
    predictions = model.classify(texts_of(database, examples))
    return {example: prediction.topic for example, prediction in zip(examples, predictions, strict=True)}


def harm(held_out: Comparison, own_topics: Iterable[OwnTopic], name: Callable[[str], str]) -> str | None:
    """A sentence on what the new model would make worse, or None."""
    for topic in own_topics:
        if topic.is_lost:
            kept = f"it gives that topic to {topic.after:,} of its {topic.articles:,} articles"
            advice = "File more articles under it, or merge or remove it"
            return f"The new model would lose {topic.name}: {kept}, and the old one to {topic.before:,}. {advice}."
    for label, before in held_out.before.items():
        after = held_out.after[label]
        if label and after < before / 2 and sign_test(before - after, 0) <= LEVEL:
            right = f"it gets {after:,} of that topic's held-out articles right"
            return f"The new model would lose most of {name(label)}: {right}, and the old one {before:,}."
    if held_out.is_worse:
        return f"The new model is worse: it gets {-held_out.gain:,} fewer of the held-out articles right."
    return None


def no_gain(held_out: Comparison) -> str:
    """The sentence for a new model that is not worse, but not significantly better either."""
    if held_out.gain <= 0:
        return "The new model is no better."
    gain = f"{held_out.gain:,} more of {held_out.articles:,} right"
    return f"The new model gets {gain}, which may be chance. Its articles are kept for the next retraining."
