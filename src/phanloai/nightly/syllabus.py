"""Which of the archive's stories a retraining learns, and which it holds out to judge the result."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from phanloai.evaluation.labels import matching_topic
from phanloai.store.lessons import Story
from phanloai.times import in_vietnam

HELD_OUT_SHARE = 0.2
MOST_HELD_OUT = 1_000
FEWEST_FOR_NEW_TOPIC = 5
"""A topic that the model lacks waits until it has so many stories: four to learn, and one to judge."""


@dataclass(frozen=True)
class Syllabus:
    """`waiting` counts the stories of each new topic that has too few."""

    lessons: list[Story]
    held_out: list[Story]
    waiting: dict[str, int]


def respell(stories: Sequence[Story], topics: Sequence[str], own: Mapping[str, str]) -> None:
    """Give each story's topic as the model, or else the users, or else the first story spells it."""
    others, spelling = list(own.values()), {}
    for label in dict.fromkeys(story.topic for story in stories if story.topic):
        named = own.get(matching_topic(label, list(own)) or "")
        found = label if label in others else matching_topic(label, topics) or named or matching_topic(label, others)
        spelling[label] = found or label
        if not found:
            others.append(label)
    for story in stories:
        story.topic = story.topic and spelling[story.topic]


def plan(
    stories: Sequence[Story], topics: Sequence[str], seen: set[int], retained: set[int], since: date | None
) -> Syllabus:
    """The model in use has learnt the articles `seen`; the one to be updated, with `topics`, those `retained`."""
    labelled = [
        story
        for story in stories
        if story.topic and (not since or in_vietnam(story.dated).date() >= since or not seen.isdisjoint(story.articles))
    ]
    sizes = Counter(str(story.topic) for story in labelled)
    waiting = {topic: size for topic, size in sizes.items() if size < FEWEST_FOR_NEW_TOPIC and topic not in topics}
    labelled = [story for story in labelled if story.topic not in waiting]
    held_out = [story for story in _newest(labelled) if seen.isdisjoint(story.articles)]
    taken = retained.union(*(story.articles for story in held_out))
    return Syllabus([story for story in labelled if taken.isdisjoint(story.articles)], held_out, waiting)


def _newest(stories: Sequence[Story]) -> list[Story]:
    """The same share of each topic's corrections and of its other stories.

    People correct today's news and file new topics today, so the newest overall would hold out all of their work.
    """
    share = min(HELD_OUT_SHARE, MOST_HELD_OUT / max(len(stories), 1))
    kinds = defaultdict(list)
    for story in stories:
        kinds[story.topic, story.corrected is None].append(story)
    return [story for kind in kinds.values() for story in kind[len(kind) - round(share * len(kind)) :]]
