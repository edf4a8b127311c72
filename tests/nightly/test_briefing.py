"""The archive's stories and its briefing, through real runs. Events are the sample's articles, retold."""

import random
import sqlite3
from datetime import date, datetime, timedelta
from email.utils import formatdate
from itertools import count
from types import SimpleNamespace

import lxml.html
import numpy as np
import pytest
import time_machine
from scipy.sparse import csr_matrix

from benchmarks.outlet import item, page, rss, status, story
from phanloai.briefing.events import find_events
from phanloai.briefing.ranking import rank_stories
from phanloai.briefing.rising import find_rising
from phanloai.briefing.sentences import matching_sentences, sentences
from phanloai.definitions.file import Definition
from phanloai.model.subject import Subject
from phanloai.nightly import stories
from phanloai.nightly.briefing import read_briefing
from phanloai.nightly.digest import write_digest
from phanloai.nightly.labelling import relabel
from phanloai.nightly.prune import prune
from phanloai.nightly.subject_learning import Draft
from phanloai.nightly.subjects import save_subjects
from phanloai.sources.article import Article
from phanloai.store.archive import open_archive
from phanloai.times import VIETNAM
from phanloai.topics import TopicRegistry
from tests.stories.test_grouping import retold

PARAGRAPHS = story(1)[2]


def at(day, hour=5, minute=30):
    return time_machine.travel(datetime(2026, 3, day, hour, minute, tzinfo=VIETNAM))


@pytest.fixture
def press(night, serve, examples):
    """Four outlets. `tell` gives an event to some of them, and the articles are numbered in that order."""
    outlets, items, numbers, draw = [serve() for _ in range(4)], [[], [], [], []], count(1), random.Random(0)

    def tell(event, *tellers, title=None, more=""):
        text = examples[6 * (event % 13) + event // 13][0]
        for teller in tellers:
            path, headline = f"/bai-{(number := next(numbers))}.html", title or f"{text.splitlines()[0]} ({number})"
            words = retold(text, draw).split()
            body = [" ".join(draw.sample(words, len(words))) + ".", more]  # shuffled, so that it is no reprint
            outlets[teller].routes[path] = page(headline, f"Tin số {number}.", body)
            items[teller].append(item(path, headline, f"Tin số {number}.", formatdate()))
        return path

    def feeds():
        for outlet, own in zip(outlets, items, strict=True):
            outlet.routes["/a.rss"] = rss(*own)
        return [outlet.url + "/a.rss" for outlet in outlets]

    def briefing(day=None, language="en"):
        with open_archive() as database:
            return read_briefing(database, day and date(2026, 3, day), language)

    def story_of():
        with open_archive() as database:
            found = database.execute("SELECT url, story FROM articles").fetchall()
        return {int(url.rpartition("-")[2].removesuffix(".html")): story for url, story in found}

    def run(*more):
        return night.run(*feeds(), *more, retries=0)

    return SimpleNamespace(outlets=outlets, tell=tell, feeds=feeds, run=run, briefing=briefing, stories=story_of)


def test_a_story_keeps_its_id_as_it_grows_and_ends_after_a_few_days(night, press):
    with at(1):
        press.tell(0, 0, 1), press.tell(1, 0)
        press.run()
    first = press.stories()
    assert first[1] == first[2] != first[3]
    with at(2):
        press.tell(0, 2), press.tell(1, 1)
        night.crawl(*press.feeds())
        press.run()
    assert press.stories() == first | {4: first[1], 5: first[3]}
    with at(3):
        prune(date(2026, 3, 2), night.db)
        press.tell(0, 3)
        press.run()
    with at(7):
        press.tell(0, 0)
        press.run()
    assert press.stories()[6] == first[1] and press.stories()[7] not in first.values()


def test_a_body_that_comes_a_night_later_finds_its_story(press):
    with at(1):
        press.tell(0, 0, 1)
        path = press.tell(0, 2, title="Chuyện không ai ngờ tới")
        whole, press.outlets[2].routes[path] = press.outlets[2].routes[path], status(503)
        press.run()
    before = press.stories()
    with at(2):
        press.outlets[2].routes[path] = whole
        press.run()
    assert before[3] != before[1] and press.stories() == dict.fromkeys((1, 2, 3), before[1])


def test_a_reprint_has_its_originals_story(press):
    with at(1):
        press.outlets[0].routes[press.tell(0, 0, title="Bản gốc")] = page("Bản gốc", "", PARAGRAPHS)
        press.run()
    with at(3):
        press.outlets[1].routes[press.tell(0, 1, title="Giá vàng hôm nay")] = page("Giá vàng hôm nay", "", PARAGRAPHS)
        assert press.run().copies == 1
        assert press.stories() == {1: 1, 2: 1} and not press.briefing().topics


def test_a_run_that_is_killed_while_grouping_is_completed_by_the_next(press, monkeypatch):
    def kill(*_):
        raise KeyboardInterrupt

    with at(1), monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(stories.stored, "store_stories", kill)
        press.tell(0, 0, 1)
        press.run()
    with at(2):
        press.run()
        assert press.stories() == {1: 1, 2: 1} and press.briefing().day == date(2026, 3, 2)


def test_old_articles_get_stories_only_when_a_briefing_needs_them(night, press):
    with at(1):
        press.tell(0, 0, 1)
        press.run()
    with sqlite3.connect(night.db) as database:
        database.execute("UPDATE articles SET story = NULL")
    database.close()
    with at(9):
        press.tell(1, 0)
        press.run()
    assert press.stories() == {1: None, 2: None, 3: 3}
    assert press.briefing(1).main_stories[0].outlets == 2 and press.stories() == {1: 1, 2: 1, 3: 3}


def test_outlets_rank_the_stories_and_every_article_can_be_reached(night, press):
    with at(1):
        press.tell(0, *[0] * 6), press.tell(1, 0, 1), press.tell(2, 0, 1, 2)
        for event in range(3, 60):
            press.tell(event, 3)
        press.run()
        assert [(one.outlets, len(one.links)) for one in press.briefing().main_stories[:3]] == [(3, 3), (2, 2), (1, 6)]
    root = lxml.html.parse(night.digest / "index.html")
    assert len(set(root.xpath("//article//@href"))) == 68 and root.xpath("//section/details//h3")


def test_much_reporting_lifts_a_story_and_a_daily_column_sinks(press):
    with at(1):
        press.tell(0, 0, 1, 2, 3, title="VN-Index giảm nhẹ"), press.tell(1, 0, 1, 2), press.tell(2, *[0, 1] * 10)
        press.run()
        assert [(one.outlets, len(one.links)) for one in press.briefing().main_stories] == [(2, 20), (3, 3), (4, 4)]


def test_stories_on_one_event_are_one_main_story(press):
    with at(1):
        press.tell(0, 0, 1, 2, 3), press.tell(1, 0, 1)
        press.run()
        with open_archive() as database:
            database.execute("UPDATE articles SET story = 99 WHERE url LIKE '%-3.html' OR url LIKE '%-4.html'")
        assert [one.outlets for one in press.briefing().main_stories] == [4, 2]


def test_the_best_headline_states_the_event_and_a_lead_is_no_caption(examples):
    text = f"Người dân xếp hàng. Ảnh: An\n{examples[0][0]}"
    titles = ["Vì sao giá căn hộ chung cư cũ leo thang?", "Leo thang", "Giá căn hộ chung cư cũ lại leo thang"]
    rest = {"story": 1, "copy_of": None, "url": "javascript:x", "lead": "", "text": text, "outlet": "bao.example"}
    (covered,), _ = rank_stories([rest | {"id": n, "title": title} for n, title in enumerate(titles)])
    assert covered.story.title == titles[2] and covered.story.lead.startswith("Giá") and not covered.story.links[0].url


def test_a_large_event_gathers_its_stories_but_not_others_on_its_topic():
    def rows(*weights):
        return csr_matrix(np.hstack([np.array(weights), 0.8 * np.eye(len(weights))]))

    texts, headlines = rows(*[[0.55]] * 9), rows(*[[0.5]] * 7, [0], [0])
    assert [found.tolist() for found, _ in find_events(range(9), texts, headlines)] == [list(range(7)), [7], [8]]


def test_which_runs_make_a_day(press):
    for event, moment in enumerate([(1, 5), (1, 23), (2, 0), (2, 15), (5, 5)]):
        with at(*moment):
            press.tell(event, 0)
            press.run()
            assert press.briefing().articles == [1, 2, 2, 2, 1][event]
    assert [press.briefing(day).articles for day in range(1, 6)] == [2, 2, 0, 0, 1]
    assert press.briefing(2).warnings == () and press.briefing(3).warnings == ("No run happened on this day.",)
    assert "since 02/03/2026" in press.briefing(5).warnings[0]
    with at(6):
        press.run()
        quiet = press.briefing()
        assert (quiet.day.day, quiet.articles) == (6, 1) and "the news of 05/03/2026" in quiet.warnings[0]
    with at(9):
        assert press.briefing(language="vi").warnings[0] == "Không có lần chạy nào kể từ 05:30 06/03/2026."


def test_a_failed_feed_is_named_by_its_outlet_alone(night, press):
    outlet = press.outlets[0]
    outlet.routes["/rieng.rss"] = status(500)
    with at(1):
        press.tell(0, 0)
        press.run(outlet.url + "/rieng.rss?token=bimat")
    written = (night.digest / "index.html").read_text(encoding="utf-8")
    assert "1 trong 5 nguồn tin" in written and "bimat" not in written and "rieng" not in written
    with at(2):
        press.tell(1, 0)
        press.run()
        assert press.briefing().warnings == ()
    assert press.briefing(1).warnings[0].endswith(f"may be missing: 127.0.0.1:{outlet.port}.")


def test_a_followed_subject_shows_its_sentence_and_the_page_keeps_its_language(night, press):
    sentence = "Theo TS. Lan, tập đoàn Hoà Phát đã tài trợ."
    with at(1):
        press.tell(0, 0, more=f"Đây là nét văn hóa. Phát biểu đã xong. {sentence} Hết."), press.tell(0, 1)
        with open_archive(create=True) as database:
            save_subjects(database, [Draft(Definition("hp", "Hòa Phát", phrases=("Hòa Phát",)))])
        press.run()
        (mention,) = press.briefing().subjects[0].mentions
        assert (mention.sentence, len(mention.story.links)) == (sentence, 1)
        with open_archive() as database:
            write_digest(database, night.digest, TopicRegistry(), language="en")
        relabel(night.db)
    root = lxml.html.parse(night.digest / "index.html")
    assert root.xpath("//h1/text() | //blockquote/text()") == ["Briefing", sentence]


def test_a_story_about_a_subject_comes_before_a_wider_one_that_mentions_it(press):
    with at(1):
        press.tell(0, 0, 1, 2, more="Hòa Phát đã tài trợ."), press.tell(1, 0, title="Hòa Phát báo lãi")
        with open_archive(create=True) as database:
            save_subjects(database, [Draft(Definition("hp", "Hòa Phát", phrases=("Hòa Phát",)))])
        press.run()
        assert [one.story.outlets for one in press.briefing().subjects[0].mentions] == [1, 3]


def test_the_sentence_with_the_strongest_terms_is_cut_around_them():
    subject = Subject("x", "X", ("vcb",), {"lãi_suất": 3.0, "tiền": 1.0, "mưa": -2.0})
    long = "Mở đầu " + "rất dài " * 90 + "lãi suất " + "rất xa " * 90
    texts = ["Có tiền. Lãi suất giảm dù mưa.", "Tiền và lãi suất. Mã VCB tăng.", "Trời mưa.", long]
    *found, cut = matching_sentences([Article(1, text) for text in texts], [subject])
    assert found == ["Lãi suất giảm dù mưa.", "Mã VCB tăng.", ""] and "lãi suất" in cut and len(cut) < 330
    assert sentences("Ở TP. Huế giá 1.5 triệu... rồi tăng. “Ổn!”") == ["Ở TP. Huế giá 1.5 triệu... rồi tăng.", "“Ổn!”"]


def test_what_is_rising_needs_a_past_and_is_named_in_full(examples):
    usual = [{"title": text.splitlines()[0], "subjects": []} for text, _ in examples]
    usual[0]["subjects"] = ["nhac"]
    past = [one | {"day": date(2026, 3, 1) + timedelta(day)} for day in range(7) for one in usual]
    titles = ["Fan đón K-Lion", "Vé xem K-Lion hết sạch", "K-Lion đến muộn", "Ảnh K-Lion", "Khi K-Lion hát"] * 2
    news = [one | {"story": n} for n, one in enumerate(usual)]
    news += [{"title": title, "subjects": ["nhac"], "story": 100} for title in titles]
    titles = ["Đoàn đã lên đường", "Họ sẽ lên đường sớm", "Tàu vừa lên đường", "Bộ đội cũng lên đường"] * 2
    news += [{"title": title, "subjects": [], "story": 101} for title in titles]  # a verb alone says nothing
    rest = {"copy_of": None, "url": "https://bao.example/", "lead": "", "text": ""}
    today = [one | rest | {"id": n, "outlet": str(n % 3)} for n, one in enumerate(news)]
    found = find_rising(today, past, {"nhac": "Âm nhạc"})
    assert [(one.name, one.articles, round(one.usual)) for one in found] == [("Âm nhạc", 11, 1), ("K-Lion", 10, 0)]
    scored_lately = [one if one["day"].day > 5 else one | {"subjects": []} for one in past]
    assert [one.name for one in find_rising(today, scored_lately, {"nhac": "Âm nhạc"})] == ["K-Lion"]
    assert find_rising(today, past[: 3 * len(usual)], {"nhac": "Âm nhạc"}) == ()
