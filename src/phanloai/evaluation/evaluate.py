"""How well a model labels a corpus."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import phanloai
from phanloai.errors import InputError
from phanloai.evaluation.metrics import Scores, SecondTopicScores, score
from phanloai.evaluation.subjects import SubjectScores, SubjectTally
from phanloai.sources.article import Article
from phanloai.strings import some_of


@dataclass(frozen=True)
class Evaluation:
    """A model's scores on a corpus, in the model's spelling of the topics."""

    scores: Scores | None
    """None where only the subjects can be scored."""
    unknown_labels: dict[str, int]
    """The corpus's labels that are not the model's, each with its number of articles. These count as wrong."""
    failed: int
    """Articles that could not be read, or have no label. They are not scored."""
    subjects: SubjectScores | None = None
    """None unless some article has `subjects`."""
    second_topics: SecondTopicScores | None = None
    """None where `scores` is."""


def evaluate(model: "phanloai.Model", articles: Iterable[Article]) -> Evaluation:
    """Classify labelled articles, as a stream, and score the result.

    Raises InputError where there is no article to score, or none of the labels is the model's.
    """
    failed = named = with_also = 0
    unknown: Counter[str] = Counter()
    topics, known, tally = model.registry(), set(model.topics), SubjectTally(model.subjects)

    def pairs() -> Iterator[tuple[str, str | None]]:
        nonlocal failed, named, with_also
        for article, prediction in model.classify_articles(articles):
            if article.subjects is not None and not article.error:
                tally.add(article.subjects, prediction.subjects)
            if article.error or article.label is None:
                failed += bool(article.error) or article.subjects is None
                continue
            if (topic := topics.add(article.label)) not in known:
                unknown[topic] += 1
            named += topic in (prediction.topic, *prediction.also)
            with_also += bool(prediction.also)
            yield topic, prediction.topic

    counted = Counter(pairs())
    subjects = tally.scores()
    if subjects and subjects.per_subject and unknown.total() == counted.total():
        return Evaluation(None, dict(sorted(unknown.items())), failed, subjects)
    if subjects and not counted:
        raise InputError(f"The model has none of the subjects {some_of(subjects.unknown_subjects)}. Check --model.")
    scores = score(counted.elements())
    if unknown.total() == scores.articles:
        raise InputError(
            f"None of the corpus's labels ({some_of(unknown)}) is one of the model's topics ({some_of(model.topics)})."
            " Rename them, or use a model that was trained on these labels."
        )
    second_topics = SecondTopicScores(named / scores.articles, with_also / scores.articles)
    return Evaluation(scores, dict(sorted(unknown.items())), failed, subjects, second_topics)
