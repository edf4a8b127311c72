import itertools
import json
from dataclasses import replace
from datetime import date

import pytest
from click.testing import CliRunner

import phanloai
from phanloai.cli import main
from phanloai.model.prediction import SECOND_TOPIC_CONFIDENCE
from phanloai.nightly.export import Selection, export
from phanloai.nightly.labelling import relabel
from phanloai.nightly.topic_editing import merge_topic, remove_topic, rename_topic, restore_topic
from phanloai.store import browse
from phanloai.store.archive import MIGRATIONS, migrate, open_archive
from phanloai.store.article_subjects import store_subjects
from phanloai.store.filter import Filter
from phanloai.store.labels import correct
from tests.web.conftest import OUTLETS, insert
from tests.web.test_pages import texts


def predicted(topic, **runners_up):
    """The columns of an article with that prediction."""
    alternatives = [{"topic": label.replace("_", "-"), "confidence": share} for label, share in runners_up.items()]
    return {"predicted": topic, "confidence": 0.4, "alternatives": json.dumps(alternatives)}


@pytest.fixture
def openings(archive, add, examples):
    """Adds each article's first few words, which often fit two topics. Gives their texts by id."""
    added = {}
    for place, (text, _) in enumerate(examples):
        opening, moment = " ".join(text.split()[:4]), f"2026-11-0{5 + place % 2}T0{place % 5}:00:00Z"
        added[add("", opening, published=moment, added=moment, outlet=OUTLETS[place % 3])] = opening
    relabel(archive)
    return added


def second_topics(archive):
    return {record["id"]: record["also"] for record in export(archive)}


def test_the_archive_gives_what_the_model_does(archive, openings, examples):
    pair = phanloai.train(example for example in examples if example[1] in ("xe", "du-lich"))
    for model, has_some in ((phanloai.load(), True), (pair, False)):
        relabel(archive, model)
        expected = [list(one.also) for one in model.classify(openings.values())]
        assert list(map(second_topics(archive).get, openings)) == expected
        assert any(expected) == has_some


def test_every_list_can_take_in_second_topics(archive, database, openings):
    store_subjects(database, {number: ["chan"] for number in openings if number % 2})
    seconds = [record for record in export(archive) if record["also"]]
    database.execute("UPDATE articles SET copy_of = 1 WHERE id = ?", (seconds[0]["id"],))
    correct(database, seconds[1]["id"], seconds[1]["also"][0])
    gained = set()
    choices = [("", OUTLETS[0]), (None, date(2026, 11, 5)), ("", "người"), ("", "chan")]
    for others in itertools.product(*choices):
        every = browse.listed(database, Filter("", *others), size=500).articles
        for topic in {label for record in seconds for label in record["also"]}:
            wanted = Filter(topic, *others, also=True)
            pages = [browse.listed(database, wanted, size=3)]
            while pages[-1].next:
                pages.append(browse.listed(database, wanted, pages[-1].next, 3))
            listed = [one for page in pages for one in page.articles]
            assert listed == [one for one in every if topic in (one["topic"], *one["also"])]
            gained |= {others[-1] for one in listed if one["topic"] != topic}
    assert gained == {"", "chan"}


def test_a_search_that_finds_everything_is_filtered_as_a_plain_list_is(database, openings):
    """The filter is written twice, for speed: in SQL for lists, and in numpy for searches."""
    store_subjects(database, {number: ["chan"] for number in openings if number % 2})
    database.execute("UPDATE articles SET title = 'Tin', story = iif(id % 3, id % 7, NULL)")
    (topic,) = next(one["also"] for one in browse.listed(database, Filter(), size=500).articles if one["also"])

    def pages(wanted):
        found = [browse.listed(database, wanted, size=9)]
        while found[-1].next:
            found.append(browse.listed(database, wanted, found[-1].next, 9))
        return [page.articles for page in found]

    switch = (False, True)
    choices = [("", topic), ("", OUTLETS[0]), (None, date(2026, 11, 5)), ("",), ("", "chan"), switch, switch]
    for wanted in itertools.starmap(Filter, itertools.product(*choices)):
        assert pages(replace(wanted, search="tin")) == pages(wanted), wanted


def test_the_api_and_export_have_the_switch(archive, client, add):
    both = add("Hai chủ đề", **predicted("du-lich", xe=SECOND_TOPIC_CONFIDENCE, the_thao=0.01))
    add("Một chủ đề", **predicted("du-lich", xe=SECOND_TOPIC_CONFIDENCE - 0.001, the_thao=0.01))

    def of_other_topics(records):
        return [(one["id"], one["also"]) for one in records if one["topic"] != "xe" and one["id"] >= both]

    def exported(*words):
        return CliRunner().invoke(main, ["export", "--db", str(archive), *words])

    for switch, expected in (("true", [(both, ["xe"])]), ("false", [])):
        assert of_other_topics(client.get(f"/api/articles?topic=Xe&also={switch}").json["articles"]) == expected
        lines = exported("--topic", "Xe", *["--also"] * len(expected)).stdout.splitlines()
        assert of_other_topics(map(json.loads, lines)) == expected
    assert exported("--topic", "du-lich", "--format", "csv").stdout.splitlines()[-2].endswith(",xe,")
    assert client.get("/api/articles?topic=xe&also=maybe").status_code == 400
    for words in (["--also"], ["--also", "--topic", "xe", "--outlet-labels"]):
        assert exported(*words).exit_code == 2


@pytest.mark.parametrize("correction", ["du-lich", "xe", "the-gioi"])
def test_a_correction_leaves_no_second_topic_until_it_is_taken_back(archive, client, add, correction):
    original = add("Hai chủ đề", **predicted("du-lich", xe=0.3, the_thao=0.01))
    reprint = add("Hai chủ đề", copy_of=original, **predicted("du-lich", xe=0.3, the_thao=0.01))
    for topic, also in ((correction, []), ("", ["xe"])):
        answer = client.post(
            f"/articles/{original}/topic", data={"topic": topic}, headers={"Accept": "application/json"}
        )
        assert answer.json["links"].count("cũng thuộc") == len(also)
        assert [second_topics(archive)[number] for number in (original, reprint)] == [also, also]


def test_second_topics_follow_a_rename_and_a_merge(archive, database, client, add):
    labelled = {"model": phanloai.load().fingerprint}
    cases = {
        add("a", **predicted("du-lich", xe=0.3, giao_duc=0.01) | labelled): ["the-thao"],
        add("b", **predicted("du-lich", xe=0.3, the_thao=0.25) | labelled): ["the-thao"],
        add("c", **predicted("the-thao", xe=0.3, giao_duc=0.01) | labelled): [],
        add("d", **predicted("xe", the_thao=0.3, giao_duc=0.25) | labelled): ["giao-duc"],
    }
    merge_topic("xe", "the-thao", archive)
    assert list(map(second_topics(archive).get, cases)) == list(cases.values())
    assert [len(one["alternatives"]) for one in browse.numbered(database, list(cases))] == [2, 1, 1, 1]
    rename_topic("the-thao", "Đua xe", archive)
    assert texts(client.get(f"/articles/{min(cases)}?lang=en"), "//*[@class='also']") == ["also Đua xe"]
    assert min(cases) in [one["id"] for one in export(archive, Selection(["Đua xe"], also=True))]


@pytest.mark.parametrize("is_merged", [True, False])
def test_a_second_topic_goes_with_its_topic_and_comes_back(archive, openings, is_merged):
    before = second_topics(archive)
    topic = next(also[0] for also in before.values() if also not in ([], ["xe"]))
    merge_topic(topic, "xe", archive) if is_merged else remove_topic(topic, archive)
    assert not any({topic, record["topic"]} & {*record["also"]} for record in export(archive))
    restore_topic(topic, archive)
    assert second_topics(archive) == before


def test_an_older_archive_has_second_topics_at_once(tmp_path, monkeypatch):
    path = tmp_path / "old.db"
    monkeypatch.setattr("phanloai.store.archive.MIGRATIONS", MIGRATIONS[:4])
    with open_archive(path, create=True) as database:
        number = insert(database, "Hai chủ đề", "", **predicted("du-lich", xe=0.3, the_thao=0.01))
        database.execute("INSERT INTO article_subjects SELECT id, 'pho', dated, topic, outlet, 0 FROM articles")
        migrate(database, path, MIGRATIONS)
        for subject in ("", "pho"):
            (found,) = browse.listed(database, Filter("xe", subject=subject, also=True)).articles
            assert (found["id"], found["also"]) == (number, ["xe"])


def test_the_try_page_names_the_second_topic(client, examples):
    model, openings = phanloai.load(), [" ".join(text.split()[:4]) for text, _ in examples]
    text, (label,) = next((text, one.also) for text in openings if (one := model.classify([text])[0]).also)
    shown = texts(client.post("/try", data={"text": text}), "//*[@class='also']")
    assert shown == [f"cũng thuộc {model.registry().name(label)}"]
