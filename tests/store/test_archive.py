import re
import sqlite3
import sys
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phanloai.errors import InputError
from phanloai.nightly.prune import prune
from phanloai.store import archive, browse
from phanloai.store.archive import ArchiveBusyError, ArchiveError, open_archive, transaction, working_on
from phanloai.store.article_subjects import store_subjects
from phanloai.store.filter import Filter
from phanloai.store.labels import add_pasted, correct
from phanloai.store.search import update_index


def search(database, typed):
    return [article["id"] for article in browse.listed(database, Filter(search=typed)).articles]


@pytest.fixture
def db(tmp_path):
    return tmp_path / "thư mục?" / "tin #1.db"


@pytest.fixture
def database(db):
    with open_archive(db, create=True) as database:
        yield database


def with_script(monkeypatch, tmp_path, text):
    (tmp_path / "next.sql").write_text(text)
    monkeypatch.setattr(archive, "MIGRATIONS", [*archive.MIGRATIONS, tmp_path / "next.sql"])


def test_a_migration_runs_once_and_keeps_the_articles(db, database, monkeypatch, tmp_path):
    add_pasted(database, "Tin", "Thân bài")
    with monkeypatch.context() as patch:
        with_script(patch, tmp_path, "ALTER TABLE articles ADD author TEXT;\nUPDATE articles SET author = 'a;b';\n")
        for _ in range(2):
            with open_archive(db) as newer:
                assert tuple(newer.execute("SELECT title, author FROM articles").fetchone()) == ("Tin", "a;b")
    with pytest.raises(ArchiveError, match="newer phanloai"), open_archive(db):
        pass


def test_a_failing_migration_changes_nothing(db, database, monkeypatch, tmp_path):
    before = list(database.execute("SELECT sql FROM sqlite_schema")), database.execute("PRAGMA user_version").fetchone()
    with_script(monkeypatch, tmp_path, "CREATE TABLE extra (a);\nSELECT * FROM missing;\n")
    with pytest.raises(ArchiveError), open_archive(db):
        pass
    assert (
        list(database.execute("SELECT sql FROM sqlite_schema")),
        database.execute("PRAGMA user_version").fetchone(),
    ) == before


def test_other_files_are_refused_and_left_alone(tmp_path):
    (tmp_path / "text").write_text("ghi chú " * 100, encoding="utf-8")
    with closing(sqlite3.connect(tmp_path / "other")) as other:
        other.execute("CREATE TABLE notes (text)")
    for name, said in (("text", "not a database"), ("other", "another program")):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(ArchiveError, match=said), open_archive(tmp_path / name, create=True):
            pass
        assert (tmp_path / name).read_bytes() == before
    for path, said in ((tmp_path, "is a folder"), (tmp_path / "none", "no archive")):
        with pytest.raises(ArchiveError, match=said), open_archive(path):
            pass


def test_one_worker_at_a_time_and_readers_go_on(db, database):
    add_pasted(database, "Tin", "Thân bài")
    with working_on(db) as writer:
        with pytest.raises(ArchiveBusyError, match="in progress"), working_on(db):
            pass
        writer.execute("BEGIN EXCLUSIVE")
        writer.execute("DELETE FROM articles")
        with open_archive(db) as reader:
            assert search(reader, "than bai") == [1]
    with working_on(db) as writer, pytest.raises(KeyError), transaction(writer):
        writer.execute("DELETE FROM articles")
        raise KeyError
    assert search(database, "tin") == [1]


def test_a_correction_wins_and_can_be_undone(database):
    article = add_pasted(database, "Tin", "Thân bài", "nông-nghiệp")
    database.execute("UPDATE articles SET predicted = 'xe'")
    assert database.execute("SELECT topic FROM articles").fetchone()[0] == "nông-nghiệp"
    correct(database, article, None)
    assert tuple(database.execute("SELECT topic, corrected FROM articles").fetchone()) == ("xe", None)
    with pytest.raises(InputError):
        correct(database, 99, "xe")


CHANGES = [
    "UPDATE articles SET predicted = 'xe' WHERE id = ?",
    "UPDATE articles SET correction = iif(correction IS NULL, 'du-lich', NULL) WHERE id = ?",
    "UPDATE articles SET copy_of = (SELECT min(id) FROM articles) WHERE id = ?",
    "UPDATE articles SET published = '2020-01-01T18:00:00Z', title = 'Đổi tên' WHERE id = ?",
    "UPDATE bodies SET text = 'Đổi thân' WHERE article = ?",
    "DELETE FROM articles WHERE id = ?",
    "UPDATE articles SET outlet = 'bao.example' WHERE id = ?",
    "DELETE FROM article_subjects WHERE article = ? AND subject = 'a'",
]


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from(CHANGES), st.integers(1, 3)), min_size=4, max_size=15))
def test_counts_and_index_follow_any_change(tmp_path_factory, changes):
    with open_archive(tmp_path_factory.mktemp("db") / "a.db", create=True) as database:
        for _ in range(3):
            add_pasted(database, "Đà Nẵng", "Thân bài", "xe")
        store_subjects(database, {1: "ab", 2: "ab", 3: "a"})
        for change, article in changes:
            database.execute(change, (article,))
        database.execute("INSERT INTO search (search, rank) VALUES ('integrity-check', 1)")
        counted = (
            "SELECT day, topic, outlet, count(*) FROM articles WHERE topic > '' AND copy_of IS NULL GROUP BY 1, 2, 3"
        )
        kept = "SELECT * FROM daily_counts WHERE articles"
        assert set(map(tuple, database.execute(kept))) == set(map(tuple, database.execute(counted)))
        for table, keys in (("subject_daily_counts", "day, subject"), ("subject_totals", "subject")):
            counted = f"""SELECT {keys}, coalesce(topic, '') AS shown, outlet, count(*) FROM articles
                JOIN (SELECT article, subject FROM article_subjects) ON article = id
                WHERE copy_of IS NULL GROUP BY {keys}, shown, outlet"""
            kept = f"SELECT * FROM {table} WHERE articles"
            assert set(map(tuple, database.execute(kept))) == set(map(tuple, database.execute(counted)))


@pytest.mark.parametrize("condition", ["1", "topic = 'xe'", "outlet = 'a'", "topic = 'xe' AND outlet = 'a'"])
def test_lists_come_in_order_from_an_index(database, condition):
    query = f"SELECT title FROM articles WHERE {condition} AND copy_of IS NULL AND dated < '2030' ORDER BY dated DESC"
    (step,) = database.execute(f"EXPLAIN QUERY PLAN {query}")
    assert "USING INDEX" in step["detail"]


def test_the_docs_name_every_table_and_their_queries_run(database):
    docs = (Path(__file__).parents[2] / "docs" / "archive.md").read_text(encoding="utf-8")
    names = database.execute(
        """SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 's[eq][al][ri]*_*'
        UNION SELECT name FROM pragma_table_xinfo('articles')"""
    )
    assert [name for (name,) in names if f"`{name}`" not in docs] == []
    queries = re.findall(r"^SELECT.*?;$", docs, re.S | re.M)
    assert len([database.execute(query).fetchall() for query in queries]) >= 3


def test_a_damaged_archive_is_called_damaged(db):
    with open_archive(db, create=True) as database:
        add_pasted(database, "Tin", "Thân bài")
    data = db.read_bytes()
    for damaged in (data[: len(data) // 2], data[:4096] + b"\xff" * (len(data) - 4096), bytes(100) + data[100:]):
        db.write_bytes(damaged)
        with pytest.raises(ArchiveError, match="It is damaged") as caught, open_archive(db) as database:
            search(database, "tin")
        assert "permission" not in str(caught.value)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_pruning_on_a_full_disk_says_what_it_deleted_and_a_second_try_shrinks_the_file(db):
    import resource

    with open_archive(db, create=True) as database:
        for number in range(400):
            add_pasted(database, "Tin", f"{number} " * 3000)
        database.execute("UPDATE articles SET added = '2020-01-01T00:00:00Z' WHERE id <= 20")
        update_index(database)
    size, limits = db.stat().st_size, resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size // 2, limits[1]))
    try:
        with pytest.raises(ArchiveError, match=r"Deleted 20 of 20 old articles, but .* prune again"):
            prune(date(2021, 1, 1), db, corrected=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert prune(date(2021, 1, 1), db, corrected=True).deleted == 0 and db.stat().st_size < size


def test_no_statement_needs_more_than_sqlite_3_34():
    sources = [path for path in Path(archive.__file__).parent.rglob("*") if path.suffix in (".py", ".sql")]
    newer = re.compile(r"RETURNING|ON CONFLICT DO|DROP COLUMN|MATERIALIZED|unixepoch|->>|\bSTRICT\b")
    assert sources and [path.name for path in sources if newer.search(path.read_text(encoding="utf-8"))] == []
