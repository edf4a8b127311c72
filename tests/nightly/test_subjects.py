"""The archive's subjects, through runs, commands and the digest."""

import csv
import json
import shutil
from datetime import date
from types import SimpleNamespace

import feedparser
import pyarrow.parquet
import pytest

import phanloai
from benchmarks.outlet import in_turn, item, page, rss, status, story
from phanloai.definitions.file import Definition
from phanloai.model.subject import Subject
from phanloai.nightly import subject_learning, subject_scoring
from phanloai.nightly.labelling import relabel
from phanloai.nightly.prune import prune
from phanloai.nightly.subject_learning import Draft, preview, stored_definition
from phanloai.nightly.subjects import (
    add_subjects,
    apply_subjects,
    list_subjects,
    mark_article,
    merge_subjects,
    remove_subject,
    save_subjects,
)
from phanloai.store import intake, texts
from phanloai.store.archive import open_archive, transaction, working_on
from phanloai.store.labels import add_pasted, remove_pasted
from phanloai.store.subjects import all_subjects
from tests.nightly.test_reprints import printing  # noqa: F401

GOLD = Definition("vang", "Giá vàng", phrases=("giá vàng", "SJC"))
BULLION = Definition("vang-thoi", "Vàng thỏi", phrases=GOLD.phrases)
"""No bundled subject has its label."""
OIL = Definition("dau", "Dầu", phrases=("giá dầu",))
FOOTBALL = Definition("bong-da", "Bóng đá", ("cầu thủ", "bàn thắng", "thủ môn", "huấn luyện viên"))
NEWS = ("Giá vàng tăng mạnh", "Giá dầu giảm sâu", "Giá vàng và giá dầu cùng tăng", "Trời mưa to ở miền Bắc")


@pytest.fixture
def archive(night, tmp_path):
    with open_archive(night.db, create=True) as database:

        def follow(*definitions):
            save_subjects(database, list(map(Draft, definitions)))
            apply_subjects()

        def mark(label, article, has):
            with transaction(database):
                mark_article(database, label, article, has)

        def file(text):
            (tmp_path / "mine.toml").write_text(text, "utf-8")
            return tmp_path / "mine.toml"

        yield SimpleNamespace(
            database=database,
            paste=lambda *texts: [add_pasted(database, *text.partition("\n")[::2]) for text in texts],
            having=lambda label: [one["id"] for one in night.records() if label in one["subjects"]],
            follow=follow,
            mark=mark,
            file=file,
        )


@pytest.fixture
def model_with_subjects(examples):
    model = phanloai.train(example for example in examples if example[1] in ("the-thao", "xe"))
    return model.with_subjects([Subject("vang", "Vàng", ("tăng",)), Subject("mua", "Mưa", ("mưa to",))])


def publish(outlet, *titles):
    for number, title in enumerate(titles):
        outlet.routes[f"/{number}"] = page(title, *story(number)[1:])
    outlet.routes["/a.rss"] = rss(*reversed([item(f"/{number}", title) for number, title in enumerate(titles)]))
    return outlet.url + "/a.rss"


def test_a_subject_reaches_stored_and_later_articles_and_changes_no_topic(night, archive, outlet):
    night.run(publish(outlet, *NEWS[:2]))
    before = night.records()
    archive.follow(GOLD)
    assert [one | {"subjects": []} for one in night.records()] == [one | {"subjects": []} for one in before]
    night.run(publish(outlet, *NEWS))
    assert archive.having("vang") == [1, 3]
    assert {one["model"] for one in night.records()} == {phanloai.load().fingerprint}


def test_a_body_that_arrives_late_is_scored(night, archive, outlet):
    archive.follow(GOLD)
    feed, (title, lead, paragraphs) = publish(outlet, story(0)[0]), story(0)
    outlet.routes["/0"] = in_turn(status(503), page(title, lead, [*paragraphs, f"Vàng SJC tăng. {paragraphs[0]}"]))
    night.run(feed, retries=0)
    assert archive.having("vang") == []
    night.run(feed, retries=0)
    assert archive.having("vang") == [1]


def test_the_archives_subject_replaces_the_models_until_it_is_removed(archive, model_with_subjects):
    archive.paste(*NEWS, "Xe máy tăng giá", "Vàng SJC đứng yên")
    archive.follow(GOLD)
    assert relabel(model=model_with_subjects).model == model_with_subjects.fingerprint
    assert (archive.having("vang"), archive.having("mua")) == ([1, 3, 6], [4])
    remove_subject("gia vang")
    remove_subject("Mưa")
    relabel(model=model_with_subjects)
    assert (archive.having("vang"), archive.having("mua")) == ([1, 3, 5], [])
    archive.follow(OIL)
    relabel(model=model_with_subjects.with_subjects([]))
    assert [(one.label, one.articles) for one in list_subjects()] == [("dau", 2)]


def test_a_mark_wins_over_every_score_until_it_is_taken_back(archive, model_with_subjects):
    archive.paste(*NEWS)
    archive.follow(GOLD)
    archive.mark("vang", 1, False)
    archive.mark("vang", 4, True)
    relabel(model=model_with_subjects)
    add_subjects(archive.file('[[subject]]\nname = "GIÁ VÀNG"\nphrases = ["giá"]'))
    assert archive.having("vang") == [2, 3, 4]
    archive.mark("vang", 1, None)
    archive.mark("vang", 4, None)
    assert archive.having("vang") == [1, 2, 3]


def test_a_mark_reaches_every_reprint_also_a_later_one(night, archive, printing):  # noqa: F811
    archive.follow(GOLD)
    night.run(printing(5), printing(2))
    archive.mark("vang", 2, True)
    night.run(printing(9))
    assert archive.having("vang") == [1, 2, 3]
    assert all_subjects(archive.database)["vang"].articles == 1


def test_a_twins_mark_passes_to_the_article_that_is_kept_and_a_deleted_paste_leaves_none(archive):
    archive.paste(NEWS[3], NEWS[3])
    archive.follow(GOLD)
    archive.mark("vang", 1, False)
    archive.mark("vang", 2, True)
    with transaction(archive.database):
        intake.merge(archive.database, kept=1, duplicate=2)
    assert archive.having("vang") == [1]
    remove_pasted(archive.database, 1)
    assert archive.database.execute("SELECT * FROM marks").fetchall() == []


def test_pruning_keeps_marks_to_learn_from(night, archive, outlet):
    night.run(publish(outlet, *NEWS))
    archive.follow(FOOTBALL)
    archive.mark("bong-da", 1, True)
    archive.mark("bong-da", 2, False)
    assert prune(date(9000, 1, 1)).kept == 2
    assert prune(date(9000, 1, 1), corrected=True).deleted == 2
    definition = stored_definition(archive.database, all_subjects(archive.database)["bong-da"])
    taught = preview(archive.database, [Draft(definition)])[0].definition
    assert [text.partition("\n")[0] for text in (*taught.examples, *taught.counterexamples)] == list(NEWS[:2])


def test_merging_loses_no_article_or_mark(archive, model_with_subjects):
    archive.paste(*NEWS, "Giá vàng hôm qua", "Bão vào biển Đông")
    archive.follow(GOLD, OIL)
    relabel(model=model_with_subjects)
    for label, article, has in (("vang", 3, False), ("vang", 5, False), ("dau", 6, True), ("vang", 6, False)):
        archive.mark(label, article, has)
    merge_subjects("Dầu", "vang")
    assert merge_subjects("mua", "vang").phrases == ("giá vàng", "SJC", "giá dầu")
    archive.paste("Giá dầu đi ngang", "Hà Nội mưa to")
    for model in (model_with_subjects, None):
        relabel(model=model)
        assert archive.having("vang") == [1, 2, 3, 4, 6, 7, 8]
        assert archive.having("dau") == archive.having("mua") == []


def test_an_interrupted_application_is_completed_by_the_next_run(night, archive, outlet, monkeypatch):
    monkeypatch.setattr(texts, "BATCH", 2)
    archive.paste(*NEWS, *NEWS)
    relabel()
    save_subjects(archive.database, [Draft(BULLION)])

    def interrupted(batches, *_):
        yield next(batches)
        raise KeyboardInterrupt

    with working_on(night.db), pytest.raises(KeyboardInterrupt):
        apply_subjects(progress=interrupted)
    assert (archive.having("vang-thoi"), list_subjects()[0].is_applied) == ([7], False)
    night.run(publish(outlet, NEWS[3]))
    assert (archive.having("vang-thoi"), list_subjects()[0].is_applied) == ([1, 3, 5, 7], True)


def test_subjects_changed_while_a_batch_is_scored_are_not_overwritten(archive, monkeypatch):
    archive.paste(*NEWS)
    archive.follow(BULLION)
    predict = subject_scoring.predict

    def predict_and_change(*arguments):
        monkeypatch.setattr(subject_scoring, "predict", predict)
        archive.follow(OIL)
        remove_subject("vang-thoi")
        return predict(*arguments)

    monkeypatch.setattr(subject_scoring, "predict", predict_and_change)
    relabel()
    assert (archive.having("vang-thoi"), archive.having("dau")) == ([], [2, 3])


def test_a_subject_from_an_empty_archive_is_usable_and_is_learnt_later(archive, examples):
    archive.follow(FOOTBALL)
    archive.paste("Cầu thủ trẻ ra sân", *NEWS)
    relabel()
    assert archive.having("bong-da") == [1]
    archive.paste(*(text for text, _ in examples))
    relabel()
    (scorer,) = json.loads(
        archive.database.execute("SELECT scorers FROM subjects WHERE label = 'bong-da'").fetchone()[0]
    )
    sport = {6 + place for place, (_, topic) in enumerate(examples) if topic == "the-thao"}
    taken = set(archive.having("bong-da"))
    assert scorer["weights"] and len(taken & sport) >= 3 and len(taken - sport) <= 3


def test_the_pool_is_bounded_but_has_old_articles_with_a_rare_word(archive, monkeypatch):
    monkeypatch.setattr(subject_learning, "LATEST_ARTICLES", 2)
    archive.paste(*NEWS, "Đường sắt", "Đường bộ")
    (found,) = preview(archive.database, [Draft(GOLD, {2: False})])
    assert (set(found.probabilities), found.latest, set(found.taken)) == ({1, 2, 3, 5, 6}, {5, 6}, {1, 3})


def test_a_name_that_differs_in_diacritics_replaces_no_other_subject(archive):
    for names in (["Bão"], ["Báo"], ["Bảo", "Báo", "Bão"]):
        add_subjects(archive.file("".join(f'[[subject]]\nname = "{one}"\nphrases = "{one}"\n' for one in names)))
    found = {one.label: (one.name, *one.phrases) for one in all_subjects(archive.database).values()}
    assert found == {"bao": ("Bão", "Bão"), "bao-2": ("Báo", "Báo"), "bao-3": ("Bảo", "Bảo")}


def test_add_shows_what_it_found(night, archive, examples):
    archive.paste(*(text for text, _ in examples))
    words = ["cầu thủ", "thủ môn", "huấn luyện viên", "qzxwv"]
    shown = night.cli("subjects", "add", archive.file(f'[[subject]]\nname = "Bóng đá"\nwords = {words}')).stdout
    assert shown.startswith(f"Bóng đá (subject bong-da): {len(archive.having('bong-da'))} articles")
    assert "Learnt: " in shown and "No article contains: qzxwv" in shown


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["add", '[[topic]]\nname = "A"\nwords = ["a"]'], "write [[subject]] for [[topic]]"),
        (["add", '[[subject]]\nname = "Dầu"\nlabel = "oil"\nwords = ["a"]'], "already called 'Dầu'"),
        (["remove", "xăng"], "no subject 'xăng'. It has: vang, dau"),
        (["rename", "vang", "DẦU"], "already called"),
        (["rename", "vang", "?"], "needs a letter"),
        (["merge", "vang", "gia-vang"], "the same subject"),
    ],
)
def test_a_mistake_gets_a_message_and_changes_nothing(night, archive, words, said):
    archive.follow(GOLD, OIL)
    before = list_subjects()
    result = night.cli("subjects", *(archive.file(word) if word.startswith("[[") else word for word in words))
    assert (result.exit_code, list_subjects()) == (2, before)
    assert said in result.stderr


def test_export_chooses_by_subject_and_gives_subjects_in_every_format(night, archive, tmp_path):
    archive.paste(*NEWS)
    archive.follow(GOLD, OIL)
    for name in ("a.csv", "a.parquet"):
        night.cli("export", "--subject", "Gia vang", "-o", tmp_path / name)
    rows = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert [row["subjects"] for row in rows] == ["vang", "dau; vang"]
    assert pyarrow.parquet.read_table(tmp_path / "a.parquet")["subjects"].to_pylist() == [["vang"], ["dau", "vang"]]
    assert "no subject 'xe'" in night.cli("export", "--subject", "xe").stderr


def test_a_subject_has_a_feed_beside_a_topics_until_it_is_removed(night, archive, outlet):
    night.run(publish(outlet, *NEWS))
    topic = night.records()[0]["topic"]
    archive.follow(Definition(topic, "Vàng & bạc", phrases=GOLD.phrases))
    feed = night.digest / "subjects" / f"{topic}.xml"
    own, topics = (feedparser.parse(path.read_bytes()) for path in (feed, night.digest / feed.name))
    assert (own.bozo, {entry.title for entry in own.entries}) == (False, {NEWS[0], NEWS[2]})
    assert own.feed.id != topics.feed.id
    shutil.copy(feed, feed.with_name("copy.xml"))
    feed.with_name("dau.xml").write_text("mine")
    night.cli("subjects", "remove", topic)
    assert not feed.exists() and feed.with_name("copy.xml").exists()
    refused = night.cli("subjects", "add", archive.file('[[subject]]\nname = "Dầu"\nphrases = ["giá dầu"]'))
    assert "did not write" in refused.stderr and feed.with_name("dau.xml").read_text() == "mine"


def test_relabel_writes_the_digest_where_the_last_run_did_but_not_for_a_copy(
    night, outlet, tmp_path, model_with_subjects
):
    published = tmp_path / "published"
    night.cli("run", "--feeds", night.feed_list(publish(outlet, *NEWS)), "--digest", published)
    before = (published / "index.html").read_bytes()
    relabel(shutil.copy(night.db, tmp_path / "copy.db"), model_with_subjects)
    assert (published / "index.html").read_bytes() == before
    relabel(model=model_with_subjects)
    assert (published / "index.html").read_bytes() != before and (published / "subjects" / "mua.xml").exists()
    assert not night.digest.exists()


@pytest.mark.parametrize("pattern", ["The price of gold rose by {} dollars", "{}", "Cầu thủ số {} ghi bàn thắng"])
def test_a_run_survives_articles_that_teach_nothing(archive, pattern):
    archive.follow(FOOTBALL, Definition("mau", "Mẫu", examples=("Only English is written here",)))
    numbers = archive.paste(*map(pattern.format, range(60)))
    assert relabel().articles == 60
    assert archive.having("bong-da") == (numbers if "Cầu thủ" in pattern else [])
