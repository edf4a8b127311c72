import io
import re
import shutil
import unicodedata
from datetime import timedelta

import pytest
import time_machine
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

import phanloai
from phanloai.model.stages import stages
from phanloai.nightly.export import export
from phanloai.nightly.labelling import relabel
from phanloai.reasons import Reason, ReasonCode
from phanloai.store import browse, models
from phanloai.store.counts import counts, daily
from phanloai.store.filter import Filter
from phanloai.text.spelling import strip_diacritics
from phanloai.web.app import create_app
from phanloai.web.context import Context
from phanloai.web.guard import Guard
from tests.web.conftest import NEWEST

TEXT = "Ngân hàng đã giảm mạnh lãi suất cho các doanh nghiệp, từ 5%."


def texts(response, path):
    assert response.status_code == 200, response.text
    return [" ".join(node.text_content().split()) for node in html.fromstring(response.text).xpath(path)]


@pytest.fixture(scope="module")
def small_model(examples):
    return phanloai.train([(text, topic) for text, topic in examples if topic in ("xe", "du-lich")])


def test_an_empty_archive_shows_how_to_fill_it(tmp_path):
    client = create_app(Context(tmp_path / "new.db"), Guard()).test_client()
    assert texts(client.get("/"), "//pre") == [f'phanloai run --db "{tmp_path / "new.db"}"']
    for path in ("/review", "/try", "/topics", "/feeds", "/table", "/api", "/api/articles"):
        assert client.get(path).status_code == 200


def test_search_finds_da_nang_and_heeds_the_filters(client, add):
    add("Về Đà Nẵng", published="2026-01-01T17:00:00Z", added="2026-01-02T00:00:00Z", correction="du-lich")
    add("Nắng làm sạm da")
    for query in ("q=da nang", "q=ĐÀ NẴNG&topic=du-lich", "q=da nang&day=2026-01-02", "day=2026-01-02"):
        assert texts(client.get(f"/?{query}"), "//h3") == ["Về Đà Nẵng"]
    for query in ("q=da nang&topic=xe", "q=da nang&day=2026-01-01", "day=2026-01-01"):
        assert texts(client.get(f"/?{query}"), "//h3") == []


@pytest.mark.parametrize("size", [1, 7])
def test_pages_hold_every_article_once(database, size):
    database.execute("UPDATE articles SET confidence = round(confidence, 1)")
    for read in (
        lambda *place: browse.listed(database, Filter(), *place),
        lambda *place: browse.listed(database, Filter(search="người"), *place),
        lambda *place: browse.to_review(database, "doubtful", *place),
        lambda *place: browse.to_review(database, "disputed", *place),
    ):
        pages = [read("", size)]
        while pages[-1].next:
            pages.append(read(pages[-1].next, size))
        assert len(pages) > 1
        assert [one for page in pages for one in page.articles] == read("", 500).articles


def test_counts_follow_corrections_reprints_and_deletions(database):
    database.execute("UPDATE articles SET correction = 'mine' WHERE id % 5 = 0")
    database.execute("UPDATE articles SET copy_of = 1 WHERE id % 7 = 0")
    database.execute("DELETE FROM articles WHERE id % 11 = 0")
    wanted = Filter(outlet="bao-sang.example")
    topics = counts(database, wanted).topics
    assert topics["mine"]
    for topic, count in topics.items():
        assert count == len(browse.listed(database, Filter(topic, wanted.outlet)).articles)
    assert sum(sum(day.values()) for day in daily(database, wanted, 30).values()) == topics.total()


def test_a_correction_wins_and_survives_another_model(client, archive, small_model):
    assert client.post("/articles/2/topic", data={"topic": "the-thao"}).status_code == 303
    relabel(archive, small_model)
    assert [one["id"] for one in client.get("/api/articles?topic=the-thao").json["articles"]] == [2]
    assert [one["id"] for one in export(archive) if one["topic"] == "the-thao"] == [2]
    assert len(texts(client.get("/review?queue=corrected"), "//h3")) == 1
    assert client.post("/articles/2/topic", data={"topic": "unheard-of"}).status_code == 400
    client.post("/articles/2/topic", data={"topic": ""})
    assert client.get("/api/articles/2").json["topic"] in small_model.topics


def test_own_topics_are_neither_doubled_nor_confused(client):
    for name in (
        "Bão",
        " BÃO ",
        unicodedata.normalize("NFD", "bão"),
        "Báo",
        "thể thao",
        "the thao",
        "Sức khoẻ",
        "Khoa học công nghệ",
        "Sport",
    ):
        assert client.post("/topics", data={"name": name}).status_code == 303
    own = {one["topic"]: one["name"] for one in client.get("/api/topics").json[13:]}
    assert own == {"bao": "Bão", "bao-2": "Báo"}
    assert client.post("/topics", data={"name": "…"}).status_code == 400
    client.post("/articles/1/topic", data={"topic": "bao"})
    assert [one["id"] for one in client.get("/api/articles?topic=bão").json["articles"]] == [1]
    assert client.post("/articles/1/remove").status_code == 400


def test_topics_are_renamed_merged_removed_and_restored_from_their_page(client):
    def listed():
        return {one["topic"]: (one["name"], one["articles"]) for one in client.get("/api/topics").json}

    before = listed()
    for action, form in (
        ("rename", {"topic": "xe", "name": "Ô tô <b>"}),
        ("merge", {"topic": "bat-dong-san", "into": "xe"}),
        ("remove", {"topic": "du-lich"}),
    ):
        assert client.post(f"/topics/{action}", data=form).status_code == 303
    after = listed()
    assert before.keys() - after.keys() == {"bat-dong-san", "du-lich"}
    assert after["xe"][0] == "Ô tô <b>" and after["xe"][1] >= before["xe"][1] + before["bat-dong-san"][1]
    assert sum(count for _, count in after.values()) == sum(count for _, count in before.values())
    assert client.get("/api/articles?topic=bat-dong-san").json == client.get("/api/articles?topic=xe").json
    assert "Property → Ô tô &lt;b&gt;" in client.get("/topics?lang=en").text
    assert client.post("/topics/remove", data={"topic": "bat-dong-san"}).status_code == 400
    client.post("/topics/rename", data={"topic": "xe", "name": "Xe"})
    client.post("/topics/restore", data={"topic": "bat-dong-san"})
    client.post("/topics/restore", data={"topic": "du-lich"})
    assert listed() == before
    assert "Motoring" in client.get("/topics?lang=en").text


def test_an_adopted_model_is_used_at_once(client, database, small_model):
    assert client.post("/api/classify", json={"texts": [TEXT]}).json[0]["topic"] == "kinh-doanh"
    path = models.file_of(database, small_model.fingerprint)
    path.parent.mkdir()
    small_model.save(path)
    models.note_file(database, small_model.fingerprint, small_model.topics, path)
    models.adopt(database, small_model.fingerprint)
    assert client.post("/api/classify", json={"texts": [TEXT]}).json[0]["topic"] in small_model.topics
    assert "Mô hình đang dùng nay chọn" in client.get("/articles/2").text


def test_a_replaced_model_file_is_used_at_once(archive, small_model, examples, tmp_path):
    small_model.save(path := tmp_path / "mine.model")
    client = create_app(Context(archive, path), Guard()).test_client()
    assert small_model.fingerprint in client.get("/topics").text
    (other := phanloai.train(examples[:12])).save(path)
    assert other.fingerprint in client.get("/topics").text
    shutil.move(path, tmp_path / "elsewhere")
    assert (client.get("/topics").status_code, client.get("/").status_code) == (503, 200)


def test_feeds_show_their_health_and_no_password(client, database):
    database.executemany(
        "INSERT INTO feeds (url, succeeded, newest, failures, error) VALUES (?, '2026-11-07T00:00:00Z', ?, ?, ?)",
        [
            ("https://a.example/rss", "2026-11-06T00:00:00Z", 0, None),
            ("https://b.example/rss", "2026-01-06T00:00:00Z", 0, None),
            ("https://an:secret@c.example/rss", None, 3, "timed out"),
        ],
    )
    database.execute("INSERT INTO runs (command, started, finished) SELECT 'run', succeeded, succeeded FROM feeds")
    for days, last in ((1, "Healthy"), (20, "Not read lately")):
        with time_machine.travel(NEWEST + timedelta(days)):
            response = client.get("/feeds?lang=en")
        assert texts(response, "//div[@class='feed']/b") == ["Failing ×3", "Silent", last]
        assert ("No run has finished lately" in response.text) == (days == 20) and "secret" not in response.text


def test_uploaded_files_are_read_as_classify_reads_them(client):
    files = {
        "a.TXT": TEXT.encode("utf-16"),
        "b.csv": f'title;text\r\nTin;"{TEXT}"\r\n'.encode("utf-8-sig"),
        "c.pdf": b"%PDF damaged",
        "d.txt": b"The quick brown fox jumps over the lazy dog",
    }
    response = client.post("/try", data={"files": [(io.BytesIO(data), name) for name, data in files.items()]})
    assert texts(response, "//span[contains(@class, 'badge')]") == ["Kinh doanh"] * 2 + ["Chưa phân loại"] * 2
    assert "không phải tiếng Việt" in response.text
    assert "phanloai-" not in response.text


@pytest.mark.parametrize("spell", [str, strip_diacritics, lambda text: unicodedata.normalize("NFD", text)])
def test_the_deciding_words_are_found_in_any_spelling(spell):
    reading = stages(phanloai.load(), spell(TEXT))
    assert {"lai suat", "doanh nghiep"} <= {strip_diacritics(word.text) for word in reading.words if word.is_deciding}
    assert {word.role for word in reading.words if strip_diacritics(word.text) == "cac"} == {"stop"}
    assert {one.word for one in reading.prediction.evidence} <= dict(reading.features).keys()
    assert reading.scores[0] == ("kinh-doanh", pytest.approx(reading.prediction.confidence))


def test_a_model_of_nouns_drops_the_rest(examples):
    nouns = [word.replace("_", " ") for word, tag in phanloai.tag([TEXT])[0] if tag == "N"]
    words = stages(phanloai.train(examples, phanloai.Settings(keep="nouns")), TEXT).words
    assert [word.text for word in words if word.role == "kept"] == nouns != []
    assert "giảm" in [word.text for word in words if word.role == "dropped"]


@given(st.lists(st.sampled_from([*TEXT.split(), "\n", " ", "<b>", "😀", "a_b", "TP.HCM", "http://a.vn/?b", "…"])))
def test_the_words_spell_the_text(parts):
    text = " ".join(parts)
    assert "".join(word.gap + word.text for word in stages(phanloai.load(), text).words) == text.rstrip(" ")


def test_every_reason_has_a_vietnamese_wording_with_the_same_figures():
    for code in ReasonCode:
        reason = Reason(code, values=1234, rows=56)
        assert reason.vietnamese != reason
        assert re.findall("[0-9]+", reason.vietnamese.replace(".", "")) == re.findall("[0-9]+", reason.replace(",", ""))


def test_a_model_without_diacritics_shows_the_words_as_they_were_written(examples):
    model = phanloai.train((strip_diacritics(text), label) for text, label in examples)
    reading = stages(model, unicodedata.normalize("NFD", TEXT))
    assert "".join(word.gap + word.text for word in reading.words) == TEXT
    assert reading.prediction == model.classify([TEXT], explain=True)[0]
    assert "lãi suất" in {word.text for word in reading.words if word.is_deciding}


def test_try_shows_the_symbols_that_a_model_of_short_texts_counts(archive, tmp_path):
    phanloai.train([("Áo đẹp 😍 <3", "khen"), ("Áo xấu 👎 :((", "che")]).save(tmp_path / "model")
    client = create_app(Context(archive, tmp_path / "model"), Guard()).test_client()
    page = client.post("/try", data={"text": "Áo 😍 <333"})
    assert texts(page, "//p[contains(@class, 'words')]/span") == ["Áo", "😍", "<333"]
    assert any(feature.startswith("😍 ") for feature in texts(page, "//ul[contains(@class, 'terms')]/li"))
