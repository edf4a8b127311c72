"""Files that a released version wrote, from the model-written sample. They must always open: never rewrite them."""

import json
import shutil
import sqlite3
from pathlib import Path

import pytest

import phanloai
from phanloai import table
from phanloai.crawl.urls import article_key
from phanloai.model.training_hashes import has_learnt
from phanloai.nightly.briefing import read_briefing
from phanloai.nightly.export import export
from phanloai.sources.corpus import read_corpus
from phanloai.store import browse, keys
from phanloai.store.archive import open_archive
from phanloai.store.filter import Filter
from phanloai.store.reprints import mark_reprints

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected-1.json").read_text("utf-8"))
needs_sqlite_3_35 = pytest.mark.skipif(sqlite3.sqlite_version_info < (3, 35), reason="schema 1 needs SQLite 3.35")


def test_a_text_model_of_format_1(sample):
    model = phanloai.load(HERE / "text-1.model")
    assert model.fingerprint == EXPECTED["fingerprint"]  # an archive names its models by this
    for prediction, (topic, confidence) in zip(model.classify(EXPECTED["texts"]), EXPECTED["predictions"], strict=True):
        assert prediction[:2] == (topic, pytest.approx(confidence, abs=1e-4))
    assert list(has_learnt(model, read_corpus([sample / "the-thao", sample / "xe"]))) == [True] * 6 + [False] * 6
    assert "xe" in phanloai.update(model, [("Mẫu ô tô mới ra mắt", "xe")]).topics


def test_a_table_model_of_format_1():
    (record,) = table.load(HERE / "table-1.model").predict([EXPECTED["case"]]).records()
    assert [record["label"], pytest.approx(record["confidence"])] == EXPECTED["label"]


@needs_sqlite_3_35
def test_an_archive_of_schema_1(tmp_path):
    copy = shutil.copy(HERE / "archive-1.db", tmp_path)
    for record, expected in zip(export(copy), EXPECTED["records"], strict=True):
        assert record.items() >= expected.items()
    with open_archive(copy) as database:
        for name, rows in EXPECTED["rows"].items():
            assert database.execute(f"SELECT count(*) FROM {name}").fetchone()[0] == rows
        assert [one["id"] for one in browse.listed(database, Filter(search="da nang")).articles] == [5]


def test_a_model_of_format_1_keeps_its_fingerprint_and_answers_when_saved_again(tmp_path):
    model = phanloai.load(HERE / "text-1.model")
    model.save(tmp_path / "again.model")
    again = phanloai.load(tmp_path / "again.model")
    assert again.fingerprint == EXPECTED["fingerprint"]
    assert again.classify(EXPECTED["texts"], explain=True) == model.classify(EXPECTED["texts"], explain=True)


@needs_sqlite_3_35
def test_an_archive_of_schema_1_has_a_briefing(tmp_path):
    with open_archive(shutil.copy(HERE / "archive-1.db", tmp_path)) as database:
        assert read_briefing(database).articles
        assert database.execute("SELECT count(story) FROM articles").fetchone()[0]


@needs_sqlite_3_35
def test_an_archive_of_schema_1_keeps_its_atom_ids_and_knows_its_articles(tmp_path):
    with open_archive(shutil.copy(HERE / "archive-1.db", tmp_path)) as database:
        articles = database.execute("SELECT id, url, entry_id FROM articles WHERE url IS NOT NULL").fetchall()
        assert articles and all(url == entry_id for _, url, entry_id in articles)
        for number, url, _ in articles:
            assert number in [one.id for one in keys.candidates(database, [article_key(url)])]


@needs_sqlite_3_35
def test_a_new_reprint_finds_its_original_in_an_archive_of_schema_1(tmp_path):
    with open_archive(shutil.copy(HERE / "archive-1.db", tmp_path)) as database:
        reprint = database.execute(
            """INSERT INTO articles (title, source, outlet, published)
            SELECT title, source, 'other.example', dated FROM articles WHERE id = 3"""
        ).lastrowid
        database.execute("INSERT INTO bodies SELECT ?, text || ' Theo TTXVN' FROM bodies WHERE article = 3", (reprint,))
        mark_reprints(database)
        copies = database.execute("SELECT id, copy_of FROM articles WHERE copy_of IS NOT NULL").fetchall()
        assert list(map(tuple, copies)) == [(reprint, 3)]
