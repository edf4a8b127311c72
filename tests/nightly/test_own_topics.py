from collections import Counter

import pytest

import phanloai
from phanloai.errors import InputError
from phanloai.model.subject import Subject
from phanloai.nightly.adoption import Comparison, OwnTopic, harm
from phanloai.nightly.labelling import chosen_model
from phanloai.nightly.retraining import kept_models, retrain
from phanloai.store.labels import correct
from phanloai.store.topics import add_topic


def file_under(archive, name, articles):
    label = add_topic(archive.database, name, phanloai.load().registry())
    for article in articles:
        correct(archive.database, article, label)


def a_night(archive):
    """The outlet files its articles on schools under health. Returns those."""
    for topic in ("the-thao", "xe", "suc-khoe"):
        archive.add(topic, 30)
    return archive.add("giao-duc", 30, feed_topic="suc-khoe")


def test_a_few_corrections_outweigh_the_outlets_labels_night_after_night(night, archive, base):
    model = phanloai.load(base).with_subjects([Subject("mua", "Mưa", ("mưa",))])
    file_under(archive, "Trường lớp", a_night(archive)[:15])
    for number, new_topic in enumerate(("du-lich", "phap-luat", "the-gioi")):
        archive.add(new_topic, 20)
        done = retrain(night.db, model)
        own = done.own_topics["truong-lop"]
        assert (done.adopted, done.refusal, own.name, own.before > 0) == (True, None, "Trường lớp", number > 0)
        assert own.after >= 0.9 * own.articles > 9
        assert archive.given("giao-duc")["truong-lop"] >= 17
        assert archive.given("suc-khoe")["suc-khoe"] >= 18
        a_night(archive)
    assert chosen_model(None, archive.database).subjects == {"mua": "Mưa"}
    assert "Trường lớp: of its " in night.cli("retrain").stderr


def test_an_own_topic_needs_no_outlets_labels_and_is_adopted_once(night, archive, base):
    file_under(archive, "Trường lớp", archive.add("giao-duc", 20, feed_topic=None)[:10])
    with pytest.raises(InputError, match="Too few articles"):
        retrain(night.db, base)
    for topic in ("the-thao", "xe", "suc-khoe"):
        archive.add(topic, 30, feed_topic=None)
    assert retrain(night.db, base).new_topics == ("truong-lop",)
    assert archive.given("giao-duc")["truong-lop"] >= 15
    assert retrain(night.db).refusal == "The new model is no better."
    assert len(kept_models(night.db)) == 2


def test_a_correction_to_another_topic_counts_against_an_own_topic(night, archive, base):
    schools, law = a_night(archive), archive.add("phap-luat", 30, feed_topic="suc-khoe")
    file_under(archive, "Xã hội", schools[:10] + law[:10])
    assert retrain(night.db, base).adopted
    assert archive.given("phap-luat")["xa-hoi"] >= 6
    for article in law[:15]:
        correct(archive.database, article, "suc-khoe")
    assert retrain(night.db).adopted
    assert archive.given("phap-luat")["xa-hoi"] <= 2
    assert archive.given("giao-duc")["xa-hoi"] >= 15


def test_one_outlet_may_supply_a_topic_that_another_lacks(night, archive, base):
    archive.add("xe", 30)
    archive.add("xe", 20, feed_topic="the-thao", outlet="tin.example")
    archive.add("the-thao", 30, outlet="tin.example")
    assert retrain(night.db, base, dry_run=True).set_aside == {"xe": 20}


def test_a_gain_that_may_be_chance_waits_for_more_articles(night, archive, base):
    def articles():
        archive.add("xe", 20)
        archive.add("the-thao", 20)
        for article in archive.add("giao-duc", 10, feed_topic=None):
            correct(archive.database, article, "xe")

    articles()
    done = retrain(night.db, base)
    assert done.new_accuracy > done.old_accuracy and not done.adopted
    assert "may be chance" in done.refusal and done.refusal in night.cli("retrain", "--model", base).stderr
    for _ in range(4):
        articles()
    done = retrain(night.db, base)
    assert (done.adopted, done.learnt) == (True, 200)


def test_a_gain_that_the_held_out_articles_cannot_prove_is_checked_on_the_others(night, archive, base):
    for _ in range(2):
        archive.add("xe", 60)
        archive.add("the-thao", 60)
        for article in archive.add("giao-duc", 10, feed_topic=None):
            correct(archive.database, article, "xe")
    done = retrain(night.db, base)
    assert round((done.new_accuracy - done.old_accuracy) * done.held_out) < 5 and done.adopted


def test_no_model_is_adopted_that_loses_an_own_topic_of_the_first_model(night, archive, examples):
    kept = [(text, "truong" if topic == "giao-duc" else topic) for text, topic in examples]
    model = phanloai.train(one for one in kept if one[1] in ("truong", "xe", "the-thao"))
    archive.database.execute("INSERT INTO topics VALUES ('truong', 'Trường lớp')")
    archive.add("giao-duc", 25, feed_topic="xe")
    archive.add("giao-duc", 100, feed_topic="du-lich")
    archive.add("xe", 50)
    done = retrain(night.db, model)
    assert done.new_accuracy > done.old_accuracy and not done.adopted
    assert done.own_topics == {"truong": OwnTopic("Trường lớp", 25, 25, 0)}
    assert done.refusal.startswith("The new model would lose Trường lớp")


@pytest.mark.parametrize(
    ("after", "own", "refusal"),
    [
        ({"a": 980, "b": 20}, 30, None),
        ({"a": 970, "b": 20}, 28, None),
        ({"a": 940, "b": 20}, 30, "is worse"),
        ({"a": 995, "b": 5}, 30, "lose most of b"),
        ({"a": 999, "b": 20}, 20, "lose Mine"),
    ],
)
def test_what_counts_as_harm(after, own, refusal):
    before, after = Counter(a=980, b=20), Counter(after)
    found = harm(Comparison(1_100, before, after, (after - before).total()), [OwnTopic("Mine", 35, 30, own)], str)
    assert refusal in found if refusal else found is None
