"""Auditing a corpus: every check, and the order of what they find."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from phanloai.audit.copies import Copy, find_copies
from phanloai.audit.cross_prediction import CrossPrediction
from phanloai.audit.findings import Audit, Finding, about
from phanloai.audit.giveaways import giveaways
from phanloai.audit.topics import FEWEST_ARTICLES, confused_topics, tiny_topics
from phanloai.evaluation.splits import Corpus, as_articles, read_labelled
from phanloai.features.reprints import SIMILARITY, group_reprints
from phanloai.model.training import Trainer
from phanloai.output.predictions import percentage
from phanloai.progress import log
from phanloai.reasons import Reason, ReasonCode
from phanloai.settings import Settings
from phanloai.sources.article import Article
from phanloai.sources.records import Columns
from phanloai.text.jit import Array
from phanloai.text.language import FOREIGN, LEGACY_ENCODING, NO_WORDS, REASONS

_PROBLEMS = {NO_WORDS: "empty", LEGACY_ENCODING: "garbled", FOREIGN: "foreign"}
_LEAST_CONFIDENCE, _LISTED_PER_WRONG, _ALWAYS_LISTED = 0.02, 3, 10
"""More labels are listed than seem to be wrong, so that nearly all of the wrong ones are among them."""
_LEAST_ODDS = 4
"""A suggested topic is at least this many times as probable as the label."""

_Placed = tuple[int | None, Finding]


def audit_corpus(corpus: Corpus, *, kind: str | None = None) -> Audit:
    """Find the wrong labels, copies and other problems of a path, of articles or of (text, label) pairs.

    `kind` is as in `Settings`. The corpus is only read.
    """
    articles = list(as_articles(corpus, Columns(with_rows=True)))
    places = np.flatnonzero([not article.error and article.label is not None for article in articles])
    labelled = read_labelled([articles[place] for place in places], with_tags=False, kind=Settings(kind=kind).kind)
    for place, label in zip(places.tolist(), labelled.labels, strict=True):
        articles[place] = replace(articles[place], label=label)
    found: list[_Placed] = [
        (place, about(article, "unreadable", 1.0, article.error or str(Reason(ReasonCode.UNLABELLED))))
        for place, article in enumerate(articles)
        if article.error or article.label is None
    ]
    for place, language in zip(places.tolist(), labelled.corpus.languages.tolist(), strict=True):
        if language in _PROBLEMS:
            found.append((place, about(articles[place], _PROBLEMS[language], 1.0, str(Reason(REASONS[language])))))

    is_usable = labelled.corpus.is_vietnamese
    texts, labels, places = labelled.corpus.take(is_usable), labelled.labels[is_usable], places[is_usable]
    if len(set(labels)) > 1:
        log.info("Checking %s articles against models that were trained on the others.", f"{len(places):,}")
        trainer = Trainer(texts, labels)
        places = places[trainer.rows]
        copies, more = _check_with_models(trainer, [articles[place] for place in places], places)
        found += more
    else:
        log.warning("Labels were not checked: that needs Vietnamese articles in at least two topics.")
        copies = find_copies(texts, group_reprints(texts), np.zeros(len(places)), places)
    for copy in copies:
        place = int(places[copy.row])
        found += [(place, one) for one in _about_copy(copy, articles[place], articles[places[copy.original]])]
    distinct = Counter(articles[place].label for place in np.delete(places, [copy.row for copy in copies]).tolist())
    found += [(None, one) for one in tiny_topics({label: distinct[label] for label in labelled.labels})]

    found.sort(key=lambda item: (item[1].confidence is None, -(item[1].confidence or 0)))
    redundant = frozenset(int(places[copy.row]) for copy in copies if copy.is_redundant)
    return Audit([finding for _, finding in found], articles, [place for place, _ in found], redundant)


def _check_with_models(trainer: Trainer, articles: list[Article], places: Array) -> tuple[list[Copy], list[_Placed]]:
    """The copies, and the findings that need a model. `articles` and `places` are in the trainer's order."""
    labels, topics = trainer.labels, trainer.topics
    prediction = CrossPrediction(trainer, [article.full_text for article in articles])
    by_group = np.zeros((trainer.copies.max() + 1, len(topics)))
    np.add.at(by_group, trainer.copies, prediction.probabilities)
    copies = find_copies(trainer.corpus, trainer.copies, by_group[trainer.copies, labels], places)
    distinct = np.delete(np.arange(len(labels)), [copy.row for copy in copies])
    is_checked = (
        prediction.is_scored & (np.bincount(labels[distinct], minlength=len(topics)) >= FEWEST_ARTICLES)[labels]
    )
    checked = distinct[is_checked[distinct]]
    of_topics = (
        *giveaways(trainer.corpus.take(distinct), labels[distinct], topics),
        *confused_topics(topics, labels[checked], prediction.predicted[checked]),
    )
    own = prediction.probabilities[np.arange(len(labels)), labels]
    is_outscored = prediction.probabilities.max(axis=1) >= _LEAST_ODDS * own
    suspects = np.flatnonzero(is_checked & (prediction.wrong >= _LEAST_CONFIDENCE) & is_outscored)
    most = max(round(_LISTED_PER_WRONG * prediction.noise * len(labels)), _ALWAYS_LISTED)
    suspects = suspects[np.argsort(-prediction.wrong[suspects], kind="stable")[:most]]
    words, found = prediction.deciding_words(suspects), list[_Placed]()
    for row in suspects.tolist():
        label, topic, shares = labels[row], prediction.predicted[row], prediction.probabilities[row]
        likely, given = (f"{topics[one]} ({percentage(shares[one])})" for one in (topic, label))
        detail = f"It reads like {likely}, not {given}."
        finding = about(articles[row], "label", float(prediction.wrong[row]), detail)
        found.append((int(places[row]), finding._replace(suggested=topics[topic], words=words[row])))
    return copies, found + [(None, finding) for finding in of_topics]


def _about_copy(copy: Copy, article: Article, original: Article) -> Iterator[Finding]:
    likeness = "is nearly the same as" if copy.similarity >= SIMILARITY else "shares much of its text with"
    relation = "has the same words as" if copy.is_exact else likeness
    finding = about(article, "copy", copy.similarity, f"It {relation} {original.id}.")._replace(copy_of=original.id)
    yield finding
    if article.label != original.label:
        detail = f"It {relation} {original.id}, which is labelled {original.label}."
        yield finding._replace(problem="conflict", detail=detail, suggested=original.label)
