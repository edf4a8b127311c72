import random
import shutil
import sqlite3
import subprocess
import sys
import unicodedata
from contextlib import closing
from datetime import date

import pytest

import phanloai
from benchmarks.plain_scan import Text
from phanloai.model.subject import Subject
from phanloai.nightly.export import Selection, export
from phanloai.nightly.prune import prune
from phanloai.sources.article import Article
from phanloai.store import archive, browse, search_index
from phanloai.store.archive import open_archive, transaction
from phanloai.store.filter import Filter
from phanloai.store.labels import add_pasted
from phanloai.store.search import update_index

WORDS = "hòa hoà HÒA hóa hoa Phát phat bão báo Đà da TP hcm 1 5 19 Müller".split()  # noqa: SIM905
GAPS = [" "] * 8 + [". ", ".", ", ", ",", "-", " – ", "\n", "\r\n", "\xa0", " (", "% ", "_"]


def search(database, typed):
    return sorted(one["id"] for one in browse.listed(database, Filter(search=typed), size=500).articles)


def unindexed(database):
    return database.execute("SELECT count(*) FROM unindexed").fetchone()[0]


@pytest.fixture
def db(tmp_path):
    return tmp_path / "a.db"


@pytest.fixture
def database(db):
    with open_archive(db, create=True) as database:
        yield database


@pytest.mark.parametrize(
    ("typed", "found", "not_found"),
    [
        ("Lào", "sang LÀO.", "lao động"),
        ("bão", unicodedata.normalize("NFD", "cơn bão"), "tờ báo"),
        ("Việt Nam", "Việt\u200b  Nam", "người Việt năm nay"),
        (unicodedata.normalize("NFD", "Hoà Phát"), "(Hòa Phát)", "hai đội hòa. Phát biểu"),
        ("hoa phat", "Hòa Phát", "văn hóa.Phát biểu"),
        ("da nang", "Ðà Nẵng", "Đà\nNẵng"),
        ("1,5 tỷ", "giá 1,5 tỷ", "1 căn, 5 tỷ"),
        ("5 tỷ", "1, 5 tỷ", "1,5 tỷ"),
        ("tp.hcm", "ở TP. HCM", "TP, HCM"),
        ("tp hcm", "ở TP.HCM", "về TP. HCM"),
        ("VN-Index", "VN Index", "VN. Index"),
        ("covid 19", "Covid-19", "Covid - 19"),
        ("Bà Rịa - Vũng Tàu", "Bà Rịa–Vũng Tàu", "Bà Rịa, Vũng Tàu"),
        ("tăng 5%", "tăng 5 %", "tăng 5 lần"),
        ("bão OR lũ, Huế -dự báo", "Huế có lũ", "dự báo Huế có bão"),
    ],
)
def test_a_search_finds_what_was_typed(database, typed, found, not_found):
    wanted, _ = add_pasted(database, "Tin", found), add_pasted(database, "Tin", not_found)
    assert search(database, typed) == [wanted]
    update_index(database)
    assert search(database, typed) == [wanted] and not unindexed(database)


def random_text(chance, most, gaps=GAPS):
    first, *others = chance.choices(WORDS, k=chance.randint(1, most))
    text = first + "".join(chance.choice(gaps) + word for word in others)
    return unicodedata.normalize(chance.choice(["NFC", "NFC", "NFD"]), text)


def random_query(chance):
    """As it is typed, and what it means."""

    def phrases(fewest):
        return [random_text(chance, 3, [" ", " ", " ", ".", "-", " - "]) for _ in range(chance.randint(fewest, 2))]

    required, excluded = [phrases(1) for _ in range(chance.choice([1, 1, 2]))], phrases(0)
    groups = (" OR ".join(chance.choice(["{}", '"{}"', "“{}”"]).format(one) for one in group) for group in required)
    return ", ".join(groups) + "".join(f" -{one}" for one in excluded), required, excluded


@pytest.mark.parametrize("seed", range(3))
def test_search_export_and_subjects_take_what_a_plain_scan_does(db, database, seed):
    """Over several blocks of the index, with some texts changed since by a program that has only SQLite."""
    chance = random.Random(seed)
    with closing(sqlite3.connect(db)) as other, other:
        for number in [*chance.sample(range(1, 4 * search_index.BLOCK), 120), 10**12]:
            row = number, random_text(chance, 4), random_text(chance, 4)
            other.execute("INSERT INTO articles (id, title, lead, source) VALUES (?, ?, ?, 'page')", row)
            other.execute("INSERT INTO bodies VALUES (?, ?)", (number, random_text(chance, 40)))
    update_index(database)
    with closing(sqlite3.connect(db)) as other, other:
        other.execute("UPDATE articles SET title = lead || ' hòa Phát' WHERE id % 7 = 0")
        other.execute("UPDATE bodies SET text = substr(text, 30) WHERE article % 7 = 1")
        other.execute("DELETE FROM articles WHERE id % 7 = 2")
    rows = database.execute("SELECT id, text, title, lead FROM articles JOIN bodies ON article = id ORDER BY id")
    articles, queries = [Article(*row) for row in rows], [random_query(chance) for _ in range(60)]
    scanned = {one.id: Text(one.title, one.lead, one.text) for one in articles}
    model = phanloai.load().with_subjects(Subject(str(n), "", (typed,)) for n, (typed, *_) in enumerate(queries))
    labelled, matches = list(model.classify_articles(articles)), []
    for label, (typed, *meaning) in enumerate(queries):
        matches.append([number for number, text in scanned.items() if text.matches(*meaning)])
        assert search(database, typed) == matches[-1], typed
        assert [one.id for one, prediction in labelled if str(label) in prediction.subjects] == matches[-1], typed
    assert unindexed(database) and sum(0 < len(one) < len(articles) for one in matches) > 30
    update_index(database)
    assert [search(database, typed) for typed, *_ in queries] == matches
    assert [[one["id"] for one in export(db, Selection(search=typed))] for typed, *_ in queries[:9]] == matches[:9]


def test_words_far_apart_in_a_long_text(database):
    ids = [add_pasted(database, "", "bão lũ" + " x" * length + " bão lũ quét") for length in (126, 16_382, 2**21)]
    update_index(database)
    assert search(database, "bão lũ quét") == ids


def test_a_search_updates_an_index_that_is_far_behind_unless_another_is_writing(db, database):
    ids = [add_pasted(database, "Tin", "bão") for _ in range(120)]
    with open_archive(db) as writer, transaction(writer):
        assert search(database, "bão") == ids and unindexed(database) == 120
    assert search(database, "bão") == ids and not unindexed(database)
    assert database.execute("PRAGMA busy_timeout").fetchone()[0]


@pytest.mark.parametrize("is_read_only", [False, True])
@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE search_postings SET postings = substr(postings, 1, length(postings) - 1) WHERE length(postings)",
        "UPDATE search_postings SET postings = randomblob(length(postings)) WHERE id < 2048",
        "DELETE FROM search_postings",
        "UPDATE search_blocks SET starts = zeroblob(length(starts))",
        "UPDATE search_blocks SET starts = substr(starts, 9) WHERE block = 2",
        "DELETE FROM search_blocks",
        "UPDATE search_facets SET facets = substr(facets, 1, 20)",
        "UPDATE search_facets SET names = CAST(x'ff' AS TEXT)",
    ],
)
def test_a_damaged_index_gives_exact_answers_and_is_written_again(database, damage, is_read_only):
    def index():
        tables = ("search_blocks", "search_postings", "search_facets")
        return [list(map(tuple, database.execute(f"SELECT * FROM {table}"))) for table in tables]

    for number, text in {1: "bão lũ", 2: "bão lũ, dự báo", 5000: "có bão lũ", 5001: "bão"}.items():
        database.execute("INSERT INTO articles (id, title, source) VALUES (?, 'Tin', 'page')", (number,))
        database.execute("INSERT INTO bodies VALUES (?, ?)", (number, text))
    update_index(database)
    sound = index()
    database.execute(damage)
    database.execute(f"PRAGMA query_only = {is_read_only}")
    assert search(database, "bão lũ -dự báo") == [1, 5000]
    if not is_read_only:
        update_index(database)
        assert index() == sound


def test_an_article_that_another_program_replaces_is_read_again(db, database):
    number = add_pasted(database, "Bão", "tin")
    update_index(database)
    with closing(sqlite3.connect(db)) as other, other:
        other.execute("REPLACE INTO articles (id, title, source) VALUES (?, 'Lũ', 'page')", (number,))
    assert (search(database, "bão"), search(database, "lũ")) == ([], [number])


@pytest.mark.parametrize("command", ["status", "export"])
def test_a_command_that_does_not_search_imports_no_arrays(db, database, command):
    add_pasted(database, "Tin", "bão")
    line = [sys.executable, "-X", "importtime", "-m", "phanloai", command, "--db", db]
    log = subprocess.run(line, capture_output=True, check=False, encoding="utf-8").stderr
    assert "phanloai.store.archive" in log and "numpy" not in log


def test_pruning_leaves_nothing_in_the_index(db, database):
    add_pasted(database, "Tin", "bão")
    update_index(database)
    prune(date(9000, 1, 1), db, corrected=True)
    assert not database.execute("SELECT 1 FROM search_postings").fetchone() and search(database, "bão") == []


def test_migrating_indexes_every_article_or_changes_nothing(db, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(archive, "MIGRATIONS", archive.MIGRATIONS[:1])
        with open_archive(db, create=True) as old:
            for number in (1, 5000):
                old.execute("INSERT INTO articles (id, title, source) VALUES (?, 'Đà Nẵng', 'page')", (number,))
                old.execute("INSERT INTO bodies VALUES (?, 'bão')", (number,))
    before, write_block = shutil.copy(db, tmp_path / "before.db").read_bytes(), search_index.write_block
    with monkeypatch.context() as patch:
        patch.setattr(
            search_index, "write_block", lambda database, block: write_block(database, block) or 1 / (block - 2)
        )
        with pytest.raises(ZeroDivisionError), open_archive(db):
            pass
    assert db.read_bytes() == before
    with open_archive(db) as database:
        assert not unindexed(database) and search(database, "Đà Nẵng, bão") == [1, 5000]
        assert len(database.execute("""SELECT rowid FROM search WHERE search MATCH '"da nang"'""").fetchall()) == 2
