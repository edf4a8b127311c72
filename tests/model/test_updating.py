import random

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import phanloai
from phanloai import Settings, TopicClassifier
from phanloai.errors import InputError, ModelError
from phanloai.features import selection
from phanloai.model.updating import update
from scripts.corpora import read


def topics_of(model, examples):
    return [one.topic for one in model.classify([text for text, _ in examples])]


def assert_alike(updated, whole):
    assert (updated.terms, updated.articles) == (whole.terms, whole.articles)
    assert updated.parameters.rare_terms.vocabulary.terms == whole.parameters.rare_terms.vocabulary.terms
    np.testing.assert_array_equal(updated.parameters.weights, whole.parameters.weights)
    np.testing.assert_array_equal(updated.parameters.bias, whole.parameters.bias)


@pytest.mark.parametrize("classifier", ["multinomial-nb", "bernoulli-nb", "complement-nb"])
@pytest.mark.parametrize("chosen", [{}, {"min_articles": 3}, {"keep": "nouns", "lead": True}])
def test_updates_equal_training_at_once(examples, tmp_path, classifier, chosen):
    settings, draw = Settings(classifier=classifier, calibrate=False, **chosen), random.Random(classifier)
    early = draw.sample(examples[12:], 30)  # two topics are yet to come
    late = [example for example in examples if example not in early]
    model = phanloai.train(early, settings)
    for part in (late[:1], late[1:20], late[20:]):
        update(model, part).save(tmp_path / "model")
        model = phanloai.load(tmp_path / "model")
    assert_alike(model, phanloai.train(examples, settings))


def test_rare_terms_are_set_aside_when_the_corpus_stops_being_small(examples, monkeypatch):
    monkeypatch.setattr(selection, "SMALL_CORPUS", 50)
    settings = Settings(classifier="multinomial-nb", calibrate=False)
    small = phanloai.train(examples[::2], settings)
    updated = update(small, examples[1::2])
    assert len(updated.parameters.rare_terms.vocabulary) > len(small.parameters.rare_terms.vocabulary)
    assert_alike(updated, phanloai.train(examples, settings))


def test_new_words_and_a_new_topic_are_learnt_and_the_old_model_is_untouched(examples):
    old = phanloai.train(example for example in examples if example[1] != "the-thao")
    sport, weights = [example for example in examples if example[1] == "the-thao"], old.parameters.weights.copy()
    new = update(old, sport)
    assert topics_of(new, examples) == [topic for _, topic in examples]
    assert "cầu_thủ" in set(new.terms) - set(old.terms)
    assert new.fingerprint == update(old, sport[::-1]).fingerprint
    np.testing.assert_array_equal(new.parameters.log_inverse_temperatures, old.parameters.log_inverse_temperatures)
    np.testing.assert_array_equal(old.parameters.weights, weights)


@pytest.mark.parametrize("select", ["tf", "df", "chi2", "ig", "mi", "odds-ratio", "bns", "topic-words"])
@pytest.mark.parametrize("classifier", ["weighted-nb", "multinomial-nb"])
def test_updates_keep_to_the_number_of_features(examples, tmp_path, select, classifier):
    model = phanloai.train(examples[::3], Settings(classifier=classifier, select=select, features=400, calibrate=False))
    for part in (examples[1::3], examples[2::3]):
        update(model, part).save(tmp_path / "model")
        model = phanloai.load(tmp_path / "model")
        assert len(set(model.terms)) == len(model.terms) == 400
    assert sum(model.articles.values()) == len(examples)


def test_the_bundled_model_makes_room_for_new_words(examples):
    texts = [f"Zorblax hôm nay: {ending}" for ending in ("giá tăng", "mưa lớn", "đông khách", "bàn thắng", "xe mới")]
    old = phanloai.load()
    new = update(old, [(text, "zorblax") for text in texts])
    assert len(new.terms) == len(old.terms)
    assert "zorblax" in new.terms
    assert new.classify(["Tin mới về Zorblax"])[0].topic == "zorblax"
    assert topics_of(new, examples) == topics_of(old, examples)


@pytest.fixture(scope="module")
def news(shared):
    rows = sorted(read("modern", shared / "data"), key=lambda row: row.draw)
    return [(row.text, row.label) for row in rows[:8_000]]


@pytest.mark.parametrize("features", [1_000, None])
@pytest.mark.parametrize(
    ("is_new", "count", "least_recall"), [(False, 300, 0.85), (True, 5, 0.25), (True, 30, 0.5), (True, 300, 0.7)]
)
def test_an_update_of_one_topic_does_not_give_it_to_everything(news, features, is_new, count, least_recall):
    topic = "kinh-doanh"
    first = [example for example in news[:2_500] if not is_new or example[1] != topic]
    old = phanloai.train(first, Settings(features=features, calibrate=False))
    new = update(old, [example for example in news[3_500:] if example[1] == topic][:count])
    others = [example for example in news[2_500:3_500] if example[1] != topic]
    inside = [example for example in news[2_500:3_500] if example[1] == topic]
    assert topics_of(new, others).count(topic) < (0.07 if count > 30 else 0.02) * len(others)
    assert topics_of(new, inside).count(topic) > least_recall * len(inside)


def test_what_cannot_be_updated_is_refused(examples):
    with pytest.raises(ModelError, match="linear-svm model cannot be updated"):
        update(phanloai.train(examples, Settings(classifier="linear-svm", calibrate=False)), examples)
    for nothing in ([], [("… 123", "xe")]):
        with pytest.raises(InputError, match="None of the new articles"):
            update(phanloai.load(), nothing)
    assert not hasattr(TopicClassifier(classifier="linear-svm"), "partial_fit")


def test_partial_fit_equals_fit_even_a_topic_at_a_time(examples):
    texts, labels = [text for text, _ in examples], [20 - number // 6 for number in range(len(examples))]
    estimator = TopicClassifier(classifier="multinomial-nb", calibrate=False)
    whole = clone(estimator).fit(texts, labels)
    with pytest.raises(NotFittedError):
        estimator.partial_fit(texts[:6], labels[:6]).predict(texts)
    for start in range(6, len(texts), 24):
        estimator.partial_fit(texts[start : start + 24], labels[start : start + 24])
    np.testing.assert_array_equal(estimator.classes_, whole.classes_)
    np.testing.assert_array_equal(estimator.predict_proba(texts), whole.predict_proba(texts))


def test_partial_fit_takes_classes_that_are_yet_to_come(examples):
    texts, labels = zip(*examples[:12], strict=True)
    estimator = TopicClassifier().partial_fit(texts, labels, classes=["a-later-one", *labels])
    assert estimator.predict_proba(texts).shape == (12, 3)
    assert not estimator.predict_proba(texts)[:, 0].any()
    assert tuple(estimator.predict(texts)) == labels
