"""Search results, stories and reprints in the news list."""

import itertools
import json
from collections import Counter
from datetime import date

import lxml.html
import pytest
from click.testing import CliRunner

from phanloai.briefing.sentences import matching_sentences
from phanloai.cli import main
from phanloai.model.subject import Subject
from phanloai.sources.article import Article
from phanloai.store import browse
from phanloai.store.article_subjects import store_subjects
from phanloai.store.counts import counts, daily, subject_counts
from phanloai.store.filter import Filter
from phanloai.store.search import update_index

OUTLET = "bao-sang.example"


def found(response, path):
    assert response.status_code == 200
    nodes = lxml.html.fromstring(response.text).xpath(path)
    return [one if isinstance(one, str) else " ".join(one.text_content().split()) for one in nodes]


def api(client, **query):
    return client.get("/api/articles", query_string={"limit": 500, **query}).json


@pytest.fixture
def mixed(database):
    """With stories, reprints, a subject and second topics, all changed after the index was written."""
    update_index(database)
    database.execute("INSERT INTO subjects (label, own_name, own_scorers) VALUES ('s', 'S', '[]')")
    store_subjects(database, {number: ["s"] for number in range(1, 79, 2)})
    database.execute("UPDATE articles SET story = id % 20 WHERE id % 7")
    database.execute("UPDATE articles SET copy_of = 1 WHERE id % 11 = 0")
    second = '[{"topic": "xe", "confidence": 0.3}]'
    database.execute("UPDATE articles SET alternatives = ? WHERE id % 4 = 1 AND topic <> 'xe'", (second,))
    database.execute("UPDATE articles SET published = '2026-11-01T01:00:00Z' WHERE id % 5 = 0")
    return database


def test_every_list_has_the_right_rows_on_its_pages(mixed):
    every = sorted(browse.numbered(mixed, list(range(1, 79))), key=lambda one: (one["dated"], one["id"]))[::-1]
    holding = {one["id"] for one in browse.listed(mixed, Filter(search="người OR năm"), size=500).articles}
    choices = ("", "xe"), ("", OUTLET), (None, date(2026, 11, 1)), ("", "người OR năm"), ("", "s"), *[(False, True)] * 2
    grouped = 0
    for wanted in itertools.starmap(Filter, itertools.product(*choices)):
        rows = {}
        for one in every:
            if (
                wanted.topic in ("", one["topic"], *one["also"] * wanted.also)
                and wanted.outlet in ("", one["outlet"])
                and wanted.day in (None, date.fromisoformat(one["day"]))
                and wanted.subject in ("", *one["subjects"])
                and (one["id"] in holding if wanted.search else wanted.outlet or not one["copy_of"])
            ):
                is_grouped = wanted.by_story and one["story"] is not None
                rows.setdefault(one["story"] if is_grouped else -one["id"], []).append(one["id"])
        pages = [browse.listed(mixed, wanted, size=7)]
        while pages[-1].next:
            pages.append(browse.listed(mixed, wanted, pages[-1].next, 7))
        shown = [[one["id"] for one in (row, *row["others"])] for page in pages for row in page.articles]
        assert shown == list(rows.values()), wanted
        total, grouped = sum(map(len, shown)), grouped + any(len(row) > 1 for row in shown)
        if wanted.search:
            assert {page.counts.total for page in pages} == {total}, wanted
        if not wanted.also:
            counted = pages[0].counts or counts(mixed, wanted)
            assert (counted.topics[wanted.topic] if wanted.topic else counted.topics.total()) == total, wanted
            assert (counted.outlets[wanted.outlet] if wanted.outlet else counted.all_outlets) == total, wanted
        if not (wanted.also or wanted.search):
            assert not wanted.subject or subject_counts(mixed, wanted)["s"] == total
            assert wanted.day or sum(sum(day.values()) for day in daily(mixed, wanted, 30).values()) == total
    assert grouped > 15


def test_the_page_the_api_and_export_agree(client, archive):
    typed = "người OR khách, năm -bệnh"
    answer, page = api(client, q=typed), client.get("/", query_string={"q": typed, "lang": "en"})
    exported = CliRunner().invoke(main, ["export", "--db", str(archive), "--search", typed]).stdout
    records = list(map(json.loads, exported.splitlines()))
    assert 3 < answer["total"] == len(records) and found(page, "//*[@id='total']") == [f"{len(records)} articles"]
    assert [one["id"] for one in records] == sorted(one["id"] for one in answer["articles"])
    assert {one["topic"]: one["articles"] for one in answer["topics"]} == Counter(one["topic"] for one in records)
    assert found(page, "//a[contains(@class, 'dotted')]/small") == [str(one["articles"]) for one in answer["topics"]]
    refused = CliRunner().invoke(main, ["export", "--db", str(archive), "--search", "-bão"])
    assert refused.exit_code and not refused.stdout


def test_the_match_is_marked_in_the_list_and_in_the_article(client, add):
    body = "Mở đầu. " * 50 + "\nVăn hóa. Phát biểu: <b>Hoà Phát</b> & " + "bạn hàng " * 60 + "của Hòa Phát."
    number = add("<i>Thép</i> Hòa Phát", body)
    page = client.get("/", query_string={"q": "hoa phat -qzxwv"})
    assert found(page, "//article//mark") == ["Hòa Phát", "Hoà Phát"] and not found(
        page, "//article//*[self::b or self::i]"
    )
    (excerpt,) = found(page, "//article/p[@lang]")
    assert excerpt.startswith("Phát biểu: <b>Hoà Phát</b> & bạn") and excerpt.endswith(" …") and len(excerpt) < 250
    (link,) = found(page, "//h3/a/@href")
    opened = client.get(link)
    assert found(opened, "//mark") == ["Hòa Phát", "Hoà Phát", "Hòa Phát"]
    assert found(opened, "//h1") == ["<i>Thép</i> Hòa Phát"] and len(found(opened, "//*[@class='body']/p")) == 2
    (record,) = api(client, q="thép hòa OR </i> Hòa")["articles"][:1]
    assert record["id"] == number and [one["text"] for one in record["excerpt"] if one["match"]] == ["i> Hòa"]


@pytest.mark.parametrize("typed", ['"', "-bão", "title:bao*", "NEAR(a b", "\0", "^a AND {b}", "a" * 5000, "OR OR"])
def test_no_search_is_an_error(client, typed):
    page = client.get("/", query_string={"q": typed})
    assert found(page, "//*[@class='empty' or @class='notice']") and api(client, q=typed)["total"] == 0
    assert found(client.get("/articles/1", query_string={"q": typed}), "//h1")


def test_exclusions_alone_get_advice(client):
    assert "thêm điều cần tìm" in found(client.get("/?q=-bão"), "//*[@class='notice']")[0]
    assert "Add what to look for" in api(client, q="-bão")["notice"]
    assert client.post("/topics/subject", data={"name": "A", "phrases": "lũ\n-bão"}).status_code == 400


def test_a_search_saved_as_a_subject_takes_the_same_articles(client):
    typed = "người OR khách, năm -bệnh; viện"
    (link,) = found(client.get("/", query_string={"q": typed}), "//a[contains(@href, '/topics/subject?')]/@href")
    (phrases,) = found(client.get(link), "//textarea[@name='phrases']")
    assert client.post("/topics/subject", data={"name": "Mine", "phrases": phrases, "save": "1"}).status_code == 303
    client.application.extensions["phanloai"].jobs.latest["subjects"].join()
    of_subject, of_search = (api(client, **query)["articles"] for query in ({"subject": "mine"}, {"q": typed}))
    assert of_subject and [one["id"] for one in of_subject] == [one["id"] for one in of_search]


def test_the_briefing_quotes_the_sentence_that_a_query_matches():
    article = Article(1, "Về văn hóa. Phát biểu dài. Cổ phiếu Hòa Phát tăng.", "Tin")
    subject = Subject("a", "A", ("HPG OR hoa phat -bóng đá",))
    assert matching_sentences([article], [subject]) == ["Cổ phiếu Hòa Phát tăng."]


def test_an_article_lists_the_rest_of_its_story(client, database, mixed):
    assert found(client.get("/articles/2"), "//*[@id='story']//a/@href") == ["/articles/62", "/articles/22"]
    assert [client.get(f"/api/articles/{number}").json["story"] for number in (2, 7)] == [2, None]
    database.execute("UPDATE articles SET story = 100 WHERE id = 7")
    assert not found(client.get("/articles/7"), "//*[@id='story']")


@pytest.mark.parametrize("option", [("--search", "giá vàng"), ("--topic", "Thể thao")])
def test_export_keeps_vietnamese_options_in_an_ascii_locale(archive, option):
    typed, garbled = (
        CliRunner().invoke(main, ["export", "--db", str(archive), option[0], value]).stdout
        for value in (option[1], option[1].encode().decode("ascii", "surrogateescape"))
    )
    assert typed and garbled == typed
