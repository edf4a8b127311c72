"""Learning subjects from a bounded pool of the archive's articles, so that a large archive is no slower."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

import phanloai
from phanloai.definitions.file import Definition
from phanloai.definitions.findings import Finding, subject_finding
from phanloai.errors import InputError
from phanloai.model.subject import Subject
from phanloai.query import parse_queries
from phanloai.store import marks, subjects, texts
from phanloai.store.archive import Database, snapshot, transaction

if TYPE_CHECKING:
    from phanloai.definitions.pool import Pool
    from phanloai.definitions.subjects import LearntSubject

LATEST_ARTICLES = 6_000
MATCHES_OF_A_WORD, MATCHES_IN_ALL = 60, 2_000
"""The pool has the latest articles, the marked ones, and the latest that hold each word, however old."""

FEWEST_ARTICLES = 50
"""With a smaller pool nothing is learnt, and a subject's words are matched as they are."""

SETTLED_POOL, SETTLED_FINDS = 3_000, 30
"""A subject from a smaller pool, or that took fewer of its articles, is learnt again as the archive grows."""


class Draft(NamedTuple):
    """A subject that is not saved yet, with its new `marks` by article. None takes a stored mark back."""

    definition: Definition
    marks: Mapping[int, bool | None] = {}


@dataclass(frozen=True)
class Preview:
    """What a draft would take. `probabilities` are of the pool's articles, by id, as if they had no `marks`.

    `latest` are the ids of those that are a fair sample of the news. The rest were searched for or marked.
    """

    definition: Definition
    subject: Subject
    absent_words: tuple[str, ...]
    learn_again_at: int | None
    marks: dict[int, bool] = field(repr=False)
    probabilities: dict[int, float] = field(repr=False)
    latest: frozenset[int] = field(repr=False)

    @property
    def taken(self) -> list[int]:
        """The articles that would have the subject, the most probable first."""
        probabilities = self.probabilities | self.marks
        return sorted(
            (article for article in probabilities if probabilities[article] > 0.5), key=lambda one: -probabilities[one]
        )

    def least_certain(self, count: int) -> list[int]:
        """The unmarked articles whose probability is nearest to 0.5."""
        doubt = {article: min(one, 1 - one) for article, one in self.probabilities.items() if article not in self.marks}
        return sorted(filter(doubt.get, doubt), key=lambda article: -doubt[article])[:count]

    def finding(self, database: Database) -> Finding:
        text_of = {one.id: one.full_text for one in texts.articles_numbered(database, self.taken)}
        surest_first = [text_of[article] for article in self.taken if article in text_of]
        return subject_finding(self.definition, self.subject, surest_first, self.absent_words)


def preview(database: Database, drafts: Sequence[Draft]) -> list[Preview]:
    """Nothing is stored. The pool is kept, so that a second call with other marks is quicker."""
    with snapshot(database):
        newest, latest = texts.newest_article(database), texts.latest_originals(database, LATEST_ARTICLES)
        marked = [_with_stored_marks(database, draft) for draft in drafts]
        sought = _matches(database, (draft.definition for draft in drafts)).union(*marked)
        older = texts.articles_numbered(database, sought.difference(one.id for one in latest))
        text_of = {int(one.id): one.full_text for one in (*latest, *older)}
        marked = [{article: has for article, has in own.items() if article in text_of} for own in marked]
        definitions = [
            _with_marks(draft.definition, marks.pruned_marks(database, draft.definition.label), own, text_of)
            for draft, own in zip(drafts, marked, strict=True)
        ]
    article_of = {text: article for article, text in reversed(text_of.items())}
    examples = (text for one in definitions for text in (*one.examples, *one.counterexamples))
    pool = tuple(dict.fromkeys([*text_of.values(), *examples]))
    results = _learn(pool, definitions)
    holding = _holding_phrases(pool, tuple(result.subject.phrases for result in results))
    sample = frozenset(int(one.id) for one in latest if article_of[text_of[int(one.id)]] == one.id)
    previews = []
    for definition, (subject, scores, absent), holds, own in zip(definitions, results, holding, marked, strict=True):
        shares = zip(pool, np.maximum(scores, holds).tolist(), strict=True)
        probabilities = {article_of[text]: share for text, share in shares if text in article_of}
        is_settled = subject.weights and len(latest) >= SETTLED_POOL and np.sum(scores > 0.5) >= SETTLED_FINDS
        growth = max(len(latest), FEWEST_ARTICLES - len(latest))
        again = newest + growth if definition.is_learnt and not is_settled else None
        previews.append(Preview(definition, subject, absent, again, own, probabilities, sample))
    return previews


def stored_definition(database: Database, stored: subjects.StoredSubject) -> Definition:
    definition = Definition(stored.label, stored.name, stored.words, phrases=stored.phrases)
    return _with_examples(definition, subjects.examples_of(database, stored.label))


def learn_again(database: Database) -> None:
    """Learn the provisional subjects for which the archive has grown enough. One that is edited meanwhile is left."""

    def due() -> list[Draft]:
        stored = subjects.all_subjects(database)
        return [Draft(stored_definition(database, stored[label])) for label in subjects.to_learn_again(database)]

    with snapshot(database):
        drafts = due()
    previews = preview(database, drafts) if drafts else []
    with transaction(database):
        unchanged = due()
        for draft, learnt in zip(drafts, previews, strict=True):
            if draft in unchanged:
                subjects.set_scorer(database, learnt.subject, learnt.learn_again_at)


def _with_stored_marks(database: Database, draft: Draft) -> dict[int, bool]:
    every = {**marks.marks_of_subject(database, draft.definition.label), **draft.marks}
    return {article: has for article, has in every.items() if has is not None}


def _matches(database: Database, definitions: Iterable[Definition]) -> set[int]:
    """The latest few articles that hold each word. A common word's are in the pool anyway."""
    from phanloai.store.search import latest_matching  # numba is slow to import

    words = list(dict.fromkeys(word for one in definitions for word in (*one.words, *one.phrases)))[:MATCHES_IN_ALL]
    each = min(MATCHES_OF_A_WORD, MATCHES_IN_ALL // max(1, len(words)))
    return {article for query in parse_queries(words).values() for article in latest_matching(database, query, each)}


def _with_marks(
    definition: Definition, pruned: dict[str, bool], marked: dict[int, bool], text_of: dict[int, str]
) -> Definition:
    """With its marks as examples. A list of phrases stays exact: there a mark decides only its own article."""
    if not definition.is_learnt:
        return replace(definition, counterexamples=())
    return _with_examples(definition, pruned | {text_of[article]: has for article, has in marked.items()})


def _with_examples(definition: Definition, more: dict[str, bool]) -> Definition:
    examples = examples_by_text(definition) | more
    yes, no = (tuple(text for text, has in examples.items() if has == wanted) for wanted in (True, False))
    return replace(definition, examples=yes, counterexamples=no)


def examples_by_text(definition: Definition) -> dict[str, bool]:
    return dict.fromkeys(definition.examples, True) | dict.fromkeys(definition.counterexamples, False)


def _learn(pool: tuple[str, ...], definitions: Sequence[Definition]) -> list["LearntSubject"]:
    from phanloai.definitions.subjects import LearntSubject, learn_subjects  # scikit-learn is slow to import

    if len(pool) >= FEWEST_ARTICLES and any(one.is_learnt for one in definitions):
        with suppress(InputError):  # too few of them are Vietnamese
            return learn_subjects(_kept_pool(pool), definitions)
    exact = (Subject(one.label, one.name, tuple(dict.fromkeys((*one.phrases, *one.words)))) for one in definitions)
    return [LearntSubject(subject, np.zeros(len(pool)), ()) for subject in exact]


@lru_cache(maxsize=1)
def _holding_phrases(pool: tuple[str, ...], lists: tuple[tuple[str, ...], ...]) -> list[list[bool]]:
    """For each list of phrases, whether each text of the pool holds one of them."""
    if not any(lists):
        return [[False] * len(pool) for _ in lists]
    exact = [Subject(str(place), "", phrases) for place, phrases in enumerate(lists)]
    found = phanloai.load().with_subjects(exact).classify(pool)
    return [[one.label in each.subjects for each in found] for one in exact]


def forget_pool() -> None:
    """Free the memory of the last preview."""
    _kept_pool.cache_clear()
    _holding_phrases.cache_clear()


@lru_cache(maxsize=1)
def _kept_pool(pool: tuple[str, ...]) -> "Pool":
    from phanloai.definitions.pool import Pool

    return Pool(pool)
