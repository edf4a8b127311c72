"""Compiling every kernel and converting every table ahead of time, by doing each job once on the sample corpus."""

import logging
from collections.abc import Callable

import numpy as np

from phanloai.audit.auditing import audit_corpus
from phanloai.cache import cache_folder, share_cache
from phanloai.definitions.file import Definition, Definitions
from phanloai.definitions.learning import learn
from phanloai.errors import OutputError
from phanloai.evaluation.comparison import compare
from phanloai.features import postings
from phanloai.features.query_matching import QueryMatcher
from phanloai.features.search_tokens import text_tokens
from phanloai.features.vectorizer import VietnameseVectorizer
from phanloai.model.model import load
from phanloai.model.stages import stages
from phanloai.model.training import train
from phanloai.model.updating import update
from phanloai.progress import Progress, log, no_progress
from phanloai.query import parse_queries
from phanloai.resources import resource
from phanloai.settings import Settings
from phanloai.sources.corpus import read_corpus
from phanloai.stories.grouping import group_stories
from phanloai.text.words import tag

_Examples = list[tuple[str, str]]


def prepare(progress: Progress = no_progress) -> None:
    """Fill the cache, so that no later run compiles. OutputError if it cannot be written."""
    articles = read_corpus([str(resource("corpus/sample"))])
    examples = [(article.full_text, str(article.label)) for article in articles]
    jobs: list[Callable[[_Examples], None]] = [_classify, _segment, _train, _learn, _measure, _search]
    if not share_cache():
        raise OutputError(f"Cannot write to the cache, {cache_folder()}. Set PHANLOAI_CACHE to a writable folder.")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        for job in progress(jobs, "Compiling", len(jobs)):
            job(examples)
    finally:
        log.setLevel(level)
    share_cache()


def _classify(examples: _Examples) -> None:
    stages(load(), examples[0][0])


def _segment(examples: _Examples) -> None:
    tag([examples[0][0]], dictionary=["tín chỉ carbon"])
    tag([examples[0][0]], normalize=False)


def _train(examples: _Examples) -> None:
    for kind in ("articles", "short"):
        update(train(examples[::2], Settings(kind=kind)), examples[1::2])
    texts = [text for text, _ in examples]
    VietnameseVectorizer().fit(texts).transform(texts)


def _learn(examples: _Examples) -> None:
    topics = (Definition("a", "a", ("trận",)), Definition("b", "b", ("giá",)))
    learn([text for text, _ in examples], Definitions(topics, topics[:1]))
    learn([text for text, _ in examples], Definitions(topics[:1], ()), update=load())


def _measure(examples: _Examples) -> None:
    compare(examples, folds=2, classifier="multinomial-nb")
    audit_corpus([*examples, (f"{examples[0][0]} Theo báo bạn", examples[0][1])])
    group_stories([text for text, _ in examples])


def _search(examples: _Examples) -> None:
    QueryMatcher(list(parse_queries(["giá vàng"]).values())).matches([examples[0][0]])
    keys, origins = text_tokens([examples[0][0]]).keys, np.zeros(1, np.int64)
    places = postings.decode([postings.encode(keys)[postings.bucket_of(keys[1])]], origins, keys[1], ~np.uint64(0))
    postings.holders(postings.follow(places, places, False), origins)
