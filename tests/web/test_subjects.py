"""Subjects and background jobs in the reading room."""

import lxml.html
import pytest

import phanloai
from phanloai.model.subject import Subject
from phanloai.nightly.adoption import OwnTopic
from phanloai.nightly.labelling import relabel
from phanloai.nightly.retraining import Retraining
from phanloai.nightly.subjects import add_subjects, list_subjects, remove_subject, rename_subject
from phanloai.store.archive import working_on
from phanloai.web.app import create_app
from phanloai.web.context import Context
from phanloai.web.guard import Guard

HOSTILE = '<b>"a"/b?&#</b>'


def finish_jobs(client):
    for job in client.application.extensions["phanloai"].jobs.latest.values():
        job.join()


def send(client, path="/topics/subject", **fields):
    response = client.post(path, data=fields)
    finish_jobs(client)
    return response


def follow(client, name, **fields):
    assert send(client, name=name, save="1", **fields).status_code == 303


def listed(client, **query):
    return [one["id"] for one in client.get("/api/articles", query_string={"limit": 500, **query}).json["articles"]]


def text_of(response, path):
    return [" ".join(one.text_content().split()) for one in lxml.html.fromstring(response.text).xpath(path)]


def test_a_subject_filters_the_list_with_every_other_choice_and_page_by_page(client):
    follow(client, "Người", phrases="người dân\nkhách hàng")
    every = client.get("/api/articles?limit=500").json["articles"]
    having = [one for one in every if "nguoi" in one["subjects"]]
    assert 5 < len(having) < len(every)
    for name in ("topic", "outlet"):
        chosen = {name: having[0][name]}
        assert listed(client, subject="NGƯỜI", **chosen) == [one["id"] for one in having if one[name] == chosen[name]]
    assert set(listed(client, subject="nguoi", q="nam")) == {one["id"] for one in having} & set(listed(client, q="nam"))
    paged, after = [], ""
    while after is not None:
        page = client.get("/api/articles", query_string={"subject": "nguoi", "limit": 2, "after": after}).json
        paged, after = paged + page["articles"], page["next"]
    assert paged == having
    news = client.get("/?subject=nguoi")
    assert text_of(news, "//a[@class='hashed own'][@aria-current]") == [f"Người {len(having)}"]
    assert sum(int(bar.split()[-1]) for bar in text_of(news, "//figure//title")) == len(having)


def test_a_preview_stores_nothing_and_an_edit_keeps_the_marks(client, archive):
    draft = {"name": "Vàng", "phrases": "giá vàng", "marks": ["1:yes", "2:yes", "9999:yes"], "mark": "2:none"}
    assert len(text_of(send(client, **draft), "//*[@id='marked']//h3")) == 1
    assert not any(one.is_own for one in list_subjects(archive))
    follow(client, **draft)
    follow(client, "Vàng miếng", subject="vang", phrases="qzxwv")
    assert listed(client, subject="Vàng miếng") == [1]


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"name": "Mới"}, "at least one word"),
        ({"name": "!", "words": "a"}, "needs a letter"),
        ({"name": "Mới", "words": "?"}, "needs a letter"),
        ({"name": "vàng", "words": "SJC"}, "already a subject"),
    ],
)
def test_a_mistake_is_shown_with_the_form_still_filled_in(client, fields, said):
    follow(client, "Vàng", phrases="giá vàng")
    response = send(client, "/topics/subject?lang=en", save="1", **fields)
    assert response.status_code == 400 and said in text_of(response, "//form//*[@role='alert']")[0]
    assert text_of(response, "//textarea[@name='words']") == [fields.get("words", "")]


def test_renaming_merging_and_marking_from_the_pages(client):
    follow(client, "Vàng", phrases="giá vàng")
    follow(client, "Lãi", phrases="lãi suất")
    both = {*listed(client, subject="vang"), *listed(client, subject="lai")}
    send(client, "/articles/1/subjects", subject="lai", verdict="yes")
    send(client, "/topics/subject/merge?subject=lai", into="vang")
    send(client, "/topics/subject/rename?subject=vang", new_name=HOSTILE)
    assert set(listed(client, subject=HOSTILE)) == {1, *both}
    for path in ("/topics", "/?subject=vang", "/articles/1", "/topics/subject?subject=vang"):
        response = client.get(path)
        assert HOSTILE not in response.text and HOSTILE in text_of(response, "//main")[0]
    assert client.get("/topics/subject?subject=lai").status_code == 404


def test_a_pasted_article_has_its_subjects_at_once(client):
    follow(client, "Vàng", phrases="SJC")
    address = send(client, "/articles", text="Vàng SJC tăng giá", topic="kinh-doanh").location
    assert "vang" in client.get(f"/api{address}").json["subjects"]


def test_jobs_show_their_results_and_errors(client, archive, database):
    database.execute("UPDATE articles SET model = NULL WHERE id < 4")
    with working_on(archive):
        send(client, "/topics/relabel")
    for language, said in (("vi", "đang có một lần chạy khác"), ("en", "Another run is in progress")):
        assert said in text_of(client.get(f"/topics/jobs?lang={language}"), "//*[@id='job-relabel']")[0]
    send(client, "/topics/relabel")
    send(client, "/topics/retrain")
    response = client.get("/topics/jobs?lang=en")
    assert "Articles labelled: 3." in text_of(response, "//*[@id='job-relabel']")[0]
    assert "model" in text_of(response, "//*[@id='job-retrain']/p[not(@role)][2]")[0]
    assert "Refresh" not in response.headers


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        (
            "en",
            [
                "It would lose the topic Motoring.",
                "articles learnt 12",
                "Motoring: of its 30 articles, the old model finds 28, the new 3.",
            ],
        ),
        ("vi", ["Nó sẽ làm mất chủ đề Xe.", "Xe: trong 30 bài của chủ đề này, mô hình cũ tìm được 28, mô hình mới 3."]),
    ],
)
def test_a_retraining_shows_own_topics_also_without_accuracies(client, language, expected):
    done = Retraining("a", {}, 0, "b", learnt=12, own_topics={"xe": OwnTopic("Xe", 30, 28, 3)}, refusal="It is lost.")
    client.application.extensions["phanloai"].jobs.start("retrain", lambda _: done).join()
    response = client.get(f"/topics/jobs?lang={language}")
    shown = " ".join(text_of(response, "//*[@id='job-retrain']//*[self::p or self::dt or self::dd]"))
    assert all(one in shown for one in expected) and "%" not in shown


@pytest.mark.parametrize(
    ("path", "fields", "said"),
    [
        ("/topics", {"name": "!"}, "Tên cần có chữ cái"),
        ("/topics/rename", {"topic": "xe", "name": "Thể thao"}, "đã là chủ đề"),
        ("/topics/subject", {"name": "Mới", "words": "?"}, "“?” cần có chữ cái"),
        ("/topics/subject/rename?subject=vang", {"new_name": "lãi"}, "Đã có đề tài khác"),
    ],
)
def test_a_mistake_on_a_vietnamese_page_is_said_in_vietnamese(client, path, fields, said):
    follow(client, "Vàng", phrases="giá vàng")
    follow(client, "Lãi", phrases="lãi suất")
    response = send(client, path, **fields)
    assert response.status_code == 400 and said in text_of(response, "//main")[0]


def test_the_other_language_keeps_the_draft(client):
    preview = send(client, name="Vàng", phrases="giá vàng", mark="1:yes")
    (form,) = lxml.html.fromstring(preview.text).xpath("//form[@id='resent']")
    other = client.post(f"/topics/subject{form.action}", data=dict(form.form_values()))
    assert text_of(other, "//*[@id='preview']//small") == ["1 marked.", "Not saved yet: 1."]


def test_own_subjects_come_before_the_models_in_lists_and_on_the_try_page(archive, add, tmp_path):
    phrases = {"an-choi": "phở", "bun": "bún", "ca-phe": "cà phê"}
    subjects = [Subject(label, label, (phrase,)) for label, phrase in phrases.items()]
    phanloai.load().with_subjects(subjects).save(model := tmp_path / "food.model")
    add("Phở, bún, cà phê và xôi")
    relabel(archive, model)
    (own := tmp_path / "own.toml").write_text('[[subject]]\nname = "Xôi"\nphrases = ["xôi"]', "utf-8")
    add_subjects(own, archive)
    rename_subject("an-choi", "Phở", archive)
    remove_subject("bun", archive)
    client, names = create_app(Context(archive, model), Guard()).test_client(), ["Xôi", "Phở", "ca-phe"]
    assert text_of(client.get("/?q=va+xoi"), "//article//a[contains(@class, 'hashed')]") == names
    assert text_of(client.post("/try", data={"text": "Phở, bún, cà phê và xôi"}), "//*[@id='result']/p/b") == names
