import random
from collections import Counter
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import phanloai
from benchmarks.outlet import write_feed_list
from phanloai.cli import main
from phanloai.nightly.export import export
from phanloai.nightly.labelling import chosen_model
from phanloai.nightly.run import crawl, run
from phanloai.store.archive import open_archive
from tests.crawl.conftest import dns, outlet, serve  # noqa: F401


@pytest.fixture
def night(tmp_path, serve, monkeypatch):  # noqa: F811
    """One archive, and the ways to work on it."""
    db = tmp_path / "news.db"
    monkeypatch.setenv("PHANLOAI_DB", str(db))

    def feed_list(*feeds, **settings):
        return write_feed_list(tmp_path / "feeds.toml", feeds, **settings)

    return SimpleNamespace(
        db=db,
        digest=tmp_path / "news-digest",
        feed_list=feed_list,
        crawl=lambda *feeds, **settings: crawl(feed_list(*feeds, **settings), db),
        run=lambda *feeds, **settings: run(feed_list(*feeds, **settings), db),
        records=lambda: list(export(db)),
        cli=lambda *words: CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False),
    )


@pytest.fixture(scope="session")
def base(examples, tmp_path_factory):
    """A model of three topics. Any other is new to it, so learning that one is an improvement."""
    path = tmp_path_factory.mktemp("base") / "base.model"
    phanloai.train(example for example in examples if example[1] in ("the-thao", "xe", "suc-khoe")).save(path)
    return path


@pytest.fixture
def archive(night, examples):
    """Stores distinct articles, each made of sentences of the sample's articles on one subject."""
    draw = random.Random(0)
    with open_archive(night.db, create=True) as database:

        def write(subject):
            sentences = " ".join(text for text, topic in examples if topic == subject).replace("\n", " ").split(". ")
            return ". ".join(draw.sample(sentences, 6))

        def add(subject, count, text=None, **columns):
            columns = {"feed_topic": subject, "title": "", "source": "page", "outlet": "bao.example"} | columns
            insert = f"INSERT INTO articles ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
            numbers = [database.execute(insert, [*columns.values()]).lastrowid for _ in range(count)]
            database.executemany("INSERT INTO bodies VALUES (?, ?)", [(n, text or write(subject)) for n in numbers])
            return numbers

        def gained(base):
            return Counter(chosen_model(None, database).articles) - Counter(phanloai.load(base).articles)

        def given(subject, model=None):
            """How the model in use labels twenty new articles."""
            texts = [write(subject) for _ in range(20)]
            return Counter(prediction.topic for prediction in chosen_model(model, database).classify(texts))

        yield SimpleNamespace(database=database, add=add, write=write, gained=gained, given=given)
