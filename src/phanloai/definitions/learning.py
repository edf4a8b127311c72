"""From definitions and unlabelled articles to a model."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from phanloai.definitions.added_topics import add_topics
from phanloai.definitions.file import Definitions, labelled_among, read_definitions
from phanloai.definitions.findings import SHOWN_WORDS, Finding, readable, sample_titles, subject_finding
from phanloai.definitions.pool import Pool
from phanloai.definitions.subjects import LearntSubject, learn_subjects
from phanloai.definitions.topics import learn_topics
from phanloai.errors import SettingsError
from phanloai.model.model import Model, load
from phanloai.settings import Settings
from phanloai.text.dictionary import lexicon_with
from phanloai.topics import TopicRegistry


@dataclass(frozen=True)
class Learning:
    """The new model, and what each definition found among the distinct `articles`."""

    model: Model
    findings: tuple[Finding, ...]
    articles: int


def learn(
    texts: Iterable[str],
    definitions: Definitions | str | os.PathLike[str],
    settings: Settings | None = None,
    *,
    update: Model | None = None,
) -> Learning:
    """Learn the topics and subjects of a definitions file, with `texts` as unlabelled articles.

    With `update`, they are added to that model's. Without it, the model has just the file's topics, trained with
    `settings`, or the bundled ones if the file has none.
    """
    defined = definitions if isinstance(definitions, Definitions) else read_definitions(definitions)
    base = update or (None if defined.topics else load())
    if base and settings:
        raise SettingsError("Settings are only for a new set of topics. A model that is added to keeps its own.")
    if base:
        defined = Definitions(
            labelled_among(base.registry(), defined.topics),
            labelled_among(TopicRegistry((), base.subjects), defined.subjects),
        )
    settings = settings or Settings()
    lexicon = base.predictor.lexicon if base else lexicon_with(settings.resolved().dictionary)
    pool = Pool(texts, [*defined.topics, *defined.subjects], settings.keep == "nouns", lexicon)
    if base is None:
        model = learn_topics(pool, defined.topics, settings)
    else:
        model = add_topics(base, pool, defined.topics) if defined.topics else base
    subjects = learn_subjects(pool, defined.subjects)
    model = model.with_subjects([*model.parameters.subjects, *(learnt.subject for learnt in subjects)])
    return Learning(model, tuple(_findings(model, pool, defined, subjects)), len(pool))


def _findings(model: Model, pool: Pool, defined: Definitions, subjects: Sequence[LearntSubject]) -> Iterator[Finding]:
    """Found with the finished model, so the counts are those that `classify` gives."""
    predictions = model.classify(pool.texts)
    by_topic, by_subject = defaultdict(list), defaultdict(list)
    for row in sorted(range(len(pool)), key=lambda row: -(predictions[row].confidence or 0)):
        by_topic[predictions[row].topic].append(pool.texts[row])
        for label in predictions[row].subjects:
            by_subject[label].append(row)
    registry, words = model.registry(), model.top_words(SHOWN_WORDS) if defined.topics else {}
    for one, seeds in zip(defined.topics, pool.seeds(defined.topics), strict=True):
        label = one.label if one.label in registry else registry.find(one.name) or one.label
        texts, learnt = by_topic[label], readable([term for term, _ in words.get(label, ())])
        yield Finding("topic", label, one.name, len(texts), sample_titles(texts), learnt, seeds.absent_words)
    for one, (subject, probabilities, absent_words) in zip(defined.subjects, subjects, strict=True):
        rows = sorted(by_subject[one.label], key=lambda row: -probabilities[row])
        yield subject_finding(one, subject, [pool.texts[row] for row in rows], absent_words)
