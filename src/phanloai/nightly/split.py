"""Which of the archive's examples a retraining learns, and which it holds out to score the result."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from phanloai.store.training_examples import Example
from phanloai.times import in_vietnam

HELD_OUT_SHARE = 0.2
MOST_HELD_OUT = 1_000
FEWEST_FOR_NEW_TOPIC = 5
"""A topic that the model lacks waits until it has this many examples: four to learn, and one to score."""


@dataclass(frozen=True)
class Split:
    """`waiting` counts the examples of each new topic that has too few."""

    training: list[Example]
    held_out: list[Example]
    waiting: dict[str, int]


def split_examples(
    examples: Sequence[Example], topics: Sequence[str], seen: set[int], retained: set[int], since: date | None
) -> Split:
    """`seen` are the articles that the model in use has learnt. The model to update has `topics` and `retained`."""
    labelled = [
        example
        for example in examples
        if example.topic
        and (not since or in_vietnam(example.dated).date() >= since or not seen.isdisjoint(example.articles))
    ]
    sizes = Counter(str(example.topic) for example in labelled)
    waiting = {topic: size for topic, size in sizes.items() if size < FEWEST_FOR_NEW_TOPIC and topic not in topics}
    labelled = [example for example in labelled if example.topic not in waiting]
    held_out = [example for example in _newest(labelled) if seen.isdisjoint(example.articles)]
    taken = retained.union(*(example.articles for example in held_out))
    return Split([example for example in labelled if taken.isdisjoint(example.articles)], held_out, waiting)


def _newest(examples: Sequence[Example]) -> list[Example]:
    """The newest examples: the same share of each topic's corrections, and of its other examples.

    People correct today's news and file new topics today, so the newest overall would hold out all of their work.
    """
    share = min(HELD_OUT_SHARE, MOST_HELD_OUT / max(len(examples), 1))
    kinds = defaultdict(list)
    for example in examples:
        kinds[example.topic, example.corrected is None].append(example)
    return [example for kind in kinds.values() for example in kind[len(kind) - round(share * len(kind)) :]]
