from datetime import date

import pytest

import phanloai
from benchmarks.outlet import rss
from phanloai.errors import InputError
from phanloai.nightly.labelling import chosen_model, relabel
from phanloai.nightly.prune import prune
from phanloai.nightly.retraining import kept_models, restore, retrain
from phanloai.nightly.topic_editing import merge_topic, remove_topic, rename_topic, restore_topic
from phanloai.store import intake
from phanloai.store.archive import ArchiveBusyError, transaction, working_on
from phanloai.store.labels import correct
from phanloai.store.topics import add_topic, all_topics, feed_labels
from tests.nightly.test_own_topics import a_night, file_under
from tests.nightly.test_reprints import printing  # noqa: F401


def stored(archive):
    query = "SELECT id, topic, predicted, correction, corrected FROM articles"
    return list(map(tuple, archive.database.execute(query)))


def known(archive):
    return all_topics(archive.database, chosen_model(None, archive.database).registry())


@pytest.mark.parametrize("into", [None, "suc-khoe"])
def test_a_learnt_topic_goes_for_good_and_comes_back_whole(night, archive, base, into):
    file_under(archive, "Trường lớp", a_night(archive)[:10])
    retrain(night.db, base)
    relabel(night.db)
    before = stored(archive)
    result = night.cli("topics", *(["merge", "trường lớp", into] if into else ["remove", "trường lớp"]))
    assert "phanloai topics restore 'trường lớp'" in result.stderr
    records = night.records()
    assert all(record["topic"] for record in records) and "truong-lop" not in str(records)
    assert sum(row[3] == "suc-khoe" for row in stored(archive)) == (10 if into else 0)
    assert "truong-lop" not in known(archive) and "truong-lop" not in archive.given("giao-duc")
    assert night.cli("topics", "restore", "Trường lớp").exit_code == 0
    assert stored(archive) == before
    assert archive.given("giao-duc")["truong-lop"] >= 17


@pytest.mark.parametrize("into", [None, "the-thao"])
def test_no_feed_model_or_retraining_brings_a_topic_back(night, archive, base, outlet, into):
    a_night(archive)
    relabel(night.db, base)
    merge_topic("Xe", into, night.db) if into else remove_topic("Xe", night.db)
    assert {record["topic"] for record in night.records()} == {"the-thao", "suc-khoe"}
    archive.add("du-lich", 30)
    assert retrain(night.db).old == phanloai.load(base).fingerprint
    assert kept_models(night.db)[0]["topics"] == ["du-lich", "suc-khoe", "the-thao"]
    if into:
        assert archive.given("xe") == archive.given("xe", base) == {into: 20}
    restore("bundled", night.db)
    archive.add("xe", 5)
    outlet.routes["/xe.rss"] = rss()
    night.run((f"{outlet.url}/xe.rss", "Motoring"))
    assert "xe" not in {record["topic"] for record in night.records()}
    assert len(list(known(archive))) == 12 and not (night.digest / "xe.xml").exists()


def test_a_restored_topic_is_learnt_again_though_no_feed_supplies_it(night, archive, base):
    archive.add("du-lich", 50)
    remove_topic("xe", night.db, base)
    assert retrain(night.db, base).adopted
    restore_topic("xe", night.db)
    done = retrain(night.db)
    assert (done.adopted, done.new_topics) == (True, ("xe",))
    assert archive.given("xe") == {"xe": 20}


def test_corrections_outlast_pruning_and_a_chain_of_merges_and_later_ones_win(night, archive):
    first, second, third = archive.add("xe", 3, published="2020-01-01T00:00:00Z")
    file_under(archive, "Bão", [first, second])
    file_under(archive, "Thiên tai", [third])
    merge_topic("Bão", "Thiên tai", night.db)
    remove_topic("Thiên tai", night.db)
    assert prune(date(2021, 1, 1), night.db).deleted == 0
    correct(archive.database, second, "xe")
    assert add_topic(archive.database, "thiên tai", known(archive)) == "thien-tai"
    assert [row[3] for row in stored(archive)] == ["thien-tai", "xe", "thien-tai"]
    restore_topic("Bão", night.db)
    assert [row[3] for row in stored(archive)] == ["bao", "xe", "thien-tai"]


@pytest.mark.parametrize("into", [None, "xe"])
def test_a_restored_correction_reaches_a_reprint_that_came_meanwhile(night, archive, printing, into):  # noqa: F811
    night.run(printing(2))
    file_under(archive, "Bão", [1])
    merge_topic("Bão", into, night.db) if into else remove_topic("Bão", night.db)
    night.run(printing(9))
    restore_topic("Bão", night.db)
    assert [row[3] for row in stored(archive)] == ["bao", "bao"]


@pytest.mark.parametrize("into", [None, "xe"])
def test_a_twins_moved_correction_passes_to_the_article_that_is_kept(night, archive, into):
    kept, twin = archive.add("xe", 2)
    file_under(archive, "Bão", [twin])
    merge_topic("Bão", into, night.db) if into else remove_topic("Bão", night.db)
    with transaction(archive.database):
        intake.merge(archive.database, kept, twin)
    restore_topic("Bão", night.db)
    assert [row[3] for row in stored(archive)] == ["bao"]


def test_a_renamed_topic_keeps_its_label_and_answers_to_its_former_names(night, archive):
    file_under(archive, "Bão", archive.add("xe", 1))
    assert rename_topic("Bão", "Thiên tai", night.db) == rename_topic("thien tai", "Mưa gió", night.db) == "bao"
    assert "label is still xe" in night.cli("topics", "rename", "Motoring", "Ô tô").stderr
    spellings = {"Bão": "bao", "Thiên tai": "bao", "mưa gió": "bao", "Xe": "xe", "ô tô": "xe"}
    assert feed_labels(archive.database, phanloai.load().registry(), spellings) == spellings
    assert [known(archive).name(label, "en") for label in ("bao", "xe")] == ["Mưa gió", "Ô tô"]


def test_what_cannot_be_done_is_said_and_changes_nothing(night, archive, base):
    archive.add("xe", 3)
    relabel(night.db, base)
    merge_topic("suc-khoe", "xe", night.db)
    before = stored(archive)
    for work, words, message in (
        (remove_topic, ["xe"], "needs two topics"),
        (remove_topic, ["Sức khỏe"], "was merged into 'Xe'"),
        (rename_topic, ["suc-khoe", "Y tế"], "was merged into 'Xe'"),
        (merge_topic, ["xe", "Xe"], "into itself"),
        (merge_topic, ["xe", ""], "has no topic"),
        (rename_topic, ["xe", "Sport"], "already means"),
        (rename_topic, ["xe", "…"], "needs a letter"),
        (restore_topic, ["xe"], "no merged or removed topic 'xe'. Choose from: suc-khoe"),
    ):
        with pytest.raises(InputError, match=message):
            work(*words, night.db)
    with working_on(night.db), pytest.raises(ArchiveBusyError):
        remove_topic("xe", night.db)
    assert night.cli("topics", "--model", base, "restore", "suc-khoe").exit_code == 2
    assert stored(archive) == before
