"""What each definition found among the unlabelled articles, so that its author can improve it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from phanloai.definitions.file import Definition
from phanloai.model.subject import Subject
from phanloai.sources.article import Article

SHOWN_TITLES = 3
SHOWN_WORDS = 10


@dataclass(frozen=True)
class Finding:
    """`articles` counts those that the definition took. `titles` are some of theirs, from the surest to the less sure.

    `words` are the ones learnt, and `absent_words` the given words and phrases that no article holds. A subject with
    `only_phrases` had too little to learn from, so it matches its words as they are.
    """

    kind: Literal["topic", "subject"]
    label: str
    name: str
    articles: int
    titles: tuple[str, ...]
    words: tuple[str, ...]
    absent_words: tuple[str, ...]
    only_phrases: bool = False


def subject_finding(
    definition: Definition, subject: Subject, surest_first: Sequence[str], absent_words: Sequence[str]
) -> Finding:
    """`surest_first` are the texts that have the subject."""
    words = [term for term, weight in subject.weights.items() if weight > 0]
    found = (len(surest_first), sample_titles(surest_first), readable(words), tuple(absent_words))
    return Finding("subject", subject.label, subject.name, *found, definition.is_learnt and not subject.weights)


def sample_titles(surest_first: Sequence[str]) -> tuple[str, ...]:
    """Evenly spaced, as the surest alone would flatter a definition."""
    places = dict.fromkeys(len(surest_first) * place // SHOWN_TITLES for place in range(SHOWN_TITLES))
    return tuple(Article("", surest_first[place]).headline for place in places if surest_first)


def readable(terms: Sequence[str]) -> tuple[str, ...]:
    return tuple(term.replace("_", " ") for term in terms[:SHOWN_WORDS])
