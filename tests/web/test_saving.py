"""Changes that come twice or late, and what the pages say of the archive's state."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from lxml import html

import phanloai
from benchmarks.outlet import Outlet, write_feed_list
from phanloai.nightly.run import crawl
from phanloai.store import browse, runs
from phanloai.store.archive import is_worked_on, transaction, working_on
from phanloai.store.counts import counts
from phanloai.store.filter import Filter
from phanloai.web.app import create_app
from phanloai.web.context import Context
from phanloai.web.guard import Guard
from tests.web.conftest import corrections
from tests.web.test_pages import texts

LEAD = "Giá vàng tăng mạnh trong phiên sáng nay."


def page_token(client):
    return html.fromstring(client.get("/topics").text).xpath("//input[@name='page']/@value")[0]


def test_a_change_for_another_archives_article_is_refused(client, archive):
    form = {"topic": "xe", "added": "2020-01-01T00:00:00Z"}
    response = client.post("/articles/2/topic", data=form, headers={"Accept": "application/json"})
    assert (response.status_code, response.json) == (404, {"error": "Kho đang mở không có bài này."})
    assert corrections(archive) == {}


def test_a_text_is_filed_once_and_keeps_its_topic(client, archive):
    first, again, other = (
        client.post("/articles", data={"text": LEAD, "topic": one}) for one in ("xe", "xe", "du-lich")
    )
    assert again.location == first.location and list(corrections(archive).values()) == ["xe"]
    assert "chưa được lưu" in client.get(other.location).text
    assert [client.post(f"{first.location}/remove").status_code for _ in range(2)] == [303, 303]


def test_an_edit_that_is_sent_twice_is_made_once(client, archive):
    page = page_token(client)
    for path, form in (
        ("merge", {"topic": "xe", "into": "du-lich"}),
        ("restore", {"topic": "xe"}),
        ("merge", {"topic": "xe", "into": "du-lich"}),
        ("remove", {"topic": "phap-luat"}),
        ("subject", {"name": "Vàng", "phrases": "vàng", "save": "1"}),
        ("subject/remove?subject=vang", {}),
    ):

        def send(server, path=path, form=form):
            return server.post(f"/topics/{path}", data=form | {"page": page})

        with ThreadPoolExecutor(2) as pool:
            answers = list(pool.map(send, [client.application.test_client() for _ in range(2)]))
        answers.append(send(create_app(Context(archive), Guard()).test_client()))
        assert {(answer.status_code, answer.location) for answer in answers} == {(303, answers[0].location)}
    assert not {"xe", "phap-luat"} & {one["topic"] for one in client.get("/api/topics").json}
    assert client.post("/topics/remove", data={"topic": "phap-luat", "page": page_token(client)}).status_code == 400


def test_every_form_that_edits_has_its_pages_token(client):
    client.post("/topics/remove", data={"topic": "xe"})
    client.post("/topics/subject", data={"name": "Vàng", "phrases": "vàng", "save": "1"})
    for path in ("/topics", "/topics/subject?subject=vang"):
        forms = html.fromstring(client.get(path).text).forms
        edits = [
            form for form in forms if any(verb in str(form.action) for verb in ("rename", "merge", "remove", "restore"))
        ]
        assert edits and all("page" in form.fields for form in edits)


def test_a_mark_made_elsewhere_stays(client):
    client.post("/topics/subject", data={"name": "Vàng", "phrases": "vàng", "save": "1"})
    for verdict, is_refused in (("yes", False), ("yes", False), ("no", True)):
        form = {"subject": "vang", "verdict": verdict, "before": "none"}
        assert (
            "chưa được lưu" in client.post("/articles/2/subjects", data=form, follow_redirects=True).text
        ) == is_refused
        assert "vang" in client.get("/api/articles/2").json["subjects"]


def test_switching_language_never_repeats_a_failed_change(client):
    page = client.post("/topics/remove", data={"topic": "unheard-of"})
    assert html.fromstring(page.text).xpath("//*[@class='language']/@href") == ["/topics?lang=en"]


def test_an_articles_figures_are_all_of_the_model_in_use(archive, examples, tmp_path):
    model = phanloai.train([(text, topic) for text, topic in examples if topic in ("xe", "du-lich")])
    model.save(tmp_path / "model")
    page = create_app(Context(archive, tmp_path / "model"), Guard()).test_client().get("/articles/2?lang=en")
    assert set(texts(page, "//table[@class='scores']//th")) == {"Motoring", "Travel"}
    shares = texts(page, "//table[@class='scores']//td[2]")
    assert texts(page, "//div[@class='likely']//small[contains(., '%')]") == shares
    assert "the earlier prediction, Property" in page.text


@pytest.mark.parametrize(
    ("lead", "text", "times"),
    [
        (LEAD, f"{LEAD}\nNgười mua xếp hàng.", 1),
        (f"(Báo Thử) - {LEAD}", f"{LEAD}\nNgười mua xếp hàng.", 1),
        (LEAD, f"TT - {LEAD}\nNgười mua xếp hàng.", 1),
        (f"{LEAD} Người m…", f"{LEAD}\nNgười mua xếp hàng.", 1),
        (LEAD, f"Người mua xếp hàng.\n{LEAD}", 2),
    ],
)
def test_a_lead_that_opens_the_body_is_shown_once(client, add, lead, text, times):
    (story,) = texts(client.get(f"/articles/{add('Tin', text, lead=lead)}"), "//article")
    assert story.count(LEAD) == times and "Người mua xếp hàng." in story


def test_counts_include_the_articles_without_a_topic(client, database):
    database.execute("UPDATE articles SET predicted = NULL WHERE id % 3 OR id < 10")
    database.execute("UPDATE articles SET copy_of = 1 WHERE id % 7 = 0")
    for wanted in (Filter(), Filter(outlet="bao-sang.example"), Filter(day=date(2026, 11, 6)), Filter("the-thao")):
        assert counts(database, wanted).total == len(browse.listed(database, wanted, size=100).articles) > 0
    assert texts(client.get("/?lang=en"), "//aside//p") == [f"No topic {counts(database, Filter()).topics['']}"]


def test_pages_tell_a_run_in_progress_from_one_that_was_killed(client, archive):
    assert texts(client.get("/?lang=en"), "//*[@id='run']") == []
    with working_on(archive) as database:
        runs.begin_run(database, "run")
        for path in ("/", "/review", "/feeds"):
            assert "in progress" in texts(client.get(path), "//*[@id='run']")[0]
    assert "interrupted" in texts(client.get("/"), "//*[@id='run']")[0]


def test_asking_whether_a_run_is_in_progress_turns_none_away(archive):
    with ThreadPoolExecutor(1) as pool:
        for _ in range(20):
            asked = pool.submit(is_worked_on, archive)
            with working_on(archive):
                asked.result()


def test_the_welcome_page_says_why_a_first_run_stored_nothing(tmp_path):
    with Outlet() as outlet:
        crawl(write_feed_list(tmp_path / "feeds.toml", [f"{outlet.url}/gone.rss"]), tmp_path / "new.db")
    page = create_app(Context(tmp_path / "new.db"), Guard()).test_client().get("/?lang=en")
    (notice,) = texts(page, "//main//*[@role='alert']")
    assert "1 of 1 feeds failed" in notice and "404" in notice


def test_health_needs_no_password_and_waits_for_no_run(archive):
    client = create_app(Context(archive), Guard("0.0.0.0", "a long secret")).test_client()
    with working_on(archive) as database, transaction(database):
        assert client.get("/health").json == {"status": "ok"}
    archive.rename(archive.with_suffix(".old"))
    assert client.get("/health").status_code == 503
