import json
import shutil
from datetime import date

import pytest

import phanloai
from phanloai.errors import InputError
from phanloai.nightly.labelling import chosen_model, relabel
from phanloai.nightly.retraining import kept_models, restore, retrain
from phanloai.sources.corpus import read_corpus
from phanloai.store.archive import ArchiveBusyError, working_on
from phanloai.store.labels import add_pasted, correct


def test_a_better_model_is_adopted_used_by_runs_and_can_be_undone(night, archive, base, outlet):
    sport, travel = archive.add("the-thao", 30), archive.add("du-lich", 30)
    old = relabel(night.db, base).model
    assert not retrain(night.db, dry_run=True).adopted
    assert kept_models(night.db) == []
    result = night.cli("retrain")
    assert "old model 50.0%, new 100.0%" in result.stderr
    new, first = json.loads(night.cli("retrain", "--list", "--format", "json").stdout)
    assert (new["in_use"], new["parent"], first["in_use"], first["fingerprint"]) == (True, old, False, old)
    assert new["fingerprint"] in night.cli("retrain", "--list").stdout
    assert [row[0] for row in archive.database.execute("SELECT article FROM lessons")] == sport[:24] + travel[:24]
    archive.add("du-lich", 1)
    night.run(f"{outlet.url}/absent.rss")
    assert (night.records()[-1]["model"], night.records()[-1]["topic"]) == (new["fingerprint"], "du-lich")
    assert night.cli("retrain", "--restore", "previous").exit_code == 0
    assert relabel(night.db).model == old
    assert restore(new["fingerprint"][:5].upper(), night.db) == relabel(night.db).model == new["fingerprint"]
    assert restore("bundled", night.db) == relabel(night.db).model == phanloai.load().fingerprint


def test_a_model_that_is_no_better_changes_nothing(night, archive, base):
    archive.add("the-thao", 60)
    done = retrain(night.db, base)
    assert (done.old_accuracy, done.new_accuracy, done.adopted) == (1, 1, False)
    assert kept_models(night.db) == archive.database.execute("SELECT * FROM lessons").fetchall() == []


def test_a_topic_that_no_feed_supplies_is_kept_over_several_retrainings(night, archive, base):
    cars = [archive.write("xe") for _ in range(20)]
    for new_topic in ("du-lich", "phap-luat", "giao-duc"):
        archive.add("xe", 30, feed_topic="the-thao")
        for topic in ("the-thao", "suc-khoe", new_topic):
            archive.add(topic, 30)
        done = retrain(night.db, base)
        assert done.adopted and [*done.set_aside] == ["xe"]
        assert {prediction.topic for prediction in chosen_model(None, archive.database).classify(cars)} == {"xe"}
    assert "their outlet lacks: xe: " in night.cli("retrain").stderr


def test_corrections_and_outlets_that_have_the_topic_may_still_file_an_article_elsewhere(night, archive, base):
    corrected, *_ = archive.add("xe", 10, feed_topic="the-thao")
    archive.add("the-thao", 50)
    archive.add("xe", 1)
    correct(archive.database, corrected, "suc-khoe")
    done = retrain(night.db, base, dry_run=True)
    assert (done.corrections, done.set_aside) == (1, {"xe": 9})
    archive.add("xe", 20)
    assert retrain(night.db, base, dry_run=True).set_aside == {}


def test_no_article_counts_twice(night, archive, base):
    text = archive.write("du-lich")
    (original,) = archive.add("du-lich", 1, text)
    archive.add("du-lich", 2, text)
    archive.add("du-lich", 2, copy_of=original)
    archive.add("du-lich", 49)
    assert retrain(night.db, base).learnt == 40
    assert "Nothing new to learn" in night.cli("retrain", "--model", base).stderr
    archive.add("phap-luat", 20)
    archive.add("du-lich", 1, text)
    assert retrain(night.db).learnt == 16
    assert archive.gained(base) == {"du-lich": 40, "phap-luat": 16}
    archive.database.execute("DELETE FROM articles WHERE id = ?", (original,))
    assert retrain(night.db).learnt == 0


def test_guesses_are_never_learnt_and_too_little_is_said(night, archive, base):
    archive.add("the-thao", 60, feed_topic=None)
    archive.add("xe", 10)
    relabel(night.db, base)
    result = night.cli("retrain")
    assert result.exit_code == 2
    assert "Too few articles to retrain: 8 to learn and 2 to test on" in result.stderr


def test_corrections_win_also_when_made_or_undone_after_learning(night, archive, base):
    travel = archive.add("du-lich", 50)
    (copy,) = archive.add("du-lich", 1, copy_of=travel[0])
    (unfiled,) = archive.add("xe", 1, feed_topic=None)
    correct(archive.database, copy, "the-thao")
    correct(archive.database, unfiled, "xe")
    assert retrain(night.db, base).corrections == 2
    assert archive.gained(base) == {"du-lich": 39, "the-thao": 1, "xe": 1}
    correct(archive.database, copy, None)
    correct(archive.database, unfiled, None)
    correct(archive.database, travel[1], "suc-khoe")
    archive.add("phap-luat", 10)
    assert retrain(night.db).relearnt == 40
    assert archive.gained(base) == {"du-lich": 39, "suc-khoe": 1, "phap-luat": 8}


def test_own_topics_and_other_spellings(night, archive, base):
    archive.database.execute("INSERT INTO topics VALUES ('hoc-hanh', 'Chuyện trường lớp')")
    archive.add("the-thao", 30, feed_topic="Thể thao")
    archive.add("du-lich", 5, feed_topic="Du lịch")
    archive.add("du-lich", 5, feed_topic="du-lich")
    archive.add("giao-duc", 5, feed_topic="chuyện trường lớp")
    archive.add("phap-luat", 4)
    for _ in range(5):
        add_pasted(archive.database, "", archive.write("giao-duc"), "hoc-hanh")
    assert retrain(night.db, base).waiting == {"phap-luat": 4}
    assert archive.gained(base) == {"the-thao": 24, "Du lịch": 8, "hoc-hanh": 10}


def test_the_newest_by_date_are_held_out_and_since_skips_the_oldest(night, archive, base):
    archive.add("du-lich", 10, published="2020-03-01T00:00:00Z")
    middle = archive.add("du-lich", 40, published="2020-02-01T00:00:00Z")
    archive.add("du-lich", 20, published="2020-01-01T00:00:00Z")
    retrain(night.db, base, since=date(2020, 2, 1))
    assert [row[0] for row in archive.database.execute("SELECT article FROM lessons")] == middle


def test_the_lock_a_wrong_name_and_a_lost_file(night, archive, base):
    archive.add("du-lich", 50)
    with working_on(night.db):
        for work in (lambda: retrain(night.db, base), lambda: restore("bundled", night.db)):
            with pytest.raises(ArchiveBusyError):
                work()
    retrain(night.db, base)
    for name in ("", "xyz"):
        with pytest.raises(InputError, match="No single kept model"):
            restore(name, night.db)
    shutil.rmtree(night.db.with_name("news-models"))
    assert "--restore bundled" in night.cli("relabel").stderr
    assert night.cli("retrain", "--restore", "bundled").exit_code == night.cli("relabel").exit_code == 0


@pytest.mark.parametrize("form", ["jsonl", "csv", "folders"])
def test_a_model_trained_on_an_export_learns_only_what_is_new(night, archive, base, tmp_path, form):
    (changed, *_), _ = archive.add("the-thao", 30), archive.add("xe", 30)
    relabel(night.db, base)
    assert night.cli("export", "--format", form, "-o", tmp_path / f"corpus.{form}").exit_code == 0
    model = phanloai.train((each.full_text, each.label) for each in read_corpus([tmp_path / f"corpus.{form}"]))
    archive.add("du-lich", 50)
    correct(archive.database, changed, "xe")
    done = retrain(night.db, model)
    assert (done.learnt, done.corrections, done.held_out) == (41, 1, 10)


def test_an_own_topic_is_known_by_its_name_in_exports_and_in_the_model_file(night, archive, base, tmp_path):
    archive.database.execute("INSERT INTO topics VALUES ('hoc-hanh', 'Chuyện trường lớp')")
    archive.add("xe", 30)
    for _ in range(30):
        add_pasted(archive.database, "", archive.write("giao-duc"), "hoc-hanh")
    assert len(night.cli("export", "--topic", "chuyen truong lop").stdout.splitlines()) == 30
    assert retrain(night.db, base).adopted
    path = kept_models(night.db)[0]["path"]
    assert "Chuyện trường lớp" in night.cli("classify", "-m", path, "--text", archive.write("giao-duc")).stdout
    model = phanloai.load(path)
    assert phanloai.update(model, [("Học sinh đi thi", "chuyện trường lớp")]).topics == model.topics
